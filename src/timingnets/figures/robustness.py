"""The map of claims by settings."""

import textwrap
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from timingnets.config.style import Style
from timingnets.core.files import replacing
from timingnets.figures.rc import rc_of
from timingnets.figures.style import BLUE, GREY, ORANGE, RED

_MARKS = {
    "reproduced": ("o", BLUE),
    "differs": ("X", RED),
    "inconclusive": ("D", ORANGE),
    "not_judged": ("_", GREY),
}
_ROW_INCHES, _COLUMN_INCHES, _LETTER_INCHES = 0.16, 0.22, 0.06


def save_map(table: pd.DataFrame, title: str, stem: Path) -> None:
    """Write `stem`.png and .pdf from a robustness table, whose default rows come first."""
    claims, settings = (list(dict.fromkeys(table[column])) for column in ("id", "setting"))
    default = table.groupby("id")["verdict"].transform("first")
    width = 0.8 + _LETTER_INCHES * max(map(len, claims)) + _COLUMN_INCHES * len(settings)
    height = 1.1 + _LETTER_INCHES * max(map(len, settings)) + _ROW_INCHES * len(claims)
    with mpl.rc_context(rc_of(Style.model_validate({}))):
        figure = Figure(figsize=(max(width, 4.5), height), layout="constrained")
        ax = figure.subplots()

        def mark(rows: pd.DataFrame, **style: Any) -> None:
            if len(rows):
                places = rows["setting"].map(settings.index), rows["id"].map(claims.index)
                ax.plot(*places, linestyle="", **style)

        changed = table[table["verdict"] != default]
        mark(changed, marker="s", markersize=10, color="0.85", label="not the default's verdict")
        for verdict, (marker, colour) in _MARKS.items():
            rows = table[table["verdict"] == verdict]
            mark(rows, marker=marker, markersize=5, color=colour, label=verdict.replace("_", " "))
        ax.set_xticks(range(len(settings)), [s.replace("_", " ") for s in settings], rotation=90)
        ax.set_yticks(range(len(claims)), claims)
        ax.set(xlim=(-0.6, len(settings) - 0.4), ylim=(len(claims) - 0.4, -0.6))
        ax.grid(axis="y", color="0.93", linewidth=0.5)
        figure.legend(loc="outside lower center", ncols=4)
        figure.suptitle(textwrap.fill(f"{title}: verdicts nearby", 70))
        for suffix in ("png", "pdf"):
            with replacing(stem.with_suffix(f".{suffix}")) as path:
                figure.savefig(path, format=suffix)
