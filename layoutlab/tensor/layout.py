"""The public value for a dense layout."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor import orders, tiles
from layoutlab.tensor.reshaping import reshape_groups, reshaped
from layoutlab.tensor.spelling import Spelling, exactly, parse_order


@dataclass(frozen=True, init=False, repr=False)
class Layout:
    """A shape and the order in which its axes lie in memory, outermost first.

    >>> Layout((2, 3, 4, 5), "NHWC").strides
    (60, 1, 15, 3)
    >>> Layout((3, 5), "{1,0:T(8,128)}").padded_axes
    {0: 8, 1: 128}
    """

    shape: tuple[int, ...]
    dim_order: tuple[int, ...]
    _order: tuple[int, ...]  # with its tiles or blocks

    def __init__(self, shape: Sequence[int], dim_order: Spelling = "contiguous") -> None:
        if not all(hasattr(size, "__index__") and size >= 0 for size in shape):
            raise LayoutLabError(f"{shape!r} is no shape: sizes are whole numbers, 0 or more.")
        object.__setattr__(self, "shape", tuple(map(int, shape)))
        object.__setattr__(self, "_order", parse_order(dim_order, (None,) * len(shape)))
        object.__setattr__(self, "dim_order", tuple(self._order))

    def __repr__(self) -> str:
        return f"Layout({self.shape}, {exactly(self._order)!r})"

    @classmethod
    def from_strides(cls, shape: Sequence[int], strides: Sequence[int]) -> Layout:
        """The layout with these strides, which count elements and must leave no gap or overlap."""
        if len(shape) != len(strides):
            raise LayoutLabError(f"Shape {tuple(shape)} needs {len(shape)} strides, not {len(strides)}.")
        layout = cls(shape, orders.order_of(strides, shape))
        if any(layout.strides[axis] != strides[axis] for axis in orders.essential_axes(shape)):
            raise LayoutLabError(f"Strides {tuple(strides)} leave gaps or overlaps in shape {tuple(shape)}.")
        return layout

    @property
    def strides(self) -> tuple[int, ...]:
        """The step in memory along each axis, in elements."""
        self._require_plain("strides")
        return orders.strides_of(self.dim_order, self.shape)

    @property
    def padded_size(self) -> int:
        """The elements that its buffer has room for."""
        return tiles.padded_count(self.shape, self._order)

    @property
    def padded_axes(self) -> dict[int, int]:
        """The axes that tiles or blocks lengthen, with their new sizes."""
        padded = tiles.padded_shape(self.shape, self._order)
        return {axis: size for axis, size in enumerate(padded) if size != self.shape[axis]}

    def offset(self, index: Sequence[int]) -> int:
        """Where an element lies, counted in elements."""
        if len(index) != len(self.shape) or not all(0 <= i < size for i, size in zip(index, self.shape, strict=True)):
            raise LayoutLabError(f"{tuple(index)} is no index into shape {self.shape}.")
        return tiles.offset_of(index, self.shape, self._order)

    @property
    def memory_formats(self) -> tuple[str, ...]:
        """PyTorch's names for these bytes. There can be two when axes have size 1."""
        names = ["contiguous_format", *{4: ["channels_last"], 5: ["channels_last_3d"]}.get(len(self.shape), [])]
        return tuple(name for name in names if self.is_equivalent(name))

    def is_equivalent(self, dim_order: Spelling) -> bool:
        """Whether that order puts every element at the same address."""
        other = Layout(self.shape, dim_order)._order
        is_alike = orders.essential(other, self.shape) == orders.essential(self.dim_order, self.shape)
        return is_alike and (0 in self.shape or tiles.same_addresses(self.shape, other, self.shape, self._order))

    def equivalent_orders(self) -> list[tuple[int, ...]]:
        """Every dim order that describes the same bytes, sorted."""
        self._require_plain("list of equivalent orders")
        return list(orders.equivalent_orders(self.dim_order, self.shape))

    def transpose(self, permutation: Sequence[int]) -> Layout:
        """The transposed view. A transpose is free exactly when its result may have this layout."""
        self._require_plain("transposed view")
        axes = parse_order(permutation, (None,) * len(self.shape))
        return Layout([self.shape[axis] for axis in axes], orders.transposed(self.dim_order, axes))

    def reshape(self, shape: Sequence[int]) -> Layout | None:
        """The reshaped view; None if no dense layout of that shape has the same addresses."""
        self._require_plain("reshaped view")
        if prod(Layout(shape).shape) != prod(self.shape):
            raise LayoutLabError(f"Shapes {self.shape} and {tuple(shape)} hold different numbers of elements.")
        order = reshaped(orders.essential(self.dim_order, self.shape), reshape_groups(self.shape, shape))
        return None if order is None else Layout(shape, orders.completed(order, len(shape)))

    def _require_plain(self, what: str) -> None:
        if tiles.tiling_of(self._order).cuts_axes:
            raise LayoutLabError(f"{self} has tiles or blocks, and so no {what}. Use offset(index).")
