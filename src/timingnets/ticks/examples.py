"""Examples and their events, as an example file gives them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, overload

from timingnets.errors import InputError


@dataclass(frozen=True)
class Source:
    """The text that examples were read from, kept so that later errors can point into it."""

    name: str
    text: str = field(repr=False)

    def error(self, offset: int, cause: str) -> InputError:
        line = self.text.count("\n", 0, offset) + 1
        column = offset - self.text.rfind("\n", 0, offset)
        return InputError(f"{self.name}, line {line}, column {column}: {cause}")


@dataclass(frozen=True, slots=True)
class UnitRange:
    """Values for some units of `group`, or of all input (or output) groups in order if None.

    A dense range has a value for each unit, and a sparse one has one for them all.
    """

    group: str | None
    units: tuple[range, ...] | None  # None is every unit
    values: tuple[float, ...]
    offset: int = field(default=0, compare=False, repr=False)  # in the source


class Event(NamedTuple):
    """Inputs and targets that last a while. Times are in intervals; NaN means the set's."""

    min_time: float = math.nan
    max_time: float = math.nan
    grace_time: float = math.nan
    default_input: float = 0.0
    active_input: float = 1.0
    default_target: float = 0.0
    active_target: float = 1.0
    inputs: tuple[UnitRange, ...] = ()
    targets: tuple[UnitRange, ...] = ()


class Times(NamedTuple):
    min_time: float = 0.0
    max_time: float = 1.0
    grace_time: float = 0.0


Edit = tuple[tuple[range, ...], str, Any]  # some events, one of their fields, and its value


@dataclass(frozen=True)
class Example:
    """A sequence of events. They are built on first use, so a short file stays small."""

    name: str | None
    frequency: float
    event_count: int
    inherited: Event = field(repr=False)
    edits: tuple[Edit, ...] = field(repr=False)
    offset: int = field(default=0, compare=False, repr=False)  # in the source

    @cached_property
    def events(self) -> tuple[Event, ...]:
        columns: list[list[Any]] = [[value] * self.event_count for value in self.inherited]
        for spans, name, value in self.edits:
            column = columns[Event._fields.index(name)]
            for span in spans:
                column[span.start : span.stop] = [value] * len(span)
        return tuple(map(Event, *columns))


@dataclass(frozen=True)
class ExampleSet(Sequence[Example]):
    """Examples in file order, with the times that their events fall back on."""

    examples: tuple[Example, ...]
    times: Times
    source: Source = field(compare=False, repr=False)
    has_max_time: bool = field(default=True, repr=False)  # or else `times` has the format's default

    def __len__(self) -> int:
        return len(self.examples)

    def __iter__(self) -> Iterator[Example]:
        return iter(self.examples)

    @overload
    def __getitem__(self, index: int) -> Example: ...
    @overload
    def __getitem__(self, index: slice) -> "ExampleSet": ...
    def __getitem__(self, index: int | slice) -> "Example | ExampleSet":
        if isinstance(index, slice):
            return replace(self, examples=self.examples[index])
        return self.examples[index]

    def with_times(self, **times: float) -> "ExampleSet":
        """The same examples under another `min_time`, `max_time` or `grace_time` for the set."""
        has_max_time = self.has_max_time or "max_time" in times
        return replace(self, times=self.times._replace(**times), has_max_time=has_max_time)

    def times_of(self, event: Event) -> Times:
        """An event's times, with the set's where it has none."""
        pairs = zip(event[:3], self.times, strict=True)
        return Times._make([shared if math.isnan(own) else own for own, shared in pairs])
