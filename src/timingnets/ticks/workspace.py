"""The memory in which a gang of examples runs, tick by tick in step.

Each example has a ring of frames, one for each remembered tick, and then six stretches of state.
A frame holds every unit's output, each logistic's slope or soft-max's value (which the backward
sweep replaces by the error signal), and the targets that were scored.
"""

from typing import NamedTuple

import numpy as np

from timingnets.numerics.compiled import inlined
from timingnets.numerics.lanes import LANES, Lanes, aligned_zeros, store
from timingnets.ticks.layout import Array, NetworkLayout, record

# The event's inputs and targets; integrated inputs; then the backward sweep's three.
INPUTS, TARGETS, INTEGRATED, CARRIED, BACK_EVEN, BACK_ODD = range(6)
_STRETCHES = 6
# Lists with an entry for each example that is running; the queued ones await the weights' sums.
LIVE, OWNER, NOW, BEFORE, STATE, QUEUED_NOW, QUEUED_BEFORE = range(7)
QUEUE = 96
GANG = 16  # examples that share each pass over the weights
_GANG_BYTES = 64e6

_MEMBER = record("example event age updates correct cut targeted phase", "error likelihood heat")
_NOTE = record("event criterion_met phase", "gain")


class Workspace(NamedTuple):
    memory: Array  # (block, lane)
    numbers: Array  # the same memory, flat
    members: Array
    notes: Array  # (member, slot)
    lists: Array
    scratch: Array  # one block, for reading its lanes one by one


def workspace_for(wiring: NetworkLayout, remembered: int, examples: int) -> Workspace:
    """Room to go back through `remembered` ticks, for as many of `examples` as should share it."""
    slots, shape = remembered + 1, wiring.shape[0]
    blocks = slots * shape["frame"] + _STRETCHES * shape["blocks"]
    gang = int(np.clip(_GANG_BYTES // (8 * LANES * blocks), 1, min(GANG, examples)))
    memory = aligned_zeros((gang * blocks, LANES))
    members, notes = np.zeros(gang, _MEMBER), np.zeros((gang, slots), _NOTE)
    lists, scratch = np.zeros((7, QUEUE), np.int64), aligned_zeros((1, LANES))
    return Workspace(memory, memory.reshape(-1), members, notes, lists, scratch)


def frames_of(work: Workspace, wiring: NetworkLayout) -> Array:
    """(slot, member, number): a view of the rings."""
    (gang, slots), width = work.notes.shape, wiring.shape[0]["frame"] * LANES
    return work.numbers[: slots * gang * width].reshape(slots, gang, width)


@inlined
def frame_at(wiring: NetworkLayout, work: Workspace, slot: int, member: int) -> int:
    return (slot * len(work.members) + member) * wiring.shape[0].frame  # type: ignore[no-any-return]


@inlined
def state_at(wiring: NetworkLayout, work: Workspace, member: int) -> int:
    rings = frame_at(wiring, work, work.notes.shape[1], 0)
    return rings + _STRETCHES * member * wiring.shape[0].blocks  # type: ignore[no-any-return]


@inlined
def sum_of_lanes(work: Workspace, values: Lanes) -> float:
    store(work.scratch, 0, values)
    total = 0.0
    for lane in range(LANES):
        total += work.scratch[0, lane]
    return total


@inlined
def largest_lane(work: Workspace, values: Lanes) -> float:
    store(work.scratch, 0, values)
    largest: float = work.scratch[0, 0]
    for lane in range(1, LANES):
        largest = max(largest, work.scratch[0, lane])
    return largest
