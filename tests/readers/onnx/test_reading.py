import tracemalloc

import numpy as np
import onnx
import pytest
from helpers.models import copies_of, model, plan_of, run_all

import layoutlab as ll

RESHAPED = "g (float[2,600] x) => (float y) { a = MatMul(x, w)  y = Reshape(a, shape) }"


def with_shape_weight(columns=6):
    proto = model(RESHAPED, w=(600, columns))
    proto.graph.initializer.append(onnx.numpy_helper.from_array(np.array([3, -1]), "shape"))
    return proto


def shape_of(source, tensor="y"):
    return ll.assign(ll.load(source)).to_dict()["tensors"][tensor]["shape"]


def test_weights_inside_the_file_are_not_read(tmp_path):
    path = tmp_path / "größer als.ONNX"
    onnx.save(with_shape_weight(columns=30_000), path)
    ll.load(with_shape_weight())  # so that imports are not counted
    tracemalloc.start()
    graph = ll.load(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ll.assign(graph).tensors.loc["w", "bytes"] == 72_000_000
    assert shape_of(path) == [3, 20_000]
    assert peak < 2_000_000


def test_small_external_constants_are_read_if_present_and_unknown_if_not(tmp_path):
    path = tmp_path / "model.onnx"
    onnx.save(with_shape_weight(), path, save_as_external_data=True, location="data.bin", size_threshold=0)
    assert shape_of(path) == [3, 4]
    (tmp_path / "data.bin").unlink()
    assert (shape_of(path, "a"), shape_of(path)) == ([2, 6], ["y_0", "y_1"])


def test_external_data_outside_the_models_folder_is_not_read(tmp_path):
    onnx.save(with_shape_weight(), tmp_path / "m.onnx", save_as_external_data=True, location="d.bin", size_threshold=0)
    proto = onnx.load(tmp_path / "m.onnx", load_external_data=False)
    for tensor in proto.graph.initializer:
        tensor.external_data[0].value = "../d.bin"
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/m.onnx").write_bytes(proto.SerializeToString())
    assert shape_of(tmp_path / "inner/m.onnx") == ["y_0", "y_1"]


def test_an_unknown_op_keeps_its_declared_type_and_its_layouts_and_is_counted():
    text = """g (float[1,4,6,6] x) => (float y) <float[1,4,6,6] odd> {
        a = Conv(x, k)  odd = custom.Mystery(a)  y = Conv(odd, k) }"""
    plan = plan_of(text, "nhwc", k=(4, 4, 1, 1))
    assert plan.to_dict()["unmodelled"] == {"custom.Mystery": 1}
    assert [at for at, _, _ in copies_of(plan)] == ["a", "odd", "y", "y"]
    assert "layout rules are not known" in plan.why("odd")
    assert "custom.Mystery ×1" in repr(plan)


def test_a_rare_op_takes_its_shape_from_the_onnx_library():
    record = plan_of("g (float[n,3,3] x) => (float y) { y = Det(x) }").to_dict()
    assert (record["tensors"]["y"]["shape"], record["unmodelled"]) == (["n"], {"Det": 1})


def test_an_unknown_rank_is_reported_and_a_transpose_settles_it():
    plan = plan_of(
        """g (float[2,3] x) => (float[] y, float[] z) {
        a = custom.A(x)  y = Relu(a)  b = custom.B(x)  z = Transpose<perm=[1,0]>(b) }"""
    )
    tensors = plan.to_dict()["tensors"]
    assert (tensors["y"]["shape"], tensors["y"]["dim_order"], tensors["y"]["bytes"]) == (None, None, None)
    assert tensors["z"]["shape"] == ["b_1", "b_0"]
    assert copies_of(plan) == [("z", "explicit", None)]
    assert "2 tensors of unknown rank" in repr(plan)


def test_nodes_out_of_order_are_sorted():
    assert shape_of(model("g (float[2,3] x) => (float y) { y = Relu(t)  t = Transpose(x) }")) == [3, 2]


def test_ops_of_onnx_runtimes_quantiser():
    text = """g (uint8[1,4,3,5] x) => (uint8 y) <float s = {0.5}, uint8 z = {1}> {
        a = com.microsoft.QLinearAdd(x, s, z, x, s, z, s, z)
        b = com.microsoft.QLinearConcat<axis=1>(s, z, a, s, z, x, s, z)
        c = com.microsoft.QLinearSoftmax<axis=1, opset=13>(b, s, z, s, z)
        y = com.microsoft.QLinearGlobalAveragePool<channels_last=0>(c, s, z, s, z) }"""
    record = plan_of(text).to_dict()
    assert record["unmodelled"] == {}
    for name, array in run_all(model(text), {}).items():
        assert (record["tensors"][name]["shape"], record["tensors"][name]["dtype"]) == (list(array.shape), "uint8")


@pytest.mark.parametrize(
    ("example", "tensor", "scope"),
    [
        ("convnext_tiny", "layer_norm_1", ("model", "convnext", "encoder", "stages.0", "layers.0", "layernorm")),
        ("bert_base", "/model/embeddings/LayerNorm/LayerNormalization_output_0", None),
    ],
)
def test_module_scopes(example, tensor, scope):
    graph = ll.load(ll.examples.path(example))._typed
    node = graph.producers[tensor]
    assert node.scope == (scope or ("model", "embeddings", "LayerNorm"))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("y = Add(x, ww)", "an operand of 'y' is 'ww', which nothing defines. Did you mean 'w'"),
        ("z = Relu(x)", "an output of main is 'y'"),
        ("a = Relu(b)  b = Relu(a)  y = Relu(b)", "cycle through '[ab]'"),
        ("y = Relu(x)  y = Relu(x)", "'y' is defined twice"),
        ("y = Concat(x, x)", r"node 'y' \(Concat\) is malformed: its attribute 'axis' is missing"),
    ],
)
def test_a_malformed_graph_is_explained(body, message):
    with pytest.raises(ll.LayoutLabError, match=message):
        ll.load(model(f"g (float[2] x) => (float y) {{ {body} }}", w=(2,)))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("y = MatMul(x, x)", "axis 1 of 'x' and axis 0 of 'x' must be equal, but are 3 and 2"),
        ("y = Add(x, w)", "are 3 and 5"),
        ("y = Transpose<perm=[0,0]>(x)", "no permutation"),
        ("y = Softmax<axis=2>(x)", "axis 2 is out of range"),
    ],
)
def test_a_model_that_would_fail_still_loads(body, message):
    (problem,) = plan_of(f"g (float[2,3] x) => (float z) {{ {body}  z = Relu(y) }}", w=(5,)).to_dict()["problems"]
    assert (problem["at"], problem["kind"]) == ("y", "error")
    assert message in problem["message"]


def test_a_missing_file_a_folder_and_a_non_model_are_explained(tmp_path):
    for source, message in [(tmp_path / "no.onnx", "No such file"), (tmp_path, "is a folder"), (7, "cannot be loaded")]:
        with pytest.raises(ll.LayoutLabError, match=message):
            ll.load(source)


def test_a_verbose_torchscript_export_gives_the_users_line():
    proto = model("g (float[2,3] x) => (float y) { y = Transpose(x) }")
    proto.graph.node[0].doc_string = (
        "/env/lib/python3.12/site-packages/torch/nn/modules/linear.py(134): forward\n"
        "/home/me/net.py(5): forward\n/home/me/export.py(9): <module>\n"
    )
    assert ll.load(proto)._typed.nodes["y"].source == "net.py:5"
