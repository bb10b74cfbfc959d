"""Generate the config reference and the JSON schema from the declarations: `make reference`."""

import json
from pathlib import Path

from timingnets.behaviour.layouts import EventTable, MedPC
from timingnets.behaviour.measuring import Measuring
from timingnets.behaviour.source import DataSource, Selection
from timingnets.config.claim import ClaimSettings, Control, RoleRuns
from timingnets.config.figure import FigureSettings
from timingnets.config.schema import ExperimentSettings, Includes, Range
from timingnets.config.studies import StudySettings
from timingnets.config.style import Style
from timingnets.core import sources
from timingnets.core.files import write_text
from timingnets.protocols import listed_models
from timingnets.report import tables
from timingnets.report.api import api_page
from timingnets.report.schema import json_schema
from timingnets.report.tables import Table
from timingnets.ticks.groups import Group

_INTRODUCTION = """\
# Config reference

`make reference` writes this page and [config/schema.json](../config/schema.json) from the
declarations in the source. [config/README.md](../config/README.md) explains the format.

A default's origin is `published` if the model's source states it, `cited` if another publication
does, and `ours` if we chose it.
"""


def generated() -> dict[Path, str]:
    root = sources.workflow_root()
    return {
        root / "docs" / "config-reference.md": _page(),
        root / "docs" / "api.md": api_page(),
        root / "config" / "schema.json": json.dumps(json_schema(), separators=(",", ":")) + "\n",
    }


def _page() -> str:
    general = [
        tables.keys("An experiment", ExperimentSettings),
        tables.keys("A range, as a grid's axis", Range),
        tables.keys("A figure of any kind", FigureSettings),
        *tables.figure_options(),
        tables.keys("The style", Style),
        tables.keys("A dataset", DataSource),
        tables.keys("A dataset's medpc", MedPC),
        tables.keys("A dataset's events", EventTable),
        tables.keys("A dataset's select", Selection),
        tables.keys("A dataset's measuring", Measuring),
        tables.keys("A claim", ClaimSettings),
        tables.keys("A claim's runs, under reads", RoleRuns),
        tables.keys("A claim's control", Control),
        tables.keys("What a file includes", Includes),
        tables.keys("A study's description, under study", StudySettings),
        tables.keys("A group of a Lens network", Group),
        tables.claim_tests(),
        tables.figure_kinds(),
        tables.curve_measures(),
        tables.protocols(listed_models()),
        tables.procedures(),
    ]
    parts = [_INTRODUCTION, *(_markdown(table, "##") for table in general)]
    parts += (_markdown(t, "###") for t in tables.procedure_parameters())
    parts += (_markdown(t, "###") for t in tables.procedure_variables())
    for model in listed_models():
        parts.append(f"## {model}\n")
        parts.extend(
            _markdown(t, "###") for t in (*tables.parameters(model), *tables.variables(model))
        )
    return "\n".join(parts)


def _markdown(table: Table, level: str) -> str:
    rows = [(f"`{row[0]}`" if row[0] else "", *row[1:]) for row in table.rows]
    return f"{level} {table.title}\n\n{tables.markdown_table(table.headings, rows)}"


if __name__ == "__main__":
    for path, text in generated().items():
        write_text(path, text)
