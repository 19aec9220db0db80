"""A plan's copies, as a patch of another plan's."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy, running_order
from layoutlab.support.patched import PatchedDict

_COPIES_PER_SEARCH = 16  # sorting takes about as long for these as finding the place of one does


class PatchedCopies(Sequence[Copy]):
    """In running order, as the `original` ones are. They are put in a row only when one is asked for."""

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
        return self._in_a_row[place]

    def __iter__(self) -> Iterator[Copy]:
        return iter(self._in_a_row)

    @cached_property
    def _in_a_row(self) -> list[Copy]:
        key, changed = running_order(self._graph), self.by_tensor.patch
        if len(changed) * _COPIES_PER_SEARCH > len(self._original):
            return sorted([*(copy for copy in self._original if copy.tensor not in changed), *self.added], key=key)
        row = list(self._original)
        for copy in self.removed:
            del row[row.index(copy, bisect_left(row, key(copy), key=key))]
        for copy in self.added:
            insort(row, copy, key=key)
        return row
