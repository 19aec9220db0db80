"""The line to change: in tables, JSON, reasons, comparisons and findings."""

import inspect
import re
from html import unescape

import pytest
import torch
from click.testing import CliRunner
from helpers.lines import Turning, turning_plan
from helpers.portable import Calling

import layoutlab as ll
from layoutlab.cli import main

LINE = f"lines.py:{inspect.getsourcelines(Turning.forward)[1] + 1}"


@pytest.fixture(scope="module")
def plan():
    return turning_plan()


def test_every_copy_has_its_line_and_module(plan):
    wanted = [[LINE, str(index)] for index in range(3)]
    assert plan.copies[["source", "module"]].values.tolist() == wanted
    assert [[copy["source"], copy["module"]] for copy in plan.to_dict()["copies"]] == wanted
    assert f"at {LINE}, in 1: return x.permute(0, 2, 3, 1).contiguous()" in plan.why("contiguous_1")


def test_a_weights_copy_has_its_line_and_a_file_without_lines_has_none():
    graph = ll.load(ll.examples.path("resnet50"))
    first = ll.assign(graph, pins={graph.inputs[0]: "channels_last"}).weight_copies.iloc[0]
    assert (first["source"].partition(":")[0], first["module"][-11:]) == (
        "modeling_resnet.py",
        "convolution",
    )
    assert set(ll.assign(ll.load(ll.examples.path("mobilenetv3s_keras"))).copies["source"]) == {None}


def test_a_built_graphs_copy_has_the_line_that_built_it():
    b = ll.Builder()
    x = b.input("x", (4, 6))
    flat, line = b.reshape(b.transpose(x), (24,)), inspect.currentframe().f_lineno
    assert list(ll.assign(b.graph(flat), strategy="optimal").copies["source"]) == [f"test_lines.py:{line}"]


def test_the_copies_of_one_line_are_one_finding_with_one_fix(plan, tmp_path):
    page = plan.to_html(tmp_path / "report.html").read_text()
    finding = unescape(re.findall(r'<article class="recommendation">.*?</article>', page, re.DOTALL)[0])
    assert all(words in finding for words in ("Save 1.0 KiB", f"At {LINE}", "(2 copies)", "<pre"))
    torch.export.save(torch.export.export(Turning.stack(), (torch.rand(2, 4, 4, 4),)), tmp_path / "model.pt2")
    shown = CliRunner().invoke(main, ["show", str(tmp_path / "model.pt2")]).output
    assert re.findall(r"^(\S+ KiB in \d copies).*\n  line +(\S+)", shown, re.MULTILINE) == [
        ("1.5 KiB in 3 copies", LINE)
    ]


def test_a_comparison_names_the_line(plan):
    comparison = ll.compare(plan, plan.pin("input", "channels_last"))
    assert re.search(rf"removed: copy in 'contiguous' .*\n(  .*\n)*  line +{LINE}", repr(comparison))
    assert comparison.to_dict()["copies"][0]["before"]["source"] == LINE


def test_a_line_that_only_calls_a_library_is_given_with_the_librarys():
    library = {}
    code = "def turn(x):\n    y = x.t().contiguous()\n    return y.t().contiguous()\n"
    exec(compile(code, "/env/site-packages/turning/core.py", "exec"), library)
    model, line = Calling(lambda x: library["turn"](x)), inspect.currentframe().f_lineno
    plan = ll.assign(ll.load(model, (torch.rand(2, 3),)))
    assert set(plan.copies["source"]) == {f"test_lines.py:{line}"}
    assert set(re.findall(r"\(through (\S+)\)", plan._repr_html_())) == {"core.py:2", "core.py:3"}
