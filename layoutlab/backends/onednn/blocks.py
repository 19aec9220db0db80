"""Where oneDNN's convolutions depart from whole blocks of channels, as its verbose log shows."""

from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from layoutlab.graph.ir import Node
from layoutlab.graph.rules.windows import TransposedConvolution
from layoutlab.graph.signature import Labels
from layoutlab.graph.typed import TypedGraph
from layoutlab.targets.tiling import Tiler
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.tiles import Tiling, tiled, tiling_of

_SMALLEST_BLOCK = 4


class _Widths(NamedTuple):
    """A convolution's groups, the channels and filters of each, and the positions in its window."""

    groups: int
    channels: int
    filters: int
    window: int


@dataclass(frozen=True)
class OneDnnTiler(Tiler):
    """Blocks that fit a convolution's channels and groups."""

    def fitted(self, graph: TypedGraph, node: Node, labels: Labels, order: DimOrder) -> DimOrder:
        blocks, widths = tiling_of(order).blocks, _widths(graph, node)
        if widths is None or not blocks:
            return order
        axes, size = graph.axes[node.name], blocks[0][1]
        depth = [axis for axis, label in enumerate(labels) if label in dict(axes.roles)["depth"]]
        if widths.groups > 1 and widths.channels == widths.filters == 1:  # depthwise: a block holds several groups
            return tiled(order, Tiling(blocks=tuple(block for block in blocks if block[0] in order)))
        if widths.groups > 1:  # a block may not reach across groups, and cannot be padded
            while size >= _SMALLEST_BLOCK and (widths.channels % size or widths.filters % size):
                size //= 2
            narrowed = tuple((axis, size) for axis, _ in blocks) if size >= _SMALLEST_BLOCK else ()
            return tiled(order, Tiling(blocks=narrowed))
        if widths.channels >= size or widths.window == 1 or _is_transposed(node):
            return order
        # A first convolution reads its few channels as plain planes.
        if depth:
            depth_last = sorted(order, key=depth.__contains__)
            return tiled(depth_last, Tiling(blocks=tuple(block for block in blocks if block[0] not in depth)))
        return tuple(order) if labels == axes.reads[0] else order


def _widths(graph: TypedGraph, node: Node) -> _Widths | None:
    """The widths of a convolution; None for another op, or where a size is unknown or 0."""
    axes, sizes = graph.axes[node.name], dict[str, int]()
    roles = dict(axes.roles)
    if axes.family != "convolution" or len(roles.get("channel", ())) != 2 or "depth" not in roles:
        return None
    window = 1
    for tensor, labels in zip(node.reads + node.writes, axes.reads + axes.writes, strict=True):
        own = dict(zip(labels or (), graph.shapes.get(tensor or "") or (), strict=False))
        sizes |= own
        if roles["depth"][0] in own:
            window = prod(size for label, size in own.items() if label in roles["spatial"])
    channels, filters = (sizes.get(label, 0) for label in roles["channel"])
    links = prod(sizes.get(label, 0) for label in (*roles["depth"], *roles.get("filters", ())))
    groups = channels * filters // links if links else 0
    return _Widths(groups, channels // groups, filters // groups, window) if groups else None


def _is_transposed(node: Node) -> bool:
    """Whether this is a transposed convolution's rule.

    A reader may have wrapped the rule in others, which move its axes or add a bias.
    """
    rule = node.rule
    while inner := getattr(rule, "rule", None):
        rule = inner
    return isinstance(rule, TransposedConvolution)
