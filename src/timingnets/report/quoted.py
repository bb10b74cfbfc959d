"""Results in the docs, written from the pinned verdicts.

A page marks each place as `<!-- results: WHAT -->...<!-- end -->`, where WHAT is `counts`, a
study's name, or `CLAIM verdict`, `CLAIM / CHECK` or `CLAIM / CHECK / POINT` for one number.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from timingnets.config.loading import Config
from timingnets.errors import InputError, unknown
from timingnets.plan.kept_rows import standing, still_asked
from timingnets.plan.outline import outline
from timingnets.report.claims import Row, agreement, deciding_text
from timingnets.report.pinned import read_pins
from timingnets.report.tables import markdown_table

_PLACE = re.compile(r"(<!-- results: (.+?) -->).*?(<!-- end -->)", re.S)
_ORIGINS = {"source": "the source", "cited": "other papers", "ours": "ours"}
_STATED_BY = {"source": "the source", "cited": "another paper", "ours": "us"}
_HEADLINES = {"result": "reproduced", "departure": "differs"}
_OUTCOMES = ("Predictions that held", "Tuned", "Built in", "Differs", "Inconclusive")


def quoting_pages(config: Config) -> dict[Path, str]:
    """Each page that quotes a result, as it should read."""
    described = outline(config)
    pins = {name: pin for study in config.studies for name, pin in read_pins(study).items()}
    claims = {c["id"]: c | pins[c["id"]] for c in described["claims"] if c["id"] in pins}
    asked = {k: v for study in config.studies for k, v in still_asked(config, study).items()}
    nearby = standing(asked, pins)
    for name, claim in claims.items():
        claim["holds_nearby"] = agreement(claim["verdict"], nearby.get(name, {}).values())
    studies = {study["name"]: study for study in described["studies"]}

    def fill(place: re.Match[str]) -> str:
        if place[2] == "counts":
            text = _counts(studies, claims)
        elif place[2] in studies:
            text = _coverage(studies[place[2]], claims)
        else:
            text = _quotation(place[2], claims)
        return f"{place[1]}{text}{place[3]}"

    pages = {}
    for page in (config.root / "README.md", *sorted(config.root.glob("docs/**/*.md"))):
        text = page.read_text(encoding="utf-8")
        if _PLACE.search(text):
            try:
                pages[page] = _PLACE.sub(fill, text)
            except InputError as error:
                raise InputError(f"{page}: {error}") from None
    return pages


def _outcome_of(claim: Row) -> str:
    """Which of `_OUTCOMES` a judged claim counts as."""
    if claim["verdict"] == "reproduced":
        return _OUTCOMES[("prediction", "tuned", "built_in").index(claim["basis"])]
    return str(claim["verdict"]).capitalize()


def _counts(studies: dict[str, Row], claims: dict[str, Row]) -> str:
    def tally(own: list[Row]) -> list[str]:
        return [str(sum(_outcome_of(claim) == outcome for claim in own)) for outcome in _OUTCOMES]

    counts: list[list[str]] = []
    results = []
    for name, study in studies.items():
        link = f"[{study['title']}](docs/studies/{name}.md)"
        own = [claim for claim in claims.values() if claim["study"] == name]
        for origin, words in _ORIGINS.items():
            if stated := [claim for claim in own if claim["origin"] == origin]:
                counts.append([study["title"], words, *tally(stated)])
        results.append([link, *(_headline(study, key, claims) for key in _HEADLINES)])
    rows = [*counts, ["**All**", "", *tally(list(claims.values()))]]
    return _tables(
        (("Study", "Main result", "Where it differs most"), results),
        (("Study", "Whose statements", *_OUTCOMES), rows),
    )


def _headline(study: Row, key: str, claims: dict[str, Row]) -> str:
    if not study[key] or study[key] not in claims:
        return ""
    if (claim := claims[study[key]])["verdict"] != _HEADLINES[key]:
        raise InputError(f"the {key} of {study['name']} is {claim['verdict']}; choose another")
    about = [f"stated by {_STATED_BY[claim['origin']]}"]
    if claim["holds_nearby"]:
        about.append(f"same verdict in {claim['holds_nearby']} nearby runs")
    if key == "result":
        return f"{claim['claim']} *({claim['basis'].replace('_', ' ')}; {'; '.join(about)})*"
    found = f"Check: {deciding_text(claim['checks'])}."
    return f"**Not reproduced:** “{claim['claim']}” {found} *({'; '.join(about)})*"


def _coverage(study: Row, claims: dict[str, Row]) -> str:
    rows = [
        (
            f"{claim['claim']} (`{claim['id']}`)",
            f"{claim['source'] or 'Ours'} ({claim['origin']})",
            f"**{claim['verdict']}**, {claim['basis'].replace('_', ' ')}",
            deciding_text(claim["checks"]),
            claim["control"],
            claim["holds_nearby"],
        )
        for claim in claims.values()
        if claim["study"] == study["name"]
    ]
    others = [(item["says"], item["source"], item["because"]) for item in study["unclaimed"]]
    return _tables(
        (("Claim", "Stated in", "Verdict", "Deciding check", "Rejected control", "Nearby"), rows),
        (("Not claimed", "Stated in", "Why not"), others),
    )


def _quotation(what: str, claims: dict[str, Row]) -> str:
    name, _, rest = what.partition(" ")
    if name not in claims:
        raise InputError(unknown("pinned claim", name, claims))
    if rest == "verdict":
        return str(claims[name]["verdict"])
    numbers = {
        " / ".join(filter(None, ("", check["name"], point["where"]))): point["value"]
        for check in claims[name]["checks"]
        for point in check["points"]
    }
    if (wanted := rest.removeprefix("/ ")) not in numbers:
        raise InputError(unknown(f"measurement of {name}", wanted, numbers))
    return _number(numbers[wanted])


def _number(value: float | None) -> str:
    return "none" if value is None else f"{float(f'{value:.3g}'):,g}"


def _tables(*tables: tuple[Sequence[str], Sequence[Sequence[str]]]) -> str:
    """Those that have rows, set off from the marks around them."""
    return "\n\n" + "".join(f"{markdown_table(*table)}\n" for table in tables if table[1])
