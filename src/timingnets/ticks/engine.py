"""The engine of the networks that backpropagate: examples, event by event.

Two rules follow Lens 2.63, and not its manual: maxTime and the limit on ticks win over minTime, and
during graceTime the criterion sees the real targets. Times are always in intervals.

Every output group counts towards a correct example, unless it has `criterion: none`. But only the
groups of a continuous network, and those given a `criterion`, can end an event or training early.
"""

from timingnets.numerics.compiled import borrowing_kernel, inlined
from timingnets.numerics.lanes import load, store
from timingnets.ticks.backward import sweep
from timingnets.ticks.forward import tick
from timingnets.ticks.layout import FIRST_INPUT, FIRST_OUTPUT, Array, NetworkLayout
from timingnets.ticks.learning import Lesson, learn, wrapped
from timingnets.ticks.presenting import DIFFERENTIATE, LEARN, TEST, begin, present, report
from timingnets.ticks.schedule import EventSchedule
from timingnets.ticks.scoring import criterion_met, has_targets, score
from timingnets.ticks.workspace import (
    BEFORE,
    INTEGRATED,
    LIVE,
    NOW,
    STATE,
    Workspace,
    frame_at,
    state_at,
)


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
    for batch in range(len(lesson.errors)):
        _run_batch(wiring, schedule, work, first, mode, lesson.outcomes, lesson.gradient)
        if mode == LEARN and learn(wiring, work, lesson, batch):
            return batch + 1, True
        first = wrapped(first + len(lesson.outcomes), len(schedule.examples))
    return len(lesson.errors), False


@inlined
def _run_batch(
    wiring: NetworkLayout,
    schedule: EventSchedule,
    work: Workspace,
    first: int,
    mode: int,
    outcomes: Array,
    gradient: Array,
) -> None:
    """Run an example for each of `outcomes`, cycling on from `first`, and add to `gradient`."""
    shape, lists, slots = wiring.shape[0], work.lists, work.notes.shape[1]
    for done in range(0, len(outcomes), len(work.members)):
        count = live = min(len(work.members), len(outcomes) - done)
        for i in range(count):
            _begin(wiring, schedule, work, i, wrapped(first + done + i, len(schedule.examples)))
            lists[LIVE, i] = i
        slot = 0
        while live:
            earlier, slot = slot, wrapped(slot + 1, slots)
            for i in range(live):
                lists[NOW, i] = frame_at(wiring, work, slot, lists[LIVE, i])
                lists[BEFORE, i] = frame_at(wiring, work, earlier, lists[LIVE, i])
                lists[STATE, i] = state_at(wiring, work, lists[LIVE, i])
            tick(wiring, work, live)
            ticked, live = live, 0
            for i in range(ticked):
                # Those that go on move to the front, so the list still holds them all.
                if _go_on(wiring, schedule, work, i, slot, mode == TEST):
                    lists[LIVE, live], lists[LIVE, i] = lists[LIVE, i], lists[LIVE, live]
                    live += 1
            if mode >= DIFFERENTIATE and not (shape.through_time and live):
                sweep(wiring, schedule, work, count if shape.through_time else ticked, gradient)
        for i in range(count):
            report(wiring, schedule, work.members[i], outcomes[done + i])


@inlined
def _begin(
    wiring: NetworkLayout, schedule: EventSchedule, work: Workspace, index: int, example: int
) -> None:
    member, blocks = work.members[index], wiring.shape[0].blocks
    begin(schedule, member, example)
    frame = frame_at(wiring, work, 0, index)
    integrated = state_at(wiring, work, index) + INTEGRATED * blocks
    for block in range(blocks):
        store(work.memory, frame + block, load(wiring.constants, (FIRST_OUTPUT, block)))
        store(work.memory, integrated + block, load(wiring.constants, (FIRST_INPUT, block)))
    present(wiring, schedule, work, state_at(wiring, work, index), member.event)


@inlined
def _go_on(
    wiring: NetworkLayout,
    schedule: EventSchedule,
    work: Workspace,
    i: int,
    slot: int,
    testing: bool,
) -> bool:
    """Score a running example's tick, end its event if it is due, and say if it has more to do."""
    index, now, held = work.lists[LIVE, i], work.lists[NOW, i], work.lists[STATE, i]
    member, note, shape = work.members[index], work.notes[index, slot], wiring.shape[0]
    event = schedule.events[member.event]
    member.age += 1
    member.updates += 1
    score(wiring, work, member, now, held, member.age <= event.grace_ticks)
    met = criterion_met(wiring, work, now, held, testing, False)
    note.event, note.criterion_met = member.event, met
    out_of_time = member.updates == shape.updates
    due = member.age >= event.max_ticks or (met and member.age >= event.min_ticks)
    going = True
    if out_of_time or due:
        if shape.judges_more:
            met = note.criterion_met = criterion_met(wiring, work, now, held, testing, True)
        member.correct &= met
        member.targeted = member.targeted or has_targets(wiring, work, held)
        last = member.event + 1 == schedule.examples[member.example].stop_event
        finished = due and (last or (shape.crit_required and not met))
        member.cut, going = out_of_time and not finished, not (out_of_time or finished)
        if going:
            member.event, member.age = member.event + 1, 0
            present(wiring, schedule, work, held, member.event)
    return going
