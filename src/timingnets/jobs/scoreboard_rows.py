"""results/scoreboard.csv, for the gallery's job."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from timingnets.core.files import spreadsheet_text

if TYPE_CHECKING:
    import xarray as xr


def scoreboard_results(
    task: Mapping[str, Any], stores: Mapping[str, "xr.Dataset"], names: Mapping[str, str]
) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """Its rows, with each model's `name` in words, and its file."""
    if not (own := {name: stores[name] for name in task["scoreboard_order"]}):
        return [], {}
    # It loads xarray, which a gallery without a scoreboard does not need.
    from timingnets.scoreboard.table import contestants, scoreboard_table

    table = scoreboard_table(own).round(4)
    words = {model.label: model.in_words(names.get(model.id)) for model in contestants(own)}
    named = table.assign(name=table["model"].map(words))
    rows: Any = named.astype(object).where(named.notna(), None).to_dict("records")
    for column in "model", "part", "experiment":
        table[column] = table[column].map(spreadsheet_text)
    return rows, {"scoreboard.csv": table.to_csv(index=False, lineterminator="\n")}
