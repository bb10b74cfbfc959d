"""Find what an experiment's `model` and `protocol` name, and type its parameters.

A trial model goes with any procedure, and their parameters stay in classes of their own. Any other
model has protocols of its own.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from pydantic import create_model

from timingnets.core import registry
from timingnets.core.declarations import Cost, Model, Protocol, Variable
from timingnets.errors import InputError, unknown
from timingnets.parameters import KeyedError, Settings
from timingnets.trials.declarations import Pair, Procedure, TimerParameters, TrialModel

Values = Mapping[str, Any]
Check = Callable[[type[Any], dict[str, Any]], Any]  # validates values as a class of settings

DIVERGED = {"diverged": Variable("run diverged")}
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
        named += [("model", timer)] if timer else []
        return [self.entry, *(registry.find(*name) for name in named)]

    def point(self, given: Values, shared: Mapping[str, Values], check: Check) -> Point:
        """Type the values that an experiment gives, laid over those that `models` shares.

        Values for parameters that it does not have are passed over. A fault raises what `check`
        raises, or a `KeyedError`, or `Unsuited`.
        """
        wanted = {**shared.get(self.model.name, {}), **given}
        if (name := self.timer_in(wanted)) is None:
            p = check(self.own, _declared(self.own, wanted))
            absent = f"{self.model.name} has no such parameter"
            values = p.model_dump(mode="json")
            return Point(p, values, {k: absent for k in given if k not in values} | p.unused())
        model = find_trial_model(name)
        if issubclass(self.own, TimerParameters):
            followed = {*self.own.follows, *(k for kind in model.kinds for k in kind.model_fields)}
            wanted = {k: v for k, v in shared.get(name, {}).items() if k in followed} | wanted
        kind, defaults = model.choose(wanted)
        wanted = {**kind.procedure_defaults, **defaults, **wanted}
        task = check(self.own, _declared(self.own, wanted))
        told = {_SHARED_NAME: getattr(task, _SHARED_NAME)} if hasattr(task, _SHARED_NAME) else {}
        timer = check(kind, _declared(kind, wanted | told))
        if isinstance(task, TimerParameters):
            task, unused = task.suited_to(timer, wanted, given)
        else:
            gapless = getattr(task, "gapless", False)
            unused = timer.unused_without_gaps() if gapless else timer.unused()
            if lack := model.lack(timer, self.entry.declaration.load(task).needs):
                pair = f"{model.label(timer)} cannot do {self.name}"
                raise Unsuited(f"{pair}, which needs {lack}")
        if not model.reads_learning:
            cause = f"the step of {name} never reads `now.learning`"
            unused |= dict.fromkeys(("learn_in_probes", "frozen_probe"), cause)
        values = timer.model_dump(mode="json") | task.model_dump(mode="json")
        absent = f"{model.label(timer)} has no such parameter"
        unused = {k: absent for k in given if k not in values} | unused | task.unused()
        return Point(Pair(name, timer, task), values, unused)

    def restore(self, values: Values) -> Any:
        """A point's `parameters`, from its `values`."""
        own = self.own.model_validate(_declared(self.own, values))
        if (name := self.timer_in(values)) is None:
            return own
        kind, _ = find_trial_model(name).choose(values)
        return Pair(name, kind.model_validate(_declared(kind, values)), own)


@dataclass(frozen=True)
class Overview:
    """A model, with every protocol or procedure that it has."""

    summary: str
    protocols: Mapping[str, Runnable]
    presets: Mapping[str, Mapping[str, Values]]


def model_names() -> list[str]:
    owners = (name.partition(".")[0] for name in registry.names("protocol"))
    return list(dict.fromkeys([*registry.names("model"), *owners]))


def about(model: str) -> Model:
    if model in registry.names("model"):
        return find_trial_model(model).about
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


def find_trial_model(name: str) -> TrialModel:
    known = registry.names("model")
    if name not in known:
        if name in model_names():
            raise InputError(f"{name} has no trials to fit; choose from: {', '.join(known)}")
        raise InputError(unknown("trial model", name, known))
    model: TrialModel = registry.find("model", name).declaration
    return model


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
        return _own_protocol(entry, tuple(map(find_trial_model, names)))
    if name in procedures and has_trials:
        return _paired(find_trial_model(model), registry.find("procedure", name))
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
def _own_protocol(entry: registry.Entry, timers: tuple[TrialModel, ...]) -> Runnable:
    declared: Protocol = entry.declaration
    taken = [*declared.variables, *declared.dimensions]
    _check_names(declared.model.name, declared.parameters, declared.name, taken)
    for timer in timers:
        for kind in timer.kinds:
            others = [*taken, *declared.parameters.model_fields]
            _check_names(timer.about.name, kind, declared.name, others)
    listed = listing(*(kind for timer in timers for kind in timer.kinds), declared.parameters)
    parts: dict[str, Any] = vars(declared) | {"parameters": listed}
    return Runnable(**parts, entry=entry, own=declared.parameters)


@cache
def _paired(model: TrialModel, entry: registry.Entry) -> Runnable:
    procedure: Procedure = entry.declaration
    variables = {**procedure.variables, **DIVERGED}
    dimensions = dict(procedure.dimensions)
    if procedure.state_variables:
        variables |= procedure.state_variables(model.reports)
        dimensions |= model.reports.dimensions
    _check_names(procedure.name, procedure.parameters, "its results", [*variables, *dimensions])
    taken = [*variables, *dimensions, *procedure.parameters.model_fields]
    for kind in model.kinds:
        _check_names(model.about.name, kind, procedure.name, taken)
    return Runnable(
        model.about,
        procedure.name,
        procedure.summary,
        listing(*model.kinds, procedure.parameters),
        partial(_cost, procedure),
        variables,
        dimensions,
        procedure.curve,
        model.runs_at_once,
        entry=entry,
        own=procedure.parameters,
    )


def _cost(procedure: Procedure, pair: Pair[Settings]) -> Cost:
    assert procedure.load is not None
    return pair.model.cost(procedure.load(pair.task))


def _check_names(owner: str, parameters: type[Settings], other: str, taken: list[str]) -> None:
    for name in parameters.model_fields:
        if name in _RESERVED or (name in taken and name != _SHARED_NAME):
            user = "timingnets" if name in _RESERVED else other
            raise _Clash(f"{owner} has a parameter {name!r}, a name that {user} uses; rename it")


def _declared(kind: type[Settings], values: Values) -> dict[str, Any]:
    declared = kind.model_fields
    return {name: value for name, value in values.items() if name in declared}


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
