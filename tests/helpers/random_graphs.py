"""Small random ONNX graphs, and their cheapest plan by brute force."""

import itertools
import math
import random
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import onnx
from onnx import helper

MOST_COMBINATIONS = 40_000


@cache
def addresses(shape, order):
    """Each element's place in memory, as an array of this shape."""
    return np.arange(math.prod(shape)).reshape([shape[axis] for axis in order]).transpose(np.argsort(order))


def key(array):
    return array.astype(np.int16).tobytes()


def laid(shape, order):
    return key(addresses(shape, tuple(order)))


def orders(rank):
    return list(itertools.permutations(range(rank)))


def kept(order, axes):
    """The order of a tensor that has only these axes."""
    return tuple(axes.index(axis) for axis in order if axis in axes)


@dataclass
class Op:
    kind: str
    operands: list
    result: str
    detail: object = None


@dataclass
class RandomGraph:
    shapes: dict = field(default_factory=dict)
    ops: list = field(default_factory=list)
    nodes: list = field(default_factory=list)
    weights: list = field(default_factory=list)

    @property
    def outputs(self):
        read = {name for op in self.ops for name in op.operands}
        return [op.result for op in self.ops if op.result not in read]

    def proto(self):
        inputs = [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, self.shapes["x"])]
        outputs = [onnx.ValueInfoProto(name=name) for name in self.outputs]
        graph = helper.make_graph(self.nodes, "random", inputs, outputs, self.weights)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)

    def add(self, op, shape, op_type, constants=(), **attributes):
        names = [f"{op.result}_w{index}" for index in range(len(constants))]
        self.weights += [
            onnx.numpy_helper.from_array(value, name) for value, name in zip(constants, names, strict=True)
        ]
        self.nodes.append(
            helper.make_node(op_type, [*op.operands, *names], [op.result], f"n_{op.result}", **attributes)
        )
        self.ops.append(op)
        self.shapes[op.result] = tuple(shape)


def random_graph(seed, op_count):
    rng = random.Random(seed)
    graph = RandomGraph({"x": tuple(rng.choice([1, 2, 2, 3, 4]) for _ in range(rng.choice([3, 3, 4])))})
    while len(graph.ops) < op_count:
        source = rng.choice(list(graph.shapes)[-3:])
        _grow(graph, rng, source, graph.shapes[source], f"t{len(graph.ops)}")
    return graph


def _grow(graph, rng, source, shape, name):
    rank, ones = len(shape), lambda *sizes: [np.ones(sizes, np.float32)]
    kind = rng.choice(
        ["transpose"] * 3 + ["reshape", "reshape", "add", "add", "conv", "matmul", "norm", "sum", "slice"]
    )
    if kind == "transpose":
        permutation = rng.sample(range(rank), rank)
        graph.add(Op(kind, [source], name, permutation), [shape[a] for a in permutation], "Transpose", perm=permutation)
    elif kind == "reshape":
        new = [1] * rng.choice([2, 3, 3, 4])
        primes = [p for size in shape for p in _factors(size)]
        for prime, axis in zip(primes, sorted(rng.choices(range(len(new)), k=len(primes))), strict=True):
            new[axis] *= prime
        graph.add(Op(kind, [source], name), new, "Reshape", [np.array(new)])
    elif kind == "add":
        fits = [other for other, sizes in graph.shapes.items() if _broadcasts_to(sizes, shape) and other != source]
        if fits:
            graph.add(Op(kind, [source, rng.choice(fits)], name), shape, "Add")
    elif kind == "conv" and rank >= 3:
        filters = rng.choice([2, 3])
        weight = ones(filters, shape[1], *[1] * (rank - 2))
        graph.add(Op(kind, [source], name), (shape[0], filters, *shape[2:]), "Conv", weight)
    elif kind == "matmul":
        columns = rng.choice([2, 3])
        graph.add(Op(kind, [source], name), (*shape[:-1], columns), "MatMul", ones(shape[-1], columns))
    elif kind == "norm":
        graph.add(Op(kind, [source], name), shape, "LayerNormalization", ones(shape[-1]))
    elif kind in ("sum", "slice"):
        axis = rng.randrange(rank)
        size = 1 if kind == "sum" else max(shape[axis] - 1, 1)
        constants = [np.array([value]) for value in ([axis] if kind == "sum" else [0, size, axis])]
        op_type = "ReduceSum" if kind == "sum" else "Slice"
        graph.add(Op("shrink", [source], name), (*shape[:axis], size, *shape[axis + 1 :]), op_type, constants)


def _factors(size):
    prime = next((p for p in range(2, size + 1) if size % p == 0), None)
    return [] if prime is None else [prime, *_factors(size // prime)]


def _broadcasts_to(small, large):
    return len(small) <= len(large) and all(a in (1, b) for a, b in zip(small[::-1], large[::-1], strict=False))


def ways_to_run(graph, op, target):
    """The ways to run an op, each as (the operands' layouts, the result's layout, whether the op moves data)."""
    shape, out = graph.shapes[op.operands[0]], graph.shapes[op.result]
    rank, every = len(shape), orders(len(shape))
    innermost = [order for order in every if order[-1] == rank - 1]
    if op.kind in ("transpose", "reshape"):
        view = (lambda a: a.transpose(op.detail)) if op.kind == "transpose" else (lambda a: a.reshape(out))
        results = {laid(out, order) for order in orders(len(out))}
        images = {laid(shape, order): key(view(addresses(shape, order))) for order in every}
        free = {((read,), written, False) for read, written in images.items() if written in results}
        # The random reshapes only regroup one list of prime factors, so one pass can lead from any order to any other.
        return sorted(free) + [((None,), written, True) for written in sorted(results)]
    if op.kind == "conv":
        allowed = [tuple(range(rank)) if target == "onnx" else (0, *range(2, rank), 1)]
    elif op.kind == "matmul" and target == "nhwc":
        return sorted({((laid(shape, a),), laid(out, b), False) for a in innermost for b in innermost})
    else:
        allowed = innermost if op.kind == "matmul" or (op.kind == "norm" and target == "onnx") else every

    def read(name, order):
        own = graph.shapes[name]
        return laid(own, kept(order, list(range(rank - len(own), rank))))

    return sorted({(tuple(read(name, order) for name in op.operands), laid(out, order), False) for order in allowed})


def least_bytes(graph, target, pins):
    """The minimum over every way to run every op; None if there are too many to try."""
    ways = [ways_to_run(graph, op, target) for op in graph.ops]
    if math.prod(map(len, ways)) > MOST_COMBINATIONS:
        return None
    size = {name: 4 * math.prod(shape) for name, shape in graph.shapes.items()}
    plain = {name: laid(shape, range(len(shape))) for name, shape in graph.shapes.items()}
    pinned = {name: laid(graph.shapes[name], order) for name, order in pins.items()}
    outputs = [name for name in graph.outputs if name not in pinned]

    def cost(choice):
        copies_of, total = {"x": {pinned.get("x", plain["x"])}}, 0
        for op, (reads, written, moves) in zip(graph.ops, choice, strict=True):
            for name, layout in zip(op.operands, reads, strict=True):
                copies_of[name].add(layout)
            held = pinned.get(op.result, written)
            total += size[op.result] * (moves + (held != written))
            copies_of[op.result] = {held}
        for name in outputs:
            copies_of[name].add(plain[name])
        return total + sum(size[name] * (len(layouts - {None}) - 1) for name, layouts in copies_of.items())

    return min(map(cost, itertools.product(*ways)))


def random_pins(graph, seed, count):
    rng = random.Random(seed)
    names = rng.sample(sorted(graph.shapes), count)
    return {name: rng.choice(orders(len(graph.shapes[name]))) for name in names}
