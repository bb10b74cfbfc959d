"""results/scoreboard.csv, for the gallery's job."""

from timingnets.core.files import spreadsheet_text
from timingnets.jobs.keys import Key


def scoreboard_files(key: Key) -> dict[str, str]:
    if not (names := key.task["scoreboard_order"]):
        return {}
    # These load xarray, which a gallery without a scoreboard does not need.
    from timingnets.jobs.reading import open_stores
    from timingnets.scoreboard.table import scoreboard_table

    stores = open_stores(key)
    table = scoreboard_table({name: stores[name] for name in names})
    for column in "model", "part", "experiment":
        table[column] = table[column].map(spreadsheet_text)
    return {"scoreboard.csv": table.round(4).to_csv(index=False, lineterminator="\n")}
