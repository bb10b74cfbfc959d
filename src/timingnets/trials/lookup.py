"""From a model's name to the model, through a table if the name stands for several."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from timingnets.core import registry
from timingnets.errors import InputError, unknown
from timingnets.parameters import KeyedError, Settings
from timingnets.trials.declarations import ModelTable, Row, TrialModel
from timingnets.trials.fitted_values import VARIANT, FittedVariant, fitted_entry

SELECTORS = ("scaling", "nodes", "variant")  # the parameters that say which model a name means
Values = Mapping[str, Any]
Validate = Callable[[type[Any], dict[str, Any]], Any]  # checks values as a class of settings


@dataclass(frozen=True)
class Found:
    """The model that a name and some values select."""

    name: str  # as it was asked for
    model: TrialModel
    row: Row

    @property
    def id(self) -> str:
        """Its name in tables and messages, such as `let` or `timing_net (extended)`."""
        return f"{self.name} ({', '.join(self.row.tags)})" if self.row.tags else self.name

    def completed(self, given: Values) -> dict[str, Any]:
        """These values, over the defaults that the row and the model give."""
        wanted = {**self.row.values, **given, **self.row.selected}
        return {**self.model.parameters.defaults_for(wanted), **wanted}


def find_trial_model(name: str, given: Values, validate: Validate | None = None) -> Found:
    """`validate` checks the selectors among `given`; without it they are taken as checked."""
    declared = declaration_of(name)
    if isinstance(declared, TrialModel):
        variant = given.get("variant") if selectors_of(name) else None
        selected = {"variant": variant} if variant in ("standard", VARIANT) else {}
        row = Row(name, selected, {}, (VARIANT,) * (variant == VARIANT))
        return Found(name, declared, _with_fitted_values(row))
    chosen = declared_in(declared.selectors, given)
    if validate:
        chosen = validate(declared.selectors, chosen).model_dump(exclude_unset=True)
    row = _row(declared, tuple(chosen.items()))
    return Found(name, members_of(row.model)[0], _with_fitted_values(row))


def _with_fitted_values(row: Row) -> Row:
    if row.selected.get("variant") != VARIANT:
        return row
    if not (entry := fitted_entry(row.model, {})):
        raise KeyedError("variant", f"{row.model} is not on the scoreboard")
    return replace(row, values={**row.values, **entry["values"]})


def identify(name: str, values: Values) -> tuple[str, str, str]:
    """The model behind a store's values, its id, and its name in figures.

    The store may be of a plug-in that is not loaded, or of a variant that is gone.
    """
    try:
        found = find_trial_model(name, {k: v for k, v in values.items() if v})
    except ValueError:
        tags = [str(values["variant"])] if values.get("variant") else []
        return name, f"{name} ({tags[0]})" if tags else name, _in_words(label_of(name), tags)
    model = found.row.model
    details = [tag for tag in found.row.tags if not model.endswith(f"_{tag}")]
    return model, found.id, _in_words(label_of(model), details)


def label_of(name: str) -> str:
    own = declaration_of(name).about.label if name in registry.names("model") else ""
    return own or name.replace("_", " ").capitalize()


def _in_words(label: str, details: list[str]) -> str:
    return ", ".join([label, *details]).replace("_", " ")


@cache
def _row(table: ModelTable, chosen: tuple[tuple[str, Any], ...]) -> Row:
    return table.row(table.selectors.model_validate(dict(chosen)))


def declaration_of(name: str) -> TrialModel | ModelTable:
    known = registry.names("model")
    if name not in known:
        if any(key.startswith(f"{name}.") for key in registry.names("protocol")):
            raise InputError(f"{name} has no trials to fit; choose from: {', '.join(known)}")
        raise InputError(unknown("trial model", name, known))
    declared: TrialModel | ModelTable = registry.find("model", name).declaration
    return declared


def members_of(name: str) -> list[TrialModel]:
    """The model itself, or those of its table."""
    declared = declaration_of(name)
    if isinstance(declared, TrialModel):
        return [declared]
    return [member for own in declared.members for member in members_of(own)]


def selectors_of(name: str) -> list[type[Settings]]:
    """The class of a table's selectors. A single model has one if it is on the scoreboard."""
    declared = declaration_of(name)
    if isinstance(declared, ModelTable):
        return [declared.selectors]
    return [FittedVariant] if fitted_entry(name, {}) else []


def parameter_classes(name: str) -> list[type[Settings]]:
    """Those that hold all that may be set under this name."""
    return [*selectors_of(name), *(member.parameters for member in members_of(name))]


def declared_in(kind: type[Settings], values: Values) -> dict[str, Any]:
    declared = kind.model_fields
    return {name: value for name, value in values.items() if name in declared}
