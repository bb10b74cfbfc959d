"""Where a kind draws: a whole figure, one cell of a composite, or a caller's own axes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.figure import Figure, SubFigure
from matplotlib.gridspec import GridSpec, SubplotSpec

from timingnets.config.figure import COLUMN, PAGE
from timingnets.figures.style import text_scale

_UNDER_AXES = 10  # mm, for ticks and a label


@dataclass
class LegendKey:
    """A legend that has no position yet."""

    entries: dict[str, Artist]  # by label
    title: str = ""


@dataclass
class Place:
    """Lengths are in mm. `width` is None until the user, a composite or the kind has set it."""

    figure: Figure | SubFigure
    width: float | None = None
    height: float | None = None
    spec: SubplotSpec | None = None  # the part of `figure` that is ours, if not all of it
    given: Axes | None = None  # the caller's, which fill `spec`
    axes: list[Axes] = field(default_factory=list)  # all but colour bars, once the kind has drawn
    lettered: Sequence[Axes] | None = None  # a kind may choose the axes that get letters
    key: LegendKey | None = None
    position: str = "auto"  # of `key`
    earlier: set[Artist] = field(default_factory=set)  # what the caller had drawn in `given`
    chosen: set[Artist] = field(default_factory=set)  # marks whose colour the user gave
    parts: list["Place"] = field(default_factory=list)  # of a composite
    parts_grid: GridSpec | None = None
    cell: tuple[tuple[float, float], ...] = ()  # a part's left and bottom, and its right and top

    def grid(
        self,
        rows: int = 1,
        columns: int = 1,
        *,
        width: float | None = None,
        height: float | None = None,
        **ratios: Any,
    ) -> Any:
        """Divide the place, as a GridSpec. Call this or `subplots` once; cells can be divided.

        Args:
            rows, columns: How many cells.
            width: The width to take if none is set; by default a column for one cell, or a page.
            height: The height that the cells need; by default what suits their width.
            ratios: matplotlib's `width_ratios` and `height_ratios`.
        """
        self.width = self.width or width or (COLUMN if rows * columns == 1 else PAGE)
        each = float(np.clip(0.6 * self.width / columns, 33 * text_scale(), 48 * text_scale()))
        self.height = height or _UNDER_AXES * text_scale() + rows * each
        if self.given is not None:
            self.given.remove()
            self.given = None
        if self.spec is not None:
            return self.spec.subgridspec(rows, columns, **ratios)
        return self.figure.add_gridspec(rows, columns, **ratios)

    def subplots(
        self,
        rows: int = 1,
        columns: int = 1,
        *,
        sharex: Any = False,
        sharey: Any = False,
        squeeze: bool = True,
        **options: Any,
    ) -> Any:
        """Axes, as matplotlib's `subplots` gives them. `options` go to `grid`."""
        if self.given is not None and rows * columns == 1:
            return self.given if squeeze else np.array([[self.given]])
        grid = self.grid(rows, columns, **options)
        return grid.subplots(sharex=sharex, sharey=sharey, squeeze=squeeze)

    def legend(
        self,
        handles: Iterable[Artist] | None = None,
        labels: Iterable[str] | None = None,
        title: str = "",
    ) -> None:
        """Ask for one legend beside the axes; by default of all that is labelled in them."""
        handles = list(handles or ())
        names = (str(handle.get_label()) for handle in handles) if labels is None else labels
        self.key = LegendKey(dict(zip(names, handles, strict=True)), title)

    def colorbar(
        self, scale: ScalarMappable, axes: Axes | Iterable[Axes], label: str, **options: Any
    ) -> Colorbar:
        beside = axes if isinstance(axes, Axes) else list(axes)
        options.setdefault("pad", 0.03)
        bar = self.figure.colorbar(scale, ax=beside, label=label, **options)
        bar.outline.set_visible(False)
        return bar
