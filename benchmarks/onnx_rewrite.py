"""Transposes and time before and after a rewrite, beside ONNX Runtime's optimiser: onnx_rewrite.py MODEL.onnx ...

Weights that are absent are filled with random values. All runs are on one thread, and take turns.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
import onnx
import onnxruntime

import layoutlab as ll

LEVELS = onnxruntime.GraphOptimizationLevel
SECONDS = 8


def with_weights(path: Path) -> onnx.ModelProto:
    model, random = onnx.load(path, load_external_data=False), np.random.default_rng(0)
    stored = [*model.graph.initializer, *(attribute.t for node in model.graph.node for attribute in node.attribute)]
    for tensor in filter(onnx.external_data_helper.uses_external_data, stored):
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type)
        values = np.abs(random.normal(size=tensor.dims)) if len(tensor.dims) == 1 else random.normal(size=tensor.dims)
        tensor.CopyFrom(onnx.numpy_helper.from_array((values * 0.03).astype(dtype), tensor.name))
    return model


def session(path: Path, level: LEVELS, saved: Path | None = None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level, options.intra_op_num_threads, options.log_severity_level = level, 1, 4
    options.optimized_model_filepath = str(saved or "")
    return onnxruntime.InferenceSession(path, options)


def transposes(path: Path) -> str:
    plan = ll.assign(ll.load(path))
    return f"{len(plan.copies)}; {plan.copy_bytes:,}"


def row(path: Path, folder: Path) -> list[str]:
    original, theirs, ours = (folder / f"{name}.onnx" for name in ("original", "theirs", "ours"))
    onnx.save(with_weights(path), original)
    session(original, LEVELS.ORT_ENABLE_BASIC, theirs)
    plan = ll.assign(ll.load(original), strategy="optimal")
    assert ll.rewrite(plan, ours).verified
    feeds = {}
    for name in plan.graph.inputs:
        shape, dtype = plan.tensors.loc[name, ["shape", "dtype"]]
        feeds[name] = np.ones([plan.graph.sizes.get(size, size) for size in shape], dtype)
    settings = (original, LEVELS.ORT_DISABLE_ALL), (original, LEVELS.ORT_ENABLE_ALL), (ours, LEVELS.ORT_ENABLE_ALL)
    runs, times = [partial(session(*each).run, None, feeds) for each in settings], [[], [], []]
    deadline = perf_counter() + SECONDS
    while perf_counter() < deadline or len(times[0]) < 15:
        for run, own in zip(runs, times, strict=True):
            start = perf_counter()
            run()
            own.append(perf_counter() - start)
    milliseconds = [f"{median(own) * 1e3:.3g}" for own in times]
    ratio = median(after / before for before, after in zip(times[1], times[2], strict=True))
    return [path.stem, *map(transposes, (original, theirs, ours)), *milliseconds, f"{ratio:.2f}"]


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"| {' | '.join(row(Path(argument), Path(scratch)))} |", flush=True)
