"""Joining the calls that Dynamo captured to the nodes of the graph that was loaded.

Both list the model's calls in running order, but each may split a call that the other keeps whole.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from layoutlab.graph.ir import Node
from layoutlab.graph.origins import place_in_any_process
from layoutlab.graph.typed import TypedGraph
from layoutlab.runtimes.inductor.listing import Call

# What a call and a node must agree on, surest first. The line is missing where PyTorch's own code makes the call.
_LIKENESSES: tuple[Callable[[Call], Hashable], ...] = (
    lambda call: call.line and (call.line, call.op.strip("_"), call.shape),
    lambda call: call.line and (call.line, call.shape),
    lambda call: (call.op.strip("_"), call.shape),
    lambda call: call.line,
)


def line_of(node: Node) -> str | None:
    """Give the innermost line that makes a node, as a `Call` spells it."""
    place = node.library_line or node.source
    return place and place_in_any_process(place)


def nodes_of(graph: TypedGraph, calls: Sequence[Call]) -> list[Node]:
    """Give each call its node. One that has none of its own gets that of its line, or else of the call before it."""
    forward = [node for node in graph.nodes.values() if not node.is_backward and node.results]
    described = {node: _as_call(graph, node) for node in forward}
    found: dict[int, Node] = {}
    for likeness in _LIKENESSES:
        taken = set(found.values())
        free = defaultdict[Hashable, list[Node]](list)
        for node in (node for node in forward if node not in taken):
            free[likeness(described[node])].append(node)
        waiting = defaultdict[Hashable, list[int]](list)
        for index, call in enumerate(calls):
            if index not in found and call.shape is not None and (key := likeness(call)):
                waiting[key].append(index)
        for key, indices in waiting.items():
            found |= _spread(indices, free[key])
    return _filled(calls, found, forward[0]) if forward else []


def _as_call(graph: TypedGraph, node: Node) -> Call:
    op = node.op.split(".")
    return Call(op[min(1, len(op) - 1)], line_of(node), graph.shapes.get(node.results[0] or ""))


def _spread(indices: Sequence[int], nodes: Sequence[Node]) -> dict[int, Node]:
    """Pair alike calls and nodes in order. If one side has more, as with three for each block, blocks still agree."""
    if not nodes:
        return {}
    return {index: nodes[((place + 1) * len(nodes) - 1) // len(indices)] for place, index in enumerate(indices)}


def _filled(calls: Iterable[Call], found: dict[int, Node], first: Node) -> list[Node]:
    nodes, latest = [], found[min(found)] if found else first
    by_line: dict[str | None, Node] = {line_of(found[index]): found[index] for index in sorted(found, reverse=True)}
    for index, call in enumerate(calls):
        if index in found:
            latest = by_line[call.line] = found[index]
        nodes.append(by_line.get(call.line, latest) if call.line else latest)
    return nodes
