"""Make text fit the room that the layout has left for it."""

import math
from collections.abc import Callable
from itertools import pairwise

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Text
from matplotlib.ticker import AutoLocator, LogFormatter, LogLocator, MaxNLocator, NullFormatter

from timingnets.figures.adjusting import named_ticks

_OVERHANG = 2  # points by which a label may be longer than its axes
_BETWEEN_TICKS = 2.5  # points


def wrap(text: Text, room: float) -> bool:
    """Break a text at spaces, to a length of `room` pixels. Returns whether it changed."""
    before = text.get_text()
    wrapped = _wrapped(before, room, _measurer(text))
    text.set_text(wrapped)
    return wrapped != before


def _measurer(text: Text) -> Callable[[str], float]:
    ruler = Text(fontproperties=text.get_fontproperties(), parse_math=text.get_parse_math())
    ruler.set_figure(text.figure)

    def length(line: str) -> float:
        ruler.set_text(line)
        return float(ruler.get_window_extent().width)

    return length


def _wrapped(text: str, room: float, length: Callable[[str], float]) -> str:
    lines = []
    for paragraph in text.split("\n"):
        if not paragraph or (whole := length(paragraph)) <= room:
            lines.append(paragraph)
            continue
        words = _words(paragraph)
        while words:
            # Measuring is slow, so start from the count that the mean letter's width gives.
            count, letters = 1, 1.05 * len(paragraph) * room / whole
            while count < len(words) and len(" ".join(words[: count + 1])) <= letters:
                count += 1
            while count > 1 and length(" ".join(words[:count])) > room:
                count -= 1
            lines.append(" ".join(words[:count]))
            words = words[count:]
    return "\n".join(lines)


def _words(text: str) -> list[str]:
    """Maths stays in one piece."""
    words: list[str] = []
    for word in text.split(" "):
        if words and mpl.rcParams["text.parse_math"] and words[-1].count("$") % 2:
            words[-1] += f" {word}"
        else:
            words.append(word)
    return words


def fix_tick_counts(ax: Axes) -> None:
    """Left to follow the axes' size, ticks change after the layout has made room for them."""
    for axis, fewest in (ax.xaxis, 3), (ax.yaxis, 4):
        locator, count = axis.get_major_locator(), min(max(axis.get_tick_space(), fewest), 7)
        if isinstance(locator, AutoLocator):
            locator.set_params(nbins=count)
        elif isinstance(locator, LogLocator) and not isinstance(locator.numticks, int):
            locator.set_params(numticks=count + 2)


def fit_text(ax: Axes) -> bool:
    """Wrap long labels, and part ticks that collide. Returns whether anything changed."""
    point, box = ax.figure.dpi / 72, ax.get_window_extent()
    width, height = (side + _OVERHANG * point for side in box.size)
    changes = [wrap(ax.title, width), wrap(ax.xaxis.label, width), wrap(ax.yaxis.label, height)]
    if ax.axison:
        changes += [_part_ticks(axis, _BETWEEN_TICKS * point) for axis in (ax.xaxis, ax.yaxis)]
    return any(changes)


def shown_ticks(axis: Axis) -> list[Text]:
    """The major labels that are drawn: matplotlib also keeps some beyond the axis's ends."""
    low, high = sorted(axis.get_transform().transform(axis.get_view_interval()))
    axis.get_majorticklabels()  # brings the labels up to date
    slack, places = 1e-9 * (high - low), axis.get_majorticklocs()
    scaled = axis.get_transform().transform(np.asarray(places, float))
    ticks = zip(axis.get_major_ticks(len(places)), scaled, strict=True)
    inside = (
        tick for tick, at in ticks if low - slack <= at <= high + slack and tick.get_visible()
    )
    labels = (text for tick in inside for text in (tick.label1, tick.label2))
    return [text for text in labels if text.get_visible() and text.get_text()]


def _collide(axis: Axis, gap: float) -> bool:
    boxes = [text.get_window_extent() for text in shown_ticks(axis)]
    along = axis is axis.axes.xaxis
    spans = sorted(tuple(box.intervalx if along else box.intervaly) for box in boxes)
    return any(after[0] - before[1] < gap * along for before, after in pairwise(spans))


def _part_ticks(axis: Axis, gap: float) -> bool:
    labels = shown_ticks(axis)
    names = named_ticks(axis)
    gap *= 1 if names else 2  # numbers cost nothing to leave out, and run together more readily
    if not labels or labels[0].get_rotation() or not _collide(axis, gap):
        return False
    if not names:
        if isinstance(locator := axis.get_major_locator(), MaxNLocator):
            for bins in range(len(labels) - 1, 0, -1):
                locator.set_params(nbins=bins)
                if not _collide(axis, gap):
                    break
    elif all(name.replace(",", "").lstrip("-").replace(".", "")[:1].isdigit() for name in names):
        places = list(axis.get_majorticklocs())
        for step in range(2, len(names) + 1):
            axis.set_ticks(places[::step], names[::step])
            if not _collide(axis, gap):
                break
    elif axis is axis.axes.xaxis:
        room, length = axis.axes.get_window_extent().width / len(names), _measurer(labels[0])
        axis.set_ticklabels([_wrapped(name, room - gap, length) for name in names])
        if _collide(axis, gap):
            upright = room < 2 * labels[0].get_fontsize() * axis.figure.dpi / 72  # type: ignore[operator]
            turn = {"rotation": 90, "va": "center"} if upright else {"rotation": 40}
            axis.set_ticklabels(names, ha="right", rotation_mode="anchor", **turn)
    return True


def write_log_ticks_plainly(axis: Axis) -> None:
    """Matplotlib writes powers of ten as maths, which is off unless the style asks for it."""
    if isinstance(axis.get_minor_formatter(), LogFormatter):
        axis.set_minor_formatter(NullFormatter())
    if not isinstance(axis.get_major_formatter(), LogFormatter):
        return
    low, high = sorted(axis.get_view_interval())
    if axis.get_scale() == "log" and high < 500 * low:
        # The fullest ticks whose labels have room; the tick space counts labels that would fit.
        per_decade = axis.get_tick_space() / math.log10(high / low)
        for needed, subs in (12, (1, 1.5, 2, 3, 4, 5, 7)), (3, (1, 2, 5)):
            if per_decade >= needed:
                axis.set_major_locator(LogLocator(subs=subs))
                break
    axis.set_major_formatter("{x:,g}")
