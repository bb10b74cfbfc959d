"""One tick of every group, for the examples that are running.

The logistic's argument is clipped to ±16, and a unit's rate never is. A projection from the same
group or a later one carries the outputs of the tick before. In a continuous network all do, and
tick 0 is the reset state. An input of NaN counts as 0.
"""

from typing import Any

from timingnets.numerics.compiled import inlined
from timingnets.numerics.functions import clip, exp
from timingnets.numerics.lanes import Lanes, load, store, where
from timingnets.ticks.layout import (
    CONTEXT,
    IN_INTEGRATION,
    INPUT,
    OUT_INTEGRATION,
    RATE,
    NetworkLayout,
)
from timingnets.ticks.products import add_products
from timingnets.ticks.soft_max import soft_max
from timingnets.ticks.workspace import BEFORE, INTEGRATED, NOW, STATE, Workspace

_LOGISTIC_LIMIT = 16.0


@inlined
def tick(wiring: NetworkLayout, work: Workspace, live: int) -> None:
    """The network types differ here only in which projections are lagged."""
    memory, lists = work.memory, work.lists
    for index in range(len(wiring.groups)):
        group = wiring.groups[index]
        if group.kind == INPUT:
            for i in range(live):
                for block in range(group.output, group.output + group.blocks):
                    held = load(memory, lists[STATE, i] + block)
                    store(memory, lists[NOW, i] + block, where(held <= held, held, 0.0))
        elif group.kind == CONTEXT:
            source = wiring.groups[group.source].output
            for i in range(live):
                frame = lists[BEFORE if group.source_lagged else NOW, i]
                for block in range(group.blocks):
                    copied = load(memory, frame + source + block)
                    store(memory, lists[NOW, i] + group.output + block, copied)
        else:
            sum_inputs(wiring, work, live, group)
            _activate(wiring, work, live, group)


@inlined
def sum_inputs(wiring: NetworkLayout, work: Workspace, live: int, group: Any) -> None:
    for block in range(group.blocks):
        bias = load(wiring.weights, group.bias + block)
        for i in range(live):
            store(work.memory, work.lists[NOW, i] + group.signal + block, bias)
    for index in range(group.first_projection, group.stop_projection):
        projection = wiring.projections[index]
        sender = wiring.groups[projection.sender]
        into, sent = (NOW, group.signal), (BEFORE if projection.lagged else NOW, sender.output)
        add_products(
            work, live, into, group.blocks, sent, sender.size, wiring.weights, projection.weights
        )


@inlined
def _activate(wiring: NetworkLayout, work: Workspace, live: int, group: Any) -> None:
    memory, lists = work.memory, work.lists
    for block in range(group.blocks):
        own = group.output + block
        rate = load(wiring.constants, (RATE, own))
        for i in range(live):
            signal = lists[NOW, i] + group.signal + block
            x = load(memory, signal)
            if group.integration == IN_INTEGRATION:
                integrated = lists[STATE, i] + INTEGRATED * wiring.shape[0].blocks + own
                z = load(memory, integrated)
                x = z + rate * (x - z)
                store(memory, integrated, x)
            if group.soft_max:
                store(memory, signal, x)
            else:
                output = 1.0 / (1.0 + exp(-clip(x, -_LOGISTIC_LIMIT, _LOGISTIC_LIMIT)))
                store(memory, signal, output * (1.0 - output))
                _emit(work, i, group, own, rate, output)
    for i in range(live if group.soft_max else 0):
        soft_max(wiring, work, lists[NOW, i], group)
        for block in range(group.blocks):
            own, output = group.output + block, load(memory, lists[NOW, i] + group.signal + block)
            _emit(work, i, group, own, load(wiring.constants, (RATE, own)), output)


@inlined
def _emit(work: Workspace, i: int, group: Any, own: int, rate: Lanes, output: Lanes) -> None:
    if group.integration == OUT_INTEGRATION:
        y = load(work.memory, work.lists[BEFORE, i] + own)
        output = y + rate * (output - y)
    store(work.memory, work.lists[NOW, i] + own, output)
