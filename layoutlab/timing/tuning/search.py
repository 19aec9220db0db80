"""Finding the fastest plan: a runtime proposes candidates, and each is verified and timed."""

from collections.abc import Sequence
from dataclasses import replace

from layoutlab.cost.time import Stopwatch
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.runtimes.budget import NO_TIME, OutOfTimeError
from layoutlab.runtimes.registry import runtime_for
from layoutlab.runtimes.runtime import Candidate, Search, Settings, Task
from layoutlab.runtimes.sessions import AS_WRITTEN, hosted
from layoutlab.support.errors import MeasureError, TargetError
from layoutlab.support.wording import format_seconds, listed, printable
from layoutlab.timing.measuring import about_random_inputs, as_run, installed_runtime
from layoutlab.timing.rewriting import why_unverified
from layoutlab.timing.selection import LEAST_RUNS
from layoutlab.timing.trials import Trials, run_trials
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.timing.tuning.pinned import over_unpinned, search_beside_unpinned
from layoutlab.timing.verifying import for_host

# The search plans to end in time. Past this much more, whatever is running is stopped.
_GRACE_SHARE, _GRACE_SECONDS = 0.1, 2


def as_written(graph: TypedGraph, request: Request) -> Request:
    """Ask for the model as written, under the same pins, on the target that is tuned."""
    return as_run(graph, request.with_strategy("current"))


def can_tune(graph: TypedGraph, request: Request) -> bool:
    runtime = runtime_for(graph.program, request.target)
    return runtime is not None and runtime.can_tune(graph, as_written(graph, request))


def prices_kernels(result: Result) -> bool:
    runtime = runtime_for(result.graph.program, result.target)
    return runtime is not None and runtime.prices_kernels(result)


def stopwatch_for(result: Result, settings: Settings) -> Stopwatch | None:
    """Time the kernels of the plan's graph as written, which takes a few runs. None where kernels have no prices."""
    return (
        installed_runtime(result.graph, result.request).stopwatch(result, settings) if prices_kernels(result) else None
    )


def tune(task: Task) -> Tuning:
    """Find the fastest candidate. Raises if there is no answer, because none could be compared with the model."""
    graph, request, settings, budget = task._replace(request=as_written(task.graph, task.request))
    if not can_tune(graph, request):
        raise TargetError(_why_not_tuned(graph, request))
    if settings.feeds is not None:  # so that the bytes are those of the runs
        request = request.with_sizes(graph, settings.feeds.sizes)
    runtime = installed_runtime(graph, request)
    try:
        with (
            budget.limited_to(budget.left + _GRACE_SHARE * budget.seconds + _GRACE_SECONDS),
            search_beside_unpinned(runtime, Task(graph, request, settings, budget)) as search,
        ):
            executables = [each.executable for each in search.entries]
            references = for_host(search.references, search.input_sets, executables)
            everything = [*executables, *search.references]
            trials = hosted(everything, run_trials, search.entries, references, search.input_sets, budget)
    except OutOfTimeError as error:
        stage = f", and had got to: {printable(str(error))}" if str(error) else ""
        raise _no_answer(
            graph, f"The budget of {format_seconds(budget.seconds)} ran out{stage}. Give it more seconds."
        ) from None
    if why := _why_no_answer(search, trials):
        raise _no_answer(graph, why)
    is_verified = all(each.is_compared for each in search.entries if each.name == trials.selection.winner)
    notes = (*search.notes, *about_random_inputs(search.random_inputs))
    candidates = [_with_failure(each, trials) for each in search.candidates]
    title = trials.runtime or runtime.title
    return Tuning(
        candidates,
        over_unpinned(trials.selection),
        title,
        trials.threads,
        is_verified,
        settings,
        budget.spent,
        notes,
        search.stopwatch,
    )


def _why_not_tuned(graph: TypedGraph, request: Request) -> str:
    return (
        f"{graph.program.name} ({graph.program.format}) cannot be tuned for the target {request.target.name!r}. "
        "A PyTorch model can be tuned for 'torch', 'inductor' or 'xnnpack', and an ONNX model for 'onnxruntime'."
    )


def _with_failure(candidate: Candidate, trials: Trials) -> Candidate:
    return replace(candidate, failure=candidate.failure or trials.selection.failures.get(candidate.name))


def _no_answer(graph: TypedGraph, why: str) -> MeasureError:
    return MeasureError(f"Tuning {graph.program.name} has no answer, because nothing was compared. {why}")


def _why_no_answer(search: Search, trials: Trials) -> str | None:
    """Say why the model as written cannot be called the fastest, if no other candidate was timed."""
    selection, (written, *others) = trials.selection, [_with_failure(each, trials) for each in search.candidates]
    if any(each.name in selection.standings for each in others):
        return None
    if trials.obstacle is not None:
        return why_unverified(trials.obstacle, list(search.random_inputs))
    undecided = [each for each in others if each.failure and not each.is_ruled_out]
    if written.failure not in (None, NO_TIME):
        undecided.insert(0, written)
    if not undecided:
        return None
    runs = (len(undecided) + 1) * LEAST_RUNS * selection.seconds_per_run
    more = " Give it more seconds" + (
        f": timing them takes {format_seconds(runs)}, once each is prepared." if runs else "."
    )
    return _failures(undecided) + (more if any(each.failure == NO_TIME for each in undecided) else "")


def _failures(candidates: Sequence[Candidate]) -> str:
    alike: dict[str, list[str]] = {}
    for each in candidates:
        name = "the model as written" if each.name == AS_WRITTEN else repr(each.name)
        alike.setdefault(str(each.failure).rstrip("."), []).append(name)
    return " ".join(f"For {listed(names)}, {printable(failure)}." for failure, names in alike.items())
