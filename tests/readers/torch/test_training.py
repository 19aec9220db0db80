"""Tracing a training step."""

from itertools import groupby

import pytest
import torch
from helpers.portable import Calling
from torch import nn

import layoutlab as ll


class Head(nn.Module):
    def __init__(self):
        super().__init__()
        self.frozen, self.mix, self.out = nn.Linear(6, 6).requires_grad_(False), nn.Linear(6, 6), nn.Linear(5, 3)

    def forward(self, x):
        return self.out(self.mix(self.frozen(x)).transpose(1, 2))


def test_a_step_has_the_forward_names_and_a_gradient_for_each_learned_tensor():
    model, x = Head(), torch.rand(4, 5, 6, requires_grad=True)
    step, forward = ll.load(model, (x,), backward=True), ll.load(model, (x,))
    assert set(forward._typed.types) <= set(step._typed.types)
    assert step.inputs == ("x", "grad_linear_2")
    learned = ["p_mix_weight", "p_mix_bias", "p_out_weight", "p_out_bias", "x"]
    assert step.outputs == ("linear_2", *(f"grad_{name}" for name in learned))
    assert (x.grad, model.mix.weight.grad) == (None, None)
    passes = [node.is_backward for node in step._typed.nodes.values()]
    assert [is_backward for is_backward, _ in groupby(passes)] == [False, True]
    assert step._typed.nodes["linear_1_backward"].module == "mix"


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1), (1, 0, 2)])
def test_a_gradient_is_copied_where_autograd_copies_it(order):
    model, x = Head(), torch.rand(4, 5, 6)
    gradient = torch.empty_permuted((4, 6, 3), order).fill_(1)
    with torch.profiler.profile(record_shapes=True) as profile:
        model(x).backward(gradient)
    real = [4 * torch.Size(each.input_shapes[0]).numel() for each in profile.events() if each.name == "aten::clone"]
    plan = ll.assign(ll.load(model, (x,), backward=True), pins={"grad_linear_2": order})
    assert sorted(plan.copies["bytes"]) == sorted(real)


def test_a_step_keeps_named_sizes_and_leaves_out_what_needs_no_gradient():
    def loss(x):
        with torch.no_grad():
            scale = x.exp()
        return (x * scale).sum()

    shapes = {"inputs": ({0: torch.export.Dim("batch")},)}
    step = ll.load(Calling(loss), (torch.rand(3, 4, requires_grad=True),), dynamic_shapes=shapes, backward=True)
    assert str(step._typed.types[step.outputs[1]]) == "f32[batch, 4]"
    assert not any(name.startswith("exp_backward") for name in step._typed.nodes)


class Doubled(torch.autograd.Function):
    forward = staticmethod(lambda context, x: x * 2)
    backward = staticmethod(lambda context, gradient: gradient)


def test_what_a_step_cannot_hold_is_said():
    x = torch.rand(3, 4, requires_grad=True)
    assert "uses a custom autograd.Function" in str(ll.load(Calling(Doubled.apply), (x,), backward=True))
    with pytest.raises(ll.LayoutLabError, match="no backward pass"):
        ll.load(nn.ReLU(), (x.detach(),), backward=True)


def test_a_step_is_not_rewritten(tmp_path):
    plan = ll.assign(ll.load(nn.Linear(2, 2), (torch.rand(3, 2),), backward=True))
    with pytest.raises(ll.LayoutLabError, match="training step cannot be written"):
        ll.rewrite(plan, tmp_path / "step.pt2")
