"""The trial engine: takes up to 16 models, each through its own session, side by side.

A block of steps is unrolled into stimuli, the models advance through it, and their outputs are
added to the recordings. Memory therefore does not grow with a session's length. A block ends
wherever a model's state is wanted or it must choose, so the food that follows can depend on that.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, cast

import numpy as np

from timingnets.core.runs import Run
from timingnets.numerics.arrays import Floats
from timingnets.numerics.lanes import LANES, aligned_zeros
from timingnets.trials.copies import Copy, copies_for
from timingnets.trials.declarations import ModelParameters
from timingnets.trials.recording import NO_CHOICE, Recording, State
from timingnets.trials.session import Session
from timingnets.trials.tape import Stimuli, Tape

_BLOCK_STEPS = 2048  # a block's outputs stay in the second-level cache
_KEEP_STATE = -1  # in place of the trial whose choice is due


class SideBySide(Protocol):
    """Models of one kind, one in each lane."""

    def advance(self, stimuli: Stimuli, outputs: Floats) -> None:
        """Take a step for each row of `stimuli` (step, lane), and write the responses."""

    def state(self, lane: int) -> State:
        """A copy of one model's state."""


class Choosing(Protocol):
    """What models add if they offer `choice="own"`. Both are called after the choice's step."""

    def prefer(self, lane: int, cue: int, first: int, second: int) -> float:
        """The probability of choosing the second of two responses."""

    def learn_choice(self, lane: int, cue: int, response: int, fed: bool) -> None:
        """Called with the response that was made, unless learning is off."""


Build = Callable[[Sequence[Run[Any]], Sequence[Session]], SideBySide]


def run_sessions(
    runs: Sequence[Run[ModelParameters]], sessions: Sequence[Session], build: Build
) -> list[Recording]:
    """Take each run's model through its session.

    Args:
        runs: The models' parameters and random streams.
        sessions: One for each run.
        build: Makes models of one parameter class, given each lane's run and session.
    """
    subjects = [_Subject(run, session) for run, session in zip(runs, sessions, strict=True)]
    for batch in _in_batches(subjects):
        _run_batch(batch, build)
    return [subject.recording for subject in subjects]


class _Subject:
    """One run, with the lanes of its copies."""

    recording: Recording

    def __init__(self, run: Run[ModelParameters], session: Session) -> None:
        self.run, self.session = run, session
        self.copies = copies_for(session, run.parameters.offers)
        self.lanes: list[tuple[int, Copy]] = []
        self.states: list[list[State]] = []
        self.choices = None
        if session.responses:
            self.choices = np.full(len(session.order), NO_CHOICE)
            self._draws = run.random("choices").random(len(session.order)).tolist()

    def stops(self) -> Iterator[tuple[int, int]]:
        """(step, trial) for each choice, then each step after which the state is kept."""
        session = self.session
        if self.choices is not None:
            within = session.of_each_trial(
                [t.choice.step if t.choice else 0 for t in session.types]
            )
            due = np.flatnonzero(within)
            steps = (session.ends - session.lengths + within)[due]
            yield from zip(steps.tolist(), due.tolist(), strict=True)
        # The last is the session's end, since a lane runs on after it.
        for step in (*session.snapshot_steps.tolist(), session.steps):
            yield step, _KEEP_STATE

    def choose(self, index: int, models: SideBySide, strengths: Floats, tape: Tape) -> None:
        trial = self.session.types[self.session.order[index]]
        choice, own = trial.choice, cast(Choosing, models)
        assert choice is not None and self.choices is not None
        first, second = choice.options
        lanes = {copy.response: lane for lane, copy in self.lanes if copy.meets(trial)}
        if None in lanes:
            chance = own.prefer(lanes[None], trial.cue, first, second)
        else:
            lead = strengths[lanes[second]] - strengths[lanes[first]]
            chance = 1.0 if lead > 0 else 0.0 if lead < 0 else 0.5
        made = self.choices[index] = second if self._draws[index] < chance else first
        if choice.correction and choice.rewarded is not None:
            made = choice.rewarded
        fed = made == choice.rewarded
        for response, lane in lanes.items():
            if not fed or response not in (None, made):
                tape.withhold_food(lane, index)
        if None in lanes and trial.learning:
            own.learn_choice(lanes[None], trial.cue, made, fed)

    def finish(self, sums: Floats) -> None:
        session, first = self.session, self.lanes[0][0]
        own = sums[first : first + len(self.lanes), : session.row_count, : session.longest]
        snapshots = [states[0] for states in self.states[:-1]]
        total = own[0] if len(own) == 1 else own.sum(axis=0)
        self.recording = Recording(total, session.counts, snapshots, self.states[-1], self.choices)


def _in_batches(subjects: Sequence[_Subject]) -> Iterator[list[_Subject]]:
    """Runs of like size and length go together. Parameter classes never mix."""
    by_class: dict[type, list[_Subject]] = {}
    for subject in subjects:
        by_class.setdefault(type(subject.run.parameters), []).append(subject)
    for alike in by_class.values():
        batch: list[_Subject] = []
        used = 0
        for subject in sorted(alike, key=lambda s: (s.run.parameters.state_size, s.session.steps)):
            if used + len(subject.copies) > LANES:
                yield batch
                batch, used = [], 0
            batch.append(subject)
            subject.lanes = list(enumerate(subject.copies, used))
            used += len(subject.copies)
        yield batch


def _run_batch(batch: list[_Subject], build: Build) -> None:
    lanes = [(subject, copy) for subject in batch for copy in subject.copies]
    models = build([s.run for s, _ in lanes], [s.session for s, _ in lanes])
    tape = Tape([(subject.session, copy) for subject, copy in lanes])
    stimuli = np.zeros((_BLOCK_STEPS, LANES), np.uint8)
    outputs = aligned_zeros((_BLOCK_STEPS, LANES))
    stops = [(step, subject, trial) for subject in batch for step, trial in subject.stops()]
    now = length = 0
    for step, subject, trial in sorted(stops, key=lambda stop: stop[0]):
        while now < step:
            length = min(_BLOCK_STEPS, step - now)
            block = stimuli[:length]
            tape.unroll(block, outputs)
            models.advance(block, outputs)
            tape.record(block, outputs)
            now += length
        if trial == _KEEP_STATE:
            subject.states.append([models.state(lane) for lane, _ in subject.lanes])
        else:
            subject.choose(trial, models, outputs[length - 1], tape)
    for subject in batch:
        subject.finish(tape.sums)
