"""What a strategy found, as the value that every view reads."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

from layoutlab.fixes.catalogue import fixes_in
from layoutlab.fixes.fix import Fix, FixKey
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import Problem, TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import Copy, PatchedCopies, by_tensor, total_bytes
from layoutlab.plan.edits import Conversion, Edits
from layoutlab.plan.orders import Storage, storage_of
from layoutlab.plan.pins import PinKey, Pins
from layoutlab.plan.reasons import Explanation, Reason
from layoutlab.plan.request import Request
from layoutlab.plan.splits import Piece, replayed_pieces
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder, strides_of
from layoutlab.tensor.strided import Strided
from layoutlab.tensor.tiles import padded_bytes, tiling_of


@dataclass(frozen=True)
class Bound:
    """A cost below which no plan lies: none at all if `over_all_orders`, else none among the candidate orders."""

    cost: int = 0
    over_all_orders: bool = True
    timed_out: bool = False


class Held(NamedTuple):
    """Things of one kind whose layouts the strategy was not free to choose.

    `inputs` and `outputs` name tensors, and `unmodelled` nodes. `kernels` are the nodes that keep the layouts that
    they were compiled with, or that are held to the target's usual ones until a pin sets others.
    """

    kind: Literal["pins", "inputs", "outputs", "kernels", "unmodelled"]
    names: tuple[PinKey, ...]


class Explainer(Protocol):
    """The source of one result's reasons."""

    def layout(self, tensor: str) -> Reason: ...

    def copy(self, copy: Copy) -> Reason: ...

    def steps(self) -> Iterable[Explanation]: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """The answer to a request. `cost` is under the cost model that it was solved with.

    `changes` are the pins that a replay's strategy added itself, `removed` the nodes that it left out, and `fixed`
    the fixes that it made. The copies that a fix still makes count as those of its last node.

    A result with a `base`, the same request's without pins, holds its assignment, padding and copies as patches of
    that one's. `plan/delta.py` reads those.

    `observed_in` names the real runtime whose copies these are, if they are not modelled. `notes` are its back end's.
    """

    graph: TypedGraph
    request: Request
    assignment: Assignment
    cost: int
    explainer_type: Callable[[Any], Explainer]
    copies: Sequence[Copy]
    problems: tuple[Problem, ...]
    unmodelled: frozenset[str]
    bound: Bound = Bound()
    weight_copies: tuple[Copy, ...] = ()
    changes: Pins = field(default_factory=dict)
    removed: tuple[str, ...] = ()
    fixed: tuple[FixKey, ...] = ()
    conversions: Mapping[PinKey, Conversion] = field(default_factory=dict)  # of pins and changes, in running order
    doubts: Mapping[str, str] = field(default_factory=dict)  # by node: why the prediction is unsure
    padding: Mapping[str, int] = field(default_factory=dict)  # by tensor: the bytes that tiles or blocks add
    strided_tensors: Mapping[str, StridedTensor] = field(default_factory=dict)  # where strides were replayed
    base: "Result | None" = None
    observed_in: str | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        assert self.base is None or self.copies is self.base.copies or isinstance(self.copies, PatchedCopies)

    @property
    def for_writing(self) -> "Result":
        """The plan to give to a writer, which is this one unless a back end says otherwise."""
        return self

    @property
    def target(self) -> Target:
        return self.request.target

    @property
    def strategy(self) -> str:
        return self.request.strategy

    @cached_property
    def pins(self) -> Pins:
        return self.request.pins

    @property
    def edits(self) -> Edits:
        return Edits(self.changes, frozenset(self.removed), frozenset(self.fixed))

    @property
    def fixes(self) -> list[Fix]:
        return [fixes_in(self.graph)[key] for key in self.fixed]

    @property
    def layouts(self) -> Mapping[str, DimOrder]:
        return self.assignment.layouts

    @property
    def reads(self) -> Mapping[tuple[str, int], DimOrder]:
        return self.assignment.reads

    def explainer(self) -> Explainer:
        return self.explainer_type(self)

    @cached_property
    def copies_by_tensor(self) -> Mapping[str, tuple[Copy, ...]]:
        if isinstance(self.copies, PatchedCopies):
            return self.copies.by_tensor
        return self.base.copies_by_tensor if self.base else by_tensor(self.copies)

    def _summed(self, amount: Callable[[Copy], int]) -> int:
        if amount not in self._sums:
            total = self.base._summed(amount) if self.base else sum(map(amount, self.copies))
            if self.base and isinstance(self.copies, PatchedCopies):
                total += sum(map(amount, self.copies.added)) - sum(map(amount, self.copies.removed))
            self._sums[amount] = total
        return self._sums[amount]

    @cached_property
    def _sums(self) -> dict[Callable[[Copy], int], int]:
        return {}

    @property
    def copy_bytes(self) -> int:
        return self._summed(_known_bytes)

    @cached_property
    def all_copies(self) -> Sequence[Copy]:
        return (*self.copies, *self.weight_copies) if self.weight_copies else self.copies

    @cached_property
    def moved_bytes(self) -> int:
        return self.copy_bytes + total_bytes(self.weight_copies)

    @cached_property
    def padding_bytes(self) -> int:
        return sum(self.padding.values()) + self._summed(_padding)

    @property
    def is_partly_unknown(self) -> bool:
        """Whether the cost is only a floor: a copy's size or its trips are unknown."""
        return self.unknown_copy_count > 0

    @property
    def unknown_copy_count(self) -> int:
        return self._summed(_is_unknown)

    @property
    def fails(self) -> bool:
        """Whether its layouts keep the model from running correctly."""
        return len(self.problems) > len(self.graph.problems)

    @property
    def is_optimal(self) -> bool:
        if self.observed_in is not None:
            return False
        return self.cost == self.bound.cost and not self.fails and (self.strategy == "optimal" or not self.copies)

    @cached_property
    def held_fixed(self) -> tuple[Held, ...]:
        """What the strategy could not choose. A proof covers only the plans that leave all this as it is."""
        unmodelled = tuple(node.name for node in self.graph.in_order(self.unmodelled))
        found = Held("pins", tuple(self.pins)), *self._held_by_target(), Held("unmodelled", unmodelled)
        return tuple(held for held in found if held.names)

    def _held_by_target(self) -> list[Held]:
        return []

    @cached_property
    def pieces(self) -> Mapping[str, Piece]:
        return {piece.tensor: piece for piece in replayed_pieces(self.graph, self.strided_tensors)}

    def storage_name(self, tensor: str) -> str | None:
        """The tensor whose memory it lies in; None on a target that says nothing of that."""
        return self.strided_tensors[tensor].storage if tensor in self.strided_tensors else None

    def dim_order(self, tensor: str) -> DimOrder | None:
        """The full dim order of a tensor; None if its rank is unknown."""
        if tensor in self.strided_tensors:
            return self.strided_tensors[tensor].stated_order or self.strided_tensors[tensor].dim_order()
        return self.full_order(tensor, self.layouts[tensor]) if tensor in self.layouts else None

    def full_order(self, tensor: str, order: DimOrder) -> DimOrder:
        """An essential order with its tiles, and the axes of size 1 put back: where a pin or the file has them."""
        known, type_ = self._pinned_orders if tensor in self.pins else self._full_orders, self.graph.types[tensor]
        is_stated = tensor in self.pins or tensor in self.graph.program.dim_orders
        if not is_stated and len(order) == len(type_.shape or ()) and not self.request.target.tiler.retiles:
            return order  # it lacks no axis, and no tile is added
        key = (tensor, order) if is_stated else (type_.shape, type_.dtype, order)
        if (whole := known.get(key)) is None:
            whole = known[key] = self.storage(tensor).layout(order)
        return whole

    @cached_property
    def _full_orders(self) -> dict[Hashable, DimOrder]:
        return _shared_full_orders(self.graph, self.target)

    @cached_property
    def _pinned_orders(self) -> dict[Hashable, DimOrder]:
        return {}

    def storage(self, tensor: str) -> Storage:
        return storage_of(self.graph, self.target, self.pins, tensor)

    def padded_bytes(self, tensor: str) -> int | None:
        order, shape = self.dim_order(tensor), self.graph.shapes[tensor]
        if order is None or shape is None or not tiling_of(order):
            return self.graph.bytes[tensor]
        return padded_bytes(shape, order, self.graph.types[tensor].dtype)

    def strided(self, tensor: str) -> Strided | None:
        """The tensor at the example sizes; None if a size is unknown, or if tiles leave it no strides."""
        shape, order = self.graph.shapes[tensor], self.dim_order(tensor)
        if shape is None or order is None or tiling_of(order).cuts_axes:
            return None
        return self.strided_tensors.get(tensor) or Strided(shape, strides_of(order, shape))


def _known_bytes(copy: Copy) -> int:
    return copy.bytes or 0


def _padding(copy: Copy) -> int:
    return copy.padding


def _is_unknown(copy: Copy) -> bool:
    return copy.bytes is None or copy.trips is None


@per_graph
def _shared_full_orders(graph: TypedGraph, target: Target) -> dict[Hashable, DimOrder]:
    """The cache of `full_order` for tensors without a pin, which all plans of a graph on a target share."""
    return {}
