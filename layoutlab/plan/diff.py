"""What differs between two plans, of one model or of two versions of it."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Literal

from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder, essential
from layoutlab.tensor.tiles import tiling_of

_FARTHEST_MOVE = 64  # tensors looked at on the way


@dataclass(frozen=True)
class CopyChange:
    """A copy that has `changed` stays where it was, with another size or other orders."""

    change: Literal["added", "removed", "moved", "changed"]
    before: Copy | None
    after: Copy | None

    @property
    def bytes(self) -> int:
        """What it adds to the total."""
        before, after = (copy.bytes or 0 if copy else 0 for copy in (self.before, self.after))
        return after - before


def copy_changes(before: Result, after: Result) -> list[CopyChange]:
    """The largest first. Exporters renumber nodes, so a copy is also known by its module, op, shape and orders."""
    left, right, found = dict.fromkeys(before.all_copies), dict.fromkeys(after.all_copies), list[CopyChange]()

    def pair(key: Callable[[Result, Copy], Hashable]) -> list[tuple[Copy, Copy]]:
        waiting = defaultdict[Hashable, deque[Copy]](deque)
        for copy in right:
            waiting[key(after, copy)].append(copy)
        pairs = [(copy, queue.popleft()) for copy in left if (queue := waiting[key(before, copy)])]
        for old, new in pairs:
            del left[old], right[new]
        return pairs

    pair(lambda result, copy: (copy.at, copy.tensor, _looks(result, copy)))
    if (
        before.graph.given.program is not after.graph.given.program
        and before.graph.nodes.keys() != after.graph.nodes.keys()
    ):
        pair(_looks)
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


def _looks(result: Result, copy: Copy) -> Hashable:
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
    """The tensors of both, under one name and with one rank, whose elements lie otherwise."""
    for name, type_ in after.graph.types.items():
        old, new = before.dim_order(name) if name in before.graph.types else None, after.dim_order(name)
        if old is not None and new is not None and len(old) == len(new):
            shape = type_.shape or ()
            if essential(old, shape) != essential(new, shape) or tiling_of(old) != tiling_of(new):
                yield name, old, new
