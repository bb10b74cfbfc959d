"""Uniform random numbers in lanes, for a draw on every step: xoshiro128+ (Blackman and Vigna 2021).

A NumPy generator takes the lanes one at a time, which costs more than most models' step.
"""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from timingnets.numerics.compiled import inlined, instruction
from timingnets.numerics.lanes import Lanes, LanesType, load, store


def seeds_from(random: np.random.Generator, lanes: int) -> NDArray[np.uint32]:
    """A state (4, lane) for `uniform`."""
    return random.integers(1, 2**32, (lanes, 4), np.uint32).T


@inlined
def uniform(state: NDArray[np.uint32]) -> Lanes:
    """A draw from [0, 1) in each lane."""
    a, b, c, d = load(state, 0), load(state, 1), load(state, 2), load(state, 3)
    drawn = a + d
    c ^= a
    d ^= b
    store(state, 0, a ^ d)
    store(state, 1, b ^ c)
    store(state, 2, c ^ (b << 9))
    store(state, 3, (d << 11) ^ (d >> 21))
    return as_floats(drawn >> 1) * 2.0**-31


@instruction
def as_floats(_: Any, value: Any) -> Any:
    floats = LanesType(types.float64, value.width)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sitofp(arguments[0], context.get_value_type(floats))

    return floats(value), emit
