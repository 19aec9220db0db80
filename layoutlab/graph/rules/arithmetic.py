"""Arithmetic on the elements of small tensors, which may be symbolic. None means unknown and spreads."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from layoutlab.graph.conditions import Assumptions
from layoutlab.tensor import sizes
from layoutlab.tensor.content import Content, Element, Ratio, as_ratio, as_size, make_content, small_shape
from layoutlab.tensor.dtypes import is_integer
from layoutlab.tensor.sizes import Size

_Numeric: TypeAlias = Callable[..., Any]

_NUMERIC: dict[str, _Numeric] = {
    "identity": lambda x: x,
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "ceil_divide": sizes.ceil_divide,
    "modulo": operator.mod,
    "remainder": math.fmod,
    "power": math.pow,
    "negate": operator.neg,
    "absolute": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "relu": lambda x: max(x, 0),
    "floor": math.floor,
    "ceil": math.ceil,
    "round": round,
    "sqrt": math.sqrt,
    "reciprocal": lambda x: 1 / x,
    "minimum": min,
    "maximum": max,
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "and": lambda x, y: bool(x and y),
    "or": lambda x, y: bool(x or y),
    "xor": lambda x, y: bool(x) != bool(y),
    "not": operator.not_,
}
_VARIADIC = ("add", "multiply", "minimum", "maximum")
_NUMPY_FLOATS = ("float16", "float32", "float64")
_NUMPY_INTEGERS = tuple(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
_LONGEST_OPERAND = 2000  # characters; products of longer formulas would grow without end


def fold(operation: str, contents: Sequence[Content | None], dtype: str | None, known: Assumptions) -> Content | None:
    """Compute the operation on known, broadcast operands, as values of `dtype`."""
    present = [content for content in contents if content is not None]
    if len(present) < len(contents):
        return None
    try:
        arrays = np.broadcast_arrays(*present)
    except ValueError:
        return None
    if small_shape(arrays[0].shape) is None:
        return None
    rows = zip(*(array.flat for array in arrays), strict=True)
    return make_content([apply(operation, row, dtype, known) for row in rows], arrays[0].shape)


def apply(operation: str, operands: Sequence[Element], dtype: str | None, known: Assumptions) -> Element:
    if operation == "where":
        condition, chosen, other = operands
        return (chosen if condition else other) if isinstance(condition, int) else chosen if chosen == other else None
    if operation in _VARIADIC and len(operands) != 2:
        return reduce(lambda left, right: apply(operation, (left, right), dtype, known), operands)
    if any(operand is None for operand in operands):
        return None
    try:
        if all(isinstance(operand, int | float) for operand in operands):
            return _numeric(operation, operands, dtype)
        return _symbolic(operation, operands, dtype, known)
    except (ArithmeticError, ValueError, TypeError):
        return None


def _numeric(operation: str, operands: Sequence[Any], dtype: str | None) -> Element:
    if is_integer(dtype) and operation in ("divide", "remainder") and all(isinstance(x, int) for x in operands):
        left, right = operands
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        value = quotient if operation == "divide" else left - quotient * right
    else:
        value = _NUMERIC[operation](*operands)
    if dtype == "bool":
        return bool(value)
    if dtype in _NUMPY_INTEGERS:
        limits = np.iinfo(dtype)
        return int(value) if limits.min <= int(value) <= limits.max else None
    if dtype in _NUMPY_FLOATS:
        with np.errstate(over="ignore"):
            return float(np.dtype(dtype).type(value))
    return None


def _symbolic(operation: str, operands: Sequence[Element], dtype: str | None, known: Assumptions) -> Element:
    ratios = [ratio for ratio in map(as_ratio, operands) if ratio is not None]
    if len(ratios) < len(operands) or any(len(repr(ratio)) > _LONGEST_OPERAND for ratio in ratios):
        return None
    if dtype == "bool":
        return _compare(operation, ratios, known)
    exact = _rational(operation, ratios, known)
    if exact is None:
        return None
    if is_integer(dtype):
        return _truncated(exact, known) if dtype in ("int32", "int64", "uint32", "uint64") else None
    if dtype not in ("float32", "float64"):  # narrower floats cannot hold every size
        return None
    whole = sizes.divide_exactly(exact.numerator, exact.denominator)
    return exact if whole is None else whole


def _rational(operation: str, ratios: Sequence[Ratio], known: Assumptions) -> Ratio | None:
    a, b = ratios[0].numerator, ratios[0].denominator
    if len(ratios) == 1:
        unary: dict[str, Callable[[], Ratio]] = {
            "identity": lambda: ratios[0],
            "negate": lambda: Ratio(-a, b),
            "absolute": lambda: Ratio(known.maximum(a, -a), b),
            "relu": lambda: Ratio(known.maximum(a, 0), b),
            "floor": lambda: Ratio(a // b, 1),
            "ceil": lambda: Ratio(sizes.ceil_divide(a, b), 1),
        }
        if operation == "reciprocal":
            return _rational("divide", [Ratio(1, 1), ratios[0]], known)
        return unary[operation]() if operation in unary else None
    c, d = ratios[1].numerator, ratios[1].denominator
    match operation:
        case "add":
            return Ratio(a * d + c * b, b * d)
        case "subtract":
            return Ratio(a * d - c * b, b * d)
        case "multiply":
            return Ratio(a * c, b * d)
        case "divide" if known.at_least(c, 0):
            return Ratio(a * d, b * c)
        case "divide" if known.at_least(0, c):
            return Ratio(-a * d, -b * c)
        case "floor_divide":
            return Ratio((a * d) // (c * b), 1)
        case "ceil_divide":
            return Ratio(-((-a * d) // (c * b)), 1)
        case "modulo":
            return Ratio((a * d) % (c * b), b * d)
        case "remainder" if known.at_least(a, 0) and known.at_least(c, 0):
            return Ratio((a * d) % (c * b), b * d)
        case "minimum":
            return Ratio(known.minimum(a * d, c * b), b * d)
        case "maximum":
            return Ratio(known.maximum(a * d, c * b), b * d)
        case "power" if isinstance(c, int) and d == 1 and 0 <= c <= 4:
            return Ratio(sizes.product([a] * c), sizes.product([b] * c))
    return None


def _truncated(ratio: Ratio, known: Assumptions) -> Size:
    """Round towards zero, as integer division and casts do, where `//` rounds down."""
    numerator, denominator = ratio.numerator, ratio.denominator
    if (whole := sizes.divide_exactly(numerator, denominator)) is not None:
        return whole
    return known.maximum(numerator, 0) // denominator - known.maximum(-numerator, 0) // denominator


def _compare(operation: str, ratios: Sequence[Ratio], known: Assumptions) -> bool | None:
    if operation == "identity":
        is_zero = known.equal(ratios[0].numerator, 0)
        return None if is_zero is None else not is_zero
    if len(ratios) != 2:
        return None
    left, right = ratios[0].numerator * ratios[1].denominator, ratios[1].numerator * ratios[0].denominator
    if operation in ("equal", "not_equal"):
        is_equal = known.equal(left, right)
        return None if is_equal is None else is_equal == (operation == "equal")
    gaps = {
        "less": right - left - 1,
        "less_equal": right - left,
        "greater": left - right - 1,
        "greater_equal": left - right,
    }
    return known.at_least(gaps[operation], 0) if operation in gaps else None


def scaled(size: Size, scale: Element) -> Size | None:
    """floor(size * scale), in the float32 arithmetic of runtimes where both are numbers."""
    if isinstance(size, int) and isinstance(scale, int | float):
        with np.errstate(over="ignore"):
            return as_size(float(np.floor(np.float32(size) * np.float32(scale))))
    ratio = as_ratio(scale)
    return None if ratio is None else size * ratio.numerator // ratio.denominator
