"""Writing a plan back into its model."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from layoutlab.api.plan import Plan
from layoutlab.backends.registry import solve
from layoutlab.backends.xla.configs import with_config
from layoutlab.graph.infer.analysis import analyse
from layoutlab.plan.pins import Pins
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.registry import read_program
from layoutlab.support.errors import WriteError
from layoutlab.support.files import is_same_file
from layoutlab.support.wording import printable
from layoutlab.view.describe import text
from layoutlab.writers.outcome import Job
from layoutlab.writers.registry import writer_for

_SLOWER = 1.1  # less is noise


@dataclass(frozen=True, repr=False)
class Rewritten:
    """What `rewrite` did. `before` and `after` are the `current` plans of the model and of the written file."""

    path: Path
    before: Plan
    after: Plan
    verified: bool
    seconds_before: float | None
    seconds_after: float | None
    edits: tuple[str, ...]
    notes: tuple[str, ...]
    _checked: str | None

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        before, after = self.before._result, self.after._result
        facts = [
            (label, f"{text.copies_phrase(result)} (modelled){', and it does not run correctly' * result.fails}")
            for label, result in (("before", before), ("after", after))
        ]
        if self.seconds_after is not None:
            earlier = "" if self.seconds_before is None else f"{_duration(self.seconds_before)} before, "
            facts.append(("time", f"{earlier}{_duration(self.seconds_after)} after (measured: the median run)"))
        facts += [("checked", self._checked)] if self._checked else []
        facts += [*(("note", note) for note in self.notes), *(("edit", edit) for edit in self.edits)]
        return text.block(f"Wrote {self.path}", facts)


def _duration(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.999 else f"{seconds:.1f} s"


def rewrite(plan: Plan, path: str | os.PathLike[str], *, verify: bool = True, overwrite: bool = False) -> Rewritten:
    """Write the model with the plan applied: as ONNX, `.pt2`, TOSA text with its types, or a TpuGraphs configuration.

    Args:
        plan: For an ONNX model, one on the target `onnx`. For an exported program, one on `torch` or `executorch`.
        path: Where to write. A failure leaves any file there as it was.
        verify: Run both models on random inputs where their runtime is installed, and refuse one that differs.
        overwrite: Allow `path` to be the model's own file.
    """
    if not isinstance(plan, Plan) or not isinstance(path, str | os.PathLike):
        raise WriteError("`rewrite` takes a plan from `assign`, and the path to write to.")
    result, file = plan._result, Path(path).expanduser()
    program = result.graph.program
    if is_same_file(file, program.path) and not overwrite:
        raise WriteError(f"{file} is the model itself. Choose another name, or allow it with `overwrite`.")
    if not file.resolve().parent.is_dir() or file.is_dir():
        raise WriteError(f"Cannot write {file}: {'it is a folder' if file.is_dir() else 'its folder does not exist'}.")
    if result.problems:
        raise WriteError(f"Nothing was written, because under this plan {printable(result.problems[0].message)}")
    fed: Pins = {key: order for key, order in result.pins.items() if program.dialect and key in result.graph.inputs}
    today = result.request.with_strategy("current").with_pins(result.graph, fed)
    before, outcome = solve(result.graph, today), writer_for(program)(result, Job(file, verify))
    after = _as_written(result, file) if file.is_file() else result
    if after.cost >= before.cost and not before.fails and not result.pins and program.format != "TOSA":
        outcome.notes.insert(0, _nothing_gained(before, solve(result.graph, today.with_strategy("optimal"))))
    if None not in outcome.seconds and (outcome.seconds[1] or 0) > _SLOWER * (outcome.seconds[0] or 0):
        outcome.notes.insert(0, "It ran slower than the original here. Measure on your own runtime before you use it.")
    seconds, edits, notes = outcome.seconds, tuple(outcome.edits), tuple(outcome.notes)
    return Rewritten(
        file, Plan(before), Plan(after), outcome.checked is not None, *seconds, edits, notes, outcome.checked
    )


def _as_written(result: Result, file: Path) -> Result:
    """The written file, read back and counted at the plan's sizes."""
    program, given = read_program(file), result.graph.given
    is_fixed = program.dialect and (given.dims or given.shapes)
    shapes = {name: result.graph.shapes[name] or () for name in result.graph.inputs if is_fixed}
    graph = analyse(replace(program, size_hints={**program.size_hints, **result.graph.sizes}), {}, shapes)
    request = Request(result.target, "current").at_sizes_of(graph)
    if program.configs is not None:
        request = with_config(graph, request.with_strategy("propagate"), 0)
    return solve(graph, request)


def _nothing_gained(today: Result, least: Result) -> str:
    if least.cost < today.cost:
        return f"This plan gains nothing. Strategy optimal would leave {text.copies_phrase(least)}."
    return f"There is nothing to gain: what the model copies already is {text.verdict(least)}."
