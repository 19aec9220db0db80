"""What a request keeps when its target changes, and when a result may call itself optimal."""

import torch
from helpers.portable import Calling

import layoutlab as ll
from layoutlab.backends.delegates.options import LoweringOptions
from layoutlab.backends.registry import find_target
from layoutlab.plan.edits import Edits
from layoutlab.plan.request import Request


def test_options_and_edits_hold_only_on_the_target_that_they_were_given_for():
    first, second, pins = find_target("xnnpack"), find_target("torch"), {"x": (0, 2, 3, 1)}
    request = Request(first, "current", pins, reorder_dense_rows=True, options=LoweringOptions(("any",)))
    request = request.with_edits(Edits(removed=frozenset(["clone"])))
    assert request.with_target(first) == request
    assert request.with_target(second) == Request(second, "optimal", pins)


def test_a_plan_that_would_fail_is_not_optimal_although_it_copies_nothing():
    graph = ll.load(Calling(lambda x: x.view(-1)), (torch.rand(2, 3, 4, 5),))
    working, failing = (ll.assign(graph, "torch", "current", pins)._result for pins in ({}, {graph.inputs[0]: "NHWC"}))
    assert (working.cost, working.fails, working.is_optimal) == (0, False, True)
    assert (failing.cost, failing.fails, failing.is_optimal) == (0, True, False)
