"""What the cost model counts, what pins mean, and what the reasons say."""

import pytest
from helpers.models import copies_of, plan_of

import layoutlab as ll

NHWC, NCHW = (0, 2, 3, 1), (0, 1, 2, 3)
CONVS = "g (float[1,3,5,7] x) => (float[] y) { [conv1] a = Conv(x, k)  [relu] b = Relu(a)  [conv2] y = Conv(b, j) }"
WEIGHTS = {"k": (8, 3, 1, 1), "j": (2, 8, 1, 1)}
SUM = "g (float[2,3,4] p, float[2,3,4] q) => (float[] y) { [add] s = Add(p, q)  y = Relu(s) }"


def test_the_record_of_a_plan():
    record = plan_of(CONVS.replace("[1,3", "[batch,3"), "nhwc", **WEIGHTS).to_dict()
    assert {
        key: record[key] for key in ("format", "target", "strategy", "sizes", "cost", "lower_bound", "optimal")
    } == {
        "format": 1,
        "target": "nhwc",
        "strategy": "optimal",
        "sizes": {"batch": 1},
        "cost": 700,
        "lower_bound": 700,
        "optimal": True,
    }
    assert record["tensors"]["a"] == {
        "shape": ["batch", 8, 5, 7],
        "dtype": "float32",
        "dim_order": [0, 2, 3, 1],
        "strides": [280, 1, 56, 8],
        "offset": 0,
        "storage": "a",
        "bytes": 1120,
        "tiles": None,
        "padded_bytes": 1120,
    }
    first = {"at": "conv1", "tensor": "x", "from": [0, 1, 2, 3], "to": [0, 2, 3, 1], "bytes": 420, "kind": "inserted"}
    assert first.items() <= record["copies"][0].items()
    assert record["tensors"]["y"]["dim_order"] == [0, 1, 2, 3]
    assert record["tensors"]["k"]["dim_order"] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("example", "dims", "today", "on_onnx", "on_nhwc"),
    [
        ("convnext_tiny", None, 23_783_424, 20_471_808, 3 * 224 * 224 * 4),
        ("bert_base", {"batch": 2, "sequence": 37}, 10_911_744, 10_911_744, 12 * 2 * 37 * 768 * 4),
        ("mobilenetv3s_keras", None, 602_112, 602_112, 0),
    ],
)
def test_real_models(example, dims, today, on_onnx, on_nhwc):
    """`today` and `on_onnx` were measured in ONNX Runtime; `on_nhwc` is the image, or V once in each layer."""
    graph = ll.load(ll.examples.path(example), dims=dims)
    plans = [ll.assign(graph), ll.assign(graph, strategy="optimal"), ll.assign(graph, "nhwc")]
    assert [plan.copy_bytes for plan in plans] == [today, on_onnx, on_nhwc]


def test_an_axis_of_size_one_never_causes_a_copy_but_a_symbolic_one_does():
    text = "g (float[n,6] x) => (float[] y) { y = Transpose(x) }"
    assert copies_of(plan_of(text, dims={"n": 1})) == []
    assert copies_of(plan_of(text)) == [("y", "explicit", 24)]


def test_constants_and_what_known_sizes_give_are_free():
    text = """g (float[n,3] x) => (float[] y) {
        s = Shape(x)  grid = ConstantOfShape(s)  t = Transpose(grid)  u = Transpose(w)  y = MatMul(u, t) }"""
    assert copies_of(plan_of(text, dims={"n": 4}, w=(3, 5))) == []
    assert [at for at, _, _ in copies_of(plan_of(text, w=(3, 5)))] == ["t"]


def test_two_equal_transposes_both_run_today_and_share_one_copy_at_best():
    text = "g (float[2,3] x) => (float[] a, float[] b) { a = Transpose(x)  b = Transpose(x) }"
    assert copies_of(plan_of(text)) == [("a", "explicit", 24), ("b", "explicit", 24)]
    assert copies_of(plan_of(text, strategy="optimal")) == [("a", "inserted", 24)]


def test_the_optimum_copies_where_the_tensor_is_smallest():
    text = "g (float[4,6] x) => (int8[] y) { t = Transpose(x)  y = Cast<to=3>(t) }"
    assert (plan_of(text).copy_bytes, plan_of(text, strategy="optimal").copy_bytes) == (96, 24)


def test_a_tie_goes_to_the_files_layouts():
    plan = plan_of("g (float[4,6] x) => (float[] y) { a = Relu(x)  t = Transpose(a)  y = Relu(t) }", strategy="optimal")
    assert copies_of(plan) == [("t", "explicit", 96)]
    assert set(plan.tensors["dim_order"]) == {(0, 1)}


def test_axis_names_follow_an_axis_through_transposes():
    text = """g (float[1,5,7,3] x) => (float[] y) {
        t = Transpose<perm=[0,3,1,2]>(x)  a = Conv(t, k)  u = Transpose<perm=[2,3,0,1]>(a)  y = MatMul(u, m) }"""
    plan = plan_of(text, k=(8, 3, 1, 1), m=(8, 4))
    assert plan.tensors["layout"][["x", "t", "k", "u", "y"]].tolist() == ["NHWC", "NCHW", "OIHW", "HWNC", "HWNC"]
    assert plan.pin("x", "NCHW").pins == {"x": (0, 3, 1, 2)}
    assert plan.pin("x", "nchw").copy_bytes == plan.copy_bytes - 420


def test_pinned_inputs_and_outputs_are_fed_and_returned_that_way():
    assert plan_of(CONVS, "nhwc", pins={"x": "NHWC", "y": "channels_last"}, **WEIGHTS).copy_bytes == 0


def test_a_copy_follows_a_fixed_kernel_and_its_users_read_the_pinned_tensor():
    plan = plan_of(CONVS, strategy="optimal", pins={"a": "NHWC"}, **WEIGHTS)
    assert list(plan.copies[["at", "tensor", "from", "to"]].itertuples(index=False, name=None)) == [
        ("conv1", "a", NCHW, NHWC),
        ("relu", "a", NHWC, NCHW),
    ]
    assert "you pinned 'a' to NHWC" in plan.copies["why"][0]
    assert "'conv2' (Conv) reads NCHW" in plan.copies["why"][1]


def test_current_does_not_spread_a_pin_and_propagate_does():
    layouts = {
        s: plan_of(CONVS, strategy=s, pins={"a": "NHWC"}, **WEIGHTS).tensors["layout"]["b"]
        for s in ("current", "propagate")
    }
    assert layouts == {"current": "NCHW", "propagate": "NHWC"}


def test_propagate_records_its_steps_from_the_pin_on():
    result = plan_of(CONVS, strategy="propagate", pins={"a": "NHWC"}, **WEIGHTS)._result
    variables = result.network.variables
    steps = [
        (step.action, variables[step.variable].node.name if variables[step.variable].node else "pin")
        for step in result.record.steps
    ]
    assert steps[:4] == [("seed", "pin"), ("stop", "conv1"), ("spread", "relu"), ("stop", "conv2")]


def test_an_operand_pin_holds_for_that_use_only():
    plan = plan_of(SUM, strategy="optimal", pins={("add", 0): (2, 1, 0)})
    assert plan.tensors["dim_order"][["p", "s"]].tolist() == [(0, 1, 2), (2, 1, 0)]
    assert list(plan.copies["tensor"]) == ["p", "q", "s"]
    assert "you pinned operand 0 of 'add' to (2,1,0)" in plan.why("s")


def test_pins_that_cannot_both_hold_are_both_named():
    with pytest.raises(
        ll.LayoutLabError, match=r"both operand 0 of 'add' to \(2,1,0\) and operand 1 of 'add' to \(0,2,1\)"
    ):
        plan_of(SUM, pins={("add", 0): (2, 1, 0), ("add", 1): (0, 2, 1)})


@pytest.mark.parametrize(
    ("pins", "message"),
    [
        ({("conv1", 0): "NHWC"}, "does not take that order .*channels-first.* Pin the tensor 'x' instead"),
        ({"conv1": "NHWC"}, "'conv1' is a node. Pin its result 'a'"),
        ({"xx": "NHWC"}, "no tensor called 'xx'. Did you mean 'x'"),
        ({("conv3", 0): "NHWC"}, "no node called 'conv3'. Did you mean"),
        ({("relu", 1): "NHWC"}, "has no operand 1"),
        ({"x": (0, 1, 2)}, r"Cannot pin 'x', f32\[1, 3, 5, 7\]: .* lists 3 axes"),
        ({3: "NHWC"}, "does neither"),
        (["x"], "Pins are a dict"),
    ],
)
def test_a_bad_pin_is_explained(pins, message):
    with pytest.raises(ll.LayoutLabError, match=message):
        plan_of(CONVS, pins=pins, **WEIGHTS)


@pytest.mark.parametrize("strategy", ["current", "propagate", "optimal"])
def test_a_reason_names_both_demands_and_the_way_between(strategy):
    text = """g (float[1,3,5,7] x) => (float[] y) {
        [conv] a = Conv(x, k)  [act] b = Relu(a)  [turn] t = Transpose<perm=[0,2,3,1]>(b)
        [norm] y = LayerNormalization(t, s) }"""
    (why,) = plan_of(text, strategy=strategy, k=(8, 3, 1, 1), s=(8,)).copies["why"]
    headline, has, needs = why.split("\n  ")
    assert "1.1 KiB" in headline
    assert "from NCHW to NHWC" in headline
    assert has.startswith("'conv' (Conv) writes NCHW: ONNX defines this op on channels-first tensors only")
    assert "through 'act'" in has
    assert needs.startswith("'norm' (LayerNormalization) reads NHWC: ONNX normalises over the last axes")


def test_a_reshape_says_which_axes_it_merges():
    plan = plan_of(
        "g (float[2,3,5,7] x) => (float[] y) { a = Conv(x, k)  [flat] y = Flatten(a) }", "nhwc", k=(8, 3, 1, 1)
    )
    assert copies_of(plan)[1] == ("flat", "explicit", 2240)
    assert "it merges C, H and W, which is free only when they lie together in that order" in plan.why("flat")


def test_why_refuses_an_unknown_name():
    with pytest.raises(ll.LayoutLabError, match="Did you mean 'relu'"):
        plan_of(CONVS, **WEIGHTS).why("relo")
