"""A node's dim orders with the axes of size 1 put back, so that together they are orders that its kernel takes."""

from collections.abc import Mapping, Sequence

from layoutlab.graph.ir import Node
from layoutlab.plan.result import Result
from layoutlab.solve.dense.problem.matching import Member, choices_for
from layoutlab.tensor.orders import DimOrder, row_major


def label_order(result: Result, node: Node, at_hand: Mapping[int, DimOrder]) -> list[str] | None:
    """All labels of a kernel whose tensors share one order, outermost first; None for any other kernel.

    `at_hand` has whole orders in which operands exist already. They are kept as far as they can be.
    """
    graph, assignment, axes = result.graph, result.assignment, result.graph.axes[node.name]
    demand = result.target.demand(graph, node)
    if demand.shared is None or not demand.passes_orders:
        return None
    reads = [assignment.reads.get((node.name, slot)) for slot in range(len(node.reads))]
    orders = [*reads, *(assignment.written.get(name or "") for name in node.writes)]
    members, needed, liked = [], [], []
    for slot, (name, labels, order) in enumerate(
        zip(node.reads + node.writes, axes.reads + axes.writes, orders, strict=True)
    ):
        if name is not None and labels is not None:
            members.append(Member(labels, row_major(len(labels)), row_major(len(labels)), True, slot >= len(reads)))
            needed += [[labels[axis] for axis in order]] if order and name in graph.copyable else []
            liked += [[labels[axis] for axis in at_hand[slot]]] if slot in at_hand else []
    choices = choices_for(tuple(members), axes.roles, demand.shared, False, False)
    numbers = {m.labels[own[0]]: n for m, port in zip(members, choices.ports, strict=True) for n, own in port.items()}

    def first(chains: Sequence[Sequence[str]]) -> tuple[int, ...] | None:
        return choices.first_order([[numbers[label] for label in chain] for chain in chains])

    for chain in liked:
        if first([*needed, chain]) is not None:
            needed.append(chain)
    found = first(needed)
    assert found is not None, "the checker has passed this plan"
    return sorted(numbers, key=lambda label: found.index(numbers[label]))
