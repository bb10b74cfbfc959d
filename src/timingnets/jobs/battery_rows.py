"""The battery's verdicts, for the gallery's job."""

import csv
import io
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from timingnets.battery.phenomena import PHENOMENA
from timingnets.core.files import spreadsheet_text

if TYPE_CHECKING:
    import xarray as xr

_FOR_PAGES = ("name", "title")  # battery.csv has ids instead


def battery_rows(
    task: Mapping[str, Any], stores: Mapping[str, "xr.Dataset"], names: Mapping[str, str]
) -> list[dict[str, str]]:
    """A row for each model and phenomenon, with the figure that has its curves, if one does."""
    if not task["battery_order"]:
        return []
    from timingnets.battery.table import entrants  # it loads xarray, which few galleries need

    rows = []
    for model in entrants({name: stores[name] for name in task["battery_order"]}):
        for row in model.rows():
            phenomenon = PHENOMENA[row["phenomenon"]]
            figure = task["battery_figures"].get(f"{model.experiment} {phenomenon.task}", "")
            name = model.in_words(names.get(model.id))
            rows.append(row | {"figure": figure, "name": name, "title": phenomenon.title})
    return rows


def battery_files(rows: list[dict[str, str]]) -> dict[str, str]:
    if not rows:
        return {}
    text, columns = io.StringIO(), [name for name in rows[0] if name not in _FOR_PAGES]
    cells = ([spreadsheet_text(row[name]) for name in columns] for row in rows)
    csv.writer(text, lineterminator="\n").writerows([columns, *cells])
    return {"battery.csv": text.getvalue()}
