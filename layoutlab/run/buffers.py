"""A tensor in the executor: flat memory, and the layout by which to read it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from layoutlab.tensor.orders import DimOrder, essential_axes, strides_of
from layoutlab.tensor.tiles import offset_of, padded_count, tiling_of


@dataclass(frozen=True)
class Buffer:
    """A tensor in real memory.

    `memory` begins at the first element, `byte_offset` bytes into its allocation. A piece has `own_strides`.
    """

    memory: NDArray[Any]
    shape: tuple[int, ...]
    layout: DimOrder
    byte_offset: int = 0
    own_strides: tuple[int, ...] | None = None

    @classmethod
    def from_values(cls, values: NDArray[Any], layout: DimOrder) -> Buffer:
        """A new buffer with these values. Any padding is zero."""
        buffer = cls.allocated(values.shape, values.dtype, layout)
        buffer.fill(values)
        return buffer

    @classmethod
    def allocated(cls, shape: tuple[int, ...], dtype: np.dtype[Any], layout: DimOrder) -> Buffer:
        memory = np.empty(padded_count(shape, layout), dtype)
        memory.fill(0)  # which also keeps page faults out of a copy's time
        return cls(memory, shape, layout)

    @classmethod
    def wrapping(cls, array: NDArray[Any], layout: DimOrder, byte_offset: int) -> Buffer | None:
        """A buffer on the array's own memory; None unless it lies in this layout."""
        strides = strides_of(layout, array.shape)
        if tiling_of(layout) or any(
            array.strides[a] != strides[a] * array.itemsize for a in essential_axes(array.shape)
        ):
            return None
        return cls(_strided(array, (array.size,), (1,)), array.shape, layout, byte_offset)

    @property
    def strides(self) -> tuple[int, ...] | None:
        return None if tiling_of(self.layout).cuts_axes else self.own_strides or strides_of(self.layout, self.shape)

    @property
    def array(self) -> NDArray[Any]:
        """A view of the memory; or under tiles or blocks, which no strides describe, the elements gathered from it."""
        strides = self.strides
        return self.memory[self.offsets] if strides is None else _strided(self.memory, self.shape, strides)

    @property
    def offsets(self) -> NDArray[np.intp]:
        index: Any = np.indices(self.shape, sparse=True)
        return (
            np.broadcast_to(offset_of(index, self.shape, self.layout), self.shape)
            if prod(self.shape)
            else (np.zeros(self.shape, np.intp))
        )

    def fill(self, values: NDArray[Any]) -> None:
        if self.strides is None:
            self.memory[self.offsets] = values
        else:
            np.copyto(self.array, values)

    def reinterpreted(self, shape: tuple[int, ...], layout: DimOrder) -> Buffer:
        """The same memory under another shape and layout. Nothing moves, so a wrong plan gives wrong numbers."""
        count: int = prod(shape)
        if count != prod(self.shape) or (count and _reach(shape, layout) > self.memory.size):
            raise AssertionError(f"This is a bug in layoutlab: a view {shape} does not fit the memory of {self.shape}.")
        return Buffer(self.memory, shape, layout, self.byte_offset)

    def piece(self, axis: int, start: int, length: int, layout: DimOrder) -> Buffer:
        strides, shape = self.strides or (), (*self.shape[:axis], length, *self.shape[axis + 1 :])
        skipped = start * strides[axis]
        offset = self.byte_offset + skipped * self.memory.itemsize
        return replace(
            self, memory=self.memory[skipped:], shape=shape, layout=layout, byte_offset=offset, own_strides=strides
        )


def _reach(shape: tuple[int, ...], layout: DimOrder) -> int:
    return offset_of([size - 1 for size in shape], shape, layout) + 1


def _strided(array: NDArray[Any], shape: tuple[int, ...], strides: tuple[int, ...]) -> NDArray[Any]:
    """A view with these strides, made through raw bytes since `as_strided` cannot name the dtypes of ml_dtypes."""
    steps = [step * array.itemsize for step in strides]
    return as_strided(array.view(f"V{array.itemsize}"), shape, steps).view(array.dtype)
