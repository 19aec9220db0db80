"""Transposes and reshapes under a plan: dropped, made a Reshape, or left as the one Transpose that is needed."""

import onnx

from layoutlab.graph.ir import Node
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder, essential
from layoutlab.writers.forms import Form
from layoutlab.writers.onnx.emitter import Emitter
from layoutlab.writers.onnx.forms import Forms
from layoutlab.writers.views import reshaping_steps, seen_through


def write_view(result: Result, node: Node, proto: onnx.NodeProto, forms: Forms, into: Emitter) -> bool:
    """Write a transpose or a reshape. False if it can stay as it is, with its tensors' axes in their own order."""
    graph, operand, name = result.graph, node.operands[0] or "", node.results[0] or ""
    axes, shape = graph.axes[node.name], graph.types[name].shape or ()
    source = forms.lying(operand, result.assignment.reads.get((node.name, 0)))
    written, first = result.assignment.written[name], len(into.nodes)
    order = tuple(result.full_order(name, written))
    if axes.family == "transpose":
        lying = seen_through(graph, node, source)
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
    name, value = node.results[0] or "", source.name
    steps = reshaping_steps(result.graph, node, source.order, order)
    for number, step in enumerate(steps, 1):
        stage = "reshaped" if step.perm is None else "reordered"
        output = forms.name_for(name, order, into) if number == len(steps) else into.name(f"{name}_{stage}")
        value = forms.step(value, step, output, into)
    return Form(value, order)
