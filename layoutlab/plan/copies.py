"""A copy, and the reason for it or for a layout: what every strategy and every target ends in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

from layoutlab.support.wording import printable
from layoutlab.tensor.orders import DimOrder


@dataclass(frozen=True)
class Copy:
    """`tensor` is written again from order `source` to order `goal`, which counts the axes of `goal_tensor`.

    That is `tensor` itself, except for a reshape whose result's order cannot be told in its operand's axes.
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
    reason: "Reason | None" = None  # a replay knows it as it goes; on a dense target it is traced when asked for
    fusion: str | None = None
    padding: int = 0  # bytes written besides the elements, over all trips

    @property
    def kind(self) -> str:
        return {"in": "explicit", "inside": "in-kernel"}.get(self.where, "inserted")


def total_bytes(copies: Sequence[Copy]) -> int:
    """The sum of the sizes that are known."""
    return sum(copy.bytes or 0 for copy in copies)


@dataclass(frozen=True)
class Cause:
    """One chain of decisions. `origin` is the node that it starts from, if any, and `nodes` are all along it.

    `boundary` is the graph input or output that it starts from instead.
    """

    text: str
    origin: str | None = None
    nodes: tuple[str, ...] = ()
    boundary: str | None = None


@dataclass(frozen=True)
class Reason:
    """A layout has one cause. A copy has the two that collided: what the tensor has, then what is needed."""

    headline: str
    causes: tuple[Cause, ...]

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return "\n  ".join(map(printable, [self.headline, *(cause.text for cause in self.causes)]))


class Explainer(Protocol):
    def layout(self, tensor: str) -> Reason: ...

    def copy(self, copy: Copy) -> Reason: ...
