"""No output replaces a file of another kind, and a saved plan gives away no more of a path than it must."""

import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest
from helpers.models import model

import layoutlab as ll
from layoutlab.api.outputs import checked_output

MODEL = model("g (float[2,3] x) => (y) { y = Transpose(x) }")
STRANGERS = {
    "my.html": b"<!doctype html><title>Mine</title>",
    "my.json": b'{"kind": "settings"}',
    "notes": b"Dear diary",
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    onnx.save(MODEL, "m.onnx")


def writers():
    plan, tosa = ll.assign(ll.load("m.onnx")), ll.assign(ll.load(ll.examples.path("attention_tosa")))
    return [
        ("page", plan.to_html),
        ("page", ll.compare(plan, plan).to_html),
        ("plan", plan.save),
        ("onnx", lambda path: ll.rewrite(plan, path, verify=False)),
        ("tosa", lambda path: ll.rewrite(tosa, path)),
    ]


def test_a_file_is_replaced_by_its_own_kind_alone_whatever_its_name():
    every = writers()
    for kind, write in every:
        write(kind)
    for name, data in STRANGERS.items():
        Path(name).write_bytes(data)
    for name in ("layout_traps", "unet_narrow_cl_input", "chain_tpu"):
        shutil.copy(ll.examples.path(name), name)
    np.savez("feeds.npz", x=np.ones(2))
    for kind, write in every:
        for file in sorted({*Path().iterdir()} - {Path(kind), Path("m.onnx")}):
            before = file.read_bytes()
            with pytest.raises(ll.LayoutLabError, match="Choose another name, or delete it first"):
                write(file)
            assert file.read_bytes() == before
        for replaced in (kind, "empty"):
            Path(replaced).touch()
            write(replaced)
            assert Path(replaced).stat().st_size
        Path("empty").unlink()


def test_a_name_that_says_another_kind_is_refused():
    for kind, write in writers():
        for suffix in {".onnx", ".PT2", ".html", ".json", ".py"} - {
            {"page": ".html", "plan": ".json"}.get(kind),
            f".{kind}",
        }:
            with pytest.raises(ll.LayoutLabError, match="because of its suffix"):
                write(f"new{suffix}")
    assert [file.name for file in Path().iterdir()] == ["m.onnx"]


def test_pytorch_formats_and_saved_runs_are_told_apart():
    result = ll.assign(ll.load(ll.examples.path("layout_traps")))._result
    for name, copy in (("resnet50", "a.pt2"), ("unet_narrow_cl_input", "a.pte"), ("unet_narrow_cl_input", "pte.pt2")):
        shutil.copy(ll.examples.path(name), copy)
    Path("run.json.gz").write_bytes(gzip.compress(b'{"kind": "layoutlab run"}'))
    for name, kind in (("a.pt2", "model"), ("a.pte", "model"), ("run.json.gz", "saved run")):
        assert checked_output(name, result, kind=kind) == Path(name)
    for name, kind in (("pte.pt2", "model"), ("run.json.gz", "saved plan"), ("a.pt2", "saved run")):
        with pytest.raises(ll.LayoutLabError, match="delete it first"):
            checked_output(name, result, kind=kind)


@pytest.mark.parametrize(
    ("place", "folder", "spelled"),
    [
        ("home/ada/work/m.onnx", "home/ada/work", "m.onnx"),
        ("home/ada/work/m.onnx", "home/ada/plans", "../work/m.onnx"),
        ("home/ada/work/m.onnx", "elsewhere", "~/work/m.onnx"),
        ("elsewhere/~/m.onnx", "elsewhere", "~/m.onnx"),
        (None, "elsewhere", "example:tile_padding.hlo"),
    ],
)
@pytest.mark.parametrize("is_link", [False, True])
def test_a_saved_plan_finds_its_model_without_naming_the_user(place, folder, spelled, is_link, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home/ada"))
    file = Path(place) if place else ll.examples.path("tile_padding")
    for each in (file.parent, Path(folder), Path("store/of/blobs")):
        each.mkdir(parents=True, exist_ok=True)
    if place:
        stored = shutil.copy("m.onnx", tmp_path / "store/of/blobs/1")
        file.symlink_to(stored) if is_link else shutil.copy(stored, file)
    plan = ll.assign(ll.load(file))
    saved = plan.save(f"{folder}/plan.json")
    assert (json.loads(saved.read_text())["model_path"], ll.load_plan(saved)) == (spelled, plan)
