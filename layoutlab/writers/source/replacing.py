"""A fix as a change to the source: one expression is replaced, and the statements that only fed it are deleted."""

import ast
from collections import Counter
from functools import cache
from typing import NamedTuple

from layoutlab.fixes.expressions import Read
from layoutlab.fixes.fix import Fix
from layoutlab.graph.ir import Node
from layoutlab.writers.source.locating import Locator, Place
from layoutlab.writers.source.spelling import spelled
from layoutlab.writers.source.syntax import NotFoundError, in_running_order, is_atom, is_name, op_of


class Replaced(NamedTuple):
    """The code for an expression, and the statements that go with it."""

    code: str
    deleted: tuple[ast.stmt, ...]


def replaced(locator: Locator, fix: Fix, place: Place) -> Replaced:
    assert fix.value is not None
    caller, uses = _Caller(locator, fix, place), Counter[ast.expr]()

    @cache
    def expression(read: Read) -> ast.expr:
        return caller.operand(locator.graph.nodes[read.node], read.slot)

    def operand(read: Read) -> str:
        uses[part := expression(read)] += 1
        text = place.file.text(part) if hasattr(part, "lineno") else ast.unparse(part)
        return text if is_atom(part) else f"({text})"

    code = spelled(fix.value, operand, place.file.name_for)
    deleted = caller.deleted_statements()
    if isinstance(place.part, ast.stmt) or any(count > 1 and not is_name(part) for part, count in uses.items()):
        raise NotFoundError
    _check_names(place, deleted, list(uses))
    return Replaced(code, tuple(deleted))


class _Caller:
    """The function that holds a fix's last node. Its other nodes are made there too, or by helpers that it calls."""

    def __init__(self, locator: Locator, fix: Fix, place: Place) -> None:
        self._locator, self._fix, self._place = locator, fix, place
        *self._outer, own = locator.stacks[fix.node.name]
        self._statements = {}
        for node in fix.nodes:
            stack, depth = locator.stacks[node.name], len(self._outer)
            if (
                stack[:depth] != self._outer
                or len(stack) not in (depth + 1, depth + 2)
                or stack[depth].file != own.file
            ):
                raise NotFoundError
            self._statements[node] = locator.statement(stack[depth])[1]

    def operand(self, node: Node, slot: int) -> ast.expr:
        part = self._locator.operand(node, slot)
        if not self._is_in_helper(node):
            return part
        call, helper = self._helper_call(node)
        parameters = [each.arg for each in helper.args.args if each.arg != "self"]
        name = part.id if isinstance(part, ast.Name) else ""
        earlier = [each for each in helper.body if (each.end_lineno or 0) < part.lineno] if name else []
        if name not in parameters[: len(call.args)] or any(name in _names(each, ast.Store) for each in earlier):
            raise NotFoundError
        return call.args[parameters.index(name)]

    def deleted_statements(self) -> list[ast.stmt]:
        """The other statements of the fix. Each must only give names to results that the fix does without."""
        statements = [each for each in dict.fromkeys(self._statements.values()) if each is not self._place.statement]
        parts = [self._part(node) for node in self._fix.nodes]
        for statement in statements:
            value = statement.value if isinstance(statement, ast.Assign | ast.Expr) else statement
            targets = statement.targets if isinstance(statement, ast.Assign) else []
            if (
                statement not in self._place.file.block_of(self._place.statement)
                or not all(each in parts for each in (value.elts if isinstance(value, ast.Tuple) else [value]))
                or not all(isinstance(each, ast.Name | ast.Tuple | ast.Store) for t in targets for each in ast.walk(t))
            ):
                raise NotFoundError
        return statements

    def _part(self, node: Node) -> ast.AST | None:
        try:
            return self._helper_call(node)[0] if self._is_in_helper(node) else self._locator.place(node).part
        except NotFoundError:
            if self._is_in_helper(node):
                raise
            return None

    def _is_in_helper(self, node: Node) -> bool:
        return len(self._locator.stacks[node.name]) > len(self._outer) + 1

    def _helper_call(self, node: Node) -> tuple[ast.Call, ast.FunctionDef]:
        """The call of the helper that makes a node, and its definition. The fix must replace all that it does."""
        locator, stack = self._locator, self._locator.stacks[node.name]
        file, inner = locator.statement(stack[-1])
        helper = file.function_around(inner)
        parts = in_running_order(self._statements[node])
        calls = [part for part in parts if isinstance(part, ast.Call) and op_of(part) == helper.name.removesuffix("_")]
        run = [
            each
            for each in locator.graph.nodes.values()
            if (own := locator.stacks.get(each.name, []))[: len(stack) - 1] == stack[:-1]
            and len(own) >= len(stack)
            and each.scope[: len(node.scope)] == node.scope
            and helper.lineno <= own[len(stack) - 1].line <= (helper.end_lineno or 0)
        ]
        if not calls or len(run) % len(calls) or not set(run) <= set(self._fix.nodes):
            raise NotFoundError
        return calls[run.index(node) * len(calls) // len(run)], helper


def _names(part: ast.AST, context: type[ast.expr_context], without: ast.AST | None = None) -> set[str]:
    skipped = set(ast.walk(without)) if without else set()
    names = (each for each in ast.walk(part) if isinstance(each, ast.Name) and each not in skipped)
    found = {each.id for each in names if isinstance(each.ctx, context)}
    return found | _names(part.target, ast.Store) if isinstance(part, ast.AugAssign) and context is ast.Load else found


def _check_names(place: Place, deleted: list[ast.stmt], operands: list[ast.expr]) -> None:
    """Refuse if a name would mean something else: one that a deleted statement set, or one in an operand that moves."""
    file, lost, moved = place.file, set[str](), set[str]()
    block, in_operands = file.block_of(place.statement), {each for part in operands for each in ast.walk(part)}
    for statement in block[min(map(block.index, [*deleted, place.statement])) :]:
        own = {each.id for each in ast.walk(statement) if isinstance(each, ast.Name) and each in in_operands}
        read = own if statement in deleted else own | _names(statement, ast.Load, without=place.part)
        if read & lost:
            raise NotFoundError
        stored = _names(statement, ast.Store)
        if statement in deleted:
            lost, moved = lost | stored, moved | own
        elif statement.lineno < place.statement.lineno and stored & moved:
            raise NotFoundError
        elif not hasattr(statement, "body"):
            lost -= stored
    function = file.function_around(place.statement) if deleted else None
    later = (each for each in ast.walk(function) if isinstance(each, ast.Name)) if function else ()
    if any(each.id in lost and each.lineno > (block[-1].end_lineno or 0) for each in later):
        raise NotFoundError
