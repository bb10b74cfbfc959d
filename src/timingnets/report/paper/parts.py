"""A study's table of parameters, its table of claims, and its figures with their captions."""

from collections.abc import Iterator

from timingnets.plan.methods import PROCEDURE
from timingnets.report.claims import Row, deciding_text
from timingnets.report.contents import caption_of, sentence
from timingnets.report.lab_results import LabResult
from timingnets.report.paper.markup import Markup

_PARAMETER_COLUMNS = (
    *(("Parameter", 0.16), ("Meaning", 0.29), ("Value", 0.18)),
    *(("Unit", 0.08), ("Origin", 0.1), ("Experiments", 0.19)),
)
_PARAMETERS = (
    "Parameters. A value is published if the model's source states it, cited if another "
    "publication does, and ours if the implementation chose it. It is set here if this study gives "
    "another value than the default, and fitted if a fit searched the range shown. Parameters with "
    "no effect are left out."
)
_CLAIM_COLUMNS = (
    *(("Claim", 0.27), ("Stated in", 0.13), ("Verdict, basis", 0.12)),
    *(("Deciding measurement", 0.23), ("Control", 0.17), ("Nearby", 0.08)),
)
_CLAIMS = (
    "Claims. The basis is prediction if nothing was chosen to meet the claim, tuned if some value "
    "was, and built in if the equations guarantee it. Each measurement follows what was expected "
    "of it, and has its 95% interval in brackets. A control is a wrong model that the test must "
    "reject. Nearby counts the other seeds and neighbouring settings with the same verdict."
)
# For each table: its caption, and its columns. The last of them are a result's own texts.
RESULT_TABLES = {
    "measures": (
        "Measures. Each is the mean over n subjects, with its 95% t interval in brackets.",
        (("Data", 0.18), ("Measure", 0.27), ("In", 0.24), ("Mean", 0.25), ("n", 0.06)),
        ("full", "n"),
    ),
    "differences": (
        "Differences, with 95% intervals in brackets, and uncorrected two-sided t tests.",
        (
            *(("Data", 0.1), ("Measure", 0.16), ("Comparison", 0.21), ("Difference", 0.18)),
            *(("n", 0.04), ("Test", 0.08), ("t", 0.07), ("df", 0.05), ("p", 0.11)),
        ),
        ("full", "n", "test", "t", "df", "p"),
    ),
    "estimates": (
        "Fitted values and errors, with approximate 95% intervals in brackets. Values are those "
        "of the first replicate, and errors are means over subjects.",
        (("Fit", 0.18), ("Setting", 0.22), ("Quantity", 0.33), ("Value", 0.27)),
        ("full",),
    ),
}
_CONTROL_OUTCOMES = {"differs": "Rejected", "not_judged": "Not judged"}


def parameters_part(study: Row, markup: Markup) -> str:
    """A row for each value that a parameter has, with the experiments in which it has it."""
    owners: dict[str, dict[str, dict[tuple[str, ...], list[str]]]] = {}
    for experiment, methods in study["methods"].items():
        for p in methods["parameters"]:
            values = owners.setdefault(p["owner"], {}).setdefault(p["name"], {})
            unit = "" if p["unit"] == "1" else p["unit"]
            users = values.setdefault((p["meaning"], p["value"], unit, p["origin"]), [])
            if experiment not in users:
                users.append(experiment)
    rows: list[list[str]] = []
    for owner in sorted(owners, key=lambda owner: owner.startswith(PROCEDURE)):
        parameters = owners[owner]
        every = {e for values in parameters.values() for users in values.values() for e in users}
        rows.append([f"The {owner}" if owner.startswith(PROCEDURE) else f"The model {owner}"])
        for name, values in parameters.items():
            rows += _parameter_rows(name, values, every)
    cells = [list(map(markup.text, row)) for row in rows]
    label = f"{study['name']}-parameters"
    return markup.table(label, markup.text(_PARAMETERS), _PARAMETER_COLUMNS, cells)


def _parameter_rows(
    name: str, values: dict[tuple[str, ...], list[str]], every: set[str]
) -> Iterator[list[str]]:
    """The commonest value comes last if it is that of all the other experiments."""
    ordered = sorted(values, key=lambda value: len(values[value]))
    meaning_before = None
    for value in ordered:
        meaning, *cells = value
        users = ", ".join(values[value])
        others = {user for other in ordered if other != value for user in values[other]}
        if set(values[value]) == every:
            users = "all"
        elif (
            value == ordered[-1] and len(values[value]) > 2 and every - others == set(values[value])
        ):
            users = "all others"
        first = meaning_before is None
        yield [name * first, meaning * (meaning != meaning_before), *cells, users]
        meaning_before = meaning


def listed(study: Row, table: str) -> list[LabResult]:
    return [result for result in study["lab"].results.get(table, ()) if result.listed]


def results_part(study: Row, table: str, markup: Markup) -> str:
    caption, columns, keys = RESULT_TABLES[table]
    rows = ([*own.cells, *(own.texts[key] for key in keys)] for own in listed(study, table))
    cells = [list(map(markup.text, row)) for row in rows]
    return markup.table(f"{study['name']}-{table}", markup.text(caption), columns, cells)


def claims_part(study: Row, markup: Markup) -> str:
    rows = [list(map(markup.text, _claim_row(claim))) for claim in study["claims"]]
    return markup.table(f"{study['name']}-claims", markup.text(_CLAIMS), _CLAIM_COLUMNS, rows)


def _claim_row(claim: Row) -> list[str]:
    outcome = _CONTROL_OUTCOMES.get(claim["control_verdict"], "Not rejected")
    source = claim["source"]
    is_unmarked = claim["origin"] == "ours" and not source.lower().startswith("our")
    return [
        claim["claim"],
        ": ".join(filter(None, ("Ours" * is_unmarked, source))),
        f"{claim['verdict']}, {claim['basis']}".replace("_", " "),
        claim["reason"] or deciding_text(claim["checks"]),
        f"{outcome}: {claim['control']}" if claim["control"] else "None",
        claim["holds_nearby"] or "not run",
    ]


def figures_part(study: Row, markup: Markup) -> str:
    def figure(own: Row) -> str:
        change = f"[This caption may not describe the picture: {own['change']}.] " * bool(
            own["change"]
        )
        title, caption = sentence(own["title"]), change + caption_of(own)
        texts = (markup.text(text, own["maths"]) for text in (title, caption))
        return markup.figure(own["name"], own["formats"], *texts)

    return markup.figures("".join(map(figure, study["figures"])))
