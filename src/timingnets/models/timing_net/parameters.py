"""The parameters of the chapter's net, and of the remedies that have nodes of their own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from timingnets.core.declarations import Cost
from timingnets.models.timing_net.variants import SCALINGS, VARIANTS
from timingnets.parameters import Count, KeyedError, Real, parameter, redeclared
from timingnets.trials.declarations import Load, ModelParameters


def _ordered(limits: tuple[float, float]) -> tuple[float, float]:
    if limits[0] > limits[1]:
        raise ValueError("must be [low, high], with low at most high")
    return limits


Weight = Annotated[Real, Field(ge=-1e6, le=1e6)]
WeightRange = Annotated[tuple[Weight, Weight], AfterValidator(_ordered)]
FrozenLayer = Literal["none", "input", "output", "both"]
Nodes = Literal["critical", "leaky"]
Ranges = Mapping[str, tuple[float, float]]
if TYPE_CHECKING:
    Scaling = str
    Variant = str
else:
    Scaling, Variant = Literal[SCALINGS], Literal[tuple(VARIANTS)]

_SECONDS_PER_NODE_STEP = 2.5e-10
_FAST_LEARNER = {"trials": 200, "food_duration": 1}
CRITICAL_DEFAULTS = {
    "hidden_gain": 0.5,
    "output_gain": 0.16,
    "input_learning": 0.03,
    "food_duration": 3,
}
LEAKY_DEFAULTS = {
    "hidden_gain": 0.8,
    "output_gain": 150.0,
    "input_learning": 1.0,
    "food_duration": 4,
}

FADING_IN_GAPS = {"gaps": "its traces lose a fixed share in each step of a gap"}


class NetParameters(ModelParameters):
    """What every net has."""

    scaling: Scaling = parameter(
        "none", "1", "The remedy for the net's narrow range; it sets other defaults too", "ours"
    )
    variant: Variant = parameter(
        "standard",
        "1",
        "A named setting of a net, or an ablation of a remedy; it sets other defaults too",
        "ours",
    )
    hidden_size: Count = parameter(10, "nodes", "Hidden nodes", "published", ge=1, le=10_000)
    decay: Real = parameter(
        0.935, "1", "Share of its activation that a node keeps each step", "published", ge=0, le=1
    )
    output_weight_range: WeightRange = parameter(
        (-0.04, 0.06), "1", "Range of the initial hidden-to-output weights", "published"
    )
    food_rate: Real = parameter(0.1, "1", "Learning constant with food", "published", ge=0)
    extinction_rate: Real = parameter(
        0.01, "1", "Learning constant without food", "published", ge=0
    )
    hidden_gain: Real = parameter(0.8, "1", "Gain on a hidden node's input", "ours", ge=0)
    output_gain: Real = parameter(150.0, "1", "Gain on the output node's input", "ours", ge=0)
    frozen_layer: FrozenLayer = parameter("none", "1", "Which weights do not learn", "published")

    @model_validator(mode="after")
    def _variant_suits_net(self) -> Self:
        for name in ("scaling", "nodes"):
            given = getattr(self, name, None)
            if (needed := VARIANTS[self.variant].get(name, given)) != given:
                raise KeyedError("variant", f"{self.variant} needs {name} {needed}, not {given}")
        return self

    @property
    def step_seconds(self) -> float:
        return _SECONDS_PER_NODE_STEP * (self.hidden_size + 8)

    @property
    def state_size(self) -> int:
        return 3 * self.hidden_size

    @property
    def input_plasticity(self) -> float:
        return 0.0

    @property
    def output_plasticity(self) -> float:
        return 0.0 if self.frozen_layer in ("output", "both") else 1.0

    @property
    def weights_learn(self) -> bool:
        return bool(self.input_plasticity or self.output_plasticity)

    def unused(self) -> dict[str, str]:
        if not self.weights_learn:
            names = ("food_rate", "extinction_rate", "learn_in_probes")
            return dict.fromkeys(names, "no weight learns")
        return {} if self.extinction_rate else {"learn_in_probes": "extinction_rate is 0"}

    def _check_logarithm_of_decay(self) -> None:
        if self.decay in (0, 1):
            raise KeyedError("decay", f"must be above 0 and below 1 for {self.scaling}")


class LayeredParameters(NetParameters):
    """Nets whose hidden nodes have weights from the marker and the background."""

    input_weight_range: WeightRange = parameter(
        (-0.02, 0.03), "1", "Range of the initial input-to-hidden weights", "published"
    )
    background: bool = parameter(True, "1", "Whether the constant input is on", "published")
    input_learning: Real = parameter(
        1.0, "1", "Factor on the learning constants for the input weights", "ours", ge=0
    )

    @property
    def input_plasticity(self) -> float:
        return 0.0 if self.frozen_layer in ("input", "both") else self.input_learning

    def unused(self) -> dict[str, str]:
        frozen = self.frozen_layer in ("input", "both")
        return super().unused() | ({"input_learning": "that layer is frozen"} if frozen else {})


class ChapterParameters(LayeredParameters):
    """Nets of the chapter's own nodes, in either reading. The defaults here are the leaky one's."""

    # The defaults that change when `nodes` is not the class's own.
    on_other_nodes: ClassVar[Mapping[str, Any]] = CRITICAL_DEFAULTS
    flat_sweeps: ClassVar[tuple[str, ...]] = ("pause",)

    nodes: Nodes = parameter(
        "leaky", "1", "The reading of the chapter's nodes; it sets other defaults too", "ours"
    )
    loop_gain: Real = parameter(
        1.115, "1", "For critical nodes: the gain inside a node's loop", "ours", ge=0, le=100
    )
    reset: bool = parameter(
        True, "1", "For critical nodes: whether each trial starts from rest, whatever `pause` is"
    )
    credit: Literal["slope", "tent", "signed"] = parameter(
        "slope", "1", "For critical nodes: the form of a node's factor in the input weights' rule"
    )
    output_memory: Real = parameter(
        1.0, "1", "For critical nodes: the output's decay over the hidden nodes'", ge=0, le=2
    )

    @property
    def critical(self) -> bool:
        return self.nodes == "critical"

    @property
    def rests_in_pauses(self) -> bool:
        return self.critical and self.reset

    @property
    def step_seconds(self) -> float:
        return super().step_seconds * (1.7 if self.critical else 1)

    def cost(self, load: Load) -> Cost:
        return super().cost(replace(load, pause=0) if self.rests_in_pauses else load)

    def unused(self) -> dict[str, str]:
        unused = super().unused()
        if not self.input_plasticity:
            unused["credit"] = "the input weights do not learn"
        if self.rests_in_pauses:
            unused["pause"] = "critical nodes rest in a pause (leaky ones do not)"
        if not self.critical:
            names = ("loop_gain", "reset", "credit", "output_memory")
            unused |= dict.fromkeys(names, "the nodes are leaky")
        return unused


class CriticalChapterParameters(ChapterParameters):
    """The same, with the critical reading's defaults."""

    on_other_nodes: ClassVar[Mapping[str, Any]] = LEAKY_DEFAULTS
    procedure_defaults: ClassVar[Mapping[str, Any]] = {
        "food_duration": CRITICAL_DEFAULTS["food_duration"]
    }

    nodes: Nodes = redeclared(ChapterParameters, "nodes", "critical")
    hidden_gain: Real = redeclared(NetParameters, "hidden_gain", CRITICAL_DEFAULTS["hidden_gain"])
    output_gain: Real = redeclared(NetParameters, "output_gain", CRITICAL_DEFAULTS["output_gain"])
    input_learning: Real = redeclared(
        LayeredParameters, "input_learning", CRITICAL_DEFAULTS["input_learning"]
    )


class CriticalParameters(CriticalChapterParameters):
    default_search: ClassVar[Ranges] = {
        "loop_gain": (1.08, 1.2),
        "extinction_rate": (0.001, 0.1),
        "food_rate": (0.01, 1.0),
    }


class LeakyParameters(ChapterParameters):
    default_search: ClassVar[Ranges] = {
        "decay": (0.8, 0.96),
        "extinction_rate": (0.001, 0.1),
        "food_rate": (0.01, 1.0),
    }


class MultiRateParameters(NetParameters):
    procedure_defaults: ClassVar[Mapping[str, Any]] = _FAST_LEARNER

    hidden_size: Count = redeclared(NetParameters, "hidden_size", 60)
    hidden_gain: Real = redeclared(NetParameters, "hidden_gain", 4.0)
    output_gain: Real = redeclared(NetParameters, "output_gain", 0.5)
    extinction_rate: Real = redeclared(NetParameters, "extinction_rate", 0.3)
    longest_time_constant: Real = parameter(
        40_000.0, "steps", "For multi_rate: 1 / the slowest node's rate", "ours", ge=1
    )

    def unused(self) -> dict[str, str]:
        alone = {"longest_time_constant": "there is one node"} if self.hidden_size == 1 else {}
        return super().unused() | alone


class LearnedRateParameters(LayeredParameters):
    procedure_defaults: ClassVar[Mapping[str, Any]] = _FAST_LEARNER
    default_search: ClassVar[Ranges] = {
        "hidden_gain": (1.0, 16.0),
        "extinction_rate": (0.01, 1.0),
        "food_rate": (0.01, 1.0),
    }

    hidden_gain: Real = redeclared(NetParameters, "hidden_gain", 4.0)
    output_gain: Real = redeclared(NetParameters, "output_gain", 0.2)
    extinction_rate: Real = redeclared(NetParameters, "extinction_rate", 0.1)
    input_learning: Real = redeclared(LayeredParameters, "input_learning", 0.1)
    rate_learning: Real = parameter(
        0.8, "1", "For learned_rates: the learning constant of the log rates", "ours", ge=0, le=100
    )
    scaled_extinction: bool = parameter(
        True, "1", "For learned_rates: whether extinction follows the output node's rate", "ours"
    )
    output_leak: Literal["none", "fixed", "learned"] = parameter(
        "learned", "1", "For learned_rates: the output's leak; `fixed` uses the decay", "ours"
    )
    output_speed: Real = parameter(
        10.0, "1", "For learned_rates: the output's leak over its learned rate", "ours", gt=0
    )

    @model_validator(mode="after")
    def _has_rates(self) -> Self:
        self._check_logarithm_of_decay()
        return self

    def unused(self) -> dict[str, str]:
        unused = super().unused()
        if self.output_leak != "learned":
            unused["output_speed"] = f"output_leak is {self.output_leak}"
        if not (self.weights_learn and self.extinction_rate):
            unused["scaled_extinction"] = "there is no extinction"
        elif not self.rate_learning:
            unused["scaled_extinction"] = "rate_learning is 0"
        return unused

    def built_in(self) -> dict[str, str]:
        return {"superposition": "its rates scale with time", **FADING_IN_GAPS}
