"""Timing work in fresh processes, and stating a ratio."""

import multiprocessing
import re
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import onnx
from helpers.large import residual_network, shared_input_network, transformer

REPEATS = 5
GRAPHS = {"chain": residual_network, "shared input": shared_input_network, "transformer": transformer}


@dataclass(frozen=True)
class Ratio:
    """`figures` are ours and the other's: one pair, or one for each of `GRAPHS`. The goal is the most they may give."""

    work: str
    figures: Sequence[Sequence[float]]
    goal: float
    unit: str = "ms"

    def __str__(self) -> str:
        return f"| {self.work} | {' | '.join(self._cell(*pair) for pair in self.figures)} |"

    @property
    def miss(self) -> str | None:
        worst = max(ours / other for ours, other in self.figures)
        return f"Over {self._spelled(self.goal, '.0f', 'g')}: {self.work}" if worst > self.goal else None

    def _cell(self, ours: float, other: float) -> str:
        scale, ratio = {"ms": 1e3, "MB": 1e-6}[self.unit], self._spelled(ours / other, ".1f", ".2f")
        first, second = (f"{value * scale:,.{int(value * scale < 20)}f}" for value in (ours, other))
        return f"{ratio} ({first} : {second} {self.unit})"

    def _spelled(self, ratio: float, as_fraction: str, as_number: str) -> str:
        return f"1/{1 / ratio:{as_fraction}}" if self.goal < 1 else f"{ratio:{as_number}}"


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def resident_bytes(field: str) -> int:
    """`VmRSS` is the present figure and `VmHWM` the peak. Only Linux has them."""
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def in_fresh_process(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def side_by_side(*calls: tuple[Any, ...], repeats: int = REPEATS) -> list[list[float]]:
    """Each call is a function with its arguments, and gives some figures. They take turns; this gives the medians."""
    rounds = [[in_fresh_process(*call) for call in calls] for _ in range(repeats)]
    return [[median(figures) for figures in zip(*own, strict=True)] for own in zip(*rounds, strict=True)]


def network_file(folder: Path, nodes: int, graph: str = "chain") -> Path:
    file = folder / f"{graph.replace(' ', '_')}_{nodes}.onnx"
    if not file.exists():
        file.write_bytes(onnx.ModelProto.SerializeToString(GRAPHS[graph](nodes)))
    return file


def cold(file: Path, source: Path | None = None, strategy: str = "optimal") -> tuple[float, int, int]:
    """The time to load and solve, the memory that this adds, and the process's peak. Imports are not timed.

    `source` is a folder with another version of the package. So this needs a fresh process.
    """
    sys.path[:0] = [str(source)] if source else []
    import layoutlab as ll
    import layoutlab.readers.onnx

    assert source is None or Path(ll.__file__).is_relative_to(source)
    before = resident_bytes("VmRSS")
    time = seconds(lambda: ll.assign(ll.load(file), None, strategy))
    return time, resident_bytes("VmHWM") - before, resident_bytes("VmHWM")
