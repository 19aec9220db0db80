"""The cheapest plan of a random graph under any prices, tiles or blocks, by trying every way to run every op.

It shares no code with layoutlab. A layout is an order and the axis that is cut into blocks of 2, if any. The graphs
have no axis of size 1, so that no two orders are the same.
"""

import itertools
import math
import random
from functools import cache

import numpy as np

from helpers.random_graphs import addresses, kept, orders, random_graph

VIEWS = ("transpose", "reshape")


def graphs_without_ones(count, op_count, having=None):
    graphs = ((seed, random_graph(seed, op_count)) for seed in itertools.count())
    suited = (
        (seed, graph)
        for seed, graph in graphs
        if all(1 not in shape and len(shape) < 4 for shape in graph.shapes.values())
        and having in (None, *(op.kind for op in graph.ops))
    )
    return itertools.islice(suited, count)


class Plain:
    """The kernels of `nhwc`, with a copy at the price of its bytes."""

    def __init__(self, graph):
        self.shapes = graph.shapes

    def layouts(self, name):
        return [(order, None) for order in orders(len(self.shapes[name]))]

    def convolution(self, rank):
        return (0, *range(2, rank), 1), None

    def places(self, shape, layout):
        return addresses(shape, layout[0])

    def copy(self, name, source, goal):
        return 4 * math.prod(self.shapes[name])

    def buffer(self, name, layout, is_view):
        return 0

    def kernel(self, op, reads, written):
        return 0


@cache
def drawn(*key):
    return random.Random(repr(key)).choice([0, 0, 1, 2, 3, 5, 8, 13, 40])


class Drawn(Plain):
    def copy(self, name, source, goal):
        return drawn("copy", name, source and source[0], goal[0])

    def buffer(self, name, layout, is_view):
        return drawn("buffer", name, layout[0])

    def kernel(self, op, reads, written):
        return drawn("kernel", op.result, *(order for order, _ in (*reads, written)))


@cache
def in_tiles(shape, order):
    """Each element's place under a TPU's tile of float32, and the padded count."""
    *outer, rows, columns = (shape[axis] for axis in order)
    height = next((height for height in (2, 4) if rows <= height), 8)
    down, across = -(-rows // height), -(-columns // 128)
    cells = np.arange(math.prod(outer) * down * across * height * 128).reshape(*outer, down, across, height, 128)
    sheet = cells.swapaxes(-2, -3).reshape(*outer, down * height, across * 128)
    return sheet[..., :rows, :columns].transpose(np.argsort(order)), cells.size


class Tiled(Plain):
    def places(self, shape, layout):
        return in_tiles(shape, layout[0])[0]

    def copy(self, name, source, goal):
        return 4 * in_tiles(self.shapes[name], goal[0])[1]

    def buffer(self, name, layout, is_view):
        return 0 if is_view else self.copy(name, None, layout) - 4 * math.prod(self.shapes[name])


class Blocked(Plain):
    """A target whose convolutions want their channels in blocks, and whose sums keep any block."""

    def layouts(self, name):
        rank = len(self.shapes[name])
        return list(itertools.product(orders(rank), [None, *range(rank)]))

    def convolution(self, rank):
        return tuple(range(rank)), 1

    def places(self, shape, layout):
        order, axis = layout
        if axis is None:
            return addresses(shape, order)
        outer = tuple(-(-size // 2) if each == axis else size for each, size in enumerate(shape))
        index = np.indices(shape)
        return (
            2 * addresses(outer, order)[tuple(i // 2 if a == axis else i for a, i in enumerate(index))]
            + index[axis] % 2
        )


def _is_free(world, op, read, written):
    shape, out = world.shapes[op.operands[0]], world.shapes[op.result]
    if op.kind == "transpose":
        order, axis = written
        return read == (tuple(op.detail[a] for a in order), None if axis is None else op.detail[axis])
    untiled = np.array_equal(addresses(shape, read[0]).reshape(out), addresses(out, written[0]))
    return untiled and np.array_equal(world.places(shape, read).reshape(out), world.places(out, written))


def _ways(world, op):
    """The ways to run an op: the operands' layouts, the result's, and its own cost. A view that copies reads None."""
    rank, results = len(world.shapes[op.result]), world.layouts(op.result)
    if op.kind in VIEWS:
        pairs = itertools.product(world.layouts(op.operands[0]), results)
        free = [((read,), written, 0) for read, written in pairs if _is_free(world, op, read, written)]
        return free + [((None,), written, world.copy(op.result, None, written)) for written in results]
    plain = [layout for layout in results if layout[1] is None]
    if op.kind == "conv":
        pairs = [((world.convolution(rank),), world.convolution(rank))]
    elif op.kind == "matmul":
        innermost = [layout for layout in plain if layout[0][-1] == rank - 1]
        pairs = [((read,), written) for read, written in itertools.product(innermost, repeat=2)]
    else:
        allowed = results if op.kind == "add" else plain
        pairs = [(tuple(_seen_by(world, name, rank, each) for name in op.operands), each) for each in allowed]
    return [(reads, written, world.kernel(op, reads, written)) for reads, written in pairs]


def _seen_by(world, name, rank, layout):
    axes = list(range(rank - len(world.shapes[name]), rank))
    return kept(layout[0], axes), axes.index(layout[1]) if layout[1] in axes else None


def least_cost(graph, world, pins):
    ways, pinned = [_ways(world, op) for op in graph.ops], {name: (order, None) for name, order in pins.items()}
    plain = {name: (tuple(range(len(shape))), None) for name, shape in graph.shapes.items()}
    least = math.inf

    def extend(step, held, made, total):
        nonlocal least
        if total >= least or step == len(ways):
            least = min(least, total)
            return
        op = graph.ops[step]
        for reads, written, own in ways[step]:
            now = held | {op.result: pinned.get(op.result, written)}
            wanted = set(zip(op.operands, reads, strict=True))
            if op.result in graph.outputs and op.result not in pinned:
                wanted.add((op.result, plain[op.result]))
            copies = {(name, layout) for name, layout in wanted - made if layout not in (None, now[name])}
            cost = own + world.buffer(op.result, written, op.kind in VIEWS)
            cost += sum(world.copy(name, now[name], layout) for name, layout in copies)
            if now[op.result] != written:
                cost += world.copy(op.result, written, now[op.result])
            extend(step + 1, now, made | copies, total + cost)

    fed = pinned.get("x", plain["x"])
    extend(0, {"x": fed}, frozenset(), world.buffer("x", fed, False))
    return least
