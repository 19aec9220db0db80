"""What is written to be passed on: it names none of the user's folders, and no other target's fault can lose it."""

import base64
import gzip
import json
import re
import runpy
import shutil
from pathlib import Path

import onnx
import pytest
import torch
from helpers.models import model, plan_of

import layoutlab as ll
from layoutlab.api.notebook.snippets import as_python
from layoutlab.backends.backend import Backend
from layoutlab.graph.short_paths import short_lines

NET = """import torch
class Net(torch.nn.Module):
    def forward(self, x):
        return x.transpose(0, 1).contiguous()
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A project in the home folder of `some_user`, who works elsewhere."""
    home = tmp_path / "some_user"
    (home / "project").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(tmp_path)
    return home / "project"


def embedded(page):
    return gzip.decompress(base64.b64decode(re.search(r'octet-stream">([^<]*)', page)[1])).decode()


def all_that_is_written(plan):
    page, comparison = plan.to_html("report.html").read_text(), ll.compare(plan, ll.assign(plan.graph, "nhwc"))
    return [
        *(page, embedded(page), repr(plan), plan._repr_html_(), json.dumps(plan.to_dict())),
        *(plan.copies.to_csv(), plan.lines.to_csv(), repr(comparison), comparison.to_html("diff.html").read_text()),
        *(json.dumps(ll.explore(plan).get_state(), default=str), as_python(plan._result, {})),
    ]


def test_a_source_line_has_only_its_files_name(folder):
    (folder / "net.py").write_text(NET)
    plan = ll.assign(ll.load(runpy.run_path(str(folder / "net.py"))["Net"](), (torch.rand(4, 3),)))
    assert list(plan.copies["source"]) == ["net.py:4"]
    assert not [text for text in all_that_is_written(plan) if "some_user" in text]


def test_files_of_one_name_keep_the_folders_that_tell_them_apart():
    lines = ["/home/me/a/net.py:1", "/home/me/a/net.py:2", r"C:\Users\me\b\net.py:3", "/home/me/top.py:4"]
    assert list(map(short_lines(lines).get, lines)) == ["a/net.py:1", "a/net.py:2", "b/net.py:3", "top.py:4"]


@pytest.mark.parametrize("path", ["/home/some_user/lib/table.bin", r"C:\Users\the some_user\table.bin"])
def test_neither_the_model_nor_its_target_nor_an_attribute_gives_a_folder_away(folder, path):
    proto = model("g (float[2,3] x) => (float[] y) { t = Transpose(x) y = custom.Lookup(t) }")
    proto.graph.node[1].attribute.append(onnx.helper.make_attribute("file", path))
    onnx.save(proto, folder / "net.onnx")
    target = shutil.copy(Path(__file__).parents[1] / "fixtures/target_format_1.toml", folder)
    plan = ll.assign(ll.load(folder / "net.onnx"), target)
    written = all_that_is_written(plan)
    assert "table.bin" in written[1]
    assert not [text for text in written if "some_user" in text]
    exec(written[-1], variables := {})
    assert variables["plan"] == plan


@pytest.mark.parametrize("failing", ["current", "optimal"])
@pytest.mark.parametrize("error", [ll.LayoutLabError("No rule."), KeyError("/home/some_user")])
def test_a_fault_in_another_target_costs_only_that_target(tmp_path, monkeypatch, failing, error):
    def solve(backend, graph, request, cost, real=Backend.solve):
        if (request.target.name, request.strategy) == ("nhwc", failing):
            raise error
        return real(backend, graph, request, cost)

    monkeypatch.setattr(Backend, "solve", solve)
    page = plan_of("g (float[2,3] x) => (float[] y) { y = Transpose(x) }").to_html(tmp_path / "r.html").read_text()
    targets = {plan["state"]["target"] for plan in json.loads(embedded(page))["plans"]}
    assert ("onnx" in targets, "nhwc" in targets, "some_user" in page) == (True, False, False)
    assert "Target nhwc is left out of this report" in page


def test_a_delegate_that_fails_spoils_only_its_row(tmp_path, monkeypatch):
    from layoutlab.view.describe import delegates

    def solve(graph, request, real=delegates.solve):
        if request.target.name == "vulkan":
            raise IndexError
        return real(graph, request)

    monkeypatch.setattr(delegates, "solve", solve)
    plan = ll.assign(ll.load(torch.nn.Conv2d(3, 2, 3), (torch.rand(1, 3, 8, 8),)))
    rows = dict(re.findall(r"<tr><td>([\w-]+)</td><td>([^<]*)", plan.to_html(tmp_path / "r.html").read_text()))
    assert [name for name, today in rows.items() if today == "unknown"] == ["vulkan"]
    assert "xnnpack" in rows


@pytest.mark.slow
def test_a_delegates_timing_has_a_report(tmp_path):
    graph = ll.load(torch.nn.Conv2d(3, 2, 3).eval(), (torch.rand(1, 3, 8, 8),))
    page = ll.measure(ll.assign(graph, "xnnpack", "current")).to_html(tmp_path / "r.html").read_text()
    assert re.search(r"<h3>The measurement</h3>\s*<dl.*?</dl>\s*<article>", page, re.DOTALL)
