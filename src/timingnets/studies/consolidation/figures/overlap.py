"""The task with overlapping cues, under the rule and under its controls."""

import pandas as pd
import xarray as xr

from timingnets.figures.drawing import Drawing, Request
from timingnets.figures.kinds import figure_kind
from timingnets.figures.panels import panels
from timingnets.figures.style import GREY, GUIDE
from timingnets.figures.words import settings_at
from timingnets.measures.runs import parameter_of
from timingnets.studies.consolidation.figures.end_times import draw_ends
from timingnets.studies.consolidation.figures.layout import (
    END_TIME,
    PanelRuns,
    parts_of,
    runaway_note,
    runs_of,
)

_TRACES = {
    "product": "Both\ncells",
    "presynaptic": "Pre\nalone",
    "postsynaptic": "Post\nalone",
    "shuffled": "Shuffled",
    "uniform": "Uniform",
}
_CUES_APART = 0.5  # from the first to the last, in conditions


def _condition(part: PanelRuns) -> str:
    others = [axis for axis in part.axes if axis != "trace"]
    trace = xr.DataArray(parameter_of(part.runs, "trace")).item()
    return "\n".join([_TRACES[trace], *settings_at(part.runs, others)])


@figure_kind("consolidation.overlap")
def overlap(request: Request) -> Drawing:
    """When activity ends, and whose activity it is, for each kind of weight change."""
    parts = parts_of(request, needs="own_share")
    ends, shares = panels(request.place, 2, 2)
    tables = []
    for place, part in enumerate(parts):
        count = part.runs.sizes["cue"]
        for index, (cue, colour, name) in enumerate(part.cues()):
            x = xr.DataArray(place + _CUES_APART * (index - (count - 1) / 2) / count)
            own = cue["own_share"].sel(stage="after", drop=True)
            draw_ends(ends, x, cue, color=colour, label=name)
            shares.plot([x] * own.size, own, "o", color=colour, alpha=0.6, mew=0, markersize=4.5)
            reward = float(cue["reward_time"][0])
            ends.plot([place - 0.5, place + 0.5], [reward] * 2, **GUIDE | {"color": colour})
            tables.append(part.table(cue[["reward_time", "end_time"]].assign(own_share=own)))
        size, shared = (parameter_of(part.runs, n) for n in ("population_size", "shared_neurons"))
        cues = len(list(part.cues()))
        chance = float(size / (cues * size - (cues - 1) * shared))
        shares.plot([place - 0.5, place + 0.5], [chance] * 2, ":", color=GREY, label="Chance")
    for ax in ends, shares:
        ax.set_xticks(range(len(parts)), map(_condition, parts))
        ax.set(xlabel="Kind of weight change", xlim=(-0.5, len(parts) - 0.5))
    ends.set(ylabel=END_TIME, ylim=(0, None))
    shares.set(ylabel="Share of spikes from own cells", ylim=(0, 1.05))
    request.place.legend()
    note = f"A dot is one cue in one of {runs_of(request)}. Dashes mark reward."
    return Drawing(pd.concat(tables), note + runaway_note(request, "shown as triangles"))
