"""What a fix puts in the place of some nodes: a tree of ATen calls, whose leaves are operands of those nodes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import prod
from typing import Any, TypeAlias

Shape: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class Read:
    """The `tensor` that a node reads at a slot. Shapes here are at the example sizes."""

    node: str
    slot: int
    tensor: str
    shape: Shape


@dataclass(frozen=True, eq=False)
class Call:
    """A call such as `unsqueeze.default`, with its arguments by the names in its schema. None of them is dynamic."""

    op: str
    arguments: Mapping[str, Any]
    shape: Shape

    @property
    def kernel(self) -> str:
        return self.op.partition(".")[0]


Value: TypeAlias = Read | Call


def map_values(argument: Any, function: Callable[[Value], Any]) -> Any:
    """Apply a function to each tensor in an argument."""
    if isinstance(argument, tuple):
        return tuple(map_values(each, function) for each in argument)
    return function(argument) if isinstance(argument, Read | Call) else argument


def call(op: str, shape: Shape, /, **arguments: Any) -> Call:
    return Call(op, {name: each for name, each in arguments.items() if each is not None}, shape)


def unsqueeze(value: Value, axis: int) -> Call:
    return call("unsqueeze.default", (*value.shape[:axis], 1, *value.shape[axis:]), self=value, dim=axis)


def squeeze(value: Value, axis: int) -> Call:
    return call("squeeze.dim", (*value.shape[:axis], *value.shape[axis + 1 :]), self=value, dim=axis)


def permute(value: Value, order: tuple[int, ...]) -> Call:
    shape, moved = tuple(value.shape[axis] for axis in order), [i for i, axis in enumerate(order) if i != axis]
    if len(moved) == 2:
        return call("transpose.int", shape, self=value, dim0=moved[0], dim1=moved[1])
    return call("permute.default", shape, self=value, dims=order)


def flatten(value: Value, first: int, last: int) -> Call:
    shape = (*value.shape[:first], prod(value.shape[first : last + 1]), *value.shape[last + 1 :])
    return call("flatten.using_ints", shape, self=value, start_dim=first, end_dim=last)


def unflatten(value: Value, axis: int, sizes: Shape) -> Call:
    """Split an axis. One of the sizes is -1, so that the axis may be dynamic."""
    parts = (value.shape[axis] // -prod(sizes) if size == -1 else size for size in sizes)
    shape = (*value.shape[:axis], *parts, *value.shape[axis + 1 :])
    return call("unflatten.int", shape, self=value, dim=axis, sizes=sizes)
