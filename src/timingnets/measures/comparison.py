"""The measures on which animals and models are compared, from their binned curves."""

import numpy as np
import xarray as xr

from timingnets.measures import curves
from timingnets.measures.gaussian_ramp import gaussian_ramp

SERIES = ("subject", "interval_s")  # what tells one curve from another
# What figures and claims compare, with labels for axes.
MEASURES = {
    "peak_time": "Peak time (s)",
    "width": "Width at half height (s)",
    "start": "Start (s)",
    "stop": "Stop (s)",
    "start_sd": "S.d. of start (s)",
    "stop_sd": "S.d. of stop (s)",
    "start_stop_correlation": "Correlation of start and stop",
    "start_spread_correlation": "Correlation of start and spread",
    "middle_spread_correlation": "Correlation of middle and spread",
    "break_point": "Break point (s)",
    "break_point_sd": "S.d. of break point (s)",
}
SINGLE_TRIAL_MEASURES = tuple(name for name in MEASURES if name not in ("peak_time", "width"))


def measure_table(measured: xr.Dataset) -> xr.DataArray:
    """Each of MEASURES along `measure`, with NaN for those that were not taken."""
    absent = xr.DataArray(np.nan).expand_dims({dim: measured.sizes[dim] for dim in SERIES})
    table = xr.Dataset({name: measured.get(name, absent) for name in MEASURES})
    return table.to_dataarray("measure").transpose(*SERIES, "measure")


def peak_measures(rate: xr.DataArray) -> dict[str, xr.DataArray]:
    """`peak_time` and `width` in seconds, for curves that go on past their interval."""
    probed = rate.where(rate["relative_time"] > 1).notnull().any("relative_time")
    fit = gaussian_ramp(rate.where(probed), "relative_time")
    return {name: fit[name] * rate["interval_s"] for name in ("peak_time", "width")}


def superposition(rate: xr.DataArray) -> xr.DataArray:
    """The scatter of the shapes across `interval_s`, in the bins that every interval has."""
    shapes = curves.normalised(rate.where(rate.notnull().all("interval_s")), "relative_time")
    return curves.scatter(shapes, "interval_s", skip_missing=True)
