"""A model written as one function of a step. This supplies its loop, state and random numbers."""

import inspect
import math
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import typeof
from numba.core.errors import NumbaError

from timingnets.core.runs import Run
from timingnets.errors import InputError, unknown
from timingnets.numerics.arrays import Floats
from timingnets.numerics.compiled import inlined
from timingnets.numerics.masks import first_lane
from timingnets.parameters import Settings
from timingnets.trials.compiling import Compiler, explained
from timingnets.trials.declarations import MAX_CUES, ModelParameters
from timingnets.trials.engine import run_sessions
from timingnets.trials.kernels import Compiled, Stimuli, food_size
from timingnets.trials.recording import RUNAWAY, Recording, State
from timingnets.trials.session import (
    CUE_SHIFT,
    END,
    FOOD,
    LEARNING,
    MARKER,
    OVER,
    RESPONDED,
    START,
    Session,
)
from timingnets.trials.streams import Streams, generator, streams_of

STATE_PREFIX = "state_"  # in a store, where a bare name might be a parameter's or a variable's
_TRIED_STEPS = 8192


class Now(NamedTuple):
    """What a model is given in one step."""

    cue: int  # which marker is on, from 1, or the lower of two; 0 in a pause or a gap
    food: bool | float  # its size, in a session where that varies
    start: bool  # a trial's first step
    end: bool  # its last
    learning: bool  # whether the procedure lets the model learn
    responded: bool  # in the step before, where the procedure draws responses
    cues: tuple[bool, ...]  # whether each is on, with cue 1 first


class Fields:
    """One lane's record, with the attributes that it has in compiled code."""

    def __init__(self, record: np.void) -> None:
        vars(self)["_record"] = record

    def __getattr__(self, name: str) -> Any:
        if name not in self._record.dtype.names:
            raise AttributeError(f"the state has no {name!r}; declare it in `state`")
        return self._record[name]

    def __setattr__(self, name: str, value: Any) -> None:
        getattr(self, name)
        self._record[name] = value


def _step(p: Any, state: Any, now: Now, random: Any) -> float:
    raise NotImplementedError("each model's copy of `_loop` has its own step under this name")


@inlined
def _cues(bits: int) -> tuple[bool, ...]:
    on = bits >> CUE_SHIFT
    low = on & 1 != 0, on & 2 != 0, on & 4 != 0, on & 8 != 0
    return (*low, on & 16 != 0, on & 32 != 0, on & 64 != 0, on & 128 != 0)


def _loop(
    settings: Any, states: Any, streams: Streams, sized: Any, stimuli: Stimuli, outputs: Floats
) -> None:
    for lane in range(len(states)):
        p, state, random = settings[lane], states[lane], generator(streams, lane)
        for t in range(len(stimuli)):
            bits: Any = np.int64(stimuli[np.uint64(t), lane])
            if bits & OVER:
                break
            now = Now(
                first_lane(bits >> CUE_SHIFT) + 1 if bits & MARKER else 0,
                bits & FOOD != 0 if sized is None else food_size(bits),
                bits & START != 0,
                bits & END != 0,
                bits & LEARNING != 0,
                bits & RESPONDED != 0,
                _cues(bits),
            )
            response = _step(p, state, now, random)
            outputs[np.uint64(t), lane] = 0.0 if response < 0 else response


class StepModel:
    """Takes runs through sessions. `state` has what `first_state` takes."""

    def __init__(
        self, step: Callable[..., Any], state: Mapping[str, Any], units: Sequence[str]
    ) -> None:
        self.step, self.units, self.compiler = step, units, Compiler(_loop, "_step", step)
        self.state = {name: state[name] for name in (*units, *state)}  # so units lie together

    def __call__(
        self, runs: Sequence[Run[ModelParameters]], sessions: Sequence[Session]
    ) -> list[Recording]:
        alike: dict[Any, list[int]] = {}  # a step is compiled for each layout
        layouts: dict[int, Any] = {}
        for index, (run, session) in enumerate(zip(runs, sessions, strict=True)):
            if id(p := run.parameters) not in layouts:
                layouts[id(p)] = _layout(first_state(self.state, p)), _layout(_numbers_and_text(p))
            alike.setdefault((layouts[id(p)], _sized(session)), []).append(index)
        recordings: dict[int, Recording] = {}
        for own in alike.values():
            made = self._run([runs[i] for i in own], [sessions[i] for i in own])
            recordings |= zip(own, made, strict=True)
        return [recordings[index] for index in range(len(runs))]

    def _run(self, runs: Sequence[Run[Any]], sessions: Sequence[Session]) -> list[Recording]:
        loop, step = self.compiler.compiled()
        try:
            return run_sessions(runs, sessions, partial(_CompiledSteps, self, loop))
        except _Stumble as stumble:
            cause, types = stumble.args
        if isinstance(cause, InputError):  # a refusal, which has its line
            raise cause from None
        # Compiled code keeps no line numbers, but the same draws fail again in plain Python, whose
        # messages are also the clearer. Code that would not compile gets only a short try.
        compiles = loop.signatures and not isinstance(cause, NumbaError)
        steps = math.inf if compiles else _TRIED_STEPS
        try:
            with np.errstate(all="ignore"), suppress(StopIteration):
                run_sessions(runs, sessions, partial(_PlainSteps, self, steps))
        except Exception as error:
            raise self._located(error) from None
        raise self._located(cause) if compiles else explained(step, types, self.compiler.files)

    def _located(self, error: Exception) -> InputError:
        code, frames = self.step.__code__, traceback.extract_tb(error.__traceback__)
        places = [(f.filename, f.lineno) for f in frames if f.filename in self.compiler.files]
        file, line = places[-1] if places else (code.co_filename, code.co_firstlineno)
        if not places and isinstance(error, TypeError):  # from the loop's use of the response
            return InputError(f"{file}:{line}: {code.co_name} must return the response, one number")
        if isinstance(error, AttributeError) and isinstance(error.obj, Now):
            return InputError(f"{file}:{line}: {unknown('part of `now`', error.name, Now._fields)}")
        return InputError(f"{file}:{line}: {type(error).__name__}: {error}")


def first_state(state: Mapping[str, Any], p: Settings) -> dict[str, Floats]:
    """Each entry is numbers, a parameter's name, or a function of the parameters."""
    firsts = {}
    for name, given in state.items():
        first = getattr(p, given) if isinstance(given, str) else given
        first = np.asarray(first(p) if callable(first) else first)
        if first.dtype.kind not in "biuf" or not np.all(np.abs(first) < RUNAWAY):
            raise InputError(f"state {name}: must start as numbers between -1e30 and 1e30")
        firsts[name] = first.astype(float)
    return firsts


def _sized(session: Session) -> bool | None:
    """None, and not False, since compiled code tells that by its type."""
    return any(trial.food_size != 1 for trial in session.types) or None


class _Stumble(Exception):
    """The compiled loop failed. This holds the exception, and the types of the step's arguments."""


class _Steps:
    def __init__(self, model: StepModel, runs: Sequence[Run[Any]]) -> None:
        self.parameters = [run.parameters for run in runs]
        firsts = [first_state(model.state, p) for p in self.parameters]
        self.states = records_of(firsts)
        self.names, self.unit_count = model.state, sum(np.size(firsts[0][k]) for k in model.units)

    def state(self, lane: int) -> State:
        record = self.states[lane].copy()
        return State(activity={STATE_PREFIX + name: record[name] for name in self.names})

    def units(self) -> Floats:
        numbers: Floats = self.states.view(float).reshape(len(self.states), -1)
        return numbers[:, : self.unit_count].T

    def set_parameters(self, lane: int, p: ModelParameters) -> None:
        self.parameters[lane] = p

    def prefer(self, lane: int, cue: int, first: int, second: int) -> float:
        return float(self.parameters[lane].prefer(Fields(self.states[lane]), cue, first, second))

    def learn_choice(self, lane: int, cue: int, response: int, fed: bool) -> None:
        self.parameters[lane].learn_choice(Fields(self.states[lane]), cue, response, fed)


class _CompiledSteps(_Steps, Compiled):
    hears = True

    def __init__(
        self, model: StepModel, loop: Any, runs: Sequence[Run[Any]], sessions: Sequence[Session]
    ) -> None:
        _Steps.__init__(self, model, runs)
        self.settings, self.sized = settings_records(self.parameters), _sized(sessions[0])
        streams = streams_of(runs, "steps")
        Compiled.__init__(self, loop, self.settings, self.states, streams, self.sized)

    def set_parameters(self, lane: int, p: ModelParameters) -> None:
        self.settings[lane] = settings_records([self.parameters[lane], p])[1]
        super().set_parameters(lane, p)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            now = Now(0, 0.0 if self.sized else False, *[False] * 4, (False,) * MAX_CUES)  # type: ignore[call-arg, arg-type]
            random = np.random.default_rng()
            types = tuple(map(typeof, (self.settings[0], self.states[0], now, random)))
            raise _Stumble(error, types) from None


class _PlainSteps(_Steps):
    """It raises StopIteration after that many `steps`."""

    def __init__(
        self, model: StepModel, steps: float, runs: Sequence[Run[Any]], sessions: Sequence[Session]
    ) -> None:
        super().__init__(model, runs)
        self.loop = model.compiler.plain(
            generator=lambda streams, lane: streams[lane],
            food_size=inspect.unwrap(food_size),
            _cues=inspect.unwrap(_cues),
            first_lane=lambda bits: int(bits & -bits).bit_length() - 1,
        )
        self.fields, self.steps = [Fields(record) for record in self.states], steps
        self.streams, self.sized = [run.random("steps") for run in runs], _sized(sessions[0])

    def advance(self, stimuli: Stimuli, outputs: Floats) -> None:
        if self.steps <= 0:
            raise StopIteration
        self.steps -= len(stimuli)
        self.loop(self.parameters, self.fields, self.streams, self.sized, stimuli, outputs)


def settings_records(parameters: Sequence[Settings]) -> Any:
    return records_of([_numbers_and_text(p) for p in parameters])


def _numbers_and_text(p: Settings) -> dict[str, Any]:
    """The parameters that compiled code can read."""
    arrays = {
        name: np.array(value, "U64" if isinstance(value, str) else None)
        for name, value in p
        if isinstance(value, int | float | str | tuple | list)
    }
    return {name: array for name, array in arrays.items() if array.dtype.kind in "bifU"}


def _layout(row: Mapping[str, Any]) -> tuple[Any, ...]:
    return tuple((name, value.dtype, value.shape) for name, value in row.items())


def records_of(rows: Sequence[Mapping[str, Any]]) -> Any:
    layouts = set(map(_layout, rows))
    if len(layouts) > 1:
        odd = min(name for name, *_ in set(layouts.pop()) ^ set(layouts.pop()))
        raise InputError(f"{odd}: a step's parameter must keep one type and length")
    # A record needs a field.
    dtype = np.dtype(list(layouts.pop()) or [("nothing", float, ())], align=True)
    return np.array([tuple(row.values()) or (0.0,) for row in rows], dtype)
