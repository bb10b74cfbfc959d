"""float32 in `LANES` lanes, for kernels that share their stimuli and outputs with float64 ones."""

from typing import Any

from numba import types

from timingnets.numerics.compiled import inlined, instruction
from timingnets.numerics.functions import clip
from timingnets.numerics.lanes import LANES, Lanes, LanesType, address, indexable

_NARROW, _WIDE = LanesType(types.float32, LANES), LanesType(types.float64, LANES)


def _fits(array: Any, index: Any) -> bool:
    return indexable(array, index) and array.dtype == types.float32


@instruction
def load_narrow(_: Any, array: Any, index: Any) -> Any:
    """As `lanes.load`, from float32 whose last axis has `LANES` elements."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(address(context, builder, signature, arguments, _NARROW), align=1)

    return (_NARROW(array, index), emit) if _fits(array, index) else None


@instruction
def store_narrow(_: Any, array: Any, index: Any, value: Any) -> Any:
    """`array[index] = value`, for such an array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        place = address(context, builder, signature, arguments, _NARROW)
        builder.store(arguments[2], place, align=1)

    fits = _fits(array, index) and value == _NARROW
    return (types.void(array, index, value), emit) if fits else None


@instruction
def widened(_: Any, value: Any) -> Any:
    """The same lanes as float64."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fpext(arguments[0], context.get_value_type(_WIDE))

    return (_WIDE(value), emit) if value == _NARROW else None


@instruction
def narrowed(_: Any, value: Any) -> Any:
    """The same lanes as float32."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fptrunc(arguments[0], context.get_value_type(_NARROW))

    return (_NARROW(value), emit) if value == _WIDE else None


@inlined
def narrow_tanh(x: Lanes) -> Lanes:
    """tanh to a few ulp of float32, in half the time of `functions.tanh`.

    The ratio of polynomials minimises the largest relative error up to 8, which is 1.6e-7.
    """
    x = clip(x, -8.0, 8.0)
    s = x * x + 1e-18  # too little to matter, but its square is never a slow denormal
    square = s * s
    above = (1.0 + 0.12930347352 * s) + square * (2.9557996614e-3 + 1.1475024599e-5 * s)
    highest = (2.3835752708e-2 + 2.3931377715e-4 * s) + 2.4732037304e-7 * square
    return x * above / ((1.0 + 0.46263601543 * s) + square * highest)
