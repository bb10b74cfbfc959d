"""A user's own schedule, as written in YAML. See docs/schedules.md."""

from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from timingnets.errors import unknown
from timingnets.parameters import Count, KeyedError, Real, Settings, parameter
from timingnets.procedures.shared import TrialParameters
from timingnets.trials.declarations import MAX_CUES

MAX_TRIALS = 1_000_000
_ROUNDING = 0.0101  # so that three shares of 0.33 count as thirds

Span = tuple[int, int]
Step = Annotated[Count, Field(ge=1, le=100_000_000)]
Name = Annotated[str, Field(min_length=1, max_length=100)]


def _listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _spans(given: Any) -> Any:
    """One `[first, last]` stands for a list of one."""
    if given is None:
        return None
    spans = _listed(given)
    if spans and not any(isinstance(item, list | tuple) for item in spans):
        spans = [spans]
    if not all(isinstance(span, list | tuple) and len(span) == 2 for span in spans):
        raise ValueError("must be [first step, last step], or a list of such pairs")
    return spans


def _shares(given: Any) -> Any:
    """One name stands for that type on every trial."""
    return {given: 1} if isinstance(given, str) else given


class Offer(Settings):
    at: Step = Field(description="The step at whose end the model chooses")
    between: tuple[Name, Name] = Field(description="The two responses offered")
    rewarded: Name | None = Field(None, description="The one that the trial's food is given for")
    correction: bool = Field(False, description="Whether the right response follows a wrong one")

    @model_validator(mode="after")
    def _is_a_choice(self) -> Self:
        if self.between[0] == self.between[1]:
            raise KeyedError("between", "must name two different responses")
        if self.rewarded not in (None, *self.between):
            raise KeyedError("rewarded", unknown("response", self.rewarded, self.between))
        return self


class TrialType(Settings):
    length: Step | None = Field(None, description="Steps; by default until food and marker end")
    marker: Annotated[list[tuple[Step, Step]] | None, BeforeValidator(_spans)] = Field(
        None, max_length=10_000, description="[first, last] steps of each time on; by default all"
    )
    food: Annotated[list[Step], BeforeValidator(_listed)] = Field(
        [], max_length=10_000, description="The steps at which food arrives"
    )
    pause: Annotated[Count, Field(ge=0, le=1_000_000)] | None = Field(
        None, description="Steps before the trial; by default the parameter `pause`"
    )
    learning: bool = Field(True, description="Whether the model learns in the trial and its pause")
    cue: Count = Field(1, ge=1, le=MAX_CUES, description="Which of several markers it is")
    choice: Offer | None = Field(None, description="Two responses, and the one that earns the food")

    @model_validator(mode="after")
    def _choice_fits(self) -> Self:
        if not self.choice:
            return self
        if bool(self.food) != (self.choice.rewarded is not None):
            raise KeyedError("choice", "give both `rewarded` and the trial's `food`, or neither")
        if self.food and min(self.food) <= self.choice.at:
            raise KeyedError("food", f"must come after the choice, at step {self.choice.at}")
        if self.length and self.choice.at > self.length:
            raise KeyedError("choice", f"comes after the length, {self.length}")
        return self

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        marker = sorted(self.marker or [])
        if self.length is None and not (self.food or marker or self.choice):
            raise KeyedError(
                "length", "is missing, and there is no food or marker to end the trial"
            )
        for first, last in marker:
            if first > last:
                raise KeyedError("marker", f"[{first}, {last}] goes off before it comes on")
            if self.length and last > self.length:
                raise KeyedError("marker", f"[{first}, {last}] outlasts the length, {self.length}")
        for earlier, later in pairwise(marker):
            if later[0] <= earlier[1]:
                raise KeyedError("marker", f"{list(earlier)} and {list(later)} overlap")
        return self

    def food_spans(self, food_duration: int) -> tuple[Span, ...]:
        return tuple((step, step + food_duration - 1) for step in sorted(self.food))

    def steps(self, food_duration: int) -> int:
        spans = [*self.food_spans(food_duration), *(self.marker or [])]
        return self.length or max([self.choice.at if self.choice else 1, *(b for _, b in spans)])


class Phase(Settings):
    name: Name = Field(description="Its label in the results")
    trials: Count = Field(ge=1, le=MAX_TRIALS, description="How many trials")
    types: Annotated[dict[Name, Annotated[Real, Field(ge=0, le=1)]], BeforeValidator(_shares)] = (
        Field(description="Each trial type's probability, or one type's name")
    )
    learning: bool = Field(True, description="Whether the model learns in this phase")

    @model_validator(mode="after")
    def _probabilities_add_up(self) -> Self:
        if abs((total := sum(self.types.values())) - 1) > _ROUNDING:
            raise KeyedError("types", f"{self.name}'s probabilities add up to {total:g}, not 1")
        return self


class Schedule(Settings):
    name: Name = Field("schedule", description="Its label, where schedules are an axis of a grid")
    trial_types: dict[Name, TrialType] = Field(min_length=1, max_length=1000)
    phases: list[Phase] = Field(min_length=1, max_length=1000)

    @model_validator(mode="after")
    def _phases_fit(self) -> Self:
        seen = set()
        for phase in self.phases:
            if phase.name in seen:
                raise KeyedError("phases", f"two phases are named {phase.name}")
            seen.add(phase.name)
            for name in phase.types:
                if name not in self.trial_types:
                    cause = unknown("trial type", name, self.trial_types)
                    raise KeyedError("phases", f"{phase.name} uses an {cause}")
        if self.trials > MAX_TRIALS:
            raise KeyedError("phases", f"have {self.trials:,} trials; the limit is {MAX_TRIALS:,}")
        return self

    @property
    def trials(self) -> int:
        return sum(phase.trials for phase in self.phases)

    @property
    def responses(self) -> list[str]:
        """All that its choices offer."""
        kinds = self.trial_types.values()
        return sorted({name for kind in kinds if kind.choice for name in kind.choice.between})


_PEAK_PROCEDURE = {
    "trial_types": {"food": {"food": [60]}, "probe": {"length": 180}},
    "phases": [
        {"name": name, "trials": 500, "types": {"food": 0.5, "probe": 0.5}}
        for name in ("early", "late")
    ],
}


class ScheduleParameters(TrialParameters):
    schedule: Schedule = parameter(
        _PEAK_PROCEDURE, "1", "Trial types, and the phases that mix them", "ours"
    )
    record_trials: bool = parameter(False, "1", "Also store each trial's output and type", "ours")

    @model_validator(mode="after")
    def _food_fits(self) -> Self:
        lasting = f"food_duration is {self.food_duration}"
        for name, kind in self.schedule.trial_types.items():
            place, meals = f"schedule.trial_types.{name}.food", kind.food_spans(self.food_duration)
            for (first, last), (then, _) in pairwise(meals):
                if then <= last:
                    raise KeyedError(
                        place, f"food at steps {first} and {then} overlaps ({lasting})"
                    )
            if kind.length and meals and meals[-1][1] > kind.length:
                cause = f"food at step {meals[-1][0]} ends after the length, {kind.length}"
                raise KeyedError(place, f"{cause} ({lasting}); raise the length or leave it out")
        return self

    def unused(self) -> dict[str, str]:
        kinds, unused = self.schedule.trial_types.values(), {}
        if all(kind.pause is not None for kind in kinds):
            unused["pause"] = "every trial type has a pause of its own"
        if not any(kind.food for kind in kinds):
            unused["food_duration"] = "no trial type has food"
        return unused
