"""ONNX models of any number of nodes."""

import random

from onnx import TensorProto, helper

_NODES_IN_A_BLOCK = 10


def residual_network(nodes, channels=16):
    """Blocks in the manner of ConvNeXt, each of a random width and kernel. Its weights are in a file that is absent."""
    rng, made, weights, x = random.Random(0), [], [], "x"

    def weight(name, *shape):
        weights.append(TensorProto(name=name, dims=shape, data_type=TensorProto.FLOAT, data_location=1))
        weights[-1].external_data.add(key="location", value="weights.data")
        return name

    def add(op, name, *operands, **attributes):
        made.append(helper.make_node(op, operands, [name], name, **attributes))
        return name

    for n in range(nodes // _NODES_IN_A_BLOCK):
        wide, size = 8 * rng.randint(2, 64), rng.choice([1, 3, 5, 7])
        y = add("Conv", f"conv_{n}", x, weight(f"k_{n}", channels, channels, size, size), pads=[size // 2] * 4)
        y = add("Transpose", f"last_{n}", y, perm=[0, 2, 3, 1])
        y = add("LayerNormalization", f"norm_{n}", y, weight(f"s_{n}", channels))
        y = add("MatMul", f"up_{n}", y, weight(f"u_{n}", channels, wide))
        y = add("Mul", f"swish_{n}", y, add("Sigmoid", f"gate_{n}", y))
        y = add("MatMul", f"down_{n}", y, weight(f"d_{n}", wide, channels))
        y = add("Transpose", f"first_{n}", y, perm=[0, 3, 1, 2])
        x = add("Relu", f"out_{n}", add("Add", f"sum_{n}", x, y))
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, channels, 14, 14])] for name in ("x", x)]
    graph = helper.make_graph(made, f"residual_{nodes}", *ends, weights)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
