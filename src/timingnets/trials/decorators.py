"""The decorators `model` and `procedure`. docs/adding-a-model.md shows them in use."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from timingnets.core import registry, sources
from timingnets.core.declarations import Model, Variable, check_name, check_variables
from timingnets.core.plugins import naming_users_line
from timingnets.core.runs import Result, Run
from timingnets.errors import InputError, unknown
from timingnets.numerics.widths import LANES
from timingnets.parameters import Settings
from timingnets.trials.declarations import (
    Family,
    Load,
    ModelParameters,
    Needs,
    Pair,
    Procedure,
    Reports,
    TrialModel,
)
from timingnets.trials.engine import run_sessions
from timingnets.trials.reach import names_in
from timingnets.trials.recording import RUNAWAY, Recording
from timingnets.trials.session import Session
from timingnets.trials.stepping import STATE_PREFIX, StepModel

Target = TypeVar("Target", bound=Callable[..., Any])
Runner = Callable[[Sequence[Run[Any]], Sequence[Session]], list[Recording]]


@dataclass(frozen=True)
class Plan:
    """What a procedure does with one run.

    The model starts afresh in each of `sessions`, with the same random numbers. `read` is given
    their recordings, one argument each, and returns the run's `Result`.
    """

    sessions: Sequence[Session]
    read: Callable[..., Result]


def model(
    name: str,
    parameters: type[ModelParameters] | Family,
    *,
    state: Mapping[str, Any] | None = None,
    about: Model | None = None,
    reports: Reports | None = None,
    whole_sessions: bool = False,
) -> Callable[[Target], Target]:
    """Register a trial model, which then works in every procedure and in the fit.

    The simplest is a function `step(p, state, now, random)` that returns one step's response. For
    speed, a class can instead advance up to 16 runs side by side; docs/plugins.md shows how.

    Args:
        name: What experiments give as `model`, and fits as `timer`.
        parameters: A subclass of `ModelParameters`, or a `Family` that chooses among several.
        state: For a step function, each variable that lasts from step to step, with its first
            value: a number, a list of numbers, or the name of a parameter.
        about: Its summary and presets; by default the summary is the docstring's first line.
        reports: For a class, the weights and activity that procedures may store.
        whole_sessions: The function takes runs and their sessions, and returns the recordings.
    """

    def register(target: Target) -> Target:
        check_name("model", name)
        if not sources.is_ours(target.__module__) and any(
            key.partition(".")[0] == name for key in registry.names("protocol")
        ):
            raise InputError(f"there is already a model called {name!r}; choose another name")
        summary = (inspect.getdoc(target) or name).partition("\n")[0].removesuffix(".")
        described = about or Model(name, summary)
        declared = TrialModel(described, parameters, reports or Reports(), LANES)
        for kind in declared.kinds:
            if not (isinstance(kind, type) and issubclass(kind, ModelParameters)):
                raise InputError(f"{name}'s parameters must subclass timingnets.ModelParameters")
        runner: Runner = target
        if inspect.isclass(target):
            lanes: Any = target  # it is not shown the sessions, and so cannot know what will come
            runner = partial(run_sessions, build=lambda runs, _: lanes(runs))
        elif not whole_sessions:
            _check_step(target, state or {}, declared.kinds[0])
            runner = StepModel(target, state or {})
            declared = replace(
                declared,
                reports=_state_reports(state or {}, declared.kinds[0]),
                runs_at_once=1,
                reads_learning="learning" in names_in(target),
            )
        registry.add("model", name, _named_after(target, runner), declared)
        return target

    return register


def procedure(declaration: Procedure) -> Callable[[Target], Target]:
    """Register a function that takes one `Run` and returns its `Plan`, for any trial model.

    Args:
        declaration: The procedure's name, parameters and variables.
    """

    def register(plan: Target) -> Target:
        check_name("procedure", declaration.name)
        check_variables(declaration.variables, declaration.dimensions, declaration.curve)
        declared = replace(declaration, load=declaration.load or partial(_measured_load, plan))
        runner = partial(_run_procedure, plan)
        registry.add("procedure", declaration.name, _named_after(plan, runner), declared)
        return plan

    return register


def run_model(name: str, runs: Sequence[Run[Any]], sessions: Sequence[Session]) -> list[Recording]:
    """A recording of each run of the trial model `name`, in its session."""
    runner: Runner = registry.find("model", name).target
    return runner(runs, sessions)


def _run_procedure(
    plan_of: Callable[[Run[Any]], Plan], runs: Sequence[Run[Pair[Settings]]]
) -> list[Result]:
    name = runs[0].parameters.name
    plans = [plan_of(Run(run.parameters.task, run.seed, run.replicate)) for run in runs]
    models = [
        Run(run.parameters.model, run.seed, run.replicate)
        for run, plan in zip(runs, plans, strict=True)
        for _ in plan.sessions
    ]
    recordings = iter(run_model(name, models, [s for plan in plans for s in plan.sessions]))
    labels = registry.find("model", name).declaration.reports.labels
    labels, results = {dim: np.array(names) for dim, names in labels.items()}, []
    for plan in plans:
        own = [next(recordings) for _ in plan.sessions]
        result = plan.read(*own)
        diverged = any(recording.diverged for recording in own)
        results.append(Result({"diverged": diverged, **result.values}, {**labels, **result.coords}))
    return results


def _measured_load(plan_of: Callable[[Run[Any]], Plan], p: Settings) -> Load:
    with naming_users_line():
        sessions = plan_of(Run(p, 0, 0)).sessions
    trials = sum(len(session.order) for session in sessions)
    pause = sum(int(session.pauses.sum()) for session in sessions) / trials
    steps = sum(int(session.lengths.sum()) for session in sessions) / trials
    numbers = sum(session.row_count * session.longest for session in sessions)
    each = [session.needs for session in sessions]
    needs = Needs(
        max(n.cues for n in each),
        max(n.responses for n in each),
        any(n.food_without_learning for n in each),
    )
    choices = trials * (needs.responses > 1)
    return Load(trials, pause, steps, numbers, numbers, choices=choices, needs=needs)


def _named_after(target: Any, runner: Callable[..., Any]) -> Callable[..., Any]:
    """The registry takes an entry's module, and so its digest, from what it is given."""
    named: Any = partial(runner)
    named.__module__, named.__qualname__ = target.__module__, target.__qualname__
    return named  # type: ignore[no-any-return]


def _check_step(step: Any, state: Mapping[str, Any], kind: type[ModelParameters]) -> None:
    if not inspect.isfunction(step) or step.__code__.co_argcount != 4:
        raise InputError("a model's step is a function of four arguments: p, state, now, random")
    for name, first in state.items():
        if isinstance(first, str):
            if first not in kind.model_fields:
                raise InputError(f"state {name}: {unknown('parameter', first, kind.model_fields)}")
        elif np.asarray(first).dtype.kind not in "bif" or not np.all(np.abs(first) < RUNAWAY):
            raise InputError(f"state {name}: must start as numbers between -1e30 and 1e30")
    rules = [hasattr(kind, method) for method in ("prefer", "learn_choice")]
    if kind.offers.choice == "own" and not all(rules):
        raise InputError(f"{kind.__name__} needs `prefer` and `learn_choice` to choose by itself")


def _state_reports(state: Mapping[str, Any], kind: type[ModelParameters]) -> Reports:
    """Each single number of the state can be recorded as activity."""
    firsts = {
        k: kind.model_fields[v].default if isinstance(v, str) else v for k, v in state.items()
    }
    single = [name for name, first in firsts.items() if np.ndim(first) == 0]
    return Reports(activity={STATE_PREFIX + n: Variable(n.replace("_", " ")) for n in single})
