"""Comparing plans, guarding a budget, and exporting a TpuGraphs configuration."""

import json

import onnx
import pytest
from click.testing import CliRunner
from helpers import tpugraphs
from helpers.models import model, plan_of

import layoutlab as ll
from layoutlab.cli import main

CHAIN = """g (float[2,4,6,6] x) => (float[2,2,6,6] y) {
    a = Relu(x)
    b = Conv(a, w)
    y = Tanh(b) }"""


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_copies_are_added_removed_and_moved_and_the_changes_sum_to_the_total():
    plain = plan_of(CHAIN, "nhwc", "current", w=(2, 4, 1, 1))
    fed = ll.assign(plain.graph, "nhwc", "optimal", {"x": "NHWC"})
    late = ll.assign(plain.graph, "nhwc", "optimal", {"x": "NHWC", ("y", 0): "NHWC"})
    assert ll.compare(plain, plain).copies.empty
    added = ll.compare(fed, fed.pin("a", "NCWH")).copies
    assert added[["change", "bytes"]].values.tolist() == [["added", 1152]] * 2
    assert ll.compare(plain, fed).copies[["change", "bytes", "at_before"]].values.tolist() == [["removed", -1152, "b"]]
    moved = ll.compare(fed, late)
    assert moved.copies[["change", "bytes", "tensor_before", "tensor_after"]].values.tolist() == [
        ["moved", 0, "b", "y"]
    ]
    assert ll.compare(plain, fed).layouts["after"].to_dict() == {"x": (0, 2, 3, 1), "a": (0, 2, 3, 1)}
    graph = ll.load(ll.examples.path("convnext_tiny"))
    record = ll.compare(graph, ll.assign(graph, "nhwc")).to_dict()
    assert sum(copy["bytes"] for copy in record["copies"]) == record["copy_bytes"] < 0


def test_a_new_version_with_other_names_shows_only_its_new_copy(tmp_path):
    old = model("g (float[2,3] x) => (float[3,2] y) { a = Transpose(x) y = Relu(a) }")
    new = model("g (float[2,3] x) => (float[] y) { n1 = Transpose(x) n2 = Concat<axis=0>(n1, n1) y = Transpose(n2) }")
    new.graph.node[-1].name = "<b>new</b>"
    for name, proto in (("old", old), ("new", new)):
        onnx.save(proto, tmp_path / f"{name}.onnx")
    result = run("diff", tmp_path / "old.onnx", tmp_path / "new.onnx", "--json", "-o", tmp_path / "diff.html")
    assert [(copy["change"], copy["after"]["at"]) for copy in json.loads(result.output)["copies"]] == [
        ("added", "<b>new</b>")
    ]
    assert "&lt;b&gt;new" in (tmp_path / "diff.html").read_text()
    assert "<b>" not in (tmp_path / "diff.html").read_text()


def test_a_rewrite_keeps_the_copies_that_it_does_not_touch_as_they_were(tmp_path):
    done = ll.rewrite(ll.assign(ll.load(ll.examples.path("convnext_tiny")), strategy="optimal"), tmp_path / "m.onnx")
    changes = ll.compare(done.before, done.after).copies
    assert (changes["change"].value_counts()["removed"], "changed" in set(changes["change"])) == (4, False)


def test_diff_takes_a_saved_plan_with_its_own_settings(tmp_path):
    ll.assign(ll.load(ll.examples.path("convnext_tiny")), strategy="optimal").save(tmp_path / "best.json")
    assert "-3.2 MiB" in run("diff", "example:convnext_tiny", tmp_path / "best.json").output
    assert "on nhwc, optimal" in run("show", tmp_path / "best.json", "--target", "nhwc").output


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["example:convnext_tiny"], 0, "passed"),
        (["example:convnext_tiny", "--max-copy-bytes", "23783424"], 0, "passed"),
        (["example:convnext_tiny", "--max-copy-bytes", "23783423"], 1, "in 'node_permute'"),
        (["example:convnext_tiny", "--max-copy-bytes", "22.5MiB"], 1, "over the budget"),
        (["example:convnext_tiny", "--max-copy-bytes", "lots"], 2, "takes a number of bytes"),
        (["example:unet_narrow_cl_input"], 1, "batch_norm"),
        (["example:layout_traps", "--pin", "x=NHWC"], 1, "'view'"),
    ],
)
def test_check(arguments, code, said):
    result = run("check", *arguments)
    assert (result.exit_code, said in result.output) == (code, True), result.output


def test_a_configuration_loads_back_to_the_same_pins(tmp_path):
    graph = ll.load(tpugraphs.saved(tmp_path))
    for number in range(1, 6):
        plan = ll.assign(graph, config=number)
        plan = plan.pin(key := next(iter(plan.pins)), plan.pins[key][::-1])
        again = ll.assign(ll.load(ll.rewrite(plan, tmp_path / "row.npz")), config=0)
        assert (again.pins, again.to_dict()["cost"], again.to_dict()["measured_ns"]) == (
            plan.pins,
            plan.to_dict()["cost"],
            None,
        )
    best = ll.assign(graph, strategy="optimal")
    pins = ll.rewrite(best, tmp_path / "row.npz").after.pins
    assert ll.assign(graph, strategy="optimal", pins=pins).to_dict()["cost"] == best.to_dict()["cost"]
    with pytest.raises(ll.LayoutLabError, match="cannot hold the pin"):
        ll.rewrite(ll.assign(graph, pins={graph.inputs[0]: (3, 2, 1, 0)}), tmp_path / "row.npz")


def test_a_rewritten_file_has_the_layout_changes_of_its_plan(tmp_path):
    graph = ll.load(ll.examples.path("convnext_tiny"))
    today, best = ll.assign(graph), ll.assign(graph, strategy="optimal")
    written = ll.rewrite(best, tmp_path / "better.onnx", verify=False)
    planned, found = (ll.compare(today, each).to_dict()["layouts"] for each in (best, written.after))
    assert (len(found), found) == (11, planned)
    assert "11 layouts changed" in repr(ll.compare(today, written.after))
