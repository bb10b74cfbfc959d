"""The labels along a grid's axis, and which of them a user's text stands for."""

import json
from collections.abc import Sequence
from typing import Any

from timingnets.errors import InputError, unknown
from timingnets.parameters import portable

Label = bool | int | float | str

_TRUTHS = {"yes": "true", "on": "true", "no": "false", "off": "false"}


def labels_of(values: list[Any]) -> list[Label]:
    """Typed parameter values as one coordinate: numbers or booleans if all are, or else text."""
    if all(isinstance(value, int | float) for value in values):
        return values
    return [_text(value) for value in values]


def _text(value: Any) -> str:
    if isinstance(value, dict) and isinstance(value.get("name"), str):
        return str(value["name"])
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value if isinstance(value, str) else json.dumps(portable(value))


def labels_meant(labels: Sequence[Any], wanted: Any) -> Any:
    """The label, or the list of them, that `wanted` stands for. LookupError if one is absent."""
    try:
        places = places_of(labels, wanted)
    except InputError:
        raise LookupError(spelling(wanted)) from None
    return [labels[place] for place in places] if isinstance(places, list) else labels[places]


def places_of(labels: Sequence[Any], wanted: Any) -> int | list[int]:
    """Where a value, or each of a list of values, stands among an axis's labels."""
    spelt = [spelling(label) for label in labels]
    if spelling(wanted) in spelt:
        return spelt.index(spelling(wanted))
    if not isinstance(wanted, list) or not wanted:
        raise InputError(unknown("value", wanted, map(str, labels[:50])))
    places = [places_of(labels, spelling(item)) for item in wanted]
    return list(dict.fromkeys(place for place in places if isinstance(place, int)))


def spelling(value: Any) -> str:
    """One text for all the ways of writing a value, since YAML's scalars arrive as text.

    >>> spelling("1e-3") == spelling(0.001), spelling(["0", 1.0]), spelling("yes")
    (True, '[0, 1]', 'true')
    """
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(spelling, value))}]"
    text = " ".join(str(value).split())
    try:
        return f"{float(text):.12g}"
    except ValueError:
        lower = text.lower()
        return _TRUTHS.get(lower, lower if lower in _TRUTHS.values() else text)
