"""Writing a plan back into its model."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from layoutlab.api.outputs import checked_output
from layoutlab.api.plan import Plan
from layoutlab.backends.registry import solve
from layoutlab.backends.xla.configs import with_config
from layoutlab.graph.infer.analysis import analyse
from layoutlab.plan.pins import Pins
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import GivenFeeds, read_feeds
from layoutlab.readers.registry import read_program
from layoutlab.support.errors import WriteError
from layoutlab.support.inputs import refuse_changed
from layoutlab.support.wording import printable
from layoutlab.view.describe import text
from layoutlab.view.describe.boundary import caller_conversions, conversion_costs
from layoutlab.writers.outcome import Job, Outcome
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
        facts = [("before", _copies(self.before._result)), ("after", _copies(self.after._result))]
        if self.seconds_after is not None:
            earlier = "" if self.seconds_before is None else f"{_duration(self.seconds_before)} before, "
            facts.append(("time", f"{earlier}{_duration(self.seconds_after)} after (measured: the median run)"))
        if self._checked:
            facts.append(("checked", self._checked))
        facts += [*(("note", note) for note in self.notes), *(("edit", edit) for edit in self.edits)]
        headline = f"Wrote {self.path}"
        return text.block(
            headline if self.verified else f"{headline}, unverified: its results were not compared", facts
        )


def _copies(result: Result) -> str:
    phrase = f"{text.copies_phrase(result)} (modelled)"
    return f"{phrase}, and it does not run correctly" if result.fails else phrase


def _duration(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.999 else f"{seconds:.1f} s"


def rewrite(
    plan: Plan,
    path: str | os.PathLike[str],
    *,
    verify: bool = True,
    overwrite: bool = False,
    feeds: GivenFeeds | None = None,
) -> Rewritten:
    """Write the model with the plan applied: as ONNX, `.pt2`, TOSA text with its types, or a TpuGraphs configuration.

    Args:
        plan: For an ONNX model, one on `onnx` or `onnxruntime`. For a program, on `torch` or `executorch`.
        path: Where to write. A failure leaves any file there as it was.
        verify: Run both models where their runtime is installed, and refuse one that differs.
        overwrite: Allow `path` to be the model's own file.
        feeds: Real inputs for that run, as the original takes them: arrays by name, or the path of an `.npz`.
            Inputs that are not fed are random.
    """
    if not isinstance(plan, Plan) or not isinstance(path, str | os.PathLike):
        raise WriteError("`rewrite` takes a plan from `assign`, and the path to write to.")
    result = plan._result
    program, fed = result.graph.program, read_feeds(result.graph, feeds)
    file = checked_output(
        path,
        result,
        also=[fed.path if fed else None],
        replaces="model" if overwrite else None,
        advice="allow it with `overwrite`",
    )
    write = writer_for(program)
    refuse_changed(result.graph.given.program.files)
    if result.problems:
        raise WriteError(f"Nothing was written, because under this plan {printable(result.problems[0].message)}")
    pins: Pins = {key: order for key, order in result.pins.items() if program.dialect and key in result.graph.inputs}
    before = solve(result.graph, result.request.with_strategy("current").with_pins(result.graph, pins))
    outcome = write(result.for_writing, Job(file, verify, fed))
    after = _as_written(result, file) if file.is_file() else result
    return Rewritten(
        file,
        Plan(before),
        Plan(after),
        outcome.checked is not None,
        *outcome.seconds,
        tuple(outcome.edits),
        (*_first_notes(result, before, after, outcome), *outcome.notes),
        outcome.checked,
    )


def _as_written(result: Result, file: Path) -> Result:
    """The written file, read back and counted at the plan's sizes."""
    program, given = read_program(file), result.graph.given
    is_fixed = program.dialect and (given.dims or given.shapes)
    shapes = {name: result.graph.shapes[name] or () for name in result.graph.inputs if is_fixed}
    graph = analyse(replace(program, size_hints={**program.size_hints, **result.graph.sizes}), {}, shapes)
    request = Request(result.target, "current", optimization_level=result.request.optimization_level).at_sizes_of(graph)
    if program.configs is not None:
        request = with_config(graph, request.with_strategy("propagate"), 0)
    return solve(graph, request)


def _first_notes(result: Result, before: Result, after: Result, outcome: Outcome) -> list[str]:
    """What the user should know of any format's rewrite, the weightiest first."""
    notes = [outcome.unverified] if outcome.unverified else []
    old, new = outcome.seconds
    if old is not None and new is not None and new > _SLOWER * old:
        notes.append("It ran slower than the original here. Measure on your own runtime before you use it.")
    if result.graph.program.format == "TOSA":  # only its types are written
        return notes
    if after.cost >= before.cost and not before.fails and not result.pins:
        notes.append(_nothing_gained(before, solve(before.graph, before.request.with_strategy("optimal"))))
    if after.moved_bytes > result.moved_bytes and result.graph.program.configs is None:
        notes.append(f"The written file copies more than the plan, which has {text.copies_phrase(result)}.")
    converted = caller_conversions(result)
    if not result.held:  # there a pin says how the caller's data lies already
        converted += [name for name in result.graph.inputs if _is_pinned_otherwise(name, result, before)]
    return notes + conversion_costs(result, converted)


def _is_pinned_otherwise(name: str, result: Result, today: Result) -> bool:
    return name in result.pins and result.layouts.get(name) != today.layouts.get(name)


def _nothing_gained(today: Result, least: Result) -> str:
    if least.cost < today.cost:
        return f"This plan gains nothing. Strategy optimal would leave {text.copies_phrase(least)}."
    return f"There is nothing to gain: what the model copies already is {text.verdict(least)}."
