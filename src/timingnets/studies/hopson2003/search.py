"""A search of the timing net's constants: change a few at random, and keep what scores better.

Every setting is scored on the same nets. The best is then scored on nets that the search never saw.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr

from timingnets.core.declarations import protocol
from timingnets.core.runs import Result, Run
from timingnets.measures import scalar_range as scalar
from timingnets.measures.procedures import COLLAPSED_WEIGHT
from timingnets.models.timing_net.model import choose_net
from timingnets.models.timing_net.nets import run_nets
from timingnets.numerics.arrays import Floats
from timingnets.procedures.parameters import TrainingParameters
from timingnets.procedures.peak import curve_session, late_curves
from timingnets.studies.hopson2003.search_goals import (
    CREDITS,
    GOALS,
    SEARCH,
    Goal,
    SearchParameters,
)

_BEYOND = 180  # steps: an interval above the ceiling
_UNMEASURED = 20.0  # the shortfall of a curve with no peak or no width
_WHOLE = ("food_duration", "credit", "slowest_period", "hidden_size")
_STEPS = (0.02, 0.4)  # the smallest and largest s.d. of a change, as a share of a range


@protocol(SEARCH)
def search(runs: Sequence[Run[SearchParameters]]) -> list[Result]:
    return [_search(run) for run in runs]


def _search(run: Run[SearchParameters]) -> Result:
    p, goal, random = run.parameters, GOALS[run.parameters.goal], run.random("changes")
    search_seed, test_seed = run.random("nets").integers(100, 2**62, 2).tolist()
    low, high = np.log(list(goal.ranges.values())).T

    def values_at(place: Floats) -> dict[str, float]:
        values = zip(goal.ranges, np.exp(low + place * (high - low)), strict=True)
        return {k: round(v) if k in _WHOLE else float(f"{v:.4g}") for k, v in values}

    def loss_at(place: Floats) -> float:
        shortfalls = _shortfalls(goal, values_at(place), search_seed, p.search_nets)
        return float(np.mean(np.array(list(shortfalls.values())) ** 6) ** (1 / 6))  # a soft maximum

    best = ((np.log(_defaults(goal)) - low) / (high - low)).clip(0, 1)
    losses = [loss_at(best)]
    while len(losses) < p.settings_tried:
        change = random.normal(0, np.exp(random.uniform(*np.log(_STEPS))), len(best))
        place = (best + change * (random.random(len(best)) < 0.5)).clip(0, 1)
        if values_at(place) != values_at(best):
            loss = loss_at(place)
            best = place if loss < losses[-1] else best
            losses.append(min(loss, losses[-1]))
    found = values_at(best)
    tested = _shortfalls(goal, found, test_seed, p.test_nets)
    return Result(
        {"best_loss": losses, "value": list(found.values()), "shortfall": list(tested.values())},
        {
            "tried": np.arange(1, len(losses) + 1),
            "constant": list(found),
            "criterion": list(tested),
        },
    )


def _typed(given: Mapping[str, Any]) -> tuple[Any, TrainingParameters]:
    net, defaults = choose_net(given)
    values = {**net.procedure_defaults, **defaults, **given}
    task = {k: values.pop(k) for k in TrainingParameters.model_fields if k in values}
    return net.model_validate(values), TrainingParameters.model_validate(task)


def _defaults(goal: Goal) -> list[float]:
    net, task = _typed(goal.fixed)
    values = dict(net) | dict(task) | {"credit": CREDITS.index(net.credit) + 1}
    return [values[name] for name in goal.ranges]


def _shortfalls(goal: Goal, values: Mapping[str, float], seed: int, nets: int) -> dict[str, float]:
    """Each criterion's measure over its limit, so that 1 or less meets it."""
    given = {**goal.fixed, **values, "credit": CREDITS[int(values["credit"]) - 1]}
    found = {}
    for trials in goal.trials:
        mean = _mean_curves(given | {"trials": trials}, goal.intervals, seed, nets)
        response, interval = mean["response"], mean["interval"]
        miss = abs(scalar.peak_step(response) - interval) / scalar.peak_slack(interval)
        unevenness = (scalar.width_ratio(response) - 1) / (scalar.WIDTH_RATIO - 1)
        after = f" at {trials} trials" * (trials != goal.trials[0])
        found[f"peak{after}"] = miss.max(skipna=False)
        found[f"width{after}"] = unevenness
        found[f"superposition{after}"] = scalar.superposition(response) / scalar.SUPERPOSITION
        if goal.kept_after_probe:
            kept = scalar.kept_after_probe(mean)
            found["after a probe"] = (1 - kept.min(skipna=False)) / (1 - goal.kept_after_probe)
        if goal.still_responding:
            lost = 1 - mean["responding"].min()
            found["silent nets"] = (lost / (1 - goal.still_responding)) ** 0.5
    if goal.latest_peak:
        peak = scalar.peak_step(_mean_curves(given, [_BEYOND], seed, nets)["response"])
        # Ten steps too late count as much as another measure at twice its limit.
        found["ceiling"] = (1 + (peak.squeeze() - goal.latest_peak) / 10).clip(min=0)
    return {name: float(np.fmin(value, _UNMEASURED)) for name, value in found.items()}


def _mean_curves(
    given: Mapping[str, Any], intervals: Sequence[int], seed: int, nets: int
) -> xr.Dataset:
    means: dict[str, Floats] = {}
    responding = np.zeros(len(intervals))
    for row, interval in enumerate(intervals):
        net, task = _typed({**given, "interval": interval})
        sessions = [curve_session(Run(task, seed, index)) for index in range(nets)]
        for recording in run_nets([Run(net, seed, index) for index in range(nets)], sessions):
            weights = recording.finals[0].learned["input_weights"].sum(axis=0)
            responding[row] += (abs(weights).mean() > COLLAPSED_WEIGHT) / nets
            for name, curve in late_curves(recording).items():
                mean = means.setdefault(name, np.zeros((len(intervals), 3 * max(intervals))))
                mean[row, : task.probe_steps] += curve[: task.probe_steps] / nets
                mean[row, task.probe_steps :] = np.nan
    coords = {"interval": list(intervals), "step": np.arange(1, 3 * max(intervals) + 1)}
    curves = xr.Dataset({name: (list(coords), mean) for name, mean in means.items()}, coords)
    return curves.assign(responding=("interval", responding))
