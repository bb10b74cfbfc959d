"""Judge the claims that read one set of experiments."""

import json
from typing import Any

from timingnets.claims.judging import apply_test
from timingnets.core.files import write_text
from timingnets.errors import InputError
from timingnets.jobs.keys import Key
from timingnets.jobs.reading import open_stores


def run(key: Key) -> None:
    stores = open_stores(key)

    def judged(name: str, part: str) -> dict[str, Any] | None:
        claim = key.task["claims"][name]
        if claim[part] is None:
            return None
        runs = [(stores[reading["experiment"]], reading["at"]) for reading in claim[part]]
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
