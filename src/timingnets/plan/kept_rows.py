"""The robustness rows that are kept with a built-in study, and the one rule for when they stand.

robustness.csv has the rows. Each names its claim's line of questions.json, which says what was
asked, and what the default run measured then. A claim's rows stand while the question is the same
and the default run still measures that. No digest of source comes into it.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from timingnets.config.loading import Config
from timingnets.config.variations import setting_labels
from timingnets.core import sources
from timingnets.core.files import write_text
from timingnets.plan.job import fingerprint
from timingnets.plan.questions import question_of
from timingnets.plan.robustness import judged_claims, recorded_rows, tuned_of

Judged = Mapping[str, Any]  # a verdict with its checks, fresh or pinned
Kept = dict[str, Any]  # a claim's `question`, its `default` run, and the verdicts `nearby`

# Another processor gives other last bits, and chaotic networks then give other runs.
_RELATIVE_SLACK, _ABSOLUTE_SLACK = 0.05, 1e-6


def baseline(judged: Judged) -> dict[str, Any]:
    """A verdict, and each measurement's limits, value, and the room that it has to move."""

    def brief(point: Judged) -> list[float | None]:
        width = 0 if None in (point["low"], point["high"]) else point["high"] - point["low"]
        slack = width + _RELATIVE_SLACK * abs(point["value"] or 0) + _ABSOLUTE_SLACK
        return [point["least"], point["most"], point["value"], float(f"{slack:.3g}")]

    points = [brief(point) for check in judged["checks"] for point in check["points"]]
    return {"verdict": judged["verdict"], "points": points}


def matches(before: Mapping[str, Any], judged: Judged) -> bool:
    """Whether a run gives what a `baseline` has, but for noise."""

    def is_near(old: list[Any], new: list[Any]) -> bool:
        if old[2] is None or new[2] is None:
            return old[:3] == new[:3]
        return old[:2] == new[:2] and bool(abs(new[2] - old[2]) <= old[3])

    now = baseline(judged)
    is_alike = before["verdict"] == now["verdict"] and len(before["points"]) == len(now["points"])
    return is_alike and all(map(is_near, before["points"], now["points"]))


def still_asked(config: Config, study: str) -> dict[str, Kept]:
    """The kept rows of the claims whose question is the same, at the settings still asked for."""
    kept, asked = read_kept(study) if config.studies[study].built_in else {}, {}
    for name in judged_claims(config, study):
        if name in kept and not question_of(config, name).change_since(kept[name]["question"]):
            seed = config.experiments[config.claims[name].settings.experiments[0]].seed
            labels = setting_labels(seed, tuned_of(config, name))
            nearby = {k: v for k, v in kept[name]["nearby"].items() if k in labels}
            asked[name] = kept[name] | {"nearby": nearby}
    return asked


def standing(asked: Mapping[str, Kept], judged: Mapping[str, Judged]) -> dict[str, dict[str, str]]:
    """Each claim's verdict by setting, for those of `still_asked` whose default run matches."""
    return {
        name: kept["nearby"]
        for name, kept in asked.items()
        if name in judged and matches(kept["default"], judged[name])
    }


def kept_digest(config: Config) -> str:
    """A hash of what decides `still_asked`, besides the claims and their experiments."""
    studies = [name for name, study in config.studies.items() if study.built_in]
    files = (path for study in studies for path in _files(study) if path.is_file())
    tuned = [tuned_of(config, name) for study in studies for name in judged_claims(config, study)]
    return fingerprint([[path.read_text(encoding="utf-8") for path in files], tuned])


def read_kept(study: str) -> dict[str, Kept]:
    table, questions = _files(study)
    asked = json.loads(questions.read_text(encoding="utf-8")) if questions.is_file() else {}
    names = {name: _name_of(own) for name, own in asked.items()}
    kept = {name: own | {"nearby": {}} for name, own in asked.items()}
    for row in recorded_rows(table):
        if row["question"] == names.get(row["id"]):
            kept[row["id"]]["nearby"][row["setting"]] = row["verdict"]
    return kept


def write_kept(study: str, kept: Mapping[str, Kept]) -> None:
    """One line for each row and each question, so that a change is easy to see in a diff."""
    rows, lines = ["id,setting,verdict,question\n"], []
    for name, own in kept.items():
        asked = {key: own[key] for key in ("question", "default")}
        lines.append(f'"{name}": {json.dumps(asked, separators=(",", ":"))}')
        for setting, verdict in own["nearby"].items():
            cell = f'"{setting}"' if "," in setting else setting
            rows.append(f"{name},{cell},{verdict},{_name_of(asked)}\n")
    table, questions = _files(study)
    write_text(table, "".join(rows))
    write_text(questions, "{\n" + ",\n".join(lines) + "\n}\n")


def _name_of(asked: Mapping[str, Any]) -> str:
    return fingerprint(asked)[:8]


def _files(study: str) -> tuple[Path, Path]:
    folder = sources.PACKAGE / "studies" / study
    return folder / "robustness.csv", folder / "questions.json"
