"""Give legends their positions, and let a composite's panels share one."""

import math
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.legend import Legend

from timingnets.config.figure import INCH
from timingnets.figures.adjusting import colour_of
from timingnets.figures.place import LegendKey, Place
from timingnets.figures.style import text_scale

_OUTSIDE = {
    "right": "outside right center",
    "top": "outside upper center",
    "bottom": "outside lower center",
}
_BESIDE_AXES: dict[str, dict[str, Any]] = {
    "right": {"loc": "center left", "bbox_to_anchor": (1, 0.5)},
    "top": {"loc": "lower center", "bbox_to_anchor": (0.5, 1)},
    "bottom": {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2)},
}
_WIDEST_AT_RIGHT = 0.24  # of the place's width
_NARROWEST_AXES = 28  # mm, that a legend at the right may leave
_GAP = 2.5  # mm, around a legend


def place_legend(place: Place) -> float:
    """Draw the place's legend, and return the height that it adds, in mm."""
    key, position = place.key, place.position
    if key is None or position == "none":
        return 0
    if position not in (*_OUTSIDE, "auto"):
        _legend(place.axes[0], key, loc="best" if position == "inside" else position)
        return 0
    if place.width is None or place.height is None or place.spec is not None:  # a caller's axes
        ax = place.axes[-1]
        _legend(ax, key, **_BESIDE_AXES.get(position, {"loc": "best"}))
        return 0
    if position in ("auto", "right"):
        upright = LegendKey(key.entries, key.title.replace(" (", "\n("))
        legend = _legend(place.figure, upright, loc=_OUTSIDE["right"], alignment="left")
        width, height = _size(legend)
        fits = width <= _WIDEST_AT_RIGHT * place.width and height <= place.height
        narrowest = min(ax.bbox.width for ax in place.axes) * INCH / place.figure.dpi
        fits = fits and narrowest * (1 - width / place.width) >= _NARROWEST_AXES * text_scale()
        if position == "right" or (fits and not place.parts):
            return 0
        legend.remove()
    return _in_rows(place, key, "bottom" if position == "bottom" else "top")


def _in_rows(place: Place, key: LegendKey, position: str) -> float:
    """In as few rows as fit the width, to be read across."""
    assert place.width is not None
    entries = [(text.replace("\n", " "), handle) for text, handle in key.entries.items()]
    counts = sorted({math.ceil(len(entries) / rows) for rows in range(1, len(entries) + 1)})
    for columns in reversed(counts):
        across = dict(entry for column in range(columns) for entry in entries[column::columns])
        legend = _legend(
            place.figure, LegendKey(across, key.title), loc=_OUTSIDE[position], ncols=columns
        )
        width, height = _size(legend)
        if width <= place.width - _GAP or columns == 1:
            break
        legend.remove()
    return height + _GAP


def _legend(owner: Any, key: LegendKey, **options: Any) -> Legend:
    handles, labels = list(key.entries.values()), list(key.entries)
    legend: Legend = owner.legend(handles, labels, title=key.title or None, **options)
    return legend


def _size(legend: Legend) -> tuple[float, float]:
    box, pixel = legend.get_window_extent(), INCH / legend.figure.dpi
    return box.width * pixel, box.height * pixel


def share_legend(parts: Sequence[Place]) -> LegendKey | None:
    """Take the legend that most parts agree on from them, to be drawn once.

    It must not mislead: a part that keeps its own legend is clearly apart, but one colour
    cannot have two meanings within the shared one.
    """
    groups: list[tuple[LegendKey, list[Place]]] = []
    for part in parts:
        if part.key and part.position == "auto":
            for key, members in groups:
                if _agree(key, part.key):
                    key.entries = key.entries | part.key.entries
                    members.append(part)
                    break
            else:
                groups.append((LegendKey(dict(part.key.entries), part.key.title), [part]))
    shared, members = max(groups, key=lambda group: len(group[1]), default=(None, []))
    if len(members) < 2:
        return None
    for part in members:
        part.key = None
    return shared


def _agree(first: LegendKey, second: LegendKey) -> bool:
    if first.title != second.title or not first.entries.keys() & second.entries.keys():
        return False
    return all(
        (colour_of(one) == colour_of(other)) if text == other_text else _look(one) != _look(other)
        for text, one in first.entries.items()
        for other_text, other in second.entries.items()
        if text == other_text or not (text in second.entries and other_text in first.entries)
    )


def _look(mark: Artist) -> tuple[Any, ...]:
    traits = (getattr(mark, f"get_{name}", str)() for name in ("linestyle", "marker"))
    return type(mark), colour_of(mark), *map(str, traits)
