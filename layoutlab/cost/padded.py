"""The cost in padded bytes, for hardware that stores every tensor in tiles."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from layoutlab.cost.bytes import FlatPrice
from layoutlab.cost.model import CostModel, Setting, TensorPrice, Variation
from layoutlab.graph.signature import CONTROL, VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.orders import Storage
from layoutlab.tensor.orders import DimOrder


def has_own_buffer(graph: TypedGraph, tensor: str) -> bool:
    """Whether its padding counts: not for a weight, a view, a value handed on or fused, a vector or a scalar."""
    node = graph.producers.get(tensor)
    if len(graph.types[tensor].shape or ()) < 2 or graph.tensor_trips[tensor] == 0 or tensor in graph.fused:
        return False
    if graph.types[tensor].constant:
        return False
    if node is None or node.is_fusion:
        return True
    return not node.is_alias and graph.axes[node.name].family not in (*VIEW_FAMILIES, CONTROL)


@dataclass(frozen=True)
class PaddedPrice:
    """A tensor's bytes under its tiles. `unpadded` is None if its padding costs nothing until it is copied."""

    storage: Storage
    trips: int
    unpadded: int | None

    def copy(self, source: DimOrder | None, goal: DimOrder) -> int:
        return (self.storage.padded_bytes(goal) or 0) * self.trips

    def buffer(self, order: DimOrder) -> int:
        """The bytes of padding in this order.

        A layout that packs elements into less than their dtype takes has none.
        """
        return 0 if self.unpadded is None else max(self.copy(None, order) - self.unpadded * self.trips, 0)


@dataclass(frozen=True)
class PaddedBytes(CostModel):
    """The cost model that counts copied bytes, and the padding that is written with every copy and result."""

    variation: ClassVar[Variation] = "footprint"

    def tensor(self, setting: Setting, name: str) -> TensorPrice:
        graph = setting.graph
        if graph.bytes[name] is None:
            return FlatPrice(None)
        unpadded = graph.bytes[name] if has_own_buffer(graph, name) else None
        return PaddedPrice(setting.storage(name), graph.tensor_trips[name] or 1, unpadded)

    def of_copy(self, setting: Setting, copy: Copy, written: Mapping[str, DimOrder]) -> int | None:
        """The padded bytes of a copy, with two exceptions that count their plain bytes.

        A copy inside a fusion is never stored, and so never padded. A copy that a buffer needs is an op like any other,
        so its result pays for the padding.
        """
        return copy.bytes if copy.fusion or copy.is_needed else super().of_copy(setting, copy, written)


PADDED_BYTES = PaddedBytes()
