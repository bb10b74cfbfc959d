"""From rows of responses to the labelled arrays that `timingnets.measures` takes."""

import math
from numbers import Real

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.behaviour.form import MAX_SECONDS, by_trial, keys_of
from timingnets.errors import InputError, unknown
from timingnets.measures import break_point
from timingnets.measures.bins import BINS_PER_INTERVAL, bin_centres
from timingnets.measures.starts_stops import starts_stops_at_responses
from timingnets.numerics.arrays import Floats, Integers

MAX_BINS = 50_000_000  # of all curves together
SHORTEST_PROBE = 2  # intervals; a shorter one may end before its run of responses does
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
    chosen = _of_type(trials, trial_type)
    if chosen.empty:
        raise InputError(f"there are no {trial_type} trials; choose the others with `trial_type`")
    dims = ["subject", "interval_s"] if by_interval else ["subject"]
    coords = {dim: _distinct(trials[dim]) for dim in dims}
    counts, exposure = _binned(chosen, coords, np.full(len(chosen), float(bin_s)))
    rate = 60 / bin_s * counts / np.where(exposure > 0, exposure, np.nan)
    centres = ((np.arange(rate.shape[-1]) + 0.5) * bin_s).round(9)
    time = xr.Variable("time", centres, {"long_name": "time from trial onset", "units": "s"})
    return xr.DataArray(rate, coords | {"time": time}, [*dims, "time"], "response_rate", _RATE)


def relative_rate(trials: pd.DataFrame) -> xr.DataArray:
    """Responses per minute over `subject`, `interval_s` and `relative_time`, in intervals.

    An interval with probes is measured on them, and one without on its food trials, until food is
    due. A curve ends where half of its trials have, since the few that last longer are noisy.
    """
    is_probe, interval = trials["trial_type"] == "probe", trials["interval_s"]
    unprobed = ~interval.isin(interval[is_probe].unique())
    chosen = trials[is_probe | unprobed]
    coords = {dim: _distinct(trials[dim]) for dim in ("subject", "interval_s")}
    counts, exposure = _binned(chosen, coords, chosen["interval_s"].to_numpy() / BINS_PER_INTERVAL)
    exposure[:, np.isin(coords["interval_s"], interval[unprobed].unique()), BINS_PER_INTERVAL:] = 0
    exposure[(exposure == 0) | (exposure < exposure[..., :1] / 2)] = np.nan
    rate = 60 * BINS_PER_INTERVAL / coords["interval_s"][:, None] * counts / exposure
    coords["relative_time"] = bin_centres(rate.shape[-1])
    curves = xr.DataArray(rate, coords, list(coords), attrs=_RATE)
    return curves.dropna("relative_time", how="all")


def single_trials(trials: pd.DataFrame) -> pd.DataFrame:
    """Each probe's `start`, `stop`, `middle` and `spread`, in seconds, from a low-high-low fit.

    They are NaN for a probe with under 10 responses, or shorter than twice its interval.
    """
    probes = _of_type(trials, "probe")
    whole = probes["duration_s"] >= SHORTEST_PROBE * probes["interval_s"]
    kept = probes["time_s"].notna() & whole
    firsts, times, counts = _responses(probes, kept)
    runs = starts_stops_at_responses(times, counts, firsts["duration_s"].to_numpy())
    return keys_of(firsts).assign(**{str(name): run.values for name, run in runs.items()})


def break_points(trials: pd.DataFrame) -> pd.DataFrame:
    """Each food trial's `break_point`: when, in seconds, its low rate changes to a high one.

    Only responses until food is due count. It is NaN for a trial with fewer than four of them, or
    that ended before its interval did.
    """
    fed = _of_type(trials, "food")
    kept = (fed["time_s"] <= fed["interval_s"]) & (fed["duration_s"] >= fed["interval_s"])
    firsts, times, counts = _responses(fed, kept)
    points = break_point.break_points(times, counts, firsts["interval_s"].to_numpy())
    return keys_of(firsts).assign(break_point=points)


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
