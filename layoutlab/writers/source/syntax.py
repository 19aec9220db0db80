"""Which expression of a Python statement makes an ATen call, and which gives each of its operands."""

import ast
from collections.abc import Collection, Iterator

from layoutlab.graph import aten
from layoutlab.graph.call import Operand
from layoutlab.graph.ir import Node

_OPERATORS = {ast.MatMult: "matmul", ast.Mult: "mul", ast.Div: "div", ast.Add: "add", ast.Sub: "sub"}
_OP_NAMES = {"cross_entropy": "cross_entropy_loss", "T": "numpy_T", "concat": "cat", "concatenate": "cat"}
_OP_NAMES |= dict.fromkeys(("float", "half", "double", "bfloat16"), "to")
_PROPERTIES = ("mT", "T")
USUAL_MODULES = frozenset(("torch", "F", "nn"))


class NotFoundError(Exception):
    """The source does not show for certain where an edit belongs."""


def in_running_order(tree: ast.AST) -> Iterator[ast.AST]:
    """Every part of a statement, each after its operands. The statements in a block are left out."""
    for child in ast.iter_child_nodes(tree):
        if not isinstance(child, ast.stmt):
            yield from in_running_order(child)
    yield tree


def op_of(part: ast.AST) -> str:
    """The op that a part of a statement would call, judged by its spelling; or the name of what else it calls."""
    match part:
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return _OP_NAMES.get(name, name.removesuffix("_"))
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator):
            return _OPERATORS.get(type(operator), "")
        case ast.Attribute(attr=name) if name in _PROPERTIES:
            return _OP_NAMES.get(name, name)
        case ast.Subscript(slice=index):
            parts = [ast.unparse(each) for each in (index.elts if isinstance(index, ast.Tuple) else [index])]
            return "unsqueeze" if parts.count("None") == 1 and set(parts) <= {"None", ":", "..."} else ""
    return ""


def operand_of(part: ast.AST, node: Node, slot: int, modules: Collection[str]) -> ast.expr:
    """The expression that gives an operand of the node that `part` makes. `modules` are the names of imports."""
    for position, (name, given) in enumerate(node.invocation.arguments.items() if node.invocation else ()):
        if given == Operand(slot):
            return _argument(part, position, name, modules)
        if isinstance(given, tuple) and Operand(slot) in given:
            items = _argument(part, position, name, modules)
            if isinstance(items, ast.List | ast.Tuple) and len(items.elts) == len(given):
                return _plain(items.elts[given.index(Operand(slot))])
    raise NotFoundError


def _argument(part: ast.AST, position: int, name: str, modules: Collection[str]) -> ast.expr:
    given: list[ast.expr] = []
    match part:
        case ast.Call(func=function, args=args, keywords=keywords):
            for keyword in keywords:
                if keyword.arg == name or (keyword.arg, name) == ("input", "self"):
                    return keyword.value
            is_method = isinstance(function, ast.Attribute) and not _is_module(function.value, modules)
            given = [function.value, *args] if is_method and isinstance(function, ast.Attribute) else args
        case ast.BinOp(op=ast.MatMult()):  # the other operators may be reflected, and then swap their operands
            given = [part.left, part.right]
        case ast.Attribute(value=value) | ast.Subscript(value=value):
            given = [value]
    if position >= len(given):
        raise NotFoundError
    return [_plain(each) for each in given[: position + 1]][-1]


def _plain(given: ast.expr) -> ast.expr:
    if isinstance(given, ast.Starred):
        raise NotFoundError
    return given


def _is_module(part: ast.expr, modules: Collection[str]) -> bool:
    while isinstance(part, ast.Attribute):
        part = part.value
    return isinstance(part, ast.Name) and part.id in modules


def is_name(part: ast.AST) -> bool:
    """Whether it is a name or an attribute of one, which costs nothing to write twice."""
    return isinstance(part, ast.Name) or (isinstance(part, ast.Attribute) and is_name(part.value))


def is_atom(part: ast.AST) -> bool:
    """Whether a method can be called on it without brackets."""
    return isinstance(part, ast.Name | ast.Attribute | ast.Call | ast.Subscript)


def quoted(node: Node, slot: int | None = None) -> str | None:
    """The code of a node, or of one of its operands, if the line that the graph keeps shows it plainly."""
    try:
        parts = list(ast.walk(ast.parse("" if node.library_line else node.source_text or "")))
        calls = [part for part in parts if op_of(part) == aten.kernel_name(node)]
        by_module = [part for part in parts if isinstance(part, ast.Call) and (op_of(part),) == node.scope[-1:]]
        if len(calls) == 1:
            return ast.unparse(calls[0] if slot is None else operand_of(calls[0], node, slot, USUAL_MODULES))
        if len(by_module) == 1 and not calls and not slot and by_module[0].args:
            return ast.unparse(by_module[0] if slot is None else by_module[0].args[0])
    except (SyntaxError, ValueError, RecursionError, MemoryError, NotFoundError):
        pass
    return None
