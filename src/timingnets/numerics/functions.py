"""Elementary functions of lanes, for kernels. All are accurate to a few ulp and pass NaN on.

A call into the maths library would take the lanes one at a time.
"""

import math
from typing import Any

import numpy as np
from numba.extending import overload

from timingnets.numerics.compiled import inlined
from timingnets.numerics.lanes import Lanes, filled, shifted_to_exponent, where

TRACE_FLOOR = 1e-150  # traces decay to this, and so never to the slow denormals
_LN2_HIGH = 0.693359375  # few bits, so that multiples of it are exact
_LN2_LOW = -2.1219444005469058e-4


@inlined
def clip(x: Lanes, low: Lanes, high: Lanes) -> Lanes:
    raised = where(x < low, low, x)
    return where(raised > high, high, raised)


@inlined
def flushed(x: Lanes) -> Lanes:
    """Zero for a float64 about to decay into the denormals, which are slow on many processors."""
    return where(abs(x) < 1e-150, 0.0, x)


def _split_exp(x: Lanes) -> tuple[Lanes, Lanes]:
    """(s, p) with s a power of two and exp(x) = s (1 + p), for x whose exp is a normal float."""
    raise NotImplementedError("only kernels can call this")


def _split_exp_for(x: Any) -> Any:
    limits = np.finfo(f"float{x.element.bitwidth}")
    # Adding this rounds to an integer, and leaves it in the low bits with the exponent's bias.
    rounder = 1.5 * 2.0**limits.nmant + limits.maxexp - 1
    degree = 13 if limits.bits == 64 else 7
    even = tuple(1 / math.factorial(n) for n in range(degree - 1, 1, -2))
    odd = tuple(1 / math.factorial(n) for n in range(degree, 1, -2))

    def split(x: Any) -> Any:
        rounded = x * (1 / math.log(2)) + rounder
        k = rounded - rounder
        r = x - k * _LN2_HIGH - k * _LN2_LOW
        square = r * r
        # Two short Taylor chains overlap in the pipeline.
        evens, odds = filled(x, even[0]), filled(x, odd[0])
        for term in range(1, len(even)):
            evens = evens * square + even[term]
            odds = odds * square + odd[term]
        return shifted_to_exponent(rounded), r + square * (evens + r * odds)

    return split


overload(_split_exp, jit_options={"forceinline": True})(_split_exp_for)


@inlined
def expm1(x: Lanes) -> Lanes:
    """exp(x) - 1, with x clipped to +/-80."""
    scale, fraction = _split_exp(clip(x, -80.0, 80.0))
    return scale * fraction + (scale - 1.0)


@inlined
def exp(x: Lanes) -> Lanes:
    """exp(x), with x clipped to +/-80."""
    scale, fraction = _split_exp(clip(x, -80.0, 80.0))
    return scale * fraction + scale


@inlined
def tanh(x: Lanes) -> Lanes:
    grown = expm1(x + x)
    return grown / (grown + 2.0)
