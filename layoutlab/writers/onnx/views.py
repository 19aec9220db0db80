"""Transposes and reshapes under a plan: dropped, made a Reshape, or left as the one Transpose that is needed."""

import onnx

from layoutlab.graph.ir import Node
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder, essential
from layoutlab.writers.onnx.emitter import Emitter
from layoutlab.writers.onnx.values import OnnxValues
from layoutlab.writers.permuted import PermutedValue
from layoutlab.writers.views import reshaping_steps, transposed_value


def write_view(result: Result, node: Node, proto: onnx.NodeProto, permutations: OnnxValues, into: Emitter) -> bool:
    """Write a transpose or a reshape. False if it can stay as it is, with its tensors' axes in their own order."""
    graph, operand, name = result.graph, node.operands[0] or "", node.results[0] or ""
    axes, shape = graph.axes[node.name], graph.types[name].shape or ()
    source = permutations.in_order(operand, result.assignment.reads.get((node.name, 0)))
    written, first = result.assignment.written[name], len(into.nodes)
    order = tuple(result.full_order(name, written))
    if axes.family == "transpose":
        in_order = transposed_value(graph, node, source)
        if essential(in_order.order, shape) == written:
            permutations.define(name, in_order, into)
            return True
        permuted = PermutedValue(
            permutations.reorder(name, in_order, order, permutations.name_for(name, order, into), into), order
        )
    else:
        read = essential(source.order, graph.types[operand].shape or ())
        if (
            list(read) == sorted(read)
            and list(written) == sorted(written)
            and source.order == permutations.plain(operand)
        ):
            return False
        permuted = _reshaped(result, node, source, order, permutations, into)
    into.stand_in_for(proto, first)
    permutations.define(name, permuted, into)
    return True


def _reshaped(
    result: Result, node: Node, source: PermutedValue, order: DimOrder, permutations: OnnxValues, into: Emitter
) -> PermutedValue:
    name, value = node.results[0] or "", source.name
    steps = reshaping_steps(result.graph, node, source.order, order)
    for number, step in enumerate(steps, 1):
        stage = "reshaped" if step.perm is None else "reordered"
        output = permutations.name_for(name, order, into) if number == len(steps) else into.name(f"{name}_{stage}")
        value = permutations.step(value, step, output, into)
    return PermutedValue(value, order)
