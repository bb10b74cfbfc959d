"""Psychometric functions, fitted to trials by maximum likelihood.

    chance of "long" by the time t = lapse + (1 - 2 lapse) F((t - point) / scale)

F is the logistic or the cumulative normal. The limen is half the distance between its quartiles.
With no lapses, the fit to choices is a binomial GLM. The intervals are Wald's, from the
likelihood's curvature, and the limen's is taken on a log scale.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Literal

import numpy as np
import xarray as xr

from timingnets.numerics.arrays import Floats

Shape = Literal["logistic", "normal"]
MOST_LAPSES = 0.2  # at each end
_QUARTILE = {"logistic": np.log(3), "normal": 0.6744897501960817}
_Z = 1.959963984540054
_NAMES = ("point", "point_low", "point_high", "limen", "limen_low", "limen_high", "lapse_rate")
_FIRST_LAPSES = (0.01, 0.08)  # the likelihood can have a summit near each
_NUDGE, _MOST_STEPS, _TINY = 1e-4, 60, 1e-300

# The log likelihoods of some curves, from their rows and their (intercept, slope[, lapse angle]).
Likelihood = Callable[[np.ndarray, Floats], Floats]


def fit_choices(
    long_choices: xr.DataArray,
    dim: str = "duration",
    trials: xr.DataArray | float = 1,
    *,
    shape: Shape = "logistic",
    lapses: bool = False,
) -> xr.Dataset:
    """Each curve's `point` and `limen`, their 95% `_low` and `_high`, and its `lapse_rate`.

    All are NaN if the choices do not rise with duration. Choices that step from all short to all
    long have a limen of 0, and a point in the middle of the step.

    Args:
        long_choices: The share of "long" choices at each duration along `dim`.
        dim: The dimension of the durations.
        trials: How many trials each share is of. The intervals mean nothing without it.
        shape: `logistic` or `normal`.
        lapses: Whether to fit a lapse rate, of up to 0.2 at each end.

    >>> shares = xr.DataArray([0.1, 0.25, 0.5, 0.75, 0.9], {"duration": [4, 6, 8, 10, 12]})
    >>> fit = fit_choices(shares, trials=20)
    >>> round(float(fit.point), 3), round(float(fit.limen), 3)
    (8.0, 2.0)
    """
    times = long_choices[dim].values.astype(float)

    def fit(long: Floats, short: Floats) -> Floats:
        rows = [counts.reshape(-1, len(times)) for counts in (long, short)]
        found = _of_choices(times, rows[0], rows[1], shape, lapses)
        return found.reshape(*long.shape[:-1], len(_NAMES))

    numbers = xr.apply_ufunc(
        fit,
        (long_choices * trials).fillna(0),
        ((1 - long_choices) * trials).fillna(0),
        input_core_dims=[[dim], [dim]],
        output_core_dims=[["number"]],
        keep_attrs=False,
    )
    found: xr.Dataset = numbers.assign_coords(number=list(_NAMES)).to_dataset("number")
    return found


def fit_switches(
    times: Floats, switched: np.ndarray, *, shape: Shape = "logistic", lapses: bool = False
) -> dict[str, float]:
    """The numbers of `fit_choices`, for the chance of having switched by each time.

    A trial that ends before its switch tells that the switch would have come later, so late
    subjects are not made to look early. In a lapse, the switch comes at any time, or never.

    Args:
        times: When each trial had its switch, or else when it ended.
        switched: Which trials had one.
        shape: `logistic` or `normal`.
        lapses: Whether to fit a lapse rate.
    """
    if len(np.unique(times[switched])) < 2:
        return dict.fromkeys(_NAMES, np.nan)
    centre, unit, last = times[switched].mean(), times[switched].std(), times.max()
    x = (times - centre) / unit

    def likelihood(_: np.ndarray, values: Floats) -> Floats:
        z, lapse = values[:, :1] + values[:, 1:2] * x, _lapse(values)
        density = _density(z, shape) * values[:, 1:2] / unit
        now = (1 - 2 * lapse) * density + lapse / last
        later = (1 - 2 * lapse) * _rise(-z, shape) + lapse * (2 - times / last)
        return np.asarray(np.log(np.maximum(np.where(switched, now, later), _TINY)).sum(axis=1))

    numbers = _estimates(likelihood, np.array([[0.0, 1]]), centre, unit, shape, lapses)
    return dict(zip(_NAMES, numbers[0].tolist(), strict=True))


def chance_of_long(times: xr.DataArray, fit: xr.Dataset, shape: Shape = "logistic") -> xr.DataArray:
    """The function that `fit_choices` found, at these durations."""
    z = (times - fit["point"]) * _QUARTILE[shape] / fit["limen"].clip(min=1e-12)
    rise: xr.DataArray = z.copy(data=_rise(z.values, shape))
    return fit["lapse_rate"] + (1 - 2 * fit["lapse_rate"]) * rise


def _of_choices(times: Floats, long: Floats, short: Floats, shape: Shape, lapses: bool) -> Floats:
    found = np.full((len(long), len(_NAMES)), np.nan)
    centre, unit = times.mean(), times.std() or 1
    x, total = (times - centre) / unit, (long + short).sum(axis=1)
    # The best slope has the sign of this covariance.
    rises = long @ x * total - long.sum(axis=1) * ((long + short) @ x) > 1e-9 * total**2
    last_short = np.where(short > 0, times, -np.inf).max(axis=1)
    first_long = np.where(long > 0, times, np.inf).min(axis=1)
    steps = rises & (last_short <= first_long)
    middle = (last_short[steps] + first_long[steps])[:, None] / 2
    tested = (long + short)[steps] > 0
    found[steps, 0] = middle[:, 0]
    found[steps, 1] = np.where(tested & (times < middle), times, np.nan_to_num(-np.inf)).max(axis=1)
    found[steps, 2] = np.where(tested & (times > middle), times, np.nan_to_num(np.inf)).min(axis=1)
    found[steps, 3:] = 0, 0, np.nan, 0
    found[abs(found) > 1e300] = np.nan
    long, short = long[rises & ~steps], short[rises & ~steps]

    def likelihood(rows: np.ndarray, values: Floats) -> Floats:
        z, lapse = values[:, :1] + values[:, 1:2] * x, _lapse(values)
        up, down = (np.log(lapse + (1 - 2 * lapse) * _rise(s, shape) + _TINY) for s in (z, -z))
        return np.asarray((long[rows] * up + short[rows] * down).sum(axis=1))

    start = np.zeros((len(long), 2))
    found[rises & ~steps] = _estimates(likelihood, start, centre, unit, shape, lapses)
    return found


def _estimates(
    likelihood: Likelihood, start: Floats, centre: float, unit: float, shape: Shape, lapses: bool
) -> Floats:
    rows, best = np.arange(len(start)), _climb(likelihood, start)
    if lapses:
        angles = np.arcsin(np.sqrt(np.array(_FIRST_LAPSES) / MOST_LAPSES))
        tries = np.array([_climb(likelihood, np.insert(best, 2, a, axis=1)) for a in angles])
        best = tries[np.argmax([likelihood(rows, values) for values in tries], axis=0), rows]
    covariance = np.linalg.pinv(-_derivatives(likelihood, rows, best)[1], hermitian=True)
    intercept, slope = best[:, 0], np.where(best[:, 1] > 0, best[:, 1], np.nan)
    x, limen = -intercept / slope, unit * _QUARTILE[shape] / slope
    variance = covariance[:, 0, 0] + 2 * x * covariance[:, 0, 1] + x**2 * covariance[:, 1, 1]
    with np.errstate(invalid="ignore", over="ignore"):  # a flat likelihood has no interval
        margin = _Z * unit * np.sqrt(variance) / slope
        factor = np.exp(_Z * np.sqrt(covariance[:, 1, 1]) / slope)
    point, factor = centre + unit * x, np.where(np.isfinite(factor), factor, np.nan)
    limens = limen, limen / factor, limen * factor
    return np.column_stack([point, point - margin, point + margin, *limens, _lapse(best)[:, 0]])


def _climb(likelihood: Likelihood, start: Floats) -> Floats:
    """Newton's method on all curves at once, since a bootstrap fits thousands."""
    values, rows = start.copy(), np.arange(len(start))
    for _ in range(_MOST_STEPS):
        if not len(rows):
            break
        slope, bend, height = _derivatives(likelihood, rows, values[rows])
        sizes, axes = np.linalg.eigh(bend)
        along = np.einsum("rij,ri->rj", axes, slope) / np.maximum(abs(sizes), 1e-9)
        step = np.einsum("rij,rj->ri", axes, along)
        for _ in range(30):
            gain = likelihood(rows, values[rows] + step) - height
            if not (worse := ~(gain >= -1e-11)).any():
                break
            step[worse] /= 2
        values[rows[~worse]] += step[~worse]
        rows = rows[gain > 1e-9]
    return values


def _derivatives(
    likelihood: Likelihood, rows: np.ndarray, values: Floats
) -> tuple[Floats, Floats, Floats]:
    """The gradient and the Hessian, by central differences, and the value."""
    nudges, height = _NUDGE * np.eye(values.shape[1]), likelihood(rows, values)
    up, down = (np.array([likelihood(rows, values + s * n) for n in nudges]).T for s in (1, -1))
    bends = up + down - 2 * height[:, None]
    bend = bends[:, :, None] * np.eye(len(nudges))
    for i, j in combinations(range(len(nudges)), 2):
        both = sum(likelihood(rows, values + s * (nudges[i] + nudges[j])) for s in (1, -1))
        bend[:, i, j] = bend[:, j, i] = (both - 2 * height - bends[:, i] - bends[:, j]) / 2
    return (up - down) / (2 * _NUDGE), bend / _NUDGE**2, height


def _lapse(values: Floats) -> Floats:
    """An angle keeps the rate within its bounds, and lets it reach them."""
    return np.asarray(MOST_LAPSES * np.sin(values[:, 2:].sum(axis=1, keepdims=True)) ** 2)


def _rise(z: Floats, shape: Shape) -> Floats:
    from scipy.special import expit, ndtr  # slow to import

    return np.asarray(expit(z) if shape == "logistic" else ndtr(z))


def _density(z: Floats, shape: Shape) -> Floats:
    if shape == "logistic":
        return _rise(z, shape) * _rise(-z, shape)
    return np.asarray(np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi))
