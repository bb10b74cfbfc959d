"""The nets' first weights, and the remedy that scales their changes."""

from functools import lru_cache

import numpy as np

from timingnets.core.runs import Run
from timingnets.models.timing_net.parameters import LayeredParameters, NetParameters
from timingnets.numerics.arrays import Floats
from timingnets.numerics.compiled import inlined
from timingnets.numerics.lanes import Lanes


def initial_weights(run: Run[LayeredParameters]) -> tuple[Floats, Floats]:
    """W (input, node) and V (node). A larger net extends a smaller one of the same replicate."""
    p = run.parameters
    low, span = _lows_and_spans(p.input_weight_range, p.output_weight_range)
    weights = low + span * weight_draws(run)
    return weights[:2], weights[2]


def further_cue_weights(run: Run[LayeredParameters], cues: int) -> Floats:
    """(node, cue): the first weights from the cues after the first."""
    p = run.parameters
    return within(p.input_weight_range, run.random("cue weights").random((p.hidden_size, cues)))


@lru_cache(maxsize=64)
def _lows_and_spans(
    inputs: tuple[float, float], outputs: tuple[float, float]
) -> tuple[Floats, Floats]:
    low, high = np.transpose([inputs, inputs, outputs])[..., None]
    return low, high - low


def weight_draws(run: Run[NetParameters]) -> Floats:
    """Each node's three weights as shares of their ranges: the marker's, the background's and V."""
    return run.random("weights").random((run.parameters.hidden_size, 3)).T


def within(limits: tuple[float, float], shares: Floats) -> Floats:
    return limits[0] + (limits[1] - limits[0]) * shares


@inlined
def in_proportion(proportional: bool | None, change: Lanes, summed: Lanes, floor: Lanes) -> Lanes:
    """The change of a node's input weights, given its `summed` input with the marker on.

    The plain rule passes None, for which the compiler leaves the rest out.
    """
    if proportional is None:
        return change
    return change * (abs(summed) + floor)
