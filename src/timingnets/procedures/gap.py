"""The gap procedure: peak trials, a food trial, then one probe in which the marker goes off."""

import numpy as np

from timingnets.core.runs import Result, Run
from timingnets.procedures.declarations import GAP
from timingnets.procedures.parameters import GapParameters
from timingnets.procedures.peak import FOOD_TRIAL, trial_order, trial_types
from timingnets.trials.decorators import Plan, procedure
from timingnets.trials.recording import Recording
from timingnets.trials.session import UNRECORDED, Session, Trial


@procedure(GAP)
def gap(run: Run[GapParameters]) -> Plan:
    """The model is trained twice alike, to be tested once with the gap and once without."""

    def read(test: Recording, control: Recording) -> Result:
        values = {"response": test.mean(0), "response_without_gap": control.mean(0)}
        return Result(values, {"step": np.arange(1, test.sums.shape[1] + 1)})

    return Plan(_sessions(run), read)


def _sessions(run: Run[GapParameters]) -> list[Session]:
    p = run.parameters
    training = trial_types(p)
    order = np.append(trial_order(run, p.training_trials), [FOOD_TRIAL, len(training)])
    rows = np.where(order == len(training), 0, UNRECORDED)
    broken = (1, p.gap_start), (p.gap_start + p.gap_length + 1, p.test_steps)
    tests = [
        Trial(p.pause, p.test_steps, marker, learning=p.learn_in_probes)
        for marker in (broken, ((1, p.test_steps),))
    ]
    return [Session([*training, test], order, rows, 1) for test in tests]
