"""The objective: what a copy, a kernel and a buffer cost.

A model hands out prices that hold no names and compare by value, so that the repeated blocks of a model make equal
subproblems, which are solved once. Prices are whole numbers, never negative, and None where a size is unknown.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Protocol, TypeAlias

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import Copy
from layoutlab.plan.orders import Storage, storage_of
from layoutlab.plan.pins import Pins
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.strided import Strided

# What prices vary with: nothing; the bytes that an order takes up; or anything, and then kernels have prices too.
# The solver takes short cuts for the first two.
Variation: TypeAlias = Literal["none", "footprint", "any"]


class Setting(NamedTuple):
    """The context of a price: a graph on a target, under some pins."""

    graph: TypedGraph
    target: Target
    pins: Pins

    def storage(self, tensor: str) -> Storage:
        return storage_of(*self, tensor)


class TensorPrice(Hashable, Protocol):
    """What one tensor costs in each essential order, over all its trips."""

    def copy(self, source: DimOrder | None, goal: DimOrder) -> int | None:
        """The cost of one copy, with the buffer that it fills.

        `source` is None for a view, whose operand has other axes.
        """

    def buffer(self, order: DimOrder) -> int:
        """The cost of the buffer that the tensor's producer writes."""


class KernelPrice(Hashable, Protocol):
    """What one node costs in each choice of layouts, over all its trips."""

    def of(self, orders: tuple[DimOrder | None, ...]) -> int:
        """The node's cost, given an order for each of `node.reads + node.writes`; None where there is no choice."""


@dataclass(frozen=True)
class CostModel(ABC):
    """Prices for the tensors and kernels of any graph. Every strategy minimises, and every plan reports, their sum."""

    variation: ClassVar[Variation] = "any"

    @abstractmethod
    def tensor(self, setting: Setting, name: str) -> TensorPrice: ...

    def view(self, setting: Setting, node: Node) -> TensorPrice:
        """The price of a transpose or a reshape that moves data, and so writes its result as a copy would."""
        return self.tensor(setting, node.writes[0] or "")

    def kernel(self, setting: Setting, node: Node) -> KernelPrice | None:
        return None

    def priced_kernels(self, setting: Setting) -> dict[str, KernelPrice]:
        graph = setting.graph
        nodes = graph.nodes.values() if self.variation == "any" else ()
        kernels = (node for node in nodes if graph.runs(node) and graph.axes[node.name].family not in VIEW_FAMILIES)
        return {node.name: price for node in kernels if (price := self.kernel(setting, node)) is not None}

    def of_copies(self, setting: Setting, copies: Iterable[Copy], written: Mapping[str, DimOrder]) -> int:
        return sum(self.of_copy(setting, copy, written) or 0 for copy in copies)

    def of_copy(self, setting: Setting, copy: Copy, written: Mapping[str, DimOrder]) -> int | None:
        if copy.where != "in":
            return self.tensor(setting, copy.tensor).copy(copy.source, copy.goal)
        node = setting.graph.nodes[copy.at]
        return self.view(setting, node).copy(None, written[node.writes[0] or ""])

    def of_call(self, node: Node, operands: Sequence[Strided]) -> int:
        """The cost of one call in a replay, which knows the exact strides of the operands."""
        return 0

    def of_buffers(self, setting: Setting, tensors: Iterable[str], written: Mapping[str, DimOrder]) -> dict[str, int]:
        """The cost of each tensor's buffer, without those that cost nothing."""
        priced = () if self.variation == "none" else tensors
        return {name: cost for name in priced if (cost := self.tensor(setting, name).buffer(written[name]))}

    def of_kernels(self, setting: Setting, assignment: Assignment) -> int:
        graph, total = setting.graph, 0
        for name, price in self.priced_kernels(setting).items():
            node = graph.nodes[name]
            reads = [assignment.reads.get((name, slot)) for slot in range(len(node.reads))]
            orders = [*reads, *(assignment.written.get(tensor or "") for tensor in node.writes)]
            pairs = zip(node.reads + node.writes, orders, strict=True)
            total += price.of(tuple(order if tensor in graph.copyable else None for tensor, order in pairs))
        return total


def copying_cost(price: TensorPrice, written: DimOrder, wanted: Iterable[DimOrder | None], unknown: int = 0) -> int:
    """The cost of giving a tensor's readers their orders. Readers that want one order share a copy."""
    costs = (price.copy(written, order) for order in set(wanted) if order is not None and order != written)
    return sum(unknown if cost is None else cost for cost in costs)
