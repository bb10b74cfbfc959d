"""Subjects' measures over blocks of sessions."""

import pandas as pd
from matplotlib.ticker import MaxNLocator

from timingnets.behaviour.animals import load
from timingnets.behaviour.naming import OVER_BLOCKS, axis_label, chosen
from timingnets.behaviour.tidy import table_of
from timingnets.errors import InputError
from timingnets.figures.animals.groups import (
    INTERVALS,
    key_of_lines,
    mean_of,
    note_on,
    part_colours,
    part_label,
    sources_of,
)
from timingnets.figures.animals.options import Blocks
from timingnets.figures.drawing import Drawing, RequestFor
from timingnets.figures.kinds import figure_kind
from timingnets.figures.panels import panels, shade


@figure_kind("animals.blocks", Blocks)
def blocks(request: RequestFor[Blocks]) -> Drawing:
    """Measures over blocks of sessions. Its CSV file is the tidy table of every measure."""
    if request.stores:
        raise InputError("experiment: `animals.blocks` draws datasets alone")
    sources, tables, notes = sources_of(request), [], []
    for source in sources:
        animals = load(source)
        table = table_of(animals, source.sessions_per_block)
        table.insert(0, "dataset", source.name)
        several = table["interval_s"].nunique() > 1
        labels = [
            ", ".join([source.name] * (len(sources) > 1) + [part_label(source, group, condition)])
            + f", {interval:g} s" * several
            for group, condition, interval in table[["group", "condition", "interval_s"]].to_numpy()
        ]
        tables.append(table.assign(label=labels))
        notes.append(note_on(source, animals, []))
    table = pd.concat(tables, ignore_index=True)
    known = table.dropna(subset="value")
    wanted = chosen(request.settings.measures, OVER_BLOCKS, set(known["measure"]))
    if not wanted:
        raise InputError(f"none of the usual measures could be taken. {' '.join(notes)}")
    colours = part_colours(table["label"])
    for ax, name in zip(axes := panels(request.place, len(wanted)), wanted, strict=True):
        drawn = dict(list(known[known["measure"] == name].groupby("label")))
        for label, own in ((label, drawn[label]) for label in colours if label in drawn):
            values = (
                own.astype({"subject": str}).set_index(["subject", "block"])["value"].to_xarray()
            )
            mean, colour = mean_of(values), colours[str(label)]
            ax.plot(
                values["block"],
                values.T,
                ".-",
                color=colour,
                alpha=0.2,
                linewidth=0.5,
                markersize=2,
            )
            ax.plot(mean["block"], mean["value"], "o-", color=colour, label=label)
            shade(ax, mean["block"], mean["low"], mean["high"], colour)
        ax.set(xlabel="Block of sessions", ylabel=axis_label(name))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    key_of_lines(request.place, axes)
    note = f"Heavy lines are means, with {INTERVALS}. Faint lines are single subjects. "
    return Drawing(table.drop(columns="label"), note + " ".join(notes))
