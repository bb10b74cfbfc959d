"""The timing net on a user's own schedule."""

import pandas as pd

from timingnets.figures.curves import draw_band, mean_and_spread, silent_note
from timingnets.figures.drawing import Drawing, Request
from timingnets.figures.kinds import figure_kind
from timingnets.figures.panels import label_outer, panels, tidy
from timingnets.figures.procedures.nets import colours_for, split_nets
from timingnets.figures.words import diverged_note, label, runs_text


@figure_kind("timing_net.schedule")
def schedule(request: Request) -> Drawing:
    """The mean response, in a panel for each phase and each trial type that occurs in it."""
    runs = request.runs
    parts = split_nets(runs)
    nets = {name: mean_and_spread(net, "response") for name, net in parts.items()}
    counts = runs["trial_count"].sum(runs["trial_count"].dims[:-2]).to_series()
    cells = counts.index[counts > 0]
    axes = panels(request.place, len(cells), sharey=True)
    for ax, (phase, kind) in zip(axes, cells, strict=True):
        for (name, net), colour in zip(nets.items(), colours_for(parts.values()), strict=True):
            curve = net.sel(phase=phase, trial_type=kind)
            draw_band(ax, runs["step"], curve, color=colour, label=name)
        ax.set(title=f"{phase}: {kind}", xmargin=0)
        ax.tick_params(labelbottom=True)
    label_outer(axes, label(runs["step"]), "Response")
    if len(nets) > 1:
        request.place.legend(axes[0].lines, list(nets))
    table = pd.concat(tidy(net, net=name) for name, net in nets.items())
    note = f"Mean of {runs_text(runs)}; bands are ±1 s.d. across runs."
    return Drawing(table, note + silent_note(runs) + diverged_note(runs))
