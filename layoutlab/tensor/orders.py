"""Dim orders: the axes from outermost to innermost in memory.

An axis of size 1 addresses nothing, so orders that differ only in such axes describe the same bytes. The engine
compares *essential* orders, which leave those axes out.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations
from typing import TypeAlias

from layoutlab.tensor.sizes import Size

DimOrder: TypeAlias = tuple[int, ...]
Shape: TypeAlias = tuple[Size, ...]


def row_major(rank: int) -> DimOrder:
    return tuple(range(rank))


def channels_last(rank: int) -> DimOrder:
    """The row-major order with axis 1 moved innermost."""
    return (0, *range(2, rank), 1) if rank > 2 else row_major(rank)


def essential_axes(shape: Sequence[Size]) -> DimOrder:
    """The axes whose place in memory matters: none in an empty tensor, and never one of size 1."""
    return () if 0 in shape else tuple(axis for axis, size in enumerate(shape) if size != 1)


def essential(order: DimOrder, shape: Sequence[Size]) -> DimOrder:
    axes = essential_axes(shape)
    return tuple(axis for axis in order if axis in axes)


@cache
def completed(order: DimOrder, rank: int) -> DimOrder:
    """The most familiar full order that has this essential order."""
    for familiar in (row_major(rank), channels_last(rank)):
        if tuple(axis for axis in familiar if axis in order) == order:
            return familiar
    full = list(order)
    for axis in range(rank):
        if axis not in order:
            full.insert(full.index(axis - 1) + 1 if axis else 0, axis)
    return tuple(full)


def equivalent_orders(order: DimOrder, shape: Sequence[Size]) -> Iterator[DimOrder]:
    """Every order that describes the same bytes, in ascending order."""
    wanted = essential(order, shape)
    return (other for other in permutations(range(len(shape))) if essential(other, shape) == wanted)


def strides_of(order: DimOrder, shape: Sequence[int]) -> tuple[int, ...]:
    """Dense strides, in elements. An empty axis counts as 1, as it does in PyTorch."""
    strides, step = [0] * len(shape), 1
    for axis in reversed(order):
        strides[axis] = step
        step *= max(shape[axis], 1)
    return tuple(strides)


def order_of(strides: Sequence[int], shape: Sequence[int]) -> DimOrder:
    """Axes by falling stride. An axis of size 1 goes inside a longer axis of the same stride."""
    return tuple(sorted(range(len(shape)), key=lambda axis: (-strides[axis], shape[axis] <= 1)))


def transposed(order: DimOrder, permutation: Sequence[int]) -> DimOrder:
    """The order of the view whose axis `i` is the operand's axis `permutation[i]`."""
    return tuple(permutation.index(axis) for axis in order)
