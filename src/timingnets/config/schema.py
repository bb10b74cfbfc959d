"""The shape of a YAML file's own keys and of an experiment, and messages for what does not fit."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from timingnets.config.reading import Keys, Layer, as_list
from timingnets.errors import InputError, unknown
from timingnets.parameters import Count, KeyedError, Real, Settings

MAX_POINTS = 100_000

Blame = Callable[[Keys, str], InputError]
Checked = TypeVar("Checked", bound=Settings)
Names = Annotated[list[str], BeforeValidator(as_list, str | list[str])]


class Seed(Settings):
    seed: Count = Field(1, ge=0, description="Seeds every run's random numbers")


class Includes(Settings):
    studies: Names = Field([], description="The built-in studies to include; [] for none")
    plugins: Names = Field([], description="Python files with your own code, beside this file")
    quick: bool = Field(False, description="Use the small size beside each entry")


class Range(Settings):
    """A grid axis given by its ends. For a whole-number parameter, values are rounded."""

    start: Real = Field(description="The first value")
    stop: Real = Field(description="The last value")
    count: Count = Field(ge=2, le=MAX_POINTS, description="How many values")
    scale: Literal["linear", "log"] = Field("linear", description="How they are spaced")

    @model_validator(mode="before")
    @classmethod
    def _has_no_step(cls, given: Any) -> Any:
        if isinstance(given, dict) and "step" in given:
            raise KeyedError("step", "a range has start, stop and count; give the count of values")
        return given

    @model_validator(mode="after")
    def _spans_something(self) -> Self:
        if self.scale == "log" and min(self.start, self.stop) <= 0:
            raise KeyedError("start", "a log range needs a start and a stop above 0")
        if self.start == self.stop:
            raise KeyedError("stop", "must differ from start")
        return self

    def values(self, whole: bool) -> list[float]:
        shares = [index / (self.count - 1) for index in range(self.count)]
        if self.scale == "log":
            exact = [self.start * (self.stop / self.start) ** share for share in shares]
        else:
            exact = [self.start * (1 - share) + self.stop * share for share in shares]
            exact = [0.0 if abs(x) < 1e-14 * abs(self.stop - self.start) else x for x in exact]
        # Twelve digits make 0.1 * 3 the 0.3 that a user would select.
        return list(dict.fromkeys(round(x) if whole else float(f"{x:.12g}") for x in exact))


def _one_or_more_models(given: Any) -> Any:
    names = given if isinstance(given, list) else [given]
    if not names or not all(isinstance(name, str) for name in names):
        raise ValueError("must be a model's name, or a list of names")
    return given


class ValuesFrom(Settings):
    experiment: str = Field(description="A fit")
    at: dict[str, Any] = Field(
        {}, description="A value for any of its axes, or the group or condition of its `vary_by`"
    )


def _fit_by_name(given: Any) -> Any:
    return {"experiment": given} if isinstance(given, str) else given


class ExperimentSettings(Settings):
    model: Annotated[str | list[str], BeforeValidator(_one_or_more_models, str | list[str])] = (
        Field(description="A model's name, or a list of them, which makes the axis `model`")
    )
    protocol: str = Field(description="A procedure, or one of the model's own protocols")
    set: dict[str, Any] = Field({}, description="Parameters fixed for this experiment")
    grid: dict[str, Any] = Field(
        {}, description="Axes, each a list or a range; every combination is run"
    )
    replicates: Count = Field(1, ge=1, description="Runs at each point of the grid")
    values_from: Annotated[ValuesFrom, BeforeValidator(_fit_by_name, str | ValuesFrom)] | None = (
        Field(None, description="A fit, whose values the model takes unless they are set here")
    )

    @model_validator(mode="before")
    @classmethod
    def _says_where_keys_go(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key == "procedure":
                raise KeyedError(key, "a procedure's name goes under `protocol`")
            if key not in cls.model_fields:
                cause = unknown("key", key, cls.model_fields)
                raise KeyedError(key, f"{cause} (a parameter goes under `set` or `grid`)")
        if isinstance(given, dict) and isinstance(fixed := given.get("set"), dict):
            # It stands for values that are set, so people also write it among those.
            others = {key: value for key, value in fixed.items() if key != "values_from"}
            return {"values_from": fixed.get("values_from"), **given, "set": others}
        return given

    @property
    def models(self) -> list[str]:
        return self.model if isinstance(self.model, list) else [self.model]


def validated(kind: type[Checked], given: Any, blame: Blame, **context: Any) -> Checked:
    """`given` as a `kind`, or the error that `blame` makes of the first fault."""
    try:
        return kind.model_validate(given, context=context)
    except ValidationError as error:
        raise blame(*_explain(error.errors()[0])) from None


def includes(layer: Layer) -> Includes:
    given = {key: layer.data[key] for key in Includes.model_fields if key in layer.data}
    return validated(Includes, given, layer.error)


def _explain(fault: Any) -> tuple[Keys, str]:
    keys, given = tuple(map(str, fault["loc"])), fault["input"]
    raised = fault.get("ctx", {}).get("error")
    if isinstance(raised, KeyedError):
        return (*keys, raised.key), str(raised)
    if fault["type"] == "missing":
        return keys, "is missing"
    if fault["type"] == "literal_error" and isinstance(given, str):
        return keys, unknown("value", given, fault["ctx"]["expected"].split("'")[1::2])
    cause = str(raised or fault["msg"]).replace("Input should", "must")
    cause = cause.replace("a valid tuple", "a list").replace("Tuple should", "must")
    if isinstance(given, dict):
        return keys, cause
    given = str(given) if isinstance(given, Path) else given
    shown = "nothing (null)" if given is None else repr(given)
    return keys, f"{cause} (got {shown if len(shown) <= 80 else shown[:77] + '...'})"
