"""The parameters of the six classic timers.

The papers' full texts were not at hand, so no value is marked `published`. A `cited` value was read
in public code. "Recalled" marks one that we remember from the paper and could not check, and
"fitted" one that config/full.yaml fits to the rats of Buriticá and Alcalá (2019).
"""

import math
from typing import ClassVar

from timingnets.models.classic.shared import (
    SCALE_FREE,
    ClassicParameters,
    PausingParameters,
    Ranges,
)
from timingnets.parameters import Count, Real, parameter
from timingnets.trials.declarations import Offers

_FOOD_ONSET = {"food_duration": "the timer learns from food only as it begins"}
_NO_EXTINCTION = {"learn_in_probes": "the timer learns nothing without food"}


def _step_length() -> Real:
    length: Real = parameter(1.0, "s", "The length of a step", ge=1e-6, le=1e6)
    return length


class SetParameters(PausingParameters):
    default_search: ClassVar[Ranges] = {
        "memory_bias": (0.9, 1.4),
        "memory_spread": (0.0, 0.35),
        "threshold": (0.15, 0.6),
        "threshold_spread": (0.0, 0.7),
    }

    clock_spread: Real = parameter(
        0.05, "1", "Coefficient of variation of the clock's rate over trials", ge=0, le=1
    )
    memory_bias: Real = parameter(
        1.07, "1", "Mean factor on a count as it is stored; fitted", gt=0, le=100
    )
    memory_spread: Real = parameter(
        0.09, "1", "Coefficient of variation of that factor; fitted", ge=0, le=1
    )
    memory_size: Count = parameter(100, "1", "How many counts are kept", ge=1, le=100_000)
    threshold: Real = parameter(
        0.35, "1", "Mean relative mismatch within which it responds; fitted", gt=0, le=100
    )
    threshold_spread: Real = parameter(
        0.41, "1", "Coefficient of variation of each threshold; fitted", ge=0, le=1
    )

    def unused(self) -> dict[str, str]:
        return super().unused() | _FOOD_ONSET | _NO_EXTINCTION

    def built_in(self) -> dict[str, str]:
        return super().built_in() | SCALE_FREE | {"bisection": "it compares ratios"}


class BetParameters(PausingParameters):
    default_search: ClassVar[Ranges] = {
        "states_per_food": (8.0, 48.0),
        "first_state": (5.0, 28.0),
        "responding_states": (3.0, 28.0),
    }

    states_per_food: Real = parameter(
        32.9, "1", "States passed in the mean time between foods; fitted", gt=0, le=10_000
    )
    first_state: Real = parameter(
        17.6, "1", "The state in which responding starts; fitted", gt=0, le=10_000
    )
    responding_states: Real = parameter(
        18.0, "1", "How many states it responds in; fitted", gt=0, le=10_000
    )
    learning_rate: Real = parameter(
        0.02, "1", "Learning constant of the mean time between foods", gt=0, le=1
    )

    def built_in(self) -> dict[str, str]:
        return super().built_in() | SCALE_FREE


class LetParameters(PausingParameters):
    default_search: ClassVar[Ranges] = {
        "states_per_food": (6.0, 36.0),
        "extinction_ratio": (1.0, 20.0),
    }

    states_per_food: Real = parameter(
        24.1, "1", "States passed in the mean time to food; fitted", gt=0, le=50
    )
    extinction_ratio: Real = parameter(
        6.9, "1", "Extinction over learning, for each state passed; fitted", ge=0, le=100
    )
    learning_rate: Real = parameter(0.2, "1", "Learning constant of the links", ge=0, le=1)
    initial_link: Real = parameter(0.1, "1", "Each link's first strength", ge=0, le=1)
    clock_learning: Real = parameter(
        0.1, "1", "Learning constant of the mean time to food", ge=0, le=1
    )
    initial_interval: Real = parameter(30.0, "steps", "That mean before any food", ge=1, le=1e9)

    @property
    def states(self) -> int:
        return math.ceil(4 * self.states_per_food) + 25

    @property
    def step_seconds(self) -> float:
        return 1e-10 * (self.states + 20)

    def built_in(self) -> dict[str, str]:
        scaled = dict.fromkeys(("superposition", "weber_law"), "its pace scales with time")
        return super().built_in() | scaled


class HybridLetParameters(PausingParameters):
    default_search: ClassVar[Ranges] = {
        "clock_spread": (0.08, 0.4),
        "threshold": (0.05, 0.49),
        "extinction_rate": (0.1, 4.0),
    }

    seconds_per_step: Real = _step_length()
    clock_rate: Real = parameter(1.0, "1/s", "Mean states a second", "cited", gt=0, le=1e6)
    clock_spread: Real = parameter(
        0.18, "1", "Coefficient of variation of that rate over trials; fitted", ge=0, le=1
    )
    threshold: Real = parameter(
        0.435, "1", "The link's strength above which it responds; fitted", ge=0, le=1
    )
    learning_rate: Real = parameter(0.2, "1", "Learning constant with food", "cited", ge=0, le=1)
    extinction_rate: Real = parameter(
        0.164, "1", "Extinction that a trial's earlier states share; fitted", ge=0, le=100
    )
    initial_link: Real = parameter(0.12, "1", "Each link's first strength", "cited", ge=0, le=1)
    states: Count = parameter(4000, "1", "The last state, which never ends", ge=2, le=1_000_000)

    def unused(self) -> dict[str, str]:
        return super().unused() | _FOOD_ONSET

    def built_in(self) -> dict[str, str]:
        noise = dict.fromkeys(("scalar_spread", "weber_law"), "its noise scales with time")
        return super().built_in() | noise


class SpectralParameters(ClassicParameters):
    offers: ClassVar[Offers] = Offers()
    default_search: ClassVar[Ranges] = {
        "clock_rate": (0.5, 4.0),
        "depletion": (0.1, 4.0),
        "threshold": (0.0, 0.8),
    }

    seconds_per_step: Real = _step_length()
    clock_rate: Real = parameter(
        3.3, "ms/s", "The model's milliseconds in a second; fitted", gt=0, le=1e6
    )
    fastest_rate: Real = parameter(
        0.2, "1/ms", "Cell i's rate is this over i; recalled", gt=0, le=100
    )
    depletion: Real = parameter(
        2.87, "1/ms", "How fast a signal uses its transmitter; fitted", ge=0, le=1000
    )
    recovery: Real = parameter(
        1e-4, "1/ms", "How fast the transmitter recovers; recalled", gt=0, le=1000
    )
    learning_rate: Real = parameter(
        0.01, "1/ms", "Learning constant of the weights; recalled", ge=0, le=1000
    )
    threshold: Real = parameter(
        0.16, "1", "Share of the usual greatest sum that gives no response; fitted", ge=0, lt=1
    )

    @property
    def step_seconds(self) -> float:
        return 1e-8


class OscillatorParameters(PausingParameters):
    default_search: ClassVar[Ranges] = {
        "clock_spread": (0.05, 0.45),
        "threshold": (0.1, 0.8),
        "threshold_spread": (0.0, 0.7),
    }

    seconds_per_step: Real = _step_length()
    periods: Count = parameter(13, "1", "How many oscillators there are", ge=2, le=30)
    shortest_period: Real = parameter(
        0.2, "s", "Each period is twice the one before; recalled", ge=1e-6, le=1e6
    )
    clock_spread: Real = parameter(
        0.22, "1", "Coefficient of variation of their shared speed; fitted", ge=0, le=1
    )
    threshold: Real = parameter(
        0.455, "1", "Mean similarity above which it responds; fitted", ge=0, le=1
    )
    threshold_spread: Real = parameter(
        0.15, "1", "Coefficient of variation of the threshold; fitted", ge=0, le=1
    )
    learning_rate: Real = parameter(
        0.01, "1", "Learning constant of the memory; recalled", ge=0, le=1
    )

    @property
    def step_seconds(self) -> float:
        return 4e-9 + 4e-11 * self.periods**2

    def unused(self) -> dict[str, str]:
        return super().unused() | _NO_EXTINCTION
