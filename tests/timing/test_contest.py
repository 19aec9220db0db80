"""Who wins a race, on a clock that only the runs move."""

from random import Random

import pytest

from layoutlab.support.errors import MeasureError
from layoutlab.timing.tuning.budget import Budget
from layoutlab.timing.tuning.contest import NO_TIME, Entry, hold_contest


class Machine:
    """Each run is off by up to `noise`, and the machine gets slower by `drift` a second."""

    def __init__(self, noise=0.01, drift=0.0, seed=0):
        self.now, self.noise, self.drift, self.rng = 0.0, noise, drift, Random(seed)

    def entry(self, name, seconds, edits=1):
        def run():
            self.now += seconds * (1 + self.drift * self.now) * (1 + self.rng.uniform(-self.noise, self.noise))

        return Entry(name, edits, lambda: run)

    def contest(self, *rivals, seconds=100):
        return hold_contest([self.entry("written", 0.1, 0), *rivals], Budget(seconds, lambda: self.now))


def test_the_fastest_wins_with_its_true_speed_inside_the_spread():
    machine = Machine()
    contest = machine.contest(machine.entry("slow", 0.2), machine.entry("fast", 0.05), machine.entry("fair", 0.08))
    speedup = contest.standings["fast"].speedup
    assert contest.winner == "fast"
    assert 1.95 < speedup.low <= 2 <= speedup.high < 2.05


def test_noise_alone_wins_at_most_one_contest_in_twenty():
    machines = [Machine(noise=0.1, seed=seed) for seed in range(200)]
    contests = [each.contest(*(each.entry(f"twin {number}", 0.1) for number in range(6))) for each in machines]
    assert sum(contest.winner != "written" for contest in contests) <= 10


def test_of_equals_the_fewest_edits_win():
    machine = Machine(noise=0.001)
    assert machine.contest(machine.entry("many", 0.0497, 53), machine.entry("one", 0.05)).winner == "one"


def test_times_from_different_races_agree_though_the_machine_drifts():
    machine = Machine(drift=0.1)
    standings = machine.contest(machine.entry("fast", 0.05), machine.entry("fair", 0.06)).standings
    assert standings["fair"].runs < standings["fast"].runs
    assert standings["fair"].seconds / standings["fast"].seconds == pytest.approx(1.2, rel=0.05)


def test_a_candidate_that_fails_is_a_row_with_its_reason():
    def refuse():
        raise MeasureError("its results differ")

    machine = Machine()
    contest = machine.contest(Entry("wrong", 1, refuse), Entry("raising", 1, lambda: lambda: 1 / 0))
    assert contest.winner == "written"
    assert contest.failures == {"wrong": "its results differ", "raising": "it raises: division by zero"}


@pytest.mark.parametrize("seconds", [0.5, 3, 8])
def test_the_budget_holds(seconds):
    machine = Machine()
    contest = machine.contest(*(machine.entry(f"rival {number}", 0.09) for number in range(20)), seconds=seconds)
    assert machine.now <= seconds
    assert contest.failures["rival 19"] == NO_TIME
