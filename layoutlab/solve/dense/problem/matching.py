"""Matching a target's pattern against the labelled axes of some tensors, which gives their choices."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from layoutlab.graph.signature import Labels
from layoutlab.solve.dense.problem.choices import Choices, Segment
from layoutlab.targets.patterns import REST, Part, Pattern
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.tiles import tiling_of

_Roles: TypeAlias = tuple[tuple[str, Labels], ...]


class Member(NamedTuple):
    """One tensor of a variable. `stated` is its essential order in the file."""

    labels: Labels
    essential: DimOrder
    stated: DimOrder
    costly: bool
    is_written: bool


@lru_cache(maxsize=4096)
def choices_for(
    members: tuple[Member, ...], roles: _Roles, pattern: Pattern, keeps_blocks: bool, is_view: bool
) -> Choices:
    """The orders that these tensors may take together under a pattern.

    It is cached, so that the blocks of a model share their choices and all that has been worked out about them.
    """
    labels = _in_order(members, [member.stated for member in members])
    ports = []
    for member in members:
        port: dict[int, DimOrder] = {}
        for axis in member.essential:
            number = labels.index(member.labels[axis])
            port[number] = (*port.get(number, ()), axis)
        ports.append(port)
    logical = tuple(map(labels.index, _in_order(members, [member.essential for member in members])))
    alternatives = tuple(
        _segments(parts, dict(roles), labels) if parts else (Segment(logical, any_order=False),)
        for parts in pattern.alternatives
    )
    block_labels = _block_labels(members, is_view) if keeps_blocks else ()
    costly = tuple(member.costly for member in members)
    choices = Choices(len(labels), tuple(ports), costly, alternatives, (), block_labels)
    stated = tuple(member.stated for member in members)
    return replace(choices, also=stated) if any(map(tiling_of, stated)) and choices.fit(*enumerate(stated)) else choices


def _block_labels(members: Sequence[Member], is_view: bool) -> tuple[dict[int, str], ...]:
    """For each tensor, the labels of the axes through which a block can pass.

    A block passes between single axes of one label, but not to one that is broadcast. A view must keep it whole.
    """
    found = [
        {
            axis: f"{label}/{axis in member.essential}"
            for axis, label in enumerate(member.labels)
            if member.labels.count(label) == 1
        }
        for member in members
    ]
    everywhere = set.intersection(*(set(labels.values()) for labels in found))
    return tuple({a: label for a, label in labels.items() if label in everywhere or not is_view} for labels in found)


def _in_order(members: Sequence[Member], orders: Sequence[DimOrder]) -> list[str]:
    """The result's labels, with each other label put after its neighbour in the operand that has it."""
    labels: list[str] = []
    for member, order in sorted(zip(members, orders, strict=True), key=lambda pair: not pair[0].is_written):
        position = 0
        for label in (member.labels[axis] for axis in order):
            if label not in labels:
                labels.insert(position, label)
            position = labels.index(label) + 1
    return labels


def _segments(parts: Sequence[Part], roles: dict[str, Labels], labels: list[str]) -> tuple[Segment, ...]:
    segments, unnamed = [], set(labels)
    for part in parts:
        own = [label for label in roles.get(part.role, ()) if label in unnamed]
        unnamed.difference_update(own)
        if own or part.role == REST:
            segments.append(Segment(tuple(map(labels.index, own)) or None, part.any_order))
    return tuple(segments)
