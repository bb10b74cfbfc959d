"""NetCDF files whose every number is compressed, and under a checksum."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5netcdf
import h5py
import numpy as np
from numpy.typing import DTypeLike

from timingnets.core.files import replacing
from timingnets.errors import InputError
from timingnets.running.blocks import Array
from timingnets.store.chunks import FILTERS, chunk_shape

# HDF5's locks fail on NFS and Lustre, and no file of ours is changed in place. Under its usual
# driver, it would refuse a file that the user has open too, with locks.
UNLOCKED = {"driver": "stdio", "locking": False}


class _UnfailingFile(io.FileIO):
    """Keeps a write's error for later, since HDF5 crashes when it cannot flush."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        rest = whole = memoryview(data).cast("B")
        try:
            while rest:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.failure = self.failure or error
        return len(whole)

    def truncate(self, size: int | None = None) -> int:
        return 0 if self.failure else super().truncate(size)


@contextmanager
def created(path: Path, define: Callable[[Any], None]) -> Iterator[Any]:
    """Have `define` lay out a NetCDF file, and yield it as HDF5, for its chunks to be written."""
    with replacing(path) as temporary, _UnfailingFile(temporary, "w+") as raw:
        try:
            with h5netcdf.File(raw, "w") as file:
                define(file)
            with h5py.File(raw, "r+") as file:
                yield file
        finally:
            if raw.failure:
                raise raw.failure


@contextmanager
def naming_damage(path: Path) -> Iterator[None]:
    """Turn any failure to read `path` into a message that names it."""
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{path} is missing; run again to rebuild it") from None
    except (OSError, KeyError, RuntimeError, ValueError, AttributeError, TypeError) as error:
        cause = f"{path} is damaged ({error})"
        raise InputError(f"{cause}; delete it and run again to rebuild it") from None


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    with naming_damage(path), h5py.File(path, "r", **UNLOCKED) as file:
        yield file


def verify(path: Path) -> None:
    """Read every chunk, which checks its checksum."""
    with opened(path) as file:
        for name in file:
            if (variable := file[name]).chunks and variable.size:
                for chunk in variable.iter_chunks():
                    variable[chunk]


def add_attributes(file: Any, attrs: Mapping[str, Any]) -> None:
    for name, value in attrs.items():
        fits = isinstance(value, int) and abs(value) < 2**31
        file.attrs[name] = np.int32(value) if fits else value  # R has no 64-bit integers


def add_variable(
    file: Any,
    name: str,
    dims: Sequence[str],
    dtype: DTypeLike,
    attrs: Mapping[str, str],
    cuts: Sequence[int] = (),
) -> Any:
    """A numeric variable. Where a float one is not written, it reads as NaN."""
    chunks = chunk_shape([file.dimensions[dim].size for dim in dims], cuts)
    fill = np.nan if np.dtype(dtype).kind == "f" else None
    variable = file.create_variable(
        name, tuple(dims), dtype, fillvalue=fill, chunks=chunks, **FILTERS
    )
    variable.attrs.update(attrs)
    return variable


def add_labels(
    file: Any, name: str, dims: Sequence[str], labels: Array, attrs: Mapping[str, str]
) -> None:
    if tuple(dims) == (name,):
        file.dimensions[name] = len(labels)
    if labels.dtype.kind == "U":
        variable = file.create_variable(name, tuple(dims), h5py.string_dtype())
        variable.attrs.update(attrs)
        variable[...] = labels.astype(object)
    elif labels.dtype.kind == "b":  # xarray's convention, since NetCDF has no booleans
        add_variable(file, name, dims, np.int8, {**attrs, "dtype": "bool"})[...] = labels
    else:
        add_variable(file, name, dims, labels.dtype, attrs)[...] = labels


def read_labels(variable: Any) -> Array:
    is_text = variable.dtype.kind == "O"
    return np.array(variable.asstr()[...].tolist(), str) if is_text else np.asarray(variable[...])
