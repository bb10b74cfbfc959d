"""Every measure in one long table, as statistics packages take it."""

from numbers import Integral

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.behaviour.form import by_trial
from timingnets.behaviour.summary import summarise
from timingnets.errors import InputError

_COUNTS = ("trials", "probes", "choices")
_RATIOS = ("cv", "correlation", "fraction", "curvature", "lapse_rate")


def tidy_measures(trials: pd.DataFrame, sessions_per_block: int | None = None) -> pd.DataFrame:
    """A row for each subject, condition, block of sessions, interval and measure.

    The columns are `subject`, `group`, `condition`, `block`, `first_session`, `last_session`,
    `interval_s`, `measure`, `value` and `unit`. A measure that could not be taken has an empty
    value. `summarise` lists the measures.

    Args:
        trials: What a reader gives, or some of its trials.
        sessions_per_block: Each subject's sessions in each condition are taken so many at a time,
            from the first. By default they are all one block.
    """
    size = sessions_per_block
    if size is not None and (isinstance(size, bool) or not isinstance(size, Integral) or size < 1):
        raise InputError(f"sessions_per_block: must be a whole number above 0 (got {size!r})")
    firsts, position = by_trial(trials)
    firsts = firsts.assign(**{key: "" for key in ("group", "condition") if key not in firsts})
    key = ["subject", "group", "condition"]
    place = firsts.groupby([*key, "session"], sort=False, observed=True).ngroup()
    order = place.groupby([firsts[name] for name in key], observed=True).rank(method="dense")
    blocks = firsts.assign(block=(order.astype(int) - 1) // (size or len(firsts)) + 1).groupby(
        [*key, "block"], sort=False, observed=True
    )
    # Each block stands in for a subject, so that all are measured at once.
    names = pd.Categorical.from_codes(blocks.ngroup(), pd.Index(range(blocks.ngroups)).astype(str))
    cells = trials.drop(columns="group", errors="ignore").assign(subject=names.take(position))
    values = long_table(summarise(cells))
    labels = blocks["session"].agg(first_session="first", last_session="last").reset_index()
    values.index = values.pop("subject").astype(int)
    return labels.join(values, how="inner").sort_index(kind="stable").reset_index(drop=True)


def long_table(summary: xr.Dataset) -> pd.DataFrame:
    """The summary's measures, with the columns `subject`, `interval_s`, `measure` and so on."""
    summary = summary.reset_coords(drop=True)
    if "choices" in summary:
        summary = summary.assign(choices=summary["choices"].sum("duration_s"))
        summary = summary.drop_dims("duration_s").expand_dims(interval_s=[np.nan])
    wide = summary.drop_dims(
        ["relative_time", "bin", "part", "measure"], errors="ignore"
    ).to_dataframe(["subject", "interval_s"])
    wide = wide[wide.fillna(0).any(axis=1) | ("switch_time" in wide and wide.notna().any(axis=1))]
    table = wide.melt(var_name="measure", ignore_index=False).reset_index()
    return table.assign(unit=table["measure"].map(unit_of))


def unit_of(measure: str) -> str:
    units = {"trials": _COUNTS, "1": _RATIOS, "1/min": ("rate",)}
    return next((unit for unit, ends in units.items() if measure.endswith(ends)), "s")
