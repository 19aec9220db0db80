"""Random ONNX models in any opset from 9 on, each op spelled as that opset has it."""

import numpy as np

from helpers.rewriting import RandomModel


class OpsetModel(RandomModel):
    def chosen(self, steps):
        if self.opset < 17:
            steps = [step for step in steps if step != self.norm]
        more = [self.hardmax, self.arg_max, self.tile, self.split, self.top_k, self.cumsum, self.upsample]
        return [*steps, *more, self.unsqueeze, self.squeeze, self.expand, self.where, self.einsum, self.quantise]

    def listed(self, op, x, shape, since, lists, **attributes):
        """`lists` are attributes before the opset `since`, and operands from then on."""
        if self.opset < since:
            return self.op(op, [x], shape, **lists, **attributes)
        return self.op(op, [x, *map(self.constant, lists.values())], shape, **attributes)

    def spelled(self, axis, shape):
        return axis - len(shape) if self.opset >= 11 and self.random.random() < 0.5 else axis

    def reshape(self, x, axis, count, sizes, shape):
        whole = self.op("Shape", [x])
        before, after = (
            self.listed("Slice", whole, None, 10, {"starts": [start], "ends": [end]})
            for start, end in ((0, axis), (axis + count, 9))
        )
        self.op("Reshape", [x, self.op("Concat", [before, self.constant(sizes), after], axis=0)], shape)

    def reduce(self, x, shape, axis):
        op, since = self.random.choice([("ReduceSum", 13), ("ReduceL1", 18), ("ReduceSumSquare", 18)])
        keeps, axes = len(shape) < 3 or self.random.random() < 0.5, [self.spelled(axis, shape)]
        shape[axis : axis + 1] = [(1, 1)] if keeps else []
        self.listed(op, x, shape, since, {"axes": axes}, keepdims=keeps)

    def slice(self, x, shape, axis):
        if min(shape[axis]) > 1:
            shape[axis] = tuple(size - 1 for size in shape[axis])
            self.listed("Slice", x, shape, 10, {"starts": [1], "ends": [1 << 40], "axes": [self.spelled(axis, shape)]})

    def pad(self, x, shape, axis):
        shape[axis] = tuple(size + 1 for size in shape[axis])
        pads = [int(each == axis) for each in range(2 * len(shape))]
        self.listed("Pad", x, shape, 11, {"pads": pads}, mode=self.random.choice(["constant", "edge"]))

    def signs(self, x):
        """Values with many ties, which rounding in another order does not change."""
        return self.op("Cast", [self.op("Greater", [x, self.constant(np.float32(0.0123))])], to=1)

    def hardmax(self, x, shape, axis):
        self.op("Hardmax", [self.signs(x)], shape, axis=self.spelled(axis, shape))

    def arg_max(self, x, shape, axis):
        places = self.op("ArgMax", [self.signs(x)], axis=self.spelled(axis, shape))
        shape[axis] = (1, 1)
        self.op("Cast", [places], shape, to=1)

    def tile(self, x, shape, axis):
        shape[axis] = tuple(2 * size for size in shape[axis])
        self.op("Tile", [x, self.constant([1 + (each == axis) for each in range(len(shape))])], shape)

    def split(self, x, shape, axis):
        if len(set(shape[axis])) == 1 and (size := shape[axis][0]) > 2:
            shape[axis] = (2, 2)
            name = self.listed("Split", x, shape, 13, {"split": [2, size - 2]}, axis=self.spelled(axis, shape))
            self.nodes[-1].output.append(f"{name}_rest")

    def top_k(self, x, shape, axis):
        shape[axis] = (1, 1)
        name = self.listed("TopK", x, shape, 10, {"k": [1] if self.opset >= 10 else 1}, axis=axis)
        self.nodes[-1].output.append(f"{name}_places")

    def cumsum(self, x, shape, axis):
        if self.opset >= 11:
            self.op("CumSum", [x, self.constant(self.spelled(axis, shape))], shape, reverse=1)

    def upsample(self, x, shape, axis):
        shape[axis] = tuple(2 * size for size in shape[axis])
        scales = self.constant(np.float32([1 + (each == axis) for each in range(len(shape))]))
        region = [self.constant(np.float32([]))] if self.opset >= 11 else []
        self.op("Resize" if self.opset >= 10 else "Upsample", [x, *region, scales], shape)

    def unsqueeze(self, x, shape, axis):
        if len(shape) < 5:
            shape.insert(axis, (1, 1))
            self.listed("Unsqueeze", x, shape, 13, {"axes": [axis]})

    def squeeze(self, x, shape, axis):
        if len(shape) > 2 and shape.pop(axis) == (1, 1):
            self.listed("Squeeze", x, shape, 13, {"axes": [axis]})

    def expand(self, x, shape, axis):
        if shape[axis] == (1, 1):
            shape[axis] = (3, 3)
            self.op("Expand", [x, self.constant([3, *[1] * (len(shape) - axis - 1)])], shape)

    def where(self, x, shape, axis):
        other = self.weight(*(size[0] if len(set(size)) == 1 else 1 for size in shape[axis:]))
        self.op("Where", [self.op("Greater", [x, other]), x, other], shape)

    def einsum(self, x, shape, axis):
        if self.opset >= 12 and len(set(shape[axis])) == 1:
            term, weight = "abcde"[: len(shape)], self.weight(shape[axis][0], 2)
            shape[axis] = (2, 2)
            self.op("Einsum", [x, weight], shape, equation=f"{term},{term[axis]}z->{term.replace(term[axis], 'z')}")

    def quantise(self, x, shape, axis):
        if self.opset >= 13 and len(set(shape[axis])) == 1:
            count = shape[axis][0]
            factors = [self.constant(np.float32(np.arange(1, count + 1) / 37)), self.constant(np.zeros(count, "B"))]
            self.op(
                "DequantizeLinear",
                [self.op("QuantizeLinear", [self.signs(x), *factors], axis=axis), *factors],
                shape,
                axis=axis,
            )
