"""What the search of the timing net's constants aims at, and what it may change."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from timingnets.core.declarations import Cost, Protocol, Variable
from timingnets.models.timing_net.model import TIMING_NET
from timingnets.parameters import Count, Real, Settings, parameter

Ranges = Mapping[str, tuple[float, float]]
CREDITS = ("slope", "tent", "signed")

# Each is searched evenly in its logarithm. `credit` counts from 1 in CREDITS.
_FAMILY: Ranges = {
    "loop_gain": (1.07, 1.2),
    "hidden_gain": (0.02, 5),
    "output_gain": (0.01, 2),
    "input_learning": (0.001, 1),
    "output_memory": (0.8, 1.06),
    "food_duration": (1, 10),
    "credit": (0.6, 3.4),
}


@dataclass(frozen=True)
class Goal:
    """Curves that are scalar over `intervals`, and whatever else is asked here."""

    ranges: Ranges
    seconds: float  # to score one setting on 16 nets
    fixed: Mapping[str, Any] = field(default_factory=dict)
    intervals: tuple[int, ...] = (12, 30, 60, 120)
    trials: tuple[int, ...] = (1500,)
    latest_peak: int | None = None  # at an interval of 180 steps
    kept_after_probe: float | None = None
    still_responding: float | None = None  # the share of nets, whose weights have not collapsed


GOALS = {
    "low_ceiling": Goal(_FAMILY, 0.12, latest_peak=120),
    "steady": Goal(_FAMILY, 0.075, kept_after_probe=0.8),
    "lasting": Goal(_FAMILY, 0.5, trials=(1500, 10_000)),
    "responsive": Goal(_FAMILY, 0.1, intervals=(12, 30, 80, 120), still_responding=0.9),
    "no_reset": Goal(_FAMILY, 0.085, {"reset": False}),
    "slow_nodes": Goal(
        {**_FAMILY, "slowest_period": (2, 50), "hidden_size": (10, 30)},
        0.65,
        {"scaling": "slow_nodes"},
        (12, 60, 300),
    ),
    "adaptive_delays": Goal(
        {**_FAMILY, "delay_learning": (30, 100_000)},
        0.7,
        {"scaling": "adaptive_delays"},
        (12, 60, 300),
    ),
    "proportional_learning": Goal(
        {
            **_FAMILY,
            "input_learning": (0.03, 100),
            "input_reserve": (1e-4, 0.3),
            "output_reserve": (1e-3, 3),
        },
        0.34,
        {"scaling": "proportional_learning", "nodes": "critical"},
        (12, 60, 300),
    ),
}
if TYPE_CHECKING:
    GoalName = str
else:
    GoalName = Literal[tuple(GOALS)]


class SearchParameters(Settings):
    goal: GoalName = parameter("low_ceiling", "1", "What the search of the constants aims at")
    search_seconds: Real = parameter(
        63.0, "s", "Processor time to plan for; it sets how many settings are tried", gt=0, le=1e6
    )
    search_nets: Count = parameter(
        16, "1", "Nets that score a setting at an interval", ge=1, le=4096
    )
    test_nets: Count = parameter(64, "1", "New nets that score the best one", ge=1, le=4096)

    @property
    def settings_tried(self) -> int:
        """From the goal's nominal cost, so that it is the same on every machine."""
        return math.ceil(
            self.search_seconds / GOALS[self.goal].seconds / -(-self.search_nets // 16)
        )


def _cost(p: SearchParameters) -> Cost:
    return Cost(
        p.search_seconds + GOALS[p.goal].seconds * p.test_nets / 16, 8 * p.settings_tried + 500, 1e8
    )


SEARCH = Protocol(
    model=TIMING_NET,
    name="search",
    summary="Search the critical net's constants for a goal, and score the best on new nets",
    parameters=SearchParameters,
    cost=_cost,
    curve="best_loss",
    variables={
        "best_loss": Variable("least loss so far", dims=("tried",)),
        "value": Variable("the best setting's value", dims=("constant",)),
        "shortfall": Variable("measure / its limit, on new nets", dims=("criterion",)),
    },
    dimensions={
        "tried": Variable("settings tried"),
        "constant": Variable("constant"),
        "criterion": Variable("criterion"),
    },
)
