"""The blocked channels of a graph that ONNX Runtime has saved: their padding, and the copies into and out of them."""

from collections.abc import Iterable
from dataclasses import replace

import onnx

from layoutlab.graph.ir import Node
from layoutlab.graph.rules.image_layouts import Reorder
from layoutlab.readers.onnx.runtime_operators import BLOCKED_DOMAIN


def padded_channels(graph: onnx.GraphProto, nodes: Iterable[onnx.NodeProto]) -> dict[str, int]:
    """The padded channels of each tensor that a blocked convolution reads, which its padded weight tells."""
    convolutions = [node for node in nodes if node.domain == BLOCKED_DOMAIN and node.op_type == "Conv"]
    if not convolutions:
        return {}
    depths = {tensor.name: tensor.dims[1] for tensor in graph.initializer if len(tensor.dims) > 1}
    found = {}
    for node in convolutions:
        groups = next((attribute.i for attribute in node.attribute if attribute.name == "group"), 1)
        if len(node.input) > 1 and node.input[1] in depths and groups > 0:
            found[node.input[0]] = depths[node.input[1]] * groups
    return found


def as_reorder(node: Node) -> Node:
    """Mark a reorder as a copy that no plan can drop or turn. Any other node stays as it is."""
    if not isinstance(node.rule, Reorder) or len(node.operands) != 1 or len(node.results) != 1:
        return node
    if None in (*node.operands, *node.results):
        return node
    reader = "the kernels after it read" if node.rule.into_blocks else "the kernels before it write"
    why = f"ONNX Runtime put it there, since {reader} channels in blocks"
    return replace(node, needed_because=why, operand_orders=((0, 1, 2, 3),))
