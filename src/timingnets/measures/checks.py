"""A check: one measurement with its interval, against its limits."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import xarray as xr

from timingnets.measures.uncertainty import Estimate

Limit = xr.DataArray | float | None
Outcome = Literal["holds", "straddles", "fails"]
_LISTED_VALUES = 12
_NUMBERS = ("value", "low", "high", "least", "most")
_WORST_FIRST: tuple[Outcome, ...] = ("fails", "straddles", "holds")


@dataclass(frozen=True)
class CheckedPoint:
    where: str
    value: float
    low: float
    high: float
    least: float
    most: float
    strict: bool

    @property
    def margin(self) -> float:
        """How far inside its limits the interval is."""
        low, high = self._span
        margins = (low - self.least, self.most - high)
        return -math.inf if any(map(math.isnan, (self.value, *margins))) else min(margins)

    @property
    def _span(self) -> tuple[float, float]:
        """The interval with its value, which the percentiles of a biased measure can miss."""
        return min(self.low, self.value), max(self.high, self.value)

    @property
    def outcome(self) -> Outcome:
        if self._allows(self.margin):
            return "holds"
        if any(map(math.isnan, (self.value, self.least, self.most))) or math.isinf(self.value):
            return "fails"
        # An interval with a missing end may lie anywhere.
        reach = (self._span[1] - self.least, self.most - self._span[0])
        return "straddles" if all(math.isnan(r) or self._allows(r) for r in reach) else "fails"

    def text(self) -> str:
        exact = self.low == self.value == self.high or math.isnan(self.value)
        text = f"{self.value:.4g}" + ("" if exact else f" [{self.low:.4g}, {self.high:.4g}]")
        return f"{text} at {self.where}" if self.where else text

    def _allows(self, margin: float) -> bool:
        return margin > 0 if self.strict else margin >= 0


@dataclass(frozen=True)
class Check:
    """`estimate` must lie from `low` to `high` at each of its points. NaN never does.

    Args:
        name: What is measured, in words.
        estimate: From `bootstrap`, or from `exact` for a value with no sampling error.
        low: The least value allowed. An array gives one for each point.
        high: The greatest.
        strict: Whether the limits themselves are outside.
        tolerance: The limits in words; needed where they vary.
    """

    name: str
    estimate: Estimate
    low: Limit = None
    high: Limit = None
    strict: bool = False
    tolerance: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.estimate, Estimate):
            raise TypeError(f"the check {self.name!r} needs what `bootstrap` or `exact` returns")
        if not self.tolerance and any(getattr(end, "size", 1) > 1 for end in (self.low, self.high)):
            raise ValueError(
                f"the limits of {self.name!r} vary, so it needs a `tolerance` in words"
            )
        if self.low is None and self.high is None:
            raise ValueError(f"the check {self.name!r} has no limit, and so cannot fail")

    @cached_property
    def points(self) -> list[CheckedPoint]:
        least = xr.DataArray(-np.inf if self.low is None else self.low)
        most = xr.DataArray(np.inf if self.high is None else self.high)
        estimate = self.estimate
        parts = xr.broadcast(estimate.value, estimate.low, estimate.high, least, most)
        labels = {dim: parts[0][dim].values for dim in parts[0].dims}
        columns = {name: part.values for name, part in zip(_NUMBERS, parts, strict=True)}
        return [
            CheckedPoint(
                ", ".join(f"{d} {labels[d][i]}" for d, i in zip(labels, place, strict=True)),
                strict=self.strict,
                **{name: float(column[place]) for name, column in columns.items()},
            )
            for place in np.ndindex(parts[0].shape)
        ]

    def outcome(self) -> Outcome:
        outcomes = {point.outcome for point in self.points} or {"fails"}
        return next(outcome for outcome in _WORST_FIRST if outcome in outcomes)

    def holds(self) -> bool:
        return self.outcome() == "holds"

    def expected(self) -> str:
        if self.tolerance:
            return f"{self.name} {self.tolerance}"
        words = ("above", "below") if self.strict else ("at least", "at most")
        limits = zip(words, (self.low, self.high), strict=True)
        stated = [
            f"{word} {np.asarray(limit).item():g}" for word, limit in limits if limit is not None
        ]
        return f"{self.name} {' and '.join(stated)}"

    def measured(self) -> str:
        prefix = f"worst of {len(self.points)}, " if len(self.points) > _LISTED_VALUES else ""
        count = f" (n = {self.estimate.count})" if self.estimate.count else ""
        return f"{self.name}: {prefix}{', '.join(p.text() for p in self._shown())}{count}"

    def as_data(self) -> dict[str, Any]:
        """For pages that draw each interval against its limits. None is missing or unbounded."""
        points = [
            {"where": point.where, "outcome": point.outcome}
            | {name: _finite(getattr(point, name)) for name in _NUMBERS}
            for point in self._shown()
        ]
        about = {"name": self.name, "expected": self.expected(), "n": self.estimate.count}
        return about | {"outcome": self.outcome(), "points": points}

    def _shown(self) -> list[CheckedPoint]:
        if len(self.points) <= _LISTED_VALUES:
            return self.points
        return [min(self.points, key=lambda p: (_WORST_FIRST.index(p.outcome), p.margin))]


def _finite(number: float) -> float | None:
    return float(f"{number:.6g}") if math.isfinite(number) else None
