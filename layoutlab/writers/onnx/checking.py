"""Running a model and its rewrite in ONNX Runtime, on the same random inputs."""

from collections.abc import Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.support.errors import WriteError
from layoutlab.writers.outcome import Outcome, difference, median_seconds


def compare_runs(result: Result, original: Path | bytes, written: Path, outcome: Outcome) -> None:
    """Raises if they differ. The results are compared unoptimised, and the times taken as a user would run them."""
    if find_spec("onnxruntime") is None:
        outcome.notes.append("The results were not compared. For that, install onnxruntime: the extra `onnxruntime`.")
        return
    graph, trials = result.graph, list[tuple[dict[str, Any], list[Any]]]()
    try:
        before = _session(original, is_optimised=False)
        feeds = _feeds(graph, graph.sizes)
        trials.append((feeds, before.run(None, feeds)))
        if difference(trials[0][1], before.run(None, feeds)):
            raise ValueError("its results are random")
    except Exception as error:  # ONNX Runtime's errors share no base class
        outcome.notes.append(f"The results were not compared, because the original does not run: {_cause(error)}")
        return
    larger = {name: 2 if size == 1 and name not in graph.given.dims else size for name, size in graph.sizes.items()}
    if larger != graph.sizes and all(check.condition.holds_at(larger) for check in graph.checks):
        feeds = _feeds(graph, larger)
        try:
            trials.append((feeds, before.run(None, feeds)))
        except Exception:
            outcome.notes.append("The original does not run with its sizes of 1 made 2, so only one size was compared.")
    try:
        after = _session(written, is_optimised=False)
        results = [after.run(None, _as_planned(result, feeds)) for feeds, _ in trials]
        sessions = _session(original, is_optimised=True), _session(written, is_optimised=True)
    except Exception as error:
        raise WriteError(f"Nothing was written, because the rewritten model does not run: {_cause(error)}") from None
    for (_, wanted), got in zip(trials, results, strict=True):
        expected = _as_planned(result, dict(zip(graph.outputs, wanted, strict=True)))
        for name, value in zip(graph.outputs, got, strict=True):
            if how := difference(expected[name], value):
                raise WriteError(f"Nothing was written, because in the rewritten model {name!r} {how}.")
    feeds = trials[0][0]
    seconds = median_seconds(
        [partial(s.run, None, f) for s, f in zip(sessions, (feeds, _as_planned(result, feeds)), strict=True)]
    )
    outcome.seconds = seconds[0], seconds[1]
    outcome.checked = "ONNX Runtime gives the same results on random inputs" + " of two sizes" * (len(trials) > 1)


def _session(model: Path | bytes, *, is_optimised: bool) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # or each would slow the other
    if not is_optimised:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    source = model if isinstance(model, bytes) else str(model)
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def _feeds(graph: TypedGraph, sizes: Mapping[str, int]) -> dict[str, Any]:
    """Integers are 0 or 1, which suit indices and masks alike."""
    random, feeds = np.random.default_rng(0), {}
    for name in graph.inputs:
        shape, dtype = graph.types[name].shape_at(sizes), graph.types[name].dtype
        if shape is None or dtype is None:
            raise ValueError(f"no input can be made up for {name!r}")
        high = 128 if dtype in ("uint8", "int8") else 2
        values = random.standard_normal(shape) if "float" in dtype else random.integers(0, high, shape)
        feeds[name] = np.asarray(values).astype(dtype)
    return feeds


def _as_planned(result: Result, arrays: Mapping[str, Any]) -> dict[str, Any]:
    """A pinned input or output crosses the boundary with its axes in the pinned order."""
    pins = result.pins
    return {name: array.transpose(pins[name]).copy() if name in pins else array for name, array in arrays.items()}


def _cause(error: Exception) -> str:
    if "External data path does not exist" in str(error):
        return "its weights are absent."
    return " ".join(str(error).rpartition("] : ")[2].split())[:300].rstrip(".") + "."
