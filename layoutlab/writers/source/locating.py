"""Finding the expression that makes a node, in the user's files. What is not certain is not found."""

import ast
from functools import cache
from typing import NamedTuple

from layoutlab.graph import aten
from layoutlab.graph.call import Operand
from layoutlab.graph.ir import Node
from layoutlab.graph.origins import Frame
from layoutlab.graph.typed import TypedGraph
from layoutlab.writers.places import package_of, stacks_of
from layoutlab.writers.source.files import SourceFile
from layoutlab.writers.source.syntax import NotFoundError, in_running_order, op_of, operand_of

# With these, the order of a statement's calls is not that of its text.
_BRANCHES = (ast.IfExp, ast.BoolOp, ast.Lambda, ast.comprehension, ast.NamedExpr)


class Place(NamedTuple):
    """The `part` of a statement that makes a node, and all the `nodes` that it makes in a run of the model."""

    file: SourceFile
    statement: ast.stmt
    part: ast.AST
    nodes: list[Node]
    is_module: bool = False


class Locator:
    """Locates the nodes of one graph. `files` are those that it has read."""

    def __init__(self, graph: TypedGraph) -> None:
        self.graph, self.stacks, self.files = graph, stacks_of(graph), dict[str, SourceFile]()
        self._nodes_of = cache(self._made_by)

    def statement(self, frame: Frame) -> tuple[SourceFile, ast.stmt]:
        if frame.file not in self.files:
            self.files[frame.file] = SourceFile(frame.file)
        return self.files[frame.file], self.files[frame.file].statement_at(frame.line, frame.text)

    def place(self, node: Node) -> Place:
        """Where a line of the user's own makes a node: by a function, a method, an operator or a PyTorch module."""
        if not (stack := self.stacks.get(node.name)) or package_of(stack[-1].file):
            raise NotFoundError
        file, statement = self.statement(stack[-1])
        parts, made = list(in_running_order(statement)), self._nodes_of(stack[-1].file, statement)
        if any(isinstance(part, _BRANCHES) for part in parts):
            raise NotFoundError
        if is_module := _by_module(node):
            calls = [part for part in parts if isinstance(part, ast.Call)]
            spellings = [part for part in calls if op_of(part) == node.scope[-1]]
            nodes = [each for each in made if _by_module(each) and (not spellings or each.scope[-1] == node.scope[-1])]
            spellings = spellings or [part for part in calls if _may_call_a_module(part)]
            if len(spellings) != 1 or {each.op for each in nodes} != {node.op} or any(map(_is_nested, nodes)):
                raise NotFoundError
            return Place(file, statement, spellings[0], nodes, is_module)
        kernel = aten.kernel_name(node)
        nodes = [each for each in made if aten.kernel_name(each) == kernel and not _by_module(each)]
        same = [part for part in parts if op_of(part) == kernel]
        # With one expression any number of nodes is a loop's. With several, each must make one in every pass.
        if not same or len(nodes) % len(same):
            raise NotFoundError
        number = nodes.index(node) % len(same)
        return Place(file, statement, same[number], nodes[number :: len(same)])

    def operand(self, node: Node, slot: int) -> ast.expr:
        """The expression of an operand. A module's own weight gets a new one, which has no position."""
        file, _, part, _, is_module = self.place(node)
        if not is_module:
            return operand_of(part, node, slot, file.imports)
        assert isinstance(part, ast.Call)
        assert node.invocation is not None
        name = next((name for name, each in node.invocation.arguments.items() if each == Operand(slot)), "")
        if name in ("weight", "bias"):
            return ast.Attribute(part.func, name)
        if name in ("input", "self", "target") and slot < len(part.args):
            return part.args[slot]
        raise NotFoundError

    def _made_by(self, path: str, statement: ast.stmt) -> list[Node]:
        lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
        stacks = ((node, self.stacks.get(node.name)) for node in self.graph.nodes.values())
        return [node for node, stack in stacks if stack and stack[-1].file == path and stack[-1].line in lines]


def _module_types(node: Node) -> tuple[str, ...]:
    return node.invocation.module_types if node.invocation and node.scope else ()


def _by_module(node: Node) -> bool:
    """Whether one of PyTorch's own modules makes it."""
    return any(each.startswith("torch.nn.") for each in _module_types(node)[-1:])


def _is_nested(node: Node) -> bool:
    """Whether another of PyTorch's modules, such as a `Sequential`, calls the one that makes it."""
    return any(each.startswith("torch.nn.") for each in _module_types(node)[-2:-1])


def _may_call_a_module(call: ast.Call) -> bool:
    function = call.func
    is_own = isinstance(function, ast.Attribute) and ast.unparse(function.value) == "self"
    return is_own or isinstance(function, ast.Name | ast.Subscript)
