"""Graphs as ONNX Runtime saves them once it has optimised them, against runs of those same graphs."""

import platform

import numpy as np
import onnx
import onnxruntime
import pytest
from helpers.models import assert_shapes_match_runs, run_all
from helpers.short_models import built, runs_of

import layoutlab as ll

LEVELS = onnxruntime.GraphOptimizationLevel
_SCALES = "float s = {0.5}, uint8 z = {3}"
MODELS = {
    "convolutions": (
        "float[n,3,t,12] x, float[n,t,12,20] last",
        "float[4] twice = {1,1,2,2}",
        """a = Conv<pads=[1,1,1,1]>(x, w32x3x3x3, w32)  b = Relu(a)  c = Conv<pads=[1,1,1,1], group=32>(b, w32x1x3x3)
        d = Conv(c, w32x32x1x1)  e = Add(d, b)  first = Transpose<perm=[0,3,1,2]>(last)  f = Conv(first, w32x20x1x1)
        g = Concat<axis=1>(e, f)  h = MaxPool<kernel_shape=[2,2], strides=[2,2]>(g)  i = Resize(h, , twice)
        j = Conv(i, w20x64x1x1)  k = GlobalAveragePool(i)  l = Flatten(k)  m = Gemm(l, w64x20)  r = Relu(m)
        column = Unsqueeze(r, front)  turned = Transpose<perm=[2,0,3,1]>(j)  y = Add(turned, column)""",
    ),
    "transformer": (
        "float[n,t,32] x",
        "int64[4] heads = {0,0,4,8}, int64[3] flat = {0,0,32}, float scale = {2.8}",
        """a = MatMul(x, w32x32)  b = Add(a, w32)  c = Gelu(b)  q = Reshape(c, heads)  h = Transpose<perm=[0,2,1,3]>(q)
        k = Transpose<perm=[0,1,3,2]>(h)  d = MatMul(h, k)  e = Div(d, scale)  f = Softmax(e)  g = MatMul(f, h)
        i = Transpose<perm=[0,2,1,3]>(g)  j = Reshape(i, flat)  l = Add(j, x)  y = LayerNormalization(l, w32, w32)""",
    ),
    "quantised": (
        "float[n,4,t,12] x",
        _SCALES,
        """q = QuantizeLinear(x, s, z)  a = DequantizeLinear(q, s, z)  kq = QuantizeLinear(w8x4x3x3, s, z)
        k = DequantizeLinear(kq, s, z)  b = Conv(a, k)  c = QuantizeLinear(b, s, z)  d = MaxPool<kernel_shape=[2,2]>(c)
        e = DequantizeLinear(d, s, z)  f = GlobalAveragePool(e)  g = QuantizeLinear(f, s, z)
        y = DequantizeLinear(g, s, z)""",
    ),
}


def optimised(name, level, folder):
    inputs, constants, nodes = MODELS[name]
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level, options.optimized_model_filepath = level, str(folder / "saved.onnx")
    options.intra_op_num_threads = 1
    proto = built(inputs, f"{constants}, int64[2] front = {{0,2}}", nodes)
    onnxruntime.InferenceSession(proto.SerializeToString(), options)
    return onnx.load(folder / "saved.onnx")


@pytest.mark.parametrize("level", LEVELS.__members__)
@pytest.mark.parametrize("name", MODELS)
def test_every_shape_is_that_of_a_real_run(name, level, tmp_path):
    saved = optimised(name, LEVELS.__members__[level], tmp_path)
    if level == "ORT_ENABLE_ALL":
        assert any(node.domain for node in saved.graph.node)
    assert_shapes_match_runs(saved, *runs_of(saved))


@pytest.mark.parametrize("name", MODELS)
def test_it_can_be_rewritten(name, tmp_path):
    optimised(name, LEVELS.ORT_ENABLE_ALL, tmp_path)
    graph = ll.load(tmp_path / "saved.onnx", dims={"t": 6})
    assert ll.rewrite(ll.assign(graph, strategy="optimal"), tmp_path / "out.onnx").verified


def test_each_reorder_is_a_copy_that_no_plan_drops(tmp_path):
    saved = optimised("convolutions", LEVELS.ORT_ENABLE_ALL, tmp_path)
    sizes = {"n": 1, "t": 6}
    real = run_all(saved, sizes) | {"last": np.ones((1, 6, 12, 20), np.float32)}
    reorders = {node.name: real[node.input[0]].nbytes for node in saved.graph.node if "Reorder" in node.op_type}
    assert reorders or platform.machine() not in ("x86_64", "AMD64")
    for strategy in ("current", "optimal"):
        copies = ll.assign(ll.load(saved, dims=sizes), strategy=strategy).to_dict()["copies"]
        assert {copy["at"]: copy["bytes"] for copy in copies if copy["at"] in reorders} == reorders


@pytest.mark.parametrize(("channels", "padded"), [(48, 48), (20, "y_1")])
def test_padding_that_no_weight_tells_is_not_guessed(channels, padded):
    proto = built(f"float[1,{channels},4,4] x", "", "y = ms.nchwc.ReorderInput(x)")
    assert ll.assign(ll.load(proto)).tensors["shape"]["y"] == (1, padded, 4, 4)
