"""The candidates for XNNPACK: the program as written and as rewritten, and ExecuTorch's opt-in passes."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from layoutlab.backends.delegates.options import LoweringOptions, passes_of
from layoutlab.backends.registry import solve
from layoutlab.backends.xnnpack.passes import FOR_EXPANDS, FOR_PERMUTES, lines_to_paste
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.runtimes.budget import NO_TIME
from layoutlab.runtimes.executorch.delegated import has_fewer, rewrites_of
from layoutlab.runtimes.executorch.lowering import Toolchain
from layoutlab.runtimes.executorch.preparing import lowered_inputs, reason_for
from layoutlab.runtimes.executorch.rewriting import result_count
from layoutlab.runtimes.executorch.sessions import LoweredExecutable
from layoutlab.runtimes.lowered import LoweredProgram
from layoutlab.runtimes.observed import Observation, observed_result
from layoutlab.runtimes.runtime import Candidate, Search, Task
from layoutlab.runtimes.sessions import AS_WRITTEN, Entry, Executable, InputSet, cause_of
from layoutlab.runtimes.torch_eager.preparing import EXPORT, EagerPlans
from layoutlab.support.errors import MeasureError
from layoutlab.support.spans import Code, Inline
from layoutlab.support.wording import listed

_Lowerings: TypeAlias = Mapping[str, LoweredProgram | MeasureError]
_REWRITTEN = "rewritten"
_OPT_INS = {"the pass for expands": FOR_EXPANDS, "the passes for permutes": FOR_PERMUTES}
_OPT_INS["all opt-in passes"] = FOR_EXPANDS + FOR_PERMUTES
_LOWERING_SHARE = 0.7


def search_lowerings(task: Task, toolchain: Toolchain) -> Search:
    """Lower each candidate. It must give eager PyTorch's results, or those of the stock lowering."""
    notes, request = list[Inline](), task.request.with_options(LoweringOptions())
    written, best = (solve(task.graph, request.with_strategy(strategy)) for strategy in ("current", "optimal"))
    eager = EagerPlans(written.graph, task.settings)
    original = eager.originals.planned_program(written)
    programs: dict[str, tuple[Result, Any]] = {AS_WRITTEN: (written, original)}
    if rewrites := rewrites_of(best, eager.originals.exported, notes):
        programs[_REWRITTEN] = best, rewrites[0][0]
    for name, passes in _OPT_INS.items():
        programs[f"{AS_WRITTEN}, with {name}"] = (
            solve(task.graph, request.with_options(LoweringOptions(passes))),
            original,
        )
    jobs = [(exported, passes_of(result.request)) for result, exported in programs.values()]
    lowerings = dict(zip(programs, toolchain.lower_each(jobs, _LOWERING_SHARE * task.budget.left), strict=False))
    candidates = [_candidate(name, *program, lowerings) for name, program in programs.items()]
    inputs, count = lowered_inputs(written, eager.originals, task.settings.feeds), result_count(original)
    files = {name: each.pte or b"" for name, each in lowerings.items() if isinstance(each, LoweredProgram)}
    entries = [
        Entry(
            each.name,
            LoweredExecutable("it", files[each.name], inputs.values, count, task.settings.threads),
            each.edits,
        )
        for each in candidates
        if each.is_worth_timing
    ]
    if not entries:
        raise MeasureError(f"No form of {written.graph.program.name} can be lowered. {lowerings[AS_WRITTEN]}")
    references: list[Executable] = [eager.executable(solve(task.graph, replace(request, pins={})), EXPORT)]
    references += [each.executable for each in entries if each.name == AS_WRITTEN]
    input_sets = [InputSet("its inputs", [inputs.values])]
    return Search(candidates, entries, references, input_sets, [*eager.originals.notes, *notes], inputs.random)


def _candidate(name: str, result: Result, exported: Any, lowerings: _Lowerings) -> Candidate:
    own, stock, passes = lowerings.get(name), lowerings[AS_WRITTEN], passes_of(result.request)
    if not isinstance(own, LoweredProgram):
        return Candidate(
            name, result if name == AS_WRITTEN else None, failure=NO_TIME if own is None else cause_of(own)
        )
    observed = observed_result(result, result.request, Observation(own.tool, tuple(_copies(result, exported, own))))
    if name == AS_WRITTEN:
        return Candidate(name, observed)
    is_forced = solve(result.graph, result.request.with_strategy("current")).fails
    if name == _REWRITTEN and isinstance(stock, LoweredProgram) and not is_forced and not has_fewer(own, stock):
        failure = "its lowering has no fewer copies, so it would not be written"
        return Candidate(name, None, failure=failure, is_ruled_out=True)
    alike = (other for other, each in lowerings.items() if isinstance(each, LoweredProgram) and each.pte == own.pte)
    twin = next(other for other in alike if other != _REWRITTEN or name == _REWRITTEN)
    advice = f"lower it with ExecuTorch's {listed(passes)}" if passes else "lower the rewritten program"
    edits = [Code(line) for line in lines_to_paste(passes)] if passes else []
    return Candidate(
        name, observed, advice, len(passes) or 1, same_as=None if twin == name else twin, source_edits=edits
    )


def _copies(result: Result, exported: Any, lowered: LoweredProgram) -> Iterator[Copy]:
    """Put a real lowering's copies on the user's graph, since the plan's own may be those of an ideal layout pass."""
    graph, nodes = result.graph, {node.name: node for node in exported.graph.nodes}
    for copy in lowered.copies:
        at = _nearest_node(graph, nodes.get(copy.at))
        tensor = next(filter(None, graph.nodes[at].results), None) or graph.outputs[0]
        order = result.layouts.get(tensor, ())
        yield Copy(at, "inside", None, tensor, order, order, tensor, copy.bytes, 1, reason_for(copy, at))


def _nearest_node(graph: TypedGraph, start: Any | None) -> str:
    """Name the user's node that is nearest to one of a rewritten program, its readers first."""
    waiting, seen = deque([start] if start else []), {start}
    while waiting:
        node = waiting.popleft()
        if node.name in graph.nodes:
            return str(node.name)
        waiting += [other for other in (*node.users, *node.all_input_nodes) if other not in seen]
        seen.update(waiting)
    return next(iter(graph.nodes))
