"""Judge some claims at another seed or a neighbouring setting."""

import json
from pathlib import Path
from typing import Any

from timingnets.claims.judging import apply_test
from timingnets.core.files import write_text
from timingnets.jobs.keys import Key
from timingnets.plan.job import main_file
from timingnets.running.batches import simulate_shard
from timingnets.store.datasets import as_dataset, open_store


def run(key: Key) -> None:
    rows = nearby_rows(key.task, key.results)
    key.check_source()
    write_text(key.output, json.dumps(rows))


def nearby_rows(task: dict[str, Any], results: Path) -> list[dict[str, str]]:
    runs = {name: open_store(results / main_file("store", name)) for name in task["unmoved"]}
    for name, simulation in task["simulations"].items():
        runs[name] = as_dataset(simulation["layout"], simulate_shard(simulation["task"]))
    rows = []
    for name, claim in task["claims"].items():
        roles = [(runs[reading["experiment"]], reading["at"]) for reading in claim["reads"]]
        judged = apply_test(claim["test"], roles, claim["options"])
        found = {"verdict": judged.verdict, "measured": judged.reason or judged.measured}
        rows.append({"id": name, "setting": task["setting"], **found})
    return rows
