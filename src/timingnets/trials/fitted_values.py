"""The values that the scoreboard's search found. scripts/fit_scoreboard.py writes them."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from timingnets.core.sources import workflow_root
from timingnets.parameters import Settings, parameter

VARIANT = "scoreboard"


class FittedVariant(Settings):
    # Any text, since other models of the same experiment may have other variants.
    variant: str = parameter(
        "standard", "1", "`scoreboard` sets the values that were fitted to the scoreboard's rats"
    )


def fitted_file() -> Path:
    return workflow_root() / "config" / "rats" / "scoreboard.json"


@cache
def _entries() -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = json.loads(fitted_file().read_bytes())
    return entries


def fitted_entry(model: str, changes: Mapping[str, Any]) -> dict[str, Any] | None:
    """The fit of a model with these `changes` to its defaults and to the scoreboard's.

    It has the ranges under `search`, the values for all the animals under `values`, and those for
    each half of them under `halves`.
    """
    return next((e for e in _entries() if e["model"] == model and e["set"] == changes), None)
