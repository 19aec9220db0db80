"""`measure` in eager PyTorch and ExecuTorch. What is attributed to what is tested, and never how long it takes."""

import json
import time

import numpy as np
import pytest
import torch
from helpers.portable import Calling
from torch import nn

import layoutlab as ll
from layoutlab.runtimes.runtime import Settings
from layoutlab.support.progress import listening
from layoutlab.timing import measuring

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
            return (x.mT.contiguous().mT if type(x) is torch.Tensor else x).relu()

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


@torch.library.custom_op("layoutlab_tests::nap", mutates_args=())
def nap(x: torch.Tensor) -> torch.Tensor:
    time.sleep(0.02)
    return x + 1


nap.register_fake(torch.empty_like)


def test_a_nodes_time_is_in_seconds():
    start = time.perf_counter()
    timing = ll.measure(ll.load(Calling(nap), (IMAGE,)), threads=1)
    assert 0.019 < timing.nodes["seconds"].max() < time.perf_counter() - start


def test_onednn_reorders_belong_to_their_convolutions(capfd):
    net = nn.Sequential(nn.Conv2d(16, 32, 3), nn.ReLU(), nn.Conv2d(32, 32, 3)).eval()
    reorders = ll.measure(ll.load(net, (torch.rand(2, 16, 20, 20),)), threads=1).nodes["reorders"]
    assert (reorders > 0).to_dict() == {"conv2d": True, "relu": False, "conv2d_1": True}
    assert "onednn" not in capfd.readouterr().out


def test_a_hook_keeps_its_effect_and_its_list_stays_empty():
    net, collected = nn.Sequential(nn.Conv2d(4, 8, 3)).eval(), []

    def hook(module, inputs, output):
        collected.append(output)
        return output.mT.contiguous()

    net[0].register_forward_hook(hook)
    copies = ll.measure(ll.load(net, (IMAGE,)), threads=1).copies
    assert (copies["observed"].tolist(), collected) == ([True], [])


def test_a_model_that_draws_leaves_the_generators_alone_and_undoes_no_other_draw():
    class Noisy(nn.Dropout):
        def forward(self, x):
            return super().forward(x).mT.contiguous() * np.random.rand()

    graph, drawn = ll.load(Noisy().train(), (IMAGE,)), []
    torch.manual_seed(1), np.random.seed(1)
    with listening(lambda stage: drawn.append((torch.rand(1).item(), np.random.get_state()[2]))):  # as another cell
        timing = measuring.measure(ll.assign(graph)._result, Settings(threads=1))
    following = torch.rand(1).item()
    torch.manual_seed(1), np.random.seed(1)
    assert [*drawn, (following, 624)] == [(torch.rand(1).item(), 624) for _ in range(len(drawn) + 1)]
    assert len(timing.profile.copies) == 1


def test_a_plan_that_parts_shared_weights_is_not_timed():
    first, second = nn.Linear(6, 4, bias=False), nn.Linear(4, 6, bias=False)
    second.weight = nn.Parameter(first.weight.data.t())
    plan = ll.assign(ll.load(nn.Sequential(first, second), (IMAGE,)), strategy="current", pins={"p_0_weight": (1, 0)})
    with pytest.raises(ll.LayoutLabError, match="share their memory"):
        ll.measure(plan, threads=1)


def test_a_module_that_was_loaded_under_autocast_runs_under_it():
    with torch.autocast("cpu", torch.bfloat16):
        graph = ll.load(Calling(lambda conv, x: conv(x).mT.contiguous(), nn.Conv2d(4, 8, 3)), (IMAGE,))
    copies = ll.measure(graph, threads=1).copies.query("at == 'contiguous'")
    assert copies[["observed", "bytes"]].to_numpy().tolist() == [[True, 2 * 8 * 4 * 4 * 2]]


def test_a_module_on_the_meta_device_runs_on_random_weights_and_inputs_and_says_so():
    with torch.device("meta"):
        graph = ll.load(Mixer().eval(), (torch.empty(IMAGE.shape),))
    text = repr(ll.measure(graph, threads=1))
    assert "absent weights were filled at random" in text
    assert "random values for 'x'" in text


def test_a_function_that_export_refuses_is_measured_and_tuned():
    conv = nn.Conv2d(4, 8, 3)

    def branching(x):
        return conv(x).mT.contiguous() if x.sum() > 0 else x

    graph = ll.load(branching, (IMAGE,))
    copies = ll.measure(graph, threads=1).copies
    assert copies[["predicted", "observed", "bytes"]].to_numpy().tolist() == [[True, True, 2 * 8 * 4 * 4 * 4]]
    trials = ll.tune(graph, threads=1, seconds=30).trials.set_index("candidate")
    assert trials.loc["input channels-last", "seconds"] > 0
