"""The decaying weight change of a spiking net, exactly, from its spikes alone.

Each step, a product aᵢ aⱼ keeps the share D = (1 - dt/τr)² and P keeps c = 1 - dt/τp. So P is a
sum over spikes. A spike of i, m steps ago, adds δ cᵐ aⱼ to Aᵢⱼ, where δ is the jump in a. Then

    P = (1 - c) D / (c - D) · (A + Aᵀ - a aᵀ)
"""

import numpy as np

from timingnets.models.consolidation.network import in_lanes, lane_zeros
from timingnets.models.consolidation.neurons import Spikes
from timingnets.models.consolidation.parameters import SpikingParameters
from timingnets.numerics.arrays import Floats, Integers
from timingnets.numerics.compiled import inlined, kernel
from timingnets.numerics.lanes import LANES, load, store

_ONE_HOT = in_lanes(np.eye(LANES + 1, LANES))[:, 0]  # the last row is for no lane


class Coincidences:
    def __init__(self, p: SpikingParameters, size: int) -> None:
        self.size, self.sums = size, lane_zeros(size * LANES)
        self.activity, self.jumps = lane_zeros(size), _ONE_HOT * (1000 / p.activity_ms)
        kept = 1 - p.dt_ms / np.array([[p.activity_ms], [p.trace_ms]])
        self.powers = kept ** np.arange(p.steps(p.trial_ms) + 1)

    def after(self, steps: int, spikes: Spikes) -> tuple[float, Floats]:
        """The sum of the neurons' activities a (Hz), and P (Hz²) with no autapses."""
        change = np.zeros((self.size, self.size))
        _fill(self.activity, change, self.sums, self.jumps, self.powers, *spikes, steps - 1)
        return self.activity.sum(), change


def scrambled(change: Floats, keeping: str, random: np.random.Generator) -> Floats:
    """A control's P. It has the same sum, and no longer says which pairs fired together."""
    size = len(change)
    if keeping == "shuffled":
        order = random.permutation(size)
        return change.take(order, 0).take(order, 1)
    axis = {"presynaptic": 1, "postsynaptic": 0, "uniform": None}[keeping]
    totals = change.sum(axis, keepdims=True)
    spread = np.empty_like(change)
    spread[:] = totals * (totals.size / (size * (size - 1)))
    np.fill_diagonal(spread, 0)
    return spread


@kernel
def _fill(
    activity: Floats,
    change: Floats,
    sums: Floats,
    jumps: Floats,
    powers: Floats,
    steps: Integers,
    neurons: Integers,
    last_step: int,
) -> None:
    size, activity_kept, change_kept = len(change), powers[0, 1], powers[1, 1]
    gain = (1 - change_kept) * activity_kept**2 / (change_kept - activity_kept**2)
    activity[:] = 0
    weights, kept = np.empty(len(steps)), np.empty(len(steps))
    active = np.zeros(len(activity), np.bool_)
    previous = 0
    for spike, step in enumerate(steps):
        kept[spike] = powers[0, step - previous]
        weights[spike] = gain * jumps[0, 0] * powers[1, last_step - step] * kept[spike]
        previous, active[neurons[spike] // LANES] = step, True
    # One block of columns at a time, so that a stays in registers and A in the nearest cache.
    for block in range(len(activity)):
        if not active[block]:
            continue
        a, first = load(activity, block), block * LANES
        for spike, neuron in enumerate(neurons):
            store(sums, neuron, load(sums, neuron) + weights[spike] * a)
            # Of two spikes in one step only the later sees the other's jump, so it counts once.
            a = a * kept[spike] + load(jumps, min(np.uint64(neuron - first), np.uint64(LANES)))
        store(activity, block, a * powers[0, last_step - previous])
        for i in range(size):
            if active[i // LANES]:
                for lane in range(min(LANES, size - first)):
                    change[first + lane, i] = sums[i, lane]
                store(sums, i, 0.0)
    _add_transpose(change, activity.reshape(activity.size), gain)


@inlined
def _add_transpose(change: Floats, a: Floats, gain: float) -> None:
    """From Aᵀ to P, in tiles that stay in the cache."""
    size = len(change)
    for first in range(0, size, LANES):
        for i in range(first, size):
            for j in range(np.uint64(first), np.uint64(min(first + LANES, i))):
                change[i, j] = change[j, i] = change[i, j] + change[j, i] - gain * a[i] * a[j]
            change[i, i] = 0.0
