"""Stores as xarray Datasets."""

import hashlib
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import xarray as xr

from timingnets.core import footprints, watching
from timingnets.errors import InputError
from timingnets.running.blocks import Block
from timingnets.store.contents import (
    FORMAT_VERSION,
    Layout,
    attributes,
    coordinates,
    library_versions,
    renamed,
    run_dims,
)
from timingnets.store.netcdf import UNLOCKED, naming_damage, verify


def open_store(path: str | PathLike[str]) -> xr.Dataset:
    """Open a store that any release of timingnets wrote, once all its checksums have passed.

    Values are read when they are first used, so a store may be larger than memory.

    Args:
        path: The store, such as `results/stores/my_experiment.nc`.

    Raises:
        InputError: If the file is missing, damaged, not a store, or from a newer release.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    store = open_unverified(path)
    try:
        verify(path)
    except InputError:
        store.close()
        raise
    return store


def open_unverified(path: Path) -> xr.Dataset:
    with naming_damage(path):
        store = xr.open_dataset(
            path, engine="h5netcdf", decode_timedelta=False, phony_dims="sort", driver_kwds=UNLOCKED
        )
    version = store.attrs.get("format_version")
    if version is None or version > FORMAT_VERSION:
        store.close()
        newer = f"has format {version}, from a newer timingnets; upgrade to read it"
        raise InputError(f"{path} {newer if version else 'is not a store of timingnets'}")
    return store


def as_dataset(layout: Layout, block: Block, modules: Sequence[str] = ()) -> xr.Dataset:
    """What the store would hold, for a block with all the runs that `modules` have computed."""
    if watching.is_accounted_for(modules):
        layout = renamed(layout, footprints.contents(watching.footprint(modules)))
    else:  # such as a notebook's code, of which only the numbers tell one version from another
        arrays = (*block.values.values(), *block.coords.values())
        layout = renamed(layout, [hashlib.sha256(own.tobytes()).hexdigest() for own in arrays])
    leading, described = run_dims(layout), layout["described"]
    variables = {
        name: (
            (*leading, *layout["dims"][name]),
            values.reshape(*leading.values(), *values.shape[1:]),
            described[name],
        )
        for name, values in block.values.items()
    }
    coords = {
        name: (dims, labels, described[name])
        for name, (dims, labels) in coordinates(layout, block.coords).items()
    }
    return xr.Dataset(variables, coords, attributes(layout, [library_versions()]))
