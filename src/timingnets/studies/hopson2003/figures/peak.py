"""The timing net in the peak procedure, where the general kinds fall short."""

from typing import Any

import pandas as pd
import xarray as xr

from timingnets.figures.curves import draw_band, mean_and_spread
from timingnets.figures.drawing import Drawing, Request
from timingnets.figures.kinds import figure_kind
from timingnets.figures.measure import draw_estimates
from timingnets.figures.panels import MOST_COLUMNS, facets, label_outer, tidy
from timingnets.figures.requirements import needs
from timingnets.figures.style import BLACK, GREY, GUIDE, ORANGE, PURPLE
from timingnets.figures.words import diverged_note, label, runs_text
from timingnets.measures.procedures import summed_input_weight
from timingnets.measures.runs import grid_axes, parameter_of, sound
from timingnets.measures.uncertainty import bootstrap

_WEIGHT_LINES = {"Marker": (GREY, "--"), "Background": (GREY, ":"), "Their sum": (BLACK, "-")}
_PROBES = {
    "response_after_food": "After food",
    "response_after_probe": "After a probe",
    "response_frozen": "Learning off",
}


@figure_kind("timing_net.input_weights")
def input_weights(request: Request) -> Drawing:
    """The size of the learned input-to-hidden weights, and of their sum, against the interval."""
    runs = needs(request.runs, "output_weights", "timing_net in the procedure `peak`")
    each = abs(sound(runs, "input_weights")).mean("node")
    sizes = [each.sel(input=name, drop=True) for name in ("marker", "background")]
    size = xr.concat([*sizes, summed_input_weight(runs)], pd.Index(_WEIGHT_LINES, name="weights"))
    summary = bootstrap(size).as_dataset()
    parts = facets(request.place, summary, [axis for axis in grid_axes(runs) if axis != "interval"])
    for ax, part in parts:
        ax.set(xscale="log", yscale="log")
        for name, (colour, dashes) in _WEIGHT_LINES.items():
            style: dict[str, Any] = {"color": colour, "linestyle": dashes, "marker": ""}
            draw_estimates(ax, part.sel(weights=name), "interval", label=name, **style)
    label_outer([ax for ax, _ in parts], label(runs["interval"]), "Mean size of input weights")
    request.place.legend(title="")
    note = f"Mean of {runs_text(runs)} after training, with 95% intervals."
    return Drawing(tidy(summary), note + diverged_note(runs))


@figure_kind("timing_net.previous_trial")
def previous_trial(request: Request) -> Drawing:
    """Late probes by the type of the trial before them, and any probe with learning off."""
    runs = needs(request.runs, "response_after_probe", "the procedure `peak`")
    kinds = {text: name for name, text in _PROBES.items() if name in runs}
    curves = [mean_and_spread(runs, name, standard_error=True) for name in kinds.values()]
    summary = xr.concat(curves, pd.Index(list(kinds), name="probes"))
    summary.coords["relative_time"] = summary["step"] / parameter_of(runs, "interval")
    axes = grid_axes(runs)
    alone = [axis for axis in axes if runs.sizes[axis] == 1]
    summary, axes = summary.squeeze(alone), [axis for axis in axes if axis not in alone]
    columns = runs.sizes[axes[-1]] if axes and runs.sizes[axes[-1]] <= MOST_COLUMNS else None
    parts = facets(request.place, summary, axes, columns=columns)
    for ax, part in parts:
        for text, colour in zip(kinds, (BLACK, ORANGE, PURPLE), strict=False):
            curve = part.sel(probes=text)
            draw_band(ax, curve["relative_time"], curve, color=colour, label=text)
        ax.axvline(1, **GUIDE)
        ax.margins(x=0)
    label_outer([ax for ax, _ in parts], "Time / interval", "Response")
    request.place.legend(title="")
    note = f"Mean of {runs_text(runs)}; bands are ±1 standard error."
    return Drawing(tidy(summary), note + diverged_note(runs))
