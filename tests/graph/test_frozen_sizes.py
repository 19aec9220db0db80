"""A dynamic axis is called frozen exactly where ONNX Runtime runs the model at one value of it."""

import numpy as np
import onnx
import pytest
from helpers.models import model, session_of

import layoutlab as ll


def ints(*values):
    return np.array(values, np.int64)


CASES = {  # each on `x` of [n, 4, 8]; the node that fixes `n`, if one does, writes `y`
    "reshape": ("y = Reshape(x, s)", {"s": ints(5, 32)}),
    "reshape that follows": ("y = Reshape(x, s)", {"s": ints(-1, 32)}),
    "reshape that needs a multiple": ("y = Reshape(x, s)", {"s": ints(5, -1)}),
    "concat": ("y = Concat<axis=1>(x, w)", {"w": (5, 1, 8)}),
    "split": ("y, z = Split(x, s)", {"s": ints(2, 3)}),
    "squeeze": ("y = Squeeze(x, s)", {"s": ints(0)}),
    "matmul": ("t = Transpose(x) y = MatMul(t, w)", {"w": (5, 2)}),
    "gemm": ("f = Flatten<axis=0>(x) y = Gemm(f, w)", {"w": (160, 2)}),
    "einsum": ('y = Einsum<equation="abc,ad->bcd">(x, w)', {"w": (5, 2)}),
    "channels": ("t = Transpose<perm=[1,0,2]>(x) y = Conv(t, w)", {"w": (2, 5, 1)}),
    "norm": ("t = Transpose<perm=[1,0,2]>(x) y = InstanceNormalization(t, w, w)", {"w": (5,)}),
    "batch norm": ("t = Transpose<perm=[1,0,2]>(x) y = BatchNormalization(t, w, w, w, w)", {"w": (5,)}),
    "state": (
        't = Transpose<perm=[1,0,2]>(x) y = RNN<hidden_size=2>(t, w, r, "", "", h)',
        {"w": (1, 2, 8), "r": (1, 2, 2), "h": (1, 5, 2)},
    ),
    "updates": ("y = ScatterND(w, i, x)", {"w": (9, 4, 8), "i": np.arange(5).reshape(5, 1)}),
    "stacked": ("s = SequenceConstruct(x, w) y = ConcatFromSequence<axis=0, new_axis=1>(s)", {"w": (5, 4, 8)}),
    "a broadcast takes 1 too": ("y = Add(x, w)", {"w": (5, 4, 8)}),
    "two broadcasts": ("a = Add(x, w) y = Add(x, v)", {"w": (5, 4, 8), "v": (3, 4, 8)}),
    "a broadcast of 2 or more": ("c = Concat<axis=0>(x, x) y = Add(c, w)", {"w": (10, 4, 8)}),
    "expand": ("c = Concat<axis=0>(x, x) y = Expand(c, s)", {"s": ints(10, 4, 8)}),
    "a stride takes two": (
        "c = Slice(x, a, b, a, k) y = Reshape(c, s)",
        {"a": ints(0), "b": ints(99), "k": ints(2), "s": ints(96)},
    ),
    "a square": ('q = Einsum<equation="abc,dbc->ad">(x, x) y = Reshape(q, s)', {"s": ints(25)}),
    "a window, then a cap": ("t = Transpose(x) c = Conv(t, k) y = Add(x, w)", {"k": (1, 4, 3), "w": (5, 4, 8)}),
    "in a branch": (
        "m = ReduceSum<keepdims=0>(x) c = Less(m, z) "
        "y = If(c) <then_branch = a () => (p) { p = Reshape(x, s) }, else_branch = b () => (q) { q = Relu(x) }>",
        {"s": ints(5, 4, 8), "z": np.float32(0)},
    ),
    "in a loop": (
        'y = Loop(k, "") <body = b (int64 i, bool c) => (bool d, p) { d = Identity(c) p = Reshape(x, s) }>',
        {"s": ints(5, 4, 8), "k": np.int64(2)},
    ),
}


def with_constants(text, **constants):
    """Each is an array, or the shape of a weight."""
    proto = model(text, **{name: each for name, each in constants.items() if isinstance(each, tuple)})
    arrays = {name: np.asarray(each) for name, each in constants.items() if not isinstance(each, tuple)}
    proto.graph.initializer.extend(onnx.numpy_helper.from_array(array, name) for name, array in arrays.items())
    return proto


def sizes_that_run(proto):
    session = session_of(proto)

    def runs(size):
        try:
            return bool(session.run(None, {"x": np.ones((size, 4, 8), "f")}))
        except Exception:
            return False

    return list(filter(runs, range(1, 13)))


@pytest.mark.parametrize("case", CASES)
def test_against_onnx_runtime(case):
    body, constants = CASES[case]
    proto = with_constants(f"g (float[n,4,8] x) => (y) {{ {body} }}", **constants)
    sizes, graph = sizes_that_run(proto), ll.load(proto)._typed
    assert sizes
    assert len(graph.frozen_sizes) == (len(sizes) == 1), sizes
    for problem in graph.frozen_sizes:
        assert f"n (axis 0 of 'x') runs only at {sizes[0]}." in problem.message
        assert graph.nodes[problem.at].results[0] in ("y", "p")
        assert ll.load(proto, dims={"n": sizes[0]})._typed.frozen_sizes == ()


def test_one_frozen_size_fixes_another():
    text = "g (float[b,n] x) => (y, z) { y = Reshape(x, s) z = MatMul(x, w) }"
    frozen = ll.load(with_constants(text, s=ints(12), w=(4, 2)))._typed.frozen_sizes
    assert [problem.message.split(". ")[0][-14:] for problem in frozen] == ["runs only at 3", "runs only at 4"]


def test_in_tosa_an_open_size_only_waits_to_be_refined(tmp_path):
    (tmp_path / "m.mlir").write_text(
        "func.func @main(%x: tensor<?x4xf32>, %w: tensor<5x2xf32>) -> tensor<?x6xf32> {\n"
        "  %0 = tosa.concat %x, %w {axis = 1 : i32} : (tensor<?x4xf32>, tensor<5x2xf32>) -> tensor<?x6xf32>\n"
        "  return %0 : tensor<?x6xf32>\n}\n"
    )
    graph = ll.load(tmp_path / "m.mlir")._typed
    assert "runs only at 5" in graph.single_valued_sizes["x_0"].message
    assert graph.frozen_sizes == ()


def test_a_size_that_no_value_suits():
    proto = with_constants("g (float[n,4,8] x) => (y) { y = Reshape(x, s) }", s=ints(5, 8))
    assert sizes_that_run(proto) == []
    assert "runs at no value above 0" in ll.load(proto)._typed.frozen_sizes[0].message


def test_a_size_that_follows_a_given_one_is_not_frozen():
    text = "g (float[n,4] x, float[m,4] t, float[k] v) => (y, z) { y = Concat<axis=1>(x, t) z = MatMul(v, w) }"
    (problem,) = ll.load(with_constants(text, w=(3, 2)), dims={"n": 7})._typed.frozen_sizes
    assert "size k " in problem.message
