"""The layouts that a group of tensors may take together.

Labels are numbered in the file's order. A choice is one order of the labels that fits the target's pattern; each
tensor's essential dim order follows from it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple, TypeAlias

from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.tiles import Tiling, tiled, tiling_of

Option: TypeAlias = tuple[DimOrder, ...]  # an order for each port
PortOrder: TypeAlias = tuple[int, DimOrder]  # a port, and the order wanted there
_MOST_LISTED = 720


class Segment(NamedTuple):
    """A run of labels in a pattern. None stands for any run of those that no segment names."""

    labels: tuple[int, ...] | None
    any_order: bool = True


@dataclass(frozen=True, eq=False)
class Choices:
    """The domain of one variable: the options that it may take.

    `ports` gives each tensor's axes by label. Only `costly` ports can cause a copy.

    `block_labels` has, for each port, the labels of the axes through which a block passes; None if all ports have the
    same axes. `also` is one more option, which the patterns need not allow. `given` is a port without labels, which has
    one order whatever the others have.
    """

    label_count: int
    ports: tuple[dict[int, DimOrder], ...]
    costly: tuple[bool, ...]
    alternatives: tuple[tuple[Segment, ...], ...]
    required: tuple[PortOrder, ...] = ()
    block_labels: tuple[dict[int, str], ...] | None = ()
    also: Option | None = None
    given: PortOrder | None = None
    _fits: dict[tuple[PortOrder, ...], Option | None] = field(default_factory=dict, init=False, repr=False)

    def fit(self, *constraints: PortOrder) -> Option | None:
        """The option nearest to the file's that has all these orders; None if there is none."""
        if constraints not in self._fits:
            self._fits[constraints] = self._fit(constraints)
        return self._fits[constraints]

    def _fit(self, constraints: tuple[PortOrder, ...]) -> Option | None:
        every = (*self.required, *constraints)
        if self.also is not None and all(self.also[port] == order for port, order in every):
            return self.also
        if self.given is not None:
            if any(port == self.given[0] and order != self.given[1] for port, order in constraints):
                return None
            constraints = tuple(constraint for constraint in constraints if constraint != self.given)
            every = (*self.required, *constraints)
        firsts = [order for segments in self.alternatives for order in islice(self._orders(segments, constraints), 1)]
        blocked = [constraint for constraint in every if tiling_of(constraint[1])]
        if not firsts or not blocked:
            return self._option(min(firsts)) if firsts else None
        options = (self._with_blocks(self._option(min(firsts)), *constraint) for constraint in blocked)
        return next((option for option in options if all(option[port] == order for port, order in every)), None)

    def _with_blocks(self, option: Option, port: int, order: DimOrder) -> Option:
        if self.block_labels is None:
            return tuple(tiled(own, tiling_of(order)) for own in option)
        if not self.block_labels:
            return option
        blocks = [(self.block_labels[port].get(axis), size) for axis, size in tiling_of(order).blocks]
        axes = [{label: axis for axis, label in labels.items()} for labels in self.block_labels]
        tilings = (Tiling(blocks=tuple((own[label], size) for label, size in blocks if label in own)) for own in axes)
        return tuple(map(tiled, option, tilings))

    @cached_property
    def default(self) -> Option:
        option = self.fit()
        assert option is not None, "choices without an option are refused when they are built"
        return option

    @cached_property
    def options(self) -> tuple[Option, ...] | None:
        """All options that differ in a costly port, the default first; None if there are too many to list."""
        found = {self._costly_part(self.default): self.default}
        for segments in self.alternatives:
            orders = list(islice(self._orders(segments, ()), _MOST_LISTED + 1))
            if len(orders) > _MOST_LISTED:
                return None
            for option in (self._required_blocks(self._option(order)) for order in orders):
                found.setdefault(self._costly_part(option), option)
        return tuple(found.values())

    @cached_property
    def is_transparent(self) -> bool:
        """Whether every order of any one costly port is allowed, and decides all the others."""
        ports = [port for port, costly in zip(self.ports, self.costly, strict=True) if costly]
        return (
            not self.required
            and self.also is None
            and any(segments and all(segment.labels is None for segment in segments) for segments in self.alternatives)
            and all(port.keys() == ports[0].keys() and all(len(axes) == 1 for axes in port.values()) for port in ports)
        )

    @property
    def regroups_every_port(self) -> bool:
        """Whether every port has a group of several axes, as in a reshape that both merges and splits."""
        return all(any(len(axes) > 1 for axes in port.values()) for port in self.ports)

    @cached_property
    def is_fixed(self) -> bool:
        return not any(self.costly) or (not self.is_transparent and len(self.options or ()) == 1)

    @cached_property
    def is_demanding(self) -> bool:
        """Whether there is an order that it does not take."""
        has_groups = any(len(axes) > 1 for port in self.ports for axes in port.values())
        is_open = any(segments and not any(segment.labels for segment in segments) for segments in self.alternatives)
        return self.is_fixed or bool(self.required) or has_groups or not is_open

    def _required_blocks(self, option: Option) -> Option:
        blocked = next((constraint for constraint in self.required if tiling_of(constraint[1])), None)
        return option if blocked is None else self._with_blocks(option, *blocked)

    def _costly_part(self, option: Option) -> Option:
        return tuple(order for order, costly in zip(option, self.costly, strict=True) if costly)

    def _option(self, order: Sequence[int]) -> Option:
        option = [tuple(axis for label in order for axis in port.get(label, ())) for port in self.ports]
        if self.given is not None:
            option[self.given[0]] = self.given[1]
        return tuple(option)

    def first_order(self, chains: Sequence[Sequence[int]]) -> tuple[int, ...] | None:
        """The order of all labels that is nearest to the file's, and has the labels of each chain in turn."""
        firsts = (order for segments in self.alternatives for order in islice(self._following(segments, chains), 1))
        return min(firsts, default=None)

    def _orders(self, segments: Sequence[Segment], constraints: Sequence[PortOrder]) -> Iterator[tuple[int, ...]]:
        chains = []
        for port, order in (*self.required, *constraints):
            chain = label_order(self.ports[port], order)
            if chain is None:
                return iter(())
            chains.append(chain)
        return self._following(segments, chains)

    def _following(self, segments: Sequence[Segment], chains: Sequence[Sequence[int]]) -> Iterator[tuple[int, ...]]:
        before: list[set[int]] = [set() for _ in range(self.label_count)]
        ordered = [segment.labels for segment in segments if segment.labels and not segment.any_order]
        for earlier, later in (pair for chain in (*ordered, *chains) for pair in pairwise(chain)):
            before[later].add(earlier)
        return _Search(segments, before).extend((), 0)


def label_order(port: dict[int, DimOrder], order: DimOrder) -> tuple[int, ...] | None:
    """The labels as they lie in memory; None if the order breaks up or shuffles a group of axes."""
    by_first = {axes[0]: label for label, axes in port.items()}
    labels = tuple(by_first[axis] for axis in order if axis in by_first)
    whole = len(labels) == len(port) and tuple(axis for label in labels for axis in port[label]) == tuple(order)
    return labels if whole else None


class _Search:
    """A search for label orders that fit the segments and put each label after its predecessors, in ascending order."""

    def __init__(self, segments: Sequence[Segment], before: Sequence[set[int]]) -> None:
        self._segments, self._before = segments, before
        self._named = {label for segment in segments for label in segment.labels or ()}
        self._dead_ends: set[tuple[frozenset[int], int]] = set()

    def extend(self, placed: tuple[int, ...], segment: int) -> Iterator[tuple[int, ...]]:
        done = frozenset(placed)
        if len(placed) == len(self._before):
            yield placed
        elif (done, segment) not in self._dead_ends:
            is_dead = True
            for label, predecessors in enumerate(self._before):
                home = None if label in done or not predecessors <= done else self._home(label, segment, done)
                for order in () if home is None else self.extend((*placed, label), home):
                    is_dead = False
                    yield order
            if is_dead:
                self._dead_ends.add((done, segment))

    def _home(self, label: int, start: int, done: frozenset[int]) -> int | None:
        """The first segment from `start` on that takes the label, unless an unfinished one stands in the way."""
        for index in range(start, len(self._segments)):
            members = self._segments[index].labels
            if label in members if members is not None else label not in self._named:
                return index
            if members is not None and not done.issuperset(members):
                return None
        return None
