"""`tune` in the real runtimes. Whichever candidate wins, it must be right, and must be what is saved and written."""

import pickle
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from helpers.models import model
from torch import nn

import layoutlab as ll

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


def test_with_no_time_the_answer_is_the_model_as_written():
    best = ll.tune(ll.load(Viewing().eval(), (IMAGE,)), threads=1, seconds=1e-6)
    assert (best.changes, best.trials.query("chosen")["candidate"].item()) == ({}, "as written")
    assert "budget" in repr(best)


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
    assert {"as written", "fewest bytes", "as written, level extended"} < {*best.trials["candidate"]}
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
