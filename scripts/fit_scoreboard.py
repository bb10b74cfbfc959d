"""Fit models to the scoreboard, and keep their values: python scripts/fit_scoreboard.py FIT...

A FIT is a model, such as `let` or `timing_net_extended`, or one with changes, such as
'{model: timing_net_extended, without: gate}'. `all` repeats every fit that is kept.
"""

import json
import sys
import time
from typing import Any

import yaml

from timingnets import scoreboard_table, simulate
from timingnets.core.files import write_text
from timingnets.trials.fitted_values import fitted_file


def fitted(model: str, changes: dict[str, Any]) -> dict[str, Any]:
    began, runs = time.process_time(), simulate(model, "scoreboard", refit=True, **changes)
    skills = scoreboard_table(runs)["skill"].round(3).tolist()
    print(model, changes, skills, f"{time.process_time() - began:.0f} CPU s", flush=True)
    search = json.loads(runs.attrs["parameters"])["search"]
    *halves, values = runs["fitted_value"].isel(replicate=0).to_pandas().to_dict("records")
    return {"model": model, "set": changes, "search": search, "values": values, "halves": halves}


def keep(entry: dict[str, Any]) -> None:
    entries = {(e["model"], json.dumps(e["set"])): e for e in (*kept(), entry)}
    lines = (json.dumps(entries[key]) for key in sorted(entries))
    write_text(fitted_file(), "[\n" + ",\n".join(lines) + "\n]\n")


def kept() -> list[dict[str, Any]]:
    return json.loads(fitted_file().read_bytes())


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    fits = [yaml.safe_load(word) for word in sys.argv[1:]]
    if fits == ["all"]:
        fits = [{"model": entry["model"], **entry["set"]} for entry in kept()]
    for fit in fits:
        changes = {"model": fit} if isinstance(fit, str) else fit
        keep(fitted(changes.pop("model"), changes))
