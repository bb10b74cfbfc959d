"""Find what an experiment's `model` and `protocol` name, and type its parameters.

A trial model goes with any procedure, and their parameters stay in classes of their own. Any other
model has protocols of its own.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from pydantic import create_model

from timingnets.core import registry
from timingnets.core.declarations import Cost, Model, Protocol, Variable
from timingnets.errors import InputError, unknown
from timingnets.parameters import KeyedError, Settings
from timingnets.trials.declarations import (
    ModelTable,
    Pair,
    Procedure,
    Reports,
    TimerParameters,
    units_by_trial,
)
from timingnets.trials.lookup import (
    Validate,
    Values,
    declaration_of,
    declared_in,
    find_trial_model,
    members_of,
    parameter_classes,
)

DIVERGED = {"diverged": Variable("run diverged")}
UNIT_ACTIVITY = Variable("unit's activity", dims=("unit", "step"))
_UNIT_DIMENSIONS = {
    "unit": Variable("unit"),
    "step": Variable("time from marker onset", "steps"),
    "trial": Variable("trial"),
}
# A model may declare this beside a fit, to be told how long its step is.
_SHARED_NAME = "seconds_per_step"
_RESERVED = ("model", "protocol", "grid", "replicate", "replicates", "seed", "cores", "progress")


class Unsuited(InputError):
    """A model does not offer what a procedure needs."""


@dataclass(frozen=True)
class Point:
    """One setting of every parameter."""

    parameters: Any  # as runs and costs take them
    values: dict[str, Any]  # as JSON data
    unused: dict[str, str]  # why each of these has no effect here


@dataclass(frozen=True, eq=False, kw_only=True)
class Runnable(Protocol):
    """A protocol, or a model in a procedure. `parameters` lists all that a user may set."""

    entry: registry.Entry  # its target takes runs and returns results
    own: type[Settings]  # the protocol's or the procedure's parameters alone

    def timer_in(self, values: Values) -> str | None:
        """The trial model that these values would run."""
        if self.takes_timer:
            return str(values.get("timer", self.own.model_fields["timer"].default))
        return self.model.name if self.entry.kind == "procedure" else None

    def entries(self, values: Values) -> list[registry.Entry]:
        """What computes the runs at these values."""
        timer = self.timer_in(values)
        named = self.own.names_in(values) if issubclass(self.own, TimerParameters) else []
        named += [("model", find_trial_model(timer, values).row.model)] if timer else []
        return [self.entry, *(registry.find(*name) for name in named)]

    def point(self, given: Values, shared: Mapping[str, Values], check: Validate) -> Point:
        """Type the values that an experiment gives, laid over those that `models` shares.

        Values for parameters that it does not have are passed over. A fault raises what `check`
        raises, or a `KeyedError`, or `Unsuited`.
        """
        wanted = {**shared.get(self.model.name, {}), **given}
        if (name := self.timer_in(wanted)) is None:
            p = check(self.own, declared_in(self.own, wanted))
            absent = f"{self.model.name} has no such parameter"
            values = p.model_dump(mode="json")
            return Point(p, values, {k: absent for k in given if k not in values} | p.unused())
        if issubclass(self.own, TimerParameters):
            followed = {
                *self.own.follows,
                *(k for c in parameter_classes(name) for k in c.model_fields),
            }
            wanted = {k: v for k, v in shared.get(name, {}).items() if k in followed} | wanted
        found = find_trial_model(name, wanted, check)
        stated = list(wanted)
        model, kind, wanted = found.model, found.model.parameters, found.completed(wanted)
        task = check(self.own, declared_in(self.own, wanted))
        told = {_SHARED_NAME: getattr(task, _SHARED_NAME)} if hasattr(task, _SHARED_NAME) else {}
        timer = check(kind, declared_in(kind, wanted | told))
        if isinstance(task, TimerParameters):
            task, unused = task.suited_to(timer, wanted, given)
        else:
            if hasattr(task, "for_model"):  # its defaults follow the model
                task = task.for_model(found.row.model, timer, stated)
            gapless = getattr(task, "gapless", False)
            unused = timer.unused_without_gaps() if gapless else timer.unused()
            if lack := model.lack(timer, self.entry.declaration.load(task).needs):
                raise Unsuited(f"{found.id} cannot do {self.name}, which needs {lack}")
            if not (model.has_units or self.entry.declaration.state_variables):
                unused |= {"record_activations": f"{name} has no units"}
        if not model.reads_learning:
            cause = f"the step of {name} never reads `now.learning`"
            unused |= dict.fromkeys(("learn_in_probes", "frozen_probe"), cause)
        values = (
            {**found.row.selected} | timer.model_dump(mode="json") | task.model_dump(mode="json")
        )
        absent = f"{found.id} has no such parameter"
        unused = {k: absent for k in given if k not in values} | unused | task.unused()
        return Point(Pair(found.row.model, timer, task), values, unused)

    def restore(self, values: Values) -> Any:
        """A point's `parameters`, from its `values`."""
        own = self.own.model_validate(declared_in(self.own, values))
        if (name := self.timer_in(values)) is None:
            return own
        found = find_trial_model(name, values)
        kind = found.model.parameters
        return Pair(found.row.model, kind.model_validate(declared_in(kind, values)), own)

    def at(self, parameters: Any) -> "Runnable":
        """Itself, with the dimensions that its variables have at a point's `parameters`."""
        if "unit_activity" not in self.variables or not records_each_trial(parameters):
            return self
        recorded = {"unit_activity": self.variables["unit_activity"]}
        if self.entry.kind == "procedure":
            recorded = _unit_variables(self.model.name)
        by_trial = {name: replace(v, dims=("trial", *v.dims)) for name, v in recorded.items()}
        return replace(self, variables={**self.variables, **by_trial})


@dataclass(frozen=True)
class Overview:
    """A model, with every protocol or procedure that it has."""

    summary: str
    protocols: Mapping[str, Runnable]
    presets: Mapping[str, Mapping[str, Values]]


def records_each_trial(parameters: Any) -> bool:
    """Whether `unit_activity` has the dimension `trial`, at a point's `parameters`."""
    return units_by_trial(parameters.task if isinstance(parameters, Pair) else parameters)


def model_names() -> list[str]:
    owners = (name.partition(".")[0] for name in registry.names("protocol"))
    return list(dict.fromkeys([*registry.names("model"), *owners]))


def about(model: str) -> Model:
    if model in registry.names("model"):
        return declaration_of(model).about
    declared: Protocol = registry.find(
        "protocol", f"{model}.{_own_protocols(model)[0]}"
    ).declaration
    return declared.model


def find_model(name: str) -> Overview:
    procedures = registry.names("procedure") if name in registry.names("model") else []
    protocols = {}
    for key in (*procedures, *_own_protocols(name)):
        with suppress(_Clash):
            protocols[key] = find_protocol(name, key)
    model = about(name)
    return Overview(model.summary, protocols, model.presets)


def reports_of(model: str) -> Reports:
    """What any model of this name may report."""
    each = [vars(member.reports) for member in members_of(model)]
    return Reports(
        **{part: {k: v for own in each for k, v in own[part].items()} for part in each[0]}
    )


def listed_models() -> list[str]:
    """All but those that a table stands for, whose parameters are listed under it."""
    tables = [t for t in map(declaration_of, registry.names("model")) if isinstance(t, ModelTable)]
    return [name for name in model_names() if not any(name in table.members for table in tables)]


def find_protocol(model: str, name: str, timers: Iterable[str] = ()) -> Runnable:
    """What runs `model` in the protocol or procedure `name`.

    Args:
        model: Any model's name.
        name: One of its protocols or, for a trial model, any procedure.
        timers: For a fit, the trial models whose parameters may be set; by default its own.
    """
    own, procedures = _own_protocols(model), registry.names("procedure")
    has_trials = model in registry.names("model")
    if name in own:
        entry = registry.find("protocol", f"{model}.{name}")
        declared: Protocol = entry.declaration
        if not declared.takes_timer:
            return _own_protocol(entry, ())
        names = list(timers) or [declared.parameters.model_fields["timer"].default]
        return _own_protocol(entry, tuple((n, k) for n in names for k in parameter_classes(n)))
    if name in procedures and has_trials:
        return _paired(registry.find("model", model), registry.find("procedure", name))
    if name in procedures:
        cause = f"{model} cannot do {name}, which needs a trial model"
        raise InputError(f"{cause}; its own protocols are: {', '.join(own)}")
    raise InputError(unknown(f"{model} protocol", name, [*procedures * has_trials, *own]))


def joined(protocols: list[Runnable]) -> Runnable:
    """The parameters and variables of several models' protocols, as one store has them."""
    if len(protocols) == 1:
        return protocols[0]
    return replace(
        protocols[0],
        parameters=listing(*(protocol.parameters for protocol in protocols)),
        variables=_union({p.model.name: p.variables for p in protocols}),
        dimensions=_union({p.model.name: p.dimensions for p in protocols}),
    )


class _Clash(InputError):
    """A model and a procedure use one name for two things."""


def _own_protocols(model: str) -> list[str]:
    if model not in model_names():
        raise InputError(unknown("model", model, model_names()))
    pairs = (name.partition(".") for name in registry.names("protocol"))
    return [name for owner, _, name in pairs if owner == model]


@cache
def _own_protocol(
    entry: registry.Entry, timers: tuple[tuple[str, type[Settings]], ...]
) -> Runnable:
    declared: Protocol = entry.declaration
    taken = [*declared.variables, *declared.dimensions]
    _check_names(declared.model.name, declared.parameters, declared.name, taken)
    for timer, kind in timers:
        _check_names(timer, kind, declared.name, [*taken, *declared.parameters.model_fields])
    listed = listing(*(kind for _, kind in timers), declared.parameters)
    parts: dict[str, Any] = vars(declared) | {"parameters": listed}
    return Runnable(**parts, entry=entry, own=declared.parameters)


@cache
def _paired(model: registry.Entry, entry: registry.Entry) -> Runnable:
    procedure: Procedure = entry.declaration
    members, kinds = members_of(model.name), parameter_classes(model.name)
    variables = {**procedure.variables, **DIVERGED}
    dimensions = dict(procedure.dimensions)
    if procedure.state_variables:
        variables |= procedure.state_variables(reports := reports_of(model.name))
        dimensions |= reports.dimensions
    _check_names(procedure.name, procedure.parameters, "its results", [*variables, *dimensions])
    taken = [*variables, *dimensions, *procedure.parameters.model_fields]
    for kind in kinds:
        _check_names(model.name, kind, procedure.name, taken)
    if "record_activations" in procedure.parameters.model_fields:
        variables, dimensions = (
            variables | _unit_variables(model.name),
            _UNIT_DIMENSIONS | dimensions,
        )
    return Runnable(
        model.declaration.about,
        procedure.name,
        procedure.summary,
        listing(*kinds, procedure.parameters),
        partial(_cost, procedure),
        variables,
        dimensions,
        procedure.curve,
        members[0].runs_at_once,
        entry=entry,
        own=procedure.parameters,
    )


def _unit_variables(model: str) -> dict[str, Variable]:
    signals = {name: replace(v, dims=("step",)) for name, v in reports_of(model).signals.items()}
    return {"unit_activity": UNIT_ACTIVITY, **signals}


def _cost(procedure: Procedure, pair: Pair[Settings]) -> Cost:
    assert procedure.load is not None
    load = procedure.load(pair.task)
    if getattr(pair.task, "record_activations", False):
        load = replace(
            load, unit_steps=2 * load.steps * (load.trials if units_by_trial(pair.task) else 1)
        )
    return pair.model.cost(load)


def _check_names(owner: str, parameters: type[Settings], other: str, taken: list[str]) -> None:
    for name in parameters.model_fields:
        if name in _RESERVED or (name in taken and name != _SHARED_NAME):
            user = "timingnets" if name in _RESERVED else other
            raise _Clash(f"{owner} has a parameter {name!r}, a name that {user} uses; rename it")


def listing(*kinds: type[Settings]) -> type[Settings]:
    """One class that lists all their parameters, each as first declared, with no cross-checks."""
    if len(kinds) == 1:
        return kinds[0]
    listed: dict[str, Any] = {}
    for kind in kinds:
        for name, field in kind.model_fields.items():
            listed.setdefault(name, (field.annotation, field))
    name = kinds[0].__name__.removesuffix("Parameters") + kinds[-1].__name__
    return create_model(name, __base__=Settings, **listed)


def _union(by_model: Mapping[str, Mapping[str, Variable]]) -> dict[str, Variable]:
    union: dict[str, Variable] = {}
    for model, variables in by_model.items():
        for name, variable in variables.items():
            known = union.setdefault(name, variable)
            if known.dims != variable.dims:
                raise KeyedError("model", f"{model}'s {name} has other dimensions than the rest's")
            if variable.units not in known.units.split(" or "):
                union[name] = replace(known, units=f"{known.units} or {variable.units}")
    return union
