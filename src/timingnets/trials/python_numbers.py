"""Where numba's arithmetic is not Python's: what stands in for an operation, and what is refused.

numba's whole numbers wrap round at 64 bits, and it gives NaN, infinity or 0 where Python raises an
error. `guards` applies these rules to a user's step.
"""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils

from timingnets.numerics.compiled import inlined, instruction
from timingnets.trials.recording import RUNAWAY

Test = tuple[Any, str]  # a compiled function of an operation's arguments, and what it has found

TOO_LARGE = "OverflowError: a step's whole numbers must be below 2**63; use a float, such as 2.0"
_NUMBER = types.Integer | types.Float | types.Boolean
_EXACT = 2.0**53
_LARGEST = 2.0**63
_BY_ZERO = "ZeroDivisionError: division by zero"

POWERS = (operator.pow, pow)
DIVISIONS = (operator.truediv, operator.floordiv, operator.mod, divmod)
SHIFTS = (operator.lshift, operator.rshift)
_MAY_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
ARITHMETIC = (*POWERS, *DIVISIONS, *SHIFTS, *_MAY_OVERFLOW, operator.neg, operator.pos, abs)
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)


def is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def are_numbers(kinds: Sequence[Any]) -> bool:
    return bool(kinds) and all(isinstance(kind, _NUMBER) for kind in kinds)


def tests_of(function: Any, kinds: Sequence[Any]) -> Iterator[Test]:
    """What must be found false before `function` is given arguments of these types."""
    if function in (*POWERS, np.power) and len(kinds) == 2:
        is_numpys = function is np.power or not are_numbers(kinds)
        if is_numpys and all(is_whole(getattr(kind, "dtype", kind)) for kind in kinds):
            yield _any_negative, "ValueError: NumPy has no negative powers of whole numbers"
    if not are_numbers(kinds):
        return
    whole = all(map(is_whole, kinds))
    if function in DIVISIONS:
        yield _by_zero, _BY_ZERO
    if function in (operator.mod, divmod) and not whole:
        yield _has_lost_digits, "a float beyond 2**53 has no exact remainder; work with int(...)"
    if function in POWERS and len(kinds) == 2:
        yield from _tests_of_power(whole, kinds[1])
    if function in SHIFTS:
        yield _any_negative, "ValueError: negative shift count"
    if function in _TO_WHOLE and len(kinds) == 1 and not whole:
        yield (
            _has_no_whole_part,
            "this number is NaN, infinite or beyond 2**63, and cannot be whole",
        )
    if function is round and len(kinds) == 2:
        yield _too_many_digits, "a step can round to at most 22 digits"
    if whole and not all(kind == types.uint64 for kind in kinds) and function in _OVERFLOWS:
        yield _OVERFLOWS[function], TOO_LARGE


def _tests_of_power(whole: bool, exponent: Any) -> Iterator[Test]:
    if getattr(exponent, "literal_value", -1) < 0:
        yield _zero_to_negative, "ZeroDivisionError: 0 cannot be raised to a negative power"
        if whole:
            use = "this negative power is a fraction, and is used as a whole number"
            yield _any_negative, f"{use}; if you mean a fraction, start from a float, such as 2.0"
    if not is_whole(exponent):
        yield _is_complex, "a negative number to a fractional power is a complex number"


def test_of_result(function: Any, kinds: Sequence[Any], result: Any) -> Test | None:
    """A test of the result, then the first and the last argument."""
    if are_numbers(kinds) and isinstance(result, types.Float):
        if getattr(function, "__module__", "") == "math":
            return _is_outside_math, f"math.{function.__name__} has no finite value here"
        if function in POWERS:
            return _has_overflowed, "OverflowError: this power is too large"
    return None


def stand_in(function: Any, kinds: Sequence[Any]) -> Any:
    """What gives Python's result in place of `function`, if numba's is another."""
    if function in (min, max) and len(kinds) in (1, 2):
        items = kinds if len(kinds) > 1 else [getattr(kinds[0], "dtype", None)]
        if are_numbers(items) and not all(map(is_whole, items)):
            return _EXTREMES[function, len(kinds)]
    if are_numbers(kinds) and len(kinds) == 2:
        if function is round:
            return _round_whole if is_whole(kinds[0]) else _round
        if function is operator.rshift and kinds[0] != types.uint64:
            return _shift_right
        if function is operator.lshift and kinds[0] != types.uint64:
            return _shift_left
    return None


def _overflow_test(name: str) -> Any:
    @instruction
    def overflows(_: Any, a: Any, b: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.extract_value(getattr(builder, f"{name}_with_overflow")(*arguments), 1)

        return types.boolean(types.int64, types.int64), emit

    return overflows


@instruction
def _multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fma(*arguments)

    return types.float64(*[types.float64] * 3), emit


@instruction
def always(_: Any) -> Any:
    return types.boolean(), lambda *_: cgutils.true_bit


_test: Callable[[Callable[..., Any]], Any] = inlined

_by_zero = _test(lambda a, b: b == 0)
_any_negative = _test(lambda a, b: np.any(b < 0))
_zero_to_negative = _test(lambda a, b: a == 0 and -math.inf < b < 0)
_is_complex = _test(lambda a, b: -math.inf < a < 0 and np.floor(b) < b)
_has_no_whole_part = _test(lambda a: not abs(a) < _LARGEST)
_too_many_digits = _test(lambda a, digits: abs(digits) > 22)
# A number past RUNAWAY belongs to a run that has diverged. That is counted, and is no error.
_has_lost_digits = _test(lambda a, b: _EXACT < abs(a) < RUNAWAY)
_has_overflowed = _test(lambda got, a, b: math.isinf(got) and abs(a) < RUNAWAY and abs(b) < RUNAWAY)
is_outside = _test(lambda a, least, most: not least <= a <= most)
_is_least = _test(lambda a: a < -(2**63 - 1))
_OVERFLOWS: dict[Any, Any] = {
    **{function: _overflow_test(name) for function, name in _MAY_OVERFLOW.items()},
    **dict.fromkeys((operator.neg, abs), _is_least),
    **dict.fromkeys((operator.floordiv, divmod), _test(lambda a, b: b == -1 and _is_least(a))),
    **dict.fromkeys(POWERS, _test(lambda a, b: abs(float(a)) ** b >= _LARGEST)),
    operator.lshift: _test(lambda a, b: a != 0 and (b > 63 or (a << b) >> b != a)),
}
_overlap = _test(
    lambda a, b: abs(np.int64(a.ctypes.data) - np.int64(b.ctypes.data)) <= _span(a) + _span(b)
)


@inlined
def _span(array: Any) -> Any:
    size = 0
    for axis in range(array.ndim):
        size += array.shape[axis] * abs(array.strides[axis])
    return size


@inlined
def apart_from(target: Any, operand: Any) -> Any:
    """NumPy reads all of `operand` before `target += operand` writes, and numba does not."""
    view = operand[:]  # a plain array, even of a field of the state
    return view.copy() if _overlap(target[:], view) else view


@inlined
def _is_outside_math(got: float, a: float, b: float) -> bool:
    if math.isnan(got):
        return not (math.isnan(a) or math.isnan(b))
    return math.isinf(got) and math.isfinite(a) and math.isfinite(b)


@inlined
def _shift_right(a: int, b: int) -> int:
    return a >> min(b, 63)


@inlined
def _shift_left(a: int, b: int) -> int:
    return a << min(b, 63)


@inlined
def _round(x: float, digits: int) -> float:
    """Scaling can round a number on to a tie, so the scaling's own error decides those."""
    scale = 10.0 ** float(abs(digits))
    scaled = x * scale if digits >= 0 else x / scale
    if not abs(scaled) < _EXACT:
        return x
    error = _multiply_add(x, scale, -scaled) if digits >= 0 else _multiply_add(-scaled, scale, x)
    whole = np.rint(scaled)
    if abs(whole - scaled) == 0.5 and error != 0:
        whole = scaled + math.copysign(0.5, error)
    return float(math.copysign(whole / scale if digits >= 0 else whole * scale, x))


@inlined
def _round_whole(n: int, digits: int) -> int:
    if digits >= 0:
        return n
    if digits < -18 or abs(n) > 2**62:
        raise OverflowError("a step's whole numbers must be below 2**63")
    unit: int = 10**-digits
    count, rest = divmod(n, unit)
    return unit * (count + (2 * rest + count % 2 > unit))


def _extremes(function: Any, beats: Callable[[Any, Any], Any]) -> dict[tuple[Any, int], Any]:
    """Python keeps the earlier of two unless the later beats it, so NaN stays only if first."""

    @inlined
    def of_all(items: Any) -> Any:
        if not len(items):
            raise ValueError("there is no least or greatest of nothing")
        best = items[0]
        for item in items:
            best = item if beats(item, best) else best
        return best

    return {(function, 1): of_all, (function, 2): inlined(lambda a, b: b if beats(b, a) else a)}


_EXTREMES = _extremes(min, operator.lt) | _extremes(max, operator.gt)

# What NumPy's generator refuses and numba's does not, by each method's own arguments.
_OUT_OF_RANGE: dict[str, Callable[..., Any]] = {
    "normal laplace logistic": lambda loc=0.0, scale=1.0, size=None: scale < 0,
    "lognormal": lambda mean=0.0, sigma=1.0, size=None: sigma < 0,
    "exponential rayleigh": lambda scale=1.0, size=None: scale < 0,
    "uniform": lambda low=0.0, high=1.0, size=None: not 0 <= high - low < math.inf,
    "gamma": lambda shape, scale=1.0, size=None: shape < 0 or scale < 0,
    "standard_gamma": lambda shape, size=None, dtype=None: shape < 0,
    "beta": lambda a, b, size=None: a <= 0 or b <= 0,
    "chisquare standard_t": lambda df, size=None: df <= 0,
    "noncentral_chisquare": lambda df, nonc, size=None: df <= 0 or nonc < 0,
    "f": lambda dfnum, dfden, size=None: dfnum <= 0 or dfden <= 0,
    "noncentral_f": lambda dfnum, dfden, nonc, size=None: dfnum <= 0 or dfden <= 0 or nonc < 0,
    "pareto power": lambda a, size=None: a <= 0,
    "weibull": lambda a, size=None: a < 0,
    "zipf": lambda a, size=None: not a > 1,
    "wald": lambda mean, scale, size=None: mean <= 0 or scale <= 0,
    "triangular": lambda left, mode, right, size=None: left > mode or mode > right or left == right,
    "poisson": lambda lam=1.0, size=None: not 0 <= lam < 9.2e18,
    "geometric": lambda p, size=None: not 0 < p <= 1,
    "logseries": lambda p, size=None: not 0 <= p < 1,
    "binomial": lambda n, p, size=None: n < 0 or not 0 <= p <= 1,
    "negative_binomial": lambda n, p, size=None: not (n > 0 and 0 < p <= 1),
}
DRAW_TESTS: dict[str, Test] = {
    method: (_test(condition), f"ValueError: an argument of random.{method} is out of its range")
    for methods, condition in _OUT_OF_RANGE.items()
    for method in methods.split()
}
