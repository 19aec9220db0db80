"""The copies and the cost of the tensors in a scope, and the check that ends every solve."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.solve.dense.evaluate.checker import violations
from layoutlab.solve.dense.evaluate.compiled_copies import needed_copies, needless_copies
from layoutlab.solve.dense.evaluate.copies import find_copies, with_padding
from layoutlab.solve.dense.evaluate.scope import Scope
from layoutlab.solve.dense.problem.network import Network
from layoutlab.tensor.orders import DimOrder


class Cost(NamedTuple):
    """A cost, and the part of it that no strategy can change: copies that are always made, and fixed tensors."""

    cost: int
    unavoidable: int


def copies_in(
    scope: Scope, network: Network, assignment: Assignment, as_written: Callable[[str], DimOrder | None] | None
) -> list[Copy]:
    """The copies of a scope's tensors, except those inside fusions, which no layout changes.

    `as_written` gives a tensor's layout without pins. With it, a file's needless copies count too, except where a pin
    has changed either side.
    """
    graph, target, pins = network.setting
    copies = find_copies(network.setting, network.cost, assignment, scope)
    if as_written is not None:
        for copy in needless_copies(graph, assignment, {copy.at for copy in copies if copy.where == "in"}, scope):
            sides = graph.copyable.intersection((copy.tensor, *graph.nodes[copy.at].results))
            if all(assignment.layouts[name] == as_written(name) for name in sides):
                copies.append(copy)
    copies = [with_padding(graph, target, pins, assignment, copy) for copy in copies]
    return [*copies, *needed_copies(graph, assignment, scope)]


def cost_of(network: Network, assignment: Assignment, tensors: Collection[str], copies: Sequence[Copy]) -> Cost:
    """The cost of these tensors' buffers, of these copies, and of every kernel that has a price."""
    cost, setting, written = network.cost, network.setting, assignment.written
    buffers = cost.of_buffers(setting, tensors, written)
    settled = sum(price for name, price in buffers.items() if name not in network.graph.copyable)
    anyway = [copy for copy in copies if copy.fusion or copy.is_needed]
    return Cost(
        cost.of_copies(setting, copies, written) + cost.of_kernels(setting, assignment) + sum(buffers.values()),
        settled + cost.of_copies(setting, anyway, written),
    )


def check(result: Result, scope: Scope) -> None:
    faults = list(violations(result.graph, result.target, result.pins, result.assignment, scope))
    if result.cost < result.bound.cost:
        faults.append("it costs less than its own lower bound")
    if faults:
        strategy = result.strategy
        raise AssertionError(f"This is a bug in layoutlab: strategy {strategy} made an invalid plan: {faults[0]}.")
