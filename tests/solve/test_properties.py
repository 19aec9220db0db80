"""Seeded properties of the three strategies on random graphs."""

import random
from dataclasses import replace

import pytest
from helpers.models import assert_shapes_match_runs
from helpers.random_graphs import least_bytes, orders, random_graph, random_pins

import layoutlab as ll
from layoutlab.solve.dense import engine
from layoutlab.solve.dense.evaluate.checker import violations
from layoutlab.solve.dense.evaluate.scope import whole
from layoutlab.solve.dense.strategies import candidates, optimal

TARGETS = ["onnx", "nhwc"]
STRATEGIES = ["current", "propagate", "optimal"]


def faults(result, assignment=None):
    return list(
        violations(result.graph, result.target, result.pins, assignment or result.assignment, whole(result.graph))
    )


@pytest.mark.parametrize("target", TARGETS)
def test_optimal_equals_brute_force(target):
    compared = []
    for seed in range(120):
        graph = random_graph(seed, op_count=4 + seed % 3)
        pins = random_pins(graph, seed, seed % 3)
        if (least := least_bytes(graph, target, pins)) is not None:
            plan = ll.assign(ll.load(graph.proto()), target, "optimal", pins).to_dict()
            assert (plan["cost"], plan["lower_bound"], plan["optimal"]) == (least, least, True), seed
            assert plan["bound_covers"] == "all orders"
            compared.append(least)
    assert sum(least > 0 for least in compared) > 60


@pytest.mark.parametrize("target", TARGETS)
def test_every_plan_passes_the_checker_and_optimal_is_cheapest(target):
    wins = 0
    for seed in range(100):
        graph = random_graph(seed, op_count=25)
        loaded, pins = ll.load(graph.proto()), random_pins(graph, seed, seed % 4)
        plans = {strategy: ll.assign(loaded, target, strategy, pins) for strategy in STRATEGIES}
        for plan in plans.values():
            assert faults(plan._result) == []
            record = plan.to_dict()
            assert all(record["tensors"][name]["dim_order"] == list(order) for name, order in pins.items())
            assert all(copy["why"].count("\n") >= 2 for copy in record["copies"])
            assert all(name in plan.why(name) for name in graph.shapes)
        assert plans["optimal"].copy_bytes <= min(plans["propagate"].copy_bytes, plans["current"].copy_bytes), seed
        wins += plans["optimal"].copy_bytes < plans["propagate"].copy_bytes
    assert wins > 10


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_pinning_in_steps_equals_a_fresh_solve(strategy):
    for seed in range(30):
        graph, target = random_graph(seed, op_count=15), TARGETS[seed % 2]
        (a, first), (b, second) = random_pins(graph, seed, 2).items()
        plan = ll.assign(ll.load(graph.proto()), target, strategy)
        stepwise = [plan.pin(a, first).pin(b, second), plan.pin(b, second).pin(a, first[::-1]).pin(a, first)]
        optimal._cache.clear()
        fresh = ll.assign(ll.load(graph.proto()), target, strategy, {a: first, b: second})
        assert [other.to_dict() for other in stepwise] == [fresh.to_dict()] * 2
        assert fresh.pin(a, None).pin(b, None) == plan


def test_operand_pins_hold_or_are_refused():
    layout = 0
    for seed in range(150):
        rng, graph = random.Random(seed), random_graph(seed, op_count=8)
        loaded, pins = ll.load(graph.proto()), random_pins(graph, seed, seed % 2)
        for op in rng.sample(graph.ops, 2):
            pins[f"n_{op.result}", 0] = rng.choice(orders(len(graph.shapes[op.operands[0]])))
        try:
            plans = [ll.assign(loaded, TARGETS[seed % 2], strategy, pins) for strategy in STRATEGIES]
        except ll.LayoutLabError as error:
            assert "does not take that order" in str(error)  # noqa: PT017
            continue
        layout += 1
        assert all(faults(plan._result) == [] for plan in plans)
        assert plans[2].to_dict()["optimal"], seed
        assert plans[2].copy_bytes == min(plan.copy_bytes for plan in plans), seed
        assert all(copy["why"] for plan in plans for copy in plan.to_dict()["copies"])
    assert layout > 80


def test_the_checker_notices_a_spoiled_plan():
    graph = next(
        g for seed in range(99) if (g := random_graph(seed, 6)).ops[0].kind == "conv" and 1 not in g.shapes["x"]
    )
    result = ll.assign(ll.load(graph.proto()), "nhwc", "optimal", {"t1": tuple(range(len(graph.shapes["t1"])))})._result
    good, plain = result.assignment, tuple(range(len(graph.shapes["x"])))
    spoiled = {
        "does not take": replace(good, reads={**good.reads, ("n_t0", 0): plain}),
        "boundary": replace(good, written={**good.written, "x": plain[::-1]}),
        "pin on 't1'": replace(good, layouts={**good.layouts, "t1": good.layouts["t1"][::-1]}),
        "no valid order": replace(good, layouts={**good.layouts, "t0": (0, 0)}),
    }
    for expected, assignment in spoiled.items():
        assert any(expected in fault for fault in faults(result, assignment)), expected


def test_a_proof_over_candidate_orders_only_says_so(monkeypatch):
    monkeypatch.setattr(candidates, "MOST_FOR_FULL_PROOF", 0)
    monkeypatch.setattr(optimal, "_cache", {})
    restricted = 0
    for seed in range(30):
        graph = ll.load(random_graph(seed, op_count=20).proto())
        plan = ll.assign(graph, "nhwc", "optimal")
        assert plan.copy_bytes <= ll.assign(graph, "nhwc", "propagate").copy_bytes
        if plan.to_dict()["bound_covers"] == "candidate orders":
            restricted += 1
            assert "among the orders that spread" in repr(plan)
    assert restricted > 20


def test_out_of_time_gives_a_valid_plan_and_a_true_bound(monkeypatch):
    graph, twin = (ll.load(random_graph(3, op_count=400).proto()) for _ in range(2))
    least = ll.assign(twin, "nhwc", "optimal").copy_bytes
    monkeypatch.setattr(optimal, "_cache", {})
    monkeypatch.setattr(engine, "TIME_LIMIT", 0)
    plan = ll.assign(graph, "nhwc", "optimal")
    assert plan.to_dict()["lower_bound"] < least <= plan.copy_bytes <= ll.assign(graph, "nhwc", "propagate").copy_bytes
    assert not plan.to_dict()["optimal"]
    assert "best found in the time allowed" in repr(plan)


def test_the_random_graphs_are_real_models():
    for seed in range(20):
        assert_shapes_match_runs(random_graph(seed, op_count=12).proto())


@pytest.mark.parametrize("target", ["onednn", "xla-tpu"])
def test_with_blocks_and_tiles_optimal_is_cheapest_and_every_copy_has_a_reason(target):
    padded = 0
    for seed in range(40):
        graph = random_graph(seed, op_count=10)
        loaded, pins = ll.load(graph.proto()), random_pins(graph, seed, seed % 3)
        plans = [ll.assign(loaded, target, strategy, pins).to_dict() for strategy in STRATEGIES]
        assert plans[2]["lower_bound"] <= plans[2]["cost"] == min(plan["cost"] for plan in plans), seed
        assert all(copy["why"] for plan in plans for copy in plan["copies"])
        padded += plans[2]["padding_bytes"] > 0
    assert padded > 15


def test_a_transpose_that_puts_the_blocks_on_another_axis_is_a_copy():
    b = ll.Builder()
    turned = b.transpose(b.input("x", (1, 16, 16, 4)), (0, 2, 1, 3)).named("turned")
    plan = ll.assign(b.graph(turned), "onednn", "current", {"x": "aBcd8b", "turned": "acBd8b"})
    assert plan.copy_bytes == 4096
