"""The battery's verdicts, for the gallery's job."""

import csv
import io

from timingnets.battery.phenomena import PHENOMENA
from timingnets.core.files import spreadsheet_text
from timingnets.jobs.keys import Key


def battery_rows(key: Key) -> list[dict[str, str]]:
    """A row for each model and phenomenon, with the figure that has its curves, if one does."""
    if not key.task["battery_order"]:
        return []
    # These load xarray, which a gallery without a battery does not need.
    from timingnets.battery.table import battery_table
    from timingnets.jobs.reading import open_stores

    stores, figures = open_stores(key), key.task["battery_figures"]
    table = battery_table({name: stores[name] for name in key.task["battery_order"]})
    cells = zip(table["experiment"], table["phenomenon"], strict=True)
    table["figure"] = [figures.get(f"{name} {PHENOMENA[what].task}", "") for name, what in cells]
    return [dict(zip(table.columns, row, strict=True)) for row in table.itertuples(index=False)]


def battery_files(rows: list[dict[str, str]]) -> dict[str, str]:
    if not rows:
        return {}
    text = io.StringIO()
    cells = ([spreadsheet_text(cell) for cell in row.values()] for row in rows)
    csv.writer(text, lineterminator="\n").writerows([list(rows[0]), *cells])
    return {"battery.csv": text.getvalue()}
