"""Compressed chunks, written past HDF5's own filters, which take ten times as long."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from isal import isal_zlib

from timingnets.running.blocks import Array

# What `write_chunks` does, in HDF5's words. Deflate carries a checksum, which every reader tests.
FILTERS = {"shuffle": True, "compression": "gzip", "compression_opts": 1}
_CHUNK_VALUES = 32_768


def chunk_shape(shape: Sequence[int], cuts: Sequence[int] = ()) -> tuple[int, ...]:
    """No chunk crosses a multiple of `cuts` along the leading dimensions. A cut of 0 is none."""
    lengths, room = [], _CHUNK_VALUES
    for size, cut in reversed(list(itertools.zip_longest(shape, cuts, fillvalue=0))):
        length = max(1, min(size, room))
        while cut % length:
            length -= 1
        lengths.append(length)
        room //= length
    return tuple(reversed(lengths))


def write_chunks(variable: Any, values: Array, corner: Sequence[int] = ()) -> None:
    """Write `values` from `corner` on. The rest of each chunk that they touch becomes NaN."""
    shape, dtype = variable.chunks, variable.dtype
    corner = corner or [0] * values.ndim
    spans = list(zip(corner, values.shape, shape, strict=True))
    starts = (range(first - first % step, first + size, step) for first, size, step in spans)
    for offset in itertools.product(*starts):
        within = [start - first for start, first in zip(offset, corner, strict=True)]
        part = values[
            tuple(slice(max(0, at), at + step) for at, step in zip(within, shape, strict=True))
        ]
        chunk = np.full(shape, np.nan if dtype.kind == "f" else 0, dtype)
        gaps = (max(0, -at) for at in within)
        chunk[tuple(slice(gap, gap + n) for gap, n in zip(gaps, part.shape, strict=True))] = part
        planes = chunk.view(np.uint8).reshape(math.prod(shape), dtype.itemsize).T
        variable.id.write_direct_chunk(offset, isal_zlib.compress(planes.tobytes(), 1))
