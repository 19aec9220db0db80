"""`measure` in eager PyTorch and ExecuTorch. What is attributed to what is tested, and never how long it takes."""

import json

import numpy as np
import pytest
import torch
from torch import nn

import layoutlab as ll

IMAGE = torch.rand(2, 4, 6, 6)


class Mixer(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.batch_norm, self.norm = nn.Conv2d(4, 8, 3), nn.BatchNorm2d(8), nn.LayerNorm(8)

    def forward(self, x):
        return self.norm(self.batch_norm(self.conv(x)).permute(0, 2, 3, 1))


def test_nodes_and_copies_are_joined_to_modules_and_lines():
    timing = ll.measure(ll.load(Mixer().eval(), (IMAGE,)), threads=1)
    (copy,) = timing.copies.to_dict("records")
    assert (copy["at"], copy["module"], copy["bytes"]) == ("layer_norm", "norm", 2 * 8 * 4 * 4 * 4)
    assert (copy["predicted"], copy["observed"]) == (True, True)
    assert "test_measure_torch.py" in copy["source"]
    assert timing.nodes.loc["conv2d", "module"] == "conv"
    assert 0 < copy["seconds"] == timing.copy_seconds <= timing.nodes.loc["layer_norm", "seconds"]
    assert json.loads(json.dumps(timing.to_dict()))["seconds"] == timing.seconds


def test_a_plan_is_run_as_it_would_be_written():
    plan = ll.assign(ll.load(Mixer().eval(), (IMAGE,)), pins={"x": "channels_last", "p_conv_weight": "channels_last"})
    assert ll.measure(plan, threads=1).copies.empty


def test_a_copy_that_only_the_live_module_makes_is_a_finding():
    class TwoFaced(nn.Module):
        def forward(self, x):
            return (x if torch.compiler.is_exporting() else x.mT.contiguous().mT).relu()

    timing = ll.measure(ll.load(TwoFaced(), (IMAGE,)), threads=1)
    assert timing.copies[["predicted", "observed", "bytes"]].to_numpy().tolist() == [[False, True, IMAGE.nbytes]]
    assert "that the plan does not have" in repr(timing)


@pytest.mark.parametrize("backward", [False, True])
def test_the_model_and_the_process_are_left_as_they_were(backward):
    model = Mixer().train()
    model.conv.bias.grad = torch.ones(8)
    graph = ll.load(model, (IMAGE,), backward=backward)
    state = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    threads, seed = torch.get_num_threads(), torch.get_rng_state()
    timing = ll.measure(graph, threads=threads + 1)
    torch.testing.assert_close(model.state_dict(), state, rtol=0, atol=0)
    assert (model.conv.weight.grad, model.conv.bias.grad.tolist()) == (None, [1] * 8)
    assert (torch.get_num_threads(), torch.get_rng_state().equal(seed)) == (threads, True)
    timed = timing.nodes.dropna(subset="seconds")["op"]
    assert timed.str.contains("convolution_backward").any() == backward


def test_feeds_give_the_sizes():
    graph = ll.load(Mixer().eval(), (IMAGE,), dynamic_shapes={"x": {0: torch.export.Dim("batch")}})
    timing = ll.measure(graph, feeds={"x": np.zeros((5, 4, 6, 6), np.float32)}, threads=1)
    assert timing.copies["bytes"].tolist() == [5 * 8 * 4 * 4 * 4]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"feeds": {"image": IMAGE}}, "'image'"),
        ({"feeds": {"x": IMAGE[:, :2]}}, r"'x'.*\[2, 2, 6, 6\]"),
        ({"feeds": "no such.npz"}, "no such.npz"),
        ({"threads": 0}, "`threads` is a whole number"),
    ],
)
def test_bad_arguments_get_one_message(arguments, cause):
    with pytest.raises(ll.LayoutLabError, match=cause):
        ll.measure(ll.load(Mixer().eval(), (IMAGE,)), **arguments)


def test_executorch_is_timed_as_a_whole_run():
    timing = ll.measure(ll.assign(ll.load(Mixer().eval(), (IMAGE,)), "executorch"))
    assert (timing.seconds > 0, timing.copy_seconds) == (True, None)
    assert "ExecuTorch" in repr(timing)
