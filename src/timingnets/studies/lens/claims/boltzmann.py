"""How a Boltzmann machine uses intervals, ticks and events."""

import numpy as np
import xarray as xr

from timingnets.claims.base import Check, Unjudgeable, claim, having, varying
from timingnets.measures.runs import grid_axes, parameter_of, points_of
from timingnets.measures.uncertainty import Estimate, bootstrap, exact
from timingnets.studies.lens.measures import boltzmann_ticks, settling_criterion, settling_time
from timingnets.ticks.phases import POSITIVE, RELEASE

_TICKS = "ticks_per_interval"


@claim
def lens_boltzmann_phases_follow_the_clock(runs: xr.Dataset) -> list[Check]:
    """Each phase ends when its times and the units' movement say."""
    if not (having(runs, "phase")["phase"] == POSITIVE).any():
        raise Unjudgeable("the traced example has no clamped phase; set `mode: train`")
    groups = parameter_of(runs, "groups")
    if not isinstance(groups, list) or any(g["train_group_crit"] is not None for g in groups):
        raise Unjudgeable("it takes one set of groups, which all use the network's criterion")
    each = points_of(runs, [*grid_axes(runs), "replicate"])
    misplaced, settled = np.array([_audit(boltzmann_ticks(run)) for run in each]).T
    return [
        Check("ticks that end a phase wrongly", exact(misplaced.sum(), len(settled)), high=0),
        Check("phases that settling ended", exact(settled.sum(), len(settled)), low=1),
    ]


def _audit(run: xr.Dataset) -> tuple[float, float]:
    """Work out from the recorded outputs where each phase should end."""
    per_interval = parameter_of(run, _TICKS)
    event = run["running_event"].astype(int)
    least, most, grace = (
        (run[f"event_{name}_time"].isel(event=event) * per_interval).round()
        for name in ("min", "max", "grace")
    )
    at_limit = run["age"] >= grace.where(run["phase"] == POSITIVE, most - grace)
    due = (run["age"] >= least) & (at_limit | (run["change"] <= settling_criterion(run)))
    known = run["change"].notnull()
    return (
        float(((due != run["ends_phase"]) & known).sum()),
        float((run["ends_phase"] & ~at_limit & (run["phase"] != RELEASE)).sum()),
    )


def _finest_over_coarser(runs: xr.Dataset, coarser: int) -> Estimate:
    """The mean settling time at the most ticks, over that at the fewest from `coarser` on."""
    time = settling_time(varying(having(runs, "phase"), _TICKS)).sel({_TICKS: slice(coarser, None)})
    if not time.sizes[_TICKS] or time[_TICKS][-1] < 4 * time[_TICKS][0]:
        raise Unjudgeable(f"it takes a fourfold range of {_TICKS}, from {coarser} or more")
    ends = time.isel({_TICKS: [0, -1]})
    return bootstrap(ends, lambda mean: mean.isel({_TICKS: 1}) / mean.isel({_TICKS: 0}))


@claim
def lens_finer_ticks_settle_sooner(runs: xr.Dataset, *, coarser: int = 4) -> list[Check]:
    """The finest clock's free phase is much shorter than a coarser one's."""
    return [Check("ratio of settling times", _finest_over_coarser(runs, coarser), high=0.8)]
