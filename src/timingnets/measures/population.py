"""What a population of units does over time, in a model or in a recording.

Each measure takes a DataArray over `unit` and `step`, whose `step` counts from the event that
starts the timing, in any unit of time. Other dimensions are kept. Units and steps that are NaN, as
in a store's padding, are left out. If no unit varies over time, the answer is NaN.

>>> import numpy as np, xarray as xr
>>> step = xr.DataArray(np.arange(100), dims="step")
>>> latency = xr.DataArray(np.arange(5, 45, 2), dims="unit")
>>> fast, slow = (np.exp(-((step / pace - latency) ** 2) / 8) for pace in (1, 2))
>>> round(stretch(fast, slow).item(), 2)
2.0
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from scipy.special import entr

from timingnets.errors import InputError
from timingnets.numerics.arrays import Floats
from timingnets.numerics.compiled import inlined, kernel

__all__ = ["dimensions", "sequentiality", "stretch", "time_decoding_error"]

_CORE = ["unit", "step"]
_ROUNDING = 1e-6  # a range below this share of a unit's size is no change, even in float32
_MOST_STRETCH, _FACTORS = 20.0, 151  # neighbours differ by 4%
_FEWEST_STEPS = 3
_LEAST_MATCH = 0.2


def stretch(first: xr.DataArray, second: xr.DataArray) -> xr.DataArray:
    """How many times slower the same units go through the same activity in `second`.

    It is the factor s that brings second(s t) nearest to first(t), as Xu, Zhang, Dan and Poo (2014,
    PNAS 111, 480-485) find for single neurons. Here the squared difference is summed over units,
    and divided by their variance at the times that both cover, so the records' lengths do not
    decide it. Heights count, so both must be on one scale. It is NaN if no factor from 1/20 to 20
    matches a fifth of the variance.
    """
    first, second = xr.align(_checked(first), _checked(second), exclude=["step"])
    if not first.sizes["unit"]:
        raise InputError("stretch compares the same units, and these share no label of `unit`")
    times = (activity["step"].values.astype(float) for activity in (first, second))
    return _of_each(_stretch, "stretch", [first, second.rename(step="second_step")], *times)


def sequentiality(activity: xr.DataArray, bins: int = 10) -> xr.DataArray:
    """From 0 for units that ramp together, to 1 for units that each have a moment to themselves.

    This is the index of Zhou, Masmanidis and Buonomano (2020, Neuron 108, 651-658): the geometric
    mean of how evenly the units' peaks fill `bins` parts of the time, and of how few units are
    active at once. Both are entropies. Each unit is first scaled to run from 0 to 1. Noise alone
    has peaks everywhere, and gives about 0.15, so leave out units that do not respond.
    """
    if bins < 2:
        raise InputError(f"sequentiality takes at least 2 bins (got {bins})")
    activity = _checked(activity)
    return _of_each(_sequentiality, "sequentiality", [activity], activity["step"].values, bins)


def dimensions(activity: xr.DataArray) -> xr.DataArray:
    """How many independent time courses the units have, weighted by their variance.

    This is the participation ratio of Gao and others (2017, bioRxiv 214262): (Σλ)² / Σλ², for the
    eigenvalues λ of the units' covariance over time. Noise raises it.
    """
    return _of_each(_dimensions, "dimensions", [_checked(activity)])


def time_decoding_error(activity: xr.DataArray) -> xr.DataArray:
    """At each `step`, the root mean square error of the time that is read from a single `trial`.

    A trial is read as the step whose mean over the other trials is nearest, with each unit scaled
    by its spread across trials. That is the most likely step, if units have independent Gaussian
    noise. Trials may differ in length. Errors shrink near the ends, where no guess can overshoot.
    """
    activity = _checked(activity, "trial")
    if activity.sizes["trial"] < 2:
        raise InputError("decoding time takes at least 2 trials")
    errors: xr.DataArray = xr.apply_ufunc(
        _decoding_error,
        activity,
        input_core_dims=[["trial", *_CORE]],
        output_core_dims=[["step"]],
        kwargs={"times": activity["step"].values.astype(float)},
        vectorize=True,
        keep_attrs=False,
    )
    units = activity["step"].attrs.get("units", "steps")
    errors = errors.assign_coords(step=activity["step"]).rename("time_decoding_error")
    return errors.assign_attrs(long_name="error of decoded time", units=units)


def _checked(activity: xr.DataArray, *others: str) -> xr.DataArray:
    if not isinstance(activity, xr.DataArray):
        kind = type(activity).__name__
        raise InputError(f"activity is a DataArray, such as runs.unit_activity (got {kind})")
    if missing := [dim for dim in (*others, *_CORE) if dim not in activity.dims]:
        remedy = "a model needs record_trials: true" if missing == ["trial"] else "use `rename`"
        raise InputError(f"activity over {activity.dims} has no dimension {missing[0]!r}; {remedy}")
    steps = activity["step"].values
    if steps.dtype.kind not in "iuf" or len(np.unique(steps[np.isfinite(steps)])) < len(steps):
        raise InputError("the labels of `step` must be numbers, all different")
    activity = activity.isel(step=steps.argsort()) if (steps[1:] < steps[:-1]).any() else activity
    return activity.compute().astype(float)


def _of_each(
    measure: Callable[..., float], name: str, arrays: list[xr.DataArray], *constants: Any
) -> xr.DataArray:
    measured: xr.DataArray = xr.apply_ufunc(
        lambda *values: measure(*values, *constants),
        *arrays,
        input_core_dims=[_CORE, ["unit", "second_step"]][: len(arrays)],
        vectorize=True,
        output_dtypes=[float],
        keep_attrs=False,
    )
    return measured.rename(name).assign_attrs(long_name=name, units="1")


def _recorded(values: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(values).any(axis=-1))


def _varies(values: Floats) -> NDArray[np.bool_]:
    """Along the last axis, whatever NaN it has."""
    high, low = (f.reduce(values, axis=-1, initial=np.nan) for f in (np.fmax, np.fmin))
    return np.asarray(high - low > _ROUNDING * np.maximum(abs(high), abs(low)))


def _whole(values: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """The units that vary, at the steps that all of those have; and which steps these are."""
    values = values[_varies(values)]
    known = np.asarray(np.isfinite(values).all(axis=0))
    values = values[:, known]
    return values[_varies(values)], known


def _stretch(first: Floats, second: Floats, first_times: Floats, second_times: Floats) -> float:
    shared, records = _recorded(first) & _recorded(second), []
    for values, times in (first[shared], first_times), (second[shared], second_times):
        known = np.isfinite(values).all(axis=0) & (times >= 0)
        if known.sum() < _FEWEST_STEPS or not _varies(values[:, known]).any():
            return math.nan
        records += [np.ascontiguousarray(values[:, known].T), times[known]]

    def matches_at(factors: Floats) -> Floats:
        return np.array([_match(factor, *records) for factor in factors])

    factors = np.geomspace(1 / _MOST_STRETCH, _MOST_STRETCH, _FACTORS)
    if (best := int(matches_at(factors).argmax())) in (0, _FACTORS - 1):
        return math.nan
    finer = np.geomspace(factors[best - 1], factors[best + 1], 41)
    matches = matches_at(finer)
    return float(finer[matches.argmax()]) if matches.max() >= _LEAST_MATCH else math.nan


@kernel
def _match(
    factor: float, first: Floats, first_times: Floats, second: Floats, second_times: Floats
) -> float:
    """1 - squared difference / the variance of both. The records are (step, unit)."""
    second_times = second_times / factor
    start, stop = max(first_times[0], second_times[0]), min(first_times[-1], second_times[-1])
    first_count = ((first_times >= start) & (first_times <= stop)).sum()
    second_count = ((second_times >= start) & (second_times <= stop)).sum()
    if min(first_count, second_count) < _FEWEST_STEPS:
        return -math.inf
    count = max(first_count, second_count)
    sums = np.zeros((4, first.shape[1]))
    for time in np.linspace(start, stop, count):
        (i, u), (j, v) = _between(first_times, time), _between(second_times, time)
        for unit in range(first.shape[1]):
            # From one level, so that a high baseline costs no digits.
            a = first[i, unit] - first[0, unit] + u * (first[i + 1, unit] - first[i, unit])
            b = second[j, unit] - first[0, unit] + v * (second[j + 1, unit] - second[j, unit])
            sums[0, unit] += a
            sums[1, unit] += b
            sums[2, unit] += a * a + b * b
            sums[3, unit] += (a - b) ** 2
    variance = (sums[2] - (sums[0] ** 2 + sums[1] ** 2) / count).sum()
    return float(1 - sums[3].sum() / variance) if variance > 0 else -math.inf


@inlined
def _between(times: Floats, time: float) -> tuple[int, float]:
    """The sample before `time`, and the share of the way from it to the next."""
    i = min(max(int(np.searchsorted(times, time)) - 1, 0), len(times) - 2)
    return i, (time - times[i]) / (times[i + 1] - times[i])


def _sequentiality(values: Floats, times: Floats, bins: int) -> float:
    values, known = _whole(values)
    if len(values) < 2:
        return math.nan
    values = (values - values.min(axis=1, keepdims=True)) / np.ptp(values, axis=1, keepdims=True)
    times, bins = times[known], min(bins, *values.shape)
    peaks, _ = np.histogram(times[values.argmax(axis=1)], bins, (times[0], times[-1]))
    evenness = entr(peaks / len(values)).sum() / math.log(bins)
    active = values[:, values.any(axis=0)]
    crowding = entr(active / active.sum(axis=0)).sum(axis=0).mean() / math.log(len(values))
    return math.sqrt(max(evenness * (1 - crowding), 0))


def _dimensions(values: Floats) -> float:
    values, _ = _whole(values)
    if not len(values):
        return math.nan
    centred = (values - values.mean(axis=1, keepdims=True)) / np.ptp(values)
    variances = np.linalg.svd(centred, compute_uv=False) ** 2
    return float(variances.sum() ** 2 / (variances**2).sum())


def _decoding_error(values: Floats, times: Floats) -> Floats:
    """`values` is (trial, unit, step). A unit may be missing from some trials."""
    values = values[:, _varies(values).any(axis=0)]
    known = np.isfinite(values)
    levels = np.ma.masked_invalid(values)
    levels -= levels.mean(axis=(0, 2), keepdims=True)
    noise, spread = (
        np.sqrt((part**2).mean(axis=(0, 2))) for part in (levels - levels.mean(axis=0), levels)
    )
    scaled = (levels / np.maximum(noise, 1e-3 * spread)[:, None]).filled(0)
    totals, counts = scaled.sum(axis=0), known.sum(axis=0)
    squares, reads = np.zeros((2, len(times)))
    for trial, seen in zip(scaled, known, strict=True):
        others = counts - seen
        units = seen.any(axis=1) & others.any(axis=1)
        shown, offered = seen[units].all(axis=0), others[units].all(axis=0)
        if units.any() and offered.sum() > 1:
            means = (totals - trial)[units][:, offered] / others[units][:, offered]
            distances = (means**2).sum(axis=0) - 2 * trial[units][:, shown].T @ means
            # Steps that look alike are equally good guesses.
            best = np.isclose(distances, distances.min(axis=1, keepdims=True), 1e-12, 1e-12)
            misses = (times[shown, None] - times[offered]) ** 2
            squares[shown] += (misses * best).sum(axis=1) / best.sum(axis=1)
            reads += shown
    return np.sqrt(squares / np.where(reads, reads, np.nan))
