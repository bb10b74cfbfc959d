"""A store's coordinates and attributes, the same on disk and from `simulate`."""

import json
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from timingnets.plan.job import fingerprint
from timingnets.running.blocks import Array, Coords
from timingnets.version import __version__

FORMAT_VERSION = 2
Layout = dict[str, Any]  # from timingnets.plan.layout


@cache
def library_versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numba", "numpy", "scipy")}
    return libraries | {"timingnets": __version__}


def attributes(layout: Layout, libraries: Iterable[dict[str, str]]) -> dict[str, Any]:
    """Shards can outlive an upgrade, so each library lists every version that made one."""
    used: dict[str, set[str]] = {}
    for versions in libraries:
        for name, number in versions.items():
            used.setdefault(name, set()).add(number)
    listed = json.dumps({name: ", ".join(sorted(numbers)) for name, numbers in used.items()})
    # These two come first in the file, where a receipt looks for them.
    first = {"results_id": layout["attrs"]["results_id"], "libraries": listed}
    return {"format_version": FORMAT_VERSION, **first, **layout["attrs"]}


def renamed(layout: Layout, found: list[str]) -> Layout:
    """The layout of runs that also depend on what was `found` while they were computed."""
    names = {
        name: with_found(layout["attrs"][name], found) for name in ("code_digest", "results_id")
    }
    return layout | {"attrs": layout["attrs"] | names}


def with_found(planned: str, found: list[str]) -> str:
    return fingerprint([planned, found])[: len(planned)] if found else planned


def run_dims(layout: Layout) -> dict[str, int]:
    """The grid's axes and `replicate`, with their lengths."""
    axes = {name: len(labels) for name, labels in layout["axes"]}
    return axes | {"replicate": layout["replicates"]}


def coordinates(layout: Layout, own: Coords) -> dict[str, tuple[tuple[str, ...], Array]]:
    """Each coordinate's dimensions and labels."""
    axes = {name: np.array(labels) for name, labels in layout["axes"]}
    indexes = axes | {"replicate": np.arange(layout["replicates"])} | dict(sorted(own.items()))
    shape = [len(labels) for labels in axes.values()]
    coords: dict[str, tuple[tuple[str, ...], Array]] = {
        name: ((name,), labels) for name, labels in indexes.items()
    }
    for name, labels in layout["dependent"].items():
        coords[name] = tuple(axes), np.array(labels).reshape(shape)
    return coords
