"""ATen calls and their tensors, in the form that all of PyTorch's formats share."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from layoutlab.graph.origins import SourceLine
from layoutlab.graph.quotes import Quote
from layoutlab.tensor import sizes
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import UNNAMED

_NAMESPACES_WITH_CHECKS = ("aten", "prims", "profiler", "higher_order", "torch", "_operator")
LARGEST_INTEGER = 2**63 - 1
_LONGEST_EXPRESSION = 20_000


@dataclass(frozen=True)
class Named:
    """An argument that is a tensor."""

    name: str


@dataclass(frozen=True)
class TensorMeta:
    """A tensor as the file states it."""

    shape: tuple[Size, ...]
    dtype: str | None
    strides: tuple[Size, ...]
    device: str = "cpu"


@dataclass(frozen=True)
class TracedCall:
    """One call of an op, which is spelled `aten.add.Tensor`.

    An argument may be a `Trace`, and is UNNAMED if only a run can tell it.
    """

    name: str
    op: str
    arguments: Mapping[str, Any]
    results: tuple[str | None, ...]
    scope: tuple[str, ...] = ()
    line: SourceLine = field(default_factory=SourceLine)
    module_types: tuple[str, ...] = ()
    is_backward: bool = False


@dataclass
class Trace:
    """One graph or subgraph: its calls in running order, and their tensors."""

    inputs: list[str] = field(default_factory=list)  # weights among them
    weights: set[str] = field(default_factory=set)
    outputs: list[str] = field(default_factory=list)
    calls: list[TracedCall] = field(default_factory=list)
    tensors: dict[str, TensorMeta] = field(default_factory=dict)
    quotes: list[Quote] = field(default_factory=list)  # of the main graph only, for its subgraphs too


def writes_operands(op: str) -> bool:
    """Whether a call that returns nothing is there for its writes, as an in-place or a custom op is."""
    namespace, _, rest = op.partition(".")
    return rest.partition(".")[0].endswith("_") or namespace not in _NAMESPACES_WITH_CHECKS


_FUNCTIONS: dict[str, Callable[..., Size]] = {
    "Add": lambda *terms: sizes.total(terms),
    **dict.fromkeys(("Integer", "Identity"), partial(operator.mul, 1)),
    "Mul": lambda *factors: sizes.product(factors),
    "Max": sizes.maximum,
    "Min": sizes.minimum,
    "CeilDiv": sizes.ceil_divide,
    **dict.fromkeys(("FloorDiv", "CleanDiv"), operator.floordiv),
    **dict.fromkeys(("Mod", "PythonMod"), operator.mod),
}


def parse_sympy(text: str, names: Mapping[str, str] | None = None) -> Size:
    """A size from SymPy's constructor text, parsed and never evaluated. UNNAMED if it is no integer formula.

    `names` renames its symbols.
    """

    def read(node: ast.expr) -> Size:
        match node:
            case ast.Constant(value=int(number)) if number <= LARGEST_INTEGER:
                return number
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -read(operand)
            case ast.Call(func=ast.Name(id="Symbol"), args=[ast.Constant(value=str(name))]) if name.isidentifier():
                least = 0 if name.startswith("u") else 1  # `u0` depends on the data
                return sizes.symbol((names or {}).get(name, name), least)
            case ast.Call(func=ast.Name(id="Pow" | "PowByNatural"), args=[base, power]) if read(power) in range(5):
                return sizes.product([read(base)] * int(str(read(power))))
            case ast.Call(func=ast.Name(id=function), args=arguments):
                return _FUNCTIONS[function](*map(read, arguments))
        raise ValueError(text)

    try:
        return read(ast.parse(text, mode="eval").body) if len(text) <= _LONGEST_EXPRESSION else UNNAMED
    except (SyntaxError, ValueError, KeyError, TypeError, ZeroDivisionError, RecursionError, MemoryError):
        return UNNAMED


def add_hint(hints: dict[str, int], size: Size, value: int) -> None:
    """Note the example value of the symbol in `size`, if that is a plain or a scaled one."""
    if isinstance(size, sizes.Formula) and size != UNNAMED and all(atom.op == "symbol" for atom in size.atoms):
        solved = sizes.least_symbol_value(size - value)
        if solved is not None:
            hints.setdefault(solved[0].text, solved[1])
