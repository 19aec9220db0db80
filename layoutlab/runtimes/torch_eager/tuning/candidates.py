"""The candidates for eager PyTorch: the one-liners, the fewest bytes, and plans that are solved for time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import torch

from layoutlab.backends.registry import solve
from layoutlab.cost.time import Stopwatch
from layoutlab.plan.result import Result
from layoutlab.runtimes.budget import NO_TIME, Budget, OutOfTimeError
from layoutlab.runtimes.prediction import predicted_seconds
from layoutlab.runtimes.runtime import FEWEST_BYTES, Candidate, Search, Task
from layoutlab.runtimes.sessions import AS_WRITTEN, Entry, InputSet
from layoutlab.runtimes.torch_eager.modes import program_draws
from layoutlab.runtimes.torch_eager.preparing import MODULE, EagerPlans
from layoutlab.runtimes.torch_eager.tuning import plans
from layoutlab.runtimes.torch_eager.tuning.kernels import KernelTimes
from layoutlab.support.errors import MeasureError
from layoutlab.writers.advice import advice_for
from layoutlab.writers.torch.edits import source_edits
from layoutlab.writers.torch.weights import stored_tensors

_SOLVING_SHARE, _PRICING_SHARE = 0.15, 0.45  # of what is left of the budget
_RUNS_KEPT_FOR_TIMING = 30
_IN_REACH = 1.08  # of the best prediction; a candidate further behind is timed only if it is a one-liner
_CALLS = 2  # the second shows what the first did to the model's state


def search_plans(task: Task) -> Search:
    """Find the candidates, and make those ready that may win."""
    budget, written = task.budget, as_written(task)
    eager, found = EagerPlans(written.graph, task.settings), _Candidates(written)
    before = budget.spent
    form = eager.form_of(written)  # it takes one run
    reserve = _RUNS_KEPT_FOR_TIMING * (budget.spent - before) / 2
    found.add(plans.one_liners(written, eager.inputs.values))
    with suppress(OutOfTimeError), budget.limited_to(_SOLVING_SHARE * budget.left):
        found.add({FEWEST_BYTES: lambda: plans.fewest_bytes(written)})
    seconds = min(_PRICING_SHARE * budget.left, max(budget.left - reserve, _SOLVING_SHARE * budget.left))
    stopwatch = _add_priced(found, eager, budget, seconds)
    with suppress(OutOfTimeError), budget.limited_to(_SOLVING_SHARE * budget.left):
        found.add(plans.fixed(written, found.best_layouts()))
    candidates = [_with_source_edits(each, eager) for each in _without_hopeless(list(found.by_name.values()))]
    entries = list(_entries(candidates, eager, form))
    plain = solve(written.graph, replace(written.request.with_strategy("current"), pins={}))
    forms = dict.fromkeys(
        [form, *(eager.form_of(each.result) for each in candidates if each.result and each.is_worth_timing)]
    )
    references = [eager.executable(plain, each) for each in forms]
    input_sets = [InputSet("its inputs", [eager.inputs.values] * _CALLS, with_gradients=eager.is_training)]
    return Search(
        candidates, entries, references, input_sets, eager.originals.notes, eager.inputs.random, stopwatch, form
    )


def kernel_times(eager: EagerPlans, clock: Callable[[], float]) -> Stopwatch | None:
    """Time the kernels one by one, where an exported forward pass runs on the CPU, whose kernels the solver knows.

    That happens in the user's process, so not for a model that draws random numbers.
    """
    if eager.is_training or not eager.originals.has_export or program_draws(eager.originals.present):
        return None
    tensors = (*stored_tensors(eager.originals.exported).values(), *eager.inputs.values.values())
    if not all(each.is_cpu for each in filter(torch.is_tensor, tensors)):
        return None
    return KernelTimes(eager.originals.exported, eager.inputs, eager.conditions, clock)


def as_written(task: Task) -> Result:
    """Solve the model as written. If the user's pins make a node fail, what fixes that is part of every candidate."""
    written = solve(task.graph, task.request)
    if written.fails and written.pins:
        written = plans.with_edits(written, solve(task.graph, task.request.with_strategy("propagate")).edits)
    if written.fails and written.pins:
        raise MeasureError(f"No plan runs under these pins: {written.problems[-1].message}")
    return written


class _Candidates:
    """The candidates so far. One is entered as out of time before it is looked for, in case that is so."""

    def __init__(self, written: Result) -> None:
        self.written, self.by_name = written, {AS_WRITTEN: Candidate(AS_WRITTEN, written)}

    def add(self, finders: dict[str, plans.Finder]) -> None:
        self.by_name |= {name: Candidate(name, None, failure=NO_TIME) for name in finders}
        for name, find in finders.items():
            self.by_name[name] = self._candidate(name, find())

    def predict(self, stopwatch: Stopwatch) -> None:
        for name, candidate in self.by_name.items():
            if candidate.result is not None and candidate.predicted is None:
                self.by_name[name] = replace(candidate, predicted=predicted_seconds(candidate.result, stopwatch))

    def best_layouts(self) -> dict[str, Result]:
        """The candidate that is predicted fastest, unless that is the model as written."""
        priced = [each for each in self.by_name.values() if each.predicted]
        best = min(priced, key=lambda each: each.predicted or 0, default=None)
        return {best.name: best.result} if best and best.result and best.name != AS_WRITTEN else {}

    def _candidate(self, name: str, result: Result) -> Candidate:
        twins = (each.name for each in self.by_name.values() if each.result and each.result.edits == result.edits)
        failure = f"it would not run correctly: {result.problems[-1].message}" if result.fails else None
        advice = advice_for(result)
        return Candidate(name, result, advice.text, advice.edits, failure=failure, same_as=next(twins, None))


def _add_priced(found: _Candidates, eager: EagerPlans, budget: Budget, seconds: float) -> Stopwatch | None:
    """Predict the candidates so far, and add those that are solved with the kernels' prices."""
    stopwatch, failure = None, NO_TIME
    try:
        with budget.limited_to(seconds):
            if (stopwatch := kernel_times(eager, budget.clock)) is None:
                return None
            found.predict(stopwatch)
            for name, find in plans.solved_for_time(found.written, stopwatch).items():
                found.add({name: find})
                found.predict(stopwatch)
    except OutOfTimeError:
        pass
    except MeasureError as error:
        failure = str(error)
    found.by_name.setdefault(plans.SOLVED, Candidate(plans.SOLVED, None, failure=failure))
    return stopwatch


def _without_hopeless(candidates: list[Candidate]) -> list[Candidate]:
    """Rule out those that the kernels' times put far behind, and once those are known, those that cannot run."""
    best = min(filter(None, (each.predicted for each in candidates)), default=0)
    needed = {AS_WRITTEN, *(each.same_as or each.name for each in candidates if each.name in plans.BASELINES)}
    is_priced = any(each.name == plans.SOLVED and each.result for each in candidates)

    def judged(each: Candidate) -> Candidate:
        if each.is_worth_timing and each.name not in needed and (each.predicted or 0) > _IN_REACH * best:
            return replace(each, failure="it was not timed, as its kernels' times put it far behind", is_ruled_out=True)
        return replace(each, is_ruled_out=is_priced and each.result is not None and each.result.fails)

    return list(map(judged, candidates))


def _with_source_edits(candidate: Candidate, eager: EagerPlans) -> Candidate:
    """Add the lines to change. Only an exported forward pass can run a candidate that edits the model's code."""
    result, originals = candidate.result, eager.originals
    if result is None or not candidate.is_worth_timing:
        return candidate
    can_apply = originals.can_plan_module(result)
    if not can_apply and (not originals.has_export or (eager.is_training and originals.source.module is not None)):
        return replace(candidate, failure="it edits the model's code, so it cannot be run before you do")
    edits = source_edits(result, originals.present if originals.has_export else None)
    return replace(candidate, source_edits=edits, can_apply=can_apply and bool(edits))


def _entries(candidates: Sequence[Candidate], eager: EagerPlans, first_form: str) -> Iterator[Entry]:
    """Yield the likeliest first. One that runs as an export is set beside the export of the model as written."""
    written, *others = (each for each in candidates if each.is_worth_timing)
    assert written.result is not None
    baselines = {first_form: AS_WRITTEN}
    yield Entry(AS_WRITTEN, eager.executable(written.result, first_form))
    for each in sorted(others, key=lambda each: each.predicted or 0):
        assert each.result is not None
        if (form := eager.form_of(each.result) if first_form == MODULE else first_form) not in baselines:
            name = baselines[form] = f"{AS_WRITTEN}, exported"
            yield Entry(name, eager.executable(written.result, form), baseline=name)
        yield Entry(each.name, eager.executable(each.result, form), each.edits, baselines[form])
