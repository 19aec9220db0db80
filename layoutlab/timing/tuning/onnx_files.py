"""The candidates for ONNX Runtime: the file as written and its rewrites, at several optimisation levels."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace

from layoutlab.backends.onnxruntime.model import case_of
from layoutlab.backends.onnxruntime.session import RUNTIME, OnnxCase
from layoutlab.backends.registry import solve
from layoutlab.plan.result import Result
from layoutlab.support.child import in_child
from layoutlab.support.errors import LayoutLabError
from layoutlab.timing.tuning.budget import OutOfTimeError
from layoutlab.timing.tuning.contest import NO_TIME, cause_of
from layoutlab.timing.tuning.onnx_contest import Entrant, hold_onnx_contest
from layoutlab.timing.tuning.outcome import AS_WRITTEN, FEWEST_BYTES, Candidate, Task, Tuning, runnable
from layoutlab.writers.assumptions import for_every_input

_STRATEGIES = {AS_WRITTEN: "current", FEWEST_BYTES: "optimal", "propagated": "propagate"}
# Below its default the runtime first gives up its blocked layouts, and then its fusions, which seldom pays.
_LEVELS, _LEVELS_FOR_WRITTEN = ("all", "extended"), ("all", "extended", "basic")
_PREPARING_SHARE = 0.5
_CHILD_SECONDS = 0.5  # to start the process that races


def tune(task: Task) -> Tuning:
    task = task._replace(request=task.request.with_optimization_level(task.request.optimization_level or "all"))
    with ExitStack() as files:
        field = _Field(task, files)
        with suppress(OutOfTimeError), task.budget.limited_to(_PREPARING_SHARE * task.budget.left):
            field.add_rivals()
        candidates = [field.found.get(name) or Candidate(name, None, failure=NO_TIME) for name, _, _ in field.planned]
        written = field.cases[AS_WRITTEN]
        # Each file's absent weights are made up on their own, so two files cannot be compared.
        lacks_weights = bool(written.notes)
        entrants = [
            Entrant(each.name, each.edits, case, is_compared=case.file == written.file or not lacks_weights)
            for each in runnable(candidates)
            for case in [field.cases[each.name]]
        ]
        contest, version = in_child(RUNTIME, hold_onnx_contest, entrants, task.budget.left - _CHILD_SECONDS)
    notes = list(written.notes)
    if not all(each.is_compared for each in entrants):
        notes.append("Without the weights, the results of rewritten files could not be compared.")
    is_verified = all(each.is_compared for each in entrants if each.name == contest.winner)
    return Tuning(candidates, contest, f"{RUNTIME} {version}", task.threads, is_verified, notes=notes)


class _Field:
    """The candidates, each observed once in a process of its own, so that one which crashes is only a row."""

    def __init__(self, task: Task, files: ExitStack) -> None:
        self._task, self._files = task, files
        self.found: dict[str, Candidate] = {}
        self.cases: dict[str, OnnxCase] = {}
        self.planned = list(self._planned())
        self._add(*self.planned[0])

    def _planned(self) -> Iterator[tuple[str, str, str]]:
        """The name, the file and the level of each, likeliest first."""
        own = self._task.request.optimization_level or ""
        yield from ((file, file, own) for file in _STRATEGIES)
        for file, levels in ((AS_WRITTEN, _LEVELS_FOR_WRITTEN), (FEWEST_BYTES, _LEVELS)):
            yield from ((f"{file}, level {level}", file, level) for level in levels if level != own)

    def add_rivals(self) -> None:
        for name, file, level in self.planned[1:]:
            try:
                self._add(name, file, level)
            except LayoutLabError as error:
                self.found[name] = Candidate(name, None, failure=cause_of(error))

    def _add(self, name: str, file: str, level: str) -> None:
        task, is_written = self._task, file == AS_WRITTEN
        result = solve(task.graph, task.request.with_strategy(_STRATEGIES[file]).with_optimization_level(level))
        twins = (each.name for each in runnable(self.found.values()) if each.result and _are_alike(each.result, result))
        twin = next(twins, None)
        if twin is None and file in self.cases:
            self.cases[name] = replace(self.cases[file], level=level)
        elif twin is None:
            plan = result.for_writing if is_written else for_every_input(result.for_writing)[0]
            self.cases[name] = self._files.enter_context(case_of(plan, level, task.feeds, task.threads))
        what = "run the file as written" if is_written else f"run the file that strategy {result.strategy} writes"
        edits = sum((not is_written, level != task.request.optimization_level))
        self.found[name] = Candidate(name, result, f"{what}, at optimisation level {level!r}", edits, same_as=twin)


def _are_alike(one: Result, other: Result) -> bool:
    first, second = one.for_writing, other.for_writing
    is_one_file = (first.cost, dict(first.layouts)) == (second.cost, dict(second.layouts))
    return is_one_file and one.request.optimization_level == other.request.optimization_level
