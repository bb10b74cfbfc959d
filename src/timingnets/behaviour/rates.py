"""From rows of responses to the labelled arrays that `timingnets.measures` takes."""

import math
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.behaviour.form import MAX_SECONDS, by_trial, keys_of
from timingnets.behaviour.measuring import Measuring, measuring_of
from timingnets.errors import InputError, unknown
from timingnets.measures import break_point
from timingnets.measures.bins import BINS_PER_INTERVAL, bin_centres
from timingnets.measures.starts_stops import starts_stops_at_responses
from timingnets.numerics.arrays import Floats, Integers

MAX_BINS = 50_000_000  # of all curves together
_RATE = {"long_name": "response rate", "units": "1/min"}
_NUDGE = 1e-9  # in bins: 0.3 / 0.1 falls just short of 3


def response_rate(
    trials: pd.DataFrame, bin_s: float = 5, *, trial_type: str = "probe", by_interval: bool = False
) -> xr.DataArray:
    """Responses per minute over `subject` and `time`, the bins' centres in seconds.

    Each bin's responses are divided by the time that the trials spent in it, so trials may differ
    in length; a bin that none reached is NaN. Trials of all intervals are pooled, unless
    `by_interval` asks for the further dimension `interval_s`.
    """
    if isinstance(bin_s, bool) or not isinstance(bin_s, Real) or not 0 < bin_s < math.inf:
        raise InputError(f"bin_s: must be a number of seconds above 0 (got {bin_s!r})")
    if trial_type not in ("food", "probe"):
        raise InputError(unknown("trial_type", trial_type, ("food", "probe")))
    chosen = _of_type(measured(trials, measuring_of(trials, {})), trial_type)
    if chosen.empty:
        raise InputError(f"there are no {trial_type} trials; choose the others with `trial_type`")
    dims = ["subject", "interval_s"] if by_interval else ["subject"]
    coords = {dim: _distinct(trials[dim]) for dim in dims}
    counts, exposure = _binned(chosen, coords, np.full(len(chosen), float(bin_s)))
    rate = 60 / bin_s * counts / np.where(exposure > 0, exposure, np.nan)
    centres = ((np.arange(rate.shape[-1]) + 0.5) * bin_s).round(9)
    time = xr.Variable("time", centres, {"long_name": "time from trial onset", "units": "s"})
    return xr.DataArray(rate, coords | {"time": time}, [*dims, "time"], "response_rate", _RATE)


def measured(trials: pd.DataFrame, measuring: Measuring) -> pd.DataFrame:
    """The trials, with no time for any response that is to be left out."""
    if not measuring.drop_time_zero or "time_s" not in trials:
        return trials
    return trials.assign(time_s=trials["time_s"].where(trials["time_s"] > 0))


def relative_rate(trials: pd.DataFrame) -> xr.DataArray:
    """`binned_rate` in the bins that models share, along `relative_time`, in intervals."""
    rate = binned_rate(trials, Measuring()).drop_vars("time_s").rename(bin="relative_time")
    return rate.assign_coords(relative_time=bin_centres(rate.sizes["relative_time"]))


def binned_rate(trials: pd.DataFrame, measuring: Measuring) -> xr.DataArray:
    """Responses per minute over `subject`, `interval_s` and `bin`, whose centres are `time_s`.

    An interval with probes is measured on them, and one without on its food trials, until food is
    due. A curve ends where half of its trials have, since the few that last longer are noisy.
    """
    is_probe, interval = trials["trial_type"] == "probe", trials["interval_s"]
    unprobed = ~interval.isin(interval[is_probe].unique())
    chosen = trials[is_probe | unprobed]
    coords = {dim: _distinct(trials[dim]) for dim in ("subject", "interval_s")}
    counts, exposure = _binned(chosen, coords, _bin_s(chosen["interval_s"].to_numpy(), measuring))
    intervals = coords["interval_s"][:, None]
    widths = _bin_s(intervals, measuring)
    centres = ((np.arange(counts.shape[-1]) + 0.5) * widths).round(9)
    exposure[:, np.isin(intervals, interval[unprobed].unique()) & (centres > intervals)] = 0
    exposure[(exposure == 0) | (exposure < exposure[..., :1] / 2)] = np.nan
    curves = xr.DataArray(60 / widths * counts / exposure, coords, [*coords, "bin"], attrs=_RATE)
    return curves.assign_coords(time_s=(("interval_s", "bin"), centres)).dropna("bin", how="all")


def _bin_s(intervals: Floats, measuring: Measuring) -> Floats:
    if measuring.bin_s:
        return np.full(intervals.shape, float(measuring.bin_s))
    return intervals / (measuring.bins_per_interval or BINS_PER_INTERVAL)


def overall_measures(trials: pd.DataFrame, measuring: Measuring) -> xr.Dataset:
    """The measures that pool the responses of all of a subject's trials at an interval."""
    firsts, position = by_trial(trials)
    series = firsts.groupby([firsts["subject"].astype(str), "interval_s"])
    owners, times = series.ngroup().to_numpy(), trials["time_s"].to_numpy()
    intervals, durations = (firsts[name].to_numpy() for name in ("interval_s", "duration_s"))
    early = times <= intervals[position]

    def rate(responses: np.ndarray, seconds: Floats) -> Floats:
        counts = np.bincount(owners[position[responses]], minlength=series.ngroups)
        return np.asarray(60 * counts / np.bincount(owners, seconds))

    # A trial that ends before its interval has had no chance to add late responses.
    whole = early & (durations >= intervals)[position]
    times, due = times[whole], intervals[position[whole]]
    bins = np.maximum((due / _bin_s(due, measuring)).round(), 1)
    centres = (np.minimum((times / due * bins + _NUDGE).astype(int), bins - 1) + 0.5) / bins
    pooled = pd.DataFrame({"time": times, "centre": centres}).groupby(owners[position[whole]])
    found = {
        "mean_rate": rate(trials["time_s"].notna().to_numpy(), durations),
        "interval_rate": rate(early, np.minimum(durations, intervals)),
        "quarter_life": pooled["time"].quantile(0.25),
        # The area between the cumulative record and its chord comes to this.
        "curvature": 2 * pooled["centre"].mean() - 1,
    }
    return pd.DataFrame(found, range(series.ngroups)).set_axis(series.size().index).to_xarray()


def single_trials(trials: pd.DataFrame, **measuring: Any) -> pd.DataFrame:
    """Each probe's `start`, `stop`, `middle` and `spread`, in seconds, from a low-high-low fit.

    Where they are NaN, `left_out` says why: the probe is `short`, `sparse` in responses, `flat`,
    or, if `starts_and_stops="around_interval"`, `mistimed`.

    Args:
        trials: What a reader gives, or some of its trials.
        measuring: The keys under a dataset's `measuring`, such as `least_responses`.
    """
    how = measuring_of(trials, measuring)
    probes = _of_type(measured(trials, how), "probe")
    firsts, times, counts = _responses(probes, probes["time_s"].notna())
    intervals, durations = (firsts[name].to_numpy() for name in ("interval_s", "duration_s"))
    cuts = starts_stops_at_responses(times, counts, durations, how.least_responses)
    runs = pd.DataFrame({str(name): cut.values for name, cut in cuts.items()})
    around = (runs["start"] < intervals) & (runs["stop"] > intervals)
    reasons: dict[str, Any] = {
        "short": durations < how.shortest_probe * intervals,
        "sparse": counts < how.least_responses,
        "flat": runs["start"].isna(),
        "mistimed": ~around & (how.starts_and_stops == "around_interval"),
    }
    left_out = np.select(list(reasons.values()), list(reasons), "")
    runs.loc[left_out != ""] = np.nan
    return keys_of(firsts).join(runs).assign(left_out=left_out)


def break_points(trials: pd.DataFrame) -> pd.DataFrame:
    """Each food trial's `break_point`: when, in seconds, its low rate changes to a high one.

    Only responses until food is due count. Where it is NaN, `left_out` says why: the trial is
    `short` of its interval, `sparse` with under four of them, or `flat`, with no rise.
    """
    fed = _of_type(measured(trials, measuring_of(trials, {})), "food")
    firsts, times, counts = _responses(fed, fed["time_s"] <= fed["interval_s"])
    points = break_point.break_points(times, counts, firsts["interval_s"].to_numpy())
    reasons = {
        "short": (firsts["duration_s"] < firsts["interval_s"]).to_numpy(),
        "sparse": counts < break_point.LEAST_RESPONSES,
        "flat": np.isnan(points),
    }
    left_out = np.select(list(reasons.values()), list(reasons), "")
    points[left_out != ""] = np.nan
    return keys_of(firsts).assign(break_point=points, left_out=left_out)


def _of_type(trials: pd.DataFrame, trial_type: str) -> pd.DataFrame:
    if "trial_type" not in trials:
        raise InputError("this needs probes or food trials; `summarise` measures other tasks")
    return trials[trials["trial_type"] == trial_type]


def _responses(trials: pd.DataFrame, kept: pd.Series) -> tuple[pd.DataFrame, Floats, Integers]:
    """Each trial's first row, the kept responses in order, and how many each trial has."""
    firsts, position = by_trial(trials)
    times, owners = trials["time_s"].to_numpy()[kept], position[kept]
    if (np.diff(owners * 2 * MAX_SECONDS + times) < 0).any():  # the readers' rows are in order
        times = times[np.lexsort((times, owners))]
    return firsts, times, np.bincount(owners, minlength=len(firsts))


def _distinct(column: pd.Series) -> np.ndarray:
    return np.array(sorted(column.unique()))


def _binned(
    trials: pd.DataFrame, coords: dict[str, np.ndarray], bin_s: Floats
) -> tuple[Floats, Floats]:
    """For each combination of `coords`, each bin's responses and how many trials passed it."""
    firsts, position = by_trial(trials)
    shape = tuple(map(len, coords.values()))
    places = [pd.Index(labels).get_indexer(firsts[dim].tolist()) for dim, labels in coords.items()]
    curves = np.ravel_multi_index(places, shape)
    lengths = np.empty(len(firsts))
    lengths[position] = (trials["duration_s"].to_numpy() / bin_s).round(9)
    if (needed := math.prod(shape) * lengths.max()) > MAX_BINS:
        raise InputError(f"the trials would fill {needed:,.0f} bins; the limit is {MAX_BINS:,}")
    size = math.prod(shape), max(1, math.ceil(lengths.max()))
    times = trials["time_s"].to_numpy() / bin_s
    times, owners = times[~np.isnan(times)], position[~np.isnan(times)]
    # A response at the very end of its trial is in the last bin.
    bins = np.minimum(times + _NUDGE, np.maximum(np.ceil(lengths) - 1, 0)[owners]).astype(np.int64)
    counts = _tally(curves[owners], bins, size)
    whole, wider = lengths.astype(np.int64), (size[0], size[1] + 1)
    outlasting = _tally(curves, whole, wider)[:, :0:-1].cumsum(axis=1)[:, ::-1]
    exposure = outlasting + _tally(curves, whole, wider, lengths - whole)[:, :-1]
    return counts.reshape(*shape, -1), exposure.reshape(*shape, -1)


def _tally(
    rows: Integers, columns: Integers, shape: tuple[int, int], weights: Floats | None = None
) -> Floats:
    cells = np.bincount(rows * shape[1] + columns, weights, math.prod(shape))
    return cells.reshape(shape).astype(float)
