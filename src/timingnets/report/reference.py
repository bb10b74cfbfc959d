"""Generate the config reference and the JSON schema from the declarations: `make reference`."""

import json
from pathlib import Path
from typing import Any

from pydantic.json_schema import models_json_schema

from timingnets import registry, sources
from timingnets.behaviour.layouts import EventTable, MedPC
from timingnets.behaviour.source import DataSource, Selection
from timingnets.config.claim import ClaimSettings, Control, Reading
from timingnets.config.figure import FigureSettings
from timingnets.config.loading import NAME
from timingnets.config.schema import ExperimentSettings, Includes, Range, Seed
from timingnets.config.studies import StudySettings
from timingnets.config.style import Style
from timingnets.files import write_text
from timingnets.protocols import find_model, model_names
from timingnets.report import tables
from timingnets.report.api import api_page
from timingnets.report.tables import Table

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
        root / "config" / "schema.json": json.dumps(_schema(), separators=(",", ":")) + "\n",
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
        tables.keys("A claim", ClaimSettings),
        tables.keys("A claim's runs, under reads", Reading),
        tables.keys("A claim's control", Control),
        tables.keys("What a file includes", Includes),
        tables.keys("A study's description, under study", StudySettings),
        tables.claim_tests(),
        tables.figure_kinds(),
        tables.curve_measures(),
        tables.protocols(model_names()),
        tables.procedures(),
    ]
    parts = [_INTRODUCTION, *(_markdown(table, "##") for table in general)]
    parts += (_markdown(t, "###") for t in tables.procedure_parameters())
    parts += (_markdown(t, "###") for t in tables.procedure_variables())
    for model in model_names():
        parts.append(f"## {model}\n")
        parts.extend(
            _markdown(t, "###") for t in (*tables.parameters(model), *tables.variables(model))
        )
    return "\n".join(parts)


def _markdown(table: Table, level: str) -> str:
    rows = [(f"`{row[0]}`" if row[0] else "", *row[1:]) for row in table.rows]
    return f"{level} {table.title}\n\n{tables.markdown_table(table.headings, rows)}"


def _schema() -> dict[str, Any]:
    """For editors. An overlay may give any part of an entry, so no key is required."""
    protocols = {
        (model, name): protocol.parameters
        for model in model_names()
        for name, protocol in find_model(model).protocols.items()
    }
    classes: list[Any] = [Seed, ExperimentSettings, FigureSettings, Range, DataSource]
    classes += [ClaimSettings, Includes, StudySettings]
    kinds = {
        name: registry.find("figure kind", name).declaration.options
        for name in registry.names("figure kind")
    }
    classes += [*protocols.values(), Style, *kinds.values()]
    references, schema = models_json_schema([(c, "validation") for c in dict.fromkeys(classes)])
    for definition in schema["$defs"].values():
        definition.pop("required", None)

    entries: set[Any] = {ExperimentSettings, FigureSettings, *kinds.values()}
    for entry in entries:
        definition = references[entry, "validation"]["$ref"].rpartition("/")[2]
        schema["$defs"][definition]["properties"]["quick"] = {
            "description": "What config/quick.yaml changes in this entry, or `skip`",
            "anyOf": [{"type": "object"}, {"const": "skip"}],
        }

    def reference(settings: Any) -> Any:
        return references[settings, "validation"]

    def section(entry: Any) -> dict[str, Any]:
        names = {"pattern": f"^{NAME.pattern}$"}
        entries = {"anyOf": [entry, {"type": "null"}]}
        return {"type": "object", "propertyNames": names, "additionalProperties": entries}

    axis = {"anyOf": [{"type": "array", "minItems": 1}, reference(Range)]}
    # Another timer has other parameters, and may be a user's own.
    names_a_timer = {
        "anyOf": [
            {"required": [part], "properties": {part: {"required": ["timer"]}}}
            for part in ("set", "grid")
        ]
    }
    by_protocol = [
        {
            "if": _mapping({"model": {"const": model}, "protocol": {"const": name}}, closed=False)
            | {"required": ["model", "protocol"], "not": names_a_timer},
            "then": {
                "properties": {
                    "set": reference(settings),
                    "grid": {
                        "propertyNames": {"enum": list(settings.model_fields)},
                        "additionalProperties": axis,
                    },
                }
            },
        }
        for (model, name), settings in protocols.items()
    ]
    by_kind = [
        {
            "if": _mapping({"kind": {"const": name}}, closed=False) | {"required": ["kind"]},
            "then": reference(options),
        }
        for name, options in kinds.items()
    ]
    any_kind = {"anyOf": [reference(options) for options in dict.fromkeys(kinds.values())]}
    shared = {
        model: _mapping(
            {
                name: {"$ref": f"{reference(settings)['$ref']}/properties/{name}"}
                for (owner, _), settings in protocols.items()
                for name in settings.model_fields
                if owner == model
            }
        )
        for model in model_names()
    }
    sections = {
        "seed": {"$ref": f"{reference(Seed)['$ref']}/properties/seed"},
        **schema["$defs"]["Includes"]["properties"],
        "study": reference(StudySettings),
        "claims": section(reference(ClaimSettings)),
        "models": _mapping(shared),
        "datasets": section(reference(DataSource)),
        "experiments": section({"allOf": [reference(ExperimentSettings), *by_protocol]}),
        "figures": section(any_kind | {"allOf": by_kind}),
        "style": reference(Style),
    }
    return _mapping(sections) | schema


def _mapping(properties: dict[str, Any], closed: bool = True) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": not closed}


if __name__ == "__main__":
    for path, text in generated().items():
        write_text(path, text)
