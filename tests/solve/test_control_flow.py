"""Branches, loops and functions: their shapes against ONNX Runtime, and how their copies are counted."""

import pytest
from helpers.models import assert_shapes_match_runs, copies_of, model, plan_of

import layoutlab as ll

IMAGE_BYTES = 4 * 2 * 3 * 5
WEIGHT = {"k": (2, 2, 1, 1)}


def loop(body, trips="five"):
    return f"""g (float[1,2,3,5] x, int64 many) => (float[] y) <int64 five = {{5}}, bool go = {{1}}> {{
        y = Loop({trips}, go, x) <body = b (int64 i, bool c, float[] v) => (bool more, float[] next) {{
            more = Identity(c)  {body} }}> }}"""


def test_a_copy_in_a_loop_counts_once_for_each_trip():
    text = loop("t = Transpose<perm=[0,1,3,2]>(v)  u = Conv(t, k)  next = Transpose<perm=[0,1,3,2]>(u)")
    assert_shapes_match_runs(model(text, **WEIGHT))
    record = plan_of(text, **WEIGHT).to_dict()
    assert [(c["at"], c["trips"], c["bytes"]) for c in record["copies"]] == [
        (at, 5, 5 * IMAGE_BYTES) for at in ("t", "next")
    ]
    best = plan_of(text, strategy="optimal", **WEIGHT)
    assert (best.copy_bytes, list(best.copies["trips"])) == (2 * IMAGE_BYTES, [1, 1])


def test_unknown_trips_count_once_and_the_total_is_a_floor():
    plan = plan_of(loop("t = Transpose<perm=[0,1,3,2]>(v)  next = Transpose<perm=[0,1,3,2]>(t)", trips="many"))
    assert [(c["trips"], c["bytes"]) for c in plan.to_dict()["copies"]] == [(None, IMAGE_BYTES)] * 2
    assert "at least 240 B" in repr(plan)


@pytest.mark.parametrize("strategy", ["current", "propagate", "optimal"])
def test_a_carried_layout_agrees_around_the_loop(strategy):
    plan = plan_of(loop("next = Conv(v, k)"), "nhwc", strategy, **WEIGHT)
    assert plan.copy_bytes == {"current": 10}.get(strategy, 2) * IMAGE_BYTES
    assert plan.tensors.loc["v", "layout"] == ("NCHW" if strategy == "current" else "NHWC")


def test_a_copy_of_a_tensor_from_outside_the_loop_is_made_once():
    plan = plan_of(loop("u = Conv(x, k)  next = Add(u, v)"), "nhwc", **WEIGHT)
    assert plan.copy_bytes == 2 * IMAGE_BYTES


def test_a_growing_value_gets_an_open_size_and_stacked_values_get_the_trips():
    text = """g (float[n,3] x) => (float[] y, float[] all) <int64 z = {0}> {
        s = Shape(x)  count = Gather(s, z)
        y, all = Loop(count, , x) <body = b (int64 i, bool c, float[] v) => (bool more, float[] next, float[] row) {
            more = Identity(c)  next = Concat<axis=0>(v, x)  row = Gather(x, i) }> }"""
    shapes = plan_of(text).tensors["shape"]
    assert (shapes["v"], shapes["y"], shapes["all"]) == (("v_0", 3), ("n*n + n", 3), ("n", 3))


def test_scan():
    text = """g (float[2,4] first, float[2,t,4] xs) => (float[] last, float[] ys) {
        last, ys = Scan<num_scan_inputs=1, scan_input_axes=[1], scan_output_axes=[2],
            body = b (float[] h, float[] x) => (float[] next, float[] y) {
                next = Add(h, x)  y = Transpose(next) }>(first, xs) }"""
    assert_shapes_match_runs(model(text), {"t": 1}, {"t": 6})
    assert copies_of(plan_of(text, dims={"t": 6})) == [("y", "explicit", 6 * 32)]


BRANCH = """g (float[n,3] x) => (float[] y) <int64[1] two = {2}> {
    rows = Shape<end=1>(x)  is_two = Equal(rows, two)
    y = If(is_two) <then_branch = a () => (float[] t) { t = Transpose(x) },
                    else_branch = b () => (float[] t) { t = Concat<axis=0>(x, x) }> }"""


def test_a_branch_on_a_known_size_is_decided():
    assert copies_of(plan_of(BRANCH, dims={"n": 2})) == [("t", "explicit", 24)]
    other = plan_of(BRANCH, dims={"n": 4})
    assert (copies_of(other), other.tensors.loc["y", "shape"]) == ([], (8, 3))


def test_an_open_branch_counts_both_sides_and_qualifies_a_name_used_again():
    plan = plan_of(BRANCH)
    assert plan.tensors["shape"][["t", "y/else_branch/t", "y"]].tolist() == [(3, "n"), ("2*n", 3), ("y_0", "y_1")]
    assert "both sides are counted" in repr(plan)


FUNCTIONS = """g (float[2,3,4] x, float[5,6,7] other) => (float[] y, float[] z) {
        [first] y = local.Turn<order=[0,2,1]>(x)
        [second] z = local.Turn<order=[2,1,0]>(other) }
    <domain: "local", opset_import: ["" : 21]>
    Turn <order> (a) => (b) { t = Transpose<perm: ints = @order>(a)  b = Relu(t) }"""


def test_each_call_has_its_own_shapes_names_and_copies():
    assert_shapes_match_runs(model(FUNCTIONS))
    plan = plan_of(FUNCTIONS)
    assert plan.tensors["shape"][["first/t", "second/t"]].tolist() == [(2, 4, 3), (7, 6, 5)]
    assert copies_of(plan) == [("first/t", "explicit", 96), ("second/t", "explicit", 840)]


def test_a_layout_passes_through_a_call():
    plan = plan_of(FUNCTIONS, strategy="optimal", pins={"y": (0, 2, 1)})
    assert plan.copy_bytes == 840
    assert plan.tensors.loc["first/t", "dim_order"] == (0, 2, 1)


def test_a_recursive_function_is_refused():
    text = """g (float[2] x) => (float[] y) { y = local.F(x) }
        <domain: "local", opset_import: ["" : 21, "local" : 1]> F (a) => (b) { b = local.F(a) }"""
    with pytest.raises(ll.LayoutLabError, match="function 'F' calls itself"):
        ll.load(model(text))
