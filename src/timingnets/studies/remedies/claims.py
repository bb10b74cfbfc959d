"""Tests of the remedies that `claims` does not have."""

import xarray as xr

from timingnets.claims.base import Check, claim, enough, having
from timingnets.claims.scalar import Span, between
from timingnets.measures.runs import sound
from timingnets.measures.scalar_range import peak_slack
from timingnets.measures.uncertainty import exact


@claim
def each_run_times(runs: xr.Dataset, *, span: Span = None) -> list[Check]:
    """In `relative_peak`, even the worst run peaks at its interval, and is quiet at first."""
    runs = between(having(runs, "run_peak_step", "the procedure relative_peak"), span)
    count = enough(runs)
    miss = abs(sound(runs, "run_peak_step") - runs["interval"]) / peak_slack(runs["interval"])
    return [
        Check(f"worst run's {name}", exact(values.max(skipna=False), count), high=limit)
        for name, values, limit in (
            ("miss of the interval / that allowed", miss, 1),
            ("first quarter / peak", sound(runs, "run_early_level"), 0.15),
        )
    ]
