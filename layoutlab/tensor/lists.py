"""What is known of a list of tensors, such as ONNX's sequence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import UNNAMED, TensorType

MOST_ITEMS = 256  # a longer list is known only by what its items have in common


class Cut(NamedTuple):
    """The items are the pieces of an axis that was `whole` long. All but the last are `step` long, if that is known."""

    axis: int
    whole: Size
    step: Size | None


class Growth(NamedTuple):
    """A list is `added` longer than the loop's `parameter` was when this trip began."""

    parameter: str
    added: Size


@dataclass(frozen=True)
class TensorList:
    """A list of tensors, as a type's `foreign`. None means unknown, but a list with no `element` is empty.

    `element` is true of every item, and has `UNNAMED` where they may differ.
    """

    element: TensorType | None
    count: Size | None = None
    items: tuple[TensorType, ...] | None = None
    cut: Cut | None = None
    growth: Growth | None = None

    @classmethod
    def of(cls, items: Sequence[TensorType]) -> TensorList:
        plain = tuple(TensorType(item.shape, item.dtype) for item in items)
        element = reduce(common_element, plain, None)
        return cls(element, len(plain), plain if len(plain) <= MOST_ITEMS else None)

    def longer_by(self, added: Size) -> TensorList:
        """With items added or taken away at unknown places."""
        growth = self.growth and self.growth._replace(added=self.growth.added + added)
        return TensorList(self.element, None if self.count is None else self.count + added, growth=growth)

    def or_else(self, other: TensorList) -> TensorList:
        """What is true of both lists."""
        if self == other:
            return self
        count = self.count if self.count == other.count else None
        growth = self.growth if self.growth == other.growth else None
        return TensorList(common_element(self.element, other.element), count, growth=growth)


def common_element(left: TensorType | None, right: TensorType | None) -> TensorType | None:
    if left is None or right is None:
        return left or right
    shape = None
    if left.shape is not None and right.shape is not None and len(left.shape) == len(right.shape):
        shape = tuple(a if a == b else UNNAMED for a, b in zip(left.shape, right.shape, strict=True))
    return TensorType(shape, left.dtype or right.dtype)
