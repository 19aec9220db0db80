"""A plan under pins is derived incrementally from another, and must equal one that is solved from scratch."""

import random

import pytest
from helpers.edits import random_edits
from helpers.large import residual_network, shared_input_network, transformer
from helpers.random_graphs import random_graph

import layoutlab as ll
from layoutlab.plan import copies
from layoutlab.plan.delta import delta
from layoutlab.solve.dense import engine
from layoutlab.solve.dense.evaluate.checker import violations
from layoutlab.solve.dense.evaluate.scope import whole
from layoutlab.solve.dense.incremental import plan as incremental_plan
from layoutlab.solve.dense.incremental import propagation, trees
from layoutlab.solve.dense.strategies import optimal
from layoutlab.solve.dense.strategies.propagate import solve_propagate

STRATEGIES = ["current", "propagate", "optimal"]
LARGE = [residual_network, shared_input_network, transformer]


def solved_from_scratch(plan, monkeypatch):
    """The plan, evaluated from scratch. Equally cheap optima may differ, so its own choices are kept."""
    result = plan._result
    with monkeypatch.context() as patch:
        patch.setattr(engine, "solve_optimal", lambda *_: result.optimum)
        return ll.Plan(engine.solve_network(result.network, result.request))


def models(target):
    yield ll.examples.path("transformer_tpu_fused" if target == "hlo" else "convnext_tiny")
    yield from (make(60) for make in LARGE)
    yield from (random_graph(seed, op_count=14).proto() for seed in range(10))


@pytest.mark.parametrize("target", ["onnx", "nhwc", "onednn", "xla-tpu", "hlo"])
def test_after_each_random_edit_the_plan_equals_one_solved_from_scratch(target, monkeypatch):
    monkeypatch.setattr(optimal, "LEAST_FOR_WARM_START", 3)
    for seed, model in enumerate(models(target)):
        graph = ll.load(model)
        monkeypatch.setattr(copies, "_COPIES_PER_SEARCH", 16 * (seed % 2))
        for strategy in STRATEGIES:
            for plan in random_edits(ll.assign(graph, target, strategy), random.Random(seed), 6 if seed else 2):
                result = plan._result
                assert not list(
                    violations(result.graph, result.target, result.pins, result.assignment, whole(result.graph))
                )
                assert plan.to_dict() == solved_from_scratch(plan, monkeypatch).to_dict(), (seed, plan.pins)
            cold = engine.solve_network(result.network, result.request)
            if result.bound.over_all_orders and cold.bound.over_all_orders:
                assert (result.cost, result.bound) == (cold.cost, cold.bound), seed


def test_a_reused_tree_has_the_options_that_running_it_gives(monkeypatch):
    reused = 0
    for seed in range(50):
        rng = random.Random(seed)
        near = rng.choice([1, 3, 8, 20])
        for module in (trees, propagation):
            monkeypatch.setattr(module, "NEAR", near)
        monkeypatch.setattr(propagation, "_FIRST_STEPS", rng.choice([0, 1, 2, 8]))
        model = LARGE[seed % 3](100) if seed % 2 else random_graph(seed, op_count=30).proto()
        start = ll.assign(ll.load(model), rng.choice(["onnx", "onnx", "nhwc", "onednn"]), "propagate")
        for plan in (plan for _ in range(4) for plan in random_edits(start, rng, 4)):
            result = plan._result
            solution, record = solve_propagate(result.network)
            assert (list(result.solution), dict(result.record.spread_from)) == (solution, record.spread_from), seed
            reused += bool(plan.pins) and result.record._own is None
    assert reused > 100


@pytest.mark.parametrize("make", LARGE)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_series_of_edits_ends_in_the_plan_of_a_cold_solve(make, strategy):
    for seed, target in enumerate(["onnx", "nhwc"]):
        *_, plan = random_edits(ll.assign(ll.load(make(250)), target, strategy), random.Random(seed), 20)
        optimal._cache.clear()
        cold = ll.assign(ll.load(make(250)), target, strategy, plan.pins)
        assert plan.pins
        assert plan.to_dict() == cold.to_dict()
        assert plan.copies.equals(cold.copies)


@pytest.mark.parametrize("target", ["onnx", "nhwc", "xla-tpu"])
def test_a_delta_has_all_that_an_edit_changed(target):
    for seed, strategy in enumerate(STRATEGIES):
        before = ll.assign(ll.load(transformer(100)), target, strategy)
        for after in random_edits(before, random.Random(seed), 10):
            change, old, new = delta(before._result, after._result), before.to_dict(), after.to_dict()
            rows = new["tensors"].items()
            for column in ("dim_order", "tiles", "padded_bytes"):
                assert {name for name, row in rows if row[column] != old["tensors"][name][column]} <= change.tensors
            assert {*before._result.copies} - {*change.removed} | {*change.added} == {*after._result.copies}
            before = after


@pytest.mark.parametrize("make", LARGE)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_small_edit_looks_at_as_many_tensors_in_a_large_graph_as_in_a_small_one(make, strategy, monkeypatch):
    scopes = []
    monkeypatch.setattr(incremental_plan, "check", lambda _, scope: scopes.append(len(scope.tensors)))
    for nodes in (100, 500):
        plan = ll.assign(ll.load(make(nodes)), "onnx", strategy)
        plan.pin("gate_2", list(range(len(plan.tensors["shape"]["gate_2"])))[::-1])
    assert 0 < scopes[0] == scopes[1] < 12


def test_plans_of_other_strategies_or_graphs_have_no_delta():
    graph = ll.load(residual_network(20))
    plan = ll.assign(graph, "nhwc", "optimal")._result
    assert delta(plan, ll.assign(graph, "nhwc", "propagate")._result) is None
    assert delta(plan, ll.assign(ll.load(residual_network(20)), "nhwc", "optimal")._result) is None
