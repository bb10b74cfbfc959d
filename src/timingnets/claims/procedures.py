"""Tests of any trial model in single trials, first fixed intervals, gaps and a changed interval."""

import xarray as xr

from timingnets.claims.base import Check, at, claim, varying
from timingnets.claims.scalar import Span, between
from timingnets.measures import growth, procedures
from timingnets.measures.curves import peak_time
from timingnets.measures.runs import parameter_of, sound
from timingnets.measures.uncertainty import Estimate, bootstrap

_CURVED = 0.05  # the least index of curvature that is not a steady rate
_LEARNED = 0.2  # how far from the interval the peak of one probe without a gap may be, as a share
_ON_TIME = 0.1  # the same, for the mean of a block of probes
_CLEAR = 0.05  # how far a shift must be from stop and from reset, as a share of the way between


@claim
def variation_scales(runs: xr.Dataset, *, span: Span = None) -> list[Check]:
    """In `single_trials`, the spread of starts and of stops is in proportion to the interval."""
    runs = between(runs, span)
    statistics, responses = procedures.start_stop_statistics(runs), sound(runs, "responses")
    time = responses["relative_time"]
    parts = {"near": abs(time - 1) <= 0.5, "late": time > time.max() - 0.5}
    rates = xr.Dataset(
        {
            k: responses.isel(relative_time=part).mean(["probe", "relative_time"])
            for k, part in parts.items()
        }
    )
    # Responding at random also has starts and stops that spread with the probe's length.
    fall = bootstrap(rates, lambda mean: mean["late"] / mean["near"].where(mean["near"] > 0))

    spreads = [
        Check(
            f"exponent of the {edge}'s s.d. in the interval",
            bootstrap(statistics[f"{edge}_sd"], lambda sd: growth.exponent(sd, "interval")),
            0.8,
            1.2,
        )
        for edge in ("start", "stop")
    ]
    return [*spreads, Check("rate at the probe's end / that around the interval", fall, high=0.5)]


@claim
def scallop_forms(runs: xr.Dataset, *, within: int = 10) -> list[Check]:
    """In `acquisition`, an inverted scallop turns into a scallop `within` some fixed intervals."""

    def index(trial: int) -> Estimate:
        response = at(sound(runs, "response"), trial=trial)
        return bootstrap(response, lambda mean: procedures.curvature(mean, "step"))

    return [
        Check("index of curvature in the first interval", index(1), high=-_CURVED),
        Check(f"index of curvature in interval {within}", index(within), low=_CURVED),
    ]


def _gaps(runs: xr.Dataset) -> tuple[xr.Dataset, Check]:
    """The curves, and a check that there is a learned peak for a gap to shift."""
    curves = procedures.gap_curves(varying(varying(runs, "gap_start", 3), "gap_length", 3))
    without = curves["without"].isel(gap_start=0, gap_length=0, drop=True)
    interval = parameter_of(runs, "interval")
    peak = bootstrap(without, lambda mean: procedures.summit(mean, "step") / interval)
    return curves, Check("peak without a gap / interval", peak, 1 - _LEARNED, 1 + _LEARNED)


@claim
def gap_between_stop_and_reset(runs: xr.Dataset) -> list[Check]:
    """In `gap`, the peak shifts by more than a stopped clock's, and by less than a reset one's."""

    def share(mean: xr.Dataset) -> xr.DataArray:
        return (procedures.peak_shift(mean) - mean["gap_length"]) / mean["gap_start"]

    curves, learned = _gaps(runs)
    shift = bootstrap(curves, share)
    return [learned, Check("shift, from stop (0) to reset (1)", shift, _CLEAR, 1 - _CLEAR)]


@claim
def gap_linear_in_position(runs: xr.Dataset) -> list[Check]:
    """In `gap`, the peak's shift grows in a straight line with the time at which the gap starts."""

    def slope(mean: xr.Dataset) -> xr.DataArray:
        return growth.slope(procedures.peak_shift(mean), "gap_start")

    def correlation(mean: xr.Dataset) -> xr.DataArray:
        spread = procedures.peak_shift(mean).std("gap_start")
        return slope(mean) * mean["gap_start"].std() / spread.where(spread > 0)

    curves, learned = _gaps(runs)
    middle = curves.isel(gap_length=curves.sizes["gap_length"] // 2)
    return [
        learned,
        Check("slope of shift on position", bootstrap(middle, slope), low=2 * _CLEAR),
        Check("correlation of shift and position", bootstrap(middle, correlation), low=0.98),
    ]


@claim
def gap_nonlinear_in_length(runs: xr.Dataset) -> list[Check]:
    """In `gap`, the peak's shift grows faster with the length of short gaps than of long ones."""

    def bend(mean: xr.Dataset) -> xr.DataArray:
        shifts, lengths = procedures.peak_shift(mean), mean["gap_length"]
        slopes = shifts.diff("gap_length") / lengths.diff("gap_length")
        return slopes.isel(gap_length=0, drop=True) - slopes.isel(gap_length=-1, drop=True)

    curves, learned = _gaps(runs)
    change = bootstrap(curves.isel(gap_start=-1), bend)
    return [learned, Check("slope at the shortest gaps less that at the longest", change, 0.1)]


@claim
def relearns(runs: xr.Dataset) -> list[Check]:
    """In `relearning`, the last block of probes peaks at the new interval, having moved there."""
    response = sound(varying(runs, "since_change"), "response")
    interval = parameter_of(runs, "new_interval")

    def peak(mean: xr.DataArray) -> xr.DataArray:
        return xr.DataArray(peak_time(mean, "step") / interval)

    last = bootstrap(response.isel(since_change=-1, drop=True), peak)
    # A model that peaked there all along has learned nothing. One with no peak did not.
    before = at(response, since_change=0).drop_vars("since_change")
    away = bootstrap(before, lambda mean: abs(peak(mean) - 1).fillna(1))
    return [
        Check("last block's peak / new interval", last, 1 - _ON_TIME, 1 + _ON_TIME),
        Check("its distance from 1 before the change", away, low=_ON_TIME, strict=True),
    ]
