"""What a pin costs, without a browser. Imports are never timed."""

import random
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import median

import onnx
import pandas  # noqa: F401
from measuring import GRAPHS, Ratio, in_fresh_process, network_file, seconds

import layoutlab as ll
import layoutlab.readers.onnx

PINS = 20
SOLVES = list(product(("onnx", "nhwc"), ("current", "propagate", "optimal")))
ORDERS = {3: [(0, 1, 2), (0, 2, 1), (1, 0, 2)], 4: [(0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2)]}


def _random_pins(file: Path, target: str, strategy: str) -> tuple[float, float]:
    plans, rng = [], random.Random(0)
    whole = seconds(lambda: plans.append(ll.assign(ll.load(file), target, strategy)))
    plan, names = plans[0], [node.output[0] for node in onnx.load(file, load_external_data=False).graph.node]
    plan.copies  # noqa: B018
    shapes, times = plan.tensors["shape"], []
    for _ in range(PINS):
        name = rng.choice(names)
        times.append(seconds(lambda *pin: plan.pin(*pin).copies, name, rng.choice(ORDERS[len(shapes[name])])))
    return median(times), whole


def pinning(folder: Path) -> Iterator[Ratio]:
    files = [network_file(folder, 10_000, graph) for graph in GRAPHS]
    for target, strategy in SOLVES:
        figures = [in_fresh_process(_random_pins, file, target, strategy) for file in files]
        yield Ratio(f"any pin and `copies` : load and solve, `{target}`, `{strategy}`", figures, 1 / 10)


def _gate_pins(files: list[Path], rank: int) -> list[list[float]]:
    """For each solve, the median on each file. A gate lies between two products, which refuse this order."""
    graphs, found = [ll.load(file) for file in files], []
    for target, strategy in SOLVES:
        plans = [ll.assign(graph, target, strategy) for graph in graphs]
        times = [[], []]
        for turn in range(2 * PINS):  # each gate once, because a solved subproblem is remembered
            pin = f"gate_{10 + 3 * turn}", ORDERS[rank][1]
            times[turn % 2].append(seconds(lambda plan, pin: plan.pin(*pin).copy_bytes, plans[turn % 2], pin))
        found.append(list(map(median, times)))
    return found


def small_pins(folder: Path) -> Iterator[Ratio]:
    columns = []
    for graph in GRAPHS:
        files = [network_file(folder, nodes, graph) for nodes in (50_000, 5000)]
        columns.append(in_fresh_process(_gate_pins, files, 3 if graph == "transformer" else 4))
    for (target, strategy), figures in zip(SOLVES, zip(*columns, strict=True), strict=True):
        yield Ratio(f"a small pin, 50,000 : 5,000 nodes, `{target}`, `{strategy}`", figures, 2)
