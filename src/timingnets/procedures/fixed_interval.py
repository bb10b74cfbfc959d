"""Fixed intervals alone: food on every trial, and the mean response in the later half."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from timingnets.core.declarations import Variable
from timingnets.core.runs import Result, Run
from timingnets.parameters import Count, parameter
from timingnets.procedures.presses import PRESS_DIMENSIONS, PRESSES, later_half, with_presses
from timingnets.procedures.shared import (
    EARNED_FOOD,
    STEP,
    TRIAL_RESPONSE,
    ContingentParameters,
    IntervalParameters,
)
from timingnets.trials.declarations import Load, Procedure
from timingnets.trials.procedures import Plan, procedure
from timingnets.trials.recording import Recording
from timingnets.trials.session import Session, Trial, earned_trial, food_trial


class FixedIntervalParameters(ContingentParameters, IntervalParameters):
    gapless: ClassVar[bool] = True

    trials: Count = parameter(1500, "trials", "Trials in a run", "ours", ge=1, le=1_000_000)
    record_trials: bool = parameter(False, "1", "Also store each trial's output", "ours")


def _load(p: FixedIntervalParameters) -> Load:
    numbers = p.food_trial_steps * (1 + p.record_trials * p.trials)
    return Load(p.trials, p.pause, p.food_trial_steps, numbers, numbers, needs=p.needs)


FIXED_INTERVAL = Procedure(
    name="fixed_interval",
    summary="Food after the same interval on every trial",
    parameters=FixedIntervalParameters,
    load=_load,
    curve="response",
    variables={
        "response": Variable("response", dims=("step",)),
        **TRIAL_RESPONSE,
        **EARNED_FOOD,
        **PRESSES,
    },
    dimensions={**STEP, **PRESS_DIMENSIONS},
)


@procedure(FIXED_INTERVAL)
def fixed_interval(run: Run[FixedIntervalParameters]) -> Plan:
    p = run.parameters
    trials = np.arange(p.trials)
    late = later_half(p.trials)
    rows, row_count = (trials, p.trials) if p.record_trials else (late, 1)

    def read(recording: Recording) -> Result:
        values, coords = earned_food(recording), {"step": np.arange(1, p.interval + 1)}
        if p.record_trials:
            values["trial_response"] = recording.mean()
            coords["trial"] = trials + 1
            recording = recording.regrouped(late, 1)
        result = Result({"response": recording.mean(0), **values}, coords)
        return with_presses(result, session, recording, p.trials)

    order, responding = np.zeros_like(trials), p.needs.responding
    session = Session(
        [fed_trial(p)],
        order,
        rows,
        row_count,
        responding=responding,
        width=p.interval,
        lists_presses=p.record_trials,
    )
    return Plan([session], read)


def fed_trial(p: Any) -> Trial:
    """`p` has an interval, and may have `contingent`."""
    if getattr(p, "contingent", False):
        return earned_trial(p.pause, p.interval, p.food_duration, p.response_limit)
    return food_trial(p.pause, p.interval, p.food_duration)


def earned_food(recording: Recording) -> dict[str, ArrayLike]:
    """`food_step` is of the later half of the trials, as the curves are."""
    if (outcomes := recording.outcomes) is None:
        return {}
    late = outcomes.rewarded_steps[len(outcomes.rewarded_steps) // 2 :]
    food_step = late[late > 0].mean() if late.any() else np.nan
    return {"food_step": food_step, "timed_out": outcomes.timed_out.sum()}
