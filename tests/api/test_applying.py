"""`apply` on live modules, and tuning a training step, which ends in it."""

import copy
import pickle

import pytest
import torch
from safetensors.torch import save
from torch import nn

import layoutlab as ll

IMAGE, LAST = torch.rand(2, 4, 8, 8), torch.channels_last
WEIGHTS_AND_INPUT = {"p_first_weight": "NHWC", "p_second_weight": "NHWC", "x": "NHWC"}


class Net(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.first, self.norm, self.second = nn.Conv2d(4, width, 3), nn.BatchNorm2d(width), nn.Conv2d(width, 4, 3)
        self.dropout = nn.Dropout(0.25)

    def forward(self, x):
        return self.second(self.dropout(self.norm(self.first(x))).relu())


def plan_of(net, changes):
    orders = {name: (0, 2, 3, 1) if order == "NHWC" else order for name, order in changes.items()}
    return ll.assign(ll.load(net, (IMAGE,)), changes=orders)


def test_the_module_stays_the_users_and_goes_on_training():
    net = Net().eval()
    twin, parameters, calls = copy.deepcopy(net), list(net.parameters()), []
    net.first.register_forward_pre_hook(lambda _, args: calls.append(args[0].is_contiguous(memory_format=LAST)))
    optimisers = [torch.optim.SGD(each.parameters(), 0.01, momentum=0.9) for each in (net, twin)]
    for step in range(3):
        for each, optimiser in zip((net, twin), optimisers, strict=True):
            each(x=IMAGE[: step + 1]).square().mean().backward()  # the gradients add up, across `apply` too
            optimiser.step()
        if step == 0:
            assert ll.apply(plan_of(net, WEIGHTS_AND_INPUT), net) is net
    assert (type(net), calls, net.first.weight.is_contiguous(memory_format=LAST)) == (Net, [False, True, True], True)
    assert all(one is other for one, other in zip(parameters, net.parameters(), strict=True))
    torch.testing.assert_close(net.state_dict(), twin.state_dict())


def test_it_pickles_compiles_loads_weights_and_takes_other_sizes():
    net, other = Net().eval(), Net().eval()
    again = pickle.loads(pickle.dumps(ll.apply(plan_of(net, WEIGHTS_AND_INPUT), net)))
    again.load_state_dict(other.state_dict())
    compiled, image = torch.compile(again, backend="eager", fullgraph=True), torch.rand(3, 4, 9, 7)
    assert compiled(image).is_contiguous(memory_format=LAST)
    torch.testing.assert_close(compiled(image), other(image))


def test_a_conversion_at_a_submodules_edge_is_a_hook_and_a_later_plan_replaces_it():
    net = Net().eval()
    plain, converting = plan_of(net, {}), plan_of(net, {"conv2d": "NHWC"})
    for plan, is_last in ((converting, True), (converting, True), (plain, False)):
        assert ll.apply(plan, net)(IMAGE).is_contiguous(memory_format=LAST) == is_last
        assert len(net.first._forward_hooks) == is_last


def test_weights_that_share_their_memory_go_on_sharing_it():
    net = nn.Sequential(nn.Linear(8, 8, bias=False), nn.Linear(8, 8, bias=False))
    net[1].weight = nn.Parameter(net[0].weight.data)
    ll.apply(ll.assign(ll.load(net, (IMAGE,)), changes={"p_0_weight": (1, 0), "p_1_weight": (1, 0)}), net)
    assert (net[0].weight.data_ptr(), net[0].weight.stride()) == (net[1].weight.data_ptr(), (1, 8))


def test_an_edit_of_the_code_is_refused_with_its_line_before_anything_changes():
    net = Net().eval()
    with pytest.raises(ll.LayoutLabError, match=r"(?s)Nothing was changed.*test_applying.py:\d+: add `\.clone"):
        ll.apply(plan_of(net, {**WEIGHTS_AND_INPUT, "relu": (0, 1, 2, 3)}), net)
    assert (net.first.weight.is_contiguous(), net._forward_pre_hooks) == (True, {})


@pytest.mark.parametrize(
    ("module", "cause"),
    [(Net(16), "another model.*has the shape"), (nn.Conv2d(4, 8, 3), "another model.*here Conv2d"), ("net", "takes a")],
)
def test_another_models_plan_is_refused(module, cause):
    with pytest.raises(ll.LayoutLabError, match=cause):
        ll.apply(plan_of(Net().eval(), WEIGHTS_AND_INPUT), module)


@pytest.mark.parametrize("dtype", [None, torch.bfloat16])
def test_a_training_step_is_verified_and_timed(dtype):
    net = Net().train(dtype is None)  # with dropout it runs in a child process
    with torch.autocast("cpu", dtype, enabled=dtype is not None):
        graph = ll.load(net, (IMAGE,), backward=True)
    best = ll.tune(graph, threads=1)
    trials = best.trials.set_index("candidate")
    assert trials.loc[["as written", "weights and input channels-last", "weights channels-last"], "seconds"].min() > 0
    assert all(each.grad is None for each in net.parameters())
    ll.apply(best, net)(IMAGE).sum().backward()


def test_the_verdict_gives_the_line_the_plain_code_and_what_safetensors_needs():
    net = Net().eval()
    pins = dict.fromkeys(("p_first_weight", "p_second_weight"), "channels_last")
    best = ll.tune(ll.load(net, (IMAGE,)), threads=1, seconds=60, pins=pins)
    text, trials = repr(best), best.trials.set_index("candidate")
    assert "keep your pins" in text.splitlines()[0]
    assert (trials.loc["as written", "speedup"], trials.loc["as written", "chosen"]) == (1, False)
    assert "`model.to(memory_format=torch.channels_last)`" in text
    model = net.to(memory_format=LAST)
    with pytest.raises(ValueError, match="contiguous"):
        save(model.state_dict())
    assert save(eval(text.partition("safetensors refuses")[2].split("`")[1], {"model": model}))
