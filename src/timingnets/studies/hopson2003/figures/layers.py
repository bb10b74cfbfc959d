"""Fig 2.3: a diagram of one trained net, with the activations that it reaches."""

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from timingnets.figures.drawing import Drawing, Request
from timingnets.figures.kinds import figure_kind
from timingnets.figures.panels import tidy
from timingnets.figures.requirements import needs
from timingnets.figures.style import BLACK, BLUE, DIVERGING, GREY, GUIDE, RED, STANDARD
from timingnets.figures.words import label
from timingnets.measures.runs import grid_axes, parameter_of

_MOMENTS = (0.25, 1.0, 2.0)  # in intervals


@figure_kind("timing_net.layers")
def layers(request: Request) -> Drawing:
    """One trained net's nodes and weights, at three moments of a probe and throughout it."""
    runs = needs(request.runs, "hidden_activation", "timing_net with `record_activations: true`")
    run = runs.isel(dict.fromkeys([*grid_axes(runs), "replicate"], 0)).compute()
    run = run.isel(node=run["output_weights"].notnull(), step=run["output_activation"].notnull())
    interval = int(parameter_of(run, "interval"))
    hidden, response = run["hidden_activation"], run["output_activation"].clip(min=0)
    rows = request.place.grid(2, height_ratios=(1.1, 1), height=92)
    diagrams = rows[0].subgridspec(1, len(_MOMENTS)).subplots()
    courses = rows[1].subgridspec(1, 2).subplots()
    shade = ScalarMappable(Normalize(-1, 1), DIVERGING)
    for ax, moment in zip(diagrams, _MOMENTS, strict=True):
        step = int(np.clip(round(moment * interval), 1, run.sizes["step"]))
        inputs = np.array([1.0, parameter_of(run, "background")])
        relative = [
            (part / abs(part).max()).fillna(0).sel(step=step) for part in (hidden, response)
        ]
        _diagram(ax, run, [inputs, *(np.atleast_1d(layer.values) for layer in relative)], shade)
        ax.set_title(f"Step {step}")
        for course in courses:
            course.axvline(step, **GUIDE)
    diagrams[0].set_yticks(range(3), ["Input", "Hidden", "Output"])
    request.place.colorbar(shade, diagrams, "Activation / layer's largest", shrink=0.9)
    courses[0].plot(run["step"], hidden, color=GREY, linewidth=0.9)
    courses[0].set(xlabel=label(run["step"]), ylabel="Hidden activation", xmargin=0)
    courses[1].plot(run["step"], response, **STANDARD)
    courses[1].set(xlabel=label(run["step"]), ylabel="Response", xmargin=0)
    parts = [hidden, response.rename("response"), run["input_weights"], run["output_weights"]]
    table = pd.concat(tidy(part.rename("value"), quantity=part.name) for part in parts)
    note = f"The first run, trained at {interval} steps. Red is positive, and blue negative."
    return Drawing(table, note)


def _diagram(ax: Axes, run: xr.Dataset, levels: list[np.ndarray], shade: ScalarMappable) -> None:
    places = [np.array([0.2, 0.8]), np.linspace(0, 1, run.sizes["node"]), np.array([0.5])]
    weights = run["input_weights"].values, run["output_weights"].values[:, None]
    for height, matrix in enumerate(weights):
        for (i, j), weight in np.ndenumerate(matrix / np.abs(matrix).max()):
            ends = (places[height][i], places[height + 1][j]), (height, height + 1)
            ax.plot(*ends, color=RED if weight > 0 else BLUE, linewidth=0.2 + 1.6 * abs(weight))
    for height, (x, level) in enumerate(zip(places, levels, strict=True)):
        faces = shade.to_rgba(level)
        ax.scatter(x, np.full(len(x), height), 85, faces, edgecolors=BLACK, lw=0.6, zorder=3)
    ax.set(xlim=(-0.08, 1.08), ylim=(-0.2, 2.2), yticks=[])
    ax.set_xticks(places[0], ["Marker", "Background"])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
