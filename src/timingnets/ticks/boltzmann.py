"""The engine of Boltzmann machines: each event is a clamped phase, a release and a free phase.

All units update together, by y += r (f(gain x) - y), but one with an input other than NaN is held
at it. With K ticks in an interval, the gain on a phase's tick m, counted from 0, is
final_gain + (init_gain - final_gain) 0.5^(m / (anneal_time K)).

1. Each unit starts at its input, or else its target, or else `init_output`. This takes no tick.
2. In the clamped phase, units with targets are held at them, for at most graceTime.
3. In the release, of one tick, each unit without an input moves towards `init_output`, by the share
   `clamp_strength` of the way. Past the last tick, where Lens overruns its arrays, the example ends
   unscored and is counted as cut.
4. The free phase lasts at most maxTime - graceTime. The error is scored once, at its end.

A link's derivative is the product of its units' outputs at the end of the free phase, less that at
the end of the clamped phase. Links into an input group get none, and opposite links are separate.

A phase lasts at least one tick, and at least minTime. It then ends early if no hidden or output
unit moved by more than the criterion in that tick; `settling: per_interval` divides that by K.

A test has no clamped phase. It settles by training's criterion unless given its own, since Lens's
0.5 ends a phase at once. An example is correct if each free phase ends with every output nearer
its target than `correct_within`, which never ends training. In Lens none is ever correct.
"""

import math
from typing import Any

from timingnets.numerics.compiled import borrowing_kernel, inlined
from timingnets.numerics.functions import exp
from timingnets.numerics.lanes import Lanes, filled, load, store, where
from timingnets.ticks.forward import sum_inputs
from timingnets.ticks.layout import FIRST_OUTPUT, INPUT, OUTPUT, RATE, Array, NetworkLayout
from timingnets.ticks.learning import Lesson, learn, wrapped
from timingnets.ticks.phases import NEGATIVE, POSITIVE, RELEASE
from timingnets.ticks.presenting import DIFFERENTIATE, LEARN, TEST, begin, present, report
from timingnets.ticks.products import add_outer_products
from timingnets.ticks.schedule import EventSchedule
from timingnets.ticks.scoring import criterion_met, has_targets, score
from timingnets.ticks.workspace import (
    BACK_EVEN,
    BACK_ODD,
    BEFORE,
    INTEGRATED,
    LIVE,
    NOW,
    QUEUED_BEFORE,
    QUEUED_NOW,
    STATE,
    Workspace,
    frame_at,
    largest_lane,
    state_at,
)

# Stretches of state that only backpropagation uses otherwise: the outputs with which an event
# starts, which take no tick, and those that ended the positive phase, with each sign.
_START, _POSITIVE, _MINUS_POSITIVE = INTEGRATED, BACK_EVEN, BACK_ODD


@borrowing_kernel
def run_batches(
    wiring: NetworkLayout,
    schedule: EventSchedule,
    work: Workspace,
    first: int,
    mode: int,
    lesson: Lesson,
) -> tuple[int, bool]:
    """Run a batch for each of the lesson's errors. Returns how many, and if training is over."""
    size, gang = len(lesson.outcomes), len(work.members)
    for batch in range(len(lesson.errors)):
        for done in range(0, size, gang):
            count = min(gang, size - done)
            _run_gang(wiring, schedule, work, first + done, count, mode, lesson.gradient)
            for i in range(count):
                report(wiring, schedule, work.members[i], lesson.outcomes[done + i])
        if mode == LEARN and learn(wiring, work, lesson, batch):
            return batch + 1, True
        first = wrapped(first + size, len(schedule.examples))
    return len(lesson.errors), False


@inlined
def _run_gang(
    wiring: NetworkLayout,
    schedule: EventSchedule,
    work: Workspace,
    first: int,
    live: int,
    mode: int,
    gradient: Array,
) -> None:
    """Run `live` examples tick by tick in step, each in whatever phase it has reached."""
    lists, slot, testing = work.lists, 0, mode == TEST
    for i in range(live):
        begin(schedule, work.members[i], wrapped(first + i, len(schedule.examples)))
        lists[LIVE, i], work.members[i].phase = i, RELEASE if testing else POSITIVE
    while live:
        earlier, slot = slot, wrapped(slot + 1, work.notes.shape[1])
        for i in range(live):
            index = lists[LIVE, i]
            member, state = work.members[index], state_at(wiring, work, index)
            lists[NOW, i], lists[STATE, i] = frame_at(wiring, work, slot, index), state
            lists[BEFORE, i] = frame_at(wiring, work, earlier, index)
            if member.age == 0 and member.phase == (RELEASE if testing else POSITIVE):
                present(wiring, schedule, work, state, member.event)
                lists[BEFORE, i] = state + _START * wiring.shape[0].blocks
                _start(wiring, work, i, not testing or wiring.shape[0].sees_targets)
        for place in range(len(wiring.groups)):
            if wiring.groups[place].kind != INPUT:
                sum_inputs(wiring, work, live, wiring.groups[place])
        ticked, live = live, 0
        for i in range(ticked):
            if _tick(wiring, schedule, work, i, slot, mode, gradient):
                lists[LIVE, live] = lists[LIVE, i]
                live += 1


@inlined
def _clamped(work: Workspace, i: int, group: Any, block: int, to_targets: bool, y: Lanes) -> Lanes:
    """Each unit's input if it has one, or else perhaps its target, or else `y`."""
    held = work.lists[STATE, i] + block
    if to_targets and group.kind == OUTPUT:
        target = load(work.memory, held + group.held_target)
        y = where(target <= target, target, y)
    if group.has_inputs:
        given = load(work.memory, held + group.output)
        y = where(given <= given, given, y)
    return y


@inlined
def _start(wiring: NetworkLayout, work: Workspace, i: int, to_targets: bool) -> None:
    for place in range(len(wiring.groups)):
        group = wiring.groups[place]
        for block in range(group.blocks):
            y = load(wiring.constants, (FIRST_OUTPUT, group.output + block))
            y = _clamped(work, i, group, block, to_targets, y)
            store(work.memory, work.lists[BEFORE, i] + group.output + block, y)


@inlined
def _tick(
    wiring: NetworkLayout,
    schedule: EventSchedule,
    work: Workspace,
    i: int,
    slot: int,
    mode: int,
    gradient: Array,
) -> bool:
    """Update a running example, end its phase if that is due, and say if it has more to do."""
    index, now, held = work.lists[LIVE, i], work.lists[NOW, i], work.lists[STATE, i]
    member, note, shape = work.members[index], work.notes[index, slot], wiring.shape[0]
    event, phase = schedule.events[member.event], member.phase
    member.heat = member.heat * shape.cooling if member.age else 1.0
    gain = shape.final_gain + (shape.init_gain - shape.final_gain) * member.heat
    settled = _update(wiring, work, i, phase, gain, mode == TEST)
    member.age += 1
    member.updates += 1
    note.event, note.phase, note.criterion_met = member.event, phase, settled
    note.gain = math.nan if phase == RELEASE else gain
    limit = event.grace_ticks if phase == POSITIVE else event.max_ticks - event.grace_ticks
    due = phase == RELEASE or (member.age >= event.min_ticks and (settled or member.age >= limit))
    out_of_time = member.updates == shape.updates
    if not (due or out_of_time):
        return True
    last = member.event + 1 == schedule.examples[member.example].stop_event
    finished = due and last and phase == NEGATIVE
    member.cut, member.age = not finished, 0
    member.targeted = member.targeted or has_targets(wiring, work, held)
    if phase == NEGATIVE:
        score(wiring, work, member, now, held, False)
        member.correct &= criterion_met(wiring, work, now, held, mode == TEST, True)
        if mode >= DIFFERENTIATE:
            _contrast(wiring, work, now, held, gradient)
        member.event += not (finished or out_of_time)
        member.phase = RELEASE if mode == TEST else POSITIVE
    else:
        member.phase += 1
        member.correct &= not out_of_time  # the event is never scored
        for block in range(shape.blocks if phase == POSITIVE else 0):
            y = load(work.memory, now + block)
            store(work.memory, held + _POSITIVE * shape.blocks + block, y)
            store(work.memory, held + _MINUS_POSITIVE * shape.blocks + block, -y)
    return not (finished or out_of_time)


@inlined
def _update(
    wiring: NetworkLayout, work: Workspace, i: int, phase: int, gain: float, testing: bool
) -> bool:
    """Set every unit's output, and say if none that computes moved by more than its criterion."""
    memory, now = work.memory, work.lists[NOW, i]
    excess = filled(load(memory, now), 0.0)
    for place in range(len(wiring.groups)):
        group = wiring.groups[place]
        own_gain = gain if math.isnan(group.gain) else group.gain
        for block in range(group.blocks):
            own = group.output + block
            before = load(memory, work.lists[BEFORE, i] + own)
            if phase == RELEASE:
                y = before + group.release * (load(wiring.constants, (FIRST_OUTPUT, own)) - before)
            elif group.kind == INPUT:
                y = filled(before, 0.0)
            else:
                logistic = 1.0 / (1.0 + exp(-own_gain * load(memory, now + group.signal + block)))
                y = before + load(wiring.constants, (RATE, own)) * (logistic - before)
            y = _clamped(work, i, group, block, phase == POSITIVE, y)
            store(memory, now + own, y)
            if group.kind != INPUT:
                moved = abs(y - before) - (group.test_crit if testing else group.train_crit)
                excess = where(moved > excess, moved, excess)
            if group.kind == OUTPUT:
                target = load(memory, work.lists[STATE, i] + group.held_target + block)
                store(memory, now + group.target + block, target)
    return phase != RELEASE and largest_lane(work, excess) <= 0


@inlined
def _contrast(
    wiring: NetworkLayout, work: Workspace, negative: int, held: int, gradient: Array
) -> None:
    """Add each link's product of outputs in the negative phase, less that in the positive."""
    lists, blocks = work.lists, wiring.shape[0].blocks
    lists[QUEUED_NOW, 0], lists[QUEUED_NOW, 1] = negative, held + _MINUS_POSITIVE * blocks
    lists[QUEUED_BEFORE, 0], lists[QUEUED_BEFORE, 1] = negative, held + _POSITIVE * blocks
    for place in range(len(wiring.groups)):
        group = wiring.groups[place]
        if group.kind == INPUT:
            continue
        for block in range(group.blocks if group.has_bias else 0):
            own, bias = group.output + block, group.bias + block
            change = load(work.memory, negative + own) + load(
                work.memory, lists[QUEUED_NOW, 1] + own
            )
            store(gradient, bias, load(gradient, bias) + change)
        for index in range(group.first_projection, group.stop_projection):
            projection = wiring.projections[index]
            sender, received = wiring.groups[projection.sender], (QUEUED_NOW, group.output)
            sent = QUEUED_BEFORE, sender.output
            add_outer_products(
                work, 2, received, group.blocks, sent, sender.size, gradient, projection.weights
            )
