"""Fixed intervals alone: food on every trial, and the mean response in the later half."""

import numpy as np

from timingnets.core.runs import Result, Run
from timingnets.procedures.declarations import FIXED_INTERVAL
from timingnets.procedures.parameters import FixedIntervalParameters
from timingnets.trials.decorators import Plan, procedure
from timingnets.trials.recording import Recording
from timingnets.trials.session import UNRECORDED, Session, food_trial


@procedure(FIXED_INTERVAL)
def fixed_interval(run: Run[FixedIntervalParameters]) -> Plan:
    p = run.parameters
    trials = np.arange(p.trials)
    late = np.where(trials < p.trials // 2, UNRECORDED, 0)
    rows, row_count = (trials, p.trials) if p.record_trials else (late, 1)
    types = [food_trial(p.pause, p.interval, p.food_duration)]

    def read(recording: Recording) -> Result:
        values, coords = {}, {"step": np.arange(1, p.interval + 1)}
        if p.record_trials:
            values["trial_response"] = recording.mean()[:, : p.interval]
            coords["trial"] = trials + 1
            recording = recording.regrouped(late, 1)
        return Result({"response": recording.mean(0)[: p.interval], **values}, coords)

    return Plan([Session(types, np.zeros_like(trials), rows, row_count)], read)
