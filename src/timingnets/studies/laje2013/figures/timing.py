"""How long an interval can be timed, and how precisely."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from timingnets.errors import InputError
from timingnets.figures.drawing import Drawing, Request
from timingnets.figures.kinds import figure_kind
from timingnets.figures.measure import draw_estimates
from timingnets.figures.panels import tidy
from timingnets.figures.style import BLACK, GUIDE
from timingnets.figures.words import diverged_note, label, runs_text
from timingnets.measures.runs import sound
from timingnets.measures.uncertainty import bootstrap
from timingnets.studies.laje2013.figures.shared import stages

# Mean R² by interval in seconds, read from Fig 3 of Vitay, ReScience 2(1), 2016.
_VITAY = {0.25: 1, 0.5: 1, 1: 1, 2: 0.99, 3: 0.99, 4: 0.86, 5: 0.36, 6: 0.19, 7: 0.04, 8: 0.14}
_GROWTHS = {"Weber's law": (1, GUIDE["linestyle"]), "Square root": (0.5, ":")}
_BEHIND: dict[str, Any] = {"color": BLACK, "marker": "s", "ms": 2, "lw": 0.5, "zorder": 1}
_WIDEST_GAP_S = 2
_NOTE = "From the mean of {}, with 95% intervals. Small dots are single runs."


def _draw_networks(
    ax: Axes, values: xr.DataArray, x: str, name: str, colour: str | None, joined: bool = True
) -> xr.Dataset:
    summary = bootstrap(values).as_dataset().assign(run=values).dropna(x, how="all")
    draw_estimates(ax, summary, x, band=joined, color=colour, label=name, ls="-" * joined)
    if not joined:
        ax.vlines(summary[x], summary["low"], summary["high"], color=ax.lines[-1].get_color())
    dots: dict[str, Any] = {"color": ax.lines[-1].get_color(), "alpha": 0.5, "markeredgewidth": 0}
    ax.plot(summary[x], summary["run"].transpose(x, ...), ".", **dots)
    return summary.reset_coords(drop=True)


@figure_kind("laje2013.capacity")
def capacity(request: Request) -> Drawing:
    """R² against the interval, beside the values of Vitay's replication."""
    runs = request.runs
    if "interval_ms" not in runs.dims:
        raise InputError("the experiment needs a grid over `interval_ms`")
    ax, tables = request.place.subplots(), []
    for name, colour, stage in stages(runs, "r_squared", "the protocol `timing`", "interval_ms"):
        scores = sound(stage, "r_squared").rename(interval_ms="interval_s")
        scores = scores.assign_coords(interval_s=scores["interval_s"] / 1000)
        # A line across a wide gap would suggest where timing fails.
        joined = bool(np.diff(np.sort(scores["interval_s"])).max(initial=0) <= _WIDEST_GAP_S)
        summary = _draw_networks(ax, scores, "interval_s", name, colour, joined)
        tables.append(tidy(summary, stage=name))
    theirs = pd.DataFrame(
        {"stage": "Vitay 2016", "interval_s": [*_VITAY], "value": _VITAY.values()}
    )
    ax.plot(*zip(*_VITAY.items(), strict=True), label="Vitay 2016", **_BEHIND)
    ax.set(xlabel="Interval (s)", ylabel=label(runs["r_squared"]), ylim=(-0.03, 1.05))
    request.place.legend()
    return Drawing(
        pd.concat([*tables, theirs]), _NOTE.format(runs_text(runs)) + diverged_note(runs)
    )


@figure_kind("laje2013.spread")
def spread(request: Request) -> Drawing:
    """The s.d. of each output's peak time against its target, beside two laws of growth."""
    runs = request.runs
    ax, tables = request.place.subplots(), []
    ax.set(xscale="log", yscale="log")
    for name, colour, stage in stages(runs, "peak_spread", "`peak_times_ms`"):
        summary = _draw_networks(ax, sound(stage, "peak_spread"), "peak", name, colour)
        tables.append(tidy(summary, stage=name))
    times, means = summary["peak"].values, summary["value"].values
    if len(times):
        for name, (power, dashes) in _GROWTHS.items():
            law = means[0] * np.power(times / times[0], power)
            ax.plot(times, law, label=name, **GUIDE | {"linestyle": dashes, "color": BLACK})
    ax.set(xlabel=label(runs["peak"]), ylabel="Spread of the peak (s.d., ms)")
    request.place.legend()
    note = _NOTE.format(runs_text(runs)) + " Both laws start from the earliest peak."
    missed = 1 - float(sound(runs, "peak_hits").mean())
    note += f" Peaks more than 100 ms from their target are left out ({missed:.1%} of them)."
    return Drawing(pd.concat(tables), note + diverged_note(runs))
