"""What `verified` means for a PyTorch program. The writer is broken on purpose, and the comparison must notice."""

from contextlib import ExitStack

import numpy as np
import pytest
import torch
from helpers.portable import Calling
from torch import nn

import layoutlab as ll
from layoutlab.runtimes.runtime import Settings
from layoutlab.runtimes.sessions import InputSet
from layoutlab.runtimes.torch_eager import rewriting
from layoutlab.runtimes.torch_eager.inputs import random_inputs
from layoutlab.runtimes.torch_eager.preparing import MODULE, EagerPlans
from layoutlab.timing.tolerance import is_state_rounding
from layoutlab.timing.verifying import Verifier

aten = torch.ops.aten


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr("layoutlab.timing.runs._SECONDS_ALONE", 0)


def broken(monkeypatch, change):
    def apply_plan(result, exported):
        change(exported)
        exported.graph_module.recompile()

    monkeypatch.setattr(rewriting, "apply_plan", apply_plan)


def replacing(old, new):
    def change(exported):
        (node,) = exported.graph.find_nodes(op="call_function", target=old)
        node.target = new

    return change


def test_a_frozen_layer_that_would_train_is_noticed(tmp_path, monkeypatch):
    net = Calling(lambda a, b, x: b(a(x).detach()), nn.Linear(3, 4), nn.Linear(4, 2))
    plan = ll.assign(ll.load(net, (torch.rand(2, 3),)))
    assert "results, inputs, state and gradients" in repr(ll.rewrite(plan, tmp_path / "m.pt2"))
    broken(monkeypatch, replacing(aten.detach.default, aten.alias.default))
    with pytest.raises(ll.LayoutLabError, match="gets a gradient, though it is frozen"):
        ll.rewrite(plan, tmp_path / "m.pt2")


def test_state_that_is_no_longer_written_is_noticed(tmp_path, monkeypatch):
    class Counting(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("seen", torch.zeros(2, 3))

        def forward(self, x):
            self.seen.add_(x)
            return x.t().contiguous()

    broken(monkeypatch, replacing(aten.add_.Tensor, aten.add.Tensor))
    with pytest.raises(ll.LayoutLabError, match="the state 'seen' afterwards is changed in only one"):
        ll.rewrite(ll.assign(ll.load(Counting(), (torch.rand(2, 3),))), tmp_path / "m.pt2")


def test_a_lost_guard_is_noticed(tmp_path, monkeypatch):
    net = Calling(lambda x: x.t().contiguous() * (2 if x.shape[0] % 2 == 0 else 3))
    exported = torch.export.export(net, (torch.rand(8, 3),), dynamic_shapes=(({0: torch.export.Dim.AUTO},),))
    plan = ll.assign(ll.load(exported))
    assert "refuses the sizes that the original refuses" in repr(ll.rewrite(plan, tmp_path / "m.pt2"))
    broken(monkeypatch, lambda program: program._guards_code.clear())
    with pytest.raises(ll.LayoutLabError, match="takes random inputs of other sizes that the original refuses"):
        ll.rewrite(plan, tmp_path / "m.pt2")


def test_results_that_are_all_empty_prove_nothing(tmp_path):
    plan = ll.assign(ll.load(Calling(lambda x: x[x > 100]), (torch.rand(4, 3),)))
    written = ll.rewrite(plan, tmp_path / "m.pt2")
    assert (written.verified, "prove nothing" in written.notes[0]) == (False, True)
    assert ll.rewrite(plan, tmp_path / "m.pt2", feeds={plan.graph.inputs[0]: torch.full((4, 3), 200.0)}).verified


def test_a_module_without_weights_is_not_written(tmp_path):
    with torch.device("meta"):
        plan = ll.assign(ll.load(nn.Linear(3, 4), (torch.empty(2, 3),)))
    with pytest.raises(ll.LayoutLabError, match="is on the meta device"):
        ll.rewrite(plan, tmp_path / "m.pt2", verify=False)
    assert list(tmp_path.iterdir()) == []


def test_inputs_go_to_the_device_of_the_traced_ones():
    with torch._subclasses.FakeTensorMode(allow_non_fake_inputs=True):
        declared = {"x": torch.empty(2, 3, device="cuda")}
        assert random_inputs(declared, {}, 0)["x"].device.type == "cuda"


@pytest.mark.parametrize(("factor", "agrees"), [(1, True), (1.25, False)])
def test_bfloat16_may_round_otherwise_but_may_not_be_less_accurate(factor, agrees):
    def summing(terms, factor):
        net = Calling(lambda x: sum(x[index] for index in terms) * factor)
        result = ll.assign(ll.load(net, (x,)))._result
        return EagerPlans(result.graph, Settings()).executable(result, MODULE)

    x = torch.randn(64, 500, generator=torch.Generator().manual_seed(0)).bfloat16()
    first, second = summing(range(64), 1), summing(range(63, -1, -1), factor)
    with ExitStack() as sessions:
        session = sessions.enter_context(second.start())
        assert not torch.allclose(sessions.enter_context(first.start())(), session(), rtol=0.01, atol=0.03)
        verdict = Verifier([first], [InputSet("x", [first.inputs.values])], sessions).verify(session, "it")
    assert (verdict.mismatch is None, verdict.obstacle) == (agrees, None)


def test_a_backward_pass_of_the_modules_own_that_export_loses_is_noticed(tmp_path):
    class StraightThrough(torch.autograd.Function):
        forward = staticmethod(lambda context, x: x.round())
        backward = staticmethod(lambda context, gradient: gradient)

    net = Calling(lambda linear, x: StraightThrough.apply(linear(x)).t().contiguous(), nn.Linear(3, 4))
    with pytest.raises(ll.LayoutLabError, match=r"gradient.*torch\.export"):
        ll.rewrite(ll.assign(ll.load(net, (torch.rand(2, 3),))), tmp_path / "m.pt2")


def test_a_running_mean_that_is_zero_in_theory_may_be_any_rounding_but_no_more():
    state = {"mean": np.float32([1e-9, -2e-9]), "variance": np.float32([1, 1])}
    assert is_state_rounding("mean", state, np.float32([-3e-9, 0]), {})
    assert not is_state_rounding("mean", state, np.float32([1e-4, 0]), {})
