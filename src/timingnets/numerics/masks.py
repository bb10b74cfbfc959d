"""From a comparison of lanes to the lanes where it holds, for kernels with rare events."""

from typing import Any

from llvmlite import ir
from numba import types

from timingnets.numerics.compiled import instruction


@instruction
def lane_bits(_: Any, condition: Any) -> Any:
    """An integer whose bit k is set if `condition` holds in lane k."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        packed = builder.bitcast(arguments[0], ir.IntType(condition.width))
        return builder.zext(packed, ir.IntType(64))

    return types.int64(condition), emit


@instruction
def first_lane(_: Any, bits: Any) -> Any:
    """The place of the lowest set bit of `bits`, which must not be 0."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), emit
