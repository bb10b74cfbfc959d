"""The peak procedure for `trials` trials at one interval, then for as many at another."""

import numpy as np

from timingnets.core.runs import Result, Run
from timingnets.procedures.declarations import RELEARNING
from timingnets.procedures.parameters import RelearningParameters
from timingnets.procedures.peak import PROBE, trial_order, trial_types
from timingnets.trials.decorators import Plan, procedure
from timingnets.trials.recording import Recording
from timingnets.trials.session import UNRECORDED, Session


@procedure(RELEARNING)
def relearning(run: Run[RelearningParameters]) -> Plan:
    p = run.parameters

    def read(recording: Recording) -> Result:
        blocks = np.arange(2 * p.blocks) + 1 - p.blocks
        coords = {
            "since_change": np.minimum(blocks * p.block_size, p.trials),
            "step": np.arange(1, recording.sums.shape[1] + 1),
        }
        response = recording.mean().astype(np.float32)
        return Result({"response": response}, coords)

    return Plan([_session(run)], read)


def _session(run: Run[RelearningParameters]) -> Session:
    p = run.parameters
    types = [*trial_types(p), *trial_types(p.model_copy(update={"interval": p.new_interval}))]
    kinds, since_change = trial_order(run, 2 * p.trials), np.arange(-p.trials, p.trials)
    rows = np.where(kinds == PROBE, since_change // p.block_size + p.blocks, UNRECORDED)
    return Session(types, kinds + 2 * (since_change >= 0), rows, 2 * p.blocks)
