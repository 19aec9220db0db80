"""The decisions that a network leaves to the model's caller or to its compiler, and that no strategy makes."""

from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Held
from layoutlab.solve.dense.problem.network import Network
from layoutlab.solve.dense.problem.variables import Variable
from layoutlab.targets.patterns import FILE_ORDER


def held_by_target(network: Network) -> list[Held]:
    """The inputs, outputs and kernels that the target holds fixed. An input or output that is pinned is left out."""
    *boundary, kernels = _held_without_pins(network.graph, network.unpinned)
    unpinned = (Held(kind, tuple(name for name in names if name not in network.pins)) for kind, names in boundary)
    return [*unpinned, kernels]


@per_graph
def _held_without_pins(_: TypedGraph, network: Network) -> tuple[Held, Held, Held]:
    def tensors(kind: str) -> tuple[str, ...]:
        return tuple(each.ports[0].tensor for each in network.variables if each.kind == kind and each.choices.is_fixed)

    kernels = {each.node.name: None for each in network.variables if each.node and _is_held(network, each)}
    return Held("inputs", tensors("input")), Held("outputs", tensors("output")), Held("kernels", tuple(kernels))


def _is_held(network: Network, variable: Variable) -> bool:
    graph, target, node = network.graph, network.target, variable.node
    if node is None or variable.kind != "kernel" or node.name in graph.unmodelled:
        return False
    if variable.is_configurable or not target.tiler.keeps_stated:
        return variable.is_configurable
    demand = target.demand(graph, node)
    return (demand.shared or demand.results) == FILE_ORDER
