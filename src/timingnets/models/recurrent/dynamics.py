"""Euler's steps of a network of rate neurons, for many trials side by side.

    tau dx/dt = -x + W tanh(x) + W_in u + W_back z + noise          z = w . tanh(x)

x is each neuron's state, u the inputs and z the output, all without units.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from timingnets.numerics.arrays import Floats, Integers, Reals, Singles
from timingnets.numerics.compiled import kernel
from timingnets.numerics.functions import tanh
from timingnets.numerics.lanes import LANES, LANES_32, aligned_zeros, filled, load, store

Indices = NDArray[np.uint32]

_GROUP = 4  # synapses summed at once, so that their multiplications overlap
_BAND = 320  # source neurons whose rates fit the first-level cache together
NOISE_BYTES = 1 << 17  # drawn at a time
# A random byte is uniform noise. It costs a tenth of a normal draw, and a neuron sums many.
BYTE_MEAN, BYTE_SPREAD = 127.5, math.sqrt((256**2 - 1) / 12)


def random_bytes(random: np.random.Generator, count: int) -> NDArray[np.uint8]:
    """`count` must be a multiple of 8, so that the stream does not depend on how it is cut."""
    return random.bit_generator.random_raw(count // 8).view(np.uint8)


@dataclass(frozen=True)
class RateNetwork:
    """Weights that do not change. Synapse k goes from `sources[k]` to `targets[k]`."""

    share: float  # dt / tau
    targets: Integers  # in rising order
    sources: Integers
    weights: Floats
    input_weights: Floats  # (neuron, input)
    feedback_weights: Floats

    @property
    def size(self) -> int:
        return len(self.input_weights)

    def matrix(self) -> Floats:
        """W (target, source)."""
        matrix = np.zeros((self.size, self.size))
        matrix[self.targets, self.sources] = self.weights
        return matrix

    @cached_property
    def packed(self) -> tuple[Indices, Indices, Singles, Singles]:
        """All weights times dt / tau, in the order that the kernel reads them.

        Synapses are sorted by band of sources, then by target, and each such row is padded with
        zeros to whole groups. Returns each row's end, the sources, the weights, and each neuron's
        weights from the inputs and, last, the output.
        """
        size, share = self.size, self.share
        bands = math.ceil(size / _BAND)
        rows = self.sources * bands // size * size + self.targets
        order = np.argsort(rows, kind="stable")
        counts = np.bincount(rows, minlength=bands * size)
        padding = -counts % _GROUP
        places = np.arange(len(rows)) + (padding.cumsum() - padding)[rows[order]]
        ends = (counts + padding).cumsum().astype(np.uint32)
        sources, weights = np.zeros(ends[-1], np.uint32), np.zeros(ends[-1], np.float32)
        sources[places], weights[places] = self.sources[order], share * self.weights[order]
        outer = share * np.column_stack([self.input_weights, self.feedback_weights])
        return ends.reshape(bands, size), sources, weights, outer.astype(np.float32)


def random_synapses(
    size: int, density: float, gain: float, wiring: np.random.Generator, values: np.random.Generator
) -> tuple[Integers, Integers, Floats]:
    """Targets, sources and normal weights, whose matrix has a spectral radius near `gain`."""
    rows = [np.flatnonzero(wiring.random(size) < (density if gain else 0)) for _ in range(size)]
    targets = np.repeat(np.arange(size), [len(row) for row in rows])
    weights = gain / math.sqrt(density * size) * values.standard_normal(len(targets))
    return targets, np.concatenate(rows), weights


class Tile:
    """Trials side by side. `states` and `rates` are (neuron, trial), after `step` steps."""

    def __init__(
        self,
        network: RateNetwork,
        start: Reals,
        inputs: Floats,
        noise: float,
        random: np.random.Generator,
        readout: Floats | None = None,
    ) -> None:
        """
        Args:
            start: The states (neuron, trial): up to 32 trials in float32, or 16 in float64.
            inputs: (step, input, trial). Lanes beyond its trials get none.
            noise: The standard deviation of what each step adds to each state.
            random: The source of that noise.
            readout: The weights of the output that is fed back. They may change between steps.
        """
        real, lanes = start.dtype.type, LANES_32 if start.dtype == np.float32 else LANES
        self.step, self._readout = 0, np.zeros(0) if readout is None else readout
        self._packed, self._random = network.packed, random
        self.states, self.rates = aligned_zeros((2, network.size, lanes), real)
        self.states[:, : start.shape[1]] = start
        np.tanh(self.states, out=self.rates)
        self._inputs = aligned_zeros((*inputs.shape[:2], lanes), real)
        self._inputs[..., : inputs.shape[2]] = inputs
        self._kept, self._noise = real(1 - network.share), real(noise / BYTE_SPREAD)
        self._stride = max(1, NOISE_BYTES // self.states.size)
        self._slots = np.zeros((len(inputs), 0), np.int32)
        self._watched, self._samples = self.rates, np.zeros((0, 0, 0), real)
        self._masks, self._sums = np.zeros((len(inputs), 0, lanes), real), np.zeros((0, 0, 0), real)

    def keep(self, watched: Reals, steps: Integers, samples: Reals) -> None:
        """Have `states` or `rates` copied into `samples` (trial, sample, neuron) as the steps pass.

        `steps` is (trial, sample). `samples` must be contiguous, and may omit the last neurons.
        """
        slots = np.full((len(self._inputs) + 1, len(steps)), -1, np.int32)
        slots[steps, np.arange(len(steps))[:, None]] = np.arange(steps.shape[1])
        at_start = np.flatnonzero(slots[0] >= 0)
        samples[at_start, slots[0, at_start]] = watched[: samples.shape[2], at_start].T
        self._slots, self._watched, self._samples = slots[1:], watched, samples

    def add_up(self, masks: NDArray[np.bool_]) -> Reals:
        """Sums (mask, neuron, trial) of the rates, which grow where (step, mask, trial) is true."""
        self._masks = aligned_zeros((*masks.shape[:2], self.rates.shape[1]), self.rates.dtype)
        self._masks[..., : masks.shape[2]] = masks
        self._sums = aligned_zeros((masks.shape[1], *self.rates.shape), self.rates.dtype)
        return self._sums[..., : masks.shape[2]]

    def advance_to(self, step: int) -> None:
        while self.step < step:
            span = slice(self.step, min(step, self.step + self._stride))
            count = (span.stop - span.start) * self.states.size if self._noise else 0
            _advance(
                *self._packed,
                self._readout,
                self._inputs[span],
                random_bytes(self._random, count),
                self.states,
                self.rates,
                self._kept,
                self._noise,
                (self._slots[span], self._watched, self._samples, self._masks[span], self._sums),
            )
            self.step = span.stop


@kernel
def _advance(
    ends: Indices,
    sources: Indices,
    weights: Singles,
    outer: Singles,
    readout: Floats,
    inputs: Reals,
    draws: NDArray[np.uint8],
    states: Reals,
    rates: Reals,
    kept: np.floating[Any],
    noise: np.floating[Any],
    records: tuple[NDArray[np.int32], Reals, Reals, Reals, Reals],
) -> None:
    slots, watched, samples, masks, sums = records
    flat, channels = states.reshape(-1), inputs.shape[1]
    # Unsigned indices spare each access a test for a negative one.
    one, two, three, group = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(_GROUP)
    for step in range(len(inputs)):
        if noise:
            drawn = draws[step * len(flat) :]
            for j in range(len(flat)):
                flat[j] = kept * flat[j] + noise * (np.float32(drawn[j]) - np.float32(BYTE_MEAN))
        else:
            for j in range(len(flat)):
                flat[j] *= kept
        u = load(inputs, (step, channels - 1))
        z = zero = filled(u, 0.0)
        for i in range(len(readout)):
            z += readout[i] * load(rates, i)
        k = np.uint64(0)
        for band in range(len(ends)):
            for i in range(len(states)):
                a, b, c, d = load(states, i), zero, zero, zero
                end = np.uint64(ends[band, i])
                while k < end:
                    a += weights[k] * load(rates, sources[k])
                    b += weights[k + one] * load(rates, sources[k + one])
                    c += weights[k + two] * load(rates, sources[k + two])
                    d += weights[k + three] * load(rates, sources[k + three])
                    k += group
                store(states, i, (a + b) + (c + d))
        for channel in range(channels - 1):
            other = load(inputs, (step, channel))
            for i in range(len(states)):
                store(states, i, load(states, i) + outer[i, channel] * other)
        for i in range(len(states)):
            x = load(states, i) + outer[i, channels - 1] * u + outer[i, channels] * z
            store(states, i, x)
            store(rates, i, tanh(x))
        for mask in range(len(sums)):
            counted = load(masks, (step, mask))
            for i in range(len(states)):
                store(sums, (mask, i), load(sums, (mask, i)) + counted * load(rates, i))
        for lane in range(slots.shape[1]):
            if slots[step, lane] >= 0:
                sample = samples[lane, slots[step, lane]]
                for i in range(len(sample)):
                    sample[i] = watched[i, lane]
