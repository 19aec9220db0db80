"""Showing how one tensor lies in memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from layoutlab.api.plan import Plan
from layoutlab.plan.pins import pinned_tensor
from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor.arrays import fields_of, storage_length
from layoutlab.tensor.layout import Layout
from layoutlab.tensor.spelling import AxisNames, conventional_names
from layoutlab.tensor.strided import Strided
from layoutlab.view.explorer.memory import memory_spec, planned_spec

if TYPE_CHECKING:
    from layoutlab.view.hosts.memory_widget import MemoryWidget

_MOST_CACHE_LINES = 999


def memory(
    subject: object, tensor: str | None = None, *, axes: str | None = None, cache_lines: int | None = None
) -> MemoryWidget:
    """A notebook widget that links a tensor's elements to their places in memory, and can slice and tile it.

    Args:
        subject: A `Layout`, a `Strided`, a live array, a list of those such as the pieces of a split, or a plan.
        tensor: With a plan, the name of one of its tensors.
        axes: A letter for each axis of the shape, such as `"NCHW"`. An array does not know what its axes mean.
        cache_lines: Open on a walk through a modelled cache that holds this many lines.
    """
    from layoutlab.view.hosts.memory_widget import MemoryWidget

    if cache_lines is not None and (type(cache_lines) is not int or not 1 <= cache_lines <= _MOST_CACHE_LINES):
        raise LayoutLabError(f"`cache_lines` is a whole number from 1 to {_MOST_CACHE_LINES}, not {cache_lines!r}.")
    if isinstance(subject, Plan) != (tensor is not None):
        raise LayoutLabError("`memory` takes a layout or an array alone, or a plan and the name of a tensor.")
    if isinstance(subject, Plan):
        if axes is not None:
            raise LayoutLabError("A plan names its tensors' axes itself, so `axes` cannot be given with one.")
        result, name = subject._result, pinned_tensor(subject._result.graph, str(tensor))
        names = [
            each
            for each, piece in result.pieces.items()
            if name in result.pieces and piece.at == result.pieces[name].at
        ]
        specs = {each: spec for each in names or [name] if (spec := planned_spec(result, each))}
        if name not in specs:
            raise LayoutLabError(f"{name!r} is {result.graph.types[name]}, whose sizes are not all known.")
        return MemoryWidget(specs, name, cache_lines)
    if not isinstance(subject, list | tuple) or not subject or isinstance(subject[0], int | float):
        return MemoryWidget({"": _spec(subject, axes)}, "", cache_lines)
    # A `Strided` does not know its storage, so pieces are taken to share one that holds them all.
    extent = max((_end(each) for each in subject if isinstance(each, Strided)), default=0)
    pieces = {f"piece {n}": _spec(each, axes, extent) for n, each in enumerate(subject)}
    return MemoryWidget(pieces, "piece 0", cache_lines)


def _spec(subject: object, axes: str | None, extent: int = 0) -> dict[str, Any]:
    if isinstance(subject, Layout):
        rank = len(subject.shape)
        return memory_spec(subject.shape, subject._order, _names(axes, rank) if axes else conventional_names(rank))
    if isinstance(subject, Strided):
        names = _names(axes, len(subject.shape))
        return memory_spec(subject.shape, subject.dim_order(), names, subject.strides, subject.offset, extent)
    fields = fields_of(subject)
    names, extent = _names(axes, fields.ndim), storage_length(subject)
    return memory_spec(
        fields.shape, fields.dim_order, names, fields.strides, fields.elem_offset, extent, str(fields.dtype)
    )


def _names(axes: str | None, rank: int) -> AxisNames:
    if axes is None:
        return (None,) * rank
    if not isinstance(axes, str) or not axes.isalpha() or not len(axes) == len(set(axes)) == rank:
        raise LayoutLabError(f"`axes` takes a different letter for each of the {rank} axes; {axes!r} will not do.")
    return tuple(axes)


def _end(view: Strided) -> int:
    """The offset just past a view's last element."""
    steps = zip(view.shape, view.strides, strict=True)
    return view.offset + 1 + sum(max(stride * (size - 1), 0) for size, stride in steps)
