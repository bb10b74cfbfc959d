"""A peak's time and width, from a Gaussian on a straight line.

    rate(t) = height exp(-(t - peak_time)^2 / (2 s^2)) + level + slope t

The line takes up the late rise that animals show in long probes, which would otherwise drag the
peak later. The width is the Gaussian's at half height, 2.355 s.

A Gaussian can be fitted to anything, so a fit counts as a peak only if it is wider than a sample,
stands out of the scatter about it, and has lower rates on both sides.
"""

import numpy as np
import xarray as xr

from timingnets.numerics.arrays import Floats

_NAMES = ("peak_time", "width", "height", "level", "slope")
_SIGNIFICANCE = 1e-5  # strict, since the width is chosen too, and counts are skewed
_LEAST_DROP = 0.15  # from the peak to each flank, as a share of the Gaussian's height
HALF_HEIGHT_WIDTH = np.sqrt(8 * np.log(2))


def gaussian_ramp(curve: xr.DataArray, dim: str) -> xr.Dataset:
    """The least-squares fit's five numbers; NaN for a curve with no peak inside it.

    >>> t = xr.DataArray(np.arange(180.0), dims="t")
    >>> curve = (50 * np.exp(-(((t - 65) / 20) ** 2) / 2) + 0.1 * t).assign_coords(t=t)
    >>> round(float(gaussian_ramp(curve, "t").peak_time), 3)
    65.0
    """
    times = curve[dim].values.astype(float)
    numbers = xr.apply_ufunc(
        lambda values: _fit(times[~np.isnan(values)], values[~np.isnan(values)]),
        curve,
        input_core_dims=[[dim]],
        output_core_dims=[["number"]],
        vectorize=True,
        keep_attrs=False,
    )
    fit: xr.Dataset = numbers.assign_coords(number=list(_NAMES)).to_dataset("number")
    return fit


def _fit(times: Floats, values: Floats) -> Floats:
    from scipy.optimize import leastsq  # slow to import, and most figures and claims fit nothing

    nothing = np.full(len(_NAMES), np.nan)
    if len(times) <= len(_NAMES) or np.ptp(values) == 0:
        return nothing
    span, scale = np.ptp(times), np.ptp(values)
    t, y = (times - times[0]) / span, values / scale
    line = np.linalg.qr(np.column_stack([np.ones_like(t), t]))[0]

    def off_line(rows: Floats) -> Floats:
        return np.asarray(rows - rows @ line @ line.T)

    def misfit(shapes: Floats) -> tuple[Floats, Floats]:
        """The other three numbers are linear, so each (centre, log s) has a best height."""
        bumps = off_line(_gaussian(t, shapes))
        heights = np.maximum(bumps @ rest, 0) / np.maximum((bumps**2).sum(-1), 1e-300)
        return rest - heights[..., None] * bumps, heights

    rest = off_line(y)
    # The best of a grid starts the search, so that a noisy bin cannot capture it.
    grid = np.stack(np.meshgrid(np.linspace(0, 1, 25), np.linspace(-4, -1, 7)), -1).reshape(-1, 2)
    start = grid[(misfit(grid)[0] ** 2).sum(-1).argmin()]
    with np.errstate(all="ignore"):
        shape = leastsq(lambda shape: misfit(shape)[0], start, full_output=True)[0]
        (residuals, height), width = misfit(shape), HALF_HEIGHT_WIDTH * np.exp(shape[1])
    if not (height > 1e-9 and 0 < shape[0] < 1 and np.diff(t).min() <= width < 1):
        return nothing
    if not _stands_out(rest, residuals) or not _drop(t, y, shape) >= _LEAST_DROP * height:
        return nothing
    slope, level = np.polyfit(times, values - scale * height * _gaussian(t, shape), 1)
    return np.array([times[0] + span * shape[0], span * width, scale * height, level, slope])


def _stands_out(about_line: Floats, about_fit: Floats) -> bool:
    """A t test of the Gaussian's height, which allows for its having been tried at every sample."""
    from scipy.special import stdtrit

    freedom, left = len(about_fit) - len(_NAMES), about_fit @ about_fit
    needed = stdtrit(freedom, 1 - _SIGNIFICANCE / len(about_fit))
    return bool(about_line @ about_line - left > needed**2 * left / freedom)


def _drop(t: Floats, y: Floats, shape: Floats) -> float:
    """How far the rate near the centre is above the higher flank, which is 1 to 3 s.d. away."""
    away = (t - shape[0]) / np.exp(shape[1])
    parts = [y[abs(away) < 1], y[abs(away + 2) <= 1], y[abs(away - 2) <= 1]]
    if not all(map(len, parts)):
        return np.nan
    return float(parts[0].mean() - max(parts[1].mean(), parts[2].mean()))


def _gaussian(t: Floats, shapes: Floats) -> Floats:
    bumps: Floats = np.exp(-0.5 * ((t - shapes[..., :1]) / np.exp(shapes[..., 1:])) ** 2)
    return bumps
