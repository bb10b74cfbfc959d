"""Tests of any trial model's curves in the procedure `peak` or `relative_peak`."""

from collections.abc import Callable
from dataclasses import replace

import xarray as xr

from timingnets.claims.base import Check, Unjudgeable, at, claim, enough, varying
from timingnets.measures import scalar_range as measured
from timingnets.measures.scalar_range import probe_curves
from timingnets.measures.uncertainty import bootstrap, exact

Span = tuple[int, int] | None
_LEAST_RANGE = 2  # the longest interval over the shortest; over less, a fixed width looks scalar


def between(runs: xr.Dataset, span: Span, fewest: int = 2) -> xr.Dataset:
    """The runs in order of interval, from one end of `span` to the other; both must be there."""
    if span:
        at(runs, interval=list(span))
        runs = runs.sortby("interval").sel(interval=slice(*span))
    return varying(runs, "interval", fewest) if fewest > 1 else runs


def peak_check(response: xr.DataArray) -> Check:
    interval = response["interval"].reset_coords(drop=True)
    slack = measured.peak_slack(interval)
    words = f"within {measured.PEAK_SHARE:.0%} of the interval, or one step"
    peak = bootstrap(response, measured.peak_step)
    return Check("peak step", peak, interval - slack, interval + slack, tolerance=words)


def width_check(response: xr.DataArray) -> Check:
    if response["interval"].max() < _LEAST_RANGE * response["interval"].min():
        raise Unjudgeable(f"it takes an interval of at least {_LEAST_RANGE} times the shortest")
    ratio = bootstrap(response, measured.width_ratio)
    return Check("largest / smallest relative width", ratio, high=measured.WIDTH_RATIO)


def alive_check(
    response: xr.DataArray, least: float | None = measured.ALIVE_SHARE, most: float | None = None
) -> Check:
    """The share is judged as it was observed, since its interval would take hundreds of runs."""
    enough(response.to_dataset(name="response"))
    each = measured.alive(response)
    share = exact(each.mean("replicate"), int(each.count("replicate").min()))
    return Check("share of runs alive", share, least, most)


def _of_both_curves(runs: xr.Dataset, checks: Callable[[xr.DataArray], list[Check]]) -> list[Check]:
    """The checks of the late probes, and of the probe without learning if the runs have one."""
    made = checks(probe_curves(runs))
    if "response_frozen" in runs:
        frozen = checks(probe_curves(runs, "response_frozen"))
        made += [replace(check, name=f"{check.name}, with learning off") for check in frozen]
    return made


@claim
def scalar(
    runs: xr.Dataset,
    *,
    span: Span = None,
    fewest: int = 2,
    superposition: float = measured.SUPERPOSITION,
) -> list[Check]:
    """Curves peak on time, are as wide in proportion, and coincide; and 90% of runs are alive.

    If the runs have `response_frozen`, the same must hold with learning off.

    Args:
        runs: With the axis `interval`.
        span: The shortest and the longest interval to judge; by default all.
        fewest: How many intervals it takes.
        superposition: The most by which the curves may differ.
    """

    def checks(response: xr.DataArray) -> list[Check]:
        spread = bootstrap(response, measured.superposition)
        superposes = Check("superposition", spread, high=superposition)
        return [peak_check(response), width_check(response), superposes, alive_check(response)]

    return _of_both_curves(between(runs, span, max(fewest, 2)), checks)


@claim
def runs_alive(
    runs: xr.Dataset,
    *,
    span: Span = None,
    least: float | None = measured.ALIVE_SHARE,
    most: float | None = None,
) -> list[Check]:
    """The share of single runs that time their interval is from `least` to `most`."""
    return _of_both_curves(between(runs, span, 1), lambda r: [alive_check(r, least, most)])


@claim
def peaks_on_time(runs: xr.Dataset, *, span: Span = None) -> list[Check]:
    """Each curve peaks at its interval, whatever its shape."""
    return [peak_check(probe_curves(between(runs, span, 1)))]


@claim
def width_scales(runs: xr.Dataset, *, span: Span = None) -> list[Check]:
    """The curves' widths are in proportion to their intervals, wherever they peak."""
    return [width_check(probe_curves(between(runs, span)))]


@claim
def quiet_at_first(runs: xr.Dataset, *, span: Span = None, most: float = 0.15) -> list[Check]:
    """The response stays under a share `most` of its peak in the interval's first quarter."""
    level = bootstrap(probe_curves(between(runs, span, 1)), measured.early_level)
    return [Check("first quarter / peak", level, high=most)]


@claim
def keeps_its_peak(runs: xr.Dataset, *, span: Span = None, kept: float = 0.8) -> list[Check]:
    """After a probe, the peak is at least a share `kept` of that after a food trial."""
    runs = between(runs, span, 1)
    halves = xr.Dataset({k: probe_curves(runs, k) for k in measured.BY_PREVIOUS_TRIAL})
    ratio = bootstrap(halves, measured.kept_after_probe)
    return [Check("peak after a probe / after food", ratio, low=kept)]


@claim
def static(runs: xr.Dataset, *, span: Span = None) -> list[Check]:
    """The curve keeps its peak after a probe, and falls to half even if nothing is learned.

    Args:
        runs: From `peak` with `frozen_probe: true`.
        span: The shortest and the longest interval to judge; by default all.
    """
    (steady,) = keeps_its_peak(runs, span=span)
    if "response_frozen" not in runs:
        if steady.outcome() == "fails":
            return [steady]
        raise Unjudgeable("it takes a probe without learning; run `peak` with frozen_probe: true")
    tail = bootstrap(probe_curves(between(runs, span, 1), "response_frozen"), measured.tail_level)
    return [steady, Check("value at three intervals / peak, with learning off", tail, high=0.5)]
