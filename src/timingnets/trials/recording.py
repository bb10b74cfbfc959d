"""What a model did in a session."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from timingnets.numerics.arrays import Floats, Integers
from timingnets.numerics.compiled import borrowing_kernel
from timingnets.trials.session import UNRECORDED

NO_CHOICE = -1
# A squashing function can hide a blow-up, and leave weights that are finite but absurd.
RUNAWAY = 1e30


@dataclass(frozen=True)
class State:
    """A copy of what one model has learned, and of its passing activity."""

    learned: dict[str, Floats] = field(default_factory=dict)
    activity: dict[str, Floats] = field(default_factory=dict)

    @property
    def diverged(self) -> bool:
        values = (*self.learned.values(), *self.activity.values())
        return bool(values) and _any_beyond(np.concatenate(values, None, dtype=float), RUNAWAY)


@dataclass(frozen=True)
class Outcomes:
    """What came of each trial of a session with `responding`."""

    types: Integers  # a contingency's `then` can change them
    lengths: Integers  # in steps
    rewarded_steps: Integers  # of the first response that earned food, or 0
    rewards: Integers  # how many responses earned food
    timed_out: NDArray[np.bool_]  # a response could have ended it, and none did


@dataclass(frozen=True)
class Recording:
    """Where the engine ran copies of the model, `snapshots` are of the first."""

    sums: Floats  # (row, step): outputs summed over the row's trials
    counts: Integers  # (row, step): how many of those trials lasted to the step
    snapshots: list[State]
    finals: list[State]  # of each copy, at the session's end
    choices: Integers | None = None  # each trial's response or NO_CHOICE, if any trial offers two
    responses: Floats | None = None  # (lever, row, step): how many were made, with `responding`
    outcomes: Outcomes | None = None
    units: Floats | None = None  # (row of `unit_rows`, unit, step): their mean activity
    presses: Integers | None = None  # each response's trial, step and lever, with `lists_presses`

    @property
    def diverged(self) -> bool:
        return any(state.diverged for state in self.finals) or _any_beyond(
            self.sums.ravel(), math.inf
        )

    def mean(self, rows: int | slice = slice(None), pooled: bool = False) -> Floats:
        """The mean response of each of `rows`, or of them all; NaN where no trial contributes."""
        sums, counts = self.sums[rows], self.counts[rows]
        if pooled:
            sums, counts = np.add.reduce(sums), np.add.reduce(counts)
        means = np.empty(sums.shape)
        _divide(sums.ravel(), counts.ravel(), means.ravel())
        return means

    def regrouped(self, rows: Integers, row_count: int) -> "Recording":
        """The recording that adding each present row to row `rows[i]` would have given."""
        kept = rows != UNRECORDED
        sums = np.zeros((row_count, self.sums.shape[1]))
        counts = np.zeros(sums.shape, np.int64)
        np.add.at(sums, rows[kept], self.sums[kept])
        np.add.at(counts, rows[kept], self.counts[kept])
        responses = None
        if self.responses is not None:
            responses = np.zeros((len(self.responses), *sums.shape))
            for total, own in zip(responses, self.responses, strict=True):
                np.add.at(total, rows[kept], own[kept])
        return replace(self, sums=sums, counts=counts, responses=responses)


# Every run goes through these, and NumPy's calls would be felt in a short one.
@borrowing_kernel
def _any_beyond(values: Floats, limit: float) -> bool:
    """NaN counts as beyond any limit."""
    within = True
    for value in values:
        within &= abs(value) < limit
    return not within


@borrowing_kernel
def _divide(sums: Floats, counts: Integers, means: Floats) -> None:
    for i in range(len(sums)):
        means[i] = sums[i] / counts[i] if counts[i] else np.nan
