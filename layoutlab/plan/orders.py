"""Converting between a tensor's whole layout and the short order that solvers compare.

The short order is the essential order, with the blocks that the target's tiler asks for.
"""

from dataclasses import dataclass
from functools import lru_cache

from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import Pins
from layoutlab.targets.patterns import ANY, FILE_ORDER, Pattern
from layoutlab.targets.target import Target
from layoutlab.targets.tiling import Tiler
from layoutlab.tensor.orders import DimOrder, essential, row_major
from layoutlab.tensor.tiles import UNTILED, Tiling, padded_bytes, tiled, tiling_of


def shortened(graph: TypedGraph, target: Target, tensor: str, order: DimOrder) -> DimOrder:
    shape = graph.types[tensor].shape or ()
    short = essential(order, shape)
    blocks = target.tiler.short_blocks(shape, order)
    return tiled(short, Tiling(blocks=blocks)) if blocks else short


@per_graph
def file_orders(graph: TypedGraph, target: Target) -> dict[str, DimOrder]:
    """Each ranked tensor's short order in the file."""
    stated = graph.program.dim_orders
    usual = target.tiler.retiles
    return {
        name: shortened(graph, target, name, stated_layout(graph, name)) if usual or name in stated else axes
        for name, axes in graph.essential_axes.items()
    }


def stated_layout(graph: TypedGraph, tensor: str) -> DimOrder:
    rank, order = len(graph.types[tensor].shape or ()), graph.program.dim_orders.get(tensor)
    return order if order is not None and len(order) == rank else row_major(rank)


def boundary_order(graph: TypedGraph, target: Target, pattern: Pattern, tensor: str) -> DimOrder | None:
    """What a target asks of a graph's input or output; None if any order will do."""
    if pattern == ANY:
        return None
    if pattern == FILE_ORDER:
        return file_orders(graph, target)[tensor]
    return shortened(graph, target, tensor, row_major(len(graph.types[tensor].shape or ())))


@dataclass(frozen=True)
class Storage:
    """How one tensor is stored in each order. `known` has the whole layouts of its pin and of the file."""

    rank: int
    shape: tuple[int, ...] | None
    dtype: str | None
    known: tuple[tuple[DimOrder, DimOrder], ...]
    kept: Tiling  # the file's tile, which stays when the order changes
    tiler: Tiler

    def layout(self, short: DimOrder) -> DimOrder:
        whole = next((whole for own, whole in self.known if own == short), None)
        if whole is None:
            whole = self.tiler.completed(short, self.rank)
        if self.tiler.retiles and self.shape is not None:
            return whole if tiling_of(whole).tiles else tiled(whole, self.tiler.chosen(self.shape, whole, self.dtype))
        return tiled(whole, tiling_of(whole) or tiling_of(short) or self.kept)

    def padded_bytes(self, short: DimOrder) -> int | None:
        return _padded_bytes(self, short)


@lru_cache(maxsize=1 << 16)
def _padded_bytes(storage: Storage, short: DimOrder) -> int | None:
    return None if storage.shape is None else padded_bytes(storage.shape, storage.layout(short), storage.dtype)


def storage_of(graph: TypedGraph, target: Target, pins: Pins, tensor: str) -> Storage:
    type_, layouts = graph.types[tensor], [pins[tensor]] if tensor in pins else []
    kept = UNTILED
    if tensor in graph.program.dim_orders:
        stated = stated_layout(graph, tensor)
        kept = tiling_of(stated) if target.tiler.keeps_stated else UNTILED
        layouts.append(tiled(stated, kept))
    known = tuple((shortened(graph, target, tensor, layout), layout) for layout in layouts)
    return Storage(len(type_.shape or ()), graph.shapes[tensor], type_.dtype, known, kept, target.tiler)
