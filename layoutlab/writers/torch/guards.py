"""Checking that a `.pt2`'s shape guards are plain arithmetic on sizes, since PyTorch runs them as Python."""

import ast
import re

from layoutlab.support.errors import WriteError

_SYNTAX = (ast.Expression, ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Call, ast.Subscript)
_OPERATORS = (ast.operator, ast.boolop, ast.unaryop, ast.cmpop, ast.Load)
_NAMES = frozenset({"L", "math", "torch", "inf", "abs", "max", "min", "round", "int", "float"})
_ATTRIBUTES = re.compile(
    r"size|stride|storage_offset|shape|ndim|floor|ceil|trunc|sqrt|log2|pow|isnan|inf|sym_(float|int|max|min|not|ite)"
    r"|_sym_(sqrt|log2)"
)


def check_guard(guard: str) -> None:
    """Raise a `WriteError` unless the guard is like `L['x'].size()[0] % 2 == 0`."""
    if not re.fullmatch(r"[^\n\"\\#]*", guard) or not all(map(_is_plain, ast.walk(ast.parse(guard, mode="eval")))):
        raise WriteError(f"its guard {guard[:60]!r} is no plain condition on sizes")


def _is_plain(node: ast.AST) -> bool:
    match node:
        case ast.Name(id=name):
            return name in _NAMES
        case ast.Attribute(attr=name):
            return _ATTRIBUTES.fullmatch(name) is not None
        case ast.Constant(value=str(key)):
            return re.fullmatch(r"[\w .-]*", key) is not None
        case ast.Constant(value=value):
            return isinstance(value, int | float)
    return isinstance(node, (*_SYNTAX, *_OPERATORS))
