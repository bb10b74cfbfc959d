"""The timing net in the peak procedure, where the general kinds fall short."""

from typing import Any

import pandas as pd
import xarray as xr

from timingnets.figures.curves import draw_band, mean_and_spread, silent_note
from timingnets.figures.drawing import Drawing, Request
from timingnets.figures.kinds import figure_kind
from timingnets.figures.measure import draw_estimates
from timingnets.figures.panels import MOST_COLUMNS, facets, label_outer, tidy
from timingnets.figures.requirements import needs
from timingnets.figures.style import BLACK, GREY, GUIDE, ORANGE, PURPLE
from timingnets.figures.words import diverged_note, label, runs_text
from timingnets.measures.procedures import marker_inputs, summed_input_weight
from timingnets.measures.runs import grid_axes, parameter_of
from timingnets.measures.scalar_range import alive, probe_curves
from timingnets.measures.uncertainty import bootstrap

_WEIGHT_LINES = {"Marker": (GREY, "--"), "Background": (GREY, ":"), "Their sum": (BLACK, "-")}
_SINGLE_NETS = 24
_PROBES = {
    "response_after_food": "After food",
    "response_after_probe": "After a probe",
    "response_frozen": "Learning off",
}


@figure_kind("timing_net.input_weights")
def input_weights(request: Request) -> Drawing:
    """What a hidden node gets from each learned weight, and from both, against the interval."""
    runs = needs(request.runs, "output_weights", "timing_net in the procedure `peak`")
    each = abs(marker_inputs(runs)).mean("node")
    sizes = [each.sel(input=name, drop=True) for name in ("marker", "background")]
    size = xr.concat([*sizes, summed_input_weight(runs)], pd.Index(_WEIGHT_LINES, name="weights"))
    summary = bootstrap(size).as_dataset()
    parts = facets(request.place, summary, [axis for axis in grid_axes(runs) if axis != "interval"])
    for ax, part in parts:
        ax.set(xscale="log", yscale="log")
        for name, (colour, dashes) in _WEIGHT_LINES.items():
            style: dict[str, Any] = {"color": colour, "linestyle": dashes, "marker": ""}
            draw_estimates(ax, part.sel(weights=name), "interval", label=name, **style)
    label_outer([ax for ax, _ in parts], label(runs["interval"]), "Mean size of a node's input")
    request.place.legend(title="")
    note = f"Mean of {runs_text(runs)} after training, with 95% intervals."
    return Drawing(tidy(summary), note + diverged_note(runs))


@figure_kind("timing_net.single_nets")
def single_nets(request: Request) -> Drawing:
    """Single runs' curves under their mean, with learning off if they have such a probe."""
    runs = needs(request.runs, "response_after_probe", "the procedure `peak`")
    variable = "response_frozen" if "response_frozen" in runs else "response"
    each = probe_curves(runs, variable)
    data = xr.Dataset({"value": each, "alive": alive(each)})
    axes = grid_axes(runs)
    columns = runs.sizes[axes[-1]] if axes and runs.sizes[axes[-1]] <= MOST_COLUMNS else None
    parts = facets(request.place, data, axes, columns=columns, sharey=False)
    for ax, part in parts:
        times = part["step"] / part["interval"]
        shown = part["value"].isel(replicate=slice(_SINGLE_NETS)).T
        ax.plot(times, shown, color=GREY, linewidth=0.4, alpha=0.6)
        ax.plot(times, part["value"].mean("replicate"), color=BLACK)
        ax.axvline(1, **GUIDE)
        share = f"{float(part['alive'].mean()):.0%} alive"
        ax.set(title="\n".join(filter(None, (ax.get_title(), share))), xmargin=0, ylim=(0, None))
    label_outer([ax for ax, _ in parts], "Time / interval", "Response")
    probes = "one last probe with learning off" if variable != "response" else "late probes"
    note = (
        f"The response in {probes}. Grey lines are the first {shown.sizes['replicate']} runs, and"
        f" the black line is the mean of {runs_text(runs)}."
    )
    table = tidy(data.isel(replicate=slice(_SINGLE_NETS)))
    return Drawing(table, note + silent_note(runs) + diverged_note(runs))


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
    parts = facets(request.place, summary, axes, columns=columns, sharey=False)
    for ax, part in parts:
        for text, colour in zip(kinds, (BLACK, ORANGE, PURPLE), strict=False):
            curve = part.sel(probes=text)
            draw_band(ax, curve["relative_time"], curve, color=colour, label=text)
        ax.axvline(1, **GUIDE)
        ax.margins(x=0)
    label_outer([ax for ax, _ in parts], "Time / interval", "Response")
    request.place.legend(title="")
    note = f"Mean of {runs_text(runs)}; bands are ±1 standard error."
    return Drawing(tidy(summary), note + silent_note(runs) + diverged_note(runs))
