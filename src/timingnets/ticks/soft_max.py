"""The soft-max, whose units depend on one another, forward and backward."""

import math
from typing import Any

from timingnets.numerics.compiled import inlined
from timingnets.numerics.functions import exp
from timingnets.numerics.lanes import LANES, filled, load, store, where
from timingnets.ticks.layout import IS_UNIT, NetworkLayout
from timingnets.ticks.workspace import Workspace, largest_lane, sum_of_lanes


@inlined
def soft_max(wiring: NetworkLayout, work: Workspace, now: int, group: Any) -> None:
    """Replace the group's summed inputs x by exp(x) / sum(exp(x))."""
    memory, first = work.memory, now + group.signal
    largest = filled(load(memory, first), work.numbers[first * LANES])
    for block in range(group.blocks):
        is_unit = load(wiring.constants, (IS_UNIT, group.output + block)) > 0.0
        x = where(is_unit, load(memory, first + block), -math.inf)
        largest = where(x > largest, x, largest)
    shift, total = largest_lane(work, largest), filled(largest, 0.0)
    for block in range(group.blocks):
        is_unit = load(wiring.constants, (IS_UNIT, group.output + block)) > 0.0
        grown = where(is_unit, exp(load(memory, first + block) - shift), 0.0)
        store(memory, first + block, grown)
        total += grown
    scale = 1 / sum_of_lanes(work, total)
    for block in range(first, first + group.blocks):
        store(memory, block, load(memory, block) * scale)


@inlined
def pass_back_through(work: Workspace, derivatives: int, shares: int, blocks: int) -> None:
    """Multiply derivatives by the Jacobian of a soft-max whose outputs were `shares`."""
    memory = work.memory
    weighted = filled(load(memory, shares), 0.0)
    for block in range(blocks):
        weighted += load(memory, derivatives + block) * load(memory, shares + block)
    mean = sum_of_lanes(work, weighted)
    for block in range(blocks):
        g = load(memory, derivatives + block)
        store(memory, derivatives + block, load(memory, shares + block) * (g - mean))
