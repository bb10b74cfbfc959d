"""Find text that a reader could not read: too small, cut off, or on top of other text."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.path import Path
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Affine2D, Bbox, BboxBase

from timingnets.figures.rc import SMALLEST_TEXT
from timingnets.figures.text_fitting import shown_ticks

_SLACK = 0.6  # points; a text's box is a little larger than its ink
_NOWHERE = Bbox.unit().bounds


def text_problems(figure: Figure, drawn: bool = False) -> list[str]:
    """A sentence for each text that is under 6 pt, is cut off, or overlaps another.

    Args:
        figure: Any matplotlib figure.
        drawn: Whether it has just been drawn at its own dpi, so that this need not do so.
    """
    if not drawn:
        figure.draw_without_rendering()
    slack, texts = _SLACK * figure.dpi / 72, list(dict.fromkeys(_texts(figure)))
    boxes = [Text.get_window_extent(text).padded(-slack) for text in texts]
    problems = ["the text leaves no room for the axes"] * getattr(figure, "cramped", False)
    for text, box in zip(texts, boxes, strict=True):
        if (size := text.get_fontproperties().get_size()) < SMALLEST_TEXT - 0.005:
            problems.append(f"{_quoted(text)} is {size:.3g} pt, under {SMALLEST_TEXT:g}")
        frames = [figure.bbox, text.get_clip_box() if text.get_clip_on() else None]
        if any(frame is not None and not _within(box, frame) for frame in frames):
            problems.append(f"{_quoted(text)} is cut off")
    for legend in figure.findobj(Legend):
        box = legend.get_window_extent().padded(-2 * slack)
        if legend.axes is None and any(box.overlaps(ax.bbox) for ax in figure.axes):
            problems.append("the legend covers a panel")
    if texts:
        lows, highs = np.array([box.get_points() for box in boxes]).transpose(1, 0, 2)
        before = (lows[:, None] < highs[None]).all(-1)
        for one, other in np.argwhere(np.triu(before & before.T, 1)):
            outlines = [_outline(texts[index], boxes[index], slack) for index in (one, other)]
            if outlines[0].intersects_path(outlines[1]):
                problems.append(f"{_quoted(texts[one])} overlaps {_quoted(texts[other])}")
    return list(dict.fromkeys(problems))


def _texts(artist: Artist) -> Iterator[Text]:
    if not artist.get_visible():
        return
    if isinstance(artist, Text):
        # An annotation whose point is out of view is not drawn, and has this extent.
        hidden = isinstance(artist, Annotation) and artist.get_window_extent().bounds == _NOWHERE
        if artist.get_text().strip() and not hidden:
            yield artist
    elif isinstance(artist, Axis):
        for text in (artist.label, artist.offsetText, *shown_ticks(artist)):
            yield from _texts(text)
    else:
        for child in artist.get_children():
            if not (isinstance(child, Axis) and isinstance(artist, Axes) and not artist.axison):
                yield from _texts(child)


def _within(box: Bbox, frame: BboxBase) -> bool:
    return bool(frame.contains(*box.min) and frame.contains(*box.max))


def _outline(text: Text, box: Bbox, slack: float) -> Path:
    """Slanted text fills little of its upright box."""
    angle = text.get_rotation()
    if angle % 90:
        text.set_rotation(0)
        size = Text.get_window_extent(text).padded(-slack).size
        text.set_rotation(angle)
    else:
        angle, size = 0, box.size
    shape = Affine2D().translate(-0.5, -0.5).scale(*size).rotate_deg(angle)
    return Path.unit_rectangle().transformed(shape.translate(*box.get_points().mean(axis=0)))


def _quoted(text: Text) -> str:
    words = " ".join(text.get_text().split())
    return repr(words if len(words) <= 40 else f"{words[:37]}...")
