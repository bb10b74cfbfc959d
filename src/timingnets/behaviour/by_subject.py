"""The tidy table as a Dataset, which is what a claim's test is given, and back again."""

from typing import Any

import pandas as pd
import xarray as xr

from timingnets.behaviour.animals import load
from timingnets.behaviour.contrasts import levels_of, subject_means
from timingnets.behaviour.source import DataSource
from timingnets.behaviour.tidy import table_of


def measures_of(source: dict[str, Any]) -> xr.Dataset:
    return as_dataset(table_of(load(DataSource.model_validate(source))))


def as_dataset(measures: pd.DataFrame) -> xr.Dataset:
    """A variable for each measure, over `subject` and whichever of the factors vary."""
    names = ["group", *(measures.attrs.get("factors") or ["condition"])]
    dims = [name for name in names if (measures[name] != "").any()]
    table = subject_means(measures, dims).astype(dict.fromkeys(["subject", *dims], str))
    labels = {name: list(map(str, levels_of(measures[name]))) for name in dims}
    dims += ["interval_s"] * bool(table["interval_s"].nunique())
    values = table.set_index(["measure", "subject", *dims])["value"].to_xarray()
    return values.reindex(labels).to_dataset("measure")


def as_table(data: xr.Dataset, measure: str) -> pd.DataFrame:
    """Without the cells that a subject was never in, such as another group's."""
    table = data.reset_coords(drop=True).to_dataframe().dropna(how="all")
    return table[measure].rename("value").reset_index().assign(measure=measure)
