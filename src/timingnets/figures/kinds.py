"""The decorator that gives a way of drawing a name."""

from collections.abc import Callable
from typing import TypeVar

from timingnets.config.figure import FigureKind, FigureSettings
from timingnets.core import registry

Draw = TypeVar("Draw", bound=Callable[..., object])


def figure_kind(
    name: str, options: type[FigureSettings] = FigureSettings
) -> Callable[[Draw], Draw]:
    """Register a function from a `Request` to a `Drawing`, for `kind: name` in YAML.

    Args:
        name: What users call the kind.
        options: A subclass of `FigureSettings` with the kind's own keys. Others are refused.
    """

    def register(draw: Draw) -> Draw:
        registry.add("figure kind", name, draw, FigureKind(registry.summary_of(draw), options))
        return draw

    return register
