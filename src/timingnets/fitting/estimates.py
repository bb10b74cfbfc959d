"""A fitted point as stored variables: values and differences, with their limits and marks."""

from collections.abc import Sequence

import numpy as np

from timingnets.fitting.intervals import Openness
from timingnets.fitting.space import Space
from timingnets.measures.search_ranges import is_at_bound
from timingnets.numerics.arrays import Floats

_TOO_WIDE = 0.5  # of a range
_NUDGE = 1e-4


def estimates(
    space: Space, point: Floats, known: Openness, elsewhere: Sequence[Floats]
) -> dict[str, Floats]:
    """Each over (level, name). `elsewhere` has the points that parts of the data gave."""
    margins = np.array([known.margin(weights) for weights in np.eye(len(point))])
    low, high = (known.centre - margins).clip(0, point), (known.centre + margins).clip(point, 1)
    open_ended = (high - low > _TOO_WIDE) | (np.ptp([point, *elsewhere], axis=0) > _TOO_WIDE)
    places = {"estimate": point, "estimate_low": low, "estimate_high": high}
    marks = {"at_bound": is_at_bound(point), "not_identifiable": open_ended}
    return {name: space.table(place) for name, place in places.items()} | {
        name: space.by_level(mark.astype(float), 0) for name, mark in marks.items()
    }


def differences(
    space: Space, point: Floats, known: Openness
) -> tuple[list[str], dict[str, Floats]]:
    """The contrasts' labels, and variables over (contrast, name). A shared name has NaN."""
    contrasts = list(space.contrasts())
    labels = list(dict.fromkeys(label for label, *_ in contrasts))
    found = np.full((3, len(labels), len(space.names)), np.nan)
    inside = known.centre.clip(_NUDGE, 1 - _NUDGE)
    nudges = np.eye(len(point)) * _NUDGE
    slopes = np.array([space.table(inside + by) - space.table(inside - by) for by in nudges])
    tables = np.array([space.table(point), space.table(known.centre)])
    for label, name, first, second in contrasts:
        value, centre = tables[:, second, name] - tables[:, first, name]
        margin = known.margin((slopes[:, second, name] - slopes[:, first, name]) / (2 * _NUDGE))
        most = max(space.high[name] - space.low[name], abs(value))
        limits = np.clip(centre - margin, -most, value), np.clip(centre + margin, value, most)
        found[:, labels.index(label), name] = value, *limits
    return labels, dict(
        zip(("difference", "difference_low", "difference_high"), found, strict=True)
    )
