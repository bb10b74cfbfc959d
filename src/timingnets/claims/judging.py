"""Apply a claim's test to runs."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import xarray as xr
from pydantic import TypeAdapter, ValidationError

from timingnets.claims.base import Unjudgeable
from timingnets.config.labels import labels_meant
from timingnets.core import registry
from timingnets.core.plugins import naming_users_line
from timingnets.errors import InputError
from timingnets.measures.checks import Check
from timingnets.measures.judgement import Judgement, verdict_of


def apply_test(
    name: str,
    runs: Sequence[tuple[xr.Dataset, Mapping[str, Any]]],
    options: Mapping[str, Any],
) -> Judgement:
    """Judge a Dataset for each role, each with the labels to keep on its axes."""
    test = registry.find("claim", name).target
    try:
        chosen = [_select(dataset, labels) for dataset, labels in runs]
        with naming_users_line(unless=Unjudgeable):
            checks = test(*chosen, **_typed(test, options))
    except Unjudgeable as reason:
        return Judgement("not_judged", reason=str(reason))
    except KeyError as error:  # xarray's word for a missing variable, axis or label
        raise InputError(f"the test {name} needs what these runs lack: {error.args[0]}") from None
    if not (isinstance(checks, list) and checks and all(isinstance(c, Check) for c in checks)):
        place = f"{test.__code__.co_filename}:{test.__code__.co_firstlineno}"
        raise InputError(f"{place}: {name} must return a list of one or more checks")
    return verdict_of(checks)


def _select(runs: xr.Dataset, labels: Mapping[str, Any]) -> xr.Dataset:
    for axis, given in labels.items():
        if axis not in runs.dims:
            raise InputError(f"`at` names {axis}, which is not an axis of these runs")
        try:
            runs = runs.sel({axis: labels_meant(runs[axis].values.tolist(), given)})
        except LookupError as error:
            raise Unjudgeable(f"the runs have no {axis} of {error}") from None
    return runs


def _typed(test: Any, options: Mapping[str, Any]) -> dict[str, Any]:
    arguments, typed = inspect.signature(test, eval_str=True).parameters, {}
    for name, value in options.items():
        argument = arguments[name]
        kind = argument.annotation
        if kind is argument.empty:  # YAML gives text, and limits are what most options hold
            kind = float if argument.default in (None, argument.empty) else type(argument.default)
        try:
            typed[name] = TypeAdapter(kind).validate_python(value)
        except ValidationError as error:
            raise InputError(f"options.{name}: {error.errors()[0]['msg']}") from None
    return typed
