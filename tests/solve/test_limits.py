"""What is remembered for a graph, and what happens when time runs out."""

import multiprocessing
import random

import highspy
import pytest
from helpers.models import model
from helpers.random_graphs import random_graph

import layoutlab as ll
from layoutlab.graph.memo import MOST_REMEMBERED
from layoutlab.solve import lp
from layoutlab.solve.dense import engine
from layoutlab.solve.dense.strategies import optimal


@pytest.fixture
def graph(monkeypatch):
    monkeypatch.setattr(optimal, "_cache", {})
    return ll.load(random_graph(3, op_count=60).proto())


def test_a_target_read_twice_is_solved_once_and_a_changed_one_again(graph, tmp_path):
    file = tmp_path / "own.toml"
    file.write_text('format = 1\nextends = "nhwc"')
    first, second = (ll.assign(graph, file)._result for _ in range(2))
    assert first.network is second.network
    assert first.request == second.request
    assert len({first.request, second.request}) == 1
    file.write_text('format = 1\nextends = "onnx"')
    assert ll.assign(graph, file).copy_bytes == ll.assign(graph, "onnx", "optimal").copy_bytes != first.copy_bytes


def test_only_so_many_plans_are_kept(graph, tmp_path):
    for number in range(MOST_REMEMBERED + 3):
        (tmp_path / "own.toml").write_text(f'format = 1\nextends = "nhwc"\nname = "v{number}"')
        ll.assign(graph, tmp_path / "own.toml", "current")
    assert max(kept.cache_info().currsize for kept in graph._typed.memo.values()) == MOST_REMEMBERED


def test_a_plan_that_ran_out_of_time_is_not_remembered(graph, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(engine, "TIME_LIMIT", 0)
        assert not ll.assign(graph, "nhwc").to_dict()["optimal"]
    assert ll.assign(graph, "nhwc").to_dict()["optimal"]


def test_the_limit_covers_the_solve_without_pins_and_the_one_with(graph, monkeypatch):
    """The clock is faked, so that every run of HiGHS takes all the time that it is given."""
    clock, run = [0.0], highspy.Highs.run

    def slow(highs):
        clock[0] += highs.getOptions().time_limit
        return run(highs)

    monkeypatch.setattr(highspy.Highs, "run", slow)
    for module in (engine, optimal, lp):
        monkeypatch.setattr(module, "monotonic", lambda: clock[0])
    plan = ll.assign(graph, "nhwc", pins={"x": list(range(len(graph._typed.shapes["x"])))[::-1]})
    assert clock[0] == engine.TIME_LIMIT
    assert "best found in the time allowed" in repr(plan)


def least_of_tangle(seed):
    """The optimum of a graph whose relaxation is fractional, so that HiGHS branches, which it does on threads."""
    rng = random.Random(seed)
    nodes = [
        f"a{i} = Transpose<perm={rng.sample(range(3), 3)}>(t{rng.randrange(i)}) "
        f"t{i} = Sum(a{i}, t{rng.randrange(i)}, t{i - 1})"
        for i in range(1, 7)
    ]
    graph = ll.load(model(f"g (float[4,4,4] t0) => (float[] t6) {{ {' '.join(nodes)} }}"))
    return ll.assign(graph, strategy="optimal").copy_bytes


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_solves_after_its_parent_has():
    least_of_tangle(100)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(least_of_tangle, (0,)).get(120) == least_of_tangle(0)


def test_a_long_chain_with_many_orders_needs_no_linear_program(monkeypatch):
    monkeypatch.delattr(lp.LinearProgram, "minimise")
    rng = random.Random(0)
    nodes = [f"a{i} = Transpose<perm={rng.sample(range(4), 4)}>(t{i}) t{i + 1} = Softmax(a{i})" for i in range(150)]
    graph = ll.load(model(f"g (float[2,3,4,5] t0) => (float[] t150) {{ {' '.join(nodes)} }}"))
    plan = ll.assign(graph, strategy="optimal").to_dict()
    assert (plan["cost"], plan["optimal"]) == (4 * 2 * 3 * 4 * 5, True)
