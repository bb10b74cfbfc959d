"""What a paper says of a dataset: its subjects, trials, exclusions, measures and differences."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.behaviour.accounts import counted, how_taken, what_was_left_out
from timingnets.behaviour.animals import Animals
from timingnets.behaviour.contrasts import (
    differences,
    estimate_text,
    estimate_texts,
    factors_of,
    how_tested,
)
from timingnets.behaviour.describing import sizes, unused_sentences
from timingnets.behaviour.form import part_name
from timingnets.behaviour.naming import OVER_BLOCKS, USUAL, axis_label, unit_of
from timingnets.behaviour.source import DataSource
from timingnets.behaviour.tidy import measures_to_compare, table_of
from timingnets.core.wording import in_words
from timingnets.measures.uncertainty import bootstrap
from timingnets.report.lab_results import LabResult, LabResults

_BY_DEFAULT = {"animals.measures": USUAL, "animals.blocks": OVER_BLOCKS}
_OF_CURVES = ("rate", "bisection_point")
_CITED = {"Starts and stops were": ["church1994"]}
_MOST_LISTED = 8  # durations


def describe_dataset(
    lab: LabResults,
    source: DataSource,
    animals: Animals,
    uses: Sequence[Mapping[str, Any]],
    cites: list[str],
) -> None:
    """`uses` are the figures and claims that read it, with their names and options."""
    parts = {part_name(*key): part for key, part in animals.split().items()}
    table, shown, tests = table_of(animals), [], []
    for use in uses:
        if use["kind"] == "animals.differences":
            factors = [*use["by"], *use["within"]]
            own = measures_to_compare(animals, source, use["measures"], factors)
            by = factors_of(own, use["by"])
            tests.append(found := differences(own, by, use["within"]))
            _add_differences(lab, source, found, [*by, *use["within"]])
            shown += found["measure"].tolist()
        else:
            shown += use.get("measures") or _BY_DEFAULT.get(use["kind"], _OF_CURVES)
    shown = [name for name in dict.fromkeys(shown) if name in animals.summary]
    lab.say(_subjects(source, animals), citing=cites)
    lab.say(*_trials(source, animals, parts), *unused_sentences(source, animals))
    for sentence in how_taken(source, shown):
        keys = [key for start, own in _CITED.items() if sentence.startswith(start) for key in own]
        lab.say(sentence, citing=keys)
    summaries = {name: part.summary for name, part in parts.items()}
    lab.say(*what_was_left_out(source, summaries, shown))
    if source.sessions_per_block and any(use["kind"] == "animals.blocks" for use in uses):
        lab.say(f"Sessions were taken in blocks of {source.sessions_per_block}.")
    if tests:
        lab.say(how_tested(pd.concat(tests).drop_duplicates(["measure", "first", "difference"])))
    _add_counts(lab, source, {"": animals} | parts)
    _add_measures(lab, source, table, shown)


def _subjects(source: DataSource, animals: Animals) -> str:
    summary, who = animals.summary, source.subjects_are
    text = f"The data in “{source.name}” were from {counted(summary.sizes['subject'], who)}"
    if groups := animals.labels("group"):
        each = (f"{int((summary['group'] == name).sum())} in {name}" for name in groups)
        text += f" in {counted(len(groups), 'groups')} ({in_words(each)})"
    if source.task == "bisection":
        times = summary["duration_s"].values
        listed = in_words(f"{time:g}" for time in times)
        span = f"{times[0]:g} to {times[-1]:g}" if len(times) > _MOST_LISTED else listed
        return f"{text}, who classed durations of {span} s as short or long."
    intervals = summary["interval_s"].values
    task = "a switch task"
    if source.task == "peak":
        task = "a peak procedure" if summary["probes"].any() else "a fixed-interval procedure"
    listed = in_words(f"{time:g}" for time in intervals)
    kind = "intervals" if len(intervals) > 1 else "an interval"
    return f"{text}, in {task} with {kind} of {listed} s."


def _trials(source: DataSource, animals: Animals, parts: Mapping[str, Animals]) -> list[str]:
    sentences, summary = [], animals.summary
    if amounts := sizes(source, animals)[1:]:
        sentences.append(f"We analysed {in_words(amounts)}.")
    if "probes" in summary and (probes := int(summary["probes"].sum())):
        fed = int(summary["food_trials"].sum())
        sentences.append(f"Of the trials, {probes:,} were probes and {fed:,} had food.")
    if animals.labels("condition"):
        each = (f"“{name}” ({', '.join(sizes(source, part)[:3])})" for name, part in parts.items())
        crossed = f", which crossed {in_words(source.factors)}," if len(source.factors) > 1 else ""
        sentences.append(f"The conditions{crossed} were {in_words(each)}.")
    return sentences


def _add_counts(lab: LabResults, source: DataSource, parts: Mapping[str, Animals]) -> None:
    for name, part in parts.items():
        for what, text in zip(
            ("subjects", "sessions", "trials", "responses"), sizes(source, part), strict=False
        ):
            count = text.split()[0]
            key = ("datasets", source.name, what, name)
            lab.add("measures", LabResult(key, (), {"value": count}, listed=False))


def _add_measures(
    lab: LabResults, source: DataSource, table: pd.DataFrame, shown: list[str]
) -> None:
    several = table["interval_s"].nunique() > 1
    table = table[~table["measure"].str.endswith(("_low", "_high"))].astype({"subject": str})
    table = table[table["measure"].map(unit_of) != "trials"]
    found = []
    cells = table.groupby(["interval_s", "group", "condition"], observed=True, dropna=False)
    for (interval, *labels), own in cells:
        values = own.pivot(index="subject", columns="measure", values="value")
        mean = bootstrap(xr.DataArray(values), dim="subject").as_dataset()
        where = part_name(*labels, f"{interval:g} s" * several)
        for measure, count in values.count()[values.count() > 0].items():
            texts = texts_of(*map(float, mean.sel(measure=measure).values())) | {"n": str(count)}
            name, cells_ = str(measure), (source.name, axis_label(str(measure)), where or "all")
            found.append(
                LabResult(("measures", source.name, name, where), cells_, texts, name in shown)
            )
    for result in sorted(found, key=lambda r: shown.index(r.name[2]) if r.listed else len(shown)):
        lab.add("measures", result)


def _add_differences(
    lab: LabResults, source: DataSource, found: pd.DataFrame, factors: list[str]
) -> None:
    several = "interval_s" not in factors and found["interval_s"].nunique() > 1
    for row in found.to_dict("records"):
        at = [row.get(name, "") for name in factors]
        at = [
            f"block {at_}" if n == "block" and at_ else at_
            for n, at_ in zip(factors, at, strict=True)
        ]
        where = part_name(*at, f"{row['interval_s']:g} s" if several else "")
        pair = f"{row['second']} less {row['first']}"
        p = "none" if np.isnan(row["p"]) else f"{row['p']:.2g}"
        texts = texts_of(row["difference"], row["low"], row["high"]) | {"n": str(row["n"]), "p": p}
        texts |= {"t": f"{row['t']:.2f}", "df": f"{round(row['df'], 1):g}"}
        texts["test"] = "paired" if row["paired"] else "Welch"
        cells = (source.name, axis_label(row["measure"]), pair + f" ({where})" * bool(where))
        lab.add(
            "differences",
            LabResult(("differences", source.name, row["measure"], pair, where), cells, texts),
        )


def texts_of(value: float, low: float, high: float) -> dict[str, str]:
    ends = dict(zip(("value", "low", "high"), estimate_texts(value, low, high), strict=True))
    return ends | {"full": estimate_text(value, low, high)}
