"""The decorator that lets a figure name a measure of a curve. Planning reads this file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from timingnets.core import registry

Measure = TypeVar("Measure", bound=Callable[..., object])


@dataclass(frozen=True)
class CurveMeasure:
    long_name: str
    meaning: str
    is_time: bool


def measure(long_name: str, *, is_time: bool = False) -> Callable[[Measure], Measure]:
    """Register a function `(curve, dim)` that reduces a DataArray along `dim`, under its name.

    Args:
        long_name: What an axis calls it.
        is_time: Whether it has the units of the curve's own axis, and not of its values.
    """

    def register(function: Measure) -> Measure:
        declaration = CurveMeasure(long_name, registry.summary_of(function), is_time)
        registry.add("measure", function.__name__, function, declaration)
        return function

    return register
