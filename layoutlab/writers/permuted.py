"""The permutations in which each tensor exists in a written model. A format's subclass makes the missing ones."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import Labels
from layoutlab.plan.result import Result
from layoutlab.solve import label_order
from layoutlab.tensor.orders import DimOrder, essential, row_major
from layoutlab.tensor.sizes import Size


class PermutedValue(NamedTuple):
    """A value whose axis `i` is the tensor's axis `order[i]`. A tensor of unknown rank has the empty order."""

    name: str
    order: DimOrder


class PermutedValues(ABC):
    """The values that hold each tensor. One in a new order is made when it is first asked for."""

    def __init__(self, result: Result) -> None:
        self._result, self._graph = result, result.graph
        self._permutations: dict[str, list[PermutedValue]] = {}

    @abstractmethod
    def _made(self, tensor: str, source: PermutedValue, order: DimOrder) -> PermutedValue: ...

    def plain(self, tensor: str) -> DimOrder:
        return row_major(len(self._graph.types[tensor].shape or ()))

    def shape(self, tensor: str, order: DimOrder) -> list[Size]:
        return [(self._graph.types[tensor].shape or ())[axis] for axis in order]

    def hold(self, tensor: str, permuted: PermutedValue) -> None:
        self._permutations[tensor] = [permuted]
        if tensor in self._result.pins and tensor in self._graph.copyable:  # its users all read the pinned one
            self._permutations[tensor] = [self.in_order(tensor, self._result.assignment.layouts[tensor])]

    def existing(self, tensor: str) -> Sequence[PermutedValue]:
        return self._permutations[tensor]

    def in_order(self, tensor: str, order: DimOrder | None) -> PermutedValue:
        """A value of the tensor with this essential order; with None, the one that exists already."""
        shape = self._graph.types[tensor].shape or ()
        if order is None or tensor not in self._graph.copyable:
            return self._permutations[tensor][0]
        found = next(
            (permuted for permuted in self._permutations[tensor] if essential(permuted.order, shape) == order), None
        )
        return found or self.exactly(tensor, tuple(self._result.full_order(tensor, order)))

    def exactly(self, tensor: str, order: DimOrder) -> PermutedValue:
        permutations, shape = self._permutations[tensor], self._graph.types[tensor].shape or ()
        if found := next((permuted for permuted in permutations if permuted.order == order), None):
            return found
        source = next(
            (permuted for permuted in permutations if essential(permuted.order, shape) == essential(order, shape)),
            permutations[0],
        )
        permutations.append(self._made(tensor, source, order))
        return permutations[-1]

    def planned_reads(self, node: Node) -> dict[int, DimOrder]:
        """The whole order in which the plan has a node read each operand that is no constant, by slot."""
        graph, reads = self._graph, self._result.assignment.reads
        return {
            slot: self.in_order(name, reads.get((node.name, slot))).order
            for slot, name in enumerate(node.operands)
            if name and graph.axes[node.name].reads[slot] is not None and not graph.types[name].constant
        }

    def shared_order(self, node: Node) -> list[str] | None:
        """The order of a node's labels, if all its tensors share one."""
        return label_order(self._result, node, self.planned_reads(node))


def order_under(labels: Labels, shared: Sequence[str]) -> DimOrder:
    return tuple(sorted(range(len(labels)), key=lambda axis: shared.index(labels[axis])))
