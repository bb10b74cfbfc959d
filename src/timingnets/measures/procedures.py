"""Measures for fixed intervals, gaps, single probes and learned weights."""

import xarray as xr

from timingnets.measures.curves import normalised, peak_time
from timingnets.measures.runs import parameter_of, sound
from timingnets.measures.starts_stops import run_statistics, runs_between

_SUMMIT = 0.9  # of the peak's height


def curvature(response: xr.DataArray, dim: str) -> xr.DataArray:
    """The index of Fry, Kelleher and Cook (1960), for responses in even bins along `dim`.

    It is the area between the cumulative record and its chord, over the area under the chord:
    above 0 for a scallop, 0 for a steady rate, and below 0 for an inverted scallop.

    >>> float(curvature(xr.DataArray([0, 0, 1, 1], dims="step"), "step"))
    0.5
    """
    total = response.sum(dim)
    record = (response.cumsum(dim) - response / 2).mean(dim)
    return 1 - 2 * record / total.where(total > 0)


def summit(curve: xr.DataArray, dim: str) -> xr.DataArray:
    """The centroid of the curve's top tenth: a peak time that is not limited to whole steps.

    Like `peak_time`, it is NaN unless the curve rises to its maximum and then falls.
    """
    top = (normalised(curve, dim) - _SUMMIT).clip(min=0)
    mass = top.sum(dim)
    return (top * curve[dim]).sum(dim) / mass.where((mass > 0) & peak_time(curve, dim).notnull())


def gap_curves(runs: xr.Dataset) -> xr.Dataset:
    """From the protocol `gap`: responses `after` the gap, and in the probe `without` one."""
    over = parameter_of(runs, "gap_start") + parameter_of(runs, "gap_length")
    after = sound(runs, "response").where(runs["step"] > over)
    return xr.Dataset({"after": after, "without": sound(runs, "response_without_gap")})


def peak_shift(mean: xr.Dataset) -> xr.DataArray:
    """How much later the peak comes for a gap, from the mean of `gap_curves`."""
    return summit(mean["after"], "step") - summit(mean["without"], "step")


def start_stop_statistics(runs: xr.Dataset) -> xr.Dataset:
    """From the protocol `single_trials`: each run's `run_statistics`, in steps."""
    start, stop = (sound(runs, name).reset_coords(drop=True) for name in ("start", "stop"))
    return run_statistics(runs_between(start, stop).compute(), "probe")


def marker_inputs(runs: xr.Dataset) -> xr.DataArray:
    """What each of a timing net's hidden nodes gets from each input while the marker is on."""
    weights = sound(runs, "input_weights")
    try:
        strength = xr.DataArray(parameter_of(runs, "marker_strength")).fillna(1)
    except KeyError:  # a net with nodes of its own
        return weights
    return weights.where(weights["input"] != "marker", weights * strength)


def summed_input_weight(runs: xr.Dataset) -> xr.DataArray:
    """Each run's mean size of a hidden node's summed input with the marker on."""
    return abs(marker_inputs(runs).sum("input", skipna=False)).mean("node")
