"""Any trial model in DRL, the switch task and free-operant psychophysics."""

from collections.abc import Callable
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from timingnets.errors import InputError
from timingnets.figures.curves import draw_band, mean_and_spread
from timingnets.figures.drawing import Drawing, Request
from timingnets.figures.kinds import figure_kind
from timingnets.figures.panels import BANDED_LINES, facets, label_outer, tidy
from timingnets.figures.style import GUIDE, colours
from timingnets.figures.words import diverged_note, runs_text, settings_at
from timingnets.measures.runs import grid_axes, parameter_of, points_of
from timingnets.trials.lookup import SELECTORS

_SHOWN_INTERVALS = 3


@figure_kind("operant.waits")
def waits(request: Request) -> Drawing:
    """The cumulative share of waits in `drl`, against time in intervals."""
    runs = _having(request.runs, "waits", "drl")
    interval = xr.DataArray(parameter_of(runs, "interval"))
    runs = runs.sel(step=slice(_SHOWN_INTERVALS * int(interval.max())))
    so_far, times = runs["waits"].cumsum("step", skipna=False), runs["step"] / interval
    drawing, axes = _draw(request, runs, so_far, times, lambda _: [1])
    for ax in axes:
        ax.set_xlim(0, _SHOWN_INTERVALS)
    label_outer(axes, "Wait / interval", "Cumulative share of waits")
    return _noted(drawing, runs, "Waits from the dashed line on are fed.")


@figure_kind("operant.switches")
def switches(request: Request) -> Drawing:
    """The share of long trials in `switch` in which the first lever has been left for good."""
    runs = _having(request.runs, "switches", "switch")
    so_far = runs["switches"].cumsum("step", skipna=False)
    drawing, axes = _draw(request, runs, so_far, runs["step"], _values_of("short", "long"))
    label_outer(axes, "Time (steps)", "Cumulative share of switches")
    return _noted(drawing, runs, "Dashed lines mark the times at which the two levers pay.")


@figure_kind("operant.right_share")
def right_share(request: Request) -> Drawing:
    """The right lever's share of responses over the time of a trial of `free_operant`."""
    runs = _having(request.runs, "right_share", "free_operant")

    def middle(part: xr.Dataset) -> Any:
        return _values_of("trial_length")(part) // 2 + 0.5

    drawing, axes = _draw(request, runs, runs["right_share"], runs["step"], middle)
    label_outer(axes, "Time (steps)", "Right lever's share")
    return _noted(drawing, runs, "The left lever pays before the dashed line, and the right after.")


def _having(runs: xr.Dataset, variable: str, procedure: str) -> xr.Dataset:
    if variable not in runs:
        raise InputError(f"the experiment has no `{variable}`; it needs `protocol: {procedure}`")
    return runs


def _values_of(*names: str) -> Callable[[xr.Dataset], Any]:
    return lambda part: np.unique(np.hstack([np.ravel(parameter_of(part, n)) for n in names]))


def _draw(
    request: Request,
    runs: xr.Dataset,
    shares: xr.DataArray,
    times: xr.DataArray,
    marks: Callable[[xr.Dataset], Any],
) -> tuple[Drawing, list[Axes]]:
    """A panel for each model, and a line for each point of the grid's other axes."""
    curves = mean_and_spread(runs.assign(share=shares), "share")
    data = curves.assign(time=times).assign_coords(runs.coords).assign_attrs(runs.attrs)
    models = [axis for axis in grid_axes(runs) if axis in ("model", *SELECTORS)]
    others = [axis for axis in grid_axes(runs) if axis not in models]
    if (count := int(np.prod([runs.sizes[axis] for axis in others]))) > BANDED_LINES:
        raise InputError(f"{count:,} lines are too many for a panel; choose some with `at`")
    parts = facets(request.place, data, models)
    for ax, part in parts:
        hues = colours(count, ordered=len(others) == 1)
        for curve, colour in zip(points_of(part, others), hues, strict=True):
            name = "; ".join(settings_at(curve, others))
            draw_band(ax, curve["time"], curve, color=colour, label=name)
        for mark in marks(part):
            ax.axvline(mark, **GUIDE)
        ax.set(xmargin=0, ylim=(-0.03, 1.03))
    if others:
        request.place.legend()
    return Drawing(tidy(curves)), [ax for ax, _ in parts]


def _noted(drawing: Drawing, runs: xr.Dataset, guides: str) -> Drawing:
    note = (
        f"Mean of {runs_text(runs)}, in the later half of their trials; bands are ±1 s.d. {guides}"
    )
    if "timed_out" in runs and (count := int(runs["timed_out"].sum())):
        note += f" {count:,} trials ended for want of a response."
    return Drawing(drawing.table, note + diverged_note(runs))
