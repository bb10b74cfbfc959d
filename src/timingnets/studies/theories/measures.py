"""What the study measures in each run's units, from the cue's onset to the time of food."""

import numpy as np
import xarray as xr

from timingnets.measures.curves import peak_time, width
from timingnets.measures.population import stretch
from timingnets.measures.runs import sound

_RESPONSIVE = 0.1  # a unit's range, as a share of the widest in its run
_FEWEST_UNITS = 5  # for a correlation


def before_food(runs: xr.Dataset) -> xr.DataArray:
    """The units that respond at some interval. The rest, and all later steps, are NaN."""
    units = sound(runs, "unit_activity").sortby("interval")
    units = units.sel(step=slice(units["interval"].max().item())).compute().astype(float)
    units = units.where(units["step"] <= units["interval"])
    ranges = (units.max("step") - units.min("step")).max("interval")
    return units.where(ranges > _RESPONSIVE * ranges.max("unit"))


def from_0_to_1(units: xr.DataArray, *dims: str) -> xr.DataArray:
    raised = units - units.min(dims)
    return raised / raised.max(dims).where(lambda top: top > 0)


def stretches(units: xr.DataArray) -> xr.DataArray:
    """From the shortest interval to each of the others."""
    return stretch(units.isel(interval=0, drop=True), units.isel(interval=slice(1, None)))


def stretch_exponent(units: xr.DataArray) -> xr.DataArray:
    """1 if the stretch is in proportion to the interval, and 0 if there is none."""
    ratios = xr.ufuncs.log(units["interval"][1:] / units["interval"][0].item())
    products = xr.ufuncs.log(stretches(units)) * ratios
    return xr.DataArray(products.sum("interval", skipna=False) / (ratios**2).sum())


def centres(units: xr.DataArray) -> xr.DataArray:
    """Each unit's centre of mass in time. The middle of step 1 is at a half."""
    mass = units.sum("step")
    return (units * (units["step"] - 0.5)).sum("step") / mass.where(mass > 0)


def latencies(units: xr.DataArray) -> xr.DataArray:
    """The centres of the activity above each unit's own lowest level, over the interval."""
    return centres(from_0_to_1(units, "step")) / units["interval"]


def kept_order(units: xr.DataArray) -> xr.DataArray:
    """The rank correlation of the latencies at the shortest interval and at the longest."""
    ends = latencies(units.isel(interval=[0, -1]))
    ends = ends.where(ends.notnull().all("interval"))
    own, other = ends, ends.rename(unit="other")
    ranks = (own > other).sum("other").where(ends.notnull())
    return _correlation(ranks.isel(interval=0), ranks.isel(interval=1))


def widening(units: xr.DataArray) -> xr.DataArray:
    """The correlation of width and peak time at the longest interval, in units that have both."""
    curves = from_0_to_1(units.isel(interval=-1, drop=True), "step")
    return _correlation(width(curves, "step"), peak_time(curves, "step"))


def median_peaks(units: xr.DataArray) -> xr.DataArray:
    """The median unit's step of most activity, at the longest interval."""
    curves = units.isel(interval=-1, drop=True)
    peaks = curves.fillna(-np.inf).idxmax("step").where(curves.notnull().any("step"))
    return xr.DataArray(peaks.median("unit"))


def _correlation(first: xr.DataArray, second: xr.DataArray) -> xr.DataArray:
    enough = (first.notnull() & second.notnull()).sum("unit") >= _FEWEST_UNITS
    return xr.DataArray(xr.corr(first.where(enough), second.where(enough), "unit"))
