"""Keep a figure drawable when a later file gives its experiment another grid."""

from collections.abc import Mapping
from typing import Any

from timingnets.config.labels import places_of
from timingnets.config.reading import as_list
from timingnets.errors import InputError

Entries = Mapping[str, Mapping[str, Any]]

_ROLES = ("x", "y", "colour", "facet")
_ABOUT_AXES = ("x_label", "x_limits", "legend_title", "standard")


def following(
    figure: Mapping[str, Any], drawn: Any, before: Entries, now: Entries
) -> dict[str, Any]:
    """`figure` without what it says of axes and values that the experiments `drawn` have lost."""
    old, new = _axes(drawn, before), _axes(drawn, now)
    if old == new:
        return dict(figure)
    lost = old.keys() - new.keys()
    outdated = {key for key in _ROLES if str(figure.get(key)) in lost}
    if lost and new.keys() - old.keys():  # other axes take their places, and need other words
        outdated.update(_ABOUT_AXES)
    kept = {key: value for key, value in figure.items() if key not in outdated}
    if isinstance(at := kept.get("at"), dict):
        kept["at"] = {
            axis: wanted
            for axis, wanted in at.items()
            if old.get(axis) == new.get(axis) or _offers(new.get(axis, []), wanted)
        }
    return kept


def _axes(drawn: Any, experiments: Entries) -> dict[str, list[Any]]:
    """Each axis, as each of the experiments that has it gives it."""
    axes: dict[str, list[Any]] = {}
    for name in as_list(drawn):
        for axis, values in experiments.get(str(name), {}).get("grid", {}).items():
            axes.setdefault(axis, []).append(values)
    return axes


def _offers(given: list[Any], wanted: Any) -> bool:
    try:
        for values in given:
            places_of(as_list(values), wanted)
    except InputError:
        return False
    return bool(given)
