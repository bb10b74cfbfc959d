"""Subjects' measures: beside the models', and over blocks of sessions."""

import textwrap
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from timingnets.behaviour.animals import load
from timingnets.behaviour.tidy import long_table, tidy_measures, unit_of
from timingnets.config.figure import PAGE
from timingnets.errors import InputError, unknown
from timingnets.figures.animals.groups import (
    INTERVALS,
    Comparison,
    comparisons,
    mean_of,
    note_on,
    part_colours,
    part_label,
    sources_of,
)
from timingnets.figures.animals.options import Blocks, Measures
from timingnets.figures.drawing import Drawing, RequestFor
from timingnets.figures.kinds import figure_kind
from timingnets.figures.panels import panels, shade
from timingnets.figures.style import GUIDE
from timingnets.figures.words import diverged_note, with_units
from timingnets.measures.comparison import MEASURES, superposition

_USUAL = (*MEASURES, "bisection_point", "weber_fraction", "switch_time", "switch_time_cv")
_OVER_BLOCKS = ("peak_time", "width", "start", "stop", "cv", "break_point", *_USUAL[-4:])
_SUPERPOSITION = "superposition"
_DOT: dict[str, Any] = {"marker": "o", "markersize": 3.2, "linestyle": ""}
# Measures of one kind share a panel.
_PANELS = {
    "time": "Time (s)",
    "sd": "S.d. over trials (s)",
    "correlation": "Correlation over trials",
    "ratio": "Ratio",
    "count": "Trials",
    _SUPERPOSITION: "Superposition error",
}


@figure_kind("animals.measures", Measures)
def measures(request: RequestFor[Measures]) -> Drawing:
    """Measures of groups, conditions and models, such as peak time, start and stop."""
    found = comparisons(request)
    taken = [name for c in found for part in c.parts for name in _measures_in(part.data)]
    wanted = _wanted(request.settings.measures, (*_USUAL, _SUPERPOSITION), taken)
    points = []
    for name in wanted:
        having = [c for c in found if any(name in _measures_in(part.data) for part in c.parts)]
        if name.startswith("break_point") and not request.settings.measures:
            having = [c for c in having if "peak_time" not in c.parts[0].data]
        points += [point for comparison in having for point in _points(comparison, name, having)]
    if not points:
        raise InputError(
            "none of these measures could be taken. " + " ".join(c.note for c in found)
        )
    table = pd.DataFrame(points).astype({"interval_s": float})
    kinds = table["measure"].map(_kind)
    by_panel = [own for kind in _PANELS if len(own := table[kinds == kind])]
    columns = 2 if len(by_panel) == 4 or (request.place.width or PAGE) < PAGE * 0.7 else 3
    rows = [by_panel[first : first + columns] for first in range(0, len(by_panel), columns)]
    heights = [
        max(12, *(3 * own["tick"].nunique() + 1.3 * len(own) for own in row)) for row in rows
    ]
    sizes = {"height": sum(heights) + 14 * len(rows), "height_ratios": heights}
    axes = panels(request.place, len(by_panel), columns, **sizes)
    for ax, own in zip(axes, by_panel, strict=True):
        _draw_panel(ax, own)
    styles = dict(zip(table["group"], table["style"], strict=True))
    order = sorted(
        styles, key=lambda label: (label.endswith(", fitted"), "markerfacecolor" in styles[label])
    )
    request.place.legend([Line2D([], [], **_DOT | styles[label]) for label in order], order)
    note = f"Large dots are means, with {INTERVALS}. Small dots are single subjects. "
    note += " ".join(comparison.note for comparison in found)
    table = table.drop(columns=["tick", "style", "each"])
    return Drawing(table, note + diverged_note(*request.stores.values()))


def _measures_in(data: xr.Dataset) -> list[str]:
    own = [str(name) for name in data if set(data[name].dims) <= {"subject", "interval_s"}]
    return own + [_SUPERPOSITION] * ("rate" in data and data.sizes["interval_s"] > 1)


def _wanted(given: Sequence[str], usual: Sequence[str], taken: Collection[str]) -> list[str]:
    for name in given:
        if name not in taken:
            raise InputError(f"measures: {unknown('measure', name, set(taken))}")
    return list(given) or [name for name in usual if name in taken]


def _kind(measure: str) -> str:
    ends = (kind for kind in _PANELS if measure.rpartition("_")[2] == kind)
    return next(ends, {"s": "time", "1": "ratio", "trials": "count"}[unit_of(measure)])


def _words(measure: str) -> str:
    """Without what its panel says."""
    words = measure.removesuffix("_sd").replace("_", " ")
    if measure.endswith("_correlation"):
        words = "{} and {}".format(*words.split())
    return (words.removesuffix("cv") + "CV" if words.endswith("cv") else words).replace(
        "weber", "Weber"
    )


def _points(
    comparison: Comparison, name: str, having: list[Comparison]
) -> Iterator[dict[str, Any]]:
    """`having` lists the datasets with this measure, which are named if their intervals clash."""
    intervals = [
        {i for part in c.parts for i in np.asarray(part.data.get("interval_s", [0])).tolist()}
        for c in having
    ]
    shared = sum(map(len, intervals)) > len(set().union(*intervals))
    for part in comparison.parts:
        if name not in _measures_in(part.data):
            continue
        series: list[tuple[str, dict[str, Any], xr.Dataset]] = [
            (part.label, {"color": part.colour}, part.data)
        ]
        for own in part.models:
            label = f"{part.label}: " * (len(comparison.parts) > 1) + own.model.label
            style = {"color": own.model.colour, "markerfacecolor": "white"}
            style = {"color": own.model.colour} if own.model.fitted else style
            if len(comparison.parts) > 1:
                style |= {"marker": "sD^v<>"[comparison.parts.index(part) % 6]}
            series.append((label, style, own.data))
        for label, style, data in series:
            for interval, mean, each in _means(data, name):
                tick = [_words(name)] if name != _SUPERPOSITION else ["all intervals"]
                tick += [f"{interval:g} s"] if interval and len(set().union(*intervals)) > 1 else []
                text = ", ".join(tick) + f"\n{textwrap.fill(comparison.title, 24)}" * shared
                yield {
                    "dataset": comparison.source.name,
                    "interval_s": interval,
                    "group": label,
                    "measure": name,
                    **{str(key): float(mean[key]) for key in mean},
                    "subjects": len(each) or data.sizes["subject"],
                    "tick": text[0].upper() + text[1:],
                    "style": style,
                    "each": each if data is part.data else [],
                }


def _means(data: xr.Dataset, name: str) -> Iterator[tuple[float | None, xr.Dataset, list[float]]]:
    if name == _SUPERPOSITION:
        if (mean := mean_of(data["curve"], superposition))["value"].notnull():
            yield None, mean, []
    elif name in data:
        values, means = data[name], mean_of(data[name])
        for interval in values["interval_s"].values.tolist() if values.ndim > 1 else [None]:
            at = {"interval_s": interval} if interval else {}
            if each := values.sel(at).dropna("subject").values.tolist():
                yield interval, means.sel(at), each


def _draw_panel(ax: Axes, points: pd.DataFrame) -> None:
    ticks = points.groupby("tick", sort=False)
    for row, (_, own) in enumerate(ticks):
        for place, point in enumerate(own.to_dict("records")):
            y, style = row + 0.75 * ((place + 0.5) / len(own) - 0.5), point["style"]
            each = {"color": style["color"], "alpha": 0.35, "markeredgewidth": 0, "markersize": 4}
            ax.plot(point["each"], np.full(len(point["each"]), y), ".", **each)
            ax.hlines(y, point["low"], point["high"], color=style["color"], linewidth=1)
            ax.plot(point["value"], y, **_DOT | style)
        if row:
            ax.axhline(row - 0.5, color="0.9", linewidth=0.5, zorder=0)
    kind = _kind(points["measure"].iloc[0])
    ax.set_yticks(range(len(ticks)), list(points["tick"].unique()))
    ax.set(ylim=(len(ticks) - 0.5, -0.5), xlabel=_PANELS[kind])
    ax.tick_params(axis="y", length=0)
    if kind == "correlation":
        ax.set_xlim(-1.05, 1.05)
        ax.axvline(0, **GUIDE)
    else:
        ax.set_xlim(0, 1.08 * ax.dataLim.x1 or 1)


@figure_kind("animals.blocks", Blocks)
def blocks(request: RequestFor[Blocks]) -> Drawing:
    """Measures over blocks of sessions. Its CSV file is the tidy table of every measure."""
    if request.stores:
        raise InputError("experiment: `animals.blocks` draws datasets alone")
    sources, tables, notes = sources_of(request), [], []
    for source in sources:
        animals = load(source)
        if animals.trials is not None:
            table = tidy_measures(animals.trials, source.sessions_per_block)
        else:
            table, summary = long_table(animals.summary), animals.summary
            groups = (
                table["subject"].map(summary["group"].to_series())
                if "group" in summary.coords
                else ""
            )
            table = table.assign(group=groups, condition="", block=1)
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
    wanted = _wanted(request.settings.measures, _OVER_BLOCKS, set(known["measure"]))
    if not wanted:
        raise InputError(f"none of the usual measures could be taken. {' '.join(notes)}")
    colours = part_colours(table["label"].tolist(), set())
    for ax, name in zip(panels(request.place, len(wanted)), wanted, strict=True):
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
        words = {"sd": "S.d. of {}", "correlation": "Correlation of {}"}.get(_kind(name), "{}")
        ax.set(
            xlabel="Block of sessions", ylabel=with_units(words.format(_words(name)), unit_of(name))
        )
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    request.place.legend()
    note = f"Heavy lines are means, with {INTERVALS}. Faint lines are single subjects. "
    return Drawing(table.drop(columns="label"), note + " ".join(notes))
