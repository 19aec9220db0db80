"""Timing work in fresh processes, and stating a ratio against its goal."""

import multiprocessing
import re
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import onnx
from helpers.large import residual_network

REPEATS = 5


@dataclass(frozen=True)
class Ratio:
    """The goal is the most that `ours / other` may be."""

    work: str
    ours: float
    other: float
    goal: float
    unit: str = "ms"

    def __str__(self) -> str:
        scale, ratio = {"ms": 1e3, "MB": 1e-6}[self.unit], self.ours / self.other
        ours, other = (f"{value * scale:,.{int(value * scale < 20)}f} {self.unit}" for value in (self.ours, self.other))
        goal = f"1/{1 / self.goal:.0f}" if self.goal < 1 else f"{self.goal:g}"
        shown = f"1/{1 / ratio:.1f}" if self.goal < 1 else f"{ratio:.2f}"
        return f"| {self.work} | {ours} | {other} | {shown} | {goal} | {'yes' if ratio <= self.goal else 'no'} |"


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


def side_by_side(*calls: tuple[Any, ...]) -> list[list[float]]:
    """Each call is a function with its arguments, and gives some figures. They take turns; this gives the medians."""
    rounds = [[in_fresh_process(*call) for call in calls] for _ in range(REPEATS)]
    return [[median(figures) for figures in zip(*own, strict=True)] for own in zip(*rounds, strict=True)]


def network_file(folder: Path, nodes: int) -> Path:
    file = folder / f"residual_{nodes}.onnx"
    file.write_bytes(onnx.ModelProto.SerializeToString(residual_network(nodes)))
    return file
