"""The abstract net of Shouval and Gavornik, "Learning reward timing using reinforced consolidation
of synaptic plasticity", as linear rate units:

    τ dV/dt = -V + Lᵀ V + I + s √(2τ) ξ

V is activity, and is the `a` of `rule`. τ is `unit_ms` (ms), L the weights, I the cue's drive,
s is `noise` and ξ white noise. V, L, I and s have no unit.

>>> from timingnets import simulate
>>> runs = simulate("rate_net", "reward_timing", reward_times_ms=[400, 1200])
>>> runs.end_time.round(-1).values
array([[ 400., 1200.]])
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from timingnets.core.declarations import protocol
from timingnets.core.runs import Result, Run
from timingnets.models.consolidation.model import RATE_NET
from timingnets.models.consolidation.network import cue_strength, in_lanes, lane_zeros
from timingnets.models.consolidation.parameters import RateParameters
from timingnets.models.consolidation.reward_timing import train_and_test
from timingnets.numerics.arrays import Floats
from timingnets.numerics.compiled import inlined, kernel
from timingnets.numerics.functions import flushed
from timingnets.numerics.lanes import LANES, load, store


@protocol(RATE_NET)
def run(runs: Sequence[Run[RateParameters]]) -> Iterator[Result]:
    return (train_and_test(one.parameters, RateNet(one)) for one in runs)


def drawn_net(run: Run[Any], size: int) -> tuple[Floats, Floats]:
    """The first weights (pre, post), and how hard a cue drives each unit."""
    p = run.parameters
    highest = 2 * p.initial_weight / p.population_size
    weights = run.random("weights").uniform(0, highest, (size, size))
    return weights, run.random("drive").uniform(1 - p.cue_spread, 1 + p.cue_spread, size)


class RateNet:
    def __init__(self, run: Run[RateParameters]) -> None:
        self.p = p = run.parameters
        self.is_noisy = p.noise > 0 or p.cue_jitter > 0
        self.labels: Mapping[str, tuple[str, ...]] = {}
        self.random: Callable[[str], np.random.Generator] = cache(run.random)
        self.weights, self.drive = drawn_net(run, p.size)
        steps = math.ceil(p.trial_ms / p.dt_ms)
        self.states = lane_zeros(steps + 1, p.size)  # (step, block, lane)
        share = p.dt_ms / p.trace_ms
        # The root of how much of P comes from each step, up to and including the latest.
        self.root_memory = np.sqrt(share * (1 - share) ** np.arange(steps, -1, -1))[:, None]

    def trial(self, cue: int, phase: str) -> "RateTrial":
        strength = cue_strength(self, self.p.cue_jitter, phase)
        return RateTrial(self, cue, strength, self.random(f"noise {phase}"))


class RateTrial:
    def __init__(
        self, net: RateNet, cue: int, strength: float, random: np.random.Generator
    ) -> None:
        self.net, self.p, self.random, self.step = net, net.p, random, 0
        self.members, self.weights = slice(0, net.p.size), net.weights
        drive = np.zeros(net.p.size)
        drive[net.p.population(cue)] = strength * net.drive[net.p.population(cue)]
        self.drive = in_lanes(drive)
        self.lanes = lane_zeros(len(self.drive), net.p.size * LANES)  # (block, pre, lane)
        self.lanes[:] = in_lanes(net.weights).swapaxes(0, 1)

    def states(self, last_step: int) -> Floats:
        """V, as (step, unit), from step 0 to `last_step`."""
        p, states = self.p, self.net.states
        if last_step > self.step:
            share = p.dt_ms / p.unit_ms
            if p.noise:
                self.random.standard_normal(out=states[self.step + 1 : last_step + 1])
            kick, cue_steps = p.noise * math.sqrt(2 * share), p.steps(p.cue_ms) - self.step
            advance(
                states[self.step : last_step + 1], self.lanes, self.drive, cue_steps, share, kick
            )
            self.step = last_step
        return states[: last_step + 1].reshape(last_step + 1, -1)[:, : p.size]

    def activity(self, times_ms: Floats, population: int | None = None) -> Floats:
        p = self.p
        states = self.states(math.ceil(times_ms[-1] / p.dt_ms))
        units = states if population is None else states[:, p.population(population)]
        total = np.einsum("su->s", units) / p.population_size
        return np.asarray(np.interp(times_ms / p.dt_ms, np.arange(len(total)), total))

    def unit_activity(self, times_ms: Floats) -> Floats:
        states = self.states(math.ceil(times_ms[-1] / self.p.dt_ms))
        times = self.p.dt_ms * np.arange(len(states))
        return np.array([np.interp(times_ms, times, unit) for unit in states.T])

    def plasticity(self, time_ms: float) -> tuple[float, Floats]:
        states = self.states(self.p.steps(time_ms))
        faded = states * self.net.root_memory[-len(states) :]
        return states[-1].sum() / self.p.population_size, faded.T @ faded

    def measurements(self) -> dict[str, Floats]:
        return {}

    def details(self) -> dict[str, Floats]:
        return {}


@kernel
def advance(
    states: Floats, weights: Floats, drive: Floats, cue_steps: int, share: float, kick: float
) -> None:
    """Fill `states` from its first row on. If `kick` is not 0, the others hold normal draws."""
    units = states.reshape(len(states), states.shape[1] * LANES)
    for step in range(len(states) - 1):
        take_step(states, units, step, weights, drive, 1.0 * (step < cue_steps), share, kick)


@inlined
def take_step(
    states: Floats,
    units: Floats,
    step: int,
    weights: Floats,
    drive: Floats,
    strength: float,
    share: float,
    kick: float,
) -> None:
    """Write the row after `step`. `units` is `states` with plain rows."""
    size = weights.shape[1]
    for block in range(states.shape[1]):
        now = load(states, (step, block))
        # Two sums, so that each need not wait for the other.
        even, odd = load(drive, block) * strength, -now
        for pre in range(0, size - 1, 2):
            even += load(weights, (block, pre)) * units[step, pre]
            odd += load(weights, (block, pre + 1)) * units[step, pre + 1]
        if size % 2:
            even += load(weights, (block, size - 1)) * units[step, size - 1]
        following = now + share * (even + odd)
        if kick:
            following += kick * load(states, (step + 1, block))
        store(states, (step + 1, block), flushed(following))
