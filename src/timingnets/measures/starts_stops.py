"""When a single trial's run of responding starts and stops (Church, Meck and Gibbon 1994).

A trial is cut into a low, a high and a low state, of lengths t1, t2, t3 and rates r1, r2, r3, so
as to maximise t1 (r - r1) + t2 (r2 - r) + t3 (r - r3), where r is the whole trial's rate. That is
twice the high state's responses in excess of r, so a running minimum of the cumulative excess
finds the best of all pairs of cuts in one pass.
"""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from timingnets.numerics.arrays import Floats, Integers

LEAST_RESPONSES = 10
CORRELATIONS = (("start", "stop"), ("start", "spread"), ("middle", "spread"))


def starts_stops(counts: xr.DataArray, dim: str, least: int = LEAST_RESPONSES) -> xr.Dataset:
    """`start`, `stop`, `middle` and `spread` of each trial's high state.

    `counts` holds responses in even bins, whose centres are `dim`, with NaN past a trial's end.
    Starts and stops lie on the bins' edges. A trial with fewer than `least` responses gives NaN,
    and one whose high state lasts to its end has no stop.

    >>> trial = xr.DataArray([0, 1, 0, 4, 5, 3, 0, 0], {"step": range(1, 9)})
    >>> run = starts_stops(trial, "step")
    >>> float(run.start), float(run.stop)
    (3.5, 6.5)
    """
    centres = counts[dim].values
    width = centres[1] - centres[0] if len(centres) > 1 else 1
    cuts = xr.apply_ufunc(
        _best_cuts, counts, input_core_dims=[[dim]], output_core_dims=[[], []], keep_attrs=False
    )
    sound = (counts.sum(dim) >= least) & (cuts[1] > cuts[0])
    start, stop = (centres[0] + (cut.where(sound) - 0.5) * width for cut in cuts)
    return runs_between(start, stop.where(cuts[1] < counts.count(dim)))


def starts_stops_at_responses(
    times: Floats, counts: Integers, durations: Floats, least: int = LEAST_RESPONSES
) -> xr.Dataset:
    """`starts_stops` with no bins: a run starts and stops at a response.

    `times` lists each trial's responses in order, one trial after another, and `counts` says how
    many each has. The result's dimension is `trial`.
    """
    cuts = np.full((2, len(counts)), np.nan)
    for trials, own, excess in excess_responses(times, counts, durations, least):
        cuts[:, trials] = np.take_along_axis(own, np.column_stack(_greatest_rise(excess)), 1).T
    cuts[:, cuts[0] >= cuts[1]] = np.nan
    return runs_between(*(xr.DataArray(cut, dims="trial") for cut in cuts))


def excess_responses(
    times: Floats, counts: Integers, durations: Floats, least: int
) -> Iterator[tuple[Integers, Floats, Floats]]:
    """At each response, how many more have come than the trial's mean rate would give.

    Trials with the same count, of at least `least`, come together: their places, their responses'
    times, and the excess.
    """
    firsts = counts.cumsum() - counts
    for count in np.unique(counts[counts >= least]):
        trials = np.flatnonzero(counts == count)
        own = times[firsts[trials, None] + np.arange(count)]
        # Rounded, so that the last bits cannot decide a tie.
        yield trials, own, (np.arange(count) - own * count / durations[trials, None]).round(9)


def run_statistics(
    runs: xr.Dataset, dim: str, interval: xr.DataArray | float | None = None
) -> xr.Dataset:
    """Means, standard deviations and correlations of `starts_stops` over the trials on `dim`.

    `trials` says how many have a start and a stop. Variables are named as `start`, `start_sd` and
    `start_stop_correlation` are. Given an `interval`, only trials that start before it and stop
    after it count, as in many papers; but that hides much of any shift in timing.
    """
    kept = runs.where(runs["spread"].notnull())
    if interval is not None:
        kept = kept.where((runs["start"] < interval) & (runs["stop"] > interval))
    count = kept["start"].count(dim)
    means = kept.sum(dim) / count.where(count > 0)
    off, freedom = kept - means, (count - 1).where(count > 1)
    sds = ((off**2).sum(dim) / freedom) ** 0.5
    varied = sds.where(sds > 0)
    correlations = {
        f"{a}_{b}_correlation": (off[a] * off[b]).sum(dim) / freedom / (varied[a] * varied[b])
        for a, b in CORRELATIONS
    }
    return means.assign(
        {f"{name}_sd": sds[name] for name in sds} | correlations | {"trials": count}
    )


def runs_between(start: xr.DataArray, stop: xr.DataArray) -> xr.Dataset:
    """The four variables of `starts_stops`."""
    return xr.Dataset(
        {"start": start, "stop": stop, "middle": (start + stop) / 2, "spread": stop - start}
    )


def _best_cuts(counts: Floats) -> tuple[Integers, Integers]:
    """How many bins lie before the high state's start, and before its stop."""
    known = ~np.isnan(counts)
    values = np.where(known, counts, 0.0)
    # Scaled by the trial's length, whole counts stay whole, so rounding cannot decide a tie.
    gains = values * known.sum(-1, keepdims=True) - known * values.sum(-1, keepdims=True)
    return _greatest_rise(np.insert(gains.cumsum(-1), 0, 0, axis=-1))


def _greatest_rise(excess: Floats) -> tuple[Integers, Integers]:
    stop = (excess - np.minimum.accumulate(excess, -1)).argmax(-1)
    before_stop = np.arange(excess.shape[-1]) <= stop[..., None]
    return np.where(before_stop, excess, np.inf).argmin(-1), stop
