"""Running a model and its rewrite in ONNX Runtime. All of this happens in a child process, and so imports little."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from layoutlab.backends.onnxruntime.session import LEVELS
from layoutlab.support.errors import WriteError
from layoutlab.support.progress import reached
from layoutlab.writers.outcome import AFTER, BEFORE, Times, difference, times_in_turn

LOADING, RUNNING = "loading the original", "running the original"


class InputSet(NamedTuple):
    """One set of inputs. Of those with one `purpose`, only the first that the original takes is compared."""

    purpose: str
    inputs: Mapping[str, Any]


@dataclass
class RunReport:
    """What the runs showed: the trials that agreed, by number, or the `obstacle` that kept any from being compared."""

    compared: list[int] = field(default_factory=list)
    obstacle: Literal["loading", "running", "random", "blank"] | None = None
    cause: str = ""
    times: Times = field(default_factory=dict)


def compare(
    original: str | bytes, written: str, trials: Sequence[InputSet], orders: Mapping[str, Any], level: str | None
) -> RunReport:
    """Raises if they differ. `orders` has the pinned inputs and outputs.

    The results are compared unoptimised, and the times taken as a user would run them.
    """
    reached(LOADING)
    try:
        before = _session(original, "disabled")
    except Exception as error:  # ONNX Runtime's errors share no base class
        return RunReport(obstacle="loading", cause=_cause(error))
    reached(RUNNING)
    wanted, cause = _results(before, trials)
    if not wanted:
        return RunReport(obstacle="running", cause=cause)
    first = next(iter(wanted))
    if difference(wanted[first], before.run(None, trials[first].inputs)):
        return RunReport(obstacle="random")
    names = [output.name for output in before.get_outputs()]
    del before

    reached("running the rewritten model")
    try:
        after = _session(written, "disabled")
        got = {number: after.run(None, _as_planned(trials[number].inputs, orders)) for number in wanted}
    except Exception as error:
        raise WriteError(f"Nothing was written, because the rewritten model does not run: {_cause(error)}") from None
    del after
    for number, results in wanted.items():
        expected = _as_planned(dict(zip(names, results, strict=True)), orders)
        for name, value in zip(names, got[number], strict=True):
            if how := difference(expected[name], value):
                raise WriteError(f"Nothing was written, because in the rewritten model {name!r} {how}.")
    if blank := _blank_outputs(names, list(wanted.values())):
        return RunReport(obstacle="blank", cause=blank[0])
    return RunReport(list(wanted), times=_timed(original, written, trials[first].inputs, orders, level))


def _results(session: Any, trials: Sequence[InputSet]) -> tuple[dict[int, list[Any]], str]:
    """Those of the trials that run, and why the first that does not failed."""
    results, served, cause = dict[int, list[Any]](), set[str](), ""
    for number, trial in enumerate(trials):
        if trial.purpose not in served:
            try:
                results[number] = session.run(None, trial.inputs)
                served.add(trial.purpose)
            except Exception as error:
                cause = cause or _cause(error)
    return results, cause


def _blank_outputs(names: Sequence[str], runs: Sequence[Sequence[Any]]) -> list[str]:
    """Those whose agreement shows nothing: always NaN throughout, or empty when all others are too."""
    if all(isinstance(value, np.ndarray) and value.size == 0 for run in runs for value in run):
        return list(names)

    def is_all_nan(value: Any) -> bool:
        return (
            isinstance(value, np.ndarray)
            and value.dtype.kind == "f"
            and value.size > 0
            and np.isnan(value).all().item()
        )

    return [name for index, name in enumerate(names) if all(is_all_nan(run[index]) for run in runs)]


def _timed(
    original: str | bytes, written: str, inputs: Mapping[str, Any], orders: Mapping[str, Any], level: str | None
) -> Times:
    reached("timing both models")
    try:
        before = partial(_session(original, "all").run, None, inputs)
        before()
    except Exception:
        return {}
    try:
        after = partial(_session(written, level or "all").run, None, _as_planned(inputs, orders))
        after()
    except Exception as error:
        cause = _cause(error)
        raise WriteError(f"Nothing was written, because the rewritten model fails once optimised: {cause}") from None
    return times_in_turn({BEFORE: before, AFTER: after})


def _session(model: str | bytes, level: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # or each would slow the other
    options.add_session_config_entry("session.load_model_format", "ONNX")  # whatever the file's name ends in
    options.graph_optimization_level = getattr(onnxruntime.GraphOptimizationLevel, LEVELS[level])
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _as_planned(arrays: Mapping[str, Any], orders: Mapping[str, Any]) -> dict[str, Any]:
    return {name: array.transpose(orders[name]).copy() if name in orders else array for name, array in arrays.items()}


def _cause(error: Exception) -> str:
    return " ".join(str(error).rpartition("] : ")[2].split())[:300].rstrip(".") + "."
