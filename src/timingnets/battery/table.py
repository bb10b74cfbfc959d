"""The battery's verdicts, from its runs."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.battery.phenomena import PHENOMENA, PROTOCOL
from timingnets.errors import InputError
from timingnets.measures.runs import grid_axes

COLUMNS = (
    "model",
    "phenomenon",
    "verdict",
    "measured",
    "expected",
    "missed",
    "source",
    "experiment",
)
PASSING = ("passes", "built_in")
NAMING = ("variant", "scaling", "nodes")  # parameters whose value names a kind of net
_UNNAMED = ("standard", "none", "critical")


@dataclass(frozen=True)
class Entrant:
    """One model with one set of values. `runs` are averaged over replicates."""

    model: str
    kind: str  # its variant, scaling or nodes, if it has one
    details: tuple[str, ...]  # what else tells it from the others
    experiment: str
    runs: xr.Dataset

    @property
    def label(self) -> str:
        within = ", ".join(filter(None, (self.kind, *self.details)))
        return f"{self.model} ({within})" if within else self.model

    def criteria(self, phenomenon: str) -> xr.Dataset:
        """Those of one phenomenon, named without it."""
        prefix = f"{phenomenon}: "
        own = self.runs[[k for k in self.runs if "criterion" in self.runs[k].dims]]
        names = own["criterion"].values.astype(str)
        kept = np.char.startswith(names, prefix) & own["least_allowed"].notnull().values
        short = [name.removeprefix(prefix) for name in names[kept]]
        return own.isel(criterion=kept).assign_coords(criterion=short)

    def rows(self, among: Iterable[str] = PHENOMENA) -> list[dict[str, str]]:
        tested = self.runs["is_applicable"].dropna("phenomenon")["phenomenon"].values
        return [self._row(name) for name in among if name in tested]

    def _row(self, name: str) -> dict[str, str]:
        row = dict.fromkeys(COLUMNS, "") | {"model": self.label, "phenomenon": name}
        row |= {"source": PHENOMENA[name].source, "experiment": self.experiment}
        if not self.runs["is_applicable"].loc[name]:
            return row | {"verdict": "not_applicable", "measured": "the model makes no choices"}
        own = self.criteria(name)
        parts = ("criterion", "measurement", "measurement_low", "measurement_high")
        measured, expected, missed = [], [], []
        for what, value, low, high, least, most in zip(
            *(own[part].values for part in (*parts, "least_allowed", "most_allowed")), strict=True
        ):
            limits = "" if np.isnan([low, high]).any() else f" [{low:.3g}, {high:.3g}]"
            measured.append(f"{what}: {'none' if np.isnan(value) else f'{value:.3g}{limits}'}")
            ends = ("at least", least), ("at most", most)
            bounds = (f"{words} {end:.3g}" for words, end in ends if np.isfinite(end))
            expected.append(f"{what} {' and '.join(bounds)}")
            missed += [] if least <= value <= most else [measured[-1]]
        passing = "built_in" if self.runs["is_built_in"].loc[name] else "passes"
        texts = {"measured": measured, "expected": expected, "missed": missed}
        row |= {column: "; ".join(texts[column]) for column in texts}
        return row | {"verdict": "fails" if missed else passing}


def entrants(stores: Mapping[str, xr.Dataset]) -> list[Entrant]:
    """One for each point of each experiment's grid, each with a label of its own."""
    found = [entrant for name, runs in stores.items() for entrant in _entrants_of(name, runs)]
    seen: Counter[str] = Counter()
    for index, entrant in enumerate(found):
        if seen[entrant.label]:
            details = (*entrant.details, entrant.experiment)
            found[index] = replace(entrant, details=details)
        seen[entrant.label] += 1
    return found


def battery_table(runs: xr.Dataset | Mapping[str, xr.Dataset]) -> pd.DataFrame:
    """The rows of results/battery.csv: a verdict for each model and phenomenon.

    A model `passes` if every measurement is within its limits, or has the phenomenon `built_in`
    if its equations leave it no choice. Otherwise it `fails`, or the task is `not_applicable`.

    Args:
        runs: Runs of the procedure `battery`, or several experiments' runs by name.
    """
    stores = {PROTOCOL: runs} if isinstance(runs, xr.Dataset) else runs
    rows = [row for entrant in entrants(stores) for row in entrant.rows()]
    return pd.DataFrame(rows, columns=list(COLUMNS))


def _entrants_of(name: str, runs: xr.Dataset) -> list[Entrant]:
    if "is_applicable" not in runs:
        raise InputError(f"{name} is not an experiment with `protocol: {PROTOCOL}`")
    axes = grid_axes(runs)
    means = runs.compute().mean("replicate", skipna=False)
    chosen = {str(k): v.item() for k, v in runs.coords.items() if not v.ndim}
    fixed: dict[str, Any] = {"model": runs.attrs["model"], **json.loads(runs.attrs["parameters"])}
    found = []
    for labels in product(*(runs[axis].values.tolist() for axis in axes)):
        point = dict(zip(axes, labels, strict=True))
        values = fixed | chosen | point
        key = next((k for k in NAMING if values.get(k, "none") not in _UNNAMED), "")
        rest = {k: v for k, v in point.items() if k not in ("model", key) and v not in _UNNAMED}
        details = tuple(f"{k} {v}" for k, v in rest.items())
        found.append(
            Entrant(values["model"], str(values.get(key, "")), details, name, means.sel(point))
        )
    return found
