"""Tuning for eager PyTorch."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import torch

from layoutlab.backends.registry import solve
from layoutlab.cost.time import Stopwatch
from layoutlab.plan.result import Result
from layoutlab.support.errors import MeasureError
from layoutlab.timing.torch.eager import RUNTIME
from layoutlab.timing.tuning import eager_candidates as plans
from layoutlab.timing.tuning.budget import Budget, OutOfTimeError
from layoutlab.timing.tuning.contest import NO_TIME, RUNS_TO_RACE, Entry, Run, hold_contest
from layoutlab.timing.tuning.kernels import KernelTimes
from layoutlab.timing.tuning.outcome import AS_WRITTEN, FEWEST_BYTES, Candidate, Task, Tuning, runnable
from layoutlab.timing.tuning.prediction import predicted_seconds
from layoutlab.timing.tuning.programs import EagerModel
from layoutlab.writers.advice import advice_for
from layoutlab.writers.torch.edits import source_edits

_SOLVING_SHARE, _PRICING_SHARE = 0.15, 0.45  # of what is left of the budget
_RUNS_KEPT_FOR_RACING = 3 * RUNS_TO_RACE
_IN_REACH = 1.08  # of the best prediction; a candidate further behind is raced only if it is a baseline


def tune(task: Task) -> Tuning:
    budget, written = task.budget, _as_written(task)
    model = EagerModel(written, task.feeds, task.threads)
    with model.running():
        before = budget.spent
        model.observe_original()
        reserve = _RUNS_KEPT_FOR_RACING * (budget.spent - before)
        field = _Field(written)
        field.add(plans.one_liners(written))
        with suppress(OutOfTimeError), budget.limited_to(_SOLVING_SHARE * budget.left):
            field.add({FEWEST_BYTES: partial(plans.fewest_bytes, written)})
        stopwatch = _add_priced(field, model, budget, min(_PRICING_SHARE * budget.left, budget.left - reserve))
        candidates = _without_hopeless(list(field.candidates.values()))
        contest = hold_contest([_entry(model, each) for each in _likeliest_first(candidates)], budget)
        threads = torch.get_num_threads()
    tuning = Tuning(candidates, contest, RUNTIME, threads, True, notes=model.notes, stopwatch=stopwatch)
    return replace(tuning, edits=source_edits(tuning.result, model.exported))


def _as_written(task: Task) -> Result:
    """Under the user's pins. If those make a node fail, the conversions that mend it are part of every candidate."""
    written = solve(task.graph, task.request)
    if written.fails and written.pins:
        written = plans.with_edits(written, solve(task.graph, task.request.with_strategy("propagate")).edits)
    if written.fails and written.pins:
        raise MeasureError(f"No plan runs under these pins: {written.problems[-1].message}")
    return written


class _Field:
    """The candidates so far. One is entered as out of time before it is looked for, in case that is so."""

    def __init__(self, written: Result) -> None:
        self.written, self.candidates = written, {AS_WRITTEN: Candidate(AS_WRITTEN, written)}

    def add(self, finders: dict[str, plans.Finder]) -> None:
        self.candidates |= {name: Candidate(name, None, failure=NO_TIME) for name in finders}
        for name, find in finders.items():
            self.candidates[name] = self._candidate(name, find())

    def predict(self, stopwatch: Stopwatch) -> None:
        for name, candidate in self.candidates.items():
            if candidate.result is not None and candidate.predicted is None:
                self.candidates[name] = replace(candidate, predicted=predicted_seconds(candidate.result, stopwatch))

    def _candidate(self, name: str, result: Result) -> Candidate:
        twins = (each.name for each in self.candidates.values() if each.result and each.result.edits == result.edits)
        failure = f"it would not run correctly: {result.problems[-1].message}" if result.fails else None
        advice = advice_for(result)
        return Candidate(name, result, advice.text, advice.edits, failure=failure, same_as=next(twins, None))


def _add_priced(field: _Field, model: EagerModel, budget: Budget, seconds: float) -> Stopwatch | None:
    """Predicts the candidates so far, and adds those that are solved with the kernels' prices."""
    stopwatch = None
    with suppress(OutOfTimeError), budget.limited_to(seconds):
        stopwatch = KernelTimes(model, budget.clock)
        field.predict(stopwatch)
        for name, find in plans.solved_for_time(field.written, stopwatch).items():
            field.add({name: find})
            field.predict(stopwatch)
    if plans.SOLVED not in field.candidates:
        field.candidates[plans.SOLVED] = Candidate(plans.SOLVED, None, failure=NO_TIME)
    return stopwatch


def _without_hopeless(candidates: list[Candidate]) -> list[Candidate]:
    best = min(filter(None, (each.predicted for each in candidates)), default=0)
    needed = {AS_WRITTEN, *(each.same_as or each.name for each in candidates if each.name in plans.BASELINES)}
    hopeless = {
        each.name
        for each in runnable(candidates)
        if each.name not in needed and (each.predicted or 0) > _IN_REACH * best
    }
    failure = "it was not raced, since its kernels' times put it far behind"
    return [replace(each, failure=failure) if each.name in hopeless else each for each in candidates]


def _likeliest_first(candidates: list[Candidate]) -> list[Candidate]:
    written, *rivals = runnable(candidates)
    return [written, *sorted(rivals, key=lambda each: each.predicted or written.predicted or 0)]


def _entry(model: EagerModel, candidate: Candidate) -> Entry:
    def start() -> Run:
        assert candidate.result is not None
        return model.start(candidate.result)

    return Entry(candidate.name, candidate.edits, start)
