"""Copies, which are what every strategy on every target results in."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.reasons import Reason
from layoutlab.support.patched import PatchedDict
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.strided import Strided, is_dense

_PHASES = {"before": 0, "in": 1, "inside": 1, "after": 2}
_COPIES_PER_SEARCH = 16  # sorting takes about as long for these as finding the place of one does


@dataclass(frozen=True)
class Copy:
    """The elements of `tensor` written again, from order `source` to order `goal`.

    `goal` counts the axes of `goal_tensor`. That is `tensor` itself, except for a reshape whose result's order cannot
    be expressed in its operand's axes.
    """

    at: str
    where: Literal["before", "in", "inside", "after"]
    slot: int | None
    tensor: str
    source: DimOrder
    goal: DimOrder
    goal_tensor: str
    bytes: int | None
    trips: int | None
    reason: Reason | None = None  # a replay knows it as it goes; on a dense target it is traced when asked for
    fusion: str | None = None
    padding: int = 0  # bytes written besides the elements, over all trips
    is_needed: bool = False  # it gives a value the buffer that it needs, so no layout avoids it

    def __hash__(self) -> int:
        return hash((self.at, self.tensor))  # far quicker than all its fields, and nearly as telling

    @property
    def kind(self) -> str:
        return {"in": "explicit", "inside": "in-kernel"}.get(self.where, "inserted")


def total_bytes(copies: Sequence[Copy]) -> int:
    """The sum of the sizes that are known."""
    return sum(copy.bytes or 0 for copy in copies)


def running_order(graph: TypedGraph) -> Callable[[Copy], tuple[int, int, int, str, bool]]:
    """A key that sorts copies into the order in which they run."""
    places = graph.places
    return lambda copy: (places.get(copy.at, -1), _PHASES[copy.where], copy.slot or 0, copy.tensor, copy.is_needed)


def by_tensor(copies: Iterable[Copy]) -> dict[str, tuple[Copy, ...]]:
    found: dict[str, tuple[Copy, ...]] = {}
    for copy in copies:
        found[copy.tensor] = (*found.get(copy.tensor, ()), copy)
    return found


def copy_bytes(graph: TypedGraph, tensor: str, trips: int | None) -> int | None:
    """The bytes that copying the tensor moves, over all trips. Unknown trips count once."""
    size = graph.bytes[tensor]
    return None if size is None else size * (1 if trips is None else trips)


def what_moves(graph: TypedGraph, copy: Copy, strided: Strided | None) -> str:
    """Say what a copy changes although its two orders read alike. `strided` has the strides, where they are known."""
    node = graph.nodes.get(copy.at)
    if node is not None and copy.where == "in" and graph.axes[copy.at].family == "transpose":
        labels = graph.axes[copy.at]
        if labels.reads[0] != labels.writes[0]:
            return "with its axes permuted"
    if strided is not None and not is_dense(strided):
        return "with its gaps closed"
    return "regrouped for the kernel" if copy.where == "inside" else "written again as it lies"


class PatchedCopies(Sequence[Copy]):
    """A plan's copies in running order, stored as changes to another plan's. The list is built only when it is read."""

    def __init__(
        self, graph: TypedGraph, original: Sequence[Copy], by_tensor: PatchedDict[str, tuple[Copy, ...]]
    ) -> None:
        self._graph, self._original, self.by_tensor = graph, original, by_tensor

    @cached_property
    def removed(self) -> list[Copy]:
        return [copy for tensor in self.by_tensor.patch for copy in self.by_tensor.original.get(tensor, ())]

    @cached_property
    def added(self) -> list[Copy]:
        return [copy for tensor in self.by_tensor.patch for copy in self.by_tensor.get(tensor, ())]

    def __len__(self) -> int:
        return len(self._original) - len(self.removed) + len(self.added)

    def __getitem__(self, place: Any) -> Any:
        return self._merged[place]

    def __iter__(self) -> Iterator[Copy]:
        return iter(self._merged)

    @cached_property
    def _merged(self) -> list[Copy]:
        key, changed = running_order(self._graph), self.by_tensor.patch
        if len(changed) * _COPIES_PER_SEARCH > len(self._original):
            return sorted([*(copy for copy in self._original if copy.tensor not in changed), *self.added], key=key)
        row = list(self._original)
        for copy in self.removed:
            del row[row.index(copy, bisect_left(row, key(copy), key=key))]
        for copy in self.added:
            insort(row, copy, key=key)
        return row
