"""A plan's traffic: the moves of data that are not copies, and that are in no total of theirs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from layoutlab.backends.registry import backend_of
from layoutlab.graph import aten
from layoutlab.graph.aten.record import Effect
from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.rules.elementwise import Elementwise, cast_like
from layoutlab.graph.rules.tensor_lists import JoinList
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import copy_bytes
from layoutlab.plan.result import Result
from layoutlab.solve.replay.effects import written_slots

Kind: TypeAlias = Literal["cat", "repeat", "pad", "cast", "transfer", "write-back"]

_BY_EFFECT: dict[Effect, Kind] = {Effect.CAT: "cat", Effect.REPEAT: "repeat", Effect.PAD: "pad"}
_BY_FAMILY: dict[str, Kind] = {"concat": "cat", "tile": "repeat", "expand": "repeat", "pad": "pad"}
# These share their rule with ops that compute, or with the identity.
_BY_OP: dict[str, Kind] = {
    "convert": "cast",
    "tosa.cast": "cast",
    "MemcpyFromHost": "transfer",
    "MemcpyToHost": "transfer",
}


@dataclass(frozen=True)
class Traffic:
    """One move of data by the node `at` into `tensor`, which `is_state` if it is a buffer or a graph input.

    `bytes` are those written in one run of the model, or None if a size is unknown.
    """

    at: str
    op: str
    kind: Kind
    tensor: str
    bytes: int | None
    source: str | None
    is_state: bool = False


def traffic_of(result: Result) -> tuple[Traffic, ...]:
    """The plan's traffic, in running order. A node that is one of the plan's copies is not listed again."""
    moves = _moves(result.graph, backend_of(result.target).runs_as in ("portable", "delegated"))
    counted = {copy.at for copy in result.all_copies if copy.kind == "explicit"} if moves else set()
    counted |= {node.name for fix in result.fixes for node in fix.nodes}  # they no longer run
    return tuple(move for move in moves if move.at not in counted or move.is_state)


@per_graph
def _moves(graph: TypedGraph, is_lowered: bool) -> tuple[Traffic, ...]:
    """The traffic of a graph, whatever its layouts. `is_lowered` says that ExecuTorch runs it."""
    written_back = _written_back(graph) if is_lowered and graph.program.dialect != "lowered" else {}
    whole = {name for names in written_back.values() for name in names}
    found = []
    for node in graph.nodes.values():
        moves = [move for move in _moves_by(graph, node, is_lowered) if move[1] not in whole]
        moves += [("write-back", state, state) for state in written_back.get(node.name, ())]
        for kind, tensor, sized_by in moves:
            if (size := copy_bytes(graph, sized_by, graph.trips[node.name])) != 0:
                is_state = kind == "write-back" and tensor not in graph.producers
                found.append(Traffic(node.name, node.op, kind, tensor, size, node.source, is_state))
    return tuple(found)


def _moves_by(graph: TypedGraph, node: Node, is_lowered: bool) -> Iterator[tuple[Kind, str, str]]:
    """The node's move, if it makes one: its kind, the tensor written, and a tensor of the size that is written."""
    if not (node.operands and node.results and (result := node.results[0])) or graph.trips[node.name] == 0:
        return
    if node.invocation and aten.effect_of(node.invocation.kernel) is Effect.ASSIGN and node.invocation.in_place:
        owner = _owner(graph, node.operands[0] or "")
        part = result if node.invocation.kernel == "copy" else node.operands[-1] or result
        yield "transfer" if "transfer" in node.attributes else "write-back", owner, part
    elif graph.runs(node) or node.invocation:  # PyTorch works nothing out ahead of time, even of weights alone
        kind = _aten_kind(graph, node, is_lowered) if node.invocation else _kind_by_rule(graph, node)
        if kind is not None:
            yield kind, result, result


def _aten_kind(graph: TypedGraph, node: Node, is_lowered: bool) -> Kind | None:
    assert node.invocation is not None
    effect, operand, result = aten.effect_of(node.invocation.kernel), node.operands[0] or "", node.results[0] or ""
    if "transfer" in node.attributes:
        return "transfer"
    if node.invocation.kernel in aten.CONVERSIONS:
        return "cast" if _changes_dtype(graph, node) else None
    if effect is Effect.VIEW and (is_lowered or node.invocation.is_copying_form):  # an expand is written out
        is_larger = (graph.bytes[result] or 0) > (graph.bytes[operand] or 0)
        return "repeat" if is_larger else None
    return _BY_EFFECT.get(effect)


def _kind_by_rule(graph: TypedGraph, node: Node) -> Kind | None:
    if graph.types[node.results[0] or ""].content is not None:
        return None  # arithmetic on sizes
    is_cast = node.rule is cast_like or (isinstance(node.rule, Elementwise) and node.rule.operation == "identity")
    kind = "cast" if is_cast else "cat" if isinstance(node.rule, JoinList) else _BY_OP.get(node.op.split("::")[-1])
    if kind == "cast" and not _changes_dtype(graph, node):
        return None
    return kind or _BY_FAMILY.get(graph.axes[node.name].family)


def _changes_dtype(graph: TypedGraph, node: Node) -> bool:
    return graph.types[node.operands[0] or ""].dtype != graph.types[node.results[0] or ""].dtype


def _written_back(graph: TypedGraph) -> dict[str, list[str]]:
    """The buffers and inputs that the program changes, by the last node that does.

    ExecuTorch makes a program functional, and ends each call by copying the new value of each over the old, whole.
    """
    updates = graph.program.state_updates
    last = {state: graph.producers[output].name for output, state in updates.items() if output in graph.producers}
    for node in graph.nodes.values():
        for slot in written_slots(node):
            if (owner := _owner(graph, node.operands[slot] or "")) not in graph.producers:
                last[owner] = node.name
    by_node: dict[str, list[str]] = {}
    for state, name in last.items():
        by_node.setdefault(name, []).append(state)
    return by_node


def _owner(graph: TypedGraph, tensor: str) -> str:
    """The tensor that this one is a view of, or that was changed in place to give it."""
    while (node := graph.producers.get(tensor)) is not None and (call := node.invocation) is not None:
        is_view = aten.effect_of(call.kernel) is Effect.VIEW or call.kernel in aten.RESHAPES
        if not (node.operands and (call.in_place or (is_view and not call.is_copying_form))):
            break
        tensor = node.operands[0] or ""
    return tensor
