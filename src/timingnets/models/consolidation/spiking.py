"""The integrate-and-fire net of Shouval and Gavornik, "Learning reward timing using reinforced
consolidation of synaptic plasticity":

    C dv/dt = gL (EL - v) + (Lᵀ s + w e) (EE - v)

v is the potential (mV), C `capacitance_pf`, gL `leak_ns`, EL `rest_mv`, EE `excitatory_mv`, L the
weights (nS) and w `input_ns`. The gate s decays in `synapse_ms`, and opens by `release` times 1 - s
at its neuron's spikes; e does the same in `input_ms` at Poisson input spikes. The `a` of `rule` is
the spike train filtered over `activity_ms` (Hz).

>>> from timingnets import simulate
>>> runs = simulate("spiking_net", "reward_timing", reward_times_ms=[400, 1200])
>>> (abs(runs.end_time / runs.reward_time - 1) < 0.1).values
array([[ True,  True]])
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from timingnets.core.declarations import protocol
from timingnets.core.runs import Result, Run
from timingnets.models.consolidation import followers
from timingnets.models.consolidation.coincidence import traces
from timingnets.models.consolidation.model import SPIKING_NET
from timingnets.models.consolidation.network import cue_strength
from timingnets.models.consolidation.neurons import Inputs, Neurons, Spikes
from timingnets.models.consolidation.parameters import SpikingParameters
from timingnets.models.consolidation.reward_timing import train_and_test
from timingnets.numerics.arrays import Floats


@protocol(SPIKING_NET)
def run(runs: Sequence[Run[SpikingParameters]]) -> Iterator[Result]:
    return (train_and_test(one.parameters, SpikingNet(one)) for one in runs)


class SpikingNet:
    is_noisy = True

    def __init__(self, run: Run[SpikingParameters]) -> None:
        self.p = p = run.parameters
        self.random: Callable[[str], np.random.Generator] = cache(run.random)
        self.weights = np.zeros((p.size, p.size))
        self.labels: Mapping[str, tuple[str, ...]] = (
            {"follower": followers.GROUPS} if p.follower_size else {}
        )
        self.follower_weights = followers.excitation(p, run.random("follower weights"))

    def trial(self, cue: int, phase: str) -> "SpikingTrial":
        members, inputs = self._inputs(cue, phase)

        def follow(spikes: Spikes) -> Floats:
            start = followers.potentials(self.p, self.random(f"followers {phase}"))
            counts = followers.spike_counts(self.p, spikes, self.follower_weights, start)
            return followers.rates(self.p, counts)

        return SpikingTrial(
            self.p, self.weights, members, inputs, follow if self.p.follower_size else None
        )

    def _inputs(self, cue: int, phase: str) -> tuple[slice, Inputs]:
        """The neurons that can fire in a trial, and their input spikes."""
        p, cued = self.p, self.p.population(cue)
        random, hz = self.random(f"cue {phase}"), p.cue_hz * cue_strength(self, p.cue_jitter, phase)
        inputs = poisson_inputs(p, random, p.population_size, hz, p.cue_ms, p.release)
        if not p.background_hz:
            # Populations then never fire together, so no weight ever joins them.
            return cued, inputs
        inputs.neurons[:] += cued.start
        random, ms = self.random(f"background {phase}"), p.trial_ms + p.window_ms
        background = poisson_inputs(p, random, p.size, p.background_hz, ms, p.background_release)
        both = [np.concatenate(parts) for parts in zip(inputs, background, strict=True)]
        order = both[0].argsort(kind="stable")
        return slice(0, p.size), Inputs(*(x[order] for x in both))


def poisson_inputs(
    p: SpikingParameters,
    random: np.random.Generator,
    size: int,
    hz: float,
    ms: float,
    release: float,
) -> Inputs:
    """Independent trains for `size` neurons, from the trial's start."""
    count = random.poisson(size * hz * ms / 1000)
    steps = np.sort(random.integers(p.steps(ms), size=count))
    return Inputs(steps, random.integers(size, size=count), np.full(count, release))


class SpikingTrial:
    def __init__(
        self,
        p: SpikingParameters,
        weights: Floats,
        members: slice,
        inputs: Inputs,
        follow: Callable[[Spikes], Floats] | None = None,
    ) -> None:
        """`inputs` number the neurons from the first of `members`.

        `follow` turns the net's spikes into the rates of its followers, if it has any.
        """
        self.p, self.members, self.follow = p, members, follow
        self.neurons = Neurons(p, weights[members, members], inputs)

    def activity(self, times_ms: Floats, population: int | None = None) -> Floats:
        """Spikes in a window centred on each time, as a rate for one population's neurons."""
        p, width = self.p, self.p.steps(self.p.window_ms)
        starts = np.rint(times_ms / p.dt_ms).astype(np.int64) - width // 2
        steps, neurons = self.neurons.spikes(int(starts[-1]) + width)
        if population is not None:
            steps = steps[(neurons + self.members.start) // p.population_size == population]
        counts = steps.searchsorted(starts + width) - steps.searchsorted(starts)
        return counts * (1000 / (width * p.dt_ms * p.population_size))

    def plasticity(self, time_ms: float) -> tuple[float, Floats]:
        steps, size = self.p.steps(time_ms), self.members.stop - self.members.start
        activity, change = traces(self.p, self.neurons.spikes(steps), size, steps)
        return activity.sum() / self.p.population_size, change

    def measurements(self) -> dict[str, Floats]:
        if self.follow is None:
            return {}
        return {
            "follower_activity": self.follow(self.neurons.spikes(self.p.steps(self.p.trial_ms)))
        }

    def details(self) -> dict[str, Floats]:
        p = self.p
        steps, neurons = self.neurons.spikes(p.steps(p.trial_ms))
        counts = np.bincount(neurons + self.members.start, minlength=p.size)
        times = np.full((p.size, max(1, counts.max())), np.nan)
        in_use = np.arange(times.shape[1]) < counts[:, None]
        times[in_use] = p.dt_ms * steps[neurons.argsort(kind="stable")]
        return {"spike_time": times}
