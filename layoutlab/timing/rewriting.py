"""Writing a plan into its model. The new file takes its name only once it has behaved as the original does."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from layoutlab.backends.xla.configs import with_config
from layoutlab.graph.infer.analysis import analyse
from layoutlab.graph.ir import Program
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.edits import Edits
from layoutlab.plan.options import Options
from layoutlab.plan.pins import Pins, subject
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.readers.registry import read_program
from layoutlab.runtimes.registry import runtime_for, runtimes_of
from layoutlab.runtimes.runtime import AFTER, BEFORE, Check, Draft, Job, Settings, random_input_names
from layoutlab.runtimes.sessions import HOW_TO_FEED, OTHER_SIZES, RANDOM_INPUTS, hosted
from layoutlab.support.benchmark import Benchmark
from layoutlab.support.errors import CrashError, WriteError
from layoutlab.support.wording import listed
from layoutlab.timing.measuring import plan_for_run
from layoutlab.timing.runs import verify_and_time
from layoutlab.timing.targets import solve
from layoutlab.timing.verifying import RUNNING_THE_ORIGINAL, Obstacle, Verdict, for_host
from layoutlab.writers.registry import write_without_runtime

_NOT_COMPARED = "The results were not compared"


@dataclass
class _Outcome:
    draft: Draft
    checked: str | None = None
    benchmark: Benchmark[str] = field(default_factory=lambda: Benchmark({}, {}))


@dataclass(frozen=True)
class Rewrite:
    """A plan that was written. `before` and `after` are the `current` plans of the model and of the written file.

    `checked` says how it was verified, and `benchmark` has the times `BEFORE` and `AFTER`.
    """

    path: Path
    result: Result
    before: Result
    after: Result
    draft: Draft
    checked: str | None
    benchmark: Benchmark[str]


def rewrite(result: Result, job: Job) -> Rewrite:
    """Leave the whole file at `job.path`, or raise and leave every file as it was."""
    result = _on_the_export(result)
    graph = result.graph
    pins: Pins = {key: order for key, order in result.pins.items() if graph.program.dialect and key in graph.inputs}
    today = result.request.with_strategy("current").with_options(Options())
    before = _planned(graph, today.with_pins(graph, pins), job.feeds)
    outcome = _written(result, job)
    draft = outcome.draft
    after = _read_back(result, draft.program or read_program(job.path), job) if job.path.is_file() else result
    lowered = {side: replace(each, pte=None) for side, each in draft.lowered.items()}
    light = replace(draft, checks=[], lowered=lowered, program=None)
    return Rewrite(job.path, result, before, after, light, outcome.checked, outcome.benchmark)


def _on_the_export(result: Result) -> Result:
    """Carry a plan over from a recorded run to the model's export, if any. They share only inputs and weights."""
    given, request = result.graph.given, result.request
    if given.program.uncompiled is None or not given.program.dialect:
        return result
    graph = analyse(given.program.uncompiled, given.dims, given.shapes)
    shared = {*graph.inputs, *graph.program.weights}
    edits = request.edits or Edits()
    for key in (*result.pins, *edits.changes, *edits.removed):
        if key not in shared:
            raise WriteError(
                f"Nothing was written, because {subject(key)} is part of a recorded run, and the model takes another "
                "path when it is exported. Load the program that `torch.export.export` makes of it, and plan that."
            )
    return solve(graph, request)


def _planned(graph: TypedGraph, request: Request, feeds: Feeds | None) -> Result:
    """Solve a request at its own sizes. An observed target runs on the feeds, if they have those."""
    fits = feeds is not None and request.with_sizes(graph, feeds.sizes) == request
    return plan_for_run(graph, request, Settings(feeds if fits else None))


def _read_back(result: Result, program: Program, job: Job) -> Result:
    """Count the written file's copies, at the plan's sizes."""
    given = result.graph.given
    is_fixed = program.dialect and (given.dims or given.shapes)
    shapes = {name: result.graph.shapes[name] or () for name in result.graph.inputs if is_fixed}
    graph = analyse(replace(program, size_hints={**program.size_hints, **result.graph.sizes}), {}, shapes)
    request = Request(result.target, "current", options=result.request.options).at_sizes_of(graph)
    if program.configs is not None:
        request = with_config(graph, request.with_strategy("propagate"), 0)
    return _planned(graph, request, None if result.pins else job.feeds)  # a pinned input has other axes now


def _written(result: Result, job: Job) -> _Outcome:
    program = result.graph.program
    if not (runtimes := runtimes_of(program)):
        return _Outcome(Draft(notes=[write_without_runtime(result, job.path)]))
    if (runtime := runtime_for(program, result.target)) is None:
        targets = listed([repr(target.name) for each in runtimes for target in each.targets], most=20)
        raise WriteError(
            f"{program.name} can be given only a plan for one of the targets {targets}, and this one is for "
            f"{result.target.name!r}."
        )
    random_inputs = list(random_input_names(result.graph, job.feeds))
    with runtime.draft(result, job) as draft:
        outcome = _Outcome(draft)
        for check in draft.checks:
            verdict, benchmark = _run(check)
            if verdict.mismatch is not None:
                raise WriteError(f"Nothing was written, because {verdict.mismatch.rstrip('.')}. {check.advice}".strip())
            if verdict.obstacle is not None and check.is_extra:
                continue
            if verdict.obstacle is not None:
                _note_obstacle(outcome, verdict.obstacle, random_inputs, is_fed=job.feeds is not None)
                break
            if AFTER in benchmark.failures and BEFORE in benchmark.times:
                cause = benchmark.failures[AFTER]
                raise WriteError(f"Nothing was written, because the rewritten model fails when it is timed: {cause}")
            _note_agreement(outcome, check, verdict)
            outcome.benchmark = benchmark if check.timed else outcome.benchmark
        if draft.unverified and program.path is not None and job.path.exists() and job.path.samefile(program.path):
            raise WriteError(
                f"Nothing was written, because an unverified file would replace the original. {draft.unverified} "
                "Choose another name, or turn verifying off."
            )
    return outcome


def _run(check: Check) -> tuple[Verdict, Benchmark[str]]:
    others = [check.rewritten, *check.timed.values()]
    references = for_host(check.references, check.input_sets, others)
    try:
        everything = [*check.references, *others]
        return hosted(everything, verify_and_time, references, check.rewritten, check.input_sets, check.timed)
    except CrashError as error:
        if len(check.references) > 1:  # it may be the second reference that crashes, and the rewrite may be its fix
            return _run(check._replace(references=check.references[:1], timed={AFTER: check.timed[AFTER]}))
        if error.stage != RUNNING_THE_ORIGINAL:
            raise WriteError(f"Nothing was written, because {error}") from None
        return Verdict(obstacle=Obstacle("running", str(error))), Benchmark({}, {})


def _note_agreement(outcome: _Outcome, check: Check, verdict: Verdict) -> None:
    original, runtime = check.references[verdict.reference], check.rewritten.runtime
    if outcome.checked is not None:
        outcome.checked += f"; in {runtime}, {check.rewritten.name} agrees with {original.name}"
        return
    outcome.checked = f"{runtime} gives the same {listed(verdict.parts)} on {listed(verdict.purposes, most=12)}"
    if OTHER_SIZES in verdict.refused:
        outcome.checked += ", and refuses the sizes that the original refuses"
    has_other_sizes = any(each.purpose == OTHER_SIZES for each in check.input_sets)
    if has_other_sizes and not (OTHER_SIZES in verdict.purposes and RANDOM_INPUTS in verdict.purposes):
        outcome.draft.notes.append(
            "The original ran at only one of the sets of sizes tried, so only that was compared."
        )


def _note_obstacle(outcome: _Outcome, obstacle: Obstacle, random_inputs: list[str], *, is_fed: bool) -> None:
    if obstacle.kind == "running" and is_fed and not random_inputs:
        raise WriteError(f"Nothing was written, because the original does not run on your inputs: {obstacle.detail}")
    outcome.checked, outcome.draft.unverified = None, why_unverified(obstacle, random_inputs)


def why_unverified(obstacle: Obstacle, random_inputs: list[str]) -> str:
    """Say in whole sentences why nothing could be compared, and what would help."""
    ours = f"random inputs ({listed([repr(name) for name in random_inputs])})"
    if obstacle.kind == "loading":
        return f"{_NOT_COMPARED}, because {obstacle.detail}"
    if obstacle.kind == "random":
        differs = f" That may be why {obstacle.detail}." if obstacle.detail else ""
        return f"{_NOT_COMPARED}, because the original's are random, as they are in training mode.{differs}"
    if obstacle.kind == "blank":
        inputs, advice = (ours, HOW_TO_FEED) if random_inputs else ("these inputs", "Give other inputs.")
        return f"The results prove nothing: on {inputs}, {obstacle.detail} holds no numbers. {advice}"
    if not random_inputs:
        return f"{_NOT_COMPARED}, because the original does not run: {obstacle.detail}"
    return f"{_NOT_COMPARED}, because {ours} do not suit this model. {HOW_TO_FEED} It fails with: {obstacle.detail}"
