"""The Poisson spikes that reach the spiking net from outside."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from timingnets.models.consolidation.parameters import SpikingParameters
from timingnets.numerics.arrays import Floats, Integers


class PoissonSource(NamedTuple):
    """An independent train for each of some neurons, from the trial's start."""

    neurons: slice
    hz: float
    ms: float
    release: float  # the share of 1 - e that each spike adds to e


class InputSpikes(NamedTuple):
    """In step t, source k reaches `neurons[firsts[k, t] : firsts[k, t + 1]]`."""

    firsts: Integers
    neurons: Integers
    releases: Floats  # by source


def input_spikes(
    p: SpikingParameters, sources: Sequence[PoissonSource], random: np.random.Generator
) -> InputSpikes:
    lengths = [p.steps(source.ms) for source in sources]
    counts, reached = np.zeros((len(sources), max(lengths) + 1), np.int64), []
    for own, (neurons, hz, _, _), steps in zip(counts, sources, lengths, strict=True):
        in_step = (neurons.stop - neurons.start) * hz * p.dt_ms / 1000
        own[1 : steps + 1] = random.poisson(in_step, steps)
        reached.append(random.integers(neurons.start, neurons.stop, own.sum()))
    releases = np.array([source.release for source in sources])
    return InputSpikes(counts.cumsum().reshape(counts.shape), np.concatenate(reached), releases)
