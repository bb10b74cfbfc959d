"""Claims about the scoreboard and the battery."""

import xarray as xr

from timingnets.battery.phenomena import PHENOMENA
from timingnets.battery.table import Entrant, entrants
from timingnets.claims.base import Check, Unjudgeable, claim, having
from timingnets.errors import InputError, unknown
from timingnets.measures.uncertainty import exact
from timingnets.scoreboard.table import contestants, errors_of, lead, skills


def _only(models: list[Entrant]) -> Entrant:
    if len(models) > 1:
        raise Unjudgeable("it takes one model with one set of values; choose it with `at`")
    return models[0]


def _scored(runs: xr.Dataset) -> list[Entrant]:
    return contestants({"runs": having(runs, "scored_cells", "the procedure scoreboard")})


@claim
def shows_phenomenon(runs: xr.Dataset, *, phenomenon: str) -> list[Check]:
    """Each of a phenomenon's measurements is within the battery's limits, with its interval."""
    if phenomenon not in PHENOMENA:
        raise InputError(f"options.phenomenon: {unknown('phenomenon', phenomenon, PHENOMENA)}")
    model = _only(entrants({"runs": having(runs, "is_built_in", "the procedure battery")}))
    if not (checks := model.checks(phenomenon)):
        raise Unjudgeable(f"the runs have not been tested for {phenomenon}")
    return checks


@claim
def skilled(runs: xr.Dataset, *, least: float) -> list[Check]:
    """A model's skill on held-out animals is at least `least` in every part of the scoreboard."""
    return [Check("skill", skills(_only(_scored(runs))), low=least)]


@claim
def leads_the_scoreboard(runs: xr.Dataset, rivals: xr.Dataset) -> list[Check]:
    """A model's worst part is better than each rival's."""
    return [Check("lead in the worst part", lead(_only(_scored(runs)), _scored(rivals)), low=0)]


@claim
def meets_the_landmarks(runs: xr.Dataset, *, factor: float = 1.5) -> list[Check]:
    """A model's learning curves cross each level within `factor` of the animals' trials."""
    model = _only(_scored(having(runs, "landmark_trials", "naive animals")))
    ratios = model.runs["landmark_trials"] / model.runs["observed_landmark_trials"]
    count = int(errors_of(model)["scored_cells"].count("subject").max())
    estimate = exact(ratios.reset_coords(drop=True), count)
    return [Check("trials / the animals' trials", estimate, 1 / factor, factor)]
