"""Join a study's nearby verdicts into its table, and draw their map."""

import pandas as pd

from timingnets.figures.robustness import save_map
from timingnets.figures.saving import write_table
from timingnets.jobs.keys import Key
from timingnets.jobs.verdict_files import read_json, read_verdicts
from timingnets.plan.robustness import COLUMNS, DEFAULT


def run(key: Key) -> None:
    identities, order = key.task["identities"], key.task["order"]
    own = read_verdicts(key.results, key.task["verdicts"])
    rows = [{"id": name, "setting": DEFAULT} | own[name]["own"] for name in order]
    for name, _ in key.task["nearby"]:
        rows += read_json(key.file_of("nearby", name))
    rows.sort(key=lambda row: order.index(row["id"]))
    table = pd.DataFrame([row | {"identity": identities[row["id"]]} for row in rows])[list(COLUMNS)]
    save_map(table, key.task["title"], key.output.with_suffix(""))
    write_table(table, key.output)
