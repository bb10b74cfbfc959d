"""Trials and sessions: what happens to a model, whatever the model is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from timingnets.errors import InputError
from timingnets.numerics.arrays import Integers
from timingnets.numerics.compiled import borrowing_kernel
from timingnets.trials.declarations import MAX_CUES, Needs

# The bits of one step's stimulus. START and END mark a trial's first and last steps, and so tell a
# gap in the marker from a pause. The bits from CUE_SHIFT up hold the trial's cue, less 1.
MARKER, FOOD, LEARNING, START, END = 1, 2, 4, 8, 16
CUE_SHIFT = 5
UNRECORDED = -1

Span = tuple[int, int]  # first and last step, counted from 1 at the end of the pause


@dataclass(frozen=True)
class Choice:
    """Two responses are offered at the end of `step`. Responses are numbered from 0.

    The trial's food, which must come later, is given only for the response `rewarded`. With
    `correction`, a wrong choice is recorded, and then the rewarded response is made and fed.
    """

    step: int
    options: tuple[int, int] = (0, 1)
    rewarded: int | None = None
    correction: bool = False


@dataclass(frozen=True)
class Trial:
    """A pause with nothing on, then `steps` steps with the marker and food on in their spans.

    `cue`, from 1, says which of several markers it is.
    """

    pause: int
    steps: int
    marker: tuple[Span, ...]
    food: tuple[Span, ...] = ()
    learning: bool = True
    learning_in_pause: bool = True
    cue: int = 1
    choice: Choice | None = None

    def __post_init__(self) -> None:
        if self.pause < 0 or self.steps < 1:
            raise InputError("a trial needs a pause of 0 or more, and at least one step")
        for first, last in (*self.marker, *self.food):
            if not 1 <= first <= last <= self.steps:
                raise InputError(f"({first}, {last}) is not a span of steps 1 to {self.steps}")
        if not 1 <= self.cue <= MAX_CUES:
            raise InputError(f"a trial's cue must be from 1 to {MAX_CUES} (got {self.cue})")
        if choice := self.choice:
            if not 1 <= choice.step < min(self.food, default=(self.steps + 1, 0))[0]:
                raise InputError("a choice must come within its trial, and before any food")
            if min(choice.options) < 0 or len(set(choice.options)) != 2:
                raise InputError("a choice is between two different responses, numbered from 0")
            if choice.rewarded not in (choice.options if self.food else (None,)):
                raise InputError("a choice rewards one of its options if its trial has food")

    @cached_property
    def segments(self) -> list[tuple[int, int]]:
        """(duration, stimulus) for the pause, and each stretch in which nothing changes."""
        spans = (*self.marker, *self.food)
        edges = {1, self.steps + 1} | {a for a, _ in spans} | {b + 1 for _, b in spans}
        segments = [(self.pause, LEARNING * self.learning_in_pause)]
        throughout = LEARNING * self.learning + ((self.cue - 1) << CUE_SHIFT)
        for start, stop in pairwise(sorted(edges)):
            marker = any(first <= start <= last for first, last in self.marker)
            food = any(first <= start <= last for first, last in self.food)
            segments.append((stop - start, MARKER * marker + FOOD * food + throughout))
        return segments


@dataclass(frozen=True)
class Session:
    """One run's trials, and what to keep of them.

    Trial i is `types[order[i]]`. Its response is added to row `rows[i]` of the recording, unless
    that is UNRECORDED. The model's state is kept after each of the `snapshot_steps`, which count
    from the session's start and increase, and at its end. `own_pauses`, if given, has a pause for
    each trial, in place of its type's.
    """

    types: Sequence[Trial]
    order: Integers
    rows: Integers
    row_count: int
    snapshot_steps: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    own_pauses: Integers | None = None
    # These follow from the rest.
    pauses: Integers = field(init=False)
    lengths: Integers = field(init=False)  # each trial's steps, without its pause
    ends: Integers = field(init=False)  # each trial's last step, counted from the session's start
    steps: int = field(init=False)
    longest: int = field(init=False)  # of the types

    def __post_init__(self) -> None:
        # The engine's kernels check no bounds.
        order, rows = np.array(self.order, np.int64), np.array(self.rows, np.int64)
        if order.ndim != 1 or not len(order) or not _all_within(order, 0, len(self.types)):
            raise InputError("a session's order must list one or more indices of its trial types")
        if rows.shape != order.shape or not _all_within(rows, UNRECORDED, self.row_count):
            raise InputError("a session needs a row below row_count, or UNRECORDED, for each trial")
        steps = [trial.steps for trial in self.types]
        lengths = np.array(steps, np.int64).take(order)
        if self.own_pauses is None:
            pauses = np.array([trial.pause for trial in self.types], np.int64).take(order)
        else:
            pauses = np.asarray(self.own_pauses, np.int64)
            if pauses.shape != order.shape or pauses.min() < 0:
                raise InputError("a session's own_pauses must give each trial a pause of 0 or more")
        snapshots = np.asarray(self.snapshot_steps, np.int64)
        vars(self).update(order=order, rows=rows, snapshot_steps=snapshots, longest=max(steps))
        self._place_trials(pauses, lengths)

    def _place_trials(self, pauses: Integers, lengths: Integers) -> None:
        ends = pauses + lengths
        vars(self).update(pauses=pauses, lengths=lengths, ends=ends, steps=_accumulate(ends))

    def without_pauses(self) -> "Session":
        """The session as met by a model that rests in its pauses, and need not be run in them."""
        # A copy needs no new checks, and keeps what has been worked out.
        rested, none = object.__new__(Session), np.zeros(len(self.order), np.int64)
        vars(rested).update(vars(self), own_pauses=none)
        rested._place_trials(none, self.lengths)
        if len(snapshots := self.snapshot_steps):
            trial = np.searchsorted(self.ends, snapshots).clip(max=len(none) - 1)
            before_end = np.minimum(self.ends[trial] - snapshots, self.lengths[trial])
            vars(rested).update(snapshot_steps=rested.ends[trial] - before_end)
        return rested

    def of_each_trial(self, by_type: Sequence[int]) -> Integers:
        return np.array(by_type, np.int64)[self.order]

    @cached_property
    def counts(self) -> Integers:
        """(row, step): how many of the row's trials last to the step."""
        counts = np.zeros((self.row_count, self.longest), np.int64)
        _count_trials(self.rows, self.lengths, counts)
        return counts

    @cached_property
    def cues(self) -> list[int]:
        return sorted({trial.cue for trial in self.types})

    @cached_property
    def responses(self) -> list[int]:
        """Those that its choices offer."""
        return sorted({r for trial in self.types if trial.choice for r in trial.choice.options})

    @property
    def needs(self) -> Needs:
        frozen = any(trial.food and not trial.learning for trial in self.types)
        return Needs(len(self.cues), max(1, len(self.responses)), frozen)

    @cached_property
    def usual_interval(self) -> int | None:
        """The median step of a trial's first food, or of its type's if no such trial is met."""
        onsets = np.array([min(trial.food, default=(0, 0))[0] for trial in self.types])
        for candidates in (onsets[self.order], onsets):
            if candidates.any():
                return int(np.percentile(candidates[candidates > 0], 50, method="lower"))
        return None


# As kernels, these take a fifth of NumPy's time, which is felt in a short session.
@borrowing_kernel
def _all_within(values: Integers, first: int, stop: int) -> bool:
    within = True
    for value in values:
        within &= first <= value < stop
    return within


@borrowing_kernel
def _accumulate(values: Integers) -> int:
    """Turn values into their running sums, and return the last."""
    total = 0
    for i in range(len(values)):
        total += values[i]
        values[i] = total
    return total


@borrowing_kernel
def _count_trials(rows: Integers, lengths: Integers, counts: Integers) -> None:
    for trial in range(len(rows)):
        if rows[trial] != UNRECORDED:
            counts[rows[trial], lengths[trial] - 1] += 1
    for row in range(len(counts)):
        for step in range(counts.shape[1] - 1, 0, -1):
            counts[row, step - 1] += counts[row, step]


def food_trial(pause: int, interval: int, food_duration: int, cue: int = 1) -> Trial:
    """The marker stays on until the food, which comes at step `interval`, is over."""
    end = interval + food_duration - 1
    return Trial(pause, end, marker=((1, end),), food=((interval, end),), cue=cue)


def probe_trial(pause: int, steps: int, learning: bool = True) -> Trial:
    """The marker stays on throughout, and no food comes."""
    return Trial(pause, steps, marker=((1, steps),), learning=learning)


def choice_trial(pause: int, choice: Choice, food_duration: int, learning: bool = True) -> Trial:
    """The marker stays on through the choice, and through the time of any food that follows it."""
    end = choice.step + food_duration
    food = () if choice.rewarded is None else ((choice.step + 1, end),)
    return Trial(pause, end, ((1, end),), food, learning, choice=choice)
