"""What a model declares about itself. Planning reads this, so it imports nothing heavy."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from timingnets.core import registry
from timingnets.errors import InputError, unknown
from timingnets.parameters import Settings

Target = TypeVar("Target")


@dataclass(frozen=True)
class Variable:
    """Something that a run returns, or one of its dimensions.

    Args:
        long_name: Its name in words, as on a figure's axis.
        units: Such as "ms", or "1" if it has none.
        dims: Its own dimensions, after the grid's and `replicate`.
    """

    long_name: str
    units: str = "1"
    dims: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cost:
    """What one run needs. The plan cuts shards and asks a cluster for resources by it.

    Args:
        seconds: Its CPU time, roughly.
        result_bytes: The size of all that it returns.
        working_bytes: The memory that it holds while it runs, and does not return.
    """

    seconds: float
    result_bytes: float
    working_bytes: float = 0.0


@dataclass(frozen=True)
class Model:
    """What a model is called, and what it is.

    Args:
        name: What experiments give as `model`.
        summary: A line for `timingnets list` and a paper's methods.
        presets: For the reference only: by parameter, the defaults that each of its values sets.
        label: Its name in figures; by default its name, with spaces.
    """

    name: str
    summary: str
    presets: Mapping[str, Mapping[str, Mapping[str, Any]]] = field(default_factory=dict)
    label: str = ""


@dataclass(frozen=True, eq=False)
class Protocol:
    """One kind of experiment on a model that has no trials in common with other models.

    A variable called `diverged` (0 or 1) marks runs that figures count and leave out of means.

    Args:
        model: The model that it belongs to.
        name: What experiments give as `protocol`.
        summary: A line on what it does.
        parameters: The model's and the protocol's, in one subclass of `Settings`.
        cost: Takes those parameters, and returns the `Cost` of one run.
        variables: What each run returns, by name.
        dimensions: Each dimension that the variables name.
        curve: The variable that figures draw unless told otherwise.
        runs_at_once: How many runs it computes side by side in the time of one.
        takes_timer: Whether it runs the trial model that its parameter `timer` names, as a fit
            does. Its parameters are then `TimerParameters`, which it is given in a `Pair`.
        keeps_diverged_curves: Whether a diverged run's curves are kept, and not replaced by NaN.
    """

    model: Model
    name: str
    summary: str
    parameters: type[Settings]
    cost: Callable[[Any], Cost]  # in the package, a named function: declarations are pickled
    variables: Mapping[str, Variable]
    dimensions: Mapping[str, Variable]
    curve: str
    runs_at_once: int = 1
    takes_timer: bool = False
    keeps_diverged_curves: bool = False


def protocol(declaration: Protocol) -> Callable[[Target], Target]:
    """Register a function that takes a sequence of `Run`s and returns their `Result`s in order.

    Args:
        declaration: The protocol's names, parameters, cost and variables.
    """

    def register(run: Target) -> Target:
        check_name("model", declaration.model.name)
        check_name("protocol", declaration.name)
        check_variables(declaration.variables, declaration.dimensions, declaration.curve)
        registry.add("protocol", f"{declaration.model.name}.{declaration.name}", run, declaration)
        return run

    return register


def check_name(what: str, name: object) -> None:
    """Names become parts of paths and of YAML."""
    plain = isinstance(name, str) and name.isascii() and name.isidentifier()
    if not plain or len(str(name)) > 60:
        raise InputError(f"a {what}'s name is up to 60 letters, digits and _ (got {name!r})")


def check_variables(
    variables: Mapping[str, Variable], dimensions: Mapping[str, Variable], curve: str
) -> None:
    if curve not in variables:
        raise InputError(f"curve: {unknown('variable', curve, variables)}")
    for name, variable in variables.items():
        for dim in variable.dims:
            if dim not in dimensions:
                raise InputError(f"{name}: {unknown('dimension', dim, dimensions)}")
