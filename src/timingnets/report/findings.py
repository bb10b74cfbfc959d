"""A study's finding with its numbers, and the count of statements that stands behind it."""

import re
from collections.abc import Iterable, Mapping

from timingnets.config.studies import QUOTATION
from timingnets.errors import InputError, unknown
from timingnets.report.claims import Row

ORIGINS = {"source": "The source's own", "cited": "Other papers'", "ours": "Ours"}
# What a claim counts as. One that holds is told apart by its basis.
OUTCOMES = {
    "prediction": "Held as predicted",
    "tuned": "Held after tuning",
    "built_in": "Built in",
    "differs": "Differs",
    "inconclusive": "Inconclusive",
    "not_judged": "Not judged",
}


def outcome_of(claim: Row) -> str:
    return str(claim["basis" if claim["verdict"] == "reproduced" else "verdict"])


def statements(claims: Iterable[Row]) -> list[Row]:
    """One claim for each statement: those that do not test another's again."""
    return [claim for claim in claims if not claim["repeats"]]


def finding_of(study: Row, claims: Mapping[str, Row]) -> str:
    """The study's sentences with their numbers. An InputError says why they would be untrue."""
    assumed = {study["result"]: "reproduced", study["departure"]: "differs"} | study["rests_on"]
    for name, verdict in assumed.items():
        if name and (found := _judged(name, claims)["verdict"]) != verdict:
            raise InputError(f"the verdict of {name} is `{found}`, and no longer `{verdict}`")

    def fill(place: re.Match[str]) -> str:
        return quotation(place[1], claims)

    return QUOTATION.sub(fill, " ".join(study["finding"].split()))


def quotation(what: str, claims: Mapping[str, Row]) -> str:
    """From `CLAIM verdict`, `CLAIM / CHECK` or `CLAIM / CHECK / POINT`.

    A number that is followed by ` | percent` is a share, to be written as a percentage.
    """
    name, _, rest = what.removesuffix(" | percent").partition(" ")
    claim = _judged(name, claims)
    if rest == "verdict":
        return str(claim["verdict"])
    numbers = {
        " / ".join(filter(None, (check["name"], point["where"]))): point["value"]
        for check in claim["checks"]
        for point in check["points"]
    }
    if (wanted := rest.removeprefix("/ ")) not in numbers:
        raise InputError(unknown(f"measurement of {name}", wanted, numbers))
    if (value := numbers[wanted]) is None:
        return "none"
    return f"{_rounded(100 * value)}%" if what.endswith(" | percent") else _rounded(value)


def _judged(name: str, claims: Mapping[str, Row]) -> Row:
    if name not in claims:
        raise InputError(unknown("judged claim", name, claims))
    if claims[name]["verdict"] == "not_judged":
        raise InputError(f"{name} is not judged")
    return claims[name]


def _rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"
