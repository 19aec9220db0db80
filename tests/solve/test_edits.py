"""The edits that `optimal` makes in a PyTorch program, besides adding conversions. Each is written, and then run."""

import torch
from helpers.chains import observe
from helpers.portable import Calling
from torch import nn

import layoutlab as ll

TOKENS = torch.rand(2, 6, 8)


def fixed(module, example, path):
    """The best plan, and the bytes that the program written from it really copies."""
    plan = ll.assign(ll.load(module.eval(), (example,)), strategy="optimal")
    written = ll.rewrite(plan, path / "fixed.pt2")
    assert written.verified
    strides = plan.to_dict()["tensors"][plan.graph.inputs[0]]["strides"]
    fed = torch.empty_strided(example.shape, strides).copy_(example)
    return plan, sum(observe(torch.export.load(written.path), [fed]).copied.values())


def test_a_copy_that_serves_nothing_is_deleted(tmp_path):
    plan, copied = fixed(Calling(lambda x: x.mT.contiguous().sum(1) + x.clone().sum(2)), TOKENS, tmp_path)
    assert (set(plan.removed), plan.copy_bytes, copied) == ({"contiguous", "clone"}, 0, 0)


def test_a_copy_that_guards_a_write_or_an_output_stays(tmp_path):
    plan, copied = fixed(Calling(lambda x: (x.clone().add_(1).sum() + x.sum(), x.clone())), TOKENS, tmp_path)
    assert (plan.removed, plan.copy_bytes, copied) == ((), 2 * TOKENS.nbytes, 2 * TOKENS.nbytes)


def test_a_weight_is_stored_so_that_its_permute_is_free(tmp_path):
    class KernelLast(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_parameter("layer/kernel", nn.Parameter(torch.rand(3, 3, 4, 5)))

        def forward(self, x):
            return nn.functional.conv2d(x, self.get_parameter("layer/kernel").permute(3, 2, 0, 1))

    plan, copied = fixed(KernelLast(), torch.rand(1, 4, 6, 6), tmp_path)
    assert (list(plan.changes.values()), copied) == ([(3, 2, 0, 1)], 0)


def test_every_equal_block_gets_the_edit(tmp_path):
    blocks = [Calling(lambda layer, x: layer(x.mT.contiguous().relu().mT), nn.Linear(8, 8)) for _ in range(8)]
    plan, copied = fixed(nn.Sequential(*blocks), TOKENS, tmp_path)
    assert (len(plan.removed), plan.copy_bytes, copied) == (8, 0, 0)


def test_the_search_keeps_only_edits_that_gain_and_so_does_as_well_as_with_the_best_pin():
    graph = ll.load(ll.examples.path("layout_traps"))
    greedy, free = (ll.assign(graph, "torch", strategy) for strategy in ("propagate", "optimal"))
    pinned = ll.assign(graph, "torch", "optimal", {"x": "NHWC"})
    assert free._result.cost <= pinned._result.cost < greedy._result.cost
