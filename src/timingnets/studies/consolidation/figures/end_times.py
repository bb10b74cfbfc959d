"""When activity ends after training: against the reward time, and across sweeps."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from timingnets.errors import InputError
from timingnets.figures.drawing import Drawing, Request, RequestFor
from timingnets.figures.kinds import figure_kind
from timingnets.figures.options import WithLog
from timingnets.figures.panels import label_outer
from timingnets.figures.style import GREY, GUIDE, small
from timingnets.figures.words import label, text_of
from timingnets.measures.runs import grid_axes, parameter_of
from timingnets.studies.consolidation.figures.layout import (
    END_TIME,
    all_rewards,
    by_reward,
    log_x,
    panel_each,
    parts_of,
    runaway_note,
    runs_of,
)

_AS_TRIANGLES = "shown as triangles at the trial's end"


def draw_ends(ax: Axes, x: Any, runs: xr.Dataset, unit: Any = 1, **style: Any) -> None:
    """A dot for each run's end time, and a triangle at the trial's end if it ran away."""
    limit = xr.DataArray(parameter_of(runs, "trial_ms")) / unit
    ends, limit, x = (a.values.ravel() for a in xr.broadcast(runs["end_time"] / unit, limit, x))
    style = {"linestyle": "", "alpha": 0.6, "markeredgewidth": 0, "markersize": 4.5, **style}
    ax.plot(x, np.where(np.isinf(ends), np.nan, ends), marker="o", **style)
    del style["label"]
    ax.plot(x[np.isinf(ends)], limit[np.isinf(ends)], marker="^", **style)
    if np.isinf(ends).any():
        ax.plot([], [], "^", color=GREY, markeredgewidth=0, markersize=4.5, label="Never ends")


@figure_kind("consolidation.accuracy")
def accuracy(request: Request) -> Drawing:
    """The end time against the reward time, for every cue and run, with its error as an inset."""
    parts = parts_of(request, all_rewards)
    axes = panel_each(request.place, parts, sharey=True)
    tables = []
    for ax, part in zip(axes, parts, strict=True):
        runs = part.runs[["reward_time", "end_time", "untrained_end_time"]].compute()
        reward = runs["reward_time"]
        error = 100 * (runs["end_time"] / reward - 1)
        draw_ends(ax, reward, runs, color=part.colour, label=f"{part.net}, trained")
        untrained = runs.assign(end_time=runs["untrained_end_time"])
        draw_ends(ax, reward, untrained, color=GREY, label="Untrained")
        ax.axline((0, 0), slope=1, **GUIDE)
        ax.set_xlim(left=0)
        inset = ax.inset_axes((0.14, 0.66, 0.29, 0.24))
        inset.plot(
            reward.values.ravel(), error.values.ravel(), ".", color=part.colour, markersize=1.5
        )
        inset.axhline(0, **GUIDE)
        inset.set_title("Error (%)", fontsize=small(), pad=2)
        inset.tick_params(labelsize=small(), length=2, pad=1)
        tables.append(part.table(runs.assign(error_percent=error)))
    axes[0].set_ylim(bottom=0)
    label_outer(axes, label(parts[0].runs["reward_time"]), END_TIME)
    request.place.legend()
    note = f"A dot is one cue in one of {runs_of(request)} for each set of reward times."
    return Drawing(pd.concat(tables), note + runaway_note(request, _AS_TRIANGLES))


@figure_kind("consolidation.trace")
def trace(request: Request) -> Drawing:
    """The end time against the decay time of a weight change, both over the reward time."""
    for name, runs in request.stores.items():
        if "trace_ms" not in grid_axes(runs):
            raise InputError(f"{name} needs a grid over trace_ms")
    parts = parts_of(request, lambda runs: ["trace_ms"])
    axes = panel_each(request.place, parts, sharey=True)
    tables = []
    for ax, part in zip(axes, parts, strict=True):
        for cue, colour, name in by_reward(part):
            cue = cue[["reward_time", "end_time"]].compute().sortby("trace_ms")
            reward = float(cue["reward_time"].max())
            x, median = cue["trace_ms"] / reward, cue["end_time"].median("replicate") / reward
            draw_ends(ax, x, cue, reward, color=colour, label=name)
            ax.plot(x, median.where(median < np.inf), color=colour, linewidth=0.8)
            tables.append(part.table(cue))
        ax.axhline(1, **GUIDE)
        ax.set_xscale("log", base=2)
        ax.xaxis.set_major_formatter(lambda x, _: f"1/{1 / x:g}" if 0 < x < 1 else f"{x:g}")
    axes[0].set_ylim(bottom=0)
    label_outer(axes, "Decay time / reward time", "End time / reward time")
    request.place.legend()
    note = f"A dot is one of {runs_of(request)}, and a line their median."
    return Drawing(pd.concat(tables), note + runaway_note(request, _AS_TRIANGLES))


@figure_kind("consolidation.sweep", WithLog)
def sweep(request: RequestFor[WithLog]) -> Drawing:
    """The end time against each experiment's first axis; further axes split panels."""
    for name, runs in request.stores.items():
        if not grid_axes(runs):
            raise InputError(f"{name} has no grid to sweep along")
    parts = parts_of(request, lambda runs: grid_axes(runs)[:1])
    axes = panel_each(request.place, parts, sharey=True)
    label_outer(axes, "", END_TIME)
    tables = []
    for ax, part in zip(axes, parts, strict=True):
        ax.set_yscale("log" if "y" in request.settings.log else "linear")
        axis = part.runs[grid_axes(part.runs)[0]]
        x = axis
        if axis.dtype.kind not in "if":
            x = axis.copy(data=np.arange(axis.size))
            ax.set_xticks(x, [text_of(value) for value in axis.values])
        elif "x" in request.settings.log:
            log_x(ax, x)
        order = np.argsort(x.values)
        for cue, colour, name in part.cues():
            median = cue["end_time"].compute().median("replicate")
            draw_ends(ax, x, cue, color=colour, label=name)
            ax.plot(x[order], median.where(median < np.inf)[order], color=colour, linewidth=0.8)
            reward = cue["reward_time"].isel(replicate=0)
            ax.plot(x[order], reward[order], **GUIDE | {"color": colour})
            tables.append(part.table(cue[["reward_time", "end_time", "runaway"]]))
        ax.set_xlabel(label(axis))
    if "y" not in request.settings.log:
        axes[0].set_ylim(0, 1.05 * axes[0].get_ylim()[1])
    request.place.legend()
    note = f"A dot is one of {runs_of(request)}, and a line their median. Dashes mark reward."
    return Drawing(pd.concat(tables), note + runaway_note(request, _AS_TRIANGLES))
