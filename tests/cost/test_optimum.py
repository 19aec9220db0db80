"""`optimal` against brute force, under each kind of price."""

from dataclasses import dataclass

import pytest
from helpers.exhaustive import Blocked, Drawn, Tiled, drawn, graphs_without_ones, least_cost
from helpers.random_graphs import random_pins

import layoutlab as ll
from layoutlab.backends.registry import solve
from layoutlab.cost.model import CostModel
from layoutlab.solve.dense.strategies import optimal

BLOCKED = """
format = 1
extends = "nhwc"
block_size = 2

[[kernel]]
families = ["convolution"]
operands = "batch filters channel depth spatial"
results = "batch channel spatial"
blocks = ["channel"]

[[kernel]]
families = ["elementwise"]
order = "any"
keeps_blocks = true
"""


@pytest.fixture(autouse=True, params=["linear program", "elimination"])
def solver(request, monkeypatch):
    if request.param == "elimination":
        monkeypatch.setattr(optimal, "LEAST_FOR_WARM_START", 1)
        monkeypatch.setattr(optimal, "LEAST_OPTIONS_TO_ELIMINATE", 0)


@dataclass(frozen=True)
class DrawnPrice:
    name: str
    is_weight: bool = False

    def copy(self, source, goal):
        return drawn("copy", self.name, source, goal)

    def buffer(self, order):
        return 0 if self.is_weight else drawn("buffer", self.name, order)

    def of(self, orders):
        return drawn("kernel", self.name, *filter(None, orders))


@dataclass(frozen=True)
class DrawnPrices(CostModel):
    def tensor(self, setting, name):
        return DrawnPrice(name, setting.graph.types[name].constant)

    def kernel(self, setting, node):
        return DrawnPrice(node.results[0])


def test_under_random_prices_of_copies_kernels_and_buffers():
    wins = 0
    for seed, graph in graphs_without_ones(40, op_count=4):
        pins = random_pins(graph, seed, seed % 3)
        in_bytes = ll.assign(ll.load(graph.proto()), "nhwc", "optimal", pins)._result
        best = solve(in_bytes.graph, in_bytes.request, DrawnPrices())
        least = least_cost(graph, Drawn(graph), pins)
        assert (best.cost, best.bound.cost, best.bound.over_all_orders) == (least, least, True), seed
        spread = solve(in_bytes.graph, in_bytes.request.with_strategy("propagate"), DrawnPrices())
        assert least <= spread.cost, seed
        wins += least < spread.cost
    assert wins > 25


def plans(tmp_path, text, graphs):
    (tmp_path / "target.toml").write_text(text)
    for seed, graph in graphs:
        pins = random_pins(graph, seed, seed % 3)
        yield seed, graph, pins, ll.assign(ll.load(graph.proto()), tmp_path / "target.toml", "optimal", pins).to_dict()


def test_under_tiles(tmp_path):
    text, copied = 'format = 1\nextends = "nhwc"\ntiles = "tpu"', 0
    for seed, graph, pins, plan in plans(tmp_path, text, graphs_without_ones(30, op_count=4)):
        assert (plan["cost"], plan["optimal"]) == (least_cost(graph, Tiled(graph), pins), True), seed
        copied += plan["copy_bytes"] > 0
    assert copied > 15


def test_under_blocks(tmp_path):
    proven = 0
    for seed, graph, pins, plan in plans(tmp_path, BLOCKED, graphs_without_ones(40, op_count=4, having="conv")):
        least = least_cost(graph, Blocked(graph), pins)
        assert plan["cost"] >= least, seed
        if plan["bound_covers"] == "all orders":
            assert (plan["cost"], plan["optimal"]) == (least, True), seed
            proven += 1
    assert proven > 25


@pytest.mark.parametrize("strategy", ["current", "propagate", "optimal"])
def test_a_reshape_out_of_blocks_that_leave_every_address_alone_is_free(strategy):
    b = ll.Builder()
    pooled = b.conv(b.input("x", (2, 32, 3, 3)), b.weight("w", (32, 32, 3, 3)))
    plan = ll.assign(b.graph(b.reshape(pooled, (2, 32))), "onednn", strategy, {"x": "nChw16c"}).to_dict()
    assert plan["cost"] == plan["lower_bound"] == 0
