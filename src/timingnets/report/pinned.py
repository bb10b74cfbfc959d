"""Each built-in study's verdicts as last recorded, which CI compares with a fresh run's."""

import json
from collections.abc import Iterator
from pathlib import Path

from timingnets.core import sources
from timingnets.plan.kept_rows import baseline, matches
from timingnets.report.claims import Row

_PINNED = ("verdict", "control_verdict", "checks")


def pin_file(study: str) -> Path:
    return sources.PACKAGE / "studies" / study / "verdicts.json"


def read_pins(study: str) -> dict[str, Row]:
    path = pin_file(study)
    return dict(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else {}


def pins_text(rows: list[Row]) -> str:
    """One line a claim, so that a changed verdict is easy to see in a diff."""
    lines = (
        f"{json.dumps(row['id'])}: {json.dumps({k: row[k] for k in _PINNED}, ensure_ascii=False)}"
        for row in rows
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def faults(rows: list[Row]) -> Iterator[str]:
    """Claims that show nothing: those with no verdict, and those that a wrong model can earn."""
    for row in rows:
        if row["verdict"] == "not_judged":
            yield f"{row['id']} is not judged: {row['reason']}"
        if not row["control"] and row["basis"] != "built_in":
            yield f"{row['id']} has no control, and is not marked built_in"
        if row["control"] and row["control_verdict"] != "differs":
            got = f"{row['control_verdict']}: {row['control_measured']}"
            yield f"{row['id']} does not reject its control ({got})"


def drift(rows: list[Row], pins: dict[str, Row]) -> Iterator[str]:
    """How fresh rows depart from the pinned ones."""
    for name in pins.keys() - {row["id"] for row in rows}:
        yield f"{name} is pinned, but the study no longer has it"
    for row in rows:
        if not (pin := pins.get(row["id"])):
            yield f"{row['id']} is not pinned"
        elif changed := [key for key in ("verdict", "control_verdict") if pin[key] != row[key]]:
            yield f"{row['id']}: {changed[0]} was {pin[changed[0]]}, and is {row[changed[0]]}"
        elif _wording(pin) != _wording(row) or not matches(baseline(pin), row):
            yield f"{row['id']}: its measurements or limits have moved; now {row['measured']}"


def _wording(row: Row) -> list[str]:
    return [check["expected"] for check in row["checks"]]
