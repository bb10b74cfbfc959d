"""The error functions, their derivatives, and the group criterion.

Cross-entropy is t ln(t/y) + (1 - t) ln((1 - t)/(1 - y)), with 1e8 for infinity. Divergence is its
first term, and sum-squared is (y - t)². All are summed over units, ticks and examples, and divided
by the ticks in an interval.

Each output must be strictly nearer its target than the criterion, so 0 fails even on a match. NaN
targets always pass. Under `criterion: max` only the most active unit with a target must be that
near, and it must have the largest target; the first unit wins ties.
"""

import math
from typing import Any

from timingnets.numerics.compiled import inlined
from timingnets.numerics.lanes import LANES, Lanes, load, store, where
from timingnets.ticks.layout import CROSS_ENTROPY, DIVERGENCE, OUTPUT, SUM_SQUARED, NetworkLayout
from timingnets.ticks.workspace import Workspace

_HUGE = 1e8  # Lens's stand-in for infinity


@inlined
def score(
    wiring: NetworkLayout, work: Workspace, member: Any, now: int, held: int, grace: bool
) -> None:
    """Record this tick's targets, and add its error to the member's."""
    for index in range(len(wiring.groups)):
        group = wiring.groups[index]
        if group.kind != OUTPUT:
            continue
        for block in range(group.blocks):
            targets = load(work.memory, held + group.held_target + block)
            store(work.memory, now + group.target + block, targets * (math.nan if grace else 1.0))
        for unit in range(0 if grace else group.size):
            y = work.numbers[(now + group.output) * LANES + unit]
            t = work.numbers[(held + group.held_target) * LANES + unit]
            if math.isnan(t) or (t == 0 and group.error == DIVERGENCE):
                continue
            chance = y if t == 1 else 1 - y
            if group.error == SUM_SQUARED:
                member.error += (y - t) ** 2
            elif (t == 0 or t == 1) and 1e-50 < chance <= 1:
                member.likelihood *= chance  # one logarithm then serves many units
                if member.likelihood < 1e-200:
                    settle(member)
            elif group.error == DIVERGENCE:
                member.error += _HUGE if y <= 0 else t * math.log(t / y)
            else:
                member.error += _cross_entropy(y, t)


@inlined
def settle(member: Any) -> None:
    member.error -= math.log(member.likelihood)
    member.likelihood = 1.0


@inlined
def _cross_entropy(y: float, t: float) -> float:
    if t == 0 or t == 1:
        chance = y if t == 1 else 1 - y
        return _HUGE if chance == 0 else -math.log(chance)
    if y <= 0 or y >= 1:
        return _HUGE
    return t * math.log(t / y) + (1 - t) * math.log((1 - t) / (1 - y))


@inlined
def error_derivative(y: Lanes, t: Lanes, error: int) -> Lanes:
    """Zero where the target is NaN."""
    if error == CROSS_ENTROPY:
        # For a target of 0 or 1 a factor cancels, which matters once an output reaches it.
        is_zero, is_one = abs(t) <= 0.0, abs(t - 1.0) <= 0.0
        above = where(is_zero, 1.0, where(is_one, -1.0, y - t))
        below = where(is_zero, 1.0 - y, where(is_one, y, y * (1.0 - y)))
        derivative = above / where(below <= 1 / _HUGE, 1 / _HUGE, below)
    elif error == DIVERGENCE:
        derivative = -t / where(y <= 0.0, 1 / _HUGE, y)
    else:
        derivative = 2.0 * (y - t)
    return where(t <= t, derivative, 0.0)


@inlined
def criterion_met(
    wiring: NetworkLayout, work: Workspace, now: int, held: int, testing: bool, at_end: bool
) -> bool:
    """Some group has a criterion, and all that do are strictly within it of the real targets.

    At an event's end all judged groups count, and until then those that can end it.
    """
    judged, missed = False, False
    for index in range(len(wiring.groups)):
        group = wiring.groups[index]
        if group.is_judged if at_end else group.has_criterion:
            judged, limit = True, group.test_tolerance if testing else group.train_tolerance
            outputs, targets = (now + group.output) * LANES, (held + group.held_target) * LANES
            unit, stop = 0, group.size
            if group.by_max:
                unit, wanted = _strongest(work, outputs, targets, group.size)
                stop, missed = unit + 1, missed or unit != wanted
            while unit < stop and not missed:
                y, t = work.numbers[outputs + unit], work.numbers[targets + unit]
                missed = not (math.isnan(t) or abs(y - t) < limit)
                unit += 1
    return judged and not missed


@inlined
def _strongest(work: Workspace, outputs: int, targets: int, units: int) -> tuple[int, int]:
    """Of the units with targets, the first with the largest output, and with the largest target."""
    active, wanted, most_output, most_target = 0, 0, -math.inf, -math.inf
    for unit in range(units):
        y, t = work.numbers[outputs + unit], work.numbers[targets + unit]
        if y > most_output and not math.isnan(t):
            active, most_output = unit, y
        if t > most_target:
            wanted, most_target = unit, t
    return active, wanted


@inlined
def has_targets(wiring: NetworkLayout, work: Workspace, held: int) -> bool:
    found = False
    for index in range(len(wiring.groups)):
        group, unit = wiring.groups[index], 0
        while group.kind == OUTPUT and unit < group.size and not found:
            found = not math.isnan(work.numbers[(held + group.held_target) * LANES + unit])
            unit += 1
    return found
