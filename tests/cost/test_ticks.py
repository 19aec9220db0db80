"""The cost in measured time, on a stopwatch whose readings are known."""

from helpers.models import plan_of

from layoutlab.cost.model import Setting
from layoutlab.cost.time import TICKS, Time


class Readings:
    """A model of 2 seconds, in which a conversion takes a quarter of that, and feeding an input a tenth."""

    whole = 2.0

    def conversion(self, tensor, source, goal):
        return 0.5

    def feeding(self, tensor, order):
        return 0.2


def test_a_conversion_pays_its_time_and_the_penalty_and_only_an_input_pays_for_feeding():
    result = plan_of("g (float[2,3] x) => (float[2,3] y) { y = Relu(x) }", "onnx", "current")._result
    setting, cost = Setting(result.graph, result.target, {}), Time(Readings(), 7)
    assert cost.tensor(setting, "y").copy((0, 1), (1, 0)) == TICKS // 4 + 7
    assert [cost.tensor(setting, name).buffer((1, 0)) for name in "xy"] == [TICKS // 10, 0]
    assert cost.seconds(TICKS // 4) == 0.5
