"""Writing a plan back into its model."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from layoutlab.api.outputs import checked_output
from layoutlab.api.plan import Plan
from layoutlab.backends.delegates.backend import DelegateBackend
from layoutlab.backends.delegates.observed import LoweredProgram
from layoutlab.backends.xla.configs import with_config
from layoutlab.graph.infer.analysis import analyse
from layoutlab.graph.ir import Program
from layoutlab.plan.pins import Pins
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import GivenFeeds, read_feeds
from layoutlab.readers.registry import read_program
from layoutlab.support.benchmark import LEAST_GAIN, Benchmark, Speedup
from layoutlab.support.errors import WriteError
from layoutlab.support.inputs import refuse_changed
from layoutlab.support.wording import counted, format_seconds, printable
from layoutlab.timing.targets import backend_of, solve
from layoutlab.view.describe import text
from layoutlab.view.describe.boundary import caller_conversions, conversion_costs
from layoutlab.view.describe.delegates import lowered_phrase
from layoutlab.view.describe.records import speed_pointers
from layoutlab.writers.outcome import AFTER, BEFORE, Job, Outcome
from layoutlab.writers.registry import writer_for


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
    _race: Benchmark[str]
    _lowered: Mapping[str, LoweredProgram]

    @property
    def permutes_before(self) -> int | None:
        """In the original's real lowering for a delegate. None if it was not lowered."""
        return self._lowered[BEFORE].permutes if BEFORE in self._lowered else None

    @property
    def permutes_after(self) -> int | None:
        """The same for what was written."""
        return self._lowered[AFTER].permutes if AFTER in self._lowered else None

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        facts = [("before", _copies(self.before._result)), ("after", _copies(self.after._result))]
        if self._lowered:
            facts.append(("lowered", _observed(self._lowered)))
        if self.seconds_after is not None:
            facts.append(("time", _time(self._race)))
        if self._checked:
            facts.append(("checked", self._checked))
        facts += [*(("note", note) for note in self.notes), *(("edit", edit) for edit in self.edits)]
        headline = f"Wrote {self.path}"
        if not self.verified:
            headline += ", unverified: its results were not compared"
        elif (speedup := _speedup(self._race)) and speedup.is_slower and speedup.ratio * LEAST_GAIN <= 1:
            headline += f", but it is slower than the original: {speedup}"
            facts.append(
                ("note", "Fewer bytes need not take less time. `tune` finds the fastest layouts by measuring.")
            )
        return text.block(headline, facts)


def _copies(result: Result) -> str:
    phrase = f"{text.copies_phrase(result)} (modelled)"
    return f"{phrase}, and it does not run correctly" if result.fails else phrase


def _observed(lowered: Mapping[str, LoweredProgram]) -> str:
    sides = "; ".join(f"{name}, {lowered_phrase(lowered[name])}" for name in (BEFORE, AFTER) if name in lowered)
    return f"{sides} (observed in {lowered[AFTER].tool})"


def _speedup(race: Benchmark[str]) -> Speedup | None:
    return race.speedup(AFTER, over=BEFORE) if race.times.keys() == {BEFORE, AFTER} else None


def _time(race: Benchmark[str]) -> str:
    medians = ", ".join(
        f"{format_seconds(race.seconds(name))} {name}" for name in (BEFORE, AFTER) if name in race.times
    )
    runs = counted(len(race.times[AFTER]), "run")
    if speedup := _speedup(race):
        return f"{medians}: {speedup}; measured over {runs} of each, in turn"
    return f"{medians}, with a spread of {format_seconds(race.spread(AFTER) or 0)}; measured over {runs}"


def rewrite(
    plan: Plan,
    path: str | os.PathLike[str],
    *,
    verify: bool = True,
    overwrite: bool = False,
    feeds: GivenFeeds | None = None,
) -> Rewritten:
    """Write the model with the plan applied: as ONNX, `.pt2`, `.pte`, TOSA text, or a TpuGraphs configuration.

    Args:
        plan: For an ONNX model, one on `onnx` or `onnxruntime`. For a program, one on `torch` or on any of
            ExecuTorch's targets.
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
    today = result.request.with_strategy("current").with_optimization_level(None).with_passes(())
    before = solve(result.graph, today.with_pins(result.graph, pins))
    outcome = write(result.for_writing, Job(file, verify, fed, result.request.optimization_level))
    race = Benchmark(outcome.times, {})
    after = _as_written(result, outcome.program or read_program(file)) if file.is_file() else result
    return Rewritten(
        file,
        Plan(before),
        Plan(after),
        outcome.checked is not None,
        race.seconds(BEFORE) if BEFORE in race.times else None,
        race.seconds(AFTER) if AFTER in race.times else None,
        tuple(outcome.edits),
        (*_first_notes(result, before, after, outcome), *outcome.notes),
        outcome.checked,
        race,
        {name: replace(each, pte=None) for name, each in outcome.lowered.items()},
    )


def _as_written(result: Result, program: Program) -> Result:
    """The written file, read back and counted at the plan's sizes."""
    given = result.graph.given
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
    level = result.request.optimization_level
    if level not in (None, "all"):
        notes.append(f"Run it at ONNX Runtime's optimisation level {level!r}, which no file can say for itself.")
    is_for_speed = result.request.edits is not None or level is not None
    if result.graph.program.format == "TOSA":  # only its types are written
        return notes
    if isinstance(backend_of(result.target), DelegateBackend):
        return notes + _left_to_the_delegate(result, after)
    if after.cost >= before.cost and not before.fails and not result.pins and not is_for_speed:
        notes.append(_nothing_gained(before, solve(before.graph, before.request.with_strategy("optimal"))))
    if after.moved_bytes > result.moved_bytes and result.graph.program.configs is None:
        notes.append(f"The written file copies more than the plan, which has {text.copies_phrase(result)}.")
    converted = caller_conversions(result)
    if not result.held:  # there a pin says how the caller's data lies already
        converted += [name for name in result.graph.inputs if _is_pinned_otherwise(name, result, before)]
    return notes + conversion_costs(result, converted)


def _left_to_the_delegate(result: Result, after: Result) -> list[str]:
    if after.moved_bytes <= result.moved_bytes:
        return []
    return [f"To get to {text.copies_phrase(result)}, as in the plan, the delegate itself needs a better layout pass."]


def _is_pinned_otherwise(name: str, result: Result, today: Result) -> bool:
    return name in result.pins and result.layouts.get(name) != today.layouts.get(name)


def _nothing_gained(today: Result, least: Result) -> str:
    if least.cost < today.cost:
        return f"This plan gains nothing. Strategy optimal would leave {text.copies_phrase(least)}."
    least_bytes = f"In bytes there is nothing to gain: what the model copies already is {text.verdict(least)}."
    return " ".join([least_bytes, *speed_pointers(today)])
