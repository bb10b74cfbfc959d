"""The scalar property, measured on curves from the procedure `peak` or `relative_peak`.

Curves are scalar over a set of intervals if each peaks near its interval, their widths are in
proportion to their intervals, they coincide on relative time, and nearly every run is alive. Each
measure takes curves with the coordinate `interval`, and keeps any other dimensions.
"""

from itertools import combinations

import numpy as np
import xarray as xr

from timingnets.measures import curves
from timingnets.measures.runs import parameter_of, sound

RELATIVE_TIME = "relative_time"
PEAK_SHARE = 0.12  # how far the peak may be from the interval, if that is over one step
WIDTH_RATIO = 1.5  # the most that the largest width / interval may be of the smallest
SUPERPOSITION = 0.05
ALIVE_SHARE = 0.9
SILENCE = 0.001  # a run whose response never passes this is silent
BY_PREVIOUS_TRIAL = ("response_after_probe", "response_after_food")


def time_of(curve: xr.DataArray) -> str:
    """The dimension along which the curves run."""
    return RELATIVE_TIME if RELATIVE_TIME in curve.dims else "step"


def probe_curves(runs: xr.Dataset, variable: str = "response") -> xr.DataArray:
    """Each sound run's curve, as the measures here take it. A step's value lasts that step."""
    curve = sound(runs, variable).compute()
    if "interval" not in curve.coords:
        curve = curve.assign_coords(interval=parameter_of(runs, "interval"))
    time = time_of(curve)
    curve = curve.transpose(..., "replicate", time)
    if time != RELATIVE_TIME:
        return curve.dropna(time, how="all") if curve.notnull().any() else curve
    known = curve.notnull().values
    first = np.take_along_axis(curve.values, known.argmax(-1)[..., None], -1)
    return curve.copy(data=np.where(known.cumsum(-1), curve.values, first))


def alive(response: xr.DataArray) -> xr.DataArray:
    """1 for each single run that times its interval, 0 for any other, and NaN if it has no curve.

    It is not silent, peaks between 0.5 and 1.5 intervals, and is under half of that at both ends.
    """
    time = time_of(response)
    height, times = response.max(time), response[time] / _units_in_an_interval(response)
    at = times.where(response == height).mean(time)  # the middle of a flat top
    known = times.where(response.notnull())
    ends = response.where((known == known.min(time)) | (known == known.max(time))).max(time)
    timed = (height > SILENCE) & (abs(at - 1) <= 0.5) & (ends < height / 2)
    return timed.where(height.notnull())


def peak_step(mean: xr.DataArray) -> xr.DataArray:
    """The step nearest to the peak."""
    return (curves.peak_time(mean, time_of(mean)) * _steps_in_a_unit(mean)).round()


def peak_slack(interval: xr.DataArray) -> xr.DataArray:
    """How many steps the peak may be from the interval."""
    return (PEAK_SHARE * interval).clip(min=1) + 1e-9


def relative_width(mean: xr.DataArray) -> xr.DataArray:
    """The width at half height, over the interval."""
    return curves.width(mean, time_of(mean)) / _units_in_an_interval(mean)


def width_ratio(mean: xr.DataArray) -> xr.DataArray:
    """The largest relative width over the smallest."""
    widths = relative_width(mean)
    return widths.max("interval", skipna=False) / widths.min("interval", skipna=False)


def early_level(mean: xr.DataArray) -> xr.DataArray:
    """The highest value in the first quarter over the peak; 0 if no step falls there."""
    level = curves.early_level(mean, time_of(mean), _units_in_an_interval(mean))
    responds = curves.peak_height(mean, time_of(mean)) > 0
    return level.where(mean["interval"] >= 4, 0).where(responds)


def shapes(mean: xr.DataArray) -> xr.DataArray:
    """Each curve over its maximum, at `curves.RELATIVE_TIMES`."""
    scaled = curves.normalised(mean, time_of(mean)).rename({time_of(mean): "sample"})
    return curves.on_relative_time(scaled, "sample", _units_in_an_interval(mean))


def tail_level(mean: xr.DataArray) -> xr.DataArray:
    """The value at three intervals, over the peak."""
    return shapes(mean).isel({RELATIVE_TIME: -1}, drop=True)


def kept_after_probe(mean: xr.Dataset) -> xr.DataArray:
    """The peak after a probe over that after food, from the means of `BY_PREVIOUS_TRIAL`."""
    probe, food = (curves.peak_height(mean[k], time_of(mean[k])) for k in BY_PREVIOUS_TRIAL)
    return probe / food.where(food > 0)


def superposition(mean: xr.DataArray) -> xr.DataArray:
    """The scatter of the intervals' shapes. It depends on which intervals are compared."""
    return curves.scatter(shapes(mean), "interval")


def peak_is_near(mean: xr.DataArray) -> xr.DataArray:
    return abs(peak_step(mean) - mean["interval"]) <= peak_slack(mean["interval"])


def usable_range(response: xr.DataArray) -> tuple[int, int] | None:
    """The ends of the widest run of two or more neighbouring intervals that is scalar.

    `response` has no dimensions but `interval`, in rising order, `replicate` and time.
    """
    mean, intervals = response.mean("replicate"), response["interval"].values
    near = (peak_is_near(mean) & (alive(response).mean("replicate") >= ALIVE_SHARE)).values
    widths, each = relative_width(mean).values, shapes(mean)
    spans = combinations(range(len(intervals)), 2)
    for first, last in sorted(spans, key=lambda span: intervals[span[0]] / intervals[span[1]]):
        run = slice(first, last + 1)
        even = widths[run].max() <= WIDTH_RATIO * widths[run].min()
        if even and near[run].all() and curves.scatter(each[run], "interval") <= SUPERPOSITION:
            return int(intervals[first]), int(intervals[last])
    return None


def _steps_in_a_unit(curve: xr.DataArray) -> xr.DataArray | float:
    return curve["interval"] if time_of(curve) == RELATIVE_TIME else 1.0


def _units_in_an_interval(curve: xr.DataArray) -> xr.DataArray | float:
    return 1.0 if time_of(curve) == RELATIVE_TIME else curve["interval"]
