"""What both engines do with an example: begin it, present its events, and report on it."""

import math
from typing import Any

from timingnets.numerics.compiled import inlined
from timingnets.numerics.lanes import LANES, load, store, where
from timingnets.ticks.layout import IS_UNIT, OUTPUT, NetworkLayout, record
from timingnets.ticks.schedule import EventSchedule
from timingnets.ticks.scoring import settle
from timingnets.ticks.workspace import Workspace

# Each does more than the one before: TRAIN's criteria, then derivatives, then weight updates.
TEST, TRAIN, DIFFERENTIATE, LEARN = range(4)
OUTCOME = record("updates events correct cut targeted", "error")


@inlined
def begin(schedule: EventSchedule, member: Any, example: int) -> None:
    member.example, member.event = example, schedule.examples[example].first_event
    member.age, member.updates, member.correct, member.targeted = 0, 0, 1, 0
    member.error, member.likelihood = 0.0, 1.0


@inlined
def present(
    wiring: NetworkLayout, schedule: EventSchedule, work: Workspace, held: int, index: int
) -> None:
    """Put an event's inputs and targets into the state at `held`."""
    event = schedule.events[index]
    schedule.presented[index] = True
    for place in range(len(wiring.groups)):
        group = wiring.groups[place]
        if group.has_inputs:
            _fill(wiring, work, group, held + group.output, event.default_input)
        if group.kind == OUTPUT:
            _fill(wiring, work, group, held + group.held_target, event.default_target)
    for start, stop in (
        (event.first_input, event.stop_input),
        (event.first_target, event.stop_target),
    ):
        for place in range(start, stop):
            piece = schedule.pieces[place]
            for unit in range(piece.units):
                value = schedule.values[piece.first_value + unit * piece.stride]
                work.numbers[held * LANES + piece.first_unit + unit] = value


@inlined
def _fill(wiring: NetworkLayout, work: Workspace, group: Any, first: int, value: float) -> None:
    """The padding gets NaN, so that it is neither clamped nor given an error derivative."""
    last = group.blocks - 1
    for block in range(last):
        store(work.memory, first + block, value)
    is_unit = load(wiring.constants, (IS_UNIT, group.output + last))
    store(work.memory, first + last, where(is_unit > 0.0, is_unit * value, math.nan))


@inlined
def report(wiring: NetworkLayout, schedule: EventSchedule, member: Any, outcome: Any) -> None:
    example = schedule.examples[member.example]
    settle(member)
    outcome.updates, outcome.correct = member.updates, member.correct
    outcome.cut, outcome.targeted = member.cut, member.targeted
    outcome.events = member.event + 1 - example.first_event
    outcome.error = member.error * example.scale / wiring.shape[0].ticks_per_interval
