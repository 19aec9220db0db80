"""Tuning for XNNPACK: the program as written and as rewritten, each with and without ExecuTorch's opt-in passes."""

from importlib.metadata import version
from typing import Any

from layoutlab.backends.delegates.observed import LoweredProgram
from layoutlab.backends.executorch.runtime import RUNTIME
from layoutlab.backends.registry import solve
from layoutlab.backends.xnnpack.backend import XNNPACK
from layoutlab.backends.xnnpack.passes import FOR_EXPANDS, FOR_PERMUTES, lines_to_paste
from layoutlab.plan.result import Result
from layoutlab.support.child import in_child
from layoutlab.support.errors import MeasureError
from layoutlab.support.wording import listed
from layoutlab.timing.torch.lowered import inputs_for
from layoutlab.timing.torch.models import filled_program, planned_program, source_of
from layoutlab.timing.tuning.contest import NO_TIME, cause_of
from layoutlab.timing.tuning.lowered_contest import LoweredEntrant, hold_lowered_contest
from layoutlab.timing.tuning.outcome import AS_WRITTEN, Candidate, Task, Tuning, runnable
from layoutlab.writers.torch.delegated import has_fewer, rewrites_of

_REWRITTEN = "rewritten"
_OPT_INS = {"the pass for expands": FOR_EXPANDS, "the passes for permutes": FOR_PERMUTES}
_OPT_INS["all opt-in passes"] = FOR_EXPANDS + FOR_PERMUTES
_LOWERING_SHARE = 0.8


def tune(task: Task) -> Tuning:
    notes, request = list[str](), task.request.with_passes(())
    written, best = (solve(task.graph, request.with_strategy(strategy)) for strategy in ("current", "optimal"))
    original = planned_program(written, source_of(written), notes)
    rewrites = rewrites_of(best, filled_program(written, source_of(written), []), notes)
    entries: dict[str, tuple[Result, Any]] = {AS_WRITTEN: (written, original)}
    entries |= {_REWRITTEN: (best, rewrites[0][0])} if rewrites else {}
    for name, passes in _OPT_INS.items():
        entries[f"{AS_WRITTEN}, with {name}"] = solve(task.graph, request.with_passes(passes)), original
    assert XNNPACK.delegate.toolchain is not None
    jobs = [(exported, result.request.passes) for result, exported in entries.values()]
    found = XNNPACK.delegate.toolchain.lower_each(jobs, _LOWERING_SHARE * task.budget.left)
    if isinstance(found[0], MeasureError):
        raise found[0]
    lowerings = dict(zip(entries, found, strict=False))
    candidates = [_candidate(name, result, lowerings) for name, (result, _) in entries.items()]
    files = {name: each.pte or b"" for name, each in lowerings.items() if isinstance(each, LoweredProgram)}
    entrants = [LoweredEntrant(each.name, each.edits, files[each.name]) for each in runnable(candidates)]
    inputs = inputs_for(written, task.feeds)
    contest, threads = in_child(RUNTIME, hold_lowered_contest, entrants, inputs, task.threads, task.budget.left)
    passes = entries[contest.winner][0].request.passes
    edits = lines_to_paste(passes) if passes else []
    return Tuning(candidates, contest, f"{RUNTIME} {version('executorch')}", threads, True, edits, notes)


def _candidate(name: str, result: Result, lowerings: dict[str, LoweredProgram | MeasureError]) -> Candidate:
    own, stock, passes = lowerings.get(name), lowerings[AS_WRITTEN], result.request.passes
    if not isinstance(own, LoweredProgram):
        return Candidate(name, None, failure=NO_TIME if own is None else cause_of(own))
    assert isinstance(stock, LoweredProgram)
    if name == AS_WRITTEN:
        return Candidate(name, result)
    if name == _REWRITTEN and not has_fewer(own, stock):
        return Candidate(name, None, failure="its lowering has no fewer copies, so `rewrite` would not write it")
    alike = (other for other, each in lowerings.items() if isinstance(each, LoweredProgram) and each.pte == own.pte)
    twin = next(other for other in alike if other != _REWRITTEN or name == _REWRITTEN)
    advice = (
        f"lower it with ExecuTorch's {listed(list(passes))}" if passes else "lower the program that `rewrite` writes"
    )
    return Candidate(name, result, advice, len(passes) or 1, same_as=None if twin == name else twin)
