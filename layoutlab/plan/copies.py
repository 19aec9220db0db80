"""A copy: what every strategy and every target ends in."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.reasons import Reason
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.strided import Strided, is_dense

_TURNS = {"before": 0, "in": 1, "inside": 1, "after": 2}


@dataclass(frozen=True)
class Copy:
    """The elements of `tensor` written again, from order `source` to order `goal`.

    `goal` counts the axes of `goal_tensor`. That is `tensor` itself, except for a reshape whose result's order cannot
    be told in its operand's axes.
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
    """A key to sort copies by."""
    places = graph.places
    return lambda copy: (places.get(copy.at, -1), _TURNS[copy.where], copy.slot or 0, copy.tensor, copy.is_needed)


def by_tensor(copies: Iterable[Copy]) -> dict[str, tuple[Copy, ...]]:
    found: dict[str, tuple[Copy, ...]] = {}
    for copy in copies:
        found[copy.tensor] = (*found.get(copy.tensor, ()), copy)
    return found


def copy_bytes(graph: TypedGraph, tensor: str, trips: int | None) -> int | None:
    """What copying the tensor moves. Unknown trips count once."""
    size = graph.bytes[tensor]
    return None if size is None else size * (1 if trips is None else trips)


def what_moves(graph: TypedGraph, copy: Copy, held: Strided | None) -> str:
    """For a copy whose two orders are spelled alike. `held` are its tensor's strides, where they are known."""
    node = graph.nodes.get(copy.at)
    if node is not None and copy.where == "in" and graph.axes[copy.at].family == "transpose":
        labels = graph.axes[copy.at]
        if labels.reads[0] != labels.writes[0]:
            return "with its axes permuted"
    if held is not None and not is_dense(held):
        return "with its gaps closed"
    return "regrouped for the kernel" if copy.where == "inside" else "written again as it lies"
