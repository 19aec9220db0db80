"""MLIR's own tool, and random TOSA programs to ask it about."""

import os
import shutil
import subprocess

import pytest

ZERO = '%zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>'
UNRANKED = "tensor<*xf32>"


def mlir_opt(text, *flags, may_crash=False):
    tool = shutil.which("mlir-opt-22")
    if tool is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("mlir-opt-22 is not installed (Debian: mlir-22-tools)")
    done = subprocess.run([tool, *flags], input=text, capture_output=True, text=True)
    if may_crash and done.returncode < 0:
        return None
    assert done.returncode == 0, f"{done.stderr[:2000]}\n{text}"
    return done.stdout


def tensor(shape):
    return f"tensor<{''.join(f'{size}x' for size in shape)}f32>"


class RandomProgram:
    """A chain of ops on an image. It follows the true shape, and writes every result as unranked."""

    def __init__(self, random, length):
        self.random, self.lines, self.count = random, [ZERO], 0
        self.shape = [random.randint(1, 3), *(random.randint(5, 9) for _ in "hw"), random.randint(1, 4)]
        self.inputs = {"%x": tuple(self.shape)}
        self.written = {"%x": tensor(["?" if random.random() < 0.4 else size for size in self.shape])}
        self.value, self.type = "%x", self.written["%x"]
        steps = [self.conv, self.depthwise, self.up, self.pool, self.resize, self.pad, self.slice, self.tile]
        steps += [self.transpose, self.reduce, self.concat, self.add, self.reshape, self.branch, self.loop]
        for _ in range(length):
            random.choice(steps)()

    def __str__(self):
        arguments = ", ".join(f"{name}: {type_}" for name, type_ in self.written.items())
        body = "\n".join([*self.lines, f"return {self.value} : {self.type}"])
        return f"func.func @main({arguments}) -> {self.type} {{\n{body}\n}}\n"

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def argument(self, shape):
        name = self.name()
        self.inputs[name], self.written[name] = tuple(shape), tensor(shape)
        return name, self.written[name]

    def sizes(self, values):
        name, type_ = self.name(), f"!tosa.shape<{len(values)}>"
        listed = f"dense<{list(values)}> : tensor<{len(values)}xindex>"
        self.lines.append(f"{name} = tosa.const_shape {{values = {listed}}} : () -> {type_}")
        return name, type_

    def op(self, op, others=(), attributes="", **arrays):
        names, types = zip((self.value, self.type), *others, strict=True)
        listed = [f"{key} = array<i64: {', '.join(map(str, values))}>" for key, values in arrays.items()]
        listed = ", ".join(filter(None, [attributes, *listed]))
        self.value, self.type = self.name(), UNRANKED
        self.lines.append(
            f"{self.value} = tosa.{op} {', '.join(names)} {{{listed}}} : ({', '.join(types)}) -> {UNRANKED}"
        )

    def window(self, dilation=1):
        kernel, stride, pad = [min(self.random.randint(2, 3), 2 + size) for size in self.shape[1:3]], [], []
        for axis, size in enumerate(kernel, 1):
            room = self.shape[axis] + 2 * (size - 1) * dilation - (size - 1) * dilation - 1
            stride.append(self.random.choice([step for step in (1, 2, 3) if room % step == 0]))
            pad += [(size - 1) * dilation] * 2
            self.shape[axis] = room // stride[-1] + 1
        return kernel, {"stride": stride, "pad": pad}

    def convolve(self, op, weight, filters, **arrays):
        zero = "%zp", "tensor<1xf32>"
        self.op(op, [self.argument(weight), self.argument([filters]), zero, zero], "acc_type = f32", **arrays)
        self.shape[3] = filters

    def conv(self):
        dilation, filters = self.random.randint(1, 2), self.random.randint(1, 4)
        kernel, arrays = self.window(dilation)
        self.convolve("conv2d", [filters, *kernel, self.shape[3]], filters, dilation=[dilation] * 2, **arrays)

    def depthwise(self):
        kernel, arrays = self.window()
        self.convolve("depthwise_conv2d", [*kernel, self.shape[3], 2], self.shape[3] * 2, dilation=[1, 1], **arrays)

    def up(self):
        pads = [self.random.randint(-1, 1) for _ in range(4)]
        self.shape[1:3] = [(self.shape[1 + i] - 1) * 2 + pads[2 * i] + pads[2 * i + 1] + 3 for i in (0, 1)]
        self.convolve("transpose_conv2d", [2, 3, 3, self.shape[3]], 2, out_pad=pads, stride=[2, 2])

    def pool(self):
        kernel, arrays = self.window()
        self.op("avg_pool2d", [("%zp", "tensor<1xf32>")] * 2, "acc_type = f32", kernel=kernel, **arrays)

    def resize(self):
        self.shape[1:3] = [2 * size for size in self.shape[1:3]]
        self.op("resize", [self.sizes([4, 2, 4, 2]), self.sizes([-1, -1]), self.sizes([1, 1])], "mode = BILINEAR")

    def pad(self):
        pads = [self.random.randint(0, 2) for _ in range(8)]
        self.shape = [size + pads[2 * axis] + pads[2 * axis + 1] for axis, size in enumerate(self.shape)]
        self.op("pad", [self.sizes(pads), ("%zp", "tensor<1xf32>")])

    def slice(self):
        starts = [self.random.randrange(size) // 2 for size in self.shape]
        sizes = [
            self.random.choice([-1, max((size - start) // 2, 1)])
            for size, start in zip(self.shape, starts, strict=True)
        ]
        self.shape = [
            whole - start if size == -1 else size for whole, start, size in zip(self.shape, starts, sizes, strict=True)
        ]
        self.op("slice", [self.sizes(starts), self.sizes(sizes)])

    def tile(self):
        times = [self.random.randint(1, 2) for _ in self.shape]
        self.shape = [size * count for size, count in zip(self.shape, times, strict=True)]
        self.op("tile", [self.sizes(times)])

    def transpose(self):
        perms = self.random.sample(range(4), 4)
        self.shape = [self.shape[axis] for axis in perms]
        self.op("transpose", attributes=f"perms = array<i32: {', '.join(map(str, perms))}>")

    def reduce(self):
        axis = self.random.randrange(4)
        self.shape[axis] = 1
        self.op("reduce_sum", attributes=f"axis = {axis} : i32")

    def concat(self):
        axis = self.random.randrange(4)
        self.shape[axis] *= 2
        self.op("concat", [(self.value, self.type)], f"axis = {axis} : i32")

    def add(self):
        self.op("add", [self.argument([self.random.choice([1, size]) for size in self.shape])])

    def reshape(self):
        n, h, w, c = self.shape
        self.shape = [n, w, h, c]
        self.op("reshape", [self.sizes([-1, w, h, c])])

    def branch(self):
        flag, result, names = self.name(), self.name(), [self.name() for _ in range(4)]
        self.inputs[flag], self.written[flag] = (), "tensor<i1>"
        blocks = [
            f"^bb0({given}: {UNRANKED}):\n{made} = tosa.{op} {given} : ({UNRANKED}) -> {UNRANKED}\n"
            f"tosa.yield {made} : {UNRANKED}"
            for op, given, made in (("abs", *names[:2]), ("exp", *names[2:]))
        ]
        head = f"{result} = tosa.cond_if {flag} ({names[0]} = {self.value}) : tensor<i1> ({self.type}) -> {UNRANKED}"
        self.lines.append(f"{head} {{\n{blocks[0]}\n}} else {{\n{blocks[1]}\n}}")
        self.value, self.type = result, UNRANKED

    def loop(self):
        flag, result, asked, given, made = (self.name() for _ in range(5))
        self.inputs[flag], self.written[flag] = (), "tensor<i1>"
        body = f"^bb0({given}: {UNRANKED}):\n{made} = tosa.tanh {given} : ({UNRANKED}) -> {UNRANKED}"
        head = f"{result} = tosa.while_loop ({asked} = {self.value}) : ({self.type}) -> {UNRANKED}"
        self.lines.append(
            f"{head} {{\ntosa.yield {flag} : tensor<i1>\n}} do {{\n{body}\ntosa.yield {made} : {UNRANKED}\n}}"
        )
        self.value, self.type = result, UNRANKED
