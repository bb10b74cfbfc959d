"""Join the verdicts into claims.csv, and write the gallery and the parts of a paper."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from timingnets.core.files import replacing, write_text
from timingnets.jobs.battery_rows import battery_files, battery_rows
from timingnets.jobs.keys import Key
from timingnets.jobs.lab_results import lab_results
from timingnets.jobs.scoreboard_rows import scoreboard_results
from timingnets.jobs.verdict_files import read_json, read_verdicts
from timingnets.plan.kept_rows import standing
from timingnets.plan.receipts import GALLERY_FILES, GALLERY_LIST
from timingnets.plan.robustness import current_rows
from timingnets.report.claims import Row, claim_rows, claims_table
from timingnets.report.comparison import with_scores
from timingnets.report.contents import Contents
from timingnets.report.gallery import gallery_files
from timingnets.report.paper import paper_files


def run(key: Key) -> None:
    task, results = key.task, key.results
    details, verdicts = key.details(), read_verdicts(results, task["verdicts"])
    nearby = standing(details.pop("kept"), {name: own["own"] for name, own in verdicts.items()})
    nearby |= {
        name: rows
        for study, identities in task["robustness"].items()
        for name, rows in current_rows(results, study, identities).items()
    }
    claims = claim_rows(task, verdicts, nearby)
    records = {name: read_json(results / "figures" / f"{name}.json") for name in task["made_by"]}
    contents = Contents(task | details, claims, records)
    contents = replace(contents, lab=lab_results(key, contents))
    battery, comparison, tables = _of_models(key, details["comparison"])
    files = {
        "claims.csv": claims_table(claims),
        **tables,
        **paper_files(contents),
        **gallery_files(contents, results, battery, comparison),
    }
    _write(results, files)


def _of_models(key: Key, comparison: Row) -> tuple[list[Row], Row | None, dict[str, str]]:
    """The battery's rows, the data of the page that compares models, and the tables as files."""
    task, names = key.task, comparison["names"]
    if not (task["compared"] or task["battery_order"] or task["scoreboard_order"]):
        return [], None, {}
    # These load xarray, which a gallery with no trial models does not need.
    from timingnets.jobs.comparison import filled
    from timingnets.jobs.reading import open_stores

    stores = open_stores(key)
    battery = battery_rows(task, stores, names)
    scores, files = scoreboard_results(task, stores, names)
    page = with_scores(filled(comparison, stores), battery, scores)
    return battery, page, battery_files(battery) | files


def _write(results: Path, files: Mapping[str, str | bytes]) -> None:
    """The list comes first, so that even a killed job leaves no file that it does not name."""
    _remove_empty_folders(results)
    write_text(results / GALLERY_LIST, "".join(f"{n}\n" for n in files if n not in GALLERY_FILES))
    for name, content in files.items():
        with replacing(results / name) as temporary:
            temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def _remove_empty_folders(results: Path) -> None:
    for folder in results.glob("paper/*/"):
        with suppress(OSError):  # it has files of the user's
            folder.rmdir()
