"""ONNX Runtime as the judge of a rewritten model, apart from the product's own comparison."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

import layoutlab as ll
from helpers.models import session_of


def moved_bytes(proto, feeds):
    """What the main graph's Transposes of activations really move."""
    exposed, live, orders = onnx.ModelProto.FromString(proto.SerializeToString()), set(feeds), {}
    for node in proto.graph.node:
        if live.intersection(node.input) and node.op_type not in ("Shape", "Size"):
            live.update(node.output)
            orders |= {node.output[0]: list(node.attribute[0].ints)} if node.op_type == "Transpose" else {}
    del exposed.graph.output[:]
    exposed.graph.output.extend(onnx.ValueInfoProto(name=name) for name in orders)
    values = session_of(exposed).run(None, feeds) if orders else []
    kept = [
        [axis for axis, size in zip(order, value.shape, strict=True) if size != 1]
        for order, value in zip(orders.values(), values, strict=True)
    ]
    return sum(value.nbytes for value, order in zip(values, kept, strict=True) if order != sorted(order))


def as_pinned(plan, arrays):
    return {
        name: array.transpose(plan.pins[name]).copy() if name in plan.pins else array for name, array in arrays.items()
    }


def assert_rewrites(proto, plan, path, *feeds):
    """Returns the rewritten model."""
    ll.rewrite(plan, path, verify=False)
    rewritten = onnx.load(path)
    for side in ("input", "output"):
        assert [value.name for value in getattr(rewritten.graph, side)] == [
            value.name for value in getattr(proto.graph, side)
        ]
    before, after, names = session_of(proto), session_of(rewritten), [value.name for value in proto.graph.output]
    for arrays in feeds:
        wanted = as_pinned(plan, dict(zip(names, before.run(None, arrays), strict=True)))
        for name, got in zip(names, after.run(None, as_pinned(plan, arrays)), strict=True):
            assert got.shape == wanted[name].shape
            np.testing.assert_allclose(got.astype(float), wanted[name].astype(float), rtol=2e-3, atol=2e-4)
    return rewritten


class RandomModel:
    """Its input has a dynamic batch, and often a dynamic last axis. Each tensor's shape is followed at two sizes."""

    def __init__(self, random, length, opset=21):
        self.opset = opset
        self.random, self.values, self.nodes, self.weights = (
            random,
            np.random.default_rng(random.getrandbits(32)),
            [],
            [],
        )
        middle, is_open = [random.choice([1, 2, 3, 4, 6]) for _ in range(2)], random.random() < 0.5
        self.runs = [(1, *middle, 4), (3, *middle, 6 if is_open else 4)]
        declared = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, ["n", *middle, "w" if is_open else 4])
        self.shapes = {"x": list(zip(*self.runs, strict=True))}
        steps = [self.transpose] * 4 + [
            self.merge,
            self.merge,
            self.divide,
            self.conv,
            self.matmul,
            self.add,
            self.bias,
        ]
        steps += [self.norm, self.reduce, self.slice, self.pad, self.concat, self.softmax, self.gather, self.branch]
        steps = self.chosen(steps)
        while len(self.shapes) <= length:
            name = random.choice(list(self.shapes)[-3:])
            random.choice(steps)(name, list(self.shapes[name]), random.randrange(len(self.shapes[name])))
        read = {name for node in self.nodes for name in node.input}
        outputs = [
            helper.make_tensor_value_info(name, 1, [None] * len(self.shapes[name]))
            for name in self.shapes
            if name not in read
        ]
        graph = helper.make_graph(self.nodes, "random", [declared], outputs, self.weights)
        self.proto = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10)
        self.feeds = [{"x": self.values.normal(size=shape).astype("f")} for shape in self.runs]

    def chosen(self, steps):
        return steps

    def constant(self, values):
        self.weights.append(numpy_helper.from_array(np.array(values), f"w{len(self.weights)}"))
        return self.weights[-1].name

    def weight(self, *shape):
        return self.constant(self.values.normal(size=shape).astype("f"))

    def op(self, op, inputs, shape=None, **attributes):
        name = f"t{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [name], f"n{len(self.nodes)}", **attributes))
        self.shapes |= {} if shape is None else {name: shape}
        return name

    def reshape(self, x, axis, count, sizes, shape):
        """With a target that is computed from the operand's own shape."""
        ends = self.op("Shape", [x], end=axis), self.op("Shape", [x], start=axis + count)
        self.op("Reshape", [x, self.op("Concat", [ends[0], self.constant(sizes), ends[1]], axis=0)], shape)

    def transpose(self, x, shape, axis):
        perm = self.random.sample(range(len(shape)), len(shape))
        self.op("Transpose", [x], [shape[each] for each in perm], perm=perm)

    def merge(self, x, shape, axis):
        if len(shape) > 2 and axis + 1 < len(shape):
            shape[axis : axis + 2] = [tuple(a * b for a, b in zip(*shape[axis : axis + 2], strict=True))]
            self.reshape(x, axis, 2, [-1], shape)

    def divide(self, x, shape, axis):
        if len(shape) < 5 and all(size % 2 == 0 for size in shape[axis]):
            shape[axis : axis + 1] = [(2, 2), tuple(size // 2 for size in shape[axis])]
            self.reshape(x, axis, 1, [2, -1], shape)

    def conv(self, x, shape, axis):
        if len(shape) in (3, 4) and len(set(shape[1])) == 1:
            self.op("Conv", [x, self.weight(2, shape[1][0], *[1] * (len(shape) - 2))], [shape[0], (2, 2), *shape[2:]])

    def matmul(self, x, shape, axis):
        if len(set(shape[-1])) == 1:
            self.op("MatMul", [x, self.weight(shape[-1][0], 3)], [*shape[:-1], (3, 3)])

    def add(self, x, shape, axis):
        fits = [
            name
            for name, own in self.shapes.items()
            if len(own) <= len(shape) and all(a in (b, (1, 1)) for a, b in zip(own[::-1], shape[::-1], strict=False))
        ]
        self.op("Add", [x, self.random.choice(fits)], shape)

    def bias(self, x, shape, axis):
        self.op("Mul", [x, self.weight(*(size[0] if len(set(size)) == 1 else 1 for size in shape[axis:]))], shape)

    def norm(self, x, shape, axis):
        if all(len(set(size)) == 1 for size in shape[-2:]):
            self.op("LayerNormalization", [x, self.weight(shape[-2][0], shape[-1][0])], shape, axis=-2, epsilon=0.1)

    def reduce(self, x, shape, axis):
        keeps = len(shape) < 3 or self.random.random() < 0.5
        shape[axis : axis + 1] = [(1, 1)] * keeps
        self.op("ReduceMean", [x, self.constant([axis])], shape, keepdims=keeps)

    def slice(self, x, shape, axis):
        if min(shape[axis]) > 1:
            shape[axis] = tuple(size - 1 for size in shape[axis])
            self.op("Slice", [x, *map(self.constant, ([1], [1 << 40], [axis - len(shape)]))], shape)

    def pad(self, x, shape, axis):
        shape[axis] = tuple(size + 2 for size in shape[axis])
        self.op("Pad", [x, self.constant([2 * (each == axis) for each in range(2 * len(shape))])], shape)

    def concat(self, x, shape, axis):
        shape[axis] = tuple(2 * size for size in shape[axis])
        self.op("Concat", [x, self.op("Neg", [x])], shape, axis=axis)

    def softmax(self, x, shape, axis):
        self.op("Softmax", [x], shape, axis=axis)

    def gather(self, x, shape, axis):
        shape[axis] = (3, 3)
        self.op("Gather", [x, self.constant([0, -1, 0])], shape, axis=axis)

    def branch(self, x, shape, axis):
        def side(op, **attributes):
            name = f"{op}{len(self.nodes)}"
            output = helper.make_tensor_value_info(name, 1, [None] * len(shape))
            return helper.make_graph([helper.make_node(op, [x], [name], **attributes)], op, [], [output])

        flag = self.op("Greater", [self.op("ReduceSum", [x], keepdims=0), self.constant(np.float32(0.123))])
        self.op("If", [flag], shape, then_branch=side("Tanh"), else_branch=side("Softmax", axis=axis))
