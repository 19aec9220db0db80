"""Joining an ONNX sequence keeps the sizes that `Concat` would, and is a copy where ONNX Runtime moves elements."""

from itertools import product

import numpy as np
import pytest
from helpers.models import model, session_of

import layoutlab as ll

LOOP = (
    'k = Constant<value = int64 {3}>() l = SequenceConstruct(a) s = Loop(k, "", l) <body = g (int64 i, bool c, '
    "seq(float) t) => (bool d, seq(float) u) { d = Identity(c) u = SequenceInsert(t, b) }> "
)
SPLIT = "k = Constant<value = int64[2] {1, 2}>() l = SplitToSequence<axis=1>(a, k) "
MAPPED = "s = SequenceMap(l) <body = g (float[] t) => (float[] u) { u = %s }> y = ConcatFromSequence<axis=1>(s)"
JOINED = {
    "two names for one size": "s = SequenceConstruct(a, b) y = ConcatFromSequence<axis=1>(s)",
    "stacked": "s = SequenceConstruct(a, e) y = ConcatFromSequence<axis=-1, new_axis=1>(s)",
    "at an unknown place": "l = SequenceConstruct(a) s = SequenceInsert(l, b, p) y = ConcatFromSequence<axis=1>(s)",
    "a long list": f"s = SequenceConstruct(b{', a' * 300}) y = ConcatFromSequence<axis=1>(s)",
    "grown in a loop": LOOP + "y = ConcatFromSequence<axis=1>(s)",
    "mapped": SPLIT + MAPPED % "Relu(t)",
    "mapped to other sizes": SPLIT + MAPPED % "Concat<axis=1>(t, t)",
    "sizes as values": "h = Shape<end=1>(a) w = Shape<start=1>(a) s = SequenceConstruct(w, h) "
    "j = ConcatFromSequence<axis=0>(s) y = Reshape(a, j)",
}


@pytest.mark.parametrize("case", JOINED)
def test_the_shape_is_that_of_a_run(case):
    other = "m" if case == "two names for one size" else "n"
    proto = model(f"g (float[n,3] a, float[{other},5] b, float[m,3] e, int64 p) => (y) {{ {JOINED[case]} }}")
    shape = ll.assign(ll.load(proto)).to_dict()["tensors"]["y"]["shape"]
    feeds = {name: np.ones((7, size), "f") for name, size in (("a", 3), ("b", 5), ("e", 3))} | {"p": np.array(0)}
    assert tuple(eval(str(size), {"n": 7, "m": 7}) for size in shape) == session_of(proto).run(None, feeds)[0].shape


@pytest.mark.parametrize("shape", [(2, 3, 4), (2, 1, 4)])
def test_a_split_that_is_joined_is_a_copy_where_elements_move(shape):
    x = np.arange(np.prod(shape), dtype="f").reshape(shape)
    for split, keeps, stacks in product(range(3), (0, 1), (0, 1)):
        for join in range(-1, 2 + keeps + stacks):
            proto = model(
                f"g (float{list(shape)} x) => (y) {{ s = SplitToSequence<axis={split}, keepdims={keeps}>(x) "
                f"y = ConcatFromSequence<axis={join}, new_axis={stacks}>(s) }}"
            )
            moved = session_of(proto).run(None, {"x": x})[0].ravel()
            copies = ll.assign(ll.load(proto)).to_dict()["copies"]
            expected = [] if (moved == x.ravel()).all() else [x.nbytes]
            assert [copy["bytes"] for copy in copies] == expected, (split, keeps, stacks, join)
            assert all((x.transpose(copy["to"]).ravel() == moved).all() for copy in copies)


def test_such_a_model_is_still_rewritten(tmp_path):
    body = "t = Transpose(x) s = SplitToSequence<keepdims=0>(t) y = ConcatFromSequence<axis=1, new_axis=1>(s)"
    plan = ll.assign(ll.load(model(f"g (float[2,3,4] x) => (y) {{ {body} }}")), strategy="optimal")
    assert ll.rewrite(plan, tmp_path / "out.onnx").verified
    assert "joins its pieces on another axis" in plan.pin("t", (2, 1, 0)).why("t")
