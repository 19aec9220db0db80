"""The nodes with which a built graph reads its own tensors' fields."""

from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.rules.inspection import Read
from layoutlab.graph.typed import TypedGraph


@per_graph
def reads_of(graph: TypedGraph) -> list[tuple[Node, Read]]:
    """The nodes that read a tensor's field and can run, each with its rule."""
    reads = ((node, node.rule) for node in graph.nodes.values() if isinstance(node.rule, Read))
    return [(node, read) for node, read in reads if graph.trips[node.name] != 0 and node.name not in graph.failing]
