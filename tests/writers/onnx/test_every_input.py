"""A rewritten model computes what the original did for every input that the original took, in ONNX Runtime."""

from random import Random

import numpy as np
import onnx
import pytest
from helpers.every_opset import OpsetModel
from helpers.models import model, session_of
from helpers.rewriting import assert_rewrites

import layoutlab as ll
from layoutlab.writers.onnx import external


def noise(*shape):
    return np.random.default_rng(1).normal(size=shape).astype("f")


def with_weights(proto, **weights):
    proto.graph.initializer.extend(onnx.numpy_helper.from_array(np.asarray(v), name) for name, v in weights.items())
    return proto


def optimal(proto, **choices):
    return ll.assign(ll.load(proto), strategy="optimal", **choices)


@pytest.mark.parametrize("seed", range(60))
def test_a_random_model_of_any_opset_keeps_its_results(seed, tmp_path):
    random = Random(seed)
    made = OpsetModel(random, 8, opset=9 + seed % 15)
    names = random.sample(sorted(made.shapes), random.randrange(1, 4))
    plan = optimal(made.proto, pins={n: random.sample(range(len(made.shapes[n])), len(made.shapes[n])) for n in names})
    onnx.checker.check_model(assert_rewrites(made.proto, plan, tmp_path / "m.onnx", *made.feeds), full_check=True)


@pytest.mark.parametrize("opset", [11, 13, 21])
@pytest.mark.parametrize(
    "body",
    [
        "t = Transpose<perm=[2,1,0]>(x) r = Relu(t) y = Transpose<perm=[1,2,0]>(r)",
        "t = Transpose<perm=[2,0,1]>(x) f = Flatten<axis=1>(t) y = Transpose(f)",
    ],
)
def test_empty_tensors_pass_through_the_reshapes_that_replace_transposes(body, opset, tmp_path):
    proto = model(f"g (float[1,n,m] x) => (y) {{ {body} }}", opset)
    plan = optimal(proto)
    assert plan.copy_bytes == 0
    assert_rewrites(proto, plan, tmp_path / "m.onnx", *({"x": noise(1, *s)} for s in ((2, 3), (0, 3), (2, 0), (0, 0))))


def test_an_old_opset_that_cannot_reshape_an_empty_tensor_is_said_to(tmp_path):
    text = "g (float[n,m,2] x) => (y) { t = Transpose<perm=[1,2,0]>(x) f = Flatten<axis=2>(t) y = Transpose(f) }"
    old, new = (ll.rewrite(optimal(model(text, opset)), tmp_path / "m.onnx", verify=False) for opset in (13, 14))
    assert "must not be empty" in repr(old)
    assert "must not be empty" not in repr(new)
    assert_rewrites(model(text, 14), optimal(model(text, 14)), tmp_path / "m.onnx", {"x": noise(0, 3, 2)})


@pytest.mark.parametrize(
    ("declared", "body", "default", "other"),
    [
        ("int64[1]", "b = ReduceSum(a, p)", [1], [2]),
        ("int64[8]", "b = Pad(a, p)", [0, 1, 0, 0, 0, 0, 0, 0], [0, 0, 2, 0, 0, 0, 0, 1]),
        ("int64[4]", "b = Tile(a, p)", [1, 1, 1, 1], [1, 2, 1, 3]),
        ("int64[4]", "b = Reshape(a, p)", [2, 5, 12, 1], [2, 5, 2, 6]),
        ("int64", "b = CumSum(a, p)", 1, 3),
        ("float[4]", "b = Resize(a, , p)", np.float32([1, 1, 2, 2]), np.float32([1, 1, 1, 3])),
        ("float[k]", "b = Mul(a, p)", np.float32([2]), noise(4)),
        (
            "bool",
            "b = If(p) <then_branch = t () => (q) { q = Relu(a) }, else_branch = e () => (r) { r = Softmax(a) }>",
            True,
            False,
        ),
    ],
)
def test_an_input_with_a_default_can_still_be_overridden(declared, body, default, other, tmp_path):
    nodes = f"a = Transpose<perm=[0,3,1,2]>(x) {body} y = Transpose<perm=[0,2,3,1]>(b)"
    proto = with_weights(model(f"g (float[2,3,4,5] x, {declared} p) => (y) {{ {nodes} }}"), p=default)
    x = noise(2, 3, 4, 5)
    assert_rewrites(proto, optimal(proto), tmp_path / "m.onnx", {"x": x}, {"x": x, "p": np.asarray(other)})


def test_a_default_that_no_shape_depends_on_costs_the_plan_nothing(tmp_path):
    text = """g (float[2,3,4] x, float[3] p) => (y) {
        t = Transpose<perm=[2,0,1]>(x) b = Mul(t, p) y = Transpose<perm=[1,2,0]>(b) }"""
    proto = with_weights(model(text), p=noise(3))
    done = ll.rewrite(optimal(proto), tmp_path / "m.onnx")
    assert (done.after.copy_bytes, done.verified) == (0, True)
    assert "another value of 'p'" in repr(done)
    assert "left as it was" not in repr(done)


BRANCHED = """g (float[n,3,4,5] x) => (y) <int64[1] zero = {0}, int64[8] pads = {1,0,0,0,0,0,0,0}, bool yes = {1}> {
    a = Transpose<perm=[0,3,1,2]>(x)
    size = Shape<end=1>(a)
    some = Greater(size, zero)
    b = If(%s) <then_branch = t () => (q) { q = Softmax<axis=1>(a) }, else_branch = e () => (p) { p = %s }>
    y = Transpose<perm=[0,2,3,1]>(b) }"""


@pytest.mark.parametrize(("condition", "otherwise"), [("some", "Pad(a, pads)"), ("some", "Neg(a)"), ("yes", "Neg(a)")])
def test_a_branch_that_the_plan_takes_for_dead_is_right_and_costs_the_other_nothing(condition, otherwise, tmp_path):
    proto = model(BRANCHED % (condition, otherwise))
    plan = optimal(proto)
    rewritten = assert_rewrites(proto, plan, tmp_path / "m.onnx", {"x": noise(2, 3, 4, 5)}, {"x": noise(0, 3, 4, 5)})
    assert plan.copy_bytes == 0
    assert "Transpose" not in [node.op_type for node in rewritten.graph.node]


def test_a_loop_that_makes_no_trip_at_the_example_sizes_is_right_at_others(tmp_path):
    proto = model("""g (float[n,3,4] x) => (y) <int64 one = {1}, int64 zero = {0}> {
        t = Transpose<perm=[0,2,1]>(x)
        s = Shape(x) n = Gather(s, zero) trips = Sub(n, one)
        l = Loop(trips, , t) <body = b (int64 i, bool c, float[n,4,3] v) => (bool d, float[n,4,3] w) {
            d = Identity(c) m = Softmax<axis=1>(v) w = Add(m, t) }>
        y = Transpose<perm=[0,2,1]>(l) }""")
    assert_rewrites(proto, optimal(proto), tmp_path / "m.onnx", {"x": noise(1, 3, 4)}, {"x": noise(3, 3, 4)})


@pytest.mark.parametrize("weight", [(3, 2, 5, 2), (3, 1, 5, 2), (2, 5, 2)])
@pytest.mark.parametrize("op", ['MatMulInteger(a, w, "", z)', "com.microsoft.MatMulIntegerToFloat(a, w, one, s, , z)"])
def test_batched_zero_points_and_scales_follow_their_weight(op, weight, tmp_path):
    random, factors = np.random.default_rng(0), (*weight[:-2], 1, 2)
    w, z, x = (random.integers(0, 30, shape, np.uint8) for shape in (weight, factors, (2, 3, 4, 5)))
    nodes = f"a = Transpose<perm=[1,0,2,3]>(x) b = {op} y = Transpose<perm=[1,0,2,3]>(b)"
    proto = model(f"g (uint8[2,3,4,5] x) => (y) {{ {nodes} }}")
    plan = optimal(with_weights(proto, w=w, z=z, s=noise(*factors), one=np.float32(1)))
    assert plan.copy_bytes == 0
    assert_rewrites(proto, plan, tmp_path / "m.onnx", {"x": x})


@pytest.mark.parametrize("order", [(0, 2, 3, 1), (0, 1, 3, 2), (1, 0, 2, 3)])
def test_an_integer_resize_rounds_as_it_did(order, tmp_path):
    proto = model('g (uint8[2,5,3,4] x) => (y) <int64[4] s = {2,5,6,7}> { y = Resize<mode="linear">(x, , , s) }')
    x = np.random.default_rng(0).integers(0, 255, (2, 5, 3, 4), np.uint8)
    assert_rewrites(proto, optimal(proto, pins={"x": order, "y": order}), tmp_path / "m.onnx", {"x": x})


@pytest.mark.parametrize("order", [(0, 2, 3, 1), (1, 0, 2, 3)])
def test_a_resize_whose_scales_are_fed_takes_all_that_it_did(order, tmp_path):
    proto = model('g (float[2,3,4,5] x, float[4] s) => (y) { y = Resize<mode="linear">(x, , s) }')
    feeds = ({"x": noise(2, 3, 4, 5), "s": np.float32(scales)} for scales in ([1, 1, 2, 2], [1, 2, 2, 1]))
    assert_rewrites(proto, optimal(proto, pins={"x": order, "y": order}), tmp_path / "m.onnx", *feeds)


def test_an_old_hardmax_marks_the_same_of_equal_values(tmp_path):
    nodes = "a = Transpose<perm=[0,2,1]>(x) b = Hardmax<axis=1>(a) y = Transpose<perm=[0,2,1]>(b)"
    proto = model(f"g (float[1,2,2] x) => (y) {{ {nodes} }}", 12)
    assert_rewrites(proto, optimal(proto), tmp_path / "m.onnx", {"x": np.float32([[[0, 1], [1, 0]]])})


def test_an_axis_that_is_named_by_digits_stays_dynamic(tmp_path):
    proto = model("g (float[1,h,w] x) => (y) { a = Transpose<perm=[2,0,1]>(x) y = Transpose(a) }")
    for dim, name in zip(proto.graph.input[0].type.tensor_type.shape.dim[1:], "23", strict=True):
        dim.dim_param = name
    assert_rewrites(proto, optimal(proto), tmp_path / "m.onnx", {"x": noise(1, 4, 6)})


def test_a_size_that_the_data_decides_is_never_written_in(tmp_path):
    graph = ll.load(model("g (float[4,5] x) => (y) { found = NonZero(x) y = Transpose(found) }"))
    plan = ll.assign(ll.load(graph, dims=dict.fromkeys(graph.open_sizes, 1)), strategy="optimal")
    with pytest.raises(ll.LayoutLabError, match="the data decides that size"):
        ll.rewrite(plan, tmp_path / "m.onnx")


def test_reordered_weights_that_the_file_cannot_hold_go_beside_it(tmp_path, monkeypatch):
    monkeypatch.setattr(external, "_LARGEST_FILE", 1 << 16)
    text = "g (float[200,100] x) => (y) { a = Transpose(x) b = Add(a, w) y = Transpose(b) }"
    proto, feeds = with_weights(model(text), w=noise(100, 200)), {"x": noise(200, 100)}
    done = ll.rewrite(optimal(proto), tmp_path / "m.onnx", verify=False)
    assert done.path.stat().st_size < 1000 < (tmp_path / "m.onnx.data").stat().st_size
    np.testing.assert_array_equal(*(session_of(each).run(None, feeds)[0] for each in (onnx.load(done), proto)))
