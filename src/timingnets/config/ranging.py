"""A claim with `over` stands for one claim at each value of an axis."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from timingnets.config.reading import Keys, Layer

_MOST_VALUES = 100


@dataclass(frozen=True)
class ValueClaim:
    """The claim at one value, and where it is written."""

    name: str
    entry: dict[str, Any]
    shared_keys: Keys
    own_keys: Keys


def at_each_value(layer: Layer, name: str, entry: dict[str, Any]) -> Iterator[ValueClaim]:
    """The first value keeps the claim's id, and each other is added to it."""
    shared = ("claims", name)
    axis, values = _axis_and_values(layer, (*shared, "over"), entry["over"])
    taken = set(layer.data["claims"])
    for place, (value, own) in enumerate(values):
        keys = (*shared, "over", axis, value)
        if not isinstance(own, dict) or "over" in own:
            raise layer.error(keys, "takes the keys that differ at this value, such as `basis`")
        suffix = re.sub(r"[^a-z0-9_-]+", "_", value.lower())
        own_name = f"{name}_{suffix}" if place else name
        if place and own_name in taken:
            raise layer.error(keys, f"would have the id {own_name}, which another claim has")
        taken.add(own_name)
        whole = _worded(entry | own, "says", axis, value) | {"over": {axis: {value: own}}}
        if isinstance(whole.get("control"), dict):
            whole["control"] = _worded(whole["control"], "name", axis, value)
        yield ValueClaim(own_name, whole, shared, keys)


def _axis_and_values(layer: Layer, keys: Keys, over: Any) -> tuple[str, list[tuple[str, Any]]]:
    if not isinstance(over, dict) or len(over) != 1:
        raise layer.error(keys, "takes one axis and its values, such as {interval: [12, 30]}")
    ((axis, given),) = over.items()
    if isinstance(given, dict):
        values = [(str(value), own or {}) for value, own in given.items()]
    elif isinstance(given, list) and not any(isinstance(v, dict | list | None) for v in given):
        values = [(str(value), {}) for value in given]
    else:
        raise layer.error((*keys, axis), "takes a list of values, or maps each value to its keys")
    if not 0 < len(values) <= _MOST_VALUES:
        raise layer.error((*keys, axis), f"takes from 1 to {_MOST_VALUES} values")
    if len(dict(values)) < len(values):
        raise layer.error((*keys, axis), "has a value twice")
    return axis, values


def _worded(entry: dict[str, Any], key: str, axis: str, value: str) -> dict[str, Any]:
    if not isinstance(text := entry.get(key), str):
        return entry
    return entry | {key: text.replace(f"{{{axis}}}", value.replace("_", " "))}
