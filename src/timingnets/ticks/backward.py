"""Backpropagation through the remembered ticks.

A continuous or SRBPTT network is swept back once an example, through its last `history_length`
ticks; with the default history that is the exact gradient. The other types treat contexts and
earlier ticks as constants. As in Lens, only continuous derivatives are divided by the ticks in an
interval, and the logistic keeps its slope past the clip.

We do not copy three faults of Lens 2.63. A short history corrupts its derivatives, where ours are
truncated. Its continuous derivatives lag a tick at each integrator, and miss tick 0. And for a self
or backward projection in another type, it uses the sender's current output, not the one sent.
"""

from typing import Any

from timingnets.numerics.compiled import inlined
from timingnets.numerics.functions import flushed
from timingnets.numerics.lanes import Lanes, load, store
from timingnets.ticks.layout import (
    CONTEXT,
    HIDDEN,
    IN_INTEGRATION,
    OUT_INTEGRATION,
    OUTPUT,
    RATE,
    Array,
    NetworkLayout,
)
from timingnets.ticks.products import add_outer_products, add_products
from timingnets.ticks.schedule import EventSchedule
from timingnets.ticks.scoring import error_derivative
from timingnets.ticks.soft_max import pass_back_through
from timingnets.ticks.workspace import (
    BACK_EVEN,
    BACK_ODD,
    BEFORE,
    CARRIED,
    GANG,
    LIVE,
    NOW,
    OWNER,
    QUEUE,
    QUEUED_BEFORE,
    QUEUED_NOW,
    STATE,
    Workspace,
    frame_at,
    state_at,
)


@inlined
def sweep(
    wiring: NetworkLayout, schedule: EventSchedule, work: Workspace, live: int, gradient: Array
) -> None:
    """Add the derivatives of the listed examples, each from its latest tick back.

    A network that learns through time is swept once an example; the others, with a ring of one
    tick, every tick.
    """
    lists, blocks, slots = work.lists, wiring.shape[0].blocks, work.notes.shape[1]
    depth, queued = 0, 0
    for i in range(live):
        state = state_at(wiring, work, lists[LIVE, i])
        for block in range(CARRIED * blocks, (BACK_ODD + 1) * blocks):
            store(work.memory, state + block, 0.0)
        depth = max(depth, min(work.members[lists[LIVE, i]].updates, slots - 1))
    for age in range(depth):
        count = 0
        for i in range(live):
            member = lists[LIVE, i]
            update = work.members[member].updates - age
            if update > 0:
                slot = update % slots
                now = frame_at(wiring, work, slot, member)
                before = frame_at(wiring, work, (slot if slot else slots) - 1, member)
                lists[NOW, count] = lists[QUEUED_NOW, queued + count] = now
                lists[BEFORE, count] = lists[QUEUED_BEFORE, queued + count] = before
                lists[STATE, count] = state_at(wiring, work, member)
                lists[OWNER, count] = work.members[member].example
                count += 1
        back, earlier = (BACK_ODD, BACK_EVEN) if age % 2 else (BACK_EVEN, BACK_ODD)
        for index in range(len(wiring.groups) - 1, -1, -1):
            group = wiring.groups[index]
            if group.kind >= HIDDEN:
                _signal(wiring, schedule, work, count, group, back * blocks, gradient)
                _pass_back(wiring, work, count, group, back * blocks, earlier * blocks)
            elif group.kind == CONTEXT and wiring.shape[0].through_time:
                _pass_to_source(wiring, work, count, group, back * blocks, earlier * blocks)
        queued += count
        if queued > QUEUE - GANG or age == depth - 1:
            _sum_over_queue(wiring, work, queued, gradient)
            queued = 0


@inlined
def _signal(
    wiring: NetworkLayout,
    schedule: EventSchedule,
    work: Workspace,
    count: int,
    group: Any,
    back: int,
    gradient: Array,
) -> None:
    """Turn the derivative at the group's outputs into that at its summed inputs."""
    memory, lists = work.memory, work.lists
    for i in range(count if group.soft_max else 0):
        derivatives = lists[STATE, i] + back + group.output
        for block in range(group.blocks):
            g = _at_output(schedule, work, i, group, block, back)
            store(memory, derivatives + block, g)
        if group.integration == OUT_INTEGRATION:
            for own in range(group.output, group.output + group.blocks):
                place, rate = lists[STATE, i] + back + own, load(wiring.constants, (RATE, own))
                store(memory, place, rate * _carry(wiring, work, i, own, load(memory, place)))
        pass_back_through(work, derivatives, lists[NOW, i] + group.signal, group.blocks)
    for block in range(group.blocks):
        own = group.output + block
        rate, bias = load(wiring.constants, (RATE, own)), load(gradient, group.bias + block)
        for i in range(count):
            signal = lists[NOW, i] + group.signal + block
            if group.soft_max:
                g = load(memory, lists[STATE, i] + back + own)
            else:
                g, slope = _at_output(schedule, work, i, group, block, back), load(memory, signal)
                if group.integration == OUT_INTEGRATION:
                    g = rate * (_carry(wiring, work, i, own, g) * slope)
                else:
                    g = g * slope
            if group.integration == IN_INTEGRATION:
                g = rate * _carry(wiring, work, i, own, g)
            elif group.integration != OUT_INTEGRATION:
                g = flushed(g)
            store(memory, lists[STATE, i] + back + own, 0.0)
            store(memory, signal, g)
            bias += g
        if group.has_bias:
            store(gradient, group.bias + block, bias)


@inlined
def _at_output(
    schedule: EventSchedule, work: Workspace, i: int, group: Any, block: int, back: int
) -> Lanes:
    """What has been passed back to a block's outputs, and the derivative of their own error."""
    now, own = work.lists[NOW, i], group.output + block
    g = load(work.memory, work.lists[STATE, i] + back + own)
    if group.kind == OUTPUT:
        y, t = load(work.memory, now + own), load(work.memory, now + group.target + block)
        g += error_derivative(y, t, group.error) * schedule.examples[work.lists[OWNER, i]].scale
    return g


@inlined
def _carry(wiring: NetworkLayout, work: Workspace, i: int, own: int, g: Lanes) -> Lanes:
    """The derivative at an integrator's state, which later ticks also depend on."""
    carried = work.lists[STATE, i] + CARRIED * wiring.shape[0].blocks + own
    total = flushed(g + (1.0 - load(wiring.constants, (RATE, own))) * load(work.memory, carried))
    store(work.memory, carried, total)
    return total


@inlined
def _pass_back(
    wiring: NetworkLayout, work: Workspace, count: int, group: Any, back: int, earlier: int
) -> None:
    for index in range(group.first_projection, group.stop_projection):
        projection = wiring.projections[index]
        if projection.passes_back:
            sender = wiring.groups[projection.sender]
            into = STATE, (earlier if projection.lagged else back) + sender.output
            signals, start = (NOW, group.signal), projection.mirrored
            add_products(
                work, count, into, sender.blocks, signals, group.size, wiring.mirrored, start
            )


@inlined
def _pass_to_source(
    wiring: NetworkLayout, work: Workspace, count: int, group: Any, back: int, earlier: int
) -> None:
    source = (earlier if group.source_lagged else back) + wiring.groups[group.source].output
    for i in range(count):
        for block in range(work.lists[STATE, i], work.lists[STATE, i] + group.blocks):
            g = load(work.memory, block + back + group.output)
            store(work.memory, block + back + group.output, 0.0)
            store(work.memory, block + source, load(work.memory, block + source) + g)


@inlined
def _sum_over_queue(wiring: NetworkLayout, work: Workspace, queued: int, gradient: Array) -> None:
    for receiver in range(len(wiring.groups)):
        group = wiring.groups[receiver]
        for index in range(group.first_projection, group.stop_projection):
            projection = wiring.projections[index]
            sender, signals = wiring.groups[projection.sender], (QUEUED_NOW, group.signal)
            sent = QUEUED_BEFORE if projection.lagged else QUEUED_NOW, sender.output
            add_outer_products(
                work, queued, signals, group.blocks, sent, sender.size, gradient, projection.weights
            )
