"""Three groups of cells that follow the spiking net, learn nothing, and do not act on it.

    C dv/dt = gL (EL - v) + gE (EE - v) + gI (EI - v)

    inhibitory    gE = `to_inhibitory_ns` s̄     gI = 0
    tonic         gE = `tonic_ns`               gI = `inhibition_ns` h̄
    driven        gE = `to_driven_ns` u          gI = `inhibition_ns` h̄

s̄ is the sum of the gates of the net's synapses on these cells, which decay in `follower_ms`,
divided by the size of a population. u follows it with the time constant `driven_ms`. h̄ is the mean
gate of the inhibitory cells, which decays in `inhibition_ms`.
The cells are the net's own kind of neuron, but each one's gE is scaled by a factor of its own.
They take backward Euler steps, since the inhibition is too strong for forward ones.

Inhibition holds the other two groups down while the net is active. Then the tonic cells resume,
and the driven cells fire for as long as their slow excitation lingers.
"""

import numpy as np

from timingnets.models.consolidation.network import in_lanes
from timingnets.models.consolidation.neurons import Spikes
from timingnets.models.consolidation.parameters import SAMPLE_MS, SpikingParameters
from timingnets.numerics.arrays import Floats, Integers
from timingnets.numerics.compiled import inlined, kernel
from timingnets.numerics.functions import flushed
from timingnets.numerics.lanes import LANES, load, store, where
from timingnets.numerics.masks import first_lane, lane_bits

GROUPS = ("inhibitory", "tonic", "driven")


def excitation(p: SpikingParameters, random: np.random.Generator) -> Floats:
    """Each cell's excitatory weight in nS, as (group, cell)."""
    means = np.array([[p.to_inhibitory_ns], [p.tonic_ns], [p.to_driven_ns]])
    spread = p.follower_spread
    factors = random.uniform(1 - spread, 1 + spread, (len(GROUPS), p.follower_size))
    return np.asarray(means * factors)


def potentials(p: SpikingParameters, random: np.random.Generator) -> Floats:
    """Where a trial finds each cell. Tonic cells are already firing, each at its own phase."""
    found = np.full((len(GROUPS), p.follower_size), p.rest_mv)
    found[GROUPS.index("tonic")] = random.uniform(p.reset_mv, p.threshold_mv, p.follower_size)
    return found


def spike_counts(p: SpikingParameters, spikes: Spikes, weights: Floats, start: Floats) -> Integers:
    """Each group's spikes in each step of a trial in which the net fires `spikes`."""
    steps, per_ns = p.steps(p.trial_ms), p.dt_ms / p.capacitance_pf
    pooled = _pooled_gate(*spikes, steps, p.size, 1 - p.dt_ms / p.follower_ms, p.release)
    return _follow(
        pooled / p.population_size,
        in_lanes(per_ns * weights),
        in_lanes(start - p.rest_mv),
        p.follower_size,
        (per_ns * p.leak_ns, per_ns * p.inhibition_ns, 1 - p.dt_ms / p.inhibition_ms, p.release),
        p.dt_ms / p.driven_ms,
        np.array([p.excitatory_mv, p.inhibitory_mv, p.threshold_mv, p.reset_mv]) - p.rest_mv,
        max(1, p.steps(p.refractory_ms)),
    )


def rates(p: SpikingParameters, counts: Integers) -> Floats:
    """Each group's mean rate (Hz) at each sample time, in a centred window of `window_ms`."""
    width, steps = p.steps(p.window_ms), counts.shape[1]
    starts = np.rint(np.arange(0, p.trial_ms, SAMPLE_MS) / p.dt_ms).astype(np.int64) - width // 2
    first, last = starts.clip(0, steps), (starts + width).clip(0, steps)
    so_far = np.pad(counts.cumsum(axis=1), [(0, 0), (1, 0)])
    seconds = (last - first) * p.dt_ms / 1000
    return np.asarray((so_far[:, last] - so_far[:, first]) / (seconds * p.follower_size))


@inlined
def _faded(value: float, kept: float) -> float:
    return value * kept if value > 1e-100 else 0.0  # subnormal numbers are slow


@kernel
def _pooled_gate(
    steps: Integers, neurons: Integers, length: int, size: int, kept: float, release: float
) -> Floats:
    """The sum of the net's gates at the start of each step."""
    pooled, gates, opened_at = np.empty(length), np.zeros(size), np.zeros(size)
    total, spike = 0.0, 0
    for step in range(length):
        pooled[step] = total
        total = _faded(total, kept)
        while spike < len(steps) and steps[spike] == step:
            neuron = neurons[spike]
            gate = gates[neuron] * kept ** (step - opened_at[neuron])
            gates[neuron], opened_at[neuron] = gate + release * (1 - gate), step
            total += release * (1 - gate)
            spike += 1
    return pooled


@kernel
def _follow(
    pooled: Floats,
    weights: Floats,
    v: Floats,
    size: int,
    synapses: tuple[float, float, float, float],
    slow_share: float,
    voltages: Floats,
    refractory_steps: int,
) -> Integers:
    """Potentials are measured from rest."""
    leak, inhibition, kept, release = synapses
    excitatory, inhibitory, threshold, reset = voltages
    counts, free_at = np.zeros((len(v), len(pooled)), np.int64), np.zeros(v.shape)
    free_at[:, -1, (size - 1) % LANES + 1 :] = np.inf  # the lanes that pad a group never fire
    gates, opened_at = np.zeros(size), np.zeros(size)
    slow = open_gates = 0.0
    for step, gate in enumerate(pooled):
        inhibited, open_gates = inhibition * open_gates / size, _faded(open_gates, kept)
        for group, (drive, g_i) in enumerate(((gate, 0.0), (1.0, inhibited), (slow, inhibited))):
            for block in range(v.shape[1]):
                now, g_e = load(v, (group, block)), drive * load(weights, (group, block))
                moved = (now + g_e * excitatory + g_i * inhibitory) / (1 + leak + g_i + g_e)
                now = where(load(free_at, (group, block)) > step, now, moved)
                store(v, (group, block), where(now > threshold, reset, flushed(now)))
                crossed = lane_bits(now > threshold)
                while crossed:
                    lane = first_lane(crossed)
                    crossed &= crossed - 1
                    free_at[group, block, lane] = step + refractory_steps
                    counts[group, step] += 1
                    if group == 0:
                        cell = block * LANES + lane
                        left = gates[cell] * kept ** (step - opened_at[cell])
                        gates[cell], opened_at[cell] = left + release * (1 - left), step
                        open_gates += release * (1 - left)
        slow = _faded(slow, 1 - slow_share) + slow_share * gate
    return counts
