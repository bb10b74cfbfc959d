"""The numbers that a search moves: one for each parameter, or one for each group or condition."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from timingnets.fitting.parameters import RELATIVE, SearchParameters
from timingnets.fitting.sample import Level
from timingnets.measures.search_ranges import values_at
from timingnets.numerics.arrays import Floats
from timingnets.trials.declarations import ModelParameters

_HELD = -1


class Space:
    """A point has shares of the way along each range. `slots` gives its place for (level, name)."""

    def __init__(
        self, p: SearchParameters, levels: Sequence[Level], timer: ModelParameters
    ) -> None:
        self.names = sorted(p.ranges)
        self.low, self.high = np.array([p.ranges[name] for name in self.names]).reshape(-1, 2).T
        self.slots = np.full((len(levels), len(self.names)), _HELD)
        self._held = np.array([getattr(timer, n) if n == RELATIVE else np.nan for n in self.names])
        self._labels: list[list[str]] = []
        owners: list[int] = []
        for column, name in enumerate(self.names):
            factors = [factor for factor, varied in p.vary_by.items() if name in varied]
            labels = [level.label(factors) for level in levels]
            self._labels.append(labels)
            is_relative = name == RELATIVE and bool(factors)
            for label in list(dict.fromkeys(labels))[is_relative:]:
                self.slots[np.array(labels) == label, column] = len(owners)
                owners.append(column)
        self.owners = np.array(owners, int)  # the name of each of a point's numbers

    def __len__(self) -> int:
        return len(self.owners)

    def by_level(self, numbers: Floats, held: Floats | float) -> Floats:
        """Anything that has a number for each of a point's, over (level, name)."""
        return np.where(self.slots == _HELD, held, numbers[self.slots] if len(self) else 0)

    def table(self, point: Floats) -> Floats:
        """The values, over (level, name)."""
        return self.by_level(self.values(point), self._held)

    def values(self, point: Floats) -> Floats:
        return values_at(point, self.low[self.owners], self.high[self.owners])

    def candidate(self, point: Floats) -> list[dict[str, float]]:
        return [dict(zip(self.names, row, strict=True)) for row in self.table(point).tolist()]

    def contrasts(self) -> Iterator[tuple[str, int, int, int]]:
        """For each pair of values of a name: a label, the name's place, and the two levels'."""
        for column, labels in enumerate(self._labels):
            for first, second in combinations(dict.fromkeys(labels), 2):
                yield f"{second} - {first}", column, labels.index(first), labels.index(second)
