"""Each subject's curves and measures."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.behaviour.choices import bisection_summary, switch_times
from timingnets.behaviour.form import by_trial
from timingnets.behaviour.rates import break_points, relative_rate, single_trials
from timingnets.errors import InputError
from timingnets.measures.comparison import (
    SERIES,
    SINGLE_TRIAL_MEASURES,
    measure_table,
    peak_measures,
)
from timingnets.measures.gaussian_ramp import HALF_HEIGHT_WIDTH
from timingnets.measures.starts_stops import run_statistics

COUNTS = {"probe": "probes", "food": "food_trials"}
PARTS = 8


def summarise(trials: pd.DataFrame) -> xr.Dataset:
    """Curves and measures over `subject` and `interval_s`, with times in seconds.

    - `rate`: responses per minute in twelfths of the interval, along `relative_time`
    - `probes` and `food_trials`: how many there are
    - with probes, `peak_time` and `width` from a Gaussian plus a ramp, and its `cv`
    - with probes, the statistics of `measures.starts_stops.run_statistics`
    - with food trials, `break_point`; in a switch task, `switch_time` and nothing else
    - for each mean over trials, its `_sd`, and its coefficient of variation `_cv`

    Bisection gives `long_choices` and `choices` over `subject` and `duration_s`, and each subject's
    `bisection_point`, `difference_limen` and `weber_fraction`. Conditions are pooled here;
    `tidy_measures` keeps them apart.

    Args:
        trials: What a reader gives, or some of its trials.
    """
    if trials.empty:
        raise InputError("there are no trials to measure")
    if "trial_type" in trials:
        summary = _peak_summary(trials)
    elif "side" in trials:
        summary = _over_trials(switch_times(trials), "switch_time")
    else:
        summary = bisection_summary(trials)
    if "group" in trials:
        groups = trials.groupby("subject", observed=True)["group"].first().rename(str)
        summary.coords["group"] = "subject", groups[summary["subject"].values].to_numpy(str)
    return summary.assign_attrs({key: trials.attrs.get(key, {}) for key in ("left_out", "unusual")})


def _peak_summary(trials: pd.DataFrame) -> xr.Dataset:
    summary = curves_and_trials(trials)
    if not summary["probes"].any():
        return summary
    summary = summary.assign(peak_measures(summary["rate"]))
    return summary.assign(cv=summary["width"] / HALF_HEIGHT_WIDTH / summary["peak_time"])


def in_parts(trials: pd.DataFrame, like: xr.Dataset) -> xr.Dataset:
    """The curves and single-trial measures of each subject's trials, dealt into PARTS in turn.

    How the parts differ shows the noise in one subject's data. `like` is the trials' summary.
    """
    firsts, position = by_trial(trials)
    alike = firsts.groupby(["subject", "interval_s", "trial_type"], observed=True)
    subjects = pd.Index(like["subject"].values).get_indexer(firsts["subject"].astype(str))
    names = pd.Index(range(PARTS * like.sizes["subject"])).astype(str)
    cells = pd.Categorical.from_codes(subjects * PARTS + alike.cumcount() % PARTS, names)
    found = curves_and_trials(trials.assign(subject=cells.take(position)))
    found = found.reindex(subject=names, relative_time=like["relative_time"])
    measures = measure_table(found).sel(measure=list(SINGLE_TRIAL_MEASURES))

    def apart(values: xr.DataArray) -> tuple[tuple[Hashable, ...], np.ndarray]:
        shaped = values.values.reshape(-1, PARTS, *values.shape[1:]).swapaxes(0, 1)
        return ("part", *values.dims), shaped

    variables = {"part_rate": apart(found["rate"]), "part_timing": apart(measures)}
    return xr.Dataset(variables, {**like["rate"].indexes, "measure": measures["measure"]})


def curves_and_trials(trials: pd.DataFrame) -> xr.Dataset:
    """A summary without the measures that are fitted to its curves."""
    rate = relative_rate(trials)
    summary = xr.Dataset({"rate": rate})
    firsts = by_trial(trials)[0].astype({"subject": str})
    for kind, name in COUNTS.items():
        counts = (firsts["trial_type"] == kind).groupby([firsts[dim] for dim in SERIES]).sum()
        summary[name] = counts.to_xarray().fillna(0).astype(int)
    if summary["food_trials"].any():
        summary = summary.assign(_over_trials(break_points(trials), "break_point").data_vars)
    if not summary["probes"].any():
        return summary
    runs = single_trials(trials).astype({"subject": str}).drop(columns=["session", "trial"])
    runs["probe"] = runs.groupby(list(SERIES)).cumcount()
    padded = runs.set_index([*SERIES, "probe"]).to_xarray()
    statistics = run_statistics(padded, "probe", padded["interval_s"])
    summary = summary.assign(statistics.data_vars)
    for name in "start", "stop", "middle", "spread":
        summary[f"{name}_cv"] = summary[f"{name}_sd"] / summary[name]
    return summary


def _over_trials(table: pd.DataFrame, name: str) -> xr.Dataset:
    values = table.astype({"subject": str}).groupby(list(SERIES))[name]
    mean, sd = values.mean(), values.std()
    found = {
        name: mean,
        f"{name}_sd": sd,
        f"{name}_cv": sd / mean,
        f"{name}_trials": values.count(),
    }
    return pd.DataFrame(found).to_xarray()
