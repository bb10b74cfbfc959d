"""Judge some claims at another seed or a neighbouring setting."""

import json

from timingnets.claims.judging import apply_test
from timingnets.core.files import write_text
from timingnets.jobs.keys import Key
from timingnets.running.batches import simulate_shard
from timingnets.store.datasets import as_dataset


def run(key: Key) -> None:
    runs = {
        name: as_dataset(simulation["layout"], simulate_shard(simulation["task"]))
        for name, simulation in key.task["simulations"].items()
    }
    rows = []
    for name, claim in key.task["claims"].items():
        roles = [(runs[reading["experiment"]], reading["at"]) for reading in claim["reads"]]
        judged = apply_test(claim["test"], roles, claim["options"])
        found = {"verdict": judged.verdict, "measured": judged.reason or judged.measured}
        rows.append({"id": name, "setting": key.task["setting"], **found})
    key.check_source()
    write_text(key.output, json.dumps(rows))
