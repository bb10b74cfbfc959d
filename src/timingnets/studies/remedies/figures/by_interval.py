"""The scalar test's measures of each net, against the interval."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.ticker import MaxNLocator

from timingnets.config.figure import MAX_PANELS
from timingnets.errors import InputError
from timingnets.figures.drawing import Drawing, Request
from timingnets.figures.kinds import figure_kind
from timingnets.figures.measure import draw_estimates
from timingnets.figures.panels import label_outer, panels, tidy
from timingnets.figures.procedures.nets import colours_for
from timingnets.figures.style import BAND, GREY, GUIDE, colours
from timingnets.figures.words import diverged_note, runs_text
from timingnets.measures import scalar_range as scalar
from timingnets.measures.curves import normalised
from timingnets.measures.uncertainty import bootstrap
from timingnets.studies.remedies.figures.sweeps import INTERVAL, sweeps

_REFERENCE = 60  # steps: the chapter's standard interval
_RESAMPLES = 200
_MOST_OVERLAYS = 8
_ALLOWED: dict[str, Any] = {"color": GREY, "zorder": 0, **BAND}
_MARKERS = "os^Dv<>p"  # so that lines which coincide can still be told apart
_PEAK, _SUPERPOSITION = "Peak time / interval", "Superposition"
Statistic = Callable[[xr.Dataset], xr.DataArray]


@figure_kind("timing_net.remedies")
def remedies(request: Request) -> Drawing:
    """Each net's curves overlaid, above their peak times and superposition against the interval."""
    nets = sweeps(request, _MOST_OVERLAYS)
    columns = min(len(nets), 3 if len(nets) <= 6 else 4)
    rows = -(-len(nets) // columns)
    halves = request.place.grid(2, 1, height_ratios=(0.62 * rows, 1), height=62 + 36 * rows)
    cells = halves[0].subgridspec(rows, columns).subplots(sharex=True, sharey=True, squeeze=False)
    overlays, summaries = list(cells.flat), halves[1].subgridspec(1, 2).subplots()
    intervals = np.concatenate([net["interval"].values for net in nets.values()])
    scale = LogNorm(intervals.min() / 1.01, intervals.max() * 1.01)
    shade, tables = ScalarMappable(scale, ListedColormap(colours(256))), []
    for (name, net), ax in zip(nets.items(), overlays, strict=False):
        curves = normalised(net["response"].mean("replicate"), scalar.RELATIVE_TIME)
        times = curves[scalar.RELATIVE_TIME]
        curves = curves.where(times * curves["interval"] >= 1)  # from the first step
        for curve in curves:
            ax.plot(times, curve, color=shade.to_rgba(curve["interval"].item()), linewidth=0.8)
        ax.axvline(1, **GUIDE)
        ax.set(title=name, xlim=(0, float(times[-1])), ylim=(0, 1.05))
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        tables.append(tidy(curves.rename("value"), net=name, quantity="Response / peak"))
    for ax in overlays[len(nets) :]:
        ax.remove()
    for index, ax in enumerate(overlays := overlays[: len(nets)]):
        ax.set_xlabel("Time / interval" if index + columns >= len(nets) else "")
        ax.set_ylabel("" if index % columns else "Response / peak")
    request.place.colorbar(shade, overlays, INTERVAL, aspect=30)
    measures, hues = _measures(_reference(nets)), colours_for(nets.values())
    for ax, quantity in zip(summaries, (_PEAK, _SUPERPOSITION), strict=True):
        tables += _against_interval(ax, nets, hues, quantity, measures[quantity])
        ax.set_xlabel(INTERVAL)
    summaries[0].set_yscale("log")
    summaries[0].legend(loc="lower left")
    peaks = np.concatenate(
        [net["response"].mean("replicate").max(scalar.RELATIVE_TIME) for net in nets.values()]
    )
    note = f" Before dividing, the peaks were {np.nanmin(peaks):.2g} to {np.nanmax(peaks):.2g}."
    return Drawing(pd.concat(tables), _measures_note(request, nets) + note)


@figure_kind("timing_net.target")
def target(request: Request) -> Drawing:
    """Each measure of the curve against the interval, with the scalar test's limits."""
    nets, tables = sweeps(request, MAX_PANELS), []
    measures = _measures(_reference(nets))
    axes = panels(request.place, len(measures), sharex=True)
    label_outer(axes, INTERVAL, "")
    for ax, (quantity, statistic) in zip(axes, measures.items(), strict=True):
        tables += _against_interval(ax, nets, colours(len(nets)), quantity, statistic)
        ax.set_ylim(bottom=-0.04 * ax.get_ylim()[1])  # room for markers at 0
    request.place.legend(title="")
    return Drawing(pd.concat(tables), _measures_note(request, nets))


def _measures(reference: int) -> dict[str, Statistic]:
    of_response: dict[str, Callable[[xr.DataArray], xr.DataArray]] = {
        _PEAK: lambda mean: scalar.peak_step(mean) / mean["interval"],
        "Width / interval": scalar.relative_width,
        _SUPERPOSITION: partial(scalar.superposition_with, reference=reference),
        "First quarter / peak": scalar.early_level,
        "At 3 intervals / peak": scalar.tail_level,
    }
    return {
        **{name: partial(_of_response, measure) for name, measure in of_response.items()},
        "Peak kept after a probe": scalar.kept_after_probe,
    }


def _of_response(measure: Callable[[xr.DataArray], xr.DataArray], mean: xr.Dataset) -> xr.DataArray:
    return measure(mean["response"])


def _against_interval(
    ax: Axes, nets: dict[str, xr.Dataset], hues: list[Any], quantity: str, statistic: Statistic
) -> list[pd.DataFrame]:
    ax.set(xscale="log", ylabel=quantity)
    tables = []
    for index, ((name, net), colour) in enumerate(zip(nets.items(), hues, strict=True)):
        sample = net if statistic is scalar.kept_after_probe else net[["response"]]
        points = bootstrap(sample, statistic, resamples=_RESAMPLES).as_dataset()
        marker: dict[str, Any] = {
            "marker": _MARKERS[index % len(_MARKERS)],
            "markerfacecolor": "none",
        }
        draw_estimates(ax, points, "interval", color=colour, label=name, linewidth=0.8, **marker)
        tables.append(tidy(points, net=name, quantity=quantity))
    if quantity == _PEAK:
        tested = pd.concat(tables)["interval"]
        interval = xr.DataArray(np.geomspace(tested.min(), tested.max()) if len(tested) else [])
        share = scalar.peak_slack(interval) / interval
        ax.fill_between(interval, (1 - share).clip(min=0.5), 1 + share, **_ALLOWED)
    elif quantity == _SUPERPOSITION:
        ax.axhspan(0, scalar.SUPERPOSITION, **_ALLOWED)
    return tables


def _measures_note(request: Request, nets: dict[str, xr.Dataset]) -> str:
    return (
        f"From means of {runs_text(*request.stores.values())}, with 95% intervals."
        f" Superposition is that of each curve with the same net's at {_reference(nets)} steps."
        " Grey bands are the scalar test's limits. A curve with no peak or width has no point."
    ) + diverged_note(*request.stores.values())


def _reference(nets: dict[str, xr.Dataset]) -> int:
    shared = set.intersection(*(set(runs["interval"].values.tolist()) for runs in nets.values()))
    if not shared:
        raise InputError("the nets have no interval in common, at which to compare their curves")
    return int(min(shared, key=lambda interval: abs(np.log(interval / _REFERENCE))))
