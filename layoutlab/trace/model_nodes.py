"""Finding the nodes of a model in a profile of ONNX Runtime, which comes without the runtime's own graph."""

import re
from collections.abc import Sequence

from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.trace.events import Call

_MOST_FUSED = 3
_CONVERSIONS = ("Transpose", "ReorderInput", "ReorderOutput", "MemcpyFromHost", "MemcpyToHost")


def nodes_of_calls(graph: TypedGraph, calls: Sequence[Call]) -> list[str | None]:
    """The node whose work each call does, going by its name. One that the runtime added has none."""
    numbered = [node for node in graph.program.body.nodes if node.op != "Constant"]  # the runtime makes those weights
    unnamed = {f"{node.op}_{index}": node for index, node in enumerate(numbered)}

    def find(name: str, op: str) -> Node | None:
        if own := graph.nodes.get(name) or unnamed.get(name):
            return own if (own.op.rpartition(".")[2] == op or op not in _CONVERSIONS) else None
        if op in _CONVERSIONS:
            return None
        stems = (name[: found.start()] for found in reversed(list(re.finditer("[_/]", name))))  # as in `conv_out_nchwc`
        named = next(filter(None, (graph.producers.get(stem) or graph.nodes.get(stem) for stem in stems)), None)
        node = named
        for _ in range(_MOST_FUSED):  # a fused kernel is named after its last result, as a Conv after its Relu's
            if node is None or op.endswith(node.op):
                break
            node = graph.producers.get(next(iter(node.operands), None) or "")
        return node if node and op.endswith(node.op) else named

    found = {key: find(*key) for key in {(call.node or "", call.op.name) for call in calls}}
    return [node.name if (node := found[call.node or "", call.op.name]) else None for call in calls]


def neighbour(nodes: Sequence[str | None], index: int, op: str) -> str | None:
    """The node that an added conversion serves: the last that ran if it converts a result, and else the next."""
    earlier, later = range(index - 1, -1, -1), range(index + 1, len(nodes))
    sides = (earlier, later) if op in ("ReorderOutput", "MemcpyToHost") else (later, earlier)
    return next((nodes[each] for side in sides for each in side if nodes[each]), None)
