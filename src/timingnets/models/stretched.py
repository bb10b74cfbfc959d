"""What nets that live in milliseconds need, to meet trials that last seconds or minutes."""

import math
from typing import Self

from pydantic import model_validator

from timingnets.models.classic.shared import step_length
from timingnets.parameters import KeyedError, Real, parameter
from timingnets.trials.declarations import ModelParameters

_STEPS_PER_TIME_CONSTANT = 5  # at least, at a `clock_speed` of 1
_MOST_SUBSTEPS = 1000


def clock_rate_of(default: float) -> Real:
    rate: Real = parameter(default, "ms/s", "The model's milliseconds in a second", gt=0, le=1e6)
    return rate


class StretchedParameters(ModelParameters):
    """Each step is cut into as few of Euler's steps as resolve the net's shortest time constant."""

    seconds_per_step: Real = step_length()
    clock_rate: Real
    clock_speed: Real = parameter(
        1.0, "1", "Factor on the pace of all its inner time, as a drug may give", ge=0.01, le=5
    )

    @property
    def shortest_ms(self) -> float:
        """The net's shortest time constant."""
        raise NotImplementedError

    @property
    def substeps(self) -> int:
        in_step = self.clock_rate * self.seconds_per_step / self.shortest_ms
        return max(1, math.ceil(_STEPS_PER_TIME_CONSTANT * in_step - 1e-9))

    @property
    def euler_ms(self) -> float:
        return self.clock_speed * self.clock_rate * self.seconds_per_step / self.substeps

    @property
    def rests_in_pauses(self) -> bool:
        return True

    def unused(self) -> dict[str, str]:
        return {"pause": "the net starts afresh in each trial"}

    @model_validator(mode="after")
    def _step_can_be_resolved(self) -> Self:
        most = _MOST_SUBSTEPS * self.shortest_ms / _STEPS_PER_TIME_CONSTANT / self.seconds_per_step
        if self.clock_rate > most:
            cause = f"is too fast for a time constant of {self.shortest_ms:g} ms"
            raise KeyedError("clock_rate", f"{cause}; use at most {most:g}")
        return self
