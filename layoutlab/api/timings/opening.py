"""Opening a saved timing, a profiler's trace, or a folder of traces."""

import os

from layoutlab.api.graph import Graph, load
from layoutlab.api.timings.measured import SavedTiming
from layoutlab.api.timings.timing import Timing
from layoutlab.api.timings.traced import RanksTiming, TracedTiming
from layoutlab.api.waiting import progress_shown
from layoutlab.readers.saved import KIND as SAVED_PLAN
from layoutlab.readers.saved import is_saved_plan
from layoutlab.support.errors import LayoutLabError, ModelError
from layoutlab.support.paths import user_path
from layoutlab.support.text_files import read_text
from layoutlab.timing.saved import SavedMeasurement, is_saved_timing, read_timing
from layoutlab.timing.traced import TracedRun
from layoutlab.trace.files.opening import is_trace, read_ranks, read_trace

_START = 1 << 16


def names_timing(source: object) -> bool:
    """Whether it is a path for `open_timing`. So is JSON that is no saved plan, which that refuses with the cause."""
    if not isinstance(source, str | os.PathLike):
        return False
    try:
        path = user_path(source)
        if path.is_dir() or not path.is_file():  # a pipe can be read only once
            return path.is_dir() and is_trace(path)
        if is_trace(path) or is_saved_timing(path):
            return True
        start = read_text(path, _START).lstrip() if path.name.endswith((".json", ".json.gz")) else ""
    except LayoutLabError:  # `load` says what is wrong with it
        return False
    return bool(start) and (start.startswith("[") or is_saved_plan(path)) and SAVED_PLAN not in start


def open_timing(source: object, model: object = None) -> Timing:
    """The timing in a file or a folder. `model` is the ONNX model that a profile of ONNX Runtime was taken of."""
    path = user_path(source, ModelError)
    with progress_shown():
        if not path.is_dir() and not is_saved_timing(path):
            graph = None if model is None else (model if isinstance(model, Graph) else load(model))._typed
            return TracedTiming(TracedRun(read_trace(path), path.name, graph))
        refuse_model(model)
        content = read_ranks(path) if path.is_dir() else read_timing(path)
        if isinstance(content, SavedMeasurement):
            return SavedTiming(content, path)
        return RanksTiming(content, path.resolve().name)


def refuse_model(model: object) -> None:
    if model is not None:
        raise LayoutLabError("`model` goes only with the file of one profile of ONNX Runtime.")


def timing_or(source: object, model: object = None) -> object:
    """The timing that a path names. Anything else comes back as it is."""
    if names_timing(source):
        return open_timing(source, model)
    refuse_model(model)
    return source
