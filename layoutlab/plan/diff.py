"""What differs between two plans, of one model or of two versions of it."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Literal

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder, essential
from layoutlab.tensor.tiles import tiling_of

_FARTHEST_MOVE = 64  # tensors looked at on the way


@dataclass(frozen=True)
class CopyChange:
    """How one copy differs between two plans. One that has `changed` stays in place, with another size or order."""

    change: Literal["added", "removed", "moved", "changed"]
    before: Copy | None
    after: Copy | None

    @property
    def bytes(self) -> int:
        """The bytes that the change adds to the total."""
        before, after = (copy.bytes or 0 if copy else 0 for copy in (self.before, self.after))
        return after - before


def copy_changes(before: Result, after: Result) -> list[CopyChange]:
    """The copies that differ between two plans, largest first.

    Exporters renumber nodes, so a copy is also matched by its module, op, shape and orders.
    """
    left, right, found = dict.fromkeys(before.all_copies), dict.fromkeys(after.all_copies), list[CopyChange]()

    def pair(key: Callable[[Result, Copy], Hashable]) -> list[tuple[Copy, Copy]]:
        waiting = defaultdict[Hashable, deque[Copy]](deque)
        for copy in right:
            waiting[key(after, copy)].append(copy)
        pairs = [(copy, queue.popleft()) for copy in left if (queue := waiting[key(before, copy)])]
        for old, new in pairs:
            del left[old], right[new]
        return pairs

    pair(lambda result, copy: (copy.at, copy.tensor, _signature(result, copy)))
    if (
        before.graph.given.program is not after.graph.given.program
        and before.graph.nodes.keys() != after.graph.nodes.keys()
    ):
        pair(_signature)
    found += [CopyChange("changed", *each) for each in pair(lambda _, copy: (copy.at, copy.tensor, copy.where))]
    found += [CopyChange("moved", *each) for each in pair(lambda _, copy: copy.tensor)]
    arrivals = {copy.tensor: copy for copy in right}
    for old in list(left):
        new = (
            next((arrivals.pop(name) for name in _nearby(after, old.tensor) if name in arrivals), None)
            if arrivals
            else None
        )
        if new is not None:
            found.append(CopyChange("moved", old, new))
            del left[old], right[new]
    found += [
        *(CopyChange("removed", copy, None) for copy in left),
        *(CopyChange("added", None, copy) for copy in right),
    ]
    return sorted(found, key=lambda change: -abs(change.bytes))


def _signature(result: Result, copy: Copy) -> Hashable:
    node = result.graph.nodes.get(copy.at)
    place = node and (node.scope, node.op)
    return place, copy.where, copy.bytes, result.graph.shapes[copy.tensor], copy.source, copy.goal


def _nearby(result: Result, tensor: str) -> Iterator[str]:
    """The tensors that a copy could have slid to, nearest first: those joined to it by ops that pass an order on."""
    graph, queue = result.graph, [tensor] if tensor in result.graph.types else []
    seen = set(queue)
    for name in queue:
        yield name
        for node in [*graph.readers.get(name, ()), *filter(None, [graph.producers.get(name)])]:
            if len(seen) < _FARTHEST_MOVE and result.target.demand(graph, node).passes_orders:
                fresh = [
                    each for each in node.reads + node.writes if each and each in graph.copyable and each not in seen
                ]
                seen.update(fresh)
                queue += fresh


def layout_changes(before: Result, after: Result) -> Iterator[tuple[str, DimOrder, DimOrder]]:
    """The tensors whose layouts differ between two plans, matched by name or by the name that a rewrite gave."""
    renamed = _orders_as_rewritten(before.graph, after.graph)
    for name, type_ in before.graph.types.items():
        old, new = (
            before.dim_order(name),
            renamed.get(name) or (after.dim_order(name) if name in after.graph.types else None),
        )
        if old is not None and new is not None and len(old) == len(new):
            shape = type_.shape or ()
            if essential(old, shape) != essential(new, shape) or tiling_of(old) != tiling_of(new):
                yield name, old, new


def _is_bypassed(original: TypedGraph, rewritten: TypedGraph, tensor: str) -> bool:
    """Whether a node that read the tensor now reads the memory of its producer's operand, which has another name."""
    readers = [rewritten.nodes[each.name] for each in original.readers[tensor] if each.name in rewritten.nodes]
    operand = original.producers[tensor].operands[0] or ""
    added = (name for each in readers for name in each.operands if name and name not in original.types)
    variants = {name for name in added if name.rpartition("_")[0] == operand}
    return bool(variants) or any(operand in each.operands and tensor not in each.operands for each in readers)


def _orders_as_rewritten(original: TypedGraph, rewritten: TypedGraph) -> dict[str, DimOrder]:
    """The order in which a rewritten graph has each tensor of the original that it permuted.

    A rewrite gives a permuted tensor its order as a suffix. A transpose that it drops leaves its operand's memory.
    """
    orders: dict[str, DimOrder] = {}
    for name, type_ in reversed(list(rewritten.types.items())):  # so that the first variant of each is kept
        stem, _, digits = name.rpartition("_")
        if name in original.types:
            orders.pop(name, None)
        elif stem in original.types and sorted(digits) == list(map(str, range(len(original.types[stem].shape or ())))):
            order, shape = tuple(map(int, digits)), original.types[stem].shape or ()
            orders |= {stem: order} if type_.shape == tuple(shape[axis] for axis in order) else {}
    for node in original.nodes.values():
        axes, name = original.axes[node.name], next(iter(node.results), None) or ""
        if axes.family == "transpose" and name not in orders and _is_bypassed(original, rewritten, name):
            read, written, operand = axes.reads[0] or (), axes.writes[0] or (), node.operands[0] or ""
            if operand in orders or operand in rewritten.types:
                orders[name] = tuple(written.index(read[axis]) for axis in orders.get(operand, range(len(read))))
    return orders
