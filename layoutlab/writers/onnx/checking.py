"""Verifying a rewritten ONNX model: which inputs to compare the two on, and what may be said afterwards."""

from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds, all_inputs
from layoutlab.readers.onnx.defaults import optional_inputs
from layoutlab.support.child import in_child
from layoutlab.support.errors import CrashError, FeedError, WriteError
from layoutlab.support.wording import listed
from layoutlab.writers.onnx import runs
from layoutlab.writers.onnx.runs import InputSet, RunReport
from layoutlab.writers.outcome import HOW_TO_FEED, Job, Outcome

_NOT_COMPARED = "The results were not compared"
_USUAL, _RESIZED = "usual sizes", "other sizes"
_MOST_OVERRIDDEN = 8
_STRIDE = 32  # a size that is a multiple of this stays one, since a network's strides may need that


def compare_runs(result: Result, original: Path | bytes, written: Path, job: Job, outcome: Outcome) -> None:
    """Raises if they differ, or if the original does not take the user's own inputs."""
    if find_spec("onnxruntime") is None:
        outcome.unverified = f"{_NOT_COMPARED}. For that, install onnxruntime: the extra `onnxruntime`."
        return
    graph, feeds = result.graph, job.feeds
    random_inputs = [name for name in graph.inputs if feeds is None or name not in feeds.arrays]
    try:
        trials = [InputSet(_USUAL, all_inputs(graph, feeds))] if feeds else _made_up_trials(graph)
    except FeedError as error:
        outcome.unverified = f"{_NOT_COMPARED}. {error} {HOW_TO_FEED}"
        return
    orders = {name: tuple(result.pins[name]) for name in (*graph.inputs, *graph.outputs) if name in result.pins}
    source = original if isinstance(original, bytes) else str(original)
    try:
        found = in_child("ONNX Runtime", runs.compare, source, str(written), trials, orders, job.optimization_level)
    except CrashError as error:
        if error.stage not in (runs.LOADING, runs.RUNNING):
            raise WriteError(f"Nothing was written, because {error}") from None
        found = RunReport(obstacle="loading" if error.stage == runs.LOADING else "running", cause=str(error))
    if found.obstacle == "running" and feeds and not random_inputs:
        raise WriteError(f"Nothing was written, because the original does not run on your inputs: {found.cause}")
    if found.obstacle:
        outcome.unverified = _why_unverified(found, random_inputs)
        return
    compared = [trials[number] for number in found.compared]
    outcome.times, outcome.checked = found.times, _how_checked(graph, compared, feeds, random_inputs)
    if not feeds and _free_sizes(graph) and not {_USUAL, _RESIZED} <= {trial.purpose for trial in compared}:
        outcome.notes.append("The original ran at only one of the sets of sizes tried, so only that was compared.")


def _why_unverified(found: RunReport, random_inputs: list[str]) -> str:
    if found.obstacle == "loading":
        return f"{_NOT_COMPARED}, because ONNX Runtime cannot load the original: {found.cause}"
    if found.obstacle == "random":
        return f"{_NOT_COMPARED}, because the original's are random."
    ours = f"the inputs that layoutlab made up ({listed([repr(name) for name in random_inputs])})"
    if found.obstacle == "blank":
        inputs, advice = (ours, HOW_TO_FEED) if random_inputs else ("these inputs", "Give other inputs.")
        return f"The results prove nothing: on {inputs}, {found.cause!r} holds no numbers. {advice}"
    if not random_inputs:
        return f"{_NOT_COMPARED}, because the original does not run: {found.cause}"
    return f"{_NOT_COMPARED}, because {ours} do not suit this model. {HOW_TO_FEED} On them it fails with: {found.cause}"


def _how_checked(graph: TypedGraph, compared: list[InputSet], feeds: Feeds | None, random_inputs: list[str]) -> str:
    same = "ONNX Runtime gives the same results on"
    if feeds:
        rest = f", with random ones for {listed([repr(name) for name in random_inputs])}" if random_inputs else ""
        return f"{same} your inputs{rest}"
    purposes = [trial.purpose for trial in compared]
    sizes = " of two sizes" if _USUAL in purposes and _RESIZED in purposes else ""
    defaults = [repr(name) for name in optional_inputs(graph.program) if any(name in t.inputs for t in compared)]
    overridden = f", and with {listed(defaults)} overridden" if defaults else ""
    return f"{same} random inputs{sizes}{overridden}"


def _made_up_trials(graph: TypedGraph) -> list[InputSet]:
    usual = all_inputs(graph, None)
    trials = [InputSet(_USUAL, usual)]
    trials += [InputSet(_RESIZED, all_inputs(graph, None, sizes)) for sizes in _other_sizes(graph)]
    overrides = islice(_other_defaults(graph), _MOST_OVERRIDDEN)
    return trials + [InputSet(f"another {name}", usual | {name: values}) for name, values in overrides]


def _free_sizes(graph: TypedGraph) -> list[str]:
    return list(dict.fromkeys(name for tensor in graph.inputs for name in graph.types[tensor].symbols))


def _other_sizes(graph: TypedGraph) -> list[Mapping[str, int]]:
    """Sets that meet the graph's own conditions, the most telling first: all sizes changed, and equal ones apart."""

    def grown(size: int, steps: int) -> int:
        return size + steps * (_STRIDE if size % _STRIDE == 0 else size)

    free = {name: graph.sizes[name] for name in _free_sizes(graph) if name in graph.sizes}
    changes = [
        {name: grown(size, 1 + index % 2) for index, (name, size) in enumerate(free.items())},
        {name: grown(size, 1) for name, size in free.items()},
        {name: 2 for name, size in free.items() if size == 1},
        {name: grown(size, 1) for name, size in free.items() if size != 1},
    ]
    conditions = {check.condition for check in graph.checks if check.condition.holds_at(graph.sizes)}
    found: list[Mapping[str, int]] = []
    for sizes in ({**graph.sizes, **change} for change in changes if change):
        if sizes not in found and all(condition.holds_at(sizes) for condition in conditions):
            found.append(sizes)
    return found


def _other_defaults(graph: TypedGraph) -> Iterator[tuple[str, Any]]:
    """Another value for each default that analysis has read, since only such a one could have been counted on."""
    types = {name: graph.program.weights[name] for name in optional_inputs(graph.program)}
    for name, type_ in sorted(types.items(), key=lambda item: "float" in str(item[1].dtype)):  # axes and shapes first
        if type_.content is None or type_.content.size == 0:
            continue
        values = np.array(type_.content.tolist(), type_.dtype)
        other = np.roll(values, 1)
        if np.array_equal(other, values):
            other = ~values if values.dtype == bool else values + np.ones_like(values)
        yield name, np.asarray(other)
