"""Whether a transpose or a reshape is free between two layouts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import Labels
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.orders import Storage
from layoutlab.support.wording import listed
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.reshaping import AxisGroup, reshaped
from layoutlab.tensor.sizes import Formula
from layoutlab.tensor.tiles import same_addresses, tiling_of


def view_groups(graph: TypedGraph, node: Node) -> tuple[AxisGroup, ...]:
    """A view's essential axes, paired by label. A transpose is a view whose groups are single axes."""
    axes = graph.axes[node.name]
    before, after = graph.essential_axes[node.reads[0] or ""], graph.essential_axes[node.writes[0] or ""]
    return _paired_axes((axes.reads[0] or (), before), (axes.writes[0] or (), after))


@lru_cache(maxsize=4096)
def _paired_axes(*sides: tuple[Labels, DimOrder]) -> tuple[AxisGroup, ...]:
    names = dict.fromkeys(labels[axis] for labels, order in sides for axis in order)
    groups = (AxisGroup(*(tuple(a for a in order if labels[a] == name) for labels, order in sides)) for name in names)
    # An axis in no pair is one that a run-time check has shown to be 1.
    return tuple(group for group in groups if group.before and group.after)


def describe_axes(graph: TypedGraph, tensor: str, axes: Sequence[int]) -> str:
    """Some axes of a tensor in words: `C and H`, or by number with any symbolic size: `axes 0 (batch) and 1`."""
    names, shape = graph.axis_names[tensor], graph.types[tensor].shape or ()
    if all(names[axis] for axis in axes):
        return listed([str(names[axis]) for axis in axes], most=8)
    numbers = [f"{axis} ({shape[axis]})" if isinstance(shape[axis], Formula) else str(axis) for axis in axes]
    return ("axis " if len(axes) == 1 else "axes ") + listed(numbers, most=8)


def merge_obstacle(graph: TypedGraph, node: Node, order: DimOrder) -> str | None:
    """What keeps a reshape from merging axes of an operand in this essential order; None if the order does not.

    It is a phrase such as `H between C and W`, which can follow "has" or "left".
    """
    operand = node.reads[0] or ""
    for merged, _ in view_groups(graph, node):
        if len(merged) < 2 or not set(merged) <= set(order):
            continue
        places = [order.index(axis) for axis in merged]
        if between := [axis for axis in order[min(places) : max(places)] if axis not in merged]:
            return f"{describe_axes(graph, operand, between)} between {describe_axes(graph, operand, merged)}"
        if places != sorted(places):
            inner, outer = next(pair for pair in pairwise(merged) if order.index(pair[0]) > order.index(pair[1]))
            return f"{describe_axes(graph, operand, [outer])} before {describe_axes(graph, operand, [inner])}"
    return None


@dataclass(frozen=True)
class View:
    """A transpose or a reshape, with all that decides whether it is free."""

    groups: tuple[AxisGroup, ...]
    operand: Storage
    result: Storage

    def moves(self, read: DimOrder, written: DimOrder) -> bool:
        if reorders(self.groups, read, written):
            return True
        is_cut = self.result.tiler.retiles or tiling_of(read) or tiling_of(written)
        if not is_cut or self.operand.shape is None or self.result.shape is None:
            return False
        before, after = self.operand.layout(read), self.result.layout(written)
        return not same_addresses(self.operand.shape, before, self.result.shape, after)


@lru_cache(maxsize=4096)
def reorders(groups: tuple[AxisGroup, ...], read: DimOrder, written: DimOrder) -> bool:
    lying = tuple(axis for axis in read if any(axis in group.before for group in groups))
    return reshaped(lying, groups) != _paired(groups, written)


@lru_cache(maxsize=4096)
def needed_for(groups: tuple[AxisGroup, ...], written: DimOrder) -> DimOrder | None:
    """The operand's order from which a view gives `written`, tiles apart; None if there is none."""
    return reshaped(_paired(groups, written), [AxisGroup(group.after, group.before) for group in groups])


def _paired(groups: tuple[AxisGroup, ...], written: DimOrder) -> DimOrder:
    return tuple(axis for axis in written if any(axis in group.after for group in groups))
