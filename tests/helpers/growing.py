"""Families of ONNX models whose loading could grow faster than they do. Each takes a size and gives a model's text."""

import onnx
from onnx import TensorProto
from onnx.helper import make_graph, make_node, make_tensor_value_info

from helpers.models import model


def _joined(step, count, inputs="float[?,?] a{i}", first="float[?,?] t0", constants=""):
    """A chain from `t0`, whose step `i` reads `t{i}` and may read an input `a{i}` of its own."""
    given = [first, *(inputs.format(i=i) for i in range(count) if inputs)]
    nodes = " ".join(step.format(i=i, j=i + 1) for i in range(count))
    return model(f"g ({', '.join(given)}) => (t{count}) {constants} {{ {nodes} }}")


def _wide(op, count):
    inputs = ", ".join(f"float[?,?] a{i}" for i in range(count))
    return model(f"g ({inputs}) => (y) {{ y = {op}({', '.join(f'a{i}' for i in range(count))}) }}")


def nested_loops(depth):
    """The innermost body doubles its state, so every loop around it must widen its own."""
    nodes = [make_node("Concat", [f"s{depth}", f"s{depth}"], [f"r{depth}"], axis=0)]
    for level in range(depth, 0, -1):
        given = [
            make_tensor_value_info(f"i{level}", TensorProto.INT64, []),
            make_tensor_value_info(f"go{level}", TensorProto.BOOL, []),
            onnx.ValueInfoProto(name=f"s{level}"),
        ]
        returned = [onnx.ValueInfoProto(name=name) for name in (f"go{level}", f"r{level}")]
        body = make_graph(nodes, f"body{level}", given, returned)
        nodes = [
            make_node("Slice", [f"s{level - 1}", "zero", "two"], [f"first{level}"]),
            make_node("Loop", ["trips", "", f"first{level}"], [f"r{level - 1}"], body=body),
        ]
    proto = model("g (float[2,3] s0, int64 trips) => (r0) <int64[1] zero = {0}, int64[1] two = {2}> {}")
    proto.graph.node.extend(nodes)
    return proto


def _shift_register(count):
    """Each trip hands every carried value on to the next, so a change in the first is slow to reach the last."""
    states, results = (", ".join(f"{name}{i}" for i in range(count)) for name in "sr")
    moves = " ".join(f"r{i + 1} = Relu(s{i})" for i in range(count - 1))
    body = f"body (i, go, {states}) => (go, {results}) {{ r0 = Concat<axis=0>(s0, s0) {moves} }}"
    outputs = ", ".join(f"y{i}" for i in range(count))
    return model(f"g (float[2,3] x, int64 n) => (y0) {{ {outputs} = Loop<body={body}>(n, {', x' * count}) }}")


_BRANCH = """t{j} = If<then_branch=a () => (p{i}) {{ p{i} = Relu(t{i}) }},
    else_branch=b () => (q{i}) {{ q{i} = Add(t{i}, a{i}) }}>(c)"""
_CUT = "<int64[1] one = {1}, int64[1] end = {-1}, int64[2] pairs = {-1,2}, int64[1] zero = {0}>"
GROWING = {
    "adds": lambda n: _joined("t{j} = Add(t{i}, a{i})", n),
    "products": lambda n: _joined("t{j} = MatMul(t{i}, a{i})", n, "float[?,?,?] a{i}"),
    "concats": lambda n: _joined("t{j} = Concat<axis=0>(t{i}, a{i})", n),
    "concats_backwards": lambda n: _joined("t{j} = Concat<axis=0>(a{i}, t{i})", n, "float[?,s{i}] a{i}"),
    "wide_sum": lambda n: _wide("Sum", n),
    "wide_concat": lambda n: _wide("Concat<axis=0>", n),
    "expands": lambda n: _joined("s{i} = Shape(a{i})  t{j} = Expand(t{i}, s{i})", n),
    "slices": lambda n: _joined("t{j} = Slice(t{i}, one, end)", n, "", constants=_CUT),
    "slices_to_others": lambda n: _joined(
        "s{i} = Shape<end=1>(a{i})  t{j} = Slice(t{i}, one, s{i})", n, constants=_CUT
    ),
    "largest_sizes": lambda n: _joined("s{i} = Shape(a{i})  t{j} = Max(t{i}, s{i})", n, first="int64[2] t0 = {1,1}"),
    "reshapes": lambda n: _joined("c{i} = Concat<axis=0>(t{i}, a{i})  t{j} = Reshape(c{i}, pairs)", n, constants=_CUT),
    "pools": lambda n: _joined(
        "t{j} = MaxPool<kernel_shape=[3], strides=[2], ceil_mode=1, pads=[1,1]>(t{i})", n, "", "float[?,?,?] t0"
    ),
    "found": lambda n: _joined("f{i} = NonZero(t{i})  t{j} = Add(f{i}, t{i})", n, "", "int64[2,?] t0"),
    "transposes": lambda n: _joined(
        "u{i} = Transpose<perm=[1,2,0]>(t{i})  t{j} = Softmax(u{i})", n, "", "float[?,?,?] t0"
    ),
    "transposes_4d": lambda n: _joined(
        "u{i} = Transpose<perm=[0,2,3,1]>(t{i})  t{j} = Softmax(u{i})", n, "", "float[2,3,4,5] t0"
    ),
    "branches": lambda n: _joined(_BRANCH, n, first="float[?,?] t0, bool c"),
    "unknown_ops": lambda n: _joined("t{j} = custom.Op(t{i}, a{i})", n),
    "shift_register": _shift_register,
}
