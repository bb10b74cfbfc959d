"""Every model, with its protocols and their parameters, for `help` and tab completion.

    help(catalogue.timing_net)                  # its protocols
    help(catalogue.timing_net.peak)             # their parameters, and what they record
    catalogue.timing_net.peak(interval=30)      # as simulate("timing_net", "peak", interval=30)

The models, to which a plug-in's are added when it is loaded:

"""

import inspect
import textwrap
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from timingnets import protocols
from timingnets.api.simulation import simulate
from timingnets.errors import unknown
from timingnets.report import tables

_OPTIONS = [p for p in inspect.signature(simulate).parameters.values() if p.kind is p.KEYWORD_ONLY]


def __dir__() -> list[str]:
    return protocols.model_names()


def __getattr__(name: str) -> ModuleType:
    if name not in protocols.model_names():
        raise AttributeError(unknown("model", name, protocols.model_names()))
    model = protocols.find_model(name)
    # As a module, it gets the help page and the completions that users know.
    module = ModuleType(f"{__name__}.{name}", model.summary)
    for key, protocol in model.protocols.items():
        setattr(module, key, _function(module.__name__, name, protocol))
    module.__all__ = list(model.protocols)  # type: ignore[attr-defined]
    return module


def _function(module: str, model: str, protocol: protocols.Runnable) -> Callable[..., Any]:
    def run(**arguments: Any) -> Any:
        return simulate(model, protocol.name, **arguments)

    fields, parameters = protocol.parameters.model_fields, []
    for name in fields:
        _, default, unit, origin, allowed, meaning = tables.parameter_row(protocol.parameters, name)
        facts = filter(
            None, (f"default {default} {unit}".strip() if default else "", origin, allowed)
        )
        parameters.append((name, f"{meaning} ({'; '.join(facts)})."))
    variables = (
        (name, f"{variable.long_name}{', over ' * bool(variable.dims)}{', '.join(variable.dims)}.")
        for name, variable in protocol.variables.items()
    )
    options = ", ".join(option.name for option in _OPTIONS)
    run.__doc__ = (
        f"{protocol.summary}\n\nArgs:\n{_listed(parameters)}\n    {options}: As for `simulate`.\n\n"
        f"Returns a Dataset with:\n{_listed(variables)}\n"
    )
    run.__name__, run.__qualname__, run.__module__ = protocol.name, protocol.name, module
    named = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=... if field.is_required() else field.default,
        )
        for name, field in fields.items()
    ]
    options_too = [*named, *(option.replace(annotation=option.empty) for option in _OPTIONS)]
    run.__signature__ = inspect.Signature(options_too)  # type: ignore[attr-defined]
    return run


def _listed(entries: Iterable[tuple[str, str]]) -> str:
    indents: dict[str, Any] = {"initial_indent": " " * 4, "subsequent_indent": " " * 8}
    return "\n".join(textwrap.fill(f"{name}: {text}", 88, **indents) for name, text in entries)


__doc__ += _listed((name, protocols.about(name).summary) for name in protocols.listed_models())
__all__: list[str] = []
