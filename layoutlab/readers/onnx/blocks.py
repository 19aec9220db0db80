"""How many channels a tensor has once ONNX Runtime has put them in blocks, whose size its files do not state."""

import onnx

from layoutlab.readers.onnx.runtime_operators import BLOCKED_DOMAIN


def padded_channels(graph: onnx.GraphProto) -> dict[str, int]:
    """For each tensor that a blocked convolution reads: its weight was padded to match."""
    convolutions = [node for node in graph.node if node.domain == BLOCKED_DOMAIN and node.op_type == "Conv"]
    if not convolutions:
        return {}
    depths = {tensor.name: tensor.dims[1] for tensor in graph.initializer if len(tensor.dims) > 1}
    found = {}
    for node in convolutions:
        groups = next((attribute.i for attribute in node.attribute if attribute.name == "group"), 1)
        if len(node.input) > 1 and node.input[1] in depths and groups > 0:
            found[node.input[0]] = depths[node.input[1]] * groups
    return found
