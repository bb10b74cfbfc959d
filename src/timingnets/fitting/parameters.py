"""The parameters of a fit: the model, the data, and what to search."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ValidationError,
    ValidationInfo,
)

from timingnets.behaviour.layouts import Word
from timingnets.behaviour.source import DataSource
from timingnets.core import registry
from timingnets.errors import unknown
from timingnets.parameters import Count, KeyedError, Real, parameter
from timingnets.procedures.parameters import TrialParameters
from timingnets.trials.declarations import ModelParameters, TimerParameters


def named_dataset(given: Any, info: ValidationInfo) -> Any:
    if not isinstance(given, str | Path):
        return given
    known = (info.context or {}).get("datasets") or {}
    if given in known:
        return known[given]
    if Path(given).name == given and not Path(given).suffix and not Path(given).is_file():
        raise ValueError(unknown("dataset", given, known))
    return {"name": Path(given).stem, "file": str(given)}


def _known_loss(name: str) -> str:
    if name not in registry.names("loss"):
        raise ValueError(unknown("loss", name, registry.names("loss")))
    return name


def _rising(limits: tuple[float, float]) -> tuple[float, float]:
    if limits[0] >= limits[1]:
        raise ValueError("must be [low, high], with low below high")
    return limits


Dataset = Annotated[DataSource, BeforeValidator(named_dataset, str | DataSource)]
Limits = Annotated[tuple[Real, Real], AfterValidator(_rising)]


class ReplayParameters(TrialParameters, TimerParameters):
    """How a table's trials become a model's."""

    follows: ClassVar[tuple[str, ...]] = tuple(TrialParameters.model_fields)

    seconds_per_step: Real = parameter(1.0, "s", "The length of the model's step", "ours", gt=0)
    own_pauses: bool | None = parameter(
        None, "1", "Use the data's pauses; by default, unless the experiment sets `pause`", "ours"
    )
    own_food_times: bool = parameter(
        True, "1", "Food comes when the animal got it, and not as soon as it is due", "ours"
    )

    def suited_to(
        self, timer: ModelParameters, fixed: Collection[str], stated: Collection[str]
    ) -> tuple[Self, dict[str, str]]:
        own_pauses = "pause" not in stated if self.own_pauses is None else self.own_pauses
        return self.model_copy(update={"own_pauses": own_pauses}), timer.unused_without_gaps()


class SearchParameters(ReplayParameters):
    dataset: Dataset = parameter(
        ..., "1", "A name from `datasets`, the path of a table, or a DataFrame", "ours"
    )
    group: Word | None = parameter(None, "1", "One of the dataset's groups; by default all", "ours")
    condition: Word | None = parameter(
        None, "1", "One of the dataset's conditions; by default all, pooled", "ours"
    )
    loss: Annotated[str, AfterValidator(_known_loss)] = parameter(
        "mean_curve", "1", "What is minimised: mean_curve, single_trials, both, or yours", "ours"
    )
    training_trials: Count = parameter(
        500, "trials", "Trials like the animal's, before its own", "ours", ge=0, le=1_000_000
    )
    probe_fraction: Real = parameter(
        0.5, "1", "Share of probes, where the data list no food trials", "published", ge=0.01, lt=1
    )
    search: dict[str, Limits] | None = parameter(
        None,
        "1",
        "[low, high] for each parameter to fit, or {}; by default the timer's own",
        "ours",
    )
    candidates: Count = parameter(
        64, "1", "Points tried across the ranges, before any descent", "ours", ge=1, le=100_000
    )
    descents: Count = parameter(
        2, "1", "How many of the best candidates start a descent", "ours", ge=1, le=1000
    )
    nets: Count = parameter(
        4, "1", "Runs for each animal and interval during the search", "ours", ge=1, le=1000
    )

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        return self.search or {}

    @classmethod
    def names_in(cls, values: Mapping[str, Any]) -> list[registry.Name]:
        return [("loss", values["loss"])] if "loss" in values else []

    def unused(self) -> dict[str, str]:
        names = () if self.search else ("candidates", "descents", "nets", "loss", "fit_to")
        return dict.fromkeys(names, "nothing is searched")

    def suited_to(
        self, timer: ModelParameters, fixed: Collection[str], stated: Collection[str]
    ) -> tuple[Self, dict[str, str]]:
        """Each timer searches those of the user's ranges that affect it, or else its own."""
        if self.dataset.task != "peak":
            raise KeyedError("dataset", "a fit needs probes or fixed intervals, not choices")
        for key in "group", "condition":
            label, given = getattr(self, key), getattr(self.dataset, key)
            if label is not None and isinstance(given, dict) and label not in given:
                raise KeyedError(key, unknown(key, label, given))
        fields, wanted = type(timer).model_fields, self.ranges
        for name in sorted(wanted.keys() & set(stated)):
            raise KeyedError(name, "is also searched; keep one of the two")
        search = {name: limits for name, limits in wanted.items() if name in fields}
        passed_over = {
            name: f"has no effect on this timer: {unknown('parameter', name, fields)}"
            for name in wanted
            if name not in search
        }
        if not search and self.search != {}:
            if not timer.default_search:
                cause = "is missing, and this timer has no default; give ranges, or {} for no fit"
                raise KeyedError("search", next(iter(passed_over.values()), cause))
            search = {k: limits for k, limits in timer.default_search.items() if k not in fixed}
        for name, limits in search.items():
            _check_range(timer, name, limits)
        middle = {name: sum(limits) / 2 for name, limits in search.items()}
        unused = timer.model_copy(update=middle).unused_without_gaps()
        passed_over |= {k: f"has no effect: {unused[k]}" for k in wanted if k in unused}
        search = {name: limits for name, limits in search.items() if name not in unused}
        self._check_search(search)
        unused |= {f"search.{name}": cause for name, cause in passed_over.items()}
        suited, _ = super().suited_to(timer, fixed, stated)
        return suited.model_copy(update={"search": search}), unused

    def _check_search(self, search: Collection[str]) -> None:
        pass


def _check_range(timer: ModelParameters, name: str, limits: tuple[float, float]) -> None:
    if type(timer).model_fields[name].annotation is not float:
        raise KeyedError("search", f"{name} is not a real number (put others on the grid)")
    for limit in limits:
        try:
            timer.model_validate(dict(timer) | {name: limit})
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "must")
            other = getattr(fault.get("ctx", {}).get("error"), "key", name)
            raise KeyedError("search", f"{other} {cause} (got {limit:g})") from None


class FitParameters(SearchParameters):
    fit_to: Literal["group", "each_subject"] = parameter(
        "group", "1", "One set of values for all the animals, or one for each", "ours"
    )
    folds: Count = parameter(
        8, "1", "Groups of animals held out in turn, at most; 0 for none", "ours", ge=0, le=1000
    )
    test_nets: Count = parameter(
        16, "1", "Runs for each animal and interval after the search", "ours", ge=1, le=10_000
    )


class RecoveryParameters(SearchParameters):
    cases: Count = parameter(
        12, "1", "Groups of simulated animals, each with its own values", "ours", ge=3, le=10_000
    )

    def _check_search(self, search: Collection[str]) -> None:
        if not search:
            raise KeyedError("search", "names no parameter to recover, or none with any effect")
