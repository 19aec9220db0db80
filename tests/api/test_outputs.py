"""No output replaces an input, a changed model is noticed, and no path gives a traceback."""

import hashlib
import os
from pathlib import Path

import numpy as np
import onnx
import pytest
from click.testing import CliRunner
from helpers.models import model

import layoutlab as ll
from layoutlab.cli import main
from layoutlab.support import inputs

TEXT = "g (float[%d,64] x) => (y) { t = Transpose(x) u = Transpose(t) y = MatMul(u, w) }"
INPUTS = {
    "m.onnx": "is the model itself",
    "m.data": "holds the model's weights",
    "plan.json": "is the saved plan in use",
    "t.toml": "is the target in use",
}


@pytest.fixture(autouse=True)
def _project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    onnx.save(model(TEXT % 2, w=(64, 64)), "m.onnx", save_as_external_data=True, location="m.data")
    ll.assign(ll.load("m.onnx")).save("plan.json")
    Path("t.toml").write_text('format = 1\nextends = "onnx"\n')
    np.savez("feeds.npz", x=np.ones((2, 64), "f"))


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def contents():
    return {file.name: file.read_bytes() for file in Path().iterdir()}


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("victim", INPUTS)
def test_no_command_writes_over_an_input(victim, link):
    if link:
        link(victim, "link")
    before = contents()
    for command in (["report"], ["optimize"], ["diff", "m.onnx"]):
        result = run(*command, "plan.json", "--target", "t.toml", "-o", "link" if link else victim)
        assert (result.exit_code, INPUTS[victim] in result.output) == (2, True), result.output
    assert contents() == before


@pytest.mark.parametrize("victim", ["m.data", "plan.json", "feeds.npz"])
def test_overwrite_is_for_the_model_alone(victim):
    before = contents()
    result = run("optimize", "plan.json", "--feeds", "feeds.npz", "--overwrite", "-o", victim)
    assert (result.exit_code, "Choose another name." in result.output, contents()) == (2, True, before)
    assert (
        run("optimize", "plan.json", "--strategy", "optimal", "--no-verify", "--overwrite", "-o", "m.onnx").exit_code
        == 0
    )
    assert [node.op_type for node in onnx.load("m.onnx").graph.node] == ["MatMul"]


def test_a_plan_is_saved_over_its_own_file_and_over_no_other_input():
    for graph in (None, ll.load(onnx.load("m.onnx")), ll.load("m.onnx", shapes={"x": (4, 64)})):
        plan = ll.load_plan("plan.json", graph).pin("t", (1, 0))
        for write, victim in (
            (plan.to_html, "plan.json"),
            (plan.save, "m.onnx"),
            (ll.compare(plan, plan).to_html, "m.onnx"),
        ):
            with pytest.raises(ll.LayoutLabError, match=INPUTS[victim]):
                write(victim)
    assert ll.load_plan(plan.save("plan.json")).pins == {"t": (1, 0)}
    assert ll.rewrite(plan, "out.onnx", verify=False).path.exists()


def test_each_of_two_equal_targets_is_kept():
    graph = ll.load("m.onnx")
    Path("same.toml").write_text(Path("t.toml").read_text())
    for target in ("t.toml", "same.toml"):
        with pytest.raises(ll.LayoutLabError, match="is the target in use"):
            ll.assign(graph, target).pin("t", (1, 0)).pin("t", None).save(target)


def test_weights_that_only_a_node_refers_to_are_kept():
    proto = model("g (float[2] x) => (y) { y = Add(x, c) }")
    constant = onnx.helper.make_node("Constant", [], ["c"], value=onnx.numpy_helper.from_array(np.ones(2, "f"), "c"))
    proto.graph.node.insert(0, constant)
    onnx.save(proto, "c.onnx", save_as_external_data=True, location="c.data", size_threshold=0, convert_attribute=True)
    with pytest.raises(ll.LayoutLabError, match="holds the model's weights"):
        ll.assign(ll.load("c.onnx")).save("c.data")


def test_the_place_of_absent_weights_is_kept_for_them():
    Path("m.data").unlink()
    with pytest.raises(ll.LayoutLabError, match="holds the model's weights"):
        ll.assign(ll.load("m.onnx")).to_html("m.data")


@pytest.mark.parametrize("is_large", [False, True])
def test_a_model_that_has_changed_is_refused_and_its_hash_is_never_given_for_the_old_one(is_large, monkeypatch):
    if is_large:
        monkeypatch.setattr(inputs, "_MOST_HASHED_ON_LOADING", 0)
    onnx.save(model(TEXT % 2, w=(64, 64)), "m.onnx")
    analysed, status = hashlib.sha256(Path("m.onnx").read_bytes()).hexdigest(), Path("m.onnx").stat()
    plan = ll.assign(ll.load("m.onnx"), strategy="optimal")
    assert analysed in plan.to_html("report.html").read_text()
    onnx.save(model(TEXT % 8, w=(64, 64)), "new.onnx")
    os.utime("new.onnx", ns=(status.st_atime_ns, status.st_mtime_ns))
    Path("new.onnx").replace("m.onnx")
    with pytest.raises(ll.LayoutLabError, match=r"m\.onnx has changed since it was loaded"):
        ll.rewrite(plan, "out.onnx")
    assert ("has changed since it was analysed" if is_large else analysed) in plan.to_html("report.html").read_text()


def test_changed_weights_and_a_changed_live_model_are_refused():
    proto = onnx.load("m.onnx")
    plans = [ll.assign(ll.load(source)) for source in ("m.onnx", proto)]
    Path("m.data").write_bytes(b"less")
    proto.graph.input[0].type.tensor_type.shape.dim[0].dim_value = 8
    for plan in plans:
        with pytest.raises(ll.LayoutLabError, match="has changed since it was loaded"):
            ll.rewrite(plan, "out.onnx")


def test_loading_hashes_no_weights(monkeypatch):
    hashed = []
    monkeypatch.setattr(inputs, "_sha256", lambda path: hashed.append(path.name))
    ll.load("m.onnx")
    monkeypatch.setattr(inputs, "_MOST_HASHED_ON_LOADING", 10)
    ll.load("m.onnx")
    assert hashed == ["m.onnx"]


ODD_PATHS = ["x" * 300, "a/" * 3000, "loop", "loop/in", "a\0b", "\ud800", "", "/", "m.onnx/in", "~nobody_here/m"]


@pytest.mark.parametrize("path", ODD_PATHS, ids=range(len(ODD_PATHS)))
def test_no_path_gives_a_traceback(path):
    Path("loop").symlink_to("loop")
    graph = ll.load("m.onnx")
    plan = ll.assign(graph)
    calls = [ll.load, ll.load_plan, ll.explore, plan.save, plan.to_html, ll.compare(plan, plan).to_html]
    calls += [lambda p: ll.assign(graph, p), lambda p: ll.compare(p, plan), lambda p: ll.load_plan(p, graph)]
    for call in (*calls, lambda p: ll.rewrite(plan, p), lambda p: ll.rewrite(plan, "out.onnx", feeds=p)):
        with pytest.raises(ll.LayoutLabError):
            call(path)
    commands = [["check"], ["lab"], ["diff", "m.onnx"], ["show", "m.onnx", "--target"], ["report", "m.onnx", "-o"]]
    for command in (*commands, ["optimize", "m.onnx", "-o"], ["optimize", "m.onnx", "-o", "out.onnx", "--feeds"]):
        result = run(*command, path)
        assert (result.exit_code, len(result.output.splitlines())) == (2, 1), result.output


@pytest.mark.parametrize("name", ["x" * 300, "loop", "a\0b"], ids=["long", "loop", "nul"])
def test_nor_does_one_that_a_file_names(name):
    Path("loop").symlink_to("loop")
    proto = onnx.load("m.onnx", load_external_data=False)
    proto.graph.initializer[0].external_data[0].value = name
    Path("odd.onnx").write_bytes(proto.SerializeToString())
    assert "its weights" in repr(ll.rewrite(ll.assign(ll.load("odd.onnx")), "out.onnx"))
    Path("plan.json").write_text(
        Path("plan.json").read_text().replace('"m.onnx"', f'"{name}"'.replace("\0", r"\u0000"))
    )
    with pytest.raises(ll.LayoutLabError, match="is not at"):
        ll.load_plan("plan.json")
    assert ll.load_plan("plan.json", ll.load("m.onnx")).to_html("report.html").exists()


def test_a_tilde_that_names_no_user_is_part_of_the_name():
    Path("~old.onnx").write_bytes(Path("m.onnx").read_bytes())
    assert run("optimize", "~old.onnx", "--no-verify", "-o", "~new\udcff.onnx").exit_code == 0
    assert run("check", "~new\udcff.onnx").exit_code == 0
