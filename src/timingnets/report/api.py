"""The page of public Python names, from their signatures and docstrings."""

import inspect
import textwrap
from dataclasses import is_dataclass
from typing import Any, cast

import timingnets
from timingnets.core.registry import summary_of
from timingnets.measures import population

_INTRODUCTION = """\
# Python API

Each name here is an attribute of `timingnets`. `make reference` writes this page from the
docstrings. [example.ipynb](example.ipynb) shows the main ones at work. `Real` and `Count` are
the types of a parameter that is any number, or a whole one.
"""


def api_page() -> str:
    public = {name: getattr(timingnets, name) for name in dir(timingnets) if name[0] != "_"}
    documented = {
        name: thing
        for name, thing in public.items()
        if inspect.isfunction(thing) or inspect.isclass(thing) or inspect.ismodule(thing)
    }
    documented["measures.population"] = population
    return "\n".join([_INTRODUCTION, *(_entry(*item) for item in documented.items())])


def _entry(name: str, thing: Any) -> str:
    text = inspect.cleandoc(thing.__doc__ or "")
    if inspect.isfunction(thing) or is_dataclass(thing):
        signature = inspect.signature(cast(Any, thing))
        bare = [a.replace(annotation=a.empty) for a in signature.parameters.values()]
        call = f"{name}{inspect.Signature(bare)}"
        text = f"{textwrap.fill(call, 100, subsequent_indent='    ')}\n\n{text}"
    elif inspect.ismodule(thing):
        members = (getattr(thing, own) for own in getattr(thing, "__all__", ()))
        lines = (f"{own.__name__}: {summary_of(own)}" for own in members if callable(own))
        text = "\n".join([text, "", *lines]).strip()
    return f"## {name}\n\n```text\n{text}\n```\n"
