"""One lab's animals as numbered cells, and the errors of any prediction of them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import nnls

from timingnets.errors import InputError
from timingnets.measures.bins import known_mean
from timingnets.numerics.arrays import Floats, Integers
from timingnets.trials.declarations import ModelParameters

FEWEST_SUBJECTS = 4  # so that each half has a ceiling of its own


@dataclass(frozen=True)
class Part:
    """Cells that are scored together, and the curves that show them."""

    name: str
    cells: Integers
    x: Floats  # (point,)
    points: Integers  # (trace, point): which kind of cell each is the mean of


@dataclass(frozen=True)
class Trying:
    """Sets of values to be simulated, in the trials of `subjects`."""

    candidates: Sequence[ModelParameters]
    subjects: Integers
    runs: int  # for each subject
    seed: int


class Lab(ABC):
    name: str
    subjects: list[str]
    parts: list[Part]
    observed: Floats  # (subject, cell), with NaN where a subject has no such cell
    kinds: Integers  # (cell,): the ceiling pools the other subjects' cells of one kind
    search_groups: Integers  # (cell,): the search compares only the mean of each group

    @abstractmethod
    def predict(self, trying: Trying, fitted: Integers) -> tuple[Floats, Floats]:
        """(candidate, cell), and each candidate's gain and baseline, which suit `fitted`.

        A candidate with a run that diverged has NaN for those two, and predicts a constant.
        """

    @abstractmethod
    def floor(self, fitted: Integers) -> Floats:
        """(subject, cell): a prediction with no timing."""

    @cached_property
    def halves(self) -> tuple[Integers, Integers]:
        """The subjects are dealt out in turn, so that each half has some of every design."""
        if len(self.subjects) < FEWEST_SUBJECTS:
            count = f"{len(self.subjects)} subjects"
            raise InputError(f"{self.name} has {count}; the scoreboard needs {FEWEST_SUBJECTS}")
        order = np.array(sorted(range(len(self.subjects)), key=self._design))
        return order[::2], order[1::2]

    def _design(self, subject: int) -> list[float]:
        return list(np.isnan(self.observed[subject]))

    def ceiling(self, among: Integers) -> tuple[Floats, Floats]:
        """For each of these subjects and cells: the others' mean, and how many cells it is of."""
        own = self.observed[among]
        same = np.equal.outer(self.kinds, self.kinds).astype(float)
        sums, counts = np.nan_to_num(own) @ same, ~np.isnan(own) @ same
        sums, counts = sums.sum(axis=0) - sums, counts.sum(axis=0) - counts
        return sums / np.where(counts > 0, counts, np.nan), counts

    def scaling(self, outputs: Floats, fitted: Integers, cells: slice) -> Floats:
        """For each row of `outputs`, the gain and baseline that fit best. Neither is negative."""
        observed = self.observed[fitted, cells]
        weights = np.sqrt((~np.isnan(observed)).sum(axis=0))
        target = weights * np.nan_to_num(known_mean(observed, 0))
        return np.array([nnls(np.c_[own * weights, weights], target)[0] for own in outputs])
