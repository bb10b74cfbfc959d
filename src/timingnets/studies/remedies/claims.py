"""Tests of the remedies that `claims` does not have."""

import xarray as xr

from timingnets.claims.base import Check, claim, varying
from timingnets.claims.scalar import between
from timingnets.measures import scalar_range as scalar
from timingnets.measures.growth import ratio_to_previous
from timingnets.measures.uncertainty import bootstrap


@claim
def range_shrinks_with_step(runs: xr.Dataset) -> list[Check]:
    """Each larger `input_learning` lowers, by a third or more, the longest interval a net times."""
    alive = scalar.alive(scalar.probe_curves(varying(between(runs, None), "input_learning")))
    longest = xr.ufuncs.log(alive["interval"].where(alive > 0)).max("interval")
    ratio = bootstrap(
        longest, lambda mean: ratio_to_previous(xr.ufuncs.exp(mean), "input_learning")
    )
    return [Check("longest interval timed / that with the next smaller step", ratio, high=2 / 3)]
