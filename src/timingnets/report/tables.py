"""What the models declare, as tables for `timingnets list` and the reference page."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from timingnets.config.figure import FigureSettings
from timingnets.core import registry
from timingnets.core.declarations import Variable
from timingnets.parameters import Settings, describe
from timingnets.protocols import DIVERGED, Runnable, find_model, listing, reports_of
from timingnets.trials.lookup import members_of, parameter_classes

_LIMITS = {"ge": ">=", "gt": ">", "le": "<=", "lt": "<"}


@dataclass(frozen=True)
class Table:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    owner: str | None = None  # the one procedure or protocol that it describes, if only one


_PARAMETER_HEADINGS = ("name", "default", "unit", "origin", "allowed", "meaning")


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (headings, ["---"] * len(headings), *rows)
    cells = ([cell.replace("|", r"\|") for cell in line] for line in lines)
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)


def protocols(models: Iterable[str]) -> Table:
    rows = []
    for name in models:
        model, has_trials = find_model(name), name in registry.names("model")
        rows.append((name, "any procedure" if has_trials else "", model.summary))
        rows.extend(("", key, protocol.summary) for key, protocol in _own_protocols(name).items())
    return Table("Models and protocols", ("model", "protocol", "what it is"), rows)


def procedures() -> Table:
    rows = [(name, procedure.summary) for name, procedure in _declared("procedure")]
    return Table("Procedures, for any model that has trials", ("procedure", "what it is"), rows)


def procedure_parameters() -> Iterator[Table]:
    classes = {name: procedure.parameters for name, procedure in _declared("procedure")}
    return _shared_and_own("Parameters of every procedure", "Parameters of the procedure", classes)


def procedure_variables() -> Iterator[Table]:
    for name, procedure in _declared("procedure"):
        title = f"Variables of the procedure {name} (main curve: {procedure.curve})"
        yield replace(_variables(title, {**procedure.variables, **DIVERGED}), owner=name)


def _own_protocols(model: str) -> dict[str, Runnable]:
    return {k: p for k, p in find_model(model).protocols.items() if p.entry.kind == "protocol"}


def _shared_and_own(
    shared_title: str, own_title: str, classes: Mapping[str, type[Settings]]
) -> Iterator[Table]:
    rows = {name: [parameter_row(c, key) for key in c.model_fields] for name, c in classes.items()}
    shared = [row for row in next(iter(rows.values())) if all(row in own for own in rows.values())]
    if shared:
        yield Table(shared_title, _PARAMETER_HEADINGS, shared)
    for name, own in rows.items():
        if rest := [row for row in own if row not in shared]:
            yield Table(f"{own_title} {name}", _PARAMETER_HEADINGS, rest, name)


def parameters(model: str) -> Iterator[Table]:
    """Tables of what the model's protocols share, of each protocol's own, and of its presets."""
    classes = {name: protocol.own for name, protocol in _own_protocols(model).items()}
    title, has_trials = f"Parameters of {model}", model in registry.names("model")
    if has_trials:
        in_trials = {model: listing(*parameter_classes(model))}
        yield from _shared_and_own(title + " in any procedure" * bool(classes), "", in_trials)
    if classes:
        shared = f"{title} in {' and '.join(classes)}" if has_trials else title
        yield from _shared_and_own(shared, f"{title}, protocol", classes)
    for name, presets in (_member_defaults(model) | {**find_model(model).presets}).items():
        changes = [
            (value, ", ".join(f"{key}: {_as_yaml(default)}" for key, default in defaults.items()))
            for value, defaults in presets.items()
            if defaults
        ]
        yield Table(f"Defaults of {model} that {name} sets (all ours)", (name, "sets"), changes)


def _member_defaults(model: str) -> dict[str, Any]:
    """Where the defaults of a table's models differ from those that are listed."""
    if model not in registry.names("model") or len(members := members_of(model)) == 1:
        return {}
    listed = listing(*parameter_classes(model)).model_fields
    own = {}
    for member in members:
        kind = member.parameters
        defaults = {k: field.default for k, field in kind.model_fields.items()}
        own[member.about.name.removeprefix(f"{model}_")] = {
            key: value
            for key, value in {**defaults, **kind.defaults_for({})}.items()
            if key not in listed or value != listed[key].default
        } | ({"search (in a fit)": kind.default_search} if kind.default_search else {})
    return {"the net": own}


def variables(model: str) -> Iterator[Table]:
    """Those of the model's own protocols, and those of its state that procedures store."""
    for name, protocol in find_model(model).protocols.items():
        if protocol.entry.kind == "protocol":
            title = f"Variables of {model}, protocol {name} (main curve: {protocol.curve})"
            yield _variables(title, protocol.variables)
        elif of_state := protocol.entry.declaration.state_variables:
            own = of_state(reports_of(model))
            yield _variables(f"Further variables of {model} in {name}", own)


def _variables(title: str, variables: Mapping[str, Variable]) -> Table:
    rows = [(key, ", ".join(v.dims), _unit(v.units), v.long_name) for key, v in variables.items()]
    return Table(title, ("name", "own dimensions", "unit", "meaning"), rows)


def curve_measures() -> Table:
    rows = [(name, measure.meaning) for name, measure in _declared("measure")]
    return Table(
        "Measures of any curve (any stored variable is a measure too)", ("name", "meaning"), rows
    )


def figure_kinds() -> Table:
    kinds = sorted(_declared("figure kind"), key=lambda item: ("." in item[0], item[0]))
    return Table("Figure kinds", ("kind", "draws"), [(name, kind.summary) for name, kind in kinds])


def figure_options() -> list[Table]:
    """The keys that kinds add to those of any figure."""
    kinds: dict[type[Settings], list[str]] = {}
    for name, kind in _declared("figure kind"):
        kinds.setdefault(kind.options, []).append(name)
    found = [keys(f"Options of {', '.join(names)}", options) for options, names in kinds.items()]
    own = ([row for row in t.rows if row[0] not in FigureSettings.model_fields] for t in found)
    return [Table(t.title, t.headings, rows) for t, rows in zip(found, own, strict=True) if rows]


def claim_tests() -> Table:
    rows = [
        (name, ", ".join(test.roles), ", ".join(test.options), test.summary)
        for name, test in _declared("claim")
    ]
    return Table("Tests that a claim can use", ("test", "roles", "options", "checks that"), rows)


def keys(title: str, settings: type[Settings]) -> Table:
    rows = [
        (name, _default(settings, name), _allowed(settings, name), field.description or "")
        for name, field in settings.model_fields.items()
    ]
    return Table(title, ("key", "default", "allowed", "meaning"), rows)


def parameter_row(settings: type[Settings], name: str) -> tuple[str, ...]:
    about = describe(settings, name)
    allowed = _allowed(settings, name)
    return name, _default(settings, name), _unit(about.unit), about.origin, allowed, about.meaning


def _default(settings: type[Settings], name: str) -> str:
    field = settings.model_fields[name]
    if field.is_required():
        return "(required)"
    if field.default is None:
        return ""
    return _as_yaml(_schema(settings)[name].get("default", ""))


def _as_yaml(value: Any) -> str:
    return json.dumps(value).replace('"', "")


def _allowed(settings: type[Settings], name: str) -> str:
    schema = _schema(settings)[name]
    forms = (schema, schema.get("items", {}), *schema.get("anyOf", ()))
    if choices := next((form["enum"] for form in forms if "enum" in form), None):
        return ", ".join(map(str, choices))
    return ", ".join(
        f"{sign} {getattr(limit, key):g}"
        for limit in settings.model_fields[name].metadata
        for key, sign in _LIMITS.items()
        if hasattr(limit, key)
    )


@cache
def _schema(settings: type[Settings]) -> dict[str, Any]:
    return dict(settings.model_json_schema()["properties"])


def _unit(unit: str) -> str:
    return "" if unit == "1" else unit


def _declared(kind: registry.Kind) -> list[tuple[str, Any]]:
    return [(name, registry.find(kind, name).declaration) for name in registry.names(kind)]
