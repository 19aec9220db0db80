"""The candidates for ONNX Runtime: the file as written and its rewrites, at several optimisation levels."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from layoutlab.plan.request import ONNX_OPTIMAL, Request
from layoutlab.plan.result import Result
from layoutlab.runtimes.budget import NO_TIME, OutOfTimeError
from layoutlab.runtimes.onnxruntime.files import executable_of
from layoutlab.runtimes.onnxruntime.inputs import usual_inputs
from layoutlab.runtimes.onnxruntime.options import SessionOptions, level_of
from layoutlab.runtimes.onnxruntime.sessions import OnnxExecutable
from layoutlab.runtimes.runtime import Candidate, Search, Task
from layoutlab.runtimes.sessions import AS_WRITTEN, Entry, cause_of
from layoutlab.support.errors import LayoutLabError
from layoutlab.writers.assumptions import for_every_input

_OPTIMAL = "optimal on onnx"  # it may be the fastest even where the runtime copies more for it
_STRATEGIES = {AS_WRITTEN: "current", _OPTIMAL: ONNX_OPTIMAL, "propagated": "propagate"}
# Below its default the runtime first gives up its blocked layouts, and then its fusions, which seldom pays.
_LOWER_LEVELS = {AS_WRITTEN: ("all", "extended", "basic"), _OPTIMAL: ("all", "extended")}
_PREPARING_SHARE = 0.6


@contextmanager
def search_files(task: Task, solve: Callable[[Request], Result]) -> Iterator[Search]:
    """Observe each candidate once in a process of its own, so that one which crashes is only a row."""
    request = task.request.with_options(SessionOptions(level_of(task.request) or "all"))
    (first, *others), task = list(_variants(request)), task._replace(request=request)
    with ExitStack() as files:
        found = _Candidates(task, solve, files)
        found.add(*first)
        with suppress(OutOfTimeError), task.budget.limited_to(_PREPARING_SHARE * task.budget.left):
            for name, file, level in others:
                try:
                    found.add(name, file, level)
                except LayoutLabError as error:
                    found.by_name[name] = Candidate(name, None, failure=cause_of(error))
        candidates = [
            found.by_name.get(name) or Candidate(name, None, failure=NO_TIME) for name, _, _ in (first, *others)
        ]
        written, notes = found.executables[AS_WRITTEN], list(found.notes)
        # Each file's absent weights are drawn on their own, so two files cannot be compared.
        entries = [
            Entry(name, each, found.by_name[name].edits, is_compared=each.model == written.model or not notes)
            for name, each in found.executables.items()
        ]
        if not all(each.is_compared for each in entries):
            notes.append("Without the weights, the results of rewritten files could not be compared.")
        input_sets = usual_inputs(request.sized(task.graph), task.settings.feeds)
        yield Search(candidates, entries, [written], input_sets, notes, written.random_inputs)


def _variants(request: Request) -> Iterator[tuple[str, str, str]]:
    """Yield the name, the file and the level of each candidate, likeliest first."""
    own = level_of(request) or ""
    yield from ((file, file, own) for file in _STRATEGIES)
    for file, levels in _LOWER_LEVELS.items():
        yield from ((f"{file}, level {level}", file, level) for level in levels if level != own)


class _Candidates:
    """The candidates so far, and an executable for each that differs from those before it."""

    def __init__(self, task: Task, solve: Callable[[Request], Result], files: ExitStack) -> None:
        self._task, self._solve, self._files = task, solve, files
        self.by_name: dict[str, Candidate] = {}
        self.executables: dict[str, OnnxExecutable] = {}
        self.notes: tuple[str, ...] = ()

    def add(self, name: str, file: str, level: str) -> None:
        request, is_written = self._task.request, file == AS_WRITTEN
        result = self._solve(request.with_strategy(_STRATEGIES[file]).with_options(SessionOptions(level)))
        twin = next((other for other in self.executables if _are_alike(self.by_name[other].result, result)), None)
        if twin is None and file in self.executables:
            self.executables[name] = replace(self.executables[file], level=level)
        elif twin is None:
            applied = None if is_written else for_every_input(result.for_writing)[0]
            executable, notes = self._files.enter_context(
                executable_of(result.for_writing, level, self._task.settings, applied)
            )
            self.executables[name], self.notes = executable, self.notes or notes
        what = "run the file as written" if is_written else f"run the file that strategy {result.strategy} writes"
        edits = sum((not is_written, level != level_of(request)))
        self.by_name[name] = Candidate(name, result, f"{what}, at optimisation level {level!r}", edits, same_as=twin)


def _are_alike(one: Result | None, other: Result) -> bool:
    assert one is not None
    first, second = one.for_writing, other.for_writing
    is_one_file = (first.cost, dict(first.layouts)) == (second.cost, dict(second.layouts))
    return is_one_file and level_of(one.request) == level_of(other.request)
