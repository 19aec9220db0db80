"""Random built graphs, each with what NumPy alone makes of it."""

from math import prod

import numpy as np

import layoutlab as ll


class RandomGraph:
    """A random built graph, with each tensor's true values. Loops and branches are decided when it is built."""

    def __init__(self, random, length):
        self.random, self.b = random, ll.Builder()
        self.values = np.random.default_rng(random.getrandbits(32))
        shape = [random.choice([1, 2, 3]), *(random.choice([1, 2, 3, 4, 6]) for _ in range(3))]
        self.feed = self.values.normal(size=shape)
        x = self.b.input("x", [random.choice(["n", shape[0]]), *shape[1:]], "float64")
        self.batch, self.count, self.depth = shape[0], 0, 0
        tensors = [(x, self.feed)]
        for _ in range(length):
            tensors.append(self.step(random.choice(tensors[-3:]), tensors))
        outputs = [tensors[-1], random.choice(tensors)]
        self.expected = [values for _, values in outputs]
        self.graph = self.b.graph(*(tensor for tensor, _ in outputs))

    def step(self, pair, others):
        steps = [self.transpose, self.transpose, self.reshape, self.conv, self.matmul, self.reduce, self.add]
        steps += [self.split, self.concat, self.pool, self.softmax, self.cast]
        steps += [self.call, self.loop, self.branch] * (self.depth < 2)
        return self.random.choice(steps)(*pair, others) or (self.b.tanh(pair[0]), np.tanh(pair[1]))

    def weight(self, shape):
        self.count += 1
        values = self.values.normal(size=shape)
        return self.b.weight(f"w{self.count}", values), values

    def transpose(self, x, values, others):
        axes = self.random.sample(range(values.ndim), values.ndim)
        return self.b.transpose(x, axes), values.transpose(axes)

    def reshape(self, x, values, others):
        axis, shape = self.random.randrange(values.ndim), list(values.shape)
        sizes = [x.shape[each] for each in range(values.ndim)]
        if values.ndim > 2 and axis + 1 < values.ndim:
            shape[axis : axis + 2], sizes[axis : axis + 2] = (
                [prod(shape[axis : axis + 2])],
                [sizes[axis] * sizes[axis + 1]],
            )
        elif values.ndim < 5:
            first = 2 if shape[axis] % 2 == 0 else 1
            shape[axis : axis + 1], sizes[axis : axis + 1] = [first, -1], [first, -1]
        return self.b.reshape(x, sizes), values.reshape(shape)

    def conv(self, x, values, others):
        if values.ndim == 4:
            w, weights = self.weight((self.random.choice([2, 4]), values.shape[1], 3, 3))
            padded, (height, width) = np.pad(values, [(0, 0), (0, 0), (1, 1), (1, 1)]), values.shape[2:]
            taps = (
                np.einsum("nchw,oc->nohw", padded[..., i : i + height, j : j + width], weights[..., i, j])
                for i in range(3)
                for j in range(3)
            )
            return self.b.conv(x, w, pad=1), sum(taps)
        return None

    def pool(self, x, values, others):
        if values.ndim == 3 and values.shape[2] > 1:
            return self.b.max_pool(x, 2, 1), np.maximum(values[..., 1:], values[..., :-1])
        return None

    def matmul(self, x, values, others):
        w, weights = self.weight((3, values.shape[-1]))
        return x @ self.b.transpose(w), values @ weights.T

    def reduce(self, x, values, others):
        axis, keep = self.random.randrange(values.ndim), values.ndim < 3 or self.random.random() < 0.5
        return self.b.sum(x, axis, keep), values.sum(axis, keepdims=keep)

    def softmax(self, x, values, others):
        axis, grown = self.random.randrange(values.ndim), np.exp(np.tanh(values))
        return self.b.softmax(self.b.tanh(x), axis), grown / grown.sum(axis, keepdims=True)

    def add(self, x, values, others):
        y, more = self.random.choice([pair for pair in [*others, (x, values)] if pair[1].shape == values.shape])
        return x + y * 2, values + more * 2

    def cast(self, x, values, others):
        return self.b.match_cast(x, [None] * values.ndim, "float64"), values

    def split(self, x, values, others):
        axis = self.random.randrange(values.ndim)
        if values.shape[axis] > 1:
            index = self.random.randrange(2)
            return self.b.split_like("numpy.array_split", x, 2, axis)[index], np.array_split(values, 2, axis)[index]
        return None

    def concat(self, x, values, others):
        axis = self.random.randrange(values.ndim)
        return self.b.concat([x, -x], axis), np.concatenate([values, -values], axis)

    def inside(self, x, values, others):
        """Add two steps in a body of their own. Their true values are left in `self.last`."""
        self.depth += 1
        tensor, self.last = self.step(self.step((x, values), others), others)
        self.depth -= 1
        return tensor

    def call(self, x, values, others):
        return self.b.function(lambda inner: self.inside(inner, values, []))(x), self.last

    def branch(self, x, values, others):
        chosen = self.b.cond(x.ndim != values.ndim, lambda: -x, lambda: self.inside(x, values, others))
        return chosen, self.last

    def loop(self, x, values, others):
        axes, (w, weights) = self.random.sample(range(values.ndim), values.ndim), self.weight((1, 1))
        if values.ndim < 2:
            return None

        def body(trip, carried):
            turned = self.b.transpose(carried, axes)
            return (
                self.b.transpose(
                    self.b.tanh(turned @ self.b.weight(f"{w.name}_eye", np.eye(values.shape[axes[-1]]))),
                    np.argsort(axes).tolist(),
                )
                * w
                + x
            )

        result = values
        for _ in range(3):
            result = np.tanh(result) * weights + values
        return self.b.loop(3, body, x), result
