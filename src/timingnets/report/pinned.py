"""Each built-in study's verdicts as last recorded, which CI compares with a fresh run's."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from timingnets.core import sources
from timingnets.plan.robustness import DEFAULT, recorded_rows, table_paths
from timingnets.report.claims import Row

_PINNED = ("verdict", "control_verdict", "checks")
# Another processor gives other last bits, and chaotic networks then give other runs.
_RELATIVE_SLACK, _ABSOLUTE_SLACK = 0.05, 1e-6


def pin_file(study: str) -> Path:
    return sources.PACKAGE / "studies" / study / "verdicts.json"


def read_pins(study: str) -> dict[str, Row]:
    path = pin_file(study)
    return dict(json.loads(path.read_text(encoding="utf-8"))) if path.exists() else {}


def kept_nearby(study: str) -> dict[str, list[str]]:
    """Each claim's verdicts at other seeds and settings, as last recorded."""
    path, _ = table_paths(Path(), study)
    nearby: dict[str, list[str]] = {}
    for row in recorded_rows(path):
        if row["setting"] != DEFAULT:
            nearby.setdefault(row["id"], []).append(row["verdict"])
    return nearby


def pins_text(rows: list[Row]) -> str:
    """One line a claim, so that a changed verdict is easy to see in a diff."""
    lines = (
        f"{json.dumps(row['id'])}: {json.dumps({k: row[k] for k in _PINNED}, ensure_ascii=False)}"
        for row in rows
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def brief_table(robustness: Path) -> str:
    """A robustness table without its measurements, which would swamp a diff."""
    table = pd.read_csv(robustness, dtype=str).drop(columns="measured")
    return table.to_csv(index=False, lineterminator="\n")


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
        elif not _same_checks(pin["checks"], row["checks"]):
            yield f"{row['id']}: its measurements or limits have moved; now {row['measured']}"


def _same_checks(pinned: list[Row], fresh: list[Row]) -> bool:
    def shape(checks: list[Row]) -> list[Any]:
        return [(check["expected"], len(check["points"])) for check in checks]

    return shape(pinned) == shape(fresh) and all(
        _near(old, new["value"])
        for before, now in zip(pinned, fresh, strict=True)
        for old, new in zip(before["points"], now["points"], strict=True)
    )


def _near(point: Row, value: float | None) -> bool:
    if point["value"] is None or value is None:
        return bool(point["value"] == value)
    width = 0 if None in (point["low"], point["high"]) else point["high"] - point["low"]
    slack = width + _RELATIVE_SLACK * abs(point["value"]) + _ABSOLUTE_SLACK
    return bool(abs(value - point["value"]) <= slack)
