"""The tensors in which two plans of one network can differ."""

from layoutlab.graph.signature import VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.dense.evaluate.compiled_copies import is_needed_copy
from layoutlab.solve.dense.evaluate.scope import Scope
from layoutlab.solve.dense.incremental.network import PinnedNetwork
from layoutlab.solve.dense.problem.network import Network, Solution
from layoutlab.solve.dense.result import DenseResult
from layoutlab.support.patched import differing


def changed_tensors(network: Network, solution: Solution, before: DenseResult) -> set[str]:
    """The tensors whose layouts or copies may differ from those in `before`.

    A view may make the copy that its result or an output needs, so outputs and the operands of views are included.
    """
    graph, found = network.graph, set(network.graph.outputs)
    for each in (network, before.network):
        found.update(each.rebuilt if isinstance(each, PinnedNetwork) else ())
    variables = (before.base or before).network.variables  # those that pins add or narrow lie on rewired tensors alone
    for number in differing(solution, before.solution):
        if number < len(variables):
            ports = zip(variables[number].ports, solution[number], before.solution[number], strict=False)
            found.update([port.tensor for port, new, old in ports if new != old])
    for node in [graph.producers[tensor] for tensor in found if tensor in graph.producers]:
        if graph.axes[node.name].family in VIEW_FAMILIES or is_needed_copy(graph, node):
            found.update(filter(None, node.reads[:1]))
    return {tensor for tensor in found if tensor in graph.essential_axes}


def scope_of(graph: TypedGraph, tensors: set[str]) -> Scope:
    nodes = {node.name for tensor in tensors for node in (*graph.readers[tensor], graph.producers.get(tensor)) if node}
    return Scope(dict.fromkeys(sorted(tensors)), graph.in_order(nodes))
