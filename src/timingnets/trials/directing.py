"""A procedure written as one function of a step, which is compiled into the loop with the model.

The tape still gives pauses, and a trial's limit. Within a trial, the step says what is presented.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numba
import numpy as np

from timingnets.core.runs import Run
from timingnets.errors import InputError
from timingnets.numerics.compiled import inlined
from timingnets.trials.compiling import Compiler, explained
from timingnets.trials.kernels import Stimuli
from timingnets.trials.loop import LEVEL, PRESSED, SCALE, Chamber, loop_for
from timingnets.trials.session import CUE_SHIFT, MARKER, SIZE_SHIFT, Session
from timingnets.trials.stepping import Fields, first_state, records_of, settings_records
from timingnets.trials.streams import generator, streams_of
from timingnets.trials.tape import (
    EVERY_COPY,
    LENGTH,
    REWARDED_STEP,
    REWARDS,
    Tape,
    as_met_by,
    present,
)

_CUES = MARKER | (1 << SIZE_SHIFT) - (1 << CUE_SHIFT)
# What the step reads and writes. Levers count from 1, and `lever` is the last that was pressed.
_BOX = np.dtype(
    [(name, np.int64) for name in ("trial", "step", "lever", "cue")]
    + [(name, bool) for name in ("responded", "food", "end")],
    align=True,
)
_BOOKS = np.dtype([(name, np.int64) for name in ("cues", "food_duration", "ended", "inside")])


def _step(p: Any, state: Any, box: Any, random: Any) -> None:
    raise NotImplementedError("each procedure's copy of `_show` has its own step under this name")


def _show(tape: Tape, chamber: Chamber, now: int, stimuli: Stimuli, t: int) -> bool:
    settings, states, before, boxes, books, streams = chamber.script
    halts = False
    for index in range(len(boxes)):  # `enumerate` would copy each record
        run, box, book = tape.cursors[index], boxes[index], books[index]
        stimulus = present(tape, run, now)[0]
        if run.onset <= now <= run.last:
            if not run.closing:
                _open(box, chamber, run, now)
                book.inside, before[index] = 1, states[index]
                _step(settings[index], states[index], box, generator(streams, index))
                if not 0 <= box.cue <= book.cues:
                    raise ValueError("box.cue must be from 0 to the procedure's `cues`")
                book.inside = 0
                if box.food or box.end:
                    _obey(tape, run, box, book, now)
                    stimulus = present(tape, run, now)[0]
            cue = MARKER | 1 << CUE_SHIFT + box.cue - 1 if box.cue else 0
            stimulus = stimulus & ~_CUES | cue
        for lane in range(run.first_lane, run.stop_lane):
            stimuli[t, lane] = as_met_by(tape, run, lane, stimulus)
            chamber.lanes[SCALE, lane], chamber.lanes[LEVEL, lane] = run.scale, run.level
        halts |= run.trial == run.stop_trial and now == run.last
    return halts


@inlined
def _open(box: Any, chamber: Chamber, run: Any, now: int) -> None:
    box.step, box.responded, box.food, box.end = now - run.onset + 1, False, False, False
    if box.step == 1:  # a response in the pause counts for nothing
        box.trial, box.cue, box.lever = box.trial + 1, 1, 0
        return
    for lane in range(run.first_lane, run.stop_lane):
        if chamber.lanes[PRESSED, lane]:
            box.responded, box.lever = True, lane - run.first_lane + 1


@inlined
def _obey(tape: Tape, run: Any, box: Any, book: Any, now: int) -> None:
    if box.food:
        run.food_first, run.food_last = now, now + book.food_duration - 1
        run.paid = box.lever - 1 if run.levers > 1 and box.lever else EVERY_COPY
        tape.trials[REWARDS, run.trial] += 1
        if not tape.trials[REWARDED_STEP, run.trial]:
            tape.trials[REWARDED_STEP, run.trial] = max(1, box.step - 1)
    run.last, run.closing = max(now if box.end else run.last, run.food_last), box.end
    tape.trials[LENGTH, run.trial] = run.last - run.onset + 1
    book.ended += box.end


class StepProcedure:
    def __init__(self, step: Callable[..., Any], state: Mapping[str, Any], cues: int) -> None:
        self.step, self.state, self.cues = step, state, cues
        self.compiler = Compiler(_show, "_step", step)

    def loop_for(self, models: Any, observing: bool, sessions: Sequence[Session]) -> Any:
        """As `loop.loop_for`."""
        directors: list[Director] = [session.director for session in sessions]
        runs, (own_show, step) = [director.run for director in directors], self.compiler.compiled()
        settings = settings_records([run.parameters for run in runs])
        states = records_of([first_state(self.state, run.parameters) for run in runs])
        boxes, books = np.zeros(len(runs), _BOX), np.zeros(len(runs), _BOOKS)
        books["cues"], books["food_duration"] = self.cues, settings["food_duration"]
        for director, state, book in zip(directors, states, books, strict=True):
            director.state, director.book = state, book
        before = states.copy()  # as the last step found them
        script = settings, states, before, boxes, books, streams_of(runs, "procedure")
        loop = loop_for(models, observing, own_show)

        def directed(tape: Tape, chamber: Chamber, now: int, stimuli: Stimuli, *rest: Any) -> int:
            chamber, random = chamber._replace(script=script), np.random.default_rng(0)
            if now == 0:  # alone first, or it would inherit the loop's ban on allocating
                try:
                    own_show.compile(tuple(map(numba.typeof, (tape, chamber, now, stimuli, now))))
                except InputError:
                    raise
                except Exception:
                    types = tuple(map(numba.typeof, (settings[0], states[0], boxes[0], random)))
                    cause = str(explained(step, types, self.compiler.files))
                    raise InputError(
                        cause.replace("in the state", "in `box` or the state")
                    ) from None
            try:
                return loop(tape, chamber, now, stimuli, *rest)
            except Exception as error:
                if not books["inside"].any():
                    raise
                run, found = books["inside"].argmax(), error.__context__ or error
            if isinstance(found, InputError):  # a refusal, which has its line
                raise found from None
            # Compiled code keeps no line numbers, but the step most often fails again in Python.
            self.step(runs[run].parameters, Fields(before[run]), Fields(boxes[run]), random)
            code = self.step.__code__
            raise InputError(f"{code.co_filename}:{code.co_firstlineno}: {found}")

        return directed


class Director:
    """One run of a `StepProcedure`. Its `state` and `book` are there once the run has started."""

    state: np.void
    book: np.void

    def __init__(self, procedure: StepProcedure, run: Run[Any]) -> None:
        self.procedure, self.run = procedure, run
        self.layout = tuple(a.shape for a in first_state(procedure.state, run.parameters).values())

    @property
    def kind(self) -> tuple[Any, ...]:
        """What runs that go side by side have in common."""
        return self.procedure, self.layout, settings_records([self.run.parameters]).dtype
