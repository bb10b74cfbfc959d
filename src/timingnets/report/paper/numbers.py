"""Numbers that a manuscript quotes by name, so that none is typed by hand."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from timingnets.report.claims import Row, point_numbers, point_text
from timingnets.report.paper.markup import LATEX, LOOKUP

_RESULT = r"\providecommand{\result}[1]{\protect\timingnetsuse{number}{#1}}" + "\n"
_SIGNED = re.compile(r"(?<![\w.])-(?=\d)")
_EXPONENT = re.compile(r"(?<=\d)e\+?(-?)0*(\d+)\b")


def numbers_of(study: Row, outline: dict[str, Any]) -> dict[str, str]:
    """Each as text, by a name such as `CLAIM/CHECK/POINT` or `experiments/NAME/PARAMETER`."""
    verdicts = [claim["verdict"] for claim in study["claims"]]
    numbers = {"seed": str(outline["seed"]), "claims": str(len(verdicts))}
    for verdict in "reproduced", "differs", "inconclusive", "not_judged":
        numbers[f"claims/{verdict}"] = str(verdicts.count(verdict))
    for name, methods in study["methods"].items():
        numbers |= {
            f"experiments/{name}/{key}": str(methods[key]) for key in ("replicates", "runs")
        }
        values: dict[str, dict[str, str]] = {}
        for parameter in methods["parameters"]:
            values.setdefault(parameter["name"], {})[parameter["owner"]] = parameter["value"]
        for key, by_owner in values.items():
            is_one = len(set(by_owner.values())) == 1
            for owner, value in by_owner.items():
                numbers[_name("experiments", name, key, "" if is_one else owner)] = value
    for claim in study["claims"]:
        numbers |= _of_claim(claim)
    for result in (one for own in study["lab"].results.values() for one in own):
        name = _free(_name(*map(_spelled, result.name)), numbers)
        numbers |= {name + f"/{k}" * (k != "value"): text for k, text in result.texts.items()}
    return numbers


def numbers_json(numbers: dict[str, str]) -> str:
    return json.dumps(numbers, indent=1, ensure_ascii=False) + "\n"


def numbers_latex(numbers: dict[str, str]) -> str:
    lines = (rf"\timingnetsdefine{{number}}{{{k}}}{{{_typeset(v)}}}" for k, v in numbers.items())
    return LOOKUP + _RESULT + "\n".join(lines) + "\n"


def _typeset(value: str) -> str:
    text = _EXPONENT.sub(r"\\ensuremath{\\times10^{\1\2}}", LATEX.text(value))
    return _SIGNED.sub(r"\\ensuremath{-}", text)


def _of_claim(claim: Row) -> Iterator[tuple[str, str]]:
    yield _name(claim["id"], "verdict"), claim["verdict"].replace("_", " ")
    if claim["holds_nearby"]:
        yield _name(claim["id"], "nearby"), claim["holds_nearby"]
    yield from _of_checks(_name(claim["id"]), claim["checks"])
    if claim["control"]:
        yield _name(claim["id"], "control", "verdict"), claim["control_verdict"].replace("_", " ")
        yield from _of_checks(_name(claim["id"], "control"), claim["control_checks"])


def _free(name: str, taken: Collection[str]) -> str:
    """Two names can differ only in signs that a name cannot have."""
    numbered = (name, *(f"{name}-{count}" for count in range(2, len(taken) + 3)))
    return next(one for one in numbered if one not in taken)


def _spelled(label: str) -> str:
    """Genotypes such as +/+ and -/- have nothing but signs."""
    return re.sub(r"-(?=/|$|[, ])", " minus ", label.replace("+", " plus "))


def _of_checks(prefix: str, checks: list[Row]) -> Iterator[tuple[str, str]]:
    taken = {f"{prefix}/{word}" for word in ("verdict", "nearby", "control")}

    def free(name: str) -> str:
        taken.add(chosen := _free(name, taken))
        return chosen

    for check in checks:
        of_check = free(f"{prefix}/{_name(check['name']) or 'check'}")
        if check["n"]:
            yield f"{of_check}/n", str(check["n"])
        for point in check["points"]:
            name = free(f"{of_check}/{_name(point['where'])}") if point["where"] else of_check
            numbers = point_numbers(point)
            yield name, numbers["value"]
            yield from ((f"{name}/{end}", numbers[end]) for end in ("low", "high"))
            yield f"{name}/full", point_text(point)


def _name(*parts: str) -> str:
    """Of signs that LaTeX takes as they are."""
    words = (re.findall(r"(?:(?<!\w)-(?=\d))?[a-z0-9_.]+", part.lower()) for part in parts)
    return "/".join(filter(None, map("-".join, words)))
