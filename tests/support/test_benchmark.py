"""Races, on a clock that the runs themselves advance."""

import random

import pytest
from scipy.stats import quantile_test

from layoutlab.support.benchmark import Benchmark, interleave
from layoutlab.support.progress import listening


class Machine:
    def __init__(self):
        self.now, self.log = 0.0, []

    def run(self, name, cost):
        def advance():
            self.log.append(name)
            self.now += cost()

        return advance

    def interleave(self, costs, seconds, **options):
        runs = {name: self.run(name, cost) for name, cost in costs.items()}
        return interleave(runs, seconds, clock=lambda: self.now, **options)


def test_runs_take_turns_within_the_budget_and_warm_up_untimed():
    machine, first = Machine(), iter([30.0])
    found = machine.interleave({"a": lambda: next(first, 1.0), "b": lambda: 2.0}, 66)
    assert found.times == {"a": (1.0,) * 10, "b": (2.0,) * 10}
    assert machine.now <= 66
    assert {tuple(machine.log[i : i + 2]) for i in range(0, 24, 2)} == {("a", "b"), ("b", "a")}
    assert (found.seconds("b"), found.spread("b")) == (2.0, 0.0)
    assert str(found.speedup("a", over="b")) == "2.00 times as fast (2.00 to 2.00)"
    assert found.speedup("b", over="a").is_slower


def test_a_slow_spell_drops_out_of_the_ratio():
    machine = Machine()

    def load():
        return 1 + (len(machine.log) - 1) // 2 % 5

    found = machine.interleave({"a": load, "b": lambda: 1.1 * load()}, 300)
    assert found.spread("a") > 1
    assert found.speedup("a", over="b") == pytest.approx((1.1, 1.1, 1.1))


def test_equal_runs_seldom_differ():
    noise = random.Random(1)
    costs = dict.fromkeys("ab", lambda: noise.lognormvariate(0, 0.2))
    found = [Machine().interleave(costs, 60).speedup("a", over="b") for _ in range(200)]
    assert sum(each.is_faster or each.is_slower for each in found) <= 15


@pytest.mark.parametrize("count", [6, 7, 9, 20, 101, 1000])
def test_the_interval_is_scipys(count):
    noise = random.Random(count)
    ratios = tuple(noise.uniform(1, 2) for _ in range(count))
    found = Benchmark({"old": ratios, "new": (1.0,) * count}, {}).speedup("new", over="old")
    assert (found.low, found.high) == tuple(quantile_test(ratios).confidence_interval(0.95))


def test_too_few_rounds_decide_nothing():
    found = Machine().interleave({"a": lambda: 1.0, "b": lambda: 9.0}, 0, least_rounds=1)
    assert not found.speedup("a", over="b").is_faster
    assert found.spread("a") is None


def test_a_run_that_raises_leaves_the_race():
    found = Machine().interleave({"a": lambda: 1.0, "b": lambda: 1 / 0}, 10)
    assert list(found.times) == ["a"]
    assert isinstance(found.failures["b"], ZeroDivisionError)


def test_a_reset_is_not_timed():
    machine = Machine()
    run = machine.run("run", lambda: 1.0)
    run.reset = machine.run("reset", lambda: 5.0)
    assert interleave({"a": run}, 0, clock=lambda: machine.now).times["a"] == (1.0,) * 6
    assert machine.log == ["reset", "run"] * 8


def test_a_listener_can_stop_it():
    def stop(stage):
        raise InterruptedError

    with listening(stop), pytest.raises(InterruptedError):
        Machine().interleave({"a": lambda: 1.0}, 10)
