"""The part of a graph that has to be laid out, costed and checked: all of it, or what some pins have changed."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.dense.problem.network import Network, Solution


class Scope(NamedTuple):
    """Ranked tensors, and in graph order the nodes that read or write them."""

    tensors: Collection[str]
    nodes: Iterable[Node]


def whole(graph: TypedGraph) -> Scope:
    return Scope(graph.essential_axes, graph.nodes.values())


def changed(network: Network, solution: Solution, before: Solution) -> Scope:
    """A view may make the copy that its result or an output needs, so those and the views' operands go in too."""
    graph, sites = network.graph, network.sites
    moved = (sites[number] for number, (new, old) in enumerate(zip(solution, before, strict=False)) if new != old)
    found = {*network.rewired, *graph.outputs, *(tensor for site in moved for tensor, _ in site.ports)}
    views = (sites[number] for number in network.sites_on(found) if sites[number].kind == "view")
    found |= {site.ports[0].tensor for site in views}
    tensors = dict.fromkeys(sorted(tensor for tensor in found if tensor in graph.essential_axes))
    nodes = {node for tensor in tensors for node in (*graph.readers[tensor], graph.producers.get(tensor)) if node}
    return Scope(tensors, sorted(nodes, key=lambda node: graph.places[node.name]))
