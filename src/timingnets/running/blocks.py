"""Runs' results stacked into arrays, with their own dimensions aligned by label."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from timingnets.core.runs import Result

Array = NDArray[Any]
Coords = dict[str, Array]
Dims = Mapping[str, Sequence[str]]  # each variable's own dimensions


@dataclass(frozen=True)
class Block:
    values: dict[str, Array]  # each (run, *own dimensions)
    coords: Coords


Placed = tuple[list[int], Block]  # a block, and which runs of a larger one it holds


def stack(results: Sequence[Result], places: Sequence[int], dims: Dims) -> list[Placed]:
    """One block for each group of results that agree in their shapes and labels."""
    groups: dict[Any, list[int]] = {}
    for index, result in enumerate(results):
        shapes = tuple((name, np.asarray(v).shape) for name, v in result.values.items())
        labels = tuple(np.asarray(coord).tobytes() for coord in result.coords.values())
        groups.setdefault((shapes, labels), []).append(index)
    return [
        ([places[i] for i in group], _stack_alike([results[i] for i in group], dims))
        for group in groups.values()
    ]


def _stack_alike(results: list[Result], dims: Dims) -> Block:
    values, coords = {}, {}
    for name in results[0].values:
        stacked = np.array([result.values[name] for result in results])
        values[name] = stacked if stacked.dtype == np.float32 else stacked.astype(float, copy=False)
        if stacked.ndim - 1 != len(dims[name]):
            raise ValueError(f"{name} has {stacked.ndim - 1} dimensions, and declares {dims[name]}")
        for dim, length in zip(dims[name], stacked.shape[1:], strict=True):
            labels = np.asarray(results[0].coords.get(dim, np.arange(length)))
            if len(labels) != length:
                raise ValueError(
                    f"{name} has {length} values along {dim}, for {len(labels)} labels"
                )
            # Rounded, so that 0.3 and 3 * 0.1 are one label.
            coords[dim] = labels.round(9) if labels.dtype.kind == "f" else labels
    return Block(values, coords)


def join(parts: list[Placed], runs: int, dims: Dims) -> Block:
    """One block of `runs` runs. It empties `parts` as it goes, to free their memory."""
    coords = union(block.coords for _, block in parts)
    values: dict[str, Array] = {}
    written: dict[str, Array] = {}  # so that memory is touched only as it is filled
    parts.reverse()
    while parts:
        places, block = parts.pop()
        for name, part in block.values.items():
            if name not in values:
                shape = (runs, *(len(coords[dim]) for dim in dims[name]))
                values[name] = np.empty(shape, part.dtype)
                written[name] = np.zeros(runs, bool)
            aligned, slices = align(part, dims[name], block.coords, coords)
            if aligned.shape[1:] != values[name].shape[1:]:
                values[name][places] = np.nan
            values[name][:, *slices][places] = aligned
            written[name][places] = True
    for name, done in written.items():
        values[name][~done] = np.nan
    return Block({name: values[name] for name in dims if name in values}, coords)


def union(all_coords: Iterable[Coords]) -> Coords:
    """Every label of each dimension: numbers in order, and text as first met."""
    merged: Coords = {}
    for coords in all_coords:
        for dim, labels in coords.items():
            known = merged.get(dim, labels)
            if labels.dtype.kind == "U":
                merged[dim] = np.array(list(dict.fromkeys([*known, *labels])))
            elif np.array_equal(known, labels) and (labels[1:] > labels[:-1]).all():
                merged[dim] = labels  # the usual case, and union1d takes a microsecond a label
            else:
                merged[dim] = np.union1d(known, labels)
    return merged


def align(
    values: Array, dims: Sequence[str], coords: Coords, wider: Coords
) -> tuple[Array, tuple[slice, ...]]:
    """`values` ready to be written at the returned slices of arrays labelled by `wider`."""
    slices = []
    for axis, dim in enumerate(dims, start=values.ndim - len(dims)):
        if np.array_equal(coords[dim], wider[dim]):
            slices.append(slice(0, len(wider[dim])))
            continue
        order = np.argsort(wider[dim])
        positions = order[np.searchsorted(wider[dim], coords[dim], sorter=order)]
        start, stop = (int(positions.min()), int(positions.max()) + 1) if len(positions) else (0, 0)
        slices.append(slice(start, stop))
        if not np.array_equal(positions, np.arange(start, stop)):
            shape = (*values.shape[:axis], stop - start, *values.shape[axis + 1 :])
            spread = np.full(shape, np.nan, values.dtype)
            spread[(slice(None),) * axis + (positions - start,)] = values
            values = spread
    return values, tuple(slices)
