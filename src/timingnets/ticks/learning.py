"""The three weight updates.

With G as the gradient, Δ = -learning_rate c G + momentum Δ - weight_decay w. `steepest` has no
momentum. c is 1, except that `dougsMomentum` has c = 1 / max(1, ‖G‖). Batches cycle through the
file in order. Training stops, after a batch's update, when all its examples are correct or its
error is below `criterion`.
"""

import math
from typing import NamedTuple

from timingnets.numerics.compiled import inlined
from timingnets.numerics.functions import flushed
from timingnets.numerics.lanes import LANES, filled, load, store
from timingnets.ticks.layout import Array, NetworkLayout
from timingnets.ticks.workspace import Workspace, sum_of_lanes


class Rule(NamedTuple):
    learning_rate: float
    momentum: float
    weight_decay: float
    bounded: bool  # Doug's momentum shortens a gradient that is longer than 1
    gradient_scale: float
    criterion: float
    stops_when_correct: bool


class Lesson(NamedTuple):
    """What an engine needs besides the network and its examples, and what it fills in."""

    rule: Rule
    outcomes: Array  # one for each example of a batch
    gradient: Array
    steps: Array  # the last change of each weight
    errors: Array  # one for each batch


@inlined
def wrapped(index: int, length: int) -> int:
    """`index % length`, which seldom needs the division."""
    return index if index < length else 0 if index == length else index % length


@inlined
def learn(wiring: NetworkLayout, work: Workspace, lesson: Lesson, batch: int) -> bool:
    """Update the weights after a batch, and say if training is over."""
    rule, outcomes, error, correct = lesson.rule, lesson.outcomes, 0.0, 0
    for index in range(len(outcomes)):
        error += outcomes[index].error
        correct += outcomes[index].correct
    lesson.errors[batch] = error
    _step(wiring, work, rule, lesson.gradient, lesson.steps)
    _mirror(wiring)
    return (rule.stops_when_correct and correct == len(outcomes)) or error < rule.criterion


@inlined
def _step(
    wiring: NetworkLayout, work: Workspace, rule: Rule, gradient: Array, steps: Array
) -> None:
    """Change the weights, and clear the gradient."""
    scale = rule.gradient_scale
    if rule.bounded:
        squares = filled(load(gradient, 0), 0.0)
        for block in range(1, len(gradient)):
            squares += load(gradient, block) * load(gradient, block)
        scale /= max(1.0, scale * math.sqrt(sum_of_lanes(work, squares)))
    for block in range(1, len(gradient)):
        weights = load(wiring.weights, block)
        step = rule.momentum * load(steps, block) - rule.weight_decay * weights
        step = flushed(step - rule.learning_rate * scale * load(gradient, block))
        store(steps, block, step)
        store(wiring.weights, block, weights + step)
        store(gradient, block, 0.0)


@inlined
def _mirror(wiring: NetworkLayout) -> None:
    for block in range(len(wiring.mirrored)):
        for lane in range(LANES):
            place = wiring.mirror_places[block, lane]
            wiring.mirrored[block, lane] = wiring.weights[place // LANES, place % LANES]
