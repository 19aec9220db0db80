"""`tune` in the real runtimes. Whichever candidate wins, it must be right, and must be what is saved and written."""

import pickle
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from click.testing import CliRunner
from helpers.models import model
from torch import nn

import layoutlab as ll
from layoutlab.cli import main
from layoutlab.runtimes.budget import Budget
from layoutlab.runtimes.runtime import Candidate, Settings, Task
from layoutlab.runtimes.torch_eager.preparing import EXPORT, EagerPlans
from layoutlab.runtimes.torch_eager.tuning.candidates import _entries, as_written

IMAGE = torch.rand(1, 8, 24, 24)
FORMAT_2 = Path(__file__).parents[1] / "fixtures/plan_format_2.json"
CHANNELS_LAST = (0, 2, 3, 1)


class Pooling(nn.Module):
    """Its `view` raises on a channels-last image."""

    def __init__(self):
        super().__init__()
        self.conv, self.pool, self.head = nn.Conv2d(8, 16, 3), nn.MaxPool2d(3, 2), nn.Linear(1600, 4)

    def forward(self, x):
        return self.head(self.pool(self.conv(x).contiguous().clone()).view(1, -1))


class Viewing(Pooling):
    def forward(self, x):
        return self.head(self.pool(self.conv(x)).view(1, -1))


@pytest.fixture(scope="module")
def tuned():
    module = Viewing().eval()
    return module, ll.tune(ll.load(module, (IMAGE,)), threads=1, seconds=30)


def test_the_trials_hold_the_baselines_and_one_winner(tuned):
    trials = tuned[1].trials.set_index("candidate")
    assert {"as written", "input channels-last", "weights and input channels-last", "fewest bytes"} < {*trials.index}
    assert (trials["chosen"].sum(), trials.loc["as written", "speedup"]) == (1, 1)
    assert "view" in trials.loc["input channels-last", "reason"]
    assert np.isnan(trials.loc["input channels-last", "seconds"])


def test_the_winner_is_written_saved_and_pickled(tuned, tmp_path):
    module, best = tuned
    written = ll.rewrite(best, tmp_path / "best.pt2")
    assert written.verified
    torch.testing.assert_close(torch.export.load(written.path).module()(IMAGE), module(IMAGE), atol=1e-4, rtol=1e-4)
    assert module.conv.weight.is_contiguous()
    again = ll.load_plan(best.save(tmp_path / "best.json"), best.graph)
    assert (again.changes, again.removed, again.copy_bytes) == (best.changes, best.removed, best.copy_bytes)
    assert pickle.loads(pickle.dumps(best)).trials.equals(best.trials)


def test_a_pin_holds_in_the_winner():
    best = ll.tune(ll.load(Viewing().eval(), (IMAGE,)), threads=1, seconds=10, pins={"x": "channels_last"})
    assert (best.tensors.loc["x", "dim_order"], best.to_dict()["problems"]) == (CHANNELS_LAST, [])


def test_with_no_time_there_is_no_answer():
    with pytest.raises(ll.LayoutLabError, match=r"has no answer, because nothing was compared.*Give it more seconds"):
        ll.tune(ll.load(Viewing().eval(), (IMAGE,)), threads=1, seconds=1e-6)


def test_with_nothing_to_verify_by_there_is_no_answer():
    net = nn.Sequential(nn.Conv2d(8, 8, 3), nn.Threshold(1e9, float("nan"))).eval()
    with pytest.raises(ll.LayoutLabError, match=r"has no answer.*the result holds no numbers"):
        ll.tune(ll.load(net, (IMAGE,)), threads=1, seconds=30)


def test_a_run_without_end_is_stopped_and_no_model_is_written(tmp_path):
    body = "b (int64 i, bool go, float[8,4] s) => (bool on, float[8,4] r) { on = Identity(go) r = Sin(s) }"
    text = f"""g (float[4,8] x) => (float[8,4] y) <int64 n = {{{10**12}}}, bool c = {{1}}> {{
        t = Transpose(x) y = Loop(n, c, t) <body = {body}> }}"""
    onnx.save(model(text), tmp_path / "m.onnx")
    ended = CliRunner().invoke(
        main, ["tune", str(tmp_path / "m.onnx"), "--seconds", "0.1", "-o", str(tmp_path / "o.onnx")]
    )
    assert (ended.exit_code, "has no answer" in ended.output, (tmp_path / "o.onnx").exists()) == (2, True, False)


def test_tune_and_measure_both_time_the_module_itself():
    class Telling(nn.Conv2d):
        def forward(self, x):
            return super().forward(x) + (float("nan") if torch.compiler.is_exporting() else 0)

    best = ll.tune(ll.load(Telling(8, 8, 3).eval(), (IMAGE,)), threads=1, seconds=30)
    assert best.trials.set_index("candidate").loc["weights and input channels-last", "seconds"] > 0
    assert "exported program was run" not in repr(ll.measure(ll.assign(best.graph, pins={"x": "NHWC"}), threads=1))


def test_a_plan_saved_in_format_2_opens_whole():
    plan = ll.load_plan(FORMAT_2, ll.load(Pooling().eval(), (IMAGE,)))
    assert (plan.strategy, plan.removed) == ("tuned", ("clone",))
    assert plan.changes == {"x": CHANNELS_LAST, "p_conv_weight": CHANNELS_LAST}


def test_an_onnx_plan_states_its_optimisation_level(tmp_path):
    text = """g (float[1, 16, 16, 8] x) => (float y) {
        a = Transpose <perm = [0, 3, 1, 2]> (x)  b = Conv(a, w)  c = Transpose <perm = [0, 2, 3, 1]> (b)
        d = Softplus(c)  e = Transpose <perm = [0, 3, 1, 2]> (d)  y = Conv(e, w) }"""
    onnx.save(model(text, w=(8, 8, 3, 3)), source := tmp_path / "m.onnx")
    best = ll.tune(ll.load(source), threads=1, seconds=20)
    assert {"as written", "optimal on onnx", "as written, level extended"} < {*best.trials["candidate"]}
    assert f"optimisation level {best.optimization_level!r}" in repr(best)
    assert ll.load_plan(best.save(tmp_path / "best.json")).optimization_level == best.optimization_level
    feeds = {"x": np.random.default_rng(0).random((1, 16, 16, 8), np.float32)}
    files = (source, ll.rewrite(best, tmp_path / "best.onnx").path)
    np.testing.assert_allclose(*(onnxruntime.InferenceSession(file).run(None, feeds)[0] for file in files), rtol=1e-4)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"target": "nhwc"}, "cannot be tuned for the target 'nhwc'"), ({"seconds": 0}, "`seconds` is a number above 0")],
)
def test_bad_arguments_get_one_message(arguments, cause):
    with pytest.raises(ll.LayoutLabError, match=cause):
        ll.tune(ll.load(Viewing().eval(), (IMAGE,)), **arguments)


def test_if_the_pins_need_an_edit_of_the_code_every_candidate_runs_as_an_export():
    graph = ll.load(Viewing().eval(), (IMAGE,))
    pinned = ll.assign(graph, strategy="current", pins={"x": "channels_last"})._result
    written = as_written(Task(pinned.graph, pinned.request, Settings(), Budget(1)))
    others = [Candidate("as written", written), Candidate("plain", ll.assign(graph)._result)]
    entries = _entries(others, EagerPlans(written.graph, Settings()), EXPORT)
    assert [(each.name, each.baseline) for each in entries] == [("as written", "as written"), ("plain", "as written")]
