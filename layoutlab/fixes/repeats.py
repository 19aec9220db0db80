"""Recognising keys or values whose heads were repeated, so that there are as many as the query has."""

from typing import NamedTuple

from layoutlab.fixes.expressions import Read, Value, flatten, permute, squeeze, unflatten
from layoutlab.fixes.matching import Match, NoMatchError, argument, require
from layoutlab.graph import aten

SWAP_HEADS_AND_ROWS = (0, 2, 1, 3, 4)


class Repeated(NamedTuple):
    """A `source` whose heads are each used `times` over: as 0 0 1 1, or if it `is_tiled` as 0 1 0 1."""

    source: Value
    times: int
    is_tiled: bool

    def grouped(self, query: Value) -> Value:
        """Split a query's heads into two axes: the shared head, and the place in its group."""
        if self.is_tiled:
            return permute(unflatten(query, 1, (self.times, -1)), SWAP_HEADS_AND_ROWS)
        return unflatten(query, 1, (-1, self.times))

    def ungrouped(self, result: Value) -> Value:
        return permute(result, SWAP_HEADS_AND_ROWS) if self.is_tiled else result

    def as_interleaved(self, query: Value) -> Value:
        return flatten(self.grouped(query), 1, 2) if self.is_tiled else query


def before_repeat(match: Match, read: Read, axis: int = 1) -> Repeated:
    """Take the nodes that repeat this axis of a 4-D tensor, and any transposes after them."""
    read = match.before_copies(read)
    require(len(read.shape) == 4 and isinstance(match.sizes(read)[axis], int))
    if (order := match.permutation(match.maker(read))) is not None:
        inner = before_repeat(match, match.operand(match.take(read)), order[axis])
        return inner._replace(source=permute(inner.source, order))
    if match.kernel(read) in aten.RESHAPES:
        return _before_merge(match, read, axis)
    node = match.take(read, "repeat", "repeat_interleave")
    require(len(node.operands) == 1)
    source = match.operand(node)
    require(_others(match, source, axis) == _others(match, read, axis) and source.shape[axis] < read.shape[axis])
    require(isinstance(match.sizes(source)[axis], int))
    is_tiled = argument(node, "dim") is None and source.shape[axis] > 1
    return Repeated(source, read.shape[axis] // source.shape[axis], is_tiled)


def _others(match: Match, read: Read, axis: int) -> list[object]:
    return [size if place != axis else None for place, size in enumerate(match.sizes(read))]


def _before_merge(match: Match, merged: Read, axis: int) -> Repeated:
    """Match a new axis beside the heads that is expanded, and then merged with them."""
    wide = match.before_copies(match.operand(match.take(merged)))
    sizes, whole = match.sizes(wide), match.sizes(merged)
    require(len(sizes) == 5 and sizes[:axis] == whole[:axis] and sizes[axis + 2 :] == whole[axis + 1 :])
    thin = match.before_copies(match.operand(match.take(wide, "expand", "repeat")))
    for new in (axis + 1, axis):
        if _others(match, thin, new) == _others(match, wide, new) and match.sizes(thin)[new] == 1 < wide.shape[new]:
            require(isinstance(sizes[new], int))
            is_new = (
                match.kernel(thin) == "unsqueeze" and argument(match.graph.producers[thin.tensor], "dim") % 5 == new
            )
            source = match.operand(match.take(thin)) if is_new else squeeze(thin, new)
            return Repeated(source, wide.shape[new], new == axis and source.shape[axis] > 1)
    raise NoMatchError
