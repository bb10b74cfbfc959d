"""How a dataset's measures are taken. Planning reads this, so it stays light."""

from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from timingnets.behaviour.layouts import Positive
from timingnets.errors import InputError
from timingnets.parameters import Count, KeyedError, Settings


class Measuring(Settings):
    """How the measures are taken. No default leaves out a trial for the value that it gives."""

    starts_and_stops: Literal["all", "around_interval"] = Field(
        default="all",
        description="`around_interval` keeps only probes that start before it and stop after it",
    )
    least_responses: Count = Field(
        default=10, ge=2, description="A probe with fewer has no start or stop"
    )
    shortest_probe: Positive = Field(
        default=2, description="A probe of fewer intervals than this has no start or stop"
    )
    peak_from: Literal["fit", "curve"] = Field(
        default="fit",
        description="The peak's time, width and rate: of a fitted Gaussian, or of the curve itself",
    )
    bin_s: Positive | None = Field(default=None, description="The curves' bins, in seconds")
    bins_per_interval: Count | None = Field(
        default=None, ge=2, le=10_000, description="Or so many bins to an interval; by default 12"
    )
    drop_time_zero: bool = Field(
        default=False, description="Leave out responses at the very onset of a trial"
    )
    psychometric: Literal["logistic", "normal"] = Field(
        default="logistic", description="The function that is fitted to choices or switches"
    )
    lapses: bool = Field(default=False, description="Fit a lapse rate with it")

    @model_validator(mode="after")
    def _one_bin(self) -> Self:
        if self.bin_s and self.bins_per_interval:
            raise KeyedError("bin_s", "cannot be used with `bins_per_interval`")
        return self


def measuring_of(trials: Any, given: dict[str, Any]) -> Measuring:
    """The choices that the trials were read with, under those `given`."""
    try:
        return Measuring.model_validate(trials.attrs.get("measuring", {}) | given)
    except ValidationError as error:
        raise as_input_error(error) from None


def as_input_error(error: ValidationError) -> InputError:
    """A fault is named by its keyword argument."""
    fault = error.errors()[0]
    cause = fault.get("ctx", {}).get("error", fault["msg"])
    keys = [*map(str, fault["loc"]), *filter(None, [getattr(cause, "key", None)])]
    place = ".".join(keys).removeprefix("medpc.").removeprefix("events.")
    return InputError(f"{place or 'options'}: {cause}")
