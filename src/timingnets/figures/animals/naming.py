"""Which measures of subjects a figure shows, and what it calls them."""

from collections.abc import Collection, Sequence

from timingnets.behaviour.tidy import unit_of
from timingnets.errors import InputError, unknown
from timingnets.measures.comparison import MEASURES

USUAL = (
    *MEASURES,
    "bisection_point",
    "switch_point",
    "weber_fraction",
    "switch_time",
    "switch_time_cv",
)
SUPERPOSITION = "superposition"
# Measures of one kind share a panel.
PANELS = {
    "time": "Time (s)",
    "sd": "S.d. over trials (s)",
    "correlation": "Correlation over trials",
    "ratio": "Ratio",
    "per_minute": "Responses per minute",
    "count": "Trials",
    SUPERPOSITION: "Superposition error",
}


def chosen(given: Sequence[str], usual: Sequence[str], taken: Collection[str]) -> list[str]:
    for name in given:
        if name not in taken:
            raise InputError(f"measures: {unknown('measure', name, set(taken))}")
    return list(given) or [name for name in usual if name in taken]


def kind_of(measure: str) -> str:
    ends = (kind for kind in PANELS if measure.rpartition("_")[2] == kind)
    kinds = {"s": "time", "1": "ratio", "1/min": "per_minute", "trials": "count"}
    return next(ends, kinds[unit_of(measure)])


def words_for(measure: str) -> str:
    """Without what its panel says."""
    words = measure.removesuffix("_sd").replace("_", " ")
    if measure.endswith("_correlation"):
        words = "{} and {}".format(*words.split())
    return (words.removesuffix("cv") + "CV" if words.endswith("cv") else words).replace(
        "weber", "Weber"
    )
