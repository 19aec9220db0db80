"""A tensor as PyTorch holds it: strides and an offset into a storage. Here the strides of size-1 axes do matter."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from math import prod
from typing import Self

from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor import orders
from layoutlab.tensor.orders import DimOrder

CONTIGUOUS = "contiguous_format"
PRESERVE = "preserve_format"
CHANNELS_LAST = {4: "channels_last", 5: "channels_last_3d"}  # by rank


def format_order(memory_format: object, rank: int) -> DimOrder | None:
    """The dim order of a memory format, given by name or as PyTorch's object; None if it is not for this rank."""
    name = str(memory_format).removeprefix("torch.")
    if name in (CONTIGUOUS, "contiguous"):
        return orders.row_major(rank)
    if name not in CHANNELS_LAST.values():
        raise LayoutLabError(f"{name!r} is no memory format. Use {CONTIGUOUS}, {' or '.join(CHANNELS_LAST.values())}.")
    return orders.channels_last(rank) if CHANNELS_LAST.get(rank) == name else None


def format_of(order: DimOrder) -> str | None:
    """The memory format that is exactly this dim order."""
    if order == orders.row_major(len(order)):
        return CONTIGUOUS
    return CHANNELS_LAST.get(len(order)) if order == orders.channels_last(len(order)) else None


def order_by_strides(shape: Sequence[int], strides: Sequence[Sequence[int]]) -> DimOrder:
    """How PyTorch orders the axes of an elementwise result, given each operand's strides.

    It is an insertion sort in which the first operand that can tell two axes apart decides. The comparison is not
    transitive, so no other sort gives the same answer.
    """
    inner_first = list(reversed(range(len(shape))))
    for start in range(1, len(shape)):
        moving = start
        for place in reversed(range(start)):
            verdict = _compare(shape, strides, inner_first[place], inner_first[moving])
            if verdict < 0:
                break
            if verdict > 0:
                inner_first[place], inner_first[moving] = inner_first[moving], inner_first[place]
                moving = place
    return tuple(reversed(inner_first))


def _compare(shape: Sequence[int], strides: Sequence[Sequence[int]], first: int, second: int) -> int:
    """Compare two axes: negative if the first lies further in, positive if further out, 0 if no operand says."""
    for own in strides:
        if own[first] and own[second]:
            if own[first] != own[second]:
                return own[first] - own[second]
            if shape[first] > shape[second]:
                return 1
    return 0


@dataclass(frozen=True)
class Strided:
    """A shape with strides and an offset, all counting elements. The methods answer as PyTorch's do."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int = 0

    def __post_init__(self) -> None:
        if len(self.shape) != len(self.strides) or min((*self.shape, *self.strides), default=0) < 0:
            raise LayoutLabError(f"Shape {self.shape} needs one stride for each axis, and nothing may be negative.")
        object.__setattr__(self, "shape", tuple(self.shape))
        object.__setattr__(self, "strides", tuple(self.strides))

    def is_contiguous(self, memory_format: object = CONTIGUOUS) -> bool:
        """Whether it is contiguous in this memory format, as `Tensor.is_contiguous` answers."""
        order = format_order(memory_format, len(self.shape))
        if order is None:
            return False
        return lies_as(self, order) or (0 in self.shape and order == orders.row_major(len(order)))

    def dim_order(self, ambiguity_check: bool | Iterable[object] = False) -> tuple[int, ...]:
        """Its dim order, as in PyTorch. With True, or a list of memory formats, an ambiguous order is an error."""
        rank = len(self.shape)
        formats = [] if isinstance(ambiguity_check, bool) else list(ambiguity_check)
        is_unclear = 1 in self.shape or any(a == b for a, b in pairwise(self.strides))
        is_ambiguous = ambiguity_check is not False and is_unclear and sum(map(self.is_contiguous, formats)) != 1
        plain, last = self.is_contiguous(), self.is_contiguous("channels_last")
        if plain != last or rank < 2:
            order = orders.channels_last(rank) if last else orders.row_major(rank)
        else:
            order, compare = order_by_strides(self.shape, [self.strides]), partial(_compare, self.shape, [self.strides])
            is_ambiguous |= bool(ambiguity_check) and any(
                compare(inner, outer) >= 0 for outer, inner in pairwise(order)
            )
        if is_ambiguous:
            raise LayoutLabError(f"Shape {self.shape} with strides {self.strides} has no unique dim order.")
        return order

    def equivalent_orders(self) -> list[tuple[int, ...]]:
        """Every dim order that puts the axes longer than 1 as this tensor has them, sorted."""
        return list(orders.equivalent_orders(self.dim_order(), self.shape))

    def view(self, shape: Sequence[int]) -> Self | None:
        """The view with this shape, as `Tensor.view` gives it; None where the strides do not allow one."""
        shape = tuple(shape)
        if prod(shape) != prod(self.shape):
            raise LayoutLabError(f"Shapes {self.shape} and {shape} hold different numbers of elements.")
        if 0 in shape or not self.shape:
            plain = orders.strides_of(orders.row_major(len(shape)), shape)
            return replace(self, shape=shape, strides=self.strides if shape == self.shape else plain)
        strides, axis = [0] * len(shape), len(shape) - 1
        for count, step in _runs(self):
            covered = 1
            while axis >= 0 and (covered < count or shape[axis] == 1):
                strides[axis] = covered * step
                covered *= shape[axis]
                axis -= 1
            if covered != count:
                return None
        return replace(self, shape=shape, strides=tuple(strides))


def _runs(tensor: Strided) -> list[tuple[int, int]]:
    """The runs of neighbouring axes that step evenly through memory, last first, each as its count and step."""
    runs = [(1, tensor.strides[-1])]
    for size, stride in zip(tensor.shape[::-1], tensor.strides[::-1], strict=True):
        count, step = runs[-1]
        if size == 1 or stride == count * step:
            runs[-1] = count * size, step
        else:
            runs.append((size, stride))
    return runs


def lies_as(tensor: Strided, order: DimOrder) -> bool:
    """Whether the tensor fills its memory without gaps, in this order."""
    step = 1
    for axis in reversed(order):
        if tensor.shape[axis] != 1 and tensor.strides[axis] != step:
            return False
        step *= tensor.shape[axis]
    return True


def is_dense(tensor: Strided) -> bool:
    """Whether the tensor fills its memory without gaps or overlaps, in any order."""
    return tensor.is_contiguous() or lies_as(tensor, orders.order_of(tensor.strides, tensor.shape))


def suggested_format(tensor: Strided) -> str:
    """The format that kernels take a tensor to be in. Gaps are allowed, and size-1 strides can tip it."""
    rank = len(tensor.shape)
    if rank not in CHANNELS_LAST or tensor.strides[1] == 0 or 0 in tensor.shape:
        return CONTIGUOUS
    least = 0
    for axis in reversed(orders.channels_last(rank)):
        if tensor.strides[axis] < least or (axis == 0 and least == tensor.strides[1]):
            return CONTIGUOUS
        least = tensor.strides[axis] * tensor.shape[axis]
    return CHANNELS_LAST[rank]
