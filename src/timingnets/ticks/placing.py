"""Which units of a network an example's ranges refer to. Planning reads this."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from timingnets.ticks.examples import UnitRange
from timingnets.ticks.network import Network

# A group's name, its first unit, how many units, and where their values start among the range's.
Piece = tuple[str, int, int, int]


@dataclass(frozen=True)
class Side:
    """A network's input groups, or its output groups."""

    kind: str
    groups: tuple[tuple[str, int], ...]  # each one's name and size

    @classmethod
    def of(cls, network: Network, kind: str) -> Self:
        return cls(kind, tuple((group.name, group.size) for group in network.groups_of(kind)))

    def ignores(self, given: UnitRange) -> bool:
        return given.group is not None and all(given.group != name for name, _ in self.groups)

    def has_values(self, default: float, ranges: tuple[UnitRange, ...]) -> bool:
        """Whether an event with this default and these ranges leaves any unit other than NaN."""
        units = {name: [default] * size for name, size in self.groups}
        for given in ranges:
            for name, first, count, value in self.pieces(given):
                dense = given.values[value : value + count]
                units[name][first : first + count] = (
                    dense if len(given.values) > 1 else given.values * count
                )
        return any(not all(map(math.isnan, values)) for values in units.values())

    def fault(self, given: UnitRange) -> str | None:
        """What is wrong, if the range has a unit that does not exist."""
        sizes = dict(self.groups)
        size = sum(sizes.values()) if given.group is None else sizes.get(given.group)
        if size is None or given.units is None:
            return None
        if (last := max(span.stop for span in given.units) - 1) < size:
            return None
        owner = f"group {given.group!r}" if given.group else "the network"
        return f"there is no {self.kind} unit {last}: {owner} has {size}, counted from 0"

    def pieces(self, given: UnitRange) -> Iterator[Piece]:
        """The range cut at the ends of groups. One that names an unknown group has none."""
        start = 0
        for name, size in self.groups:
            if given.group in (None, name):
                for span in given.units or (range(start, start + size),):
                    first, stop = max(span.start, start), min(span.stop, start + size)
                    if first < stop:
                        yield name, first - start, stop - first, first - span.start
                start += size
