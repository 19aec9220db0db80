"""What the explorer measures stays with the plan that was asked about, and ends in a line that works."""

import json
import sys
import tempfile
from unittest import mock

import pytest
import torch
from helpers.asking import answer
from helpers.models import plan_of

import layoutlab as ll
from layoutlab.runtimes.executorch import lowering, sessions


class Turning(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = torch.nn.Conv2d(3, 8, 1), torch.nn.Conv2d(8, 8, 1)

    def forward(self, x):
        return self.second(self.first(x).permute(0, 2, 3, 1).relu().permute(0, 3, 1, 2))


def in_this_process(_title, function, *arguments):
    with mock.patch.object(tempfile, "tempdir", tempfile.tempdir):  # a lowering sets it
        return function(*arguments)


def test_a_delegates_measurement_stays_with_the_plan_and_the_sizes_that_were_measured(monkeypatch):
    monkeypatch.setattr(lowering, "in_child", in_this_process)  # each child would import ExecuTorch anew
    monkeypatch.setattr(sessions.LoweredExecutable, "needs_child", False)
    graph = ll.load(Turning().eval(), args=(torch.randn(1, 3, 8, 8),))
    explorer = ll.explore(ll.assign(graph, target="xnnpack", strategy="current"))
    answer(explorer, action="sizes", dims={}, shapes={"x": [2, 3, 8, 8]})
    answer(explorer, action="strategy", name="optimal")
    reply = answer(explorer, action="measure")
    assert "A run takes" in reply.get("message", ""), reply
    assert "A run takes" in json.dumps(answer(explorer, action="totals")["findings"])
    assert ll.explore(explorer.timing).plan == explorer.plan
    for _ in range(2):
        answer(explorer, action="undo")
        assert (explorer.plan.strategy, explorer.timing) == ("current", None)


def test_the_fastest_plan_says_that_its_target_is_another_and_keeps_its_verdict():
    explorer = ll.explore(plan_of("g (float[2,3] x) => (float[] y) { y = Transpose(x) }", strategy="current"))
    assert "The target is now onnxruntime" in answer(explorer, action="tune")["message"]
    tuned = explorer.plan
    assert (tuned.target, tuned.trials.empty) == ("onnxruntime", False)
    answer(explorer, action="undo")
    assert (explorer.plan.target, type(explorer.plan)) == ("onnx", ll.Plan)
    assert "The target is now onnxruntime" in answer(explorer, action="fastest")["message"]
    assert repr(explorer.plan) == repr(tuned)


@pytest.mark.parametrize("holder", ["view", "Out[3]"])
def test_a_line_to_type_has_the_users_own_names(holder, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    body = "g (float[2,3] x) => (float[] y) { t = Transpose(x)\n r = Relu(t)\n y = Transpose(r) }"
    explorer = ll.explore(plan_of(body, strategy="optimal"))
    variables = {"lab": ll} | ({"view": explorer} if holder == "view" else {"Out": {3: explorer}})
    for name, value in variables.items():
        monkeypatch.setattr(sys.modules["__main__"], name, value, raising=False)
    findings = answer(explorer, action="totals")["findings"]
    [line] = [code for each in findings if "rewrite" in (code := each.get("code") or "")]
    assert line.startswith(f"lab.rewrite({holder}.plan, ")
    exec(line, variables)
    assert ll.assign(ll.load(*tmp_path.glob("*.onnx"))).copy_bytes == 0
