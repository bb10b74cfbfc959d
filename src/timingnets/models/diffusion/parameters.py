"""The parameters of the diffusion timer. `cited` values are within those of Luzardo's code."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import model_validator

from timingnets.models.classic.shared import SCALE_FREE, PausingParameters, Ranges
from timingnets.parameters import KeyedError, Real, parameter


class DiffusionParameters(PausingParameters):
    procedure_defaults: ClassVar[Mapping[str, Any]] = {}
    default_search: ClassVar[Ranges] = {
        "noise": (0.05, 0.45),
        "start_threshold": (0.4, 1.0),
        "stop_threshold": (1.05, 2.2),
    }

    noise: Real = parameter(
        0.2, "1", "Standard deviation of the level when its mean is 1", "cited", ge=0, le=100
    )
    learning_rate: Real = parameter(
        0.1, "1", "Share of the drift's error that one food corrects", "cited", ge=0, le=1
    )
    start_threshold: Real = parameter(
        0.75, "1", "Level at which responding starts; fitted", "ours", gt=0
    )
    stop_threshold: Real = parameter(
        1.48, "1", "Level at which responding stops; fitted", "ours", gt=0
    )
    threshold_spread: Real = parameter(
        0.04, "1", "Coefficient of variation of both thresholds over trials", "ours", ge=0, le=1
    )
    floor: Real = parameter(0.001, "1", "The lowest that the level can fall", "cited", le=0.1)
    initial_interval: Real = parameter(
        30.0, "steps", "1 / the drift before any food", "ours", ge=1, le=1e9
    )

    @model_validator(mode="after")
    def _starts_before_it_stops(self) -> Self:
        if self.start_threshold >= self.stop_threshold:
            cause = f"must be above start_threshold ({self.start_threshold:g})"
            raise KeyedError("stop_threshold", cause)
        return self

    @property
    def step_seconds(self) -> float:
        return 5e-9

    def unused(self) -> dict[str, str]:
        cause = "the timer starts afresh in each trial, and learns when food begins"
        return dict.fromkeys(("pause", "learn_in_probes"), cause)

    def built_in(self) -> dict[str, str]:
        return super().built_in() | SCALE_FREE | {"bisection": "it compares ratios"}
