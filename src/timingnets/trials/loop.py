"""The loop between a procedure and a model, a step at a time, for all lanes at once.

The procedure presents cues and food, the model returns its output, and a response may follow.
A model's compiled step becomes part of its own copy of `_loop`. Any other runs the same code in
Python. Where responses are ignored, and no units are recorded, a whole block of steps is presented
at once instead; see `engine`.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from types import FunctionType
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from timingnets.core.runs import Run
from timingnets.numerics.arrays import Floats, Integers
from timingnets.numerics.compiled import borrowing_kernel, code_mark, inlined, instruction
from timingnets.numerics.draws import seeds_from, uniform
from timingnets.numerics.lanes import LANES, aligned_zeros, filled, load, store, where
from timingnets.numerics.masks import first_lane, lane_bits
from timingnets.trials.copies import SPEAKS
from timingnets.trials.kernels import BLOCK_STEPS, Compiled, Stimuli, lane_kernel
from timingnets.trials.session import LAST, RESPONDED, UNRECORDED, Session
from timingnets.trials.tape import UNIT_ROW, Tape, answer, as_met_by, blank_stimuli, draw, present

# The rows of `Chamber.lanes`.
_UNTIL, _HEARD_FROM, SCALE, LEVEL, PRESSED, _FIRST_LEVER = range(6)
_AHEAD = 512  # the most steps by which stimuli are written early; a power of two
_TELLS = True  # whether a copy of `_loop` tells its model of responses


class Chamber(NamedTuple):
    """What each lane is being shown, and how its output becomes responses."""

    lanes: Floats
    changes: Stimuli  # a ring of the bits that will change at each time
    shown: Stimuli  # each lane's stimulus now, and after all the changes that have been written
    seeds: NDArray[np.uint32]
    runs: Integers  # each lane's
    made: Floats  # (step, lane): the block's responses
    script: Any = ()  # the arrays of a procedure's own step


def chamber_of(tape: Tape, runs: Sequence[Run[Any]], sessions: Sequence[Session]) -> Chamber:
    lanes, made = aligned_zeros((6, LANES)), aligned_zeros((BLOCK_STEPS, LANES))
    bits = blank_stimuli(_AHEAD), blank_stimuli(2), blank_stimuli(4)
    chamber = Chamber(lanes, *bits, np.full(LANES, -1), made)
    lanes[_UNTIL, tape.cursors["stop_lane"][-1] :] = lanes[_HEARD_FROM] = LAST
    for index, (run, session) in enumerate(zip(runs, sessions, strict=True)):
        cursor, random = tape.cursors[index], run.random("responses")
        own = slice(cursor["first_lane"], cursor["stop_lane"])
        chamber.runs[own], chamber.seeds[:, own] = index, seeds_from(random, own.stop - own.start)
        cursor["trial_by_trial"] = own.stop - own.start > 1 or session.unit_rows is not None
        if responding := session.responding:
            cursor["scale"], cursor["level"] = responding.scale, responding.level
            cursor["levers"], cursor["seed"] = responding.levers, random.integers(2**63)
            lanes[_FIRST_LEVER, own][::2] = responding.levers > 1
    return chamber


def _step(*arguments: Any) -> None:
    raise NotImplementedError("each copy of `_loop` has a model's step under this name")


def _loop(
    arrays: Any,
    tape: Tape,
    chamber: Chamber,
    start: int,
    stimuli: Stimuli,
    outputs: Floats,
    units: Any,
    unit_sums: Floats,
) -> int:
    """Take up to a block of steps from time `start`, and return how many were taken."""
    for t in range(len(stimuli)):
        halts = show(tape, chamber, start + t, stimuli, t)
        if _TELLS:  # this makes each step wait for the last one's output
            _tell(chamber, stimuli, t)
        _step(*arrays, _row(stimuli, t), _row(outputs, t))
        if units is not None:
            _observe(tape, start + t, units, unit_sums)
        _respond(tape, chamber, outputs, t)
        if halts:
            return t + 1
    return len(stimuli)


def loop_for(models: Any, observing: bool, own_show: Any = None) -> Callable[..., int]:
    """`_loop` around these models. It takes the same arguments, less `arrays` and `units`.

    A procedure that has its own step gives `own_show`, in place of `show`.
    """
    units = models.units() if observing else None
    if isinstance(models, Compiled):
        # A user's step must be compiled alone first, or it would inherit a ban on allocating.
        models.advance(blank_stimuli(0), np.zeros((0, LANES)))
        loop, arrays = _compiled_around(models.step, own_show, models.hears), models.arrays
        return lambda *given: models.call(loop, arrays, *given[:-1], units, given[-1])
    seen = None if units is None else np.zeros((len(units), LANES))

    def step(stimuli: Stimuli, outputs: Floats) -> None:
        models.advance(stimuli, outputs)
        if seen is not None:
            now = np.asarray(models.units())
            seen[:, : now.shape[1]] = now

    plain = _copy_of_loop(_step=step, show=own_show or show, _row=lambda rows, t: rows[t : t + 1])
    return lambda *given: plain((), *given[:-1], seen, given[-1])


@lru_cache(maxsize=64)
def _compiled_around(step: Any, own_show: Any, tells: bool) -> Any:
    loop = _copy_of_loop(_step=step, show=own_show or show, _TELLS=tells)
    if own_show or step.stats.cache_path is None:
        return numba.njit(nogil=True, error_model="numpy", _nrt=False)(loop)
    # It is cached beside the step, whose module's digest covers this one.
    loop.__module__ = step.__module__
    loop.__name__ = loop.__qualname__ = f"{step.__name__}_{code_mark(step.py_func)}_loop_{tells}"
    return borrowing_kernel(loop)


def _copy_of_loop(**stand_ins: Any) -> FunctionType:
    return FunctionType(_loop.__code__, _loop.__globals__ | stand_ins)


@lane_kernel
def show(tape: Tape, chamber: Chamber, now: int, stimuli: Stimuli, t: int) -> bool:
    """Write the step's stimuli, and say whether Python is wanted after it."""
    lanes, halts = chamber.lanes, False
    heard = lane_bits(load(lanes, PRESSED) * now > load(lanes, _HEARD_FROM))
    waking = heard | lane_bits(load(lanes, _UNTIL) <= now)
    while waking:
        run = tape.cursors[chamber.runs[first_lane(waking)]]
        own = (1 << run.stop_lane) - (1 << run.first_lane)
        if heard & own:
            answer(tape, run, now, tape.responses[first_lane(heard & own)] * (run.levers > 1))
        halts |= _write_ahead(tape, chamber, run, now)
        waking &= ~own
    shown = load(chamber.shown, 0) ^ load(chamber.changes, now & _AHEAD - 1)
    store(chamber.changes, now & _AHEAD - 1, 0)
    store(chamber.shown, 0, shown)
    store(stimuli, t, shown)
    return halts


@inlined
def _write_ahead(tape: Tape, chamber: Chamber, run: Any, now: int) -> bool:
    """Write a run's stimuli as far as no response can change them. Waking it is what costs."""
    time = now
    while True:
        stimulus, until, listens = present(tape, run, time)
        stop = min(run.onset + run.stop_step - 1, run.last) if run.trial == run.stop_trial else LAST
        for lane in range(run.first_lane, run.stop_lane):
            met = as_met_by(tape, run, lane, stimulus)
            chamber.changes[time & _AHEAD - 1, lane] ^= met ^ chamber.shown[1, lane]
            chamber.shown[1, lane] = met
        is_last = listens or until >= min(stop, now + _AHEAD)
        if is_last or (run.trial_by_trial and until > run.last):
            break
        time = until
    for lane in range(run.first_lane, run.stop_lane):
        speaks = tape.masks[lane, run.type] & SPEAKS != 0
        chamber.lanes[_UNTIL, lane] = min(until, stop)
        chamber.lanes[_HEARD_FROM, lane] = time if listens else LAST
        chamber.lanes[SCALE, lane] = run.scale * speaks
        chamber.lanes[LEVEL, lane] = run.level * speaks
    return bool(stop == now)


@lane_kernel
def _tell(chamber: Chamber, stimuli: Stimuli, t: int) -> None:
    shown = load(stimuli, t)
    store(stimuli, t, where(load(chamber.lanes, PRESSED) > 0.0, shown ^ RESPONDED, shown))


@lane_kernel
def _respond(tape: Tape, chamber: Chamber, outputs: Floats, t: int) -> None:
    lanes = chamber.lanes
    chance = load(lanes, SCALE) * load(outputs, t) + load(lanes, LEVEL)
    responds = uniform(chamber.seeds) < chance
    store(lanes, PRESSED, where(responds, filled(chance, 1.0), 0.0))
    bits = lane_bits(responds)
    both = bits & bits >> 1 & lane_bits(load(lanes, _FIRST_LEVER) > 0.0)
    while both:
        lane = first_lane(both)
        lanes[PRESSED, lane + (draw(tape.cursors[chamber.runs[lane]]) < 0.5)] = 0.0
        both &= both - 1
    store(chamber.made, t, load(lanes, PRESSED))


@borrowing_kernel
def _observe(tape: Tape, now: int, units: Floats, sums: Floats) -> None:
    """Add to `sums` (run, row, step, unit). Of two copies that speak, the first is recorded."""
    for index, run in enumerate(tape.cursors):
        row, step = tape.trials[UNIT_ROW, run.trial], now - run.onset
        if row != UNRECORDED and now <= run.last and 0 <= step < sums.shape[2]:
            lane = run.first_lane
            while not tape.masks[lane, run.type] & SPEAKS:
                lane += 1
            for unit in range(len(units)):
                sums[index, row, step, unit] += units[unit, lane]


@instruction
def _row(_: Any, array: Any, index: Any) -> Any:
    """`array[index : index + 1]`, with a length that the compiler knows, so a step's loop goes."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = context.make_array(array)(context, builder, arguments[0])
        one, width = (context.get_constant(types.intp, n) for n in (1, LANES))
        row.data = builder.gep(row.data, [builder.mul(arguments[1], width)])
        row.shape = builder.insert_value(builder.insert_value(row.shape, one, 0), width, 1)
        return row._getvalue()

    return array(array, types.intp), emit
