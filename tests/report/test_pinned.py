import csv
import json
import re

import pytest

from timingnets.report.pinned import drift, faults, pins_text
from timingnets.report.quoted import quoting_pages


def row(value=1.0, **changes):
    point = {"value": value, "low": value - 0.05, "high": value + 0.05, "least": 0, "most": None}
    return {
        "id": "timely",
        "verdict": "reproduced",
        "basis": "tuned",
        "control": "No learning",
        "control_verdict": "differs",
        "checks": [{"expected": "x at least 0", "points": [point]}],
        "measured": "",
        "control_measured": "",
        "reason": "",
    } | changes


PINS = json.loads(pins_text([row()]))


def test_noise_within_the_interval_is_no_drift():
    assert not [*drift([row(1.04)], PINS), *faults([row()])]


@pytest.mark.parametrize(
    "rows", [[], [row(), row(id="new")], [row(verdict="differs")], [row(1.5)], [row(checks=[])]]
)
def test_an_unannounced_change_is_found(rows):
    assert len(list(drift(rows, PINS))) == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"control_verdict": "reproduced"},
        {"control_verdict": "inconclusive"},
        {"control": ""},
        {"verdict": "not_judged"},
    ],
)
def test_a_claim_that_a_wrong_model_can_earn_is_a_fault(changes):
    assert len(list(faults([row(**changes)]))) == 1


def test_only_a_built_in_claim_can_do_without_a_control():
    assert not list(faults([row(control="", basis="built_in")]))


def test_the_gallery_shows_the_kept_rows_that_the_docs_quote(default, default_plan):
    pages = "".join(quoting_pages(default_plan.config).values())
    quoted = dict(re.findall(r"^\|.*?\(`([\w-]+)`\).*\| (\d+/\d+) +\|$", pages, re.M))
    with (default / "claims.csv").open(encoding="utf-8-sig") as file:
        shown = {row["id"]: row["holds_nearby"] for row in csv.DictReader(file)}
    assert quoted and quoted.items() <= shown.items()
