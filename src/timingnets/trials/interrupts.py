"""Let Ctrl-C reach a loop in a user's step. Compiled code does not look for signals by itself."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from timingnets.numerics.compiled import instruction

_TURNS_BETWEEN_LOOKS = 64  # at the clock; a power of two
_SHORT_RANGE = 4096
_WORD = ir.IntType(64)


def attend() -> None:
    """Python raises a pending KeyboardInterrupt as it enters any function."""


@instruction
def heed_interrupts(_: Any, counted: Any) -> Any:
    """Called in each turn of a loop, this calls `attend` once a second.

    If the loop runs over a short range, `counted`, it does nothing. The compiler then makes a copy
    of the loop without it, so that an ordinary loop is as fast as before.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_long = cgutils.true_bit
        if isinstance(counted, types.RangeType):
            span = context.make_helper(builder, counted, arguments[0])
            length, short = builder.sub(span.stop, span.start), span.stop.type(_SHORT_RANGE)
            is_long = builder.icmp_unsigned(
                ">", builder.add(length, short), builder.add(short, short)
            )
        turns, second = (cgutils.alloca_once(builder, _WORD) for _ in range(2))  # they start at 0
        with builder.if_then(is_long):
            builder.store(turn := builder.add(builder.load(turns), _WORD(1)), turns)
            is_due = cgutils.is_null(builder, builder.and_(turn, _WORD(_TURNS_BETWEEN_LOOKS - 1)))
            with builder.if_then(is_due, likely=False):
                before, now = builder.load(second), _second(builder)
                builder.store(now, second)
                has_passed = builder.icmp_signed("!=", before, now)
                with builder.if_then(
                    builder.and_(has_passed, cgutils.is_not_null(builder, before))
                ):
                    _call_attend(context, builder)
        return context.get_dummy_value()

    return types.none(counted), emit


def _second(builder: Any) -> Any:
    kind = ir.FunctionType(_WORD, [cgutils.voidptr_t])
    time = cgutils.get_or_insert_function(builder.module, kind, "time")
    return builder.call(time, [cgutils.voidptr_t(None)])


def _call_attend(context: Any, builder: Any) -> None:
    python = context.get_python_api(builder)
    lock = python.gil_ensure()
    module = python.import_module(context.insert_const_string(builder.module, __name__))
    result = cgutils.alloca_once_value(builder, module)
    with builder.if_then(cgutils.is_not_null(builder, module)):
        builder.store(python.call_method(module, attend.__name__), result)
    python.decref(module)
    python.decref(builder.load(result))
    python.gil_release(lock)
    with builder.if_then(cgutils.is_null(builder, builder.load(result)), likely=False):
        context.call_conv.return_exc(builder)
