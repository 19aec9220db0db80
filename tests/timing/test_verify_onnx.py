"""What `verified` means for an ONNX model."""

from functools import partial

import numpy as np
import onnx
import pytest
from click.testing import CliRunner
from helpers.children import crash
from helpers.models import model

import layoutlab as ll
from layoutlab.cli import main
from layoutlab.runtimes.onnxruntime.sessions import OnnxExecutable
from layoutlab.runtimes.sessions import OTHER_SIZES, RANDOM_INPUTS, InputSet
from layoutlab.timing import rewriting
from layoutlab.timing.runs import verify_and_time
from layoutlab.timing.tolerance import difference
from layoutlab.timing.verifying import RUNNING_THE_ORIGINAL
from layoutlab.writers.onnx import values

# Its shape input must multiply to the size of x, which no random one does.
RULED = """g (float[n,4] x, int64[2] shape) => (y) {
    a = Transpose(x) b = Relu(a) c = Transpose(b) y = Reshape<allowzero=1>(c, shape) }"""
FEEDS = {"x": np.arange(12, dtype="f").reshape(3, 4), "shape": np.array([2, 6])}


@pytest.fixture
def in_process(monkeypatch):
    """The same runs, without the time that starting a process and timing take."""
    monkeypatch.setattr(
        "layoutlab.runtimes.sessions.in_child", lambda title, function, *arguments: function(*arguments)
    )
    monkeypatch.setattr("layoutlab.timing.runs._SECONDS_ALONE", 0)


def rewritten(text, path, pins=None, **options):
    return ll.rewrite(ll.assign(ll.load(model(text)), strategy="optimal", pins=pins), path / "m.onnx", **options)


@pytest.mark.usefixtures("in_process")
def test_random_inputs_take_the_blame_and_real_ones_verify(tmp_path):
    done = rewritten(RULED, tmp_path)
    assert not done.verified
    assert "unverified" in repr(done).splitlines()[0]
    assert "random inputs ('x' and 'shape') do not suit" in done.notes[0]
    assert "--feeds INPUTS.npz" in done.notes[0]
    done = rewritten(RULED, tmp_path, {"x": (1, 0)}, feeds=FEEDS)
    assert done.verified
    assert "unverified" not in repr(done)
    assert "same results on your inputs\n" in repr(done)
    assert "A caller who must convert it copies 16 B on each call" in repr(done)
    assert "with random ones for 'x'" in repr(rewritten(RULED, tmp_path, feeds={"shape": [2, 2]}))
    with pytest.raises(ll.LayoutLabError, match="the original does not run on your inputs"):
        rewritten(RULED, tmp_path, feeds=FEEDS | {"shape": [5, 5]})


@pytest.mark.usefixtures("in_process")
def test_the_command_takes_feeds_from_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.onnx").write_bytes(model(RULED).SerializeToString())
    np.savez("in.npz", **FEEDS)
    result = CliRunner().invoke(main, ["optimize", "m.onnx", "-o", "o.onnx", "--feeds", "in.npz"])
    assert result.output.startswith("Wrote o.onnx\n")
    assert "on your inputs" in result.output


@pytest.mark.usefixtures("in_process")
def test_a_size_that_is_baked_in_is_caught_at_the_second_set(tmp_path, monkeypatch):
    text = "g (float[1,seq] x) => (y) { y = Transpose(x) }"
    assert "on random inputs and random inputs of other sizes" in repr(rewritten(text, tmp_path))
    monkeypatch.setattr(values, "_constant_target", lambda before, after: [128, 1])
    with pytest.raises(ll.LayoutLabError, match="the rewritten model does not run"):
        rewritten(text, tmp_path)


@pytest.mark.usefixtures("in_process")
def test_a_default_that_is_baked_in_is_caught(tmp_path, monkeypatch):
    text = """g (float[2,3,4] x, int64[1] axes = {1}) => (y) {
        a = Transpose<perm=[2,0,1]>(x) b = ReduceSum(a, axes) y = Transpose<perm=[1,2,0]>(b) }"""
    done = rewritten(text, tmp_path, feeds={"x": np.ones((2, 3, 4), "f"), "axes": [2]})
    assert done.verified
    assert "A caller may override 'axes'" in repr(done)
    monkeypatch.setattr("layoutlab.runtimes.onnxruntime.rewriting.for_every_input", lambda result: (result, []))
    with pytest.raises(ll.LayoutLabError, match="in the rewritten model 'y' has shape"):
        rewritten(text, tmp_path)


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("r = RandomNormalLike(x) y = Add(r, x)", "are random"),
        ("a = Exp(x) b = Neg(a) y = Log(b)", "'y' holds no numbers"),
        ("y = custom.Mystery(x)", "cannot load the original"),
    ],
)
def test_what_proves_nothing_is_not_called_verified(body, why, tmp_path):
    done = rewritten(f"g (float[2,3] x) => (y) {{ {body} }}", tmp_path)
    assert (done.verified, why in done.notes[0]) == (False, True)


def test_a_crash_is_a_message(tmp_path, monkeypatch):
    monkeypatch.setattr(rewriting, "verify_and_time", partial(crash, "running the rewritten model"))
    with pytest.raises(
        ll.LayoutLabError, match="Nothing was written, because ONNX Runtime crashed while running the r"
    ):
        rewritten(RULED, tmp_path)
    assert list(tmp_path.iterdir()) == []
    monkeypatch.setattr(rewriting, "verify_and_time", partial(crash, RUNNING_THE_ORIGINAL))
    assert "ONNX Runtime crashed while running the original" in rewritten(RULED, tmp_path).notes[0]


@pytest.mark.parametrize(("dtype", "allowed", "refused"), [("float32", 1.0005, 1.002), ("float16", 1.005, 1.02)])
def test_the_tolerance_is_as_documented(dtype, allowed, refused):
    wanted = np.array([1, 2, 4], dtype)
    assert [difference(wanted, wanted * factor) is None for factor in (allowed, refused)] == [True, False]


def test_a_mask_hides_no_difference():
    wanted = np.float32([-1e9, -1e9, 0.5, 2])
    assert difference(wanted, wanted * np.float32(1.0001)) is None
    assert difference(wanted, wanted[[0, 1, 3, 2]]) == "differs by up to 1.5, among values of up to 2"
    assert difference([wanted], []) == "has 0 parts, not 1"
    assert difference(wanted, wanted.astype("d")) == "is float64, not float32"


def test_a_size_that_the_original_refuses_stays_refused():
    text = "g (float[n,m] x, float[k,3] w) => (y) { a = Transpose(x) y = MatMul(a, w) }"
    before = OnnxExecutable("the original", model(text).SerializeToString())
    after = OnnxExecutable("it", model(text.replace("MatMul(a, w)", "Identity(w)")).SerializeToString())
    sizes = {RANDOM_INPUTS: 2, OTHER_SIZES: 5}
    sets = [InputSet(why, [{"x": np.eye(2, dtype="f"), "w": np.ones((k, 3), "f")}]) for why, k in sizes.items()]
    assert verify_and_time([before], after, sets[:1], {})[0].mismatch is None
    assert (
        "takes random inputs of other sizes that the original refuses"
        in verify_and_time([before], after, sets, {})[0].mismatch
    )


def test_a_model_whose_files_are_links_is_measured_and_rewritten_beside_them(tmp_path):
    text = "g (float[1,4,4,8] x) => (y) {"
    text += " t = Transpose<perm=[0,3,1,2]>(x) a = Mul(t, w) y = Transpose<perm=[0,2,3,1]>(a) }"
    (blobs := tmp_path / "blobs").mkdir(), (snapshot := tmp_path / "snapshot").mkdir()
    onnx.save(
        model(text, w=(1, 8, 4, 4)), snapshot / "m.onnx", save_as_external_data=True, location="data", size_threshold=0
    )
    for name, blob in (("m.onnx", "aa"), ("data", "bb")):
        (snapshot / name).rename(blobs / blob)
        (snapshot / name).symlink_to(f"../blobs/{blob}")
    graph = ll.load(snapshot / "m.onnx")
    assert "absent" not in repr(ll.measure(graph, threads=1))
    written = ll.rewrite(ll.assign(graph, strategy="optimal"), snapshot / "better.onnx")
    assert (written.verified, written.after.copy_bytes, "absent" in repr(written)) == (True, 0, False)


@pytest.mark.usefixtures("in_process")
def test_an_unverified_file_does_not_replace_the_original(tmp_path):
    (path := tmp_path / "m.onnx").write_bytes(original := model(RULED).SerializeToString())
    with pytest.raises(ll.LayoutLabError, match="an unverified file would replace the original"):
        ll.rewrite(ll.assign(ll.load(path), strategy="optimal"), path, overwrite=True)
    assert path.read_bytes() == original
