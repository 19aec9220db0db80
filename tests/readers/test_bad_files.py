"""What is no usable model gets one line that names the file and the cause, and exit code 2."""

import gzip
import io
import json
import pickle
import zipfile

import numpy as np
import onnx
import pytest
import torch
from click.testing import CliRunner
from helpers.models import model
from onnx import helper

import layoutlab as ll
from layoutlab.cli import main
from layoutlab.support import text_files

TURN = "g (float[2,3] x) => (float[] y) { y = Transpose(x) }"
HEADER = b'{"w":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}'


def saved_by(save):
    save(file := io.BytesIO())
    return file.getvalue()


def hlo_calls(depth, width):
    parts = ["HloModule m\nf0 {\n ROOT a0 = f32[2] parameter(0)\n}\n"]
    for n in range(depth):
        calls = "".join(f" a{i + 1} = f32[2] call(a{i}), to_apply=f{n}\n" for i in range(width))
        parts.append(f"{'ENTRY ' * (n == depth - 1)}f{n + 1} {{\n a0 = f32[2] parameter(0)\n{calls}}}\n")
    return "".join(parts).encode()


def tosa_calls(depth, width):
    parts, type_ = [], "tensor<2xf32>"
    for n in range(depth):
        calls = [f" %a{i + 1} = func.call @f{n - 1}(%a{i}) : ({type_}) -> {type_}\n" for i in range(width * bool(n))]
        parts.append(f"func.func @f{n}(%a0: {type_}) -> {type_} {{\n{''.join(calls)} return %a0 : {type_}\n}}\n")
    return "".join(parts).encode()


def onnx_calls(depth, width):
    proto = model(TURN)
    for n in range(depth):
        nodes = [helper.make_node(f"f{n + 1}", [f"a{i}"], [f"a{i + 1}"], domain="own") for i in range(width)]
        proto.functions.append(helper.make_function("own", f"f{n}", ["a0"], [f"a{width}"], nodes, []))
    proto.graph.node[0].op_type, proto.graph.node[0].domain = "f0", "own"
    return proto.SerializeToString()


def built_calls(depth, width):
    def body(n):
        steps = [{"op": "call", "name": f"a{i}", "with": {"function": f"f{n}"}} for i in range(width * (n < depth))]
        return {"steps": steps}

    graph = {"name": "g", "functions": {f"f{n}": body(n + 1) for n in range(depth)}} | body(0)
    plan = {"kind": "layoutlab plan", "format": 1, "target": "nhwc", "strategy": "current", "graph": graph}
    return json.dumps(plan).encode()


BAD = {
    "empty": (b"", "is empty"),
    "no graph": (onnx.ModelProto(ir_version=9).SerializeToString(), "holds no ONNX graph"),
    "cut off": (ll.examples.path("convnext_tiny").read_bytes()[:-4000], "cut off"),
    "LFS": ("version https://git-lfs.github.com/spec/v1\r\n".encode("utf-16"), "git lfs pull"),
    "safetensors": (len(HEADER).to_bytes(8, "little") + HEADER + bytes(4), "safetensors.*torch.export"),
    "pickle": (pickle.dumps({"w": 1}), "checkpoint.*torch.export"),
    "checkpoint": (saved_by(lambda file: torch.save({"w": torch.ones(2)}, file)), "checkpoint.*torch.export"),
    "array": (saved_by(lambda file: np.save(file, np.ones(2))), "one NumPy array"),
    "page": (b"\n<!DOCTYPE html><html>", "web page"),
    "ONNX text": (onnx.printer.to_text(model(TURN)).encode(), "ONNX as text"),
    "settings": (b'{"hidden_size": 768}', "holds no graph"),
    "blank lines": (b"\n" * 500_000, "holds no graph"),
    "cut-off gzip": (gzip.compress(hlo_calls(9, 1))[:-30], "cut.off"),
    "newer plan": (b'{"kind": "layoutlab plan", "format": 99}', "format 99.*Upgrade"),
    "cycle": (model("g (float[2] x) => (float[] y) { y = Add(x, z) z = Relu(y) }").SerializeToString(), "cycle"),
    "dangling": (model("g (float[2] image) => (float[] y) { y = Relu(imag) }").SerializeToString(), "mean 'image'"),
    "deep JSON": (b'{"x":' + b"[" * 100_000, "nested too deeply"),
}
for calls in (hlo_calls, tosa_calls, onnx_calls, built_calls):
    BAD[f"deep {calls.__name__}"] = calls(2000, 1), "more than 64 deep"
    BAD[f"doubling {calls.__name__}"] = calls(40, 2), "more than 1,000,000 nodes"


@pytest.mark.parametrize("name", BAD)
def test_one_line_and_exit_code_2(name, tmp_path):
    (file := tmp_path / "model.onnx").write_bytes(BAD[name][0])
    with pytest.raises(ll.LayoutLabError, match=f"model.onnx.*{BAD[name][1]}") as raised:
        ll.load(file)
    result = CliRunner().invoke(main, ["show", str(file)])
    assert (result.exit_code, result.output) == (2, f"Error: {raised.value}\n")


def test_a_misspelt_file_name_gets_the_nearest(tmp_path):
    (tmp_path / "model.onnx").touch()
    with pytest.raises(ll.LayoutLabError, match=r"Did you mean 'model\.onnx'"):
        ll.load(tmp_path / "modle.onnx")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_past_the_limit_is_refused(pack, tmp_path, monkeypatch):
    monkeypatch.setattr(text_files, "LARGEST_UNPACKED", 1000)
    (file := tmp_path / "big.hlo").write_bytes(pack(hlo_calls(2, 1).ljust(1000)))
    assert ll.load(file).outputs == ("a1",)
    file.write_bytes(pack(hlo_calls(2, 1).ljust(1001)))
    with pytest.raises(ll.LayoutLabError, match="holds more than"):
        ll.load(file)


def test_an_archive_that_would_unpack_past_the_limit_is_refused(tmp_path):
    with zipfile.ZipFile(file := tmp_path / "big.pt2", "w") as archive:
        archive.writestr("big/models/model.json", "{}")
        archive.infolist()[0].file_size = 2**30 + 1
    with pytest.raises(ll.LayoutLabError, match="more than 1 GiB"):
        ll.load(file)


def test_nested_loops_do_not_multiply_the_passes():
    body = "o20 = Concat<axis=0>(v20, v20)"
    for n in reversed(range(20)):
        head = f"b (int64 i{n}, bool c{n}, float[] v{n + 1}) => (bool c{n}, float[] o{n + 1})"
        body = f"o{n} = Loop(n, , v{n}) <body = {head} {{ {body} }}>"
    graph = ll.load(model(f"g (float[2,3] v0, int64 n) => (float[] o0) {{ {body} }}"))
    assert ll.assign(graph).tensors["shape"]["o0"] == ("v1_0", 3)


def test_a_size_that_is_squared_again_and_again_becomes_unknown():
    squares = " ".join(f"s{n + 1} = Mul(s{n}, s{n})" for n in range(60))
    graph = ll.load(model(f"g (float[n] x) => (float[] y) {{ s0 = Shape(x) {squares} y = ConstantOfShape(s60) }}"))
    assert "y_0" in graph.open_sizes


def test_a_chain_far_deeper_than_the_recursion_limit(tmp_path):
    steps = "".join(f" v{n + 1} = f32[2,3] negate(v{n})\n" for n in range(3100))
    (file := tmp_path / "deep.hlo").write_text(f"HloModule m\nENTRY e {{\n v0 = f32[2,3] parameter(0)\n{steps}}}")
    plan = ll.assign(ll.load(file), strategy="optimal", pins={"v1500": (1, 0)})
    assert plan.copy_bytes == 2 * 24
    assert "v1500" in plan.to_html(tmp_path / "deep.html").read_text()


def test_a_copy_without_an_operand_is_a_problem(tmp_path):
    (file := tmp_path / "m.hlo").write_text("HloModule m\nENTRY e {\n ROOT c = f32[2,3] copy()\n}")
    assert [problem["at"] for problem in ll.assign(ll.load(file)).to_dict()["problems"]] == ["c"]


def test_a_newer_opset_is_read_with_a_note():
    proto = model(TURN)
    proto.opset_import[0].version = 99
    assert "opset is 99" in repr(ll.assign(ll.load(proto)))


@pytest.mark.parametrize(
    ("location", "is_read"), [("own.bin", True), ("../out.bin", False), ("link", False), (None, False)]
)
def test_external_data_is_read_from_the_models_folder_only(location, is_read, tmp_path):
    (folder := tmp_path / "model").mkdir()
    for file in (folder / "own.bin", tmp_path / "out.bin"):
        file.write_bytes(np.array([3, 2]).tobytes())
    (folder / "link").symlink_to(tmp_path / "out.bin")
    proto = model("g (float[2,3] x) => (float[] y) { y = Reshape(x, s) }")
    stored = proto.graph.initializer.add(name="s", dims=[2], data_type=onnx.TensorProto.INT64, data_location=1)
    for key, value in (("location", location or str(tmp_path / "out.bin")), ("length", "16")):
        stored.external_data.add(key=key, value=value)
    (folder / "m.onnx").write_bytes(proto.SerializeToString())
    assert (ll.assign(ll.load(folder / "m.onnx")).tensors.loc["y", "shape"] == (3, 2)) == is_read
