"""The first fixed intervals after continuous reinforcement (Hopson 2003, Fig 2.17)."""

import numpy as np

from timingnets.core.runs import Result, Run
from timingnets.procedures.declarations import ACQUISITION
from timingnets.procedures.parameters import AcquisitionParameters
from timingnets.trials.decorators import Plan, procedure
from timingnets.trials.recording import Recording
from timingnets.trials.session import UNRECORDED, Session, food_trial


@procedure(ACQUISITION)
def acquisition(run: Run[AcquisitionParameters]) -> Plan:
    def read(recording: Recording) -> Result:
        response = recording.mean()[:, : run.parameters.interval]
        trials, steps = (np.arange(1, length + 1) for length in response.shape)
        return Result({"response": response}, {"trial": trials, "step": steps})

    return Plan([_session(run.parameters)], read)


def _session(p: AcquisitionParameters) -> Session:
    types = [food_trial(p.pause, interval, p.food_duration) for interval in (1, p.interval)]
    order = np.repeat([0, 1], [p.continuous_trials, p.fixed_intervals])
    rows = np.append(np.full(p.continuous_trials, UNRECORDED), np.arange(p.fixed_intervals))
    return Session(types, order, rows, p.fixed_intervals)
