"""Which candidate is chosen, on a clock that only the runs move."""

from random import Random

import pytest

from layoutlab.runtimes.budget import NO_TIME, Budget
from layoutlab.runtimes.sessions import AS_PINNED, AS_WRITTEN
from layoutlab.support.errors import MeasureError
from layoutlab.timing.selection import Option, select_fastest
from layoutlab.timing.tuning.pinned import over_unpinned


class Machine:
    """Each run is off by up to `noise`, and the machine gets slower by `drift` a second."""

    def __init__(self, noise=0.01, drift=0.0, seed=0):
        self.now, self.noise, self.drift, self.rng = 0.0, noise, drift, Random(seed)

    def option(self, name, seconds, edits=1, baseline="written"):
        def run():
            self.now += seconds * (1 + self.drift * self.now) * (1 + self.rng.uniform(-self.noise, self.noise))

        return Option(name, edits, lambda: run, baseline)

    def selection(self, *others, seconds=100):
        return select_fastest([self.option("written", 0.1, 0), *others], Budget(seconds, lambda: self.now))


def test_the_fastest_wins_with_its_true_speed_inside_the_spread():
    machine = Machine()
    selection = machine.selection(
        machine.option("slow", 0.2), machine.option("fast", 0.05), machine.option("fair", 0.08)
    )
    speedup = selection.standings["fast"].speedup
    assert selection.winner == "fast"
    assert 1.95 < speedup.low <= 2 <= speedup.high < 2.05


def test_noise_alone_wins_at_most_one_selection_in_twenty():
    machines = [Machine(noise=0.1, seed=seed) for seed in range(200)]
    selections = [each.selection(*(each.option(f"twin {number}", 0.1) for number in range(6))) for each in machines]
    assert sum(selection.winner != "written" for selection in selections) <= 10


def test_of_equals_the_fewest_edits_win():
    machine = Machine(noise=0.001)
    assert machine.selection(machine.option("many", 0.0497, 53), machine.option("one", 0.05)).winner == "one"


def test_times_from_different_benchmarks_agree_though_the_machine_drifts():
    machine = Machine(drift=0.1)
    standings = machine.selection(machine.option("fast", 0.05), machine.option("fair", 0.06)).standings
    assert standings["fair"].runs < standings["fast"].runs
    assert standings["fair"].seconds / standings["fast"].seconds == pytest.approx(1.2, rel=0.05)


def test_a_candidate_that_fails_is_a_row_with_its_reason():
    def refuse():
        raise MeasureError("its results differ")

    machine = Machine()
    selection = machine.selection(
        Option("wrong", 1, refuse, "written"), Option("raising", 1, lambda: lambda: 1 / 0, "written")
    )
    assert selection.winner == "written"
    assert selection.failures == {"wrong": "its results differ", "raising": "it raises: division by zero"}


@pytest.mark.parametrize("seconds", [0.5, 3, 8])
def test_the_budget_holds(seconds):
    machine = Machine()
    selection = machine.selection(*(machine.option(f"other {number}", 0.09) for number in range(20)), seconds=seconds)
    assert machine.now <= seconds
    assert selection.failures["other 19"] == NO_TIME


def test_an_export_gains_nothing_from_being_cheaper_to_call():
    machine = Machine()
    exported, edited = (machine.option(name, 0.08, baseline="exported") for name in ("exported", "edited"))
    selection = machine.selection(exported, edited)
    assert (selection.winner, selection.standings["edited"].baseline) == ("written", "exported")


def test_if_the_model_as_written_fails_the_fastest_that_runs_wins():
    machine = Machine()
    options = [
        Option("written", 0, lambda: lambda: 1 / 0, "written"),
        machine.option("a", 0.1),
        machine.option("b", 0.05),
    ]
    selection = select_fastest(options, Budget(100, lambda: machine.now))
    assert (selection.baseline, selection.winner, list(selection.failures)) == ("a", "b", ["written"])


def test_under_pins_the_model_as_written_cannot_win_and_is_the_baseline():
    machine = Machine(noise=0.001)
    times = {AS_PINNED: 0.4, AS_WRITTEN: 0.1, "better": 0.2}
    options = [machine.option(name, each, baseline=AS_PINNED) for name, each in times.items()]
    options[1] = options[1]._replace(may_win=False)
    selection = over_unpinned(select_fastest(options, Budget(100, lambda: machine.now)))
    ratios = {name: each.speedup.ratio for name, each in selection.standings.items()}
    assert (selection.winner, selection.baseline) == ("better", AS_WRITTEN)
    assert ratios == pytest.approx({AS_PINNED: 0.25, AS_WRITTEN: 1, "better": 0.5}, rel=0.01)
