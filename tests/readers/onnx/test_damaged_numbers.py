"""Any number in an ONNX file may be wrong. For a long run: FUZZ_SEEDS=20000 pytest on this file."""

import json
import os
import random

import pytest
from helpers.damaged_numbers import with_damaged_numbers
from helpers.fuzzing import LOOPING
from helpers.models import model
from helpers.short_models import built

import layoutlab as ll

_FUSED = built(
    "float[n,t,32] x, float[n,4,p,8] past, float[n,8,6,6] image",
    "int32 total = {9}, int64 two = {2}, int64[2] block = {2,4}, int64[2] extent = {3,5}",
    """a, k, v = ms.GroupQueryAttention<num_heads=4, kv_num_heads=4>(x, x, x, past, past, total, total)
    b = ms.MultiHeadAttention<num_heads=2>(a, a, a)  c = ms.Attention<num_heads=2>(b, w32x96)
    d = ms.nchwc.ReorderInput(image)  e = ms.nchwc.Conv<strides=[2,2], group=1>(d, w8x8x3x3)
    f = ms.nchwc.ReorderOutput<channels=5>(e)  parts = SplitToSequence<axis=2>(c, two)  g = SequenceAt(parts, two)
    h = DFT<onesided=0>(g, two)  i = Col2Im(w1x8x4, extent, block)  y = ms.UnfoldTensor<size=2, step=1>(h)""",
)


@pytest.mark.parametrize("original", [model(LOOPING), _FUSED], ids=["standard", "fused"])
def test_it_gives_a_plan_or_a_clear_error(original):
    failing = 0
    for seed in range(int(os.environ.get("FUZZ_SEEDS", "120"))):
        try:
            plan = ll.assign(ll.load(with_damaged_numbers(original, random.Random(seed))))
            failing += bool(json.loads(json.dumps(plan.to_dict()))["problems"])
        except ll.LayoutLabError:
            failing += 1
    assert failing


@pytest.mark.parametrize("opset", [0, -1, -(2**63), 2**63 - 1])
def test_any_opset(opset):
    proto = model("g (float[2,3] x) => (float y) { y = Det(x)  z = Tile(x, x) }")
    proto.opset_import[0].version = opset
    assert ll.assign(ll.load(proto)).to_dict()["unmodelled"]["Det"] == 1


def test_a_vast_shape_operand_gives_an_unknown_rank():
    graph = ll.load(model("g (float[6] x, int64[1000000000000] shape) => (y) { y = Reshape(x, shape) }"))
    assert list(graph.open_sizes) == ["y.ndim"]


def test_too_many_axes_are_refused():
    steps = " ".join(f"t{index + 1} = Unsqueeze(t{index}, front)" for index in range(300))
    with pytest.raises(ll.LayoutLabError, match="'t256' would have 257 axes"):
        ll.load(model(f"g () => (t300) <int64[1] front = {{0}}, int64[1] t0 = {{5}}> {{ {steps} }}"))
