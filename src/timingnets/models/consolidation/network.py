"""What the protocol asks of a net."""

from collections.abc import Callable, Mapping
from typing import Protocol

import numpy as np

from timingnets.numerics.arrays import Floats
from timingnets.numerics.lanes import LANES, aligned_zeros


class CuedTrial(Protocol):
    """One cue, from rest. It is simulated only as far as it is asked about."""

    members: slice  # the neurons that can become active
    weights: Floats  # (pre, post) among them, to change in place; the rows may be padded

    def activity(self, times_ms: Floats, population: int | None = None) -> Floats:
        """The measured activity of a population, or the sum over all, at increasing times."""

    def unit_activity(self, times_ms: Floats) -> Floats:
        """The same for each of the net's neurons, as (unit, time)."""

    def plasticity(self, time_ms: float) -> tuple[float, Floats]:
        """The activity ā that inhibits reward, and the weight change P among `members`."""

    def measurements(self) -> Mapping[str, Floats]:
        """What else the net measures in every test trial, by variable. The trials are averaged."""

    def details(self) -> Mapping[str, Floats]:
        """Whatever else the net can record of a whole trial, by variable."""


class Net(Protocol):
    is_noisy: bool  # whether two trials with the same weights differ
    labels: Mapping[str, tuple[str, ...]]  # of the dimensions that only this net has
    random: Callable[[str], np.random.Generator]  # a stream for each purpose, which carries on

    @property
    def weights(self) -> Floats:
        """All of them, as (pre, post)."""

    def trial(self, cue: int, phase: str) -> CuedTrial:
        """The next trial, which ends the last. Each phase has its own random numbers."""


def cue_strength(net: Net, jitter: float, phase: str) -> float:
    """The factor on one trial's cue. Its median is 1."""
    return net.random(f"strength {phase}").lognormal(0, jitter) if jitter else 1.0


def within(members: slice, neurons: slice) -> slice:
    """`neurons`, numbered from the first of `members`."""
    return slice(neurons.start - members.start, neurons.stop - members.start)


def lane_zeros(*shape: int) -> Floats:
    """Zeros whose last axis is padded to whole blocks and split into (block, lane)."""
    return aligned_zeros((*shape[:-1], -(-shape[-1] // LANES), LANES))


def in_lanes(values: Floats) -> Floats:
    padded = lane_zeros(*values.shape)
    padded.reshape(*values.shape[:-1], -1)[..., : values.shape[-1]] = values
    return padded
