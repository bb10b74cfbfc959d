"""Judge the claims that read one set of experiments."""

import json
from typing import Any

import xarray as xr

from timingnets.claims.judging import apply_test
from timingnets.core.files import write_text
from timingnets.errors import InputError
from timingnets.jobs.keys import Key
from timingnets.jobs.reading import open_stores


def run(key: Key) -> None:
    stores = open_stores(key)
    data = {name: _measured(source) for name, source in key.task["datasets"].items()}

    def judged(name: str, part: str) -> dict[str, Any] | None:
        claim = key.task["claims"][name]
        if claim[part] is None:
            return None
        runs = [
            (data[own["dataset"]] if own["dataset"] else stores[own["experiment"]], own["at"])
            for own in claim[part]
        ]
        try:
            return apply_test(claim["test"], runs, claim["options"]).as_data()
        except InputError as error:
            raise InputError(f"claims.{name}.{part}: {error}") from None

    verdicts = {
        name: {"own": judged(name, "reads"), "control": judged(name, "control")}
        for name in key.task["claims"]
    }
    key.check_source()
    write_text(key.output, json.dumps(verdicts, indent=1))


def _measured(source: dict[str, Any]) -> xr.Dataset:
    from timingnets.behaviour.by_subject import measures_of  # most claims read no lab data

    return measures_of(source)
