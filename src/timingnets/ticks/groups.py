"""A network's groups and projections. Planning reads this, so it imports nothing heavy."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from timingnets.parameters import Count, KeyedError, Real, Settings
from timingnets.ticks.limits import MAX_UNITS

NotNegative = Annotated[Real, Field(ge=0)]
Share = Annotated[Real, Field(ge=0, le=1)]
Integration = Literal["out", "in", "none"]

_OUTPUTS = ("output", "input_output")
_COMPUTING = ("hidden", *_OUTPUTS)
_KINDS_WITH = {
    "source": ("elman",),
    **dict.fromkeys(("activation", "integration", "dt_scale", "unit_dt_scales"), _COMPUTING),
    **dict.fromkeys(("init_input", "bias", "biases", "gain"), _COMPUTING),
    **dict.fromkeys(("train_group_crit", "test_group_crit"), _COMPUTING),
    **dict.fromkeys(("error", "criterion"), _OUTPUTS),
}


class Group(Settings):
    """Units of one kind. A setting left out takes the network's value, or its type's."""

    name: str = Field(min_length=1, description="What projections and example files call it")
    size: Count = Field(ge=1, le=MAX_UNITS, description="Its units")
    kind: Literal["input", "elman", "hidden", "output", "input_output"] = Field(
        "hidden", description="`elman` is a context; `input_output` is for Boltzmann machines"
    )
    source: str | None = Field(None, description="The later group that an `elman` group copies")
    activation: Literal["logistic", "soft_max"] = Field("logistic", description="Its function f")
    integration: Integration | None = Field(
        None, description="By default `out` if continuous or Boltzmann, and else `none`"
    )
    dt_scale: NotNegative = Field(1.0, description="A factor on dt")
    unit_dt_scales: tuple[NotNegative, ...] | None = Field(None, description="One for each unit")
    init_output: Real | None = Field(
        None,
        description="Output as an example starts; by default the source's for `elman`, "
        "1 / size for a soft-max, and else the network's",
    )
    init_input: Real | None = Field(None, description="Integrated input then; else the network's")
    bias: bool = Field(True, description="Whether its units have biases")
    biases: tuple[Real, ...] | None = Field(None, description="Initial values; else random")
    error: Literal["cross_entropy", "sum_squared", "divergence"] | None = Field(
        None, description="By default `divergence` for a soft-max, and else `cross_entropy`"
    )
    criterion: Literal["standard", "max", "none"] | None = Field(
        None, description="Whether all outputs, the most active or none must be near their targets"
    )
    train_group_crit: NotNegative | None = Field(None, description="Replaces the network's")
    test_group_crit: NotNegative | None = Field(None, description="Replaces the network's")
    gain: Real | None = Field(None, description="Boltzmann: replaces the annealed gain")
    clamp_strength: Share | None = Field(None, description="Boltzmann: replaces the network's")
    reset: bool = Field(True, description="Boltzmann: whether the release moves its units")

    @property
    def computes(self) -> bool:
        return self.kind in _COMPUTING

    @property
    def error_function(self) -> str:
        return self.error or ("divergence" if self.activation == "soft_max" else "cross_entropy")

    def serves_as(self, kind: str) -> bool:
        return self.kind == kind or (self.kind == "input_output" and kind in ("input", "output"))

    def sets(self, name: str) -> bool:
        """Whether a setting differs from its default."""
        return bool(getattr(self, name) != Group.model_fields[name].default)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        for name, kinds in _KINDS_WITH.items():
            if self.kind not in kinds and self.sets(name):
                named = " and ".join(kind for kind in kinds if kind != "input_output")
                raise KeyedError(name, f"applies only to {named} groups")
        if self.biases is not None and not self.bias:
            raise KeyedError("biases", "cannot be given to a group with `bias: false`")
        if self.kind == "elman" and self.source is None:
            raise KeyedError("source", "is missing; name the group that this one copies")
        for name in ("unit_dt_scales", "biases"):
            if (values := getattr(self, name)) is not None and len(values) != self.size:
                raise KeyedError(name, f"has {len(values)} values for {self.size} units")
        return self


class Projection(Settings):
    """Links from every unit of one group to every unit of another; `a -> b` for short."""

    sender: str
    receiver: str
    weights: tuple[tuple[Real, ...], ...] | None = Field(
        None, description="Initial values, a row for each receiving unit; else random"
    )

    @model_validator(mode="before")
    @classmethod
    def _from_arrow(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        if len(ends := given.split("->")) != 2:
            raise ValueError("must be written as `sender -> receiver`")
        return {"sender": ends[0].strip(), "receiver": ends[1].strip()}
