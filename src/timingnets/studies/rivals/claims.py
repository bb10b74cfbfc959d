"""Claims about the battery."""

import json

import xarray as xr

from timingnets.battery.phenomena import PHENOMENA
from timingnets.battery.table import PASSING, Entrant, entrants
from timingnets.claims.base import Check, Unjudgeable, claim, having
from timingnets.errors import InputError, unknown
from timingnets.measures.uncertainty import Estimate, exact


def _entrants(runs: xr.Dataset) -> list[Entrant]:
    return entrants({"runs": having(runs, "is_built_in", "the procedure battery")})


def _only(runs: xr.Dataset) -> Entrant:
    first, *others = _entrants(runs)
    if others:
        raise Unjudgeable("it takes one model with one set of values; choose it with `at`")
    return first


def _verdicts(model: Entrant) -> list[str]:
    if len(rows := model.rows()) < len(PHENOMENA):
        raise Unjudgeable("it takes the whole battery")
    return [row["verdict"] for row in rows]


@claim
def shows_phenomenon(runs: xr.Dataset, *, phenomenon: str) -> list[Check]:
    """Each of a phenomenon's measurements is within the battery's limits, with its interval."""
    if phenomenon not in PHENOMENA:
        raise InputError(f"options.phenomenon: {unknown('phenomenon', phenomenon, PHENOMENA)}")
    model, checks = _only(runs), []
    if (
        "criterion" not in runs.dims
        or not (criteria := model.criteria(phenomenon))["criterion"].size
    ):
        raise Unjudgeable(f"the runs have not been tested for {phenomenon}")
    subjects = json.loads(runs.attrs["parameters"]).get("subjects")
    resampled = not PHENOMENA[phenomenon].task.endswith("_rats")  # or else the animals are
    subjects = subjects if resampled else None
    for name in criteria["criterion"].values:
        own = criteria.sel(criterion=name).reset_coords(drop=True)
        value, low, high = (own[f"measurement{end}"] for end in ("", "_low", "_high"))
        limits = (float(own[end]) for end in ("least_allowed", "most_allowed"))
        least, most = (None if abs(limit) == float("inf") else limit for limit in limits)
        checks.append(
            Check(str(name), Estimate(value, low, high, subjects, resampled), least, most)
        )
    return checks


@claim
def leads_the_battery(
    model: xr.Dataset, rivals: xr.Dataset, *, most_built_in: int | None = None
) -> list[Check]:
    """It passes 13 of the 15 phenomena and more than any rival, perhaps with few built in."""
    own = _verdicts(_only(model))
    passed = sum(verdict in PASSING for verdict in own)
    best = max(sum(v in PASSING for v in _verdicts(rival)) for rival in _entrants(rivals))
    checks = [
        Check("phenomena passed", exact(passed), 13),
        Check("lead over the best rival", exact(passed - best), 1),
    ]
    if most_built_in is not None:
        checks.append(Check("of those, built in", exact(own.count("built_in")), high=most_built_in))
    return checks
