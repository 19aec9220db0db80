import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import onnx
import pytest
from helpers.models import model, plan_of

import layoutlab as ll
from layoutlab.view.explorer.session import Session

TRANSPOSE = "g (float[n,3] x) => (float[] y) { y = Transpose(x) }"
ODD_NAME = '<b>&amp;"\\N\x1b[31m</b>'


def plan_with_odd_names():
    proto = model(TRANSPOSE)
    proto.graph.name = proto.graph.node[0].name = proto.graph.input[0].name = proto.graph.node[0].input[0] = ODD_NAME
    return ll.assign(ll.load(proto))


def in_a_new_process(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True).stdout


def test_importing_loads_no_framework():
    loaded = set(in_a_new_process("import sys, layoutlab; print(*sys.modules)").split())
    assert not loaded & {"onnx", "onnx_ir", "torch", "jax", "sympy", "pandas", "matplotlib", "ipywidgets", "pygraphviz"}


def test_the_public_names():
    assert ll.__all__ == [
        "Builder",
        "Graph",
        "Layout",
        "LayoutLabError",
        "Plan",
        "Strided",
        "Timing",
        "apply",
        "assign",
        "compare",
        "examples",
        "explore",
        "inspect",
        "load",
        "load_plan",
        "measure",
        "memory",
        "plot",
        "rank_configs",
        "record",
        "rewrite",
        "tune",
    ]
    assert all(hasattr(ll, name) for name in ll.__all__)


def test_a_plan_does_not_depend_on_the_process():
    code = "import layoutlab as ll; print(ll.assign(ll.load(ll.examples.path('yolo_like')), 'nhwc').to_dict())"
    assert in_a_new_process(code, PYTHONHASHSEED="1") == in_a_new_process(code, PYTHONHASHSEED="2")


def test_the_tables_agree_with_the_record():
    plan = plan_of(TRANSPOSE)
    record = json.loads(json.dumps(plan.to_dict()))
    assert list(plan.tensors.index) == list(record["tensors"])
    assert plan.tensors.loc["y", ["op", "shape", "strides", "bytes"]].tolist() == ["Transpose", (3, "n"), (1, 1), 12]
    assert plan.copies["bytes"].sum() == record["copy_bytes"] == plan.copy_bytes == 12
    assert list(plan.pin("y", (1, 0)).copies.columns) == list(plan.copies.columns)


def test_a_plan_is_not_changed_through_what_it_hands_out():
    plan = plan_of(TRANSPOSE)
    before = plan.to_dict()
    plan.pin("y", (1, 0))
    plan.to_dict()["copies"].clear()
    plan.pins["x"] = (1, 0)
    plan.graph.sizes.clear()
    assert plan.to_dict() == before


def test_reprs():
    plan = plan_of(TRANSPOSE)
    assert repr(plan.graph).splitlines() == [
        "g: ONNX graph, 1 node, 0 weights (0 B)",
        "  input   x: f32[n, 3]",
        "  output  y: f32[3, n]",
        "  ops     Transpose ×1",
        "  sizes   bytes are counted at n=1",
    ]
    assert repr(plan).splitlines()[:2] == ["g on onnx, current: 12 B in 1 copy", "  total  12 bytes, modelled"]


def test_names_stay_text_in_reprs_and_dot():
    plan = plan_with_odd_names()
    assert "\x1b" not in repr(plan) + repr(plan.graph) + plan.why("y")
    for html in (plan._repr_html_(), plan.graph._repr_html_()):
        assert "&lt;b&gt;&amp;amp;" in html
    drawing = plan.to_dot()._repr_mimebundle_()["image/svg+xml"]
    texts = [element.text for element in ElementTree.fromstring(drawing).findall(".//{*}text")]
    assert ODD_NAME.replace("\x1b", "\\x1b") in texts
    assert "copy in: 12 B" in texts


def test_a_report_never_replaces_its_model_or_leaves_a_draft(tmp_path):
    onnx.save(model(TRANSPOSE), tmp_path / "m.onnx")
    plan = ll.assign(ll.load(tmp_path / "m.onnx"))
    with pytest.raises(ll.LayoutLabError, match="is the model itself"):
        plan.to_html(tmp_path / "m.onnx")
    with pytest.raises(ll.LayoutLabError, match=r"Cannot write .* No such file"):
        plan.to_html(tmp_path / "absent/r.html")
    plan.to_html(tmp_path / "r.html")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["m.onnx", "r.html"]


@pytest.mark.parametrize(
    "text",
    ["g (float[2,3] x) => (float[2,3] x) {}", "g () => (float[] y) { y = Relu(w) }", "g () => (float[] w) {}"],
    ids=["no-nodes", "all-constant", "weight-as-output"],
)
def test_degenerate_graphs_can_be_shown(tmp_path, text):
    plan = plan_of(text, w=(2, 3))
    assert "no copies" in plan.to_html(tmp_path / "r.html").read_text()


def test_explore_takes_a_path_a_graph_or_a_plan():
    path = ll.examples.path("convnext_tiny")
    plan = ll.assign(ll.load(path))
    assert ll.explore(path).plan == ll.explore(plan.graph).plan == ll.explore(plan).plan == plan


def test_edits_can_be_undone_one_by_one_and_a_failed_one_changes_nothing():
    session = Session(plan_of(TRANSPOSE)._result)

    def shown():
        return session.now.shown.target.name, session.now.strategy, dict(session.now.shown.pins)

    session.pin("y", "10")
    session.choose_target("nhwc")
    with pytest.raises(ll.LayoutLabError):
        session.pin("y", "012")
    session.reset()
    states = [shown()]
    while session.can_undo:
        session.undo()
        states.append(shown())
    first, pins = ("onnx", "current", {}), {"y": (1, 0)}
    assert states == [first, ("nhwc", "current", pins), ("onnx", "current", pins), first]
