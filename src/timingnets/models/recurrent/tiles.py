"""Products with a symmetric matrix that is kept as square tiles of `LANES` by `LANES`.

`tiles[i, j]` is the block at tile row i and tile column j, and only j <= i is used. A `panel` is
`LANES` neighbouring columns of a tall matrix. Least squares multiplies a few rows at a time, and
BLAS then spends much of each call on packing them and the matrix; tiles stay packed.
"""

import math

import numba
import numpy as np
from numba.core.codegen import get_host_cpu_features

from timingnets.numerics.arrays import Floats, Reals
from timingnets.numerics.compiled import borrowing_kernel, inlined
from timingnets.numerics.lanes import LANES, aligned_zeros, load, store

# Rows of a tile whose sums fit the vector registers together. It changes no number.
_ROWS = 4 if "+avx512f" in (numba.config.CPU_FEATURES or get_host_cpu_features()) else 2


def diagonal_tiles(size: int, value: float) -> Floats:
    """`value` times the identity, padded to whole tiles."""
    count = math.ceil(size / LANES)
    tiles: Floats = aligned_zeros((count, count, LANES, LANES))
    tiles[range(count), range(count)] = value * np.eye(LANES)
    return tiles


def untiled(tiles: Floats) -> Floats:
    """The plain matrix. Only its lower triangle is whole."""
    return tiles.transpose(0, 2, 1, 3).reshape(len(tiles) * LANES, -1)


@inlined
def add_product(total: Floats, left: Floats, right: Floats) -> None:
    """total += left' right, for a tile and two panels. `left` may be a transposed view."""
    for i in range(0, LANES, _ROWS):
        # With two rows at a time, c and d repeat a and b, and the compiler drops one pair.
        j = i + _ROWS - 2
        a, b, c, d = load(total, i), load(total, i + 1), load(total, j), load(total, j + 1)
        for k in range(len(right)):
            row = load(right, k)
            a += left[k, i] * row
            b += left[k, i + 1] * row
            c += left[k, j] * row
            d += left[k, j + 1] * row
        store(total, i, a)
        store(total, i + 1, b)
        store(total, j, c)
        store(total, j + 1, d)


@borrowing_kernel
def write_panels(panels: Floats, first_row: int, first_column: int, rows: Reals) -> None:
    """Copy `rows` into the matrix that `panels` (panel, row, lane) holds, from a place on."""
    for row in range(len(rows)):
        to, column = first_row + row, 0
        while column < rows.shape[1]:
            panel, lane = divmod(first_column + column, LANES)
            count = min(LANES - lane, rows.shape[1] - column)
            if count == LANES:  # a constant count compiles to two vector moves
                for k in range(LANES):
                    panels[panel, to, k] = rows[row, np.uint64(column + k)]
            else:
                for k in range(count):
                    panels[panel, to, lane + k] = rows[row, column + k]
            column += count
