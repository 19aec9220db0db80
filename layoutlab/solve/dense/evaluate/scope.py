"""The part of a graph that has to be laid out, costed and checked: all of it, or what some pins have changed."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph


class Scope(NamedTuple):
    """Ranked tensors, and in graph order the nodes that read or write them."""

    tensors: Collection[str]
    nodes: Iterable[Node]


def whole(graph: TypedGraph) -> Scope:
    return Scope(graph.essential_axes, graph.nodes.values())
