"""Fitted values within their searched ranges, with their intervals and marks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from timingnets.figures.animals.models import Model
from timingnets.figures.words import parameter_words
from timingnets.measures.search_ranges import along_ranges, is_at_bound
from timingnets.numerics.arrays import Floats

_COLUMNS = {
    "value": "estimate",
    "low": "estimate_low",
    "high": "estimate_high",
    "not_identifiable": "not_identifiable",
}


def searched_by(model: Model) -> list[str]:
    """A store lists what any of its grid points searched."""
    return list(map(str, model.runs["search_low"].dropna("searched", how="all")["searched"].values))


def draw_row(ax: Axes, row: int, each: Floats, estimate: Sequence[float], colour: str) -> None:
    centre, low, high = estimate
    ax.plot(each, np.full(len(each), row + 0.28), ".", color=colour, alpha=0.5, markeredgewidth=0)
    ax.hlines(row, low, high, color=colour, linewidth=1)
    ax.plot(centre, row, "o", color=colour, markersize=4)


def draw_values(ax: Axes, searched: Sequence[tuple[Model, str]]) -> tuple[pd.DataFrame, str]:
    """The table of the values, and the small print."""
    tables, findings, resampled = [], [], set()
    for row, (model, name) in enumerate(searched):
        fit = model.runs.sel(searched=name).isel(replicate=0).reset_coords(drop=True)
        table = _table(fit)
        tables.append(table.assign(group=model.label, quantity=name))
        whole, ends = table.iloc[0], (fit["search_low"].values, fit["search_high"].values)
        own, limits = table["value"][1:], whole[["value", "low", "high"]]
        each, places = (along_ranges(part.to_numpy(float), *ends) for part in (own, limits))
        draw_row(ax, row, each, places.tolist(), model.row_colour)
        marks = ["at a bound"] * bool(whole["at_bound"])
        marks += ["not identifiable"] * (whole["not_identifiable"] is True)
        findings.append(
            ", ".join([f"{whole['value']:.3g} (range {ends[0]:g} to {ends[1]:g})", *marks])
        )
        resampled.add("subjects" if fit.get("resampled_subjects", 1) else "each subject's trials")
    labels = [f"{model.name}: {parameter_words(name)}" for model, name in searched]
    ax.set_yticks(range(len(searched)), labels)
    ax.set(xlim=(-0.02, 1.02), ylim=(len(searched) - 0.4, -0.5))
    ax.set_xlabel("Fitted value, as a share of its range")
    beside = ax.secondary_yaxis("right")
    beside.set_ticks(range(len(searched)), findings)
    beside.tick_params(length=0)
    beside.spines["right"].set_visible(False)
    note = (
        "Fitted values are those of the first replicate, with approximate 95% intervals from "
        f"resampling {' or '.join(sorted(resampled))}. Their small dots are the fits without a "
        "subject, or each subject's own. A range of tenfold or more is logarithmic."
    )
    return pd.concat(tables), note


def _table(fit: xr.Dataset) -> pd.DataFrame:
    """The fit to all subjects comes first.

    A value under `fitted_without` is not that subject's own: the other subjects gave it.
    """
    whole = {key: [float(fit.get(name, np.nan))] for key, name in _COLUMNS.items()}
    tables = [pd.DataFrame(whole).assign(fitted_to="all subjects")]
    if "held_out_estimate" in fit and (folds := fit["held_out_estimate"].dropna("subject")).size:
        without = {"fitted_to": "the other subjects", "fitted_without": folds["subject"].values}
        tables.append(pd.DataFrame({"value": folds.values} | without))
    if "subject_estimate" in fit:
        own = pd.DataFrame({k: fit[f"subject_{name}"].to_series() for k, name in _COLUMNS.items()})
        tables.append(
            own.dropna(subset="value").reset_index().assign(fitted_to="the subject itself")
        )
    table = pd.concat(tables, ignore_index=True)
    low, high = fit["search_low"].values, fit["search_high"].values
    return table.assign(
        not_identifiable=table["not_identifiable"].map({0: False, 1: True}).astype(object),
        at_bound=is_at_bound(along_ranges(table["value"].to_numpy(), low, high)),
        search_low=float(low),
        search_high=float(high),
    )
