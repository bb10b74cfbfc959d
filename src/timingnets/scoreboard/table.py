"""Skills and ranks, from the scoreboard's runs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.battery.table import Entrant, entrants
from timingnets.errors import InputError
from timingnets.measures.uncertainty import Estimate, bootstrap
from timingnets.scoreboard.declarations import PROTOCOL

_WHOSE = ("model", "floor", "ceiling")
_ERRORS = [f"{whose}_error" for whose in _WHOSE]


def contestants(stores: Mapping[str, xr.Dataset]) -> list[Entrant]:
    return entrants(stores, PROTOCOL, "scored_cells")


def errors_of(model: Entrant) -> xr.Dataset:
    """Over the parts and subjects that it was scored on."""
    errors = model.runs[[*_ERRORS, "scored_cells"]].reset_coords(drop=True)
    return errors.dropna("part", how="all").dropna("subject", how="all")


def skill_of(errors: xr.Dataset) -> xr.DataArray:
    """From the errors' means over subjects: 0 at the floor, and 1 at the ceiling."""
    floor, span = errors["floor_error"], errors["floor_error"] - errors["ceiling_error"]
    return (floor - errors["model_error"]) / span.where(span > 0)


def skills(model: Entrant) -> Estimate:
    """Along `part`. Each part's own subjects are resampled. A model that diverged has none."""
    errors = errors_of(model)
    each = [
        bootstrap(errors.sel(part=[part]).dropna("subject"), skill_of, "subject")
        for part in errors["part"].values
    ]
    found = xr.concat([own.as_dataset() for own in each], "part").where(model.runs["diverged"] == 0)
    fewest = min(own.count or 0 for own in each)
    return Estimate(found["value"], found["low"], found["high"], fewest, resampled=True)


def lead(model: Entrant, others: Sequence[Entrant]) -> Estimate:
    """How far its worst part is above each other's, along `rival`. Subjects are paired."""
    everyone = xr.concat([errors_of(own) for own in (model, *others)], "rival", join="outer")

    def statistic(means: xr.Dataset) -> xr.DataArray:
        worst = skill_of(means).min("part")
        return worst.isel(rival=0, drop=True) - worst.isel(rival=slice(1, None))

    labels = [own.label for own in (model, *others)]
    return bootstrap(everyone.assign_coords(rival=labels), statistic, "subject")


def ranked(models: Sequence[Entrant]) -> list[tuple[int, Entrant]]:
    """By the worst part. The best of those left ties with the next, until it clearly leads one."""

    def worst(model: Entrant) -> float:
        skill = skill_of(errors_of(model).mean("subject")).where(model.runs["diverged"] == 0)
        return float(skill.min().fillna(-np.inf))

    rest, found = sorted(models, key=worst, reverse=True), list[tuple[int, Entrant]]()
    while rest:
        leads = list(lead(rest[0], rest[1:]).low.values > 0) if rest[1:] else []
        tied, rank = 1 + [*leads, True].index(True), len(found) + 1
        found, rest = found + [(rank, model) for model in rest[:tied]], rest[tied:]
    return found


def scoreboard_table(runs: xr.Dataset | Mapping[str, xr.Dataset]) -> pd.DataFrame:
    """The rows of results/scoreboard.csv: each model's skill in each part, with its 95% interval.

    Skill is 0 for a prediction with no timing, and 1 for one as good as the other animals' mean.
    The `_rms` columns are the three errors behind it.

    Args:
        runs: Runs of the procedure `scoreboard`, or several experiments' runs by name.
    """
    rows: list[dict[str, Any]] = []
    for model in contestants({PROTOCOL: runs} if isinstance(runs, xr.Dataset) else runs):
        found, totals = skills(model), errors_of(model).sum("subject")
        columns = {"skill": found.value, "skill_low": found.low, "skill_high": found.high}
        sizes = {f"{w}_rms": (totals[f"{w}_error"] / totals["scored_cells"]) ** 0.5 for w in _WHOSE}
        rows += [
            {"model": model.label, "part": str(part)}
            | {name: float(own[place]) for name, own in columns.items()}
            | {"fitted_numbers": int(model.runs["fitted_numbers"])}
            | {name: float(own[place]) for name, own in sizes.items()}
            | {"experiment": model.experiment}
            for place, part in enumerate(totals["part"].values)
        ]
    if not rows:
        raise InputError("there are no runs of the scoreboard")
    return pd.DataFrame(rows)
