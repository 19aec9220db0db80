"""What is known of a list of tensors, such as ONNX's sequence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

from layoutlab.tensor.orders import Shape
from layoutlab.tensor.sizes import Size, total
from layoutlab.tensor.types import UNNAMED, TensorType

MOST_ITEMS = 256  # a longer list is known only by what its items have in common


class Cut(NamedTuple):
    """A list whose items are the pieces of an axis that was `whole` long.

    All but the last are `step` long, if known.
    """

    axis: int
    whole: Size
    step: Size | None


class Growth(NamedTuple):
    """The length of a list in a loop: `added` more than the loop's `parameter` had when this trip began.

    `totals` are those of the added items, as in `TensorList`.
    """

    parameter: str
    added: Size
    totals: Shape | None = ()


@dataclass(frozen=True)
class TensorList:
    """A list of tensors, as a type's `foreign`. None means unknown, but a list with no `element` is empty.

    `element` is true of every item, and has `UNNAMED` where they may differ. `totals` has the sum of the items' sizes
    on each axis, and is empty if there is no item.
    """

    element: TensorType | None
    count: Size | None = None
    items: tuple[TensorType, ...] | None = None
    cut: Cut | None = None
    growth: Growth | None = None
    totals: Shape | None = None

    @classmethod
    def of(cls, items: Sequence[TensorType]) -> TensorList:
        plain = tuple(TensorType(item.shape, item.dtype, item.content) for item in items)
        element = reduce(common_element, plain, None)
        totals = _summed(*(item.shape or None for item in plain))
        return cls(element, len(plain), plain if len(plain) <= MOST_ITEMS else None, totals=totals)

    def longer_by(self, added: Size, totals: Shape | None = None) -> TensorList:
        """The list with items added or taken away at unknown places. `totals` are those of the added ones."""
        growth = self.growth
        growth = growth and Growth(growth.parameter, growth.added + added, _summed(growth.totals, totals))
        count = None if self.count is None else self.count + added
        return TensorList(self.element, count, growth=growth, totals=_summed(self.totals, totals))

    def or_else(self, other: TensorList) -> TensorList:
        """The most that is known of a list that is either this one or the other."""
        if self == other:  # types compare equal whatever their values
            return self if self is other else self.without_values()
        count = self.count if self.count == other.count else None
        mine, theirs, growth = self.growth, other.growth, None
        if mine and theirs and mine[:2] == theirs[:2]:
            growth = mine if mine == theirs else mine._replace(totals=None)
        totals = self.totals if self.totals == other.totals else None
        return TensorList(common_element(self.element, other.element), count, growth=growth, totals=totals)

    def without_values(self) -> TensorList:
        """The list with only its items' shapes and dtypes."""
        return replace(self, items=self.items and tuple(TensorType(item.shape, item.dtype) for item in self.items))


def _summed(*shapes: Shape | None) -> Shape | None:
    filled = [shape for shape in shapes if shape]
    if None in shapes or len({len(shape) for shape in filled}) > 1:
        return None
    return tuple(map(total, zip(*filled, strict=True)))


def common_element(left: TensorType | None, right: TensorType | None) -> TensorType | None:
    if left is None or right is None:
        only = left or right
        return only and TensorType(only.shape, only.dtype)
    shape = None
    if left.shape is not None and right.shape is not None and len(left.shape) == len(right.shape):
        shape = tuple(a if a == b else UNNAMED for a, b in zip(left.shape, right.shape, strict=True))
    return TensorType(shape, left.dtype or right.dtype)
