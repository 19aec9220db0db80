"""The cost in bytes: a copy costs its elements, whatever the orders, and nothing else costs anything."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from layoutlab.cost.model import CostModel, Setting, TensorPrice, Variation
from layoutlab.graph.ir import Node
from layoutlab.plan.copies import Copy, copy_bytes
from layoutlab.tensor.orders import DimOrder


class FlatPrice(NamedTuple):
    """One price for every copy of a tensor."""

    cost: int | None

    def copy(self, source: DimOrder | None, goal: DimOrder) -> int | None:
        return self.cost

    def buffer(self, order: DimOrder) -> int:
        return 0


@dataclass(frozen=True)
class Bytes(CostModel):
    """The cost model that counts the bytes that are copied."""

    variation: ClassVar[Variation] = "none"

    def tensor(self, setting: Setting, name: str) -> TensorPrice:
        return FlatPrice(copy_bytes(setting.graph, name, setting.graph.tensor_trips[name]))

    def view(self, setting: Setting, node: Node) -> TensorPrice:
        return FlatPrice(copy_bytes(setting.graph, node.reads[0] or "", setting.graph.trips[node.name]))

    def of_copy(self, setting: Setting, copy: Copy, written: Mapping[str, DimOrder]) -> int | None:
        """The copy's own bytes, since one inside a kernel or a fusion may move more or less than its tensor."""
        return copy.bytes


BYTES = Bytes()
