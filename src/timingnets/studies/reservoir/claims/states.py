"""What the reservoir's states say about the interval."""

import math

import xarray as xr

from timingnets.claims.base import Check, claim, having, varying
from timingnets.measures.curves import peak_time
from timingnets.measures.runs import parameter_of, sound
from timingnets.measures.uncertainty import bootstrap

_SLACK_MS = 15
_NEARBY_MS = 50


def _analysed(runs: xr.Dataset, variable: str = "mutual_information") -> xr.DataArray:
    return sound(having(runs, variable, "analysed_trials"), variable)


def _peak_at(
    runs: xr.Dataset, expected: xr.DataArray | float, name: str, reach_ms: float = math.inf
) -> list[Check]:
    """The highest point within `reach_ms` of `expected` lies at that time.

    Noise has a peak too, so a peak counts only if it stands clear of shuffled labels.
    """
    names = ("mutual_information", "shuffled_information")
    curves = xr.Dataset({name: _analysed(runs, name) for name in names})
    near = curves.where(abs(runs["time"] - expected) <= reach_ms)
    lag = bootstrap(near[names[0]], lambda curve: peak_time(curve, "time") - expected)
    ratio = bootstrap(near, lambda c: c[names[0]].max("time") / c[names[1]].max("time"))
    return [Check(name, lag, -_SLACK_MS, _SLACK_MS), Check("peak / shuffled floor", ratio, low=5)]


def _peak_at_boundary(runs: xr.Dataset) -> list[Check]:
    expected = parameter_of(runs, "lead_in_ms") + parameter_of(runs, "boundary_ms")
    return _peak_at(runs, expected, "peak - lead-in - boundary (ms)", _NEARBY_MS)


@claim
def reservoir_information_peaks_at_300(runs: xr.Dataset) -> list[Check]:
    """The mean information is highest at 300 ms."""
    return _peak_at(runs, 300, "peak - 300 (ms)")


@claim
def reservoir_peak_follows_boundary(runs: xr.Dataset) -> list[Check]:
    """At each lead-in and boundary, information has a local peak once the boundary has passed."""
    return _peak_at_boundary(varying(varying(runs, "boundary_ms"), "lead_in_ms"))


@claim
def reservoir_peak_needs_no_recurrence(runs: xr.Dataset) -> list[Check]:
    """Information has a local peak once the boundary has passed."""
    return _peak_at_boundary(runs)


@claim
def reservoir_plateau_needs_recurrence(recurrent: xr.Dataset, without: xr.Dataset) -> list[Check]:
    """At the last sample, recurrence multiplies the information by at least four."""
    last = {
        name: _analysed(runs).dropna("time", how="all").isel(time=-1).reset_coords(drop=True)
        for name, runs in (("with", recurrent), ("without", without))
    }
    ratio = bootstrap(xr.Dataset(last), lambda bits: bits["with"] / bits["without"])
    return [Check("information with / without recurrence", ratio, low=4)]


@claim
def reservoir_classes_separate(runs: xr.Dataset) -> list[Check]:
    """A line in the first two principal components sorts new trials by class."""
    score = bootstrap(_analysed(runs, "component_accuracy"))
    return [Check("held-out accuracy of a linear classifier", score, low=0.9)]
