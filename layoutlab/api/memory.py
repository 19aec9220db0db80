"""Showing how one tensor lies in memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from layoutlab.api.plan import Plan
from layoutlab.plan.pins import pinned_tensor
from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor.arrays import fields_of
from layoutlab.tensor.layout import Layout
from layoutlab.tensor.spelling import conventional_names
from layoutlab.tensor.strided import Strided
from layoutlab.view.explorer.memory import memory_spec, planned_spec

if TYPE_CHECKING:
    from layoutlab.view.hosts.widget import MemoryWidget


def memory(subject: object, tensor: str | None = None) -> MemoryWidget:
    """A notebook widget that links a tensor's elements to their places in memory.

    Args:
        subject: A `Layout`, a `Strided`, a live array, a list of those such as the pieces of a split, or a plan.
        tensor: With a plan, the name of one of its tensors.
    """
    from layoutlab.view.hosts.widget import MemoryWidget

    if isinstance(subject, Plan) != (tensor is not None):
        raise LayoutLabError("`memory` takes a layout or an array alone, or a plan and the name of a tensor.")
    if isinstance(subject, Plan):
        result, name = subject._result, pinned_tensor(subject._result.graph, str(tensor))
        names = [
            each
            for each, piece in result.pieces.items()
            if name in result.pieces and piece.at == result.pieces[name].at
        ]
        specs = {each: spec for each in names or [name] if (spec := planned_spec(result, each))}
        if name not in specs:
            raise LayoutLabError(f"{name!r} is {result.graph.types[name]}, whose sizes are not all known.")
        return MemoryWidget(specs, name)
    if not isinstance(subject, list | tuple) or not subject or isinstance(subject[0], int | float):
        return MemoryWidget({"": _spec(subject)}, "")
    pieces = [_spec(each) for each in subject]
    extent = max(map(_end, pieces))
    return MemoryWidget({f"piece {n}": spec | {"extent": extent} for n, spec in enumerate(pieces)}, "piece 0")


def _spec(subject: object) -> dict[str, Any]:
    if isinstance(subject, Layout):
        return memory_spec(subject.shape, subject._order, conventional_names(len(subject.shape)))
    if isinstance(subject, Strided):
        names = conventional_names(len(subject.shape))
        return memory_spec(subject.shape, subject.dim_order(), names, subject.strides, subject.offset)
    fields = fields_of(subject)
    names = conventional_names(fields.ndim)
    return memory_spec(
        fields.shape, fields.dim_order, names, fields.strides, fields.elem_offset, dtype=str(fields.dtype)
    )


def _end(spec: dict[str, Any]) -> int:
    """One past its last element, for a view; and for any other tensor, nothing."""
    steps = zip(spec["shape"], spec.get("strides", ()), strict=False)
    return int(spec.get("offset", 0) + 1 + sum(max(stride * (size - 1), 0) for size, stride in steps))
