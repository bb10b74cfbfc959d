"""A shard on disk: one block of runs.

An experiment's only shard has the same runs as its store, so the two share one file. What that
file does not say about the shard is then in a receipt.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from timingnets.core.files import replacing, write_text
from timingnets.plan.receipts import Receipts, checksum
from timingnets.running.blocks import Array, Block, Coords, Dims
from timingnets.store.chunks import write_chunks
from timingnets.store.contents import library_versions
from timingnets.store.netcdf import add_labels, add_variable, created, opened, read_labels


@dataclass(frozen=True)
class ShardHeader:
    coords: Coords
    dtypes: dict[str, np.dtype]
    libraries: dict[str, str]


def write_shard(path: Path, block: Block, dims: Dims) -> None:
    def define(file: Any) -> None:
        file.dimensions["run"] = len(next(iter(block.values.values())))
        for dim, labels in block.coords.items():
            add_labels(file, dim, (dim,), labels, {})
        for name, values in block.values.items():
            add_variable(file, name, ("run", *dims[name]), values.dtype, {})
        contents = {"coords": list(block.coords), "variables": list(block.values)}
        file.attrs["contents"] = json.dumps({"name": path.name, **contents})
        file.attrs["libraries"] = json.dumps(library_versions())

    with created(path, define) as file:
        for name, values in block.values.items():
            write_chunks(file[name], values)


def read_header(path: Path) -> ShardHeader:
    with opened(path) as file:
        is_shared = "contents" not in file.attrs
        contents = _shared_contents(path) if is_shared else json.loads(file.attrs["contents"])
        if contents["name"] != path.name:
            raise ValueError(f"it holds the runs of {contents['name']}")
        return ShardHeader(
            {dim: read_labels(file[dim]) for dim in contents["coords"]},
            {name: file[name].dtype for name in contents["variables"]},
            json.loads(file.attrs["libraries"]),
        )


def read_variable(path: Path, name: str) -> Array:
    """Its runs lie along one dimension, or along a store's."""
    with opened(path) as file:
        return np.asarray(file[name][...])


def share_with_store(path: Path, store: Path) -> None:
    """Replace the shard by a hard link to the store that was merged from it alone."""
    header = read_header(path)
    contents = {"name": path.name, "coords": [*header.coords], "variables": [*header.dtypes]}
    write_text(_receipt(path), json.dumps(contents | {"checksum": checksum(store)}))
    with suppress(OSError), replacing(path) as temporary:  # some disks have no links
        temporary.hardlink_to(store)


def _shared_contents(path: Path) -> dict[str, Any]:
    contents = json.loads(_receipt(path).read_bytes()) if _receipt(path).exists() else {}
    if contents.get("checksum") != checksum(path):  # as after an edit to the store
        raise ValueError("it is not as it was written")
    return dict(contents)


def _receipt(path: Path) -> Path:
    return Receipts(path.parents[1]).folder / f"shard-{path.stem}"


def read_libraries(path: Path) -> dict[str, str]:
    with opened(path) as file:
        return dict(json.loads(file.attrs["libraries"]))
