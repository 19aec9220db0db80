"""Whether a transpose or a reshape is free between two layouts."""

from dataclasses import dataclass
from functools import lru_cache

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import Labels
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.orders import Storage
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.reshaping import AxisGroup, reshaped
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
    """The operand's order that gives this one, tiles apart; None if there is none."""
    return reshaped(_paired(groups, written), [AxisGroup(group.after, group.before) for group in groups])


def _paired(groups: tuple[AxisGroup, ...], written: DimOrder) -> DimOrder:
    return tuple(axis for axis in written if any(axis in group.after for group in groups))
