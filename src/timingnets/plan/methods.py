"""What a paper's methods say of one experiment: its design, and each parameter's value."""

from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from timingnets.config.experiment import Experiment
from timingnets.config.labels import labels_of
from timingnets.config.loading import Config
from timingnets.parameters import Settings, describe
from timingnets.protocols import about, find_protocol
from timingnets.trials.lookup import find_trial_model, selectors_of

SET_HERE, FITTED = "set here", "fitted"  # origins, beside those that a default can have
PROCEDURE = "procedure "  # before the name of an owner that is no model
_MOST_LISTED = 12


class _Range(tuple[float, float]):
    """The limits between which a fit searches, in place of a value."""


class _Use(NamedTuple):
    """A parameter at one point of the grid."""

    value: Any
    kind: type[Settings]  # the class that declares it there
    point: dict[str, Any]


def methods_of(config: Config, name: str) -> dict[str, Any]:
    """As JSON data. Parameters that have no effect are left out."""
    experiment, sections = config.experiments[name], config.merged.sections
    uses = _uses(experiment)
    owners = (owner for owner, _ in uses if not owner.startswith(PROCEDURE))
    models = list(dict.fromkeys([*experiment.models, *owners]))
    named = {*experiment.axes, *sections["experiments"][name].get("set", {})}
    named.update(key for model in models for key in sections["models"].get(model, {}))
    # A value that chooses a kind of net is that kind's default, and is set here all the same.
    given = {
        key
        for (_, key), own in uses.items()
        if key in named and any(_departs(key, use, experiment.protocol.parameters) for use in own)
    }
    lent = {
        key: {"origin": f"the fit {experiment.values_from}"}
        for loan in experiment.loans
        for key in loan.names
    }
    datasets = (point.get("dataset") for point in experiment.points)
    return {
        "named": experiment.models,
        "models": {model: about(model).summary for model in models},
        "protocol": experiment.protocol_name,
        "is_procedure": experiment.protocol.entry.kind == "procedure",
        "summary": experiment.protocol.summary,
        "replicates": experiment.replicates,
        "runs": experiment.runs,
        "axes": {axis: len(labels) for axis, labels in experiment.axes.items()},
        "datasets": list(dict.fromkeys(_text(one) for one in datasets if isinstance(one, dict))),
        "parameters": [
            {"owner": owner, "name": key, **_parameter(key, own, experiment.axes, key in given)}
            | lent.get(key, {})
            for (owner, key), own in uses.items()
        ],
    }


def _uses(experiment: Experiment) -> dict[tuple[str, str], list[_Use]]:
    """By each parameter's owner, which is a model or a procedure, and its name.

    A grid can be large, so a parameter that never varies is not listed again at every point.
    """
    uses: dict[tuple[str, str], list[_Use]] = {}
    points, seen = experiment.points, set()
    protocols = {name: find_protocol(name, experiment.protocol_name) for name in experiment.models}
    first = points[0]
    varying = {key for point in points for key, value in point.items() if value != first.get(key)}
    for point, unused in zip(points, experiment.unused, strict=True):
        model = point["model"] if "model" in experiment.axes else experiment.models[0]
        protocol = protocols[model]
        is_procedure = protocol.entry.kind == "procedure"
        owners = [(PROCEDURE + protocol.name if is_procedure else model, protocol.own)]
        if timer := protocol.timer_in(point):
            own = find_trial_model(timer, point).model.parameters
            owners[:0] = [(timer, kind) for kind in (*selectors_of(timer), own)]
        searched = (point.get("search") or {}) if protocol.takes_timer else {}
        for owner, kind in owners:
            case, fields = (model, owner, kind, *unused), kind.model_fields
            names = varying & fields.keys() if case in seen and not protocol.takes_timer else fields
            seen.add(case)
            for name in names:
                if name in searched and owner == timer:
                    value = _Range(searched[name])
                elif name in unused or name not in point or (searched and name == "search"):
                    continue
                else:
                    value = point[name]
                uses.setdefault((owner, name), []).append(_Use(value, kind, point))
    return uses


def _parameter(name: str, uses: list[_Use], axes: Collection[str], given: bool) -> dict[str, str]:
    """A default can follow another parameter. If that is an axis, its values say which is which."""
    first = uses[0]
    if all(use.value == first.value for use in uses):
        own = {"value": _text(first.value), "origin": _origin(name, first, given)}
        return _declared(first.kind, name)[0] | own
    texts = [_text(use.value) for use in uses]
    distinct = dict(zip(texts, uses, strict=True))
    origins = [_origin(name, use, given) for use in distinct.values()]
    origin = origins[0] if len(set(origins)) == 1 else "; ".join(origins)
    origin = SET_HERE if SET_HERE in origins else origin
    value = _listed(list(distinct))
    for axis in axes if len(distinct) <= _MOST_LISTED and name not in axes else ():
        pairs = dict.fromkeys(zip(texts, (_text(u.point.get(axis)) for u in uses), strict=True))
        if len(pairs) == len({label for _, label in pairs}):
            value = "; ".join(
                f"{text} ({axis} {_listed([label for own, label in pairs if own == text])})"
                for text in distinct
            )
            break
    return _declared(first.kind, name)[0] | {"value": value, "origin": origin}


def _departs(name: str, use: _Use, listed: type[Settings]) -> bool:
    return any(use.value != _declared(kind, name)[1] for kind in (use.kind, listed))


def _origin(name: str, use: _Use, given: bool) -> str:
    declared, default = _declared(use.kind, name)
    if isinstance(use.value, _Range):
        return FITTED
    if given:
        return SET_HERE
    # Any other default than the declared one comes from a preset, and those are all ours.
    return declared["origin"] if default in (None, use.value) else "ours"


@cache
def _declared(kind: type[Settings], name: str) -> tuple[dict[str, str], Any]:
    field = kind.model_fields[name]
    default = None if field.is_required() else field.get_default(call_default_factory=True)
    return vars(describe(kind, name)), to_jsonable_python(default)


def _listed(distinct: list[str]) -> str:
    if len(distinct) > _MOST_LISTED:
        return f"{len(distinct):,} values: {distinct[0]}, {distinct[1]}, ..., {distinct[-1]}"
    return ", ".join(distinct)


def _text(value: Any) -> str:
    if isinstance(value, _Range):
        return " to ".join(map(_text, value))
    if isinstance(value, str):
        return value
    if isinstance(value, int):  # or true or false
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.10g}"
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, dict) and not {"sha256", "file"} & value.keys():
        stated = (f"{key}: {_text(item)}" for key, item in value.items() if item is not None)
        return f"{{{', '.join(stated)}}}"
    return "none" if value is None else str(labels_of([value])[0])
