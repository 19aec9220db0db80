"""Transposes and reshapes under a plan: dropped, turned into a Reshape, or left as the one Transpose that is needed."""

from collections.abc import Sequence
from functools import cmp_to_key
from itertools import accumulate, pairwise
from operator import mul
from typing import NamedTuple

import onnx

from layoutlab.graph.ir import Node
from layoutlab.plan.result import Result
from layoutlab.plan.views import view_groups
from layoutlab.tensor.orders import DimOrder, completed, essential
from layoutlab.tensor.reshaping import AxisGroup, reshaped
from layoutlab.tensor.sizes import Size, divide_exactly
from layoutlab.writers.onnx.emitter import Emitter
from layoutlab.writers.onnx.forms import Form, Forms


class _Refinement(NamedTuple):
    """A shape that splits into both sides of a reshape. Each side's axis is a run of its axes."""

    sizes: list[Size]
    before: dict[int, range]
    after: dict[int, range]


def write_view(result: Result, node: Node, proto: onnx.NodeProto, forms: Forms, into: Emitter) -> bool:
    """False for a node that can stay as it is, with its tensors' axes in their own order."""
    graph, operand, name = result.graph, node.operands[0] or "", node.results[0] or ""
    axes, shape = graph.axes[node.name], graph.types[name].shape or ()
    source = forms.lying(operand, result.assignment.reads.get((node.name, 0)))
    written, first = result.assignment.written[name], len(into.nodes)
    order = tuple(result.full_order(name, written))
    if axes.family == "transpose":
        lying = Form(source.name, tuple((axes.writes[0] or ()).index((axes.reads[0] or ())[a]) for a in source.order))
        if essential(lying.order, shape) == written:
            forms.define(name, lying, into)
            return True
        form = Form(forms.reorder(name, lying, order, forms.name_for(name, order, into), into), order)
    else:
        read = essential(source.order, graph.types[operand].shape or ())
        if list(read) == sorted(read) and list(written) == sorted(written) and source.order == forms.plain(operand):
            return False
        form = _reshaped(result, node, source, order, forms, into)
    into.stand_in_for(proto, first)
    forms.define(name, form, into)
    return True


def _reshaped(result: Result, node: Node, source: Form, order: DimOrder, forms: Forms, into: Emitter) -> Form:
    operand, name, groups = node.operands[0] or "", node.results[0] or "", view_groups(result.graph, node)
    before, after = forms.shape(operand, source.order), forms.shape(name, order)
    read = tuple(axis for axis in source.order if any(axis in group.before for group in groups))
    written = tuple(axis for axis in order if any(axis in group.after for group in groups))
    free, needed = reshaped(read, groups), reshaped(written, [AxisGroup(group.after, group.before) for group in groups])
    if free == written and before == after:
        return Form(source.name, order)
    value, output = source.name, forms.name_for(name, order, into)
    if free != written and needed is not None:
        whole = completed(needed, len(source.order))
        value = forms.reorder(operand, source, whole, into.name(f"{name}_reordered"), into)
        before = forms.shape(operand, whole)
    elif free is not None and free != written:
        whole = completed(free, len(order))
        value = forms.reshape(value, before, forms.shape(name, whole), into.name(f"{name}_reshaped"), into)
        return Form(forms.reorder(name, Form(value, whole), order, output, into), order)
    elif free is None:
        fine = _refined(forms.shape(operand, forms.plain(operand)), forms.shape(name, forms.plain(name)), groups)
        lying = [each for axis in read for each in fine.before[axis]]
        wanted = [each for axis in written for each in fine.after[axis]]
        value = forms.reshape(value, before, [fine.sizes[each] for each in lying], into.name(f"{name}_split"), into)
        value = into.add("Transpose", [value], into.name(f"{name}_reordered"), perm=list(map(lying.index, wanted)))
        before = [fine.sizes[each] for each in wanted]
    return Form(forms.reshape(value, before, after, output, into), order)


def _by_division(left: Size, right: Size) -> int:
    return 1 if divide_exactly(right, left) is None else -1


def _refined(before: Sequence[Size], after: Sequence[Size], groups: Sequence[AxisGroup]) -> _Refinement:
    """Cut each group wherever either side does. The plan has made sure that those cuts divide each other."""
    fine = _Refinement([], {}, {})
    for group in groups:
        sides = [(before, group.before, fine.before), (after, group.after, fine.after)]
        ends = [[1, *accumulate((shape[axis] for axis in axes), mul)] for shape, axes, _ in sides]
        ends[1][-1] = ends[0][-1]
        cuts = sorted({*ends[0], *ends[1]}, key=cmp_to_key(_by_division))
        for (_, axes, runs), own in zip(sides, ends, strict=True):
            for axis, (start, end) in zip(axes, pairwise(own), strict=True):
                runs[axis] = range(len(fine.sizes) + cuts.index(start), len(fine.sizes) + cuts.index(end))
        fine.sizes.extend(end // start for start, end in pairwise(cuts))
    return fine
