"""Bootstrap intervals, from resampling runs or subjects."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from timingnets.measures.curves import of_rows
from timingnets.numerics.arrays import Floats

RESAMPLES = 1000
CONFIDENCE = 0.95
FEWEST_RUNS = 8  # runs or subjects; with fewer, a bootstrap interval is too narrow
_RESAMPLE_SEED = 0  # fixed, so that the same store always gives the same interval
_VALUES_AT_ONCE = 4_000_000
_VALUES_IN_CACHE = 400_000
_FEWEST_DRAWS = 16  # at once; with fewer, reading the runs takes most of the time
_MOST_RUNS_THAT_REPEAT = 10  # with more, few resamples are alike

Sample = TypeVar("Sample", xr.DataArray, xr.Dataset)


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval, from `count` runs or subjects."""

    value: xr.DataArray
    low: xr.DataArray
    high: xr.DataArray
    count: int | None = None
    resampled: bool = False
    out_of: int | None = None  # how many runs were made, if some had no value

    def as_dataset(self) -> xr.Dataset:
        return xr.Dataset({"value": self.value, "low": self.low, "high": self.high})


def exact(value: xr.DataArray | float, count: int | None = None) -> Estimate:
    """A value with no sampling interval: a deterministic result, or the worst of `count` runs."""
    array = xr.DataArray(value)
    return Estimate(array, array, array, count)


def bootstrap(
    sample: Sample,
    statistic: Callable[[Sample], xr.DataArray] | None = None,
    dim: str = "replicate",
    resamples: int = RESAMPLES,
) -> Estimate:
    """`statistic` of the mean over `dim`, with a percentile interval. NaN is left out of means.

    Args:
        sample: The runs. Every variable and grid point is resampled alike, so that comparisons
            stay paired.
        statistic: A function of their mean; by default the mean itself. It is far quicker if it
            keeps dimensions that it does not know, since it can then take all resamples at once.
        dim: The dimension of the runs, or of the subjects.
        resamples: How many times they are resampled.
    """
    measure = statistic or xr.DataArray
    sample, count = sample.compute(), sample.sizes[dim]
    draws, order = _draws(count, resamples)
    batch = max(1, _VALUES_AT_ONCE * 8 * count // max(1, sample.nbytes))
    batches = [
        _measure_each(_resampled(sample, draws[start : start + batch], dim), measure)
        for start in range(0, len(draws), batch)
    ]
    spread = xr.concat(batches, "resample") if len(batches) > 1 else batches[0]
    low, high = xr.apply_ufunc(
        lambda values: _limits(values[..., order]),
        spread,
        input_core_dims=[["resample"]],
        output_core_dims=[[], []],
    )
    return _estimate(measure(sample.mean(dim)), low, high, sample, dim)


def bootstrap_curves(
    curves: xr.DataArray, measure: Callable[[xr.DataArray, str], xr.DataArray]
) -> Estimate:
    """`bootstrap` over runs, for a `measure(curve, dim)` of each curve along the last dimension.

    It takes a few points of the grid at a time, which keeps a large one in the processor's cache.
    """
    time, (draws, order) = str(curves.dims[-1]), _draws(curves.sizes["replicate"], RESAMPLES)
    curves = curves.compute().transpose(..., "replicate", time)
    value = measure(curves.mean("replicate"), time)
    template, times = (
        curves.isel({"replicate": 0, time: 0}),
        curves[time].variable.to_base_variable(),
    )
    labels = {
        name: coordinate.broadcast_like(template).transpose(*template.dims).values.ravel()
        for name, coordinate in template.coords.items()
        if name not in (time, "replicate")
    }
    plain = of_rows(measure) if curves.get_index(time).is_monotonic_increasing else None

    def measured(means: Floats, points: slice, known: NDArray[np.bool_]) -> Floats:
        if plain:
            rows = means.reshape(-1, means.shape[-1])
            return plain(times.values[known].astype(float), rows).reshape(means.shape[:2])
        coords = {name: xr.Variable("point", own[points]) for name, own in labels.items()}
        labelled = xr.Coordinates(coords | {time: times[known]}, {})
        resampled = xr.Variable(("point", "resample", time), means)
        spread = measure(xr.DataArray(resampled, labelled, name=curves.name), time)
        return spread.variable.transpose("point", ...).values

    values = curves.values.reshape(-1, *curves.shape[-2:])
    filled = ~np.isnan(values).all(axis=1)  # the rest is padding, for other points' samples
    room = _VALUES_IN_CACHE if plain else _VALUES_AT_ONCE // 2
    length = max(1, int(filled.any(axis=0).sum()))
    batch = max(1, room // (len(draws) * length))
    # Long curves take a share of the draws at a time.
    shares = np.array_split(draws, -(-len(draws) // max(_FEWEST_DRAWS, room // length)))
    limits = np.full((2, len(values)), np.nan)
    for points in (slice(start, start + batch) for start in range(0, len(values), batch)):
        if (known := filled[points].any(axis=0)).any():
            means_of = _weighted_means(values[points].compress(known, -1))
            spread = np.hstack([measured(means_of(share), points, known) for share in shares])
            limits[:, points] = _limits(spread[:, order])
    low, high = (
        value.transpose(*template.dims).copy(data=end.reshape(template.shape)) for end in limits
    )
    return _estimate(value, low, high, curves, "replicate")


def _measure_each(means: Sample, measure: Callable[[Sample], xr.DataArray]) -> xr.DataArray:
    """All at once, unless that mixes them, as `mean / mean.max()` would."""
    count = means.sizes["resample"]
    together = xr.DataArray(measure(means))
    if "resample" in together.dims:
        one, alone = together.isel(resample=count // 2), measure(means.isel(resample=count // 2))
        if one.sizes == alone.sizes and np.allclose(
            one.transpose(*alone.dims), alone, 1e-6, 1e-12, equal_nan=True
        ):
            return together
    each = [xr.DataArray(measure(means.isel(resample=place))) for place in range(count)]
    return xr.concat(each, "resample", join="outer", coords="minimal", compat="override")


def _draws(count: int, resamples: int) -> tuple[Floats, NDArray[np.intp]]:
    """How often each run is drawn in each distinct resample, and which one each resample is."""
    draws = np.random.default_rng(_RESAMPLE_SEED).multinomial(count, [1 / count] * count, resamples)
    if count > _MOST_RUNS_THAT_REPEAT:
        return draws.astype(float), np.arange(resamples)
    distinct, order = np.unique(draws, axis=0, return_inverse=True)
    return distinct.astype(float), order.ravel()


def _limits(spread: Floats) -> tuple[Floats, Floats]:
    """A resample with no value counts against both limits, and too many leave no interval."""
    ordered, count = np.sort(spread.astype(float)), spread.shape[-1]  # NaN sorts last
    failed, tail = np.isnan(ordered).sum(-1, keepdims=True), (1 - CONFIDENCE) / 2

    def at(rank: float, offset: NDArray[np.intp]) -> Floats:
        below, above = (
            np.take_along_axis(ordered, (whole - offset) % count, -1)[..., 0]
            for whole in (math.floor(rank), math.ceil(rank))
        )
        with np.errstate(invalid="ignore"):
            return np.where(below == above, below, below + (above - below) * (rank % 1))

    return at(tail * (count - 1), failed), at((1 - tail) * (count - 1), 0 * failed)


def _estimate(
    value: xr.DataArray, low: xr.DataArray, high: xr.DataArray, sample: Sample, dim: str
) -> Estimate:
    """Its count is of the fewest runs with a value, at any point that has one."""
    kept = (value := xr.DataArray(value)).dims

    def counts(array: xr.DataArray) -> NDArray[Any]:
        # Axes before `dim` are the grid. Those after it are a curve's, unless the value keeps them.
        along = [own for own in array.dims[array.dims.index(dim) + 1 :] if own not in kept]
        return np.ravel(array.variable.notnull().any(along).sum(dim).values)

    arrays = sample.data_vars.values() if isinstance(sample, xr.Dataset) else [sample]
    count = int(min(filter(None, np.concatenate(list(map(counts, arrays)))), default=0))
    # Subjects are missing by design, as when each has one of several intervals.
    made = sample.sizes[dim] if dim == "replicate" and count < sample.sizes[dim] else None
    return Estimate(value, low, high, count, resampled=True, out_of=made)


def _resampled(sample: Sample, draws: Floats, dim: str) -> Sample:
    """The mean over `dim` for each draw, along `resample`, which takes its place."""

    def means(array: xr.Variable) -> xr.Variable:
        axis = array.get_axis_num(dim)
        before, after = array.shape[:axis], array.shape[axis + 1 :]
        values = array.values.reshape(math.prod(before), array.shape[axis], math.prod(after))
        dims = ["resample" if name == dim else name for name in array.dims]
        shaped = _weighted_means(values)(draws).reshape(*before, len(draws), *after)
        return xr.Variable(dims, shaped, array.attrs)

    coords = sample.coords.to_dataset().drop_dims(dim, errors="ignore").coords
    if isinstance(sample, xr.DataArray):
        return xr.DataArray(means(sample.variable), coords, name=sample.name)
    variables = {name: means(array.variable) for name, array in sample.data_vars.items()}
    return xr.Dataset(variables, coords, sample.attrs)


def _weighted_means(values: NDArray[Any]) -> Callable[[Floats], Floats]:
    """For `values` (point, run, sample): from draws to (point, draw, sample), leaving NaN out."""
    values, runs = values.astype(float, copy=False), values.shape[1]
    missing, counted = np.isnan(values), None
    if (missing != missing[:, :1]).any():  # or else what one run lacks all do, and it stays NaN
        values, counted = np.where(missing, 0, values), 1.0 - missing
    elif runs.bit_count() == 1:  # dividing by a power of two is exact, so it can come first
        values, runs = values / runs, 1

    def means_of(draws: Floats) -> Floats:
        def totals(rows: Floats) -> Floats:
            return (rows[..., 0] @ draws.T)[..., None] if rows.shape[-1] == 1 else draws @ rows

        with np.errstate(invalid="ignore"):
            means = totals(values)
            if counted is not None or runs > 1:
                means /= runs if counted is None else totals(counted)
        return means

    return means_of
