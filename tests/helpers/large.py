"""ONNX models of any number of nodes. Their weights are in a file that is absent."""

import random

from onnx import TensorProto, helper

_NODES_IN_A_BLOCK = 10
_NODES_IN_A_LAYER = 25


class _Draft:
    def __init__(self):
        self.nodes, self.weights = [], []

    def weight(self, name, *shape):
        self.weights.append(TensorProto(name=name, dims=shape, data_type=TensorProto.FLOAT, data_location=1))
        self.weights[-1].external_data.add(key="location", value="weights.data")
        return name

    def sizes(self, name, *values):
        self.weights.append(helper.make_tensor(name, TensorProto.INT64, [len(values)], values))
        return name

    def add(self, op, name, *operands, **attributes):
        self.nodes.append(helper.make_node(op, operands, [name], name, **attributes))
        return name

    def model(self, name, inputs, outputs):
        ends = [
            [helper.make_tensor_value_info(tensor, TensorProto.FLOAT, shape) for tensor, shape in side.items()]
            for side in (inputs, outputs)
        ]
        graph = helper.make_graph(self.nodes, name, *ends, self.weights)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)


def residual_network(nodes, channels=16, shared=False):
    """Blocks in the manner of ConvNeXt, each of a random width and kernel. One `shared` input scales every block."""
    rng, draft, x, shape = random.Random(0), _Draft(), "x", [1, channels, 14, 14]
    weight, add = draft.weight, draft.add
    for n in range(nodes // _NODES_IN_A_BLOCK):
        wide, size = 8 * rng.randint(2, 64), rng.choice([1, 3, 5, 7])
        y = add("Conv", f"conv_{n}", x, weight(f"k_{n}", channels, channels, size, size), pads=[size // 2] * 4)
        y = add("Transpose", f"last_{n}", y, perm=[0, 2, 3, 1])
        y = add("LayerNormalization", f"norm_{n}", y, weight(f"s_{n}", channels))
        y = add("MatMul", f"up_{n}", y, weight(f"u_{n}", channels, wide))
        y = add("Mul", f"swish_{n}", y, add("Sigmoid", f"gate_{n}", y))
        y = add("MatMul", f"down_{n}", y, weight(f"d_{n}", wide, channels))
        y = add("Add", f"sum_{n}", x, add("Transpose", f"first_{n}", y, perm=[0, 3, 1, 2]))
        x = add("Mul", f"out_{n}", y, "mask") if shared else add("Relu", f"out_{n}", y)
    return draft.model(f"residual_{nodes}", dict.fromkeys(["x", "mask"] if shared else ["x"], shape), {x: shape})


def shared_input_network(nodes):
    return residual_network(nodes, shared=True)


def transformer(nodes, batch=2, length=24, width=64):
    """No two layers have the same heads, or the same hidden width. One mask goes into every attention."""
    rng, draft, x = random.Random(0), _Draft(), "x"
    weight, add = draft.weight, draft.add
    for n in range(nodes // _NODES_IN_A_LAYER):
        heads, size, hidden = 2 + n % 15, 8 + n // 15, 128 + n
        split, merge = draft.sizes(f"split_{n}", 0, 0, heads, size), draft.sizes(f"merge_{n}", 0, 0, heads * size)
        y = add("LayerNormalization", f"norm_{n}", x, weight(f"s_{n}", width))
        parts = []
        for part, perm in (("q", [0, 2, 1, 3]), ("k", [0, 2, 3, 1]), ("v", [0, 2, 1, 3])):
            own = add("MatMul", f"{part}_{n}", y, weight(f"w{part}_{n}", width, heads * size))
            own = add("Reshape", f"{part}_split_{n}", own, split)
            parts.append(add("Transpose", f"{part}_heads_{n}", own, perm=perm))
        y = add("Mul", f"scaled_{n}", add("MatMul", f"scores_{n}", *parts[:2]), weight(f"scale_{n}", heads, 1, 1))
        y = add("Softmax", f"shares_{n}", add("Add", f"masked_{n}", y, "mask"))
        y = add("Transpose", f"tokens_{n}", add("MatMul", f"mixed_{n}", y, parts[2]), perm=[0, 2, 1, 3])
        y = add("MatMul", f"o_{n}", add("Reshape", f"merged_{n}", y, merge), weight(f"wo_{n}", heads * size, width))
        x = add("Add", f"sum_{n}", x, y)
        y = add("LayerNormalization", f"again_{n}", x, weight(f"t_{n}", width))
        y = add(
            "Add", f"up_{n}", add("MatMul", f"wide_{n}", y, weight(f"u_{n}", width, hidden)), weight(f"b_{n}", hidden)
        )
        y = add(rng.choice(["Relu", "Tanh", "Sigmoid"]), f"gate_{n}", y)
        x = add("Add", f"out_{n}", x, add("MatMul", f"down_{n}", y, weight(f"d_{n}", hidden, width)))
    shape = [batch, length, width]
    return draft.model(f"transformer_{nodes}", {"x": shape, "mask": [batch, 1, length, length]}, {x: shape})
