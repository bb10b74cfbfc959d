"""The one rule that turns checks into a verdict."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import xarray as xr
from pydantic import TypeAdapter, ValidationError

from timingnets.claims.base import Unjudgeable
from timingnets.claims.checks import Check
from timingnets.config.labels import labels_meant
from timingnets.core import registry
from timingnets.core.plugins import naming_users_line
from timingnets.errors import InputError
from timingnets.measures.uncertainty import FEWEST_RUNS, bootstrap

Verdict = Literal["reproduced", "differs", "inconclusive", "not_judged"]
_LEAST_SHARE = 0.5


@dataclass(frozen=True)
class Judgement:
    """A verdict, with the checks behind it, or with the `reason` why there is none."""

    verdict: Verdict
    checks: Sequence[Check] = field(default=(), repr=False)
    reason: str = ""

    @property
    def expected(self) -> str:
        return "; ".join(check.expected() for check in self.checks)

    @property
    def measured(self) -> str:
        return "; ".join(check.measured() for check in self.checks)

    def __str__(self) -> str:
        return f"{self.verdict}: {self.reason or self.measured}"

    def as_data(self) -> dict[str, Any]:
        texts = ("verdict", "reason", "expected", "measured")
        checks = [check.as_data() for check in self.checks]
        return {name: getattr(self, name) for name in texts} | {"checks": checks}


def verdict_of(checks: Sequence[Check]) -> Judgement:
    """`reproduced` if every interval is within its limits, and `differs` if one is outside."""
    for check in checks:
        # No usable run at all is a failure to show the effect, and not a small sample.
        if check.estimate.resampled and 0 < (count := check.estimate.count or 0) < FEWEST_RUNS:
            few = f"{check.name} rests on {count} runs or subjects, and it takes {FEWEST_RUNS}"
            return Judgement("not_judged", checks, few)
    if "fails" not in {check.outcome() for check in checks}:
        checks = [*checks, *_survival(checks)]
    outcomes = {check.outcome() for check in checks}
    if "fails" in outcomes:
        return Judgement("differs", checks)
    return Judgement("inconclusive" if "straddles" in outcomes else "reproduced", checks)


def _survival(checks: Sequence[Check]) -> list[Check]:
    """What a few runs show, when most diverged or fell silent, is not what the model does."""
    counts = [(c.estimate.count or 0, made) for c in checks if (made := c.estimate.out_of)]
    count, made = min(counts, key=lambda pair: pair[0] / pair[1], default=(1, 1))
    if count >= _LEAST_SHARE * made:
        return []
    has_value = xr.DataArray([1.0] * count + [0.0] * (made - count), dims="replicate")
    return [Check("share of runs with something to measure", bootstrap(has_value), _LEAST_SHARE)]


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
