"""A plan's edits to the model's code, as a unified diff."""

import ast
from collections.abc import Mapping
from itertools import count
from typing import TypeVar

from layoutlab.graph.ir import Node
from layoutlab.graph.origins import file_label
from layoutlab.plan.model_edits import ConvertTensor, MakeFix, RemoveCall, model_edits
from layoutlab.plan.result import Result
from layoutlab.support.paths import shortest_names
from layoutlab.writers.source.locating import Locator, Place
from layoutlab.writers.source.replacing import replaced
from layoutlab.writers.source.spelling import converted_name, converting
from layoutlab.writers.source.syntax import NotFoundError

_Edit = TypeVar("_Edit")


def source_diff(result: Result) -> str:
    """All of a plan's fixes, conversions and removals; or nothing, if the source does not allow one of them.

    How weights are stored and inputs are fed is no part of it, since that is done outside the model's code.
    """
    edits = model_edits(result) if result.graph.program.dialect == "aten" else []
    fixes = [edit for edit in edits if isinstance(edit, MakeFix)]
    conversions = [edit for edit in edits if isinstance(edit, ConvertTensor)]
    removed = {edit.node: True for edit in edits if isinstance(edit, RemoveCall)}
    if not (fixes or conversions or removed):
        return ""
    locator = Locator(result.graph)
    try:
        _make_fixes(locator, fixes)
        for place, _ in _by_place(locator, removed):
            _remove(locator, place)
        _convert(locator, result, conversions)
    except NotFoundError:
        return ""
    names = shortest_names(map(file_label, locator.files))
    return "".join(file.diff(names[file_label(path)]) for path, file in locator.files.items())


def _by_place(locator: Locator, edits: Mapping[Node, _Edit]) -> list[tuple[Place, _Edit]]:
    """One edit for each expression. Every node that the expression makes must have the same."""
    places = {(place := locator.place(node)).part: (place, edit) for node, edit in edits.items()}
    if any(edits.get(node) != edit for place, edit in places.values() for node in place.nodes):
        raise NotFoundError
    return list(places.values())


def _make_fixes(locator: Locator, edits: list[MakeFix]) -> None:
    changes = {edit.fix.node: replaced(locator, edit.fix, locator.place(edit.fix.node)) for edit in edits}
    for place, (code, deleted) in _by_place(locator, changes):
        place.file.change(*place.file.span(place.part), code)
        for statement in deleted:
            place.file.delete(statement)


def _remove(locator: Locator, place: Place) -> None:
    operand, part = locator.operand(place.nodes[0], 0), place.part
    if place.is_module or not isinstance(part, ast.Call) or getattr(part.func, "value", None) is not operand:
        raise NotFoundError
    dot = place.file.span(part.func)[1] - len(f".{getattr(part.func, 'attr', '')}")
    is_idle = ast.unparse(place.statement) == f"{ast.unparse(operand)} = {ast.unparse(part)}"
    if is_idle and isinstance(place.file.parents[place.statement], ast.FunctionDef):
        place.file.delete(place.statement)
    else:
        place.file.change(dot, place.file.span(part)[1], "")


def _convert(locator: Locator, result: Result, conversions: list[ConvertTensor]) -> None:
    sharing: dict[object, list[ConvertTensor]] = {}
    for edit in conversions:
        sharing.setdefault(edit.made_for, []).append(edit)
    by_slot: dict[int | None, dict[Node, tuple[str, tuple[ast.AST, ...]]]] = {}
    for group in sharing.values():
        parts = tuple(
            locator.place(edit.node).part if edit.slot is None else locator.operand(edit.node, edit.slot)
            for edit in group
        )
        for edit in group:
            by_slot.setdefault(edit.slot, {})[edit.node] = converting(result, edit), parts
    changes = {parts: (place, code) for edits in by_slot.values() for place, (code, parts) in _by_place(locator, edits)}
    orders = {converting(result, edit): edit.order for edit in conversions}
    for parts, (place, code) in changes.items():
        if any(not isinstance(part, ast.expr) or part not in place.file.parents for part in parts):
            raise NotFoundError
        spelled = code.replace("=torch.", f"={place.file.name_for('torch')}.")
        if len(parts) > 1:
            _share(place, parts, spelled, converted_name(getattr(parts[0], "id", None), orders[code]))
        elif parts[0] is place.part and not _gives_one_new_tensor(place.nodes[0]):
            raise NotFoundError
        else:
            place.file.append(parts[0], spelled)


def _gives_one_new_tensor(node: Node) -> bool:
    """Whether later code takes its result from the expression, and not from the name of what it wrote to."""
    return len(node.results) == 1 and node.invocation is not None and not node.invocation.in_place


def _share(place: Place, readers: tuple[ast.AST, ...], code: str, name: str) -> None:
    """Convert once, before the first reader. They must all be in one block, and call the tensor by one name."""
    file, statements = place.file, list[ast.stmt]()
    for part in readers:
        while not isinstance(part, ast.stmt):
            part = file.parents[part]
        statements.append(part)
    if not set(statements) <= set(file.block_of(statements[0])) or not isinstance(readers[0], ast.Name):
        raise NotFoundError
    taken = {each.id for each in ast.walk(file.tree) if isinstance(each, ast.Name)}
    name = next(each for number in count(1) if (each := f"{name}_{number}" if number > 1 else name) not in taken)
    file.insert_before(statements[0], f"{name} = {readers[0].id}{code}")
    for part in readers:
        if not isinstance(part, ast.Name):
            raise NotFoundError
        file.change(*file.span(part), name)
