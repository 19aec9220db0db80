"""The only module that calls ONNX Runtime. It does so in a child process, which imports this, so it is light."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from layoutlab.runtimes.sessions import Behaviour, Executable, InputSet, Session
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.support.wording import listed

RUNTIME = "ONNX Runtime"
_LEVELS = {
    "disabled": "ORT_DISABLE_ALL",
    "basic": "ORT_ENABLE_BASIC",
    "extended": "ORT_ENABLE_EXTENDED",
    "all": "ORT_ENABLE_ALL",
}
_LONGEST_CAUSE = 400
_HOW_TO_FEED = "Give sizes that suit it with dims=, or real inputs to ll.measure as feeds."


@dataclass(frozen=True)
class ProfiledRuns:
    """What a profiled session left: its events, of which the last `runs` runs count, and the graph that it ran."""

    events: list[dict[str, Any]]
    runs: int
    graph_file: Path
    version: str


@dataclass(frozen=True, eq=False)
class OnnxExecutable(Executable):
    """An ONNX model with all that running it takes. A profile is written beside its file.

    With a `data_folder`, its external weights are looked for there. `inputs` have the original's axes, and `orders`
    says how it takes and gives those that are pinned. `random_inputs` names the inputs that the user did not give.
    """

    name: str
    model: Path | bytes
    inputs: Mapping[str, Any] = field(default_factory=dict)
    random_inputs: tuple[str, ...] = ()
    orders: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    data_folder: Path | None = None
    level: str | None = None
    threads: int | None = None
    runtime = RUNTIME
    needs_child = True

    @contextmanager
    def start(self, *, is_alone: bool = False) -> Iterator[Session]:
        yield _OnnxSession(self, is_alone)


def alternative_inputs(inputs: Mapping[str, Any], random_inputs: tuple[str, ...]) -> list[Mapping[str, Any]]:
    """List inputs to try in turn. Where random flags and counts do not suit a model, ones or zeros often do."""
    discrete = [name for name in random_inputs if inputs[name].dtype.kind in "biu"]
    fills = (1, 0) if discrete else ()
    return [inputs, *({**inputs, **{name: np.full_like(inputs[name], fill) for name in discrete}} for fill in fills)]


def profile_runs(executable: OnnxExecutable, runs: int) -> ProfiledRuns:
    """Load a model with the profiler on, and run it."""
    import onnxruntime

    assert isinstance(executable.model, Path)
    reached(f"loading {executable.name}")
    options, saved = _options(executable), executable.model.with_name("optimised.onnx")
    options.enable_profiling, options.profile_file_prefix = True, str(saved.with_name("profile"))
    options.optimized_model_filepath = str(saved)
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "optimised.data")
    session = _loaded(executable, options)
    reached(f"running {executable.name}")
    inputs = _first_run(executable, session)
    for number in range(runs):
        reached(f"profiling {executable.name}: run {number + 1} of {runs}")
        session.run(None, inputs)
    events = json.loads(Path(session.end_profiling()).read_text("utf-8", errors="replace"), strict=False)
    return ProfiledRuns(events, runs, saved, onnxruntime.__version__)


def save_optimised(executable: OnnxExecutable, file: Path) -> None:
    """Write the graph that the runtime would run."""
    options = _options(executable)
    options.optimized_model_filepath = str(file)
    _loaded(executable, options)


class _OnnxSession(Session):
    def __init__(self, executable: OnnxExecutable, is_alone: bool) -> None:
        import onnxruntime

        options = _options(executable)
        if not is_alone:  # its threads still spin during a run, but not into another's turn
            options.add_session_config_entry("session.force_spinning_stop", "1")
        self._executable, self._session = executable, _loaded(executable, options)
        self.runtime, self.threads = f"{RUNTIME} {onnxruntime.__version__}", executable.threads

    @cached_property
    def _inputs(self) -> Mapping[str, Any]:
        return _first_run(self._executable, self._session)

    def __call__(self) -> object:
        return self._session.run(None, self._inputs)

    def observe(self, inputs: InputSet, seed: int = 0) -> Iterator[Behaviour]:
        names, orders = [output.name for output in self._session.get_outputs()], self._executable.orders
        for call in inputs.calls:
            try:
                results = zip(names, self._session.run(None, _as_pinned(call, orders)), strict=True)
            except Exception as error:  # its errors share no base class
                raise MeasureError(_cause(error)) from None
            yield Behaviour({repr(name): _as_original(value, orders.get(name)) for name, value in results})

    def trace(self, runs: int) -> ProfiledRuns:
        del self._session  # the profiled one needs the memory
        profiled = profile_runs(self._executable, runs)
        pools = (event.get("args", {}).get("thread_scheduling_stats") for event in profiled.events)
        if pool := next((each for each in pools if isinstance(each, dict)), None):  # only with several threads
            self.threads = self.threads or 1 + len(pool.get("sub_threads", ()))
        return profiled


def _options(executable: OnnxExecutable) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = executable.threads or 0
    options.graph_optimization_level = getattr(onnxruntime.GraphOptimizationLevel, _LEVELS[executable.level or "all"])
    options.add_session_config_entry("session.load_model_format", "ONNX")  # whatever the file's name ends in
    if executable.data_folder is not None:
        folder = str(executable.data_folder)
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
    return options


def _loaded(executable: OnnxExecutable, options: Any) -> Any:
    import onnxruntime

    model = executable.model
    source = model if isinstance(model, bytes) else model.read_bytes() if executable.data_folder else str(model)
    try:
        return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"], enable_fallback=False)
    except Exception as error:  # its errors share no base class
        cause = _cause(error) if isinstance(model, bytes) else _cause(error).replace(str(model), executable.name)
        raise MeasureError(f"{RUNTIME} cannot load {executable.name}: {cause}") from None


def _first_run(executable: OnnxExecutable, session: Any) -> Mapping[str, Any]:
    """Find the inputs on which the model runs."""
    causes = []
    for alternative in alternative_inputs(executable.inputs, executable.random_inputs):
        try:
            session.run(None, inputs := _as_pinned(alternative, executable.orders))
            return inputs
        except Exception as error:
            causes.append(_cause(error))
    shapes = listed([f"{name!r} {list(executable.inputs[name].shape)}" for name in executable.random_inputs], most=6)
    hint = f" These inputs were random: {shapes}. {_HOW_TO_FEED}" if shapes else ""
    raise MeasureError(f"{RUNTIME} cannot run {executable.name}: {causes[0]}{hint}")


def _as_pinned(arrays: Mapping[str, Any], orders: Mapping[str, tuple[int, ...]]) -> dict[str, Any]:
    return {name: array.transpose(orders[name]).copy() if name in orders else array for name, array in arrays.items()}


def _as_original(value: Any, order: tuple[int, ...] | None) -> Any:
    return value.transpose(np.argsort(order)) if order and np.ndim(value) == len(order) else value


def _cause(error: Exception) -> str:
    """Give an error's text without the status codes, and the places in the runtime's own source."""
    text = " ".join(str(error).split())
    node = "".join(f"at {name!r} ({op}), " for op, name in re.findall(r"running (\w+) node\. Name:'(.*?)' ", text)[-1:])
    text = re.sub(r"^\[ONNXRuntimeError\] : \d+ : \w+ : ", "", text).rpartition("Status Message: ")[2]
    text = re.sub(r"/onnxruntime_src/\S+ .*?\)( const| \[.*?\])* ", "", text)
    return node + text[:_LONGEST_CAUSE].rstrip(".") + "."
