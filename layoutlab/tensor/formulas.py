"""Reading a size from text such as `past + 1`. The text is parsed, never evaluated."""

import ast
import keyword
import operator
import re
from collections.abc import Callable, Mapping

from layoutlab.tensor.sizes import Size

_LONGEST = 200
_MOST_UNDERSCORES = 8
_OPERATORS: dict[type[ast.operator], Callable[[Size, Size], Size]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


def parse_size(text: str, known: Mapping[str, Size]) -> Size | None:
    """The size that `text` spells with integers, known symbols and `+ - * // %`; None for any other text."""

    def read(node: ast.expr) -> Size:
        match node:
            case ast.Constant(value=int(number)):
                return int(number)
            case ast.Name(id=name):
                return known[name]
            case ast.BinOp(left=left, op=op, right=right):
                return _OPERATORS[type(op)](read(left), read(right))
        raise ValueError(text)

    if text in known:
        return known[text]
    if len(text) > _LONGEST or not re.fullmatch(r"[\w +\-*/%()]+", text):
        return None
    try:
        return read(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, ValueError, KeyError, ZeroDivisionError):
        return None


def symbol_name(text: str) -> str:
    """`text` as a name that a formula can hold."""
    name = re.sub(r"[^A-Za-z0-9_]+", "_", text) if not text.isidentifier() else text
    name = name if name == text else name.strip("_")
    usable = name.isidentifier() and not keyword.iskeyword(name) and name not in ("min", "max")
    return name if usable else f"size_{name}"


def unused_symbol_name(text: str, taken: set[str]) -> str:
    """A symbol's name like `text` that is not in `taken`, to which it is added."""
    name = symbol_name(text)
    if name + "_" * _MOST_UNDERSCORES in taken:
        name = f"{name}_{len(taken)}"
    while name in taken:
        name += "_"
    taken.add(name)
    return name
