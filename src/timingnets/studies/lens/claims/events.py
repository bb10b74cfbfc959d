"""What Lens's manual says of events."""

import numpy as np
import xarray as xr

from timingnets.claims.base import Check, Unjudgeable, at, claim, having
from timingnets.measures.runs import parameter_of
from timingnets.measures.uncertainty import Estimate, exact
from timingnets.studies.lens.measures import event_table

_NOISE = 1e-6


def _events(runs: xr.Dataset) -> xr.Dataset:
    if "phase" in having(runs, "running_event"):
        raise Unjudgeable("a Boltzmann machine's events have rules of their own")
    return event_table(runs)


def _most(values: xr.DataArray) -> Estimate:
    return exact(values.max(), int(values.count()))


def _cases(found: xr.DataArray) -> Estimate:
    return exact(found.sum())


@claim
def lens_events_end_at_criterion(runs: xr.Dataset) -> list[Check]:
    """Each event ends on the first tick that its times and its criterion allow."""
    events = _events(runs)
    duration, most = events["duration"], runs["event_max_time"]
    due = np.fmin(events["first_due"], most)
    return [
        Check("events that end on a wrong tick", _cases(abs(duration - due) > _NOISE), high=0),
        Check("events that the criterion ended", _cases(duration < most - _NOISE), low=1),
    ]


@claim
def lens_grace_withholds_targets(runs: xr.Dataset) -> list[Check]:
    """Each event has targets for as long as it outlasts its grace."""
    events = _events(runs)
    if not (runs["event_grace_time"] > 0).any():
        raise Unjudgeable("no event has a graceTime")
    after_grace = (events["duration"] - runs["event_grace_time"]).clip(min=0)
    wrong = _cases(abs(events["scored"] - after_grace) > _NOISE)
    return [Check("events with targets for a wrong time", wrong, high=0)]


@claim
def lens_long_grace_can_hide_targets(runs: xr.Dataset) -> list[Check]:
    """Some events end unscored, but only those whose grace reaches their minTime."""
    unseen = _events(runs)["scored"] == 0
    short = runs["event_grace_time"] < runs["event_min_time"]
    if short.all():
        raise Unjudgeable("no graceTime reaches its event's minTime")
    return [
        Check("events with a long grace that never had targets", _cases(unseen & ~short), low=1),
        Check("those with a short grace", _cases(unseen & short), high=0),
    ]


@claim
def lens_required_criterion_ends_the_example(runs: xr.Dataset) -> list[Check]:
    """Events follow a miss only when the criterion is not required."""
    events = _events(runs)
    first_miss = events["event"].where(events["met"] == 0).min("event")
    later = (events["start"].notnull() & (events["event"] > first_miss)).sum("event")
    off, on = (at(later, group_crit_required=required) for required in (False, True))
    return [
        Check("events after a miss when on", _most(on), high=0),
        Check("events after a miss when off", exact(off.min(), off.size), low=1),
    ]


@claim
def lens_max_ticks_is_the_product(runs: xr.Dataset) -> list[Check]:
    """An example that the limit cuts short has intervals times ticks per interval ticks."""
    if not (cut := having(runs, "example_ticks")["cut_examples"] > 0).any():
        raise Unjudgeable("no example reaches the limit of `intervals`")
    product = parameter_of(runs, "intervals") * parameter_of(runs, "ticks_per_interval")
    excess = _most((runs["example_ticks"] - product).where(cut))
    return [Check("extra ticks in the longest example", excess, 0, 0, tolerance="must be 0")]
