"""The only module that calls ONNX Runtime. It is light, since a child process imports it."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.support.wording import listed

RUNTIME = "ONNX Runtime"
LEVELS = {
    "disabled": "ORT_DISABLE_ALL",
    "basic": "ORT_ENABLE_BASIC",
    "extended": "ORT_ENABLE_EXTENDED",
    "all": "ORT_ENABLE_ALL",
}
_LONGEST_CAUSE = 400
_HOW_TO_FEED = "Give sizes that suit it with `dims`, or real inputs to `measure` as `feeds`."


def require_runtime() -> None:
    if find_spec("onnxruntime") is None:
        raise MeasureError("ONNX Runtime is not installed. Install it with `pip install onnxruntime`.")


@dataclass(frozen=True)
class Recording:
    """What a session left: its profile's events, of which the last `runs` runs count, and the graph that it ran."""

    events: list[dict[str, Any]]
    runs: int
    graph_file: Path
    version: str

    @property
    def threads(self) -> int | None:
        """How many it used, which the profile tells only if that is more than one."""
        pools = (event.get("args", {}).get("thread_scheduling_stats") for event in self.events)
        pool = next((each for each in pools if isinstance(each, dict)), None)
        return None if pool is None else 1 + len(pool.get("sub_threads", ()))


@dataclass(frozen=True)
class OnnxCase:
    """A model in a scratch folder, with all that running it takes. It pickles.

    `data_folder` is where its external weights lie. `random_inputs` names the inputs that the user did not give.
    """

    name: str
    file: Path
    data_folder: Path | None
    inputs: Mapping[str, Any]
    random_inputs: tuple[str, ...] = ()
    level: str | None = None
    threads: int | None = None
    notes: tuple[str, ...] = ()

    def start(self, *, has_rivals: bool) -> Callable[[], Any]:
        """One run of it, as a call that returns its results."""
        options = self._options()
        if has_rivals:  # its threads still spin during a run, but not into another's turn
            options.add_session_config_entry("session.force_spinning_stop", "1")
        session = self._session(options)
        return partial(session.run, None, self._first_run(session))

    def record(self, runs: int) -> Recording:
        import onnxruntime

        options, saved = self._options(), self.file.with_name("optimised.onnx")
        options.enable_profiling, options.profile_file_prefix = True, str(self.file.with_name("profile"))
        options.optimized_model_filepath = str(saved)
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "optimised.data")
        session = self._session(options)
        inputs = self._first_run(session)
        for number in range(runs):
            reached(f"profiling {self.name}: run {number + 1} of {runs}")
            session.run(None, inputs)
        events = json.loads(Path(session.end_profiling()).read_text("utf-8", errors="replace"), strict=False)
        return Recording(events, runs, saved, onnxruntime.__version__)

    def _options(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = self.threads or 0
        options.graph_optimization_level = getattr(onnxruntime.GraphOptimizationLevel, LEVELS[self.level or "all"])
        if self.data_folder is not None:
            folder = str(self.data_folder)
            options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
        return options

    def _session(self, options: Any) -> Any:
        import onnxruntime

        reached(f"loading {self.name}")
        try:
            return onnxruntime.InferenceSession(
                self.file.read_bytes(), options, providers=["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # its errors share no base class
            raise MeasureError(f"{RUNTIME} cannot load {self.name}: {_cause(error)}") from None

    def _first_run(self, session: Any) -> Mapping[str, Any]:
        """The inputs that it runs on. Where random flags and counts do not suit a model, ones or zeros often do."""
        reached(f"running {self.name}")
        discrete = [name for name in self.random_inputs if self.inputs[name].dtype.kind in "biu"]
        fills = (1, 0) if discrete else ()
        others = [{name: np.full_like(self.inputs[name], fill) for name in discrete} for fill in fills]
        causes = []
        for replaced in ({}, *others):
            try:
                session.run(None, inputs := {**self.inputs, **replaced})
                return inputs
            except Exception as error:
                causes.append(_cause(error))
        shapes = listed([f"{name!r} {list(self.inputs[name].shape)}" for name in self.random_inputs], most=6)
        hint = f" These inputs were made up: {shapes}. {_HOW_TO_FEED}"
        raise MeasureError(f"{RUNTIME} cannot run {self.name}: {causes[0]}{hint if self.random_inputs else ''}")


def _cause(error: Exception) -> str:
    """Without the status codes, and the places in the runtime's own source."""
    text = " ".join(str(error).split())
    node = "".join(f"at {name!r} ({op}), " for op, name in re.findall(r"running (\w+) node\. Name:'(.*?)' ", text)[-1:])
    text = re.sub(r"^\[ONNXRuntimeError\] : \d+ : \w+ : ", "", text).rpartition("Status Message: ")[2]
    text = re.sub(r"/onnxruntime_src/\S+ .*?\)( const| \[.*?\])* ", "", text)
    return node + text[:_LONGEST_CAUSE].rstrip(".") + "."


def record(case: OnnxCase, runs: int) -> Recording:
    return case.record(runs)
