"""Sequences, loops whose state changes shape, and signal and patch ops, against real runs."""

import onnx
import pytest
from helpers.models import assert_shapes_match_runs, run_all
from helpers.short_models import built, runs_of

import layoutlab as ll

_NUMBERS = """int64 zero = {0}, int64 one = {1}, int64 two = {2}, int64 three = {3}, int64 last = {-1},
    int64[1] from = {1}, int64[1] to = {1000000000}, int64[3] cuts = {1,3,2}, bool yes = {1}"""
_LENGTH = "shape = Shape(x)  t = Gather(shape, one)"


def loop(trips, first, body, states="s", results="r", outputs="y"):
    graph = f"b (int64 i, bool go, {states}) => (bool on, {results}) {{ on = Identity(go) {body} }}"
    return f"{outputs} = Loop<body={graph}>({trips}, yes, {first})"


CASES = {
    "appends": loop("three", "x", "r = Concat<axis=1>(s, x)"),
    "appends_for_each_token": _LENGTH + loop("t", "x", "r = Concat<axis=0>(s, x)"),
    "shrinks": loop("two", "x", "r = Slice(s, from, to, from)"),
    "doubles": loop("three", "x", "r = Concat<axis=2>(s, s)"),
    "is_replaced": loop("two", "w1x1x6", "r = Relu(x)"),
    "never_runs": loop("zero", "x", "r = Concat<axis=1>(s, s)"),
    "feeds_another": loop("three", "x, x", "r = Concat<axis=1>(s, u) v = Relu(s)", "s, u", "r, v", "y, z"),
    "nested": "y = Loop<body=outer (int64 j, bool more, a) => (bool more, c) { "
    + loop("three", "a", "r = Concat<axis=1>(s, x)", outputs="c") + " }>(two, , x)",
    "collects": _LENGTH + " none = SequenceEmpty() "
    + loop("t", "none", "row = Gather<axis=1>(x, i) r = SequenceInsert(s, row)", outputs="rows")
    + " y = ConcatFromSequence<axis=1, new_axis=1>(rows) flat = ConcatFromSequence<axis=1>(rows)",
    "listed_pieces": "parts = SplitToSequence<axis=2>(x, cuts) a = SequenceAt(parts, one) b = SequenceAt(parts, last) "
    "fewer = SequenceErase(parts, one) y = ConcatFromSequence<axis=-1>(fewer) count = SequenceLength(fewer) "
    "r = Range(zero, count, one)",
    "equal_pieces": "parts = SplitToSequence<axis=1>(x, three) a = SequenceAt(parts, zero) b = SequenceAt(parts, last) "
    "y = ConcatFromSequence<axis=1>(parts)",
    "unbound": "parts = SplitToSequence<axis=1, keepdims=0>(x) a = SequenceAt(parts, two) "
    "y = ConcatFromSequence<axis=0, new_axis=1>(parts)",
    "constructed": "twice = Concat<axis=0>(x, x) both = SequenceConstruct(x, twice) "
    "all = SequenceInsert(both, twice, zero) "
    "a = SequenceAt(all, one) y = ConcatFromSequence<axis=0>(all)",
    "mapped": "both = SequenceConstruct(x, x) turned = SequenceMap<body=b (float[?,?,?] e) => (float[?,?,?] f) "
    "{ f = Transpose(e) }>(both) y = ConcatFromSequence<axis=0>(turned)",
    "fourier": "a = Unsqueeze(x, end) y = DFT<onesided=1>(a, , one) b = DFT(a, three) c = DFT<inverse=1>(y, , zero) "
    "d = DFT<inverse=1, onesided=1>(y, , one)",
    "windows": _LENGTH + " y = HannWindow(t) a = HammingWindow<output_datatype=11>(t) "
    "b = MelWeightMatrix(two, rate, rate, low, high)",
    "columns": "a = Transpose<perm=[0,2,1]>(x) length = Shape<start=1, end=2>(x) height = Add(length, from) "
    "image = Concat<axis=0>(height, wide) y = Col2Im(a, image, block)",
    "patches": "a = Unsqueeze(x, from) b, at = MaxPool<kernel_shape=[2,2], strides=[2,2]>(a) "
    "y = MaxUnpool<kernel_shape=[2,2], strides=[2,2]>(b, at) c = CenterCropPad<axes=[1,-1]>(x, block) "
    "d = MaxRoiPool<pooled_shape=[2,3]>(a, boxes) size = Shape(a) grid = AffineGrid(w1x2x3, size)",
}  # fmt: skip
_MORE = """int64[1] end = {3}, int64 rate = {64}, float low = {0}, float high = {8}, int64[1] wide = {3},
    int64[2] block = {2,3}, float[1,5] boxes = {0,0,0,2,2}"""


@pytest.mark.parametrize("name", CASES)
def test_shapes_match_real_runs(name):
    proto = built(f"float[{1 if name == 'patches' else 'n'},t,6] x", f"{_NUMBERS}, {_MORE}", CASES[name])
    assert_shapes_match_runs(proto, *runs_of(proto))


def test_items_whose_size_depends_on_the_trip_are_not_taken_for_equal():
    nodes = loop("three", "none", "row = Range(zero, i, one) r = SequenceInsert(s, row)", outputs="rows")
    proto = built("float x", _NUMBERS, f"none = SequenceEmpty<dtype=7>() {nodes} y = ConcatFromSequence<axis=0>(rows)")
    assert run_all(proto, {})["y"].shape == (3,)
    assert ll.assign(ll.load(proto)).tensors["shape"]["y"] == ("y_0",)


def test_a_loop_that_may_stop_early_leaves_its_size_open():
    nodes = "y = Loop<body=b (i, go, s) => (on, r) { on = Identity(flag) r = Concat<axis=0>(s, x) }>(three, yes, x)"
    assert list(ll.load(built("float[2,3] x, bool flag", _NUMBERS, nodes)).open_sizes) == ["s_0"]


def test_a_position_outside_a_sequence_is_a_problem():
    proto = built("float[2,3] x", _NUMBERS, "parts = SplitToSequence(x) y = SequenceAt(parts, two)")
    (problem,) = ll.assign(ll.load(proto)).to_dict()["problems"]
    assert "the length of 'parts' would be 2, but must be at least 3" in problem["message"]


@pytest.mark.parametrize(
    ("split", "back"),
    [
        ("<axis=3>(last, cuts)", "[0,3,1,2]"),
        ("<axis=-1>(last, two)", "[0,3,1,2]"),
        ("<axis=3, keepdims=0>(last)", "[0,1,2]"),
    ],
)
def test_an_order_passes_through_a_split_into_a_sequence(split, back, tmp_path):
    nodes = f"""last = Transpose<perm=[0,2,3,1]>(x)  parts = SplitToSequence{split}  a = SequenceAt(parts, one)
        b = SequenceAt(parts, two)  both = Concat<axis=-1>(a, b)  y = Transpose<perm={back}>(both)"""
    plan = ll.assign(ll.load(built("float[n,6,3,5] x", _NUMBERS.replace("last", "end"), nodes)), strategy="optimal")
    assert plan.copy_bytes == 0
    assert ll.rewrite(plan, tmp_path / "out.onnx").verified
    assert "Transpose" not in [node.op_type for node in onnx.load(tmp_path / "out.onnx").graph.node]


def test_a_sequence_that_is_also_used_whole_keeps_the_files_order():
    nodes = """turned = Transpose<perm=[0,2,3,1]>(x)  parts = SplitToSequence<axis=3>(turned, cuts)
        a = SequenceAt(parts, one)  y = ConcatFromSequence<axis=3>(parts)"""
    assert ll.assign(ll.load(built("float[1,6,3,5] x", _NUMBERS, nodes)), strategy="optimal").copy_bytes == 360
