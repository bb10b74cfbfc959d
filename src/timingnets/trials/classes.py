"""A model written as a class. A user's is checked, so that a slip in it is named."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np

from timingnets.core import sources
from timingnets.core.runs import Run
from timingnets.errors import InputError
from timingnets.numerics.arrays import Floats
from timingnets.numerics.widths import LANES
from timingnets.trials.declarations import ModelParameters
from timingnets.trials.engine import Build
from timingnets.trials.kernels import Compiled, Stimuli
from timingnets.trials.recording import State

_ARGUMENTS = {
    "__init__": ("runs",),
    "advance": ("stimuli", "outputs"),
    "units": (),
    "state": ("lane",),
    "set_parameters": ("lane", "p"),
    "prefer": ("lane", "cue", "first", "second"),
    "learn_choice": ("lane", "cue", "response", "fed"),
}
_UNWRITTEN = -np.finfo(float).max  # not NaN, which a model that has diverged does write


def check_class(kind: type[Any], parameters: type[ModelParameters]) -> None:
    chooses = parameters.offers.choice == "own"
    needed = ("__init__", "advance", *(("prefer", "learn_choice") if chooses else ()))
    for name, arguments in _ARGUMENTS.items():
        method = getattr(kind, name, None)
        if inspect.isfunction(method):
            try:
                inspect.signature(method).bind("self", *arguments)
                continue
            except TypeError:
                pass
        elif name not in needed and (method is None or callable(method)):
            continue
        raise InputError(f"{kind.__name__} needs a method {_heading(name)}")


def builder_of(kind: type[Any]) -> Build:
    """A class is not shown the sessions, and so cannot know what will come."""
    if sources.is_ours(kind.__module__) or issubclass(kind, Compiled):
        return lambda runs, _: kind(runs)
    return lambda runs, _: _Checked(kind, runs)


def _heading(name: str) -> str:
    return f"{name}({', '.join(('self', *_ARGUMENTS[name]))})"


class _Checked:
    def __init__(self, kind: type[Any], runs: Sequence[Run[Any]]) -> None:
        self.kind, self.models, self.count, self.started = kind, kind(runs), len(runs), False
        for name in ("units", "state", "set_parameters", "prefer", "learn_choice"):
            if hasattr(kind, name):
                if not callable(method := getattr(self.models, name)):
                    raise self._slip(name, f"is hidden by `self.{name}`; rename that attribute")
                setattr(self, name, getattr(self, f"_{name}", method))

    def advance(self, stimuli: Stimuli, outputs: Floats) -> None:
        if self.started:
            self.models.advance(stimuli, outputs)
            return
        outputs[:, : self.count], self.started = _UNWRITTEN, True
        self.models.advance(stimuli, outputs)
        if (outputs[:, : self.count] == _UNWRITTEN).any():
            cause = "must write every step and run in place, as in `outputs[t, :len(runs)] = ...`"
            raise self._slip("advance", cause)

    def _units(self) -> Floats:
        units = np.asarray(self.models.units())
        if units.ndim != 2 or units.shape[1] not in (self.count, LANES):
            raise self._slip("units", f"must return (unit, {self.count} runs), not {units.shape}")
        return units

    def _state(self, lane: int) -> State:
        if not isinstance(state := self.models.state(lane), State):
            raise self._slip("state", "must return a timingnets.trials.recording.State")
        return state

    def _slip(self, name: str, cause: str) -> InputError:
        code = getattr(self.kind, name).__code__
        place = f"{code.co_filename}:{code.co_firstlineno}"
        return InputError(f"{place}: {self.kind.__name__}.{name} {cause}")
