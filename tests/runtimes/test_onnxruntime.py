"""The target `onnxruntime`, and `measure`, beside the graph that the runtime saves as the one it runs."""

import json
import time
from collections import Counter

import numpy as np
import onnx
import onnxruntime
import pytest
from click.testing import CliRunner
from helpers.models import model

import layoutlab as ll
from layoutlab.cli import main

LAYOUT_KERNELS = ("Transpose", "ReorderInput", "ReorderOutput")
MODELS = {
    "no blocked kernel": "a = Conv(x, w)  b = PRelu(a, slope)  y = Conv(b, w)",
    "fused": "a = Conv(x, w)  b = Relu(a)  y = Conv(b, w)",
    "cancelling": "a = Transpose <perm = [0, 2, 3, 1]> (x)  b = Relu(a)  y = Transpose <perm = [0, 3, 1, 2]> (b)",
    "kept": "a = Conv(x, w)  b = Transpose <perm = [0, 2, 3, 1]> (a)  y = LayerNormalization(b, scale)",
}


def saved(name, folder):
    text = f"g (float[n, 32, 12, 12] x) => (float y) {{ {MODELS[name]} }}"
    onnx.save(model(text, w=(32, 32, 3, 3), slope=(32, 1, 1), scale=(32,)), folder / "m.onnx")
    return folder / "m.onnx"


def really_run(path):
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath, options.log_severity_level = str(path.with_name("run.onnx")), 3
    onnxruntime.InferenceSession(path, options)
    nodes = onnx.load(options.optimized_model_filepath).graph.node
    return Counter(node.op_type for node in nodes if node.op_type in LAYOUT_KERNELS)


@pytest.mark.parametrize("name", MODELS)
def test_every_layout_kernel_that_runs_is_a_copy_and_is_timed(name, tmp_path):
    path = saved(name, tmp_path)
    plan = ll.assign(ll.load(path, dims={"n": 2}), "onnxruntime")
    assert (plan.strategy, len(plan.copies)) == ("current", really_run(path).total())
    copies = ll.measure(plan, threads=1).copies
    assert Counter(copies["kernel"]) == really_run(path)
    assert (copies["predicted"] & copies["observed"] & copies["seconds"].notna()).all()


def test_a_reorder_names_the_op_that_has_no_blocked_kernel(tmp_path):
    path = saved("no blocked kernel", tmp_path)
    if not really_run(path):
        pytest.skip("ONNX Runtime uses no blocked layout on this processor")
    copies = ll.assign(ll.load(path, dims={"n": 1}), "onnxruntime").to_dict()["copies"]
    assert [copy["tensor"] for copy in copies if "PRelu has no blocked kernel" in copy["why"]] == ["a", "b"]


def test_a_copy_of_the_file_that_the_runtime_removes_is_a_finding(tmp_path):
    timing = ll.measure(
        ll.assign(ll.load(saved("cancelling", tmp_path))), feeds={"x": np.ones((3, 32, 12, 12), np.float32)}
    )
    assert timing.copies[["predicted", "observed", "bytes"]].to_numpy().tolist() == [[True, False, 3 * 18432]] * 2
    assert "that the run did not make" in repr(timing)


def test_the_command_measures_a_model_without_its_weights(tmp_path):
    arguments = ["measure", "example:yolo_like", "--shape", "images=1x3x64x64", "--json", "-o", tmp_path / "r.html"]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    record = json.loads(result.stdout)
    assert record["seconds"] > 0
    assert any("absent weights were filled at random" in note for note in record["notes"])
    assert "ONNX Runtime" in (tmp_path / "r.html").read_text()


def test_a_file_is_measured_on_what_really_runs_and_random_inputs_are_named():
    text = "g (float[1,8] x, int64[2] size) => (y) { wide = Expand(x, size) y = Transpose(wide) }"
    graph = ll.load(model(text))
    timing = ll.measure(graph, {"size": [50, 8]}, threads=1)
    assert (timing.plan.to_dict()["target"], timing.plan.copy_bytes) == ("onnxruntime", 50 * 8 * 4)
    assert "random values for 'x'," in repr(timing)


def test_a_random_input_past_the_limit_is_refused():
    graph = ll.load(model("g (float[n,64] x) => (y) { y = Transpose(x) }"), dims={"n": 10**12})
    with pytest.raises(ll.LayoutLabError, match="'x' would take 233 TiB, over the limit"):
        ll.measure(graph)


def test_kernels_without_a_name_are_observed():
    text = """g (float[1,16,8,8] x) => (y) { z = local.Block(x) y = local.Block(z) }
    <domain: "local", opset_import: ["": 18]>
    Block (a) => (b) { axis = Constant<value = int64 {1}>() t = Transpose<perm=[0,2,3,1]>(a) b = CumSum(t, axis) }"""
    proto = model(text)
    proto.opset_import.append(onnx.helper.make_opsetid("local", 1))
    assert ll.assign(ll.load(proto), "onnxruntime").copies["bytes"].tolist() == [4096, 4096]


def test_a_kernels_time_is_in_seconds():
    graph = ll.load(model("g (float[1024,1024] x) => (y) { y = MatMul(x, x) }"))
    start = time.perf_counter()
    timing = ll.measure(graph, threads=1)
    # No core makes these 2 GFLOP in a millisecond, and a part of the call takes no longer than the call.
    assert 1e-3 < timing.nodes["seconds"].sum() < time.perf_counter() - start
