"""Claims about the battery."""

import xarray as xr

from timingnets.battery.phenomena import PHENOMENA
from timingnets.battery.table import entrants
from timingnets.claims.base import Check, Unjudgeable, claim, having
from timingnets.errors import InputError, unknown


@claim
def shows_phenomenon(runs: xr.Dataset, *, phenomenon: str) -> list[Check]:
    """Each of a phenomenon's measurements is within the battery's limits, with its interval."""
    if phenomenon not in PHENOMENA:
        raise InputError(f"options.phenomenon: {unknown('phenomenon', phenomenon, PHENOMENA)}")
    model, *others = entrants({"runs": having(runs, "is_built_in", "the procedure battery")})
    if others:
        raise Unjudgeable("it takes one model with one set of values; choose it with `at`")
    if not (checks := model.checks(phenomenon)):
        raise Unjudgeable(f"the runs have not been tested for {phenomenon}")
    return checks
