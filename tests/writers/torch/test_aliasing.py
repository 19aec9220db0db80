"""Rewrites of random programs with views, writes in place and buffers, against the modules that they came from."""

import os
from random import Random

import pytest
import torch
from helpers.aliasing import Aliasing, seen_by_a_caller
from helpers.chains import observe

import layoutlab as ll

SEEDS = range(int(os.environ.get("LAYOUTLAB_SEEDS", "8")))
ORDERS = [(0, 1, 2, 3), (0, 2, 3, 1), (0, 2, 3, 1), (0, 3, 1, 2), (1, 0, 3, 2)]


def plans(graph, rng):
    yield ll.assign(graph, strategy="optimal")
    yield ll.assign(graph, strategy="propagate", pins={"x": "channels_last"})
    images = [name for name, shape in ll.assign(graph).tensors["shape"].items() if len(shape) == 4]
    for strategy in ("current", "optimal"):
        yield ll.assign(graph, strategy=strategy, pins={name: rng.choice(ORDERS) for name in rng.sample(images, 2)})


def check_rewrite(model, plan, path):
    """The rewrite's own check is off, so that only the plan stands between it and a wrong result."""
    record = plan.to_dict()
    if record["problems"]:
        with pytest.raises(ll.LayoutLabError, match="Nothing was written"):
            ll.rewrite(plan, path, verify=False)
        return

    def as_planned(place, tensor):
        strides = record["tensors"][plan.graph.inputs[place]]["strides"]
        return torch.empty_strided(tensor.shape, strides).copy_(tensor)

    written = torch.export.load(ll.rewrite(plan, path, verify=False).path)
    got = seen_by_a_caller(written.module(check_guards=False), model.calls, as_planned)
    torch.testing.assert_close(got, seen_by_a_caller(model.twin(), model.calls), rtol=1e-3, atol=1e-3)
    planned = record["copies"] + record["weight_copies"]
    copies = [copy for copy in planned if copy["kind"] == "inserted" or not copy["at"].startswith("copy_")]
    run = observe(written, [as_planned(*pair) for pair in enumerate(model.calls[0])])
    assert sum(run.copied.values()) == sum(copy["bytes"] for copy in copies)  # a `copy_` is no clone to the profiler


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rewrite_leaves_a_caller_the_same_results_inputs_and_state(seed, tmp_path):
    model = Aliasing(seed)
    graph = ll.load(model.twin(), tuple(each.clone() for each in model.calls[0]))
    for number, plan in enumerate(plans(graph, Random(seed))):
        assert plan.pins or plan.to_dict()["problems"] == []
        check_rewrite(model, plan, tmp_path / f"{number}.pt2")
