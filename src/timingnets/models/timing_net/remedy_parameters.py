"""The parameters of the remedies that keep the chapter's nodes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

from pydantic import model_validator

from timingnets.core.declarations import Cost
from timingnets.models.timing_net.parameters import (
    CRITICAL_DEFAULTS,
    LEAKY_DEFAULTS,
    ChapterParameters,
    CriticalChapterParameters,
    FrozenLayer,
    LayeredParameters,
    NetParameters,
)
from timingnets.parameters import Count, KeyedError, Real, parameter, redeclared
from timingnets.trials.declarations import Load, Offers

_TOLD_ONE_INTERVAL = Offers(cues="one", choice="none")
_SECONDS_PER_REMEDY_NODE = 1e-9


class ProportionalStepsParameters(ChapterParameters):
    offers: ClassVar[Offers] = _TOLD_ONE_INTERVAL

    native_interval: Count = parameter(
        60,
        "steps",
        "For proportional_steps: the net's own steps in an interval",
        "ours",
        ge=1,
        le=1000,
    )

    def cost(self, load: Load) -> Cost:
        return super().cost(replace(load, steps=2 * self.native_interval))


class SlowNodeParameters(CriticalChapterParameters):
    hidden_size: Count = redeclared(NetParameters, "hidden_size", 30)
    fastest_period: Count = parameter(
        1, "steps", "For slow_nodes: how often the fastest node acts", ge=1, le=1_000_000
    )
    slowest_period: Count = parameter(
        25, "steps", "For slow_nodes: how often the slowest node acts", ge=1, le=1_000_000
    )

    @model_validator(mode="after")
    def _periods_are_in_order(self) -> Self:
        if self.fastest_period > self.slowest_period:
            cause = f"must be at most slowest_period ({self.slowest_period})"
            raise KeyedError("fastest_period", cause)
        return self

    @property
    def step_seconds(self) -> float:
        return _SECONDS_PER_REMEDY_NODE * (self.hidden_size + 4)

    def unused(self) -> dict[str, str]:
        alone = {"slowest_period": "there is one node"} if self.hidden_size == 1 else {}
        return super().unused() | alone


class AdaptiveDelayParameters(CriticalChapterParameters):
    on_other_nodes: ClassVar[Mapping[str, Any]] = LEAKY_DEFAULTS | {"delay_learning": 30_000.0}

    delay_learning: Real = parameter(
        3000.0, "steps^2", "For adaptive_delays: the learning constant of the delays", ge=0
    )
    longest_delay: Count = parameter(
        10_000, "steps", "For adaptive_delays: the limit of a delay", ge=1, le=1_000_000
    )

    @property
    def step_seconds(self) -> float:
        return 3 * _SECONDS_PER_REMEDY_NODE * (self.hidden_size + 4)

    def unused(self) -> dict[str, str]:
        unused = super().unused()
        if not self.delay_learning:
            return unused | {"longest_delay": "delay_learning is 0"}
        for name in ("food_rate", "extinction_rate"):  # the delays learn by them too
            unused.pop(name, None)
        if self.extinction_rate:
            unused.pop("learn_in_probes", None)
        return unused


class ProportionalLearningParameters(ChapterParameters):
    on_other_nodes: ClassVar[Mapping[str, Any]] = CRITICAL_DEFAULTS | {
        "trials": 1500,
        "food_rate": 0.1,
        "extinction_rate": 0.01,
        "input_learning": 1.0,
        "input_reserve": 0.01,
        "output_reserve": 0.3,
        "step_normalisation": 0.0,
        "background_learning": 1.0,
    }
    procedure_defaults: ClassVar[Mapping[str, Any]] = {"trials": 800, "food_duration": 1}

    hidden_gain: Real = redeclared(NetParameters, "hidden_gain", 6e4)
    output_gain: Real = redeclared(NetParameters, "output_gain", 2e5)
    food_rate: Real = redeclared(NetParameters, "food_rate", 0.31)
    extinction_rate: Real = redeclared(NetParameters, "extinction_rate", 0.0045)
    input_learning: Real = redeclared(LayeredParameters, "input_learning", 1.3)
    input_reserve: Real = parameter(
        0.35, "1", "For proportional_learning: what an input weight's two parts share", "ours", ge=0
    )
    output_reserve: Real = parameter(
        4e-7, "1", "For proportional_learning: the same for an output weight", "ours", ge=0
    )
    step_normalisation: Real = parameter(
        0.36, "1", "For proportional_learning: how much activity shrinks a step", "ours", ge=0
    )
    background_learning: Real = parameter(
        12.0,
        "1",
        "For proportional_learning: a further factor for background weights",
        "ours",
        ge=0,
    )
    negative_extinction: Real = parameter(
        0.07, "1", "For proportional_learning: factor on extinction of a negative y", "ours", ge=0
    )

    def unused(self) -> dict[str, str]:
        unused = super().unused()
        if not self.background:
            unused["background_learning"] = "the background is off"
        if not self.input_plasticity:
            names = ("input_reserve", "background_learning")
            unused |= dict.fromkeys(names, "the input weights do not learn")
        if not self.output_plasticity:
            unused["output_reserve"] = "the output weights do not learn"
        if not self.extinction_rate:
            unused["negative_extinction"] = "extinction_rate is 0"
        if self.critical:
            unused["negative_extinction"] = "a critical output is never negative"
        if not self.weights_learn:
            unused |= dict.fromkeys(
                ("step_normalisation", "negative_extinction"), "no weight learns"
            )
        return unused


class PresetParameters(ChapterParameters):
    offers: ClassVar[Offers] = _TOLD_ONE_INTERVAL
    procedure_defaults: ClassVar[Mapping[str, Any]] = {"trials": 200}

    frozen_layer: FrozenLayer = redeclared(NetParameters, "frozen_layer", "both")
    weight_limit: Real = parameter(
        1e12,
        "1",
        "For preset: the largest input weight to set, or 1 / the smallest for critical nodes",
        "ours",
        ge=1,
        le=1e15,
    )

    @model_validator(mode="after")
    def _can_be_searched(self) -> Self:
        self._check_logarithm_of_decay()
        for name in ("hidden_gain", "output_gain"):
            if getattr(self, name) == 0:
                raise KeyedError(name, "must be above 0 for preset")
        return self

    def unused(self) -> dict[str, str]:
        names = ("input_weight_range", "output_weight_range")
        return super().unused() | dict.fromkeys(names, "preset's weights come from its search")

    def cost(self, load: Load) -> Cost:
        size, running = self.hidden_size, super().cost(load)
        return replace(
            running,
            seconds=running.seconds + 1e-4 * size + 1e-9 * size**3,
            working_bytes=running.working_bytes + 512 * size * (size + 400),
        )
