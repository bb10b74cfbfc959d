"""A small file with each subject's measures, and the order, lengths and pauses of its trials."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from timingnets.behaviour.summary import COUNTS
from timingnets.core.files import write_text
from timingnets.core.text import read_text
from timingnets.errors import InputError
from timingnets.measures.comparison import SERIES

_SEQUENCE = ("session", "interval_s", "duration_s", "pause_s", "food_s")
_LETTERS = {"food": "f", "probe": "p"}


def write_summary(summary: xr.Dataset, path: Path, sequence: pd.DataFrame | None = None) -> None:
    """As xarray's JSON form, with a line for each variable, and numbers to three decimals.

    `sequence` has a row for each trial. It goes under `trials`, with a line for each subject.
    """
    form = summary.round(3).assign_attrs(summary.attrs).to_dict()
    sections = {"data_vars": form.pop("data_vars")}
    if sequence is not None:
        subjects = sequence.groupby("subject", observed=True)
        sections["trials"] = {str(name): _columns(own) for name, own in subjects}
    parts = [f"{json.dumps(key)}: {json.dumps(form[key], ensure_ascii=False)}" for key in form]
    for key, section in sections.items():
        lines = (f"  {json.dumps(name)}: {_compact(value)}" for name, value in section.items())
        parts.append(f'"{key}": {{\n' + ",\n".join(lines) + "\n}")
    write_text(path, "{\n" + ",\n".join(parts) + "\n}\n")


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":")).replace("NaN", "null").replace(".0,", ",")


def _columns(trials: pd.DataFrame) -> dict[str, Any]:
    """A column that never changes is one value."""
    columns = {name: trials[name].tolist() for name in _SEQUENCE if name in trials}
    letters = "".join(_LETTERS[kind] for kind in trials["trial_type"])
    return {"trial_type": letters} | {
        name: values if len(set(values)) > 1 else values[0] for name, values in columns.items()
    }


def read_summary(path: Path) -> tuple[xr.Dataset, pd.DataFrame | None]:
    """The summary, and its trials if it lists them."""
    text = read_text(path)
    try:
        form = json.loads(text)
        summary = xr.Dataset.from_dict(form).astype(np.float64)
        summary["rate"] = summary["rate"].transpose(*SERIES, "relative_time")
        summary = summary.assign(summary[list(COUNTS.values())].astype(int))
        tables = [_trials(name, own) for name, own in form.get("trials", {}).items()]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: this is not a summary that timingnets wrote: {error}") from None
    return summary, pd.concat(tables, ignore_index=True) if tables else None


def _trials(subject: str, columns: dict[str, Any]) -> pd.DataFrame:
    kinds = {letter: kind for kind, letter in _LETTERS.items()}
    types = [kinds[letter] for letter in columns["trial_type"]]
    table = pd.DataFrame(columns | {"subject": subject, "trial_type": types})
    return table.astype({name: float for name in columns if name.endswith("_s")})
