"""The back end that every delegate shares."""

from dataclasses import dataclass, replace
from typing import Literal

from layoutlab.backends.backend import ReplayedBackend
from layoutlab.backends.delegates.kernels import Delegate
from layoutlab.backends.delegates.options import LoweringOptions, passes_of
from layoutlab.backends.delegates.partitions import DelegateTarget, Partitioning, partitioning
from layoutlab.backends.delegates.replay import replay_delegate
from layoutlab.backends.executorch.backend import EXECUTORCH
from layoutlab.backends.executorch.portable import VERSION
from layoutlab.cost.model import CostModel
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.memo import per_graph
from layoutlab.graph.signature import VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy, total_bytes
from layoutlab.plan.edits import Edits
from layoutlab.plan.options import Options
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.solve.dense.engine import solve_dense
from layoutlab.solve.replay.search import result_of
from layoutlab.solve.replay.state import ReplayState
from layoutlab.solve.replay.trial import ReplayCache, Trial
from layoutlab.support.errors import TargetError
from layoutlab.targets.patterns import ANY, ROW_MAJOR


@dataclass(frozen=True, kw_only=True)
class DelegateBackend(ReplayedBackend):
    """The back end of a delegate.

    Strategy `current` replays its own layout pass. The others ask what a better pass could do.
    """

    delegate: Delegate
    passes: tuple[str, ...] = ()  # the opt-in passes that its lowering can run
    narrates: bool = True
    runs_as: Literal["delegated"] = "delegated"
    can_write: bool = True

    def check(self, graph: TypedGraph, request: Request) -> None:
        super().check(graph, request)
        if unknown := [name for name in passes_of(request) if name not in self.passes]:
            raise TargetError(f"There is no pass called {unknown[0]!r}. Use {', '.join(self.passes)}.")

    def solve(self, graph: TypedGraph, request: Request, cost: CostModel) -> Result:
        is_today = request.strategy == "current" or request.edits is not None
        parts = partitioning(graph, (self.delegate, not is_today), passes_of(request) if is_today else ())
        if not parts.ops:
            note = f"{self.delegate.title} takes no node of this model, so it runs on the portable kernels."
            result = EXECUTORCH.solve(graph, request, cost)
            return replace(result, notes=(note,), problems=(*result.problems, *parts.problems))
        if is_today:
            trial = Trial(ReplayCache(graph), request.pins, edits=request.edits or Edits())
            result = result_of(replay_delegate(parts, trial), request, cost)
        else:
            result = _with_portable_kernels(solve_dense(graph, request, cost), parts)
        notes = [self.delegate.caveat] if self.delegate.caveat else []
        if passes_of(request) and not is_today:
            notes.append("These figures leave out what its passes do. Measuring counts the real lowering's copies.")
        return replace(result, notes=tuple(notes), problems=(*result.problems, *parts.problems))


def _with_portable_kernels(result: Result, parts: Partitioning) -> Result:
    """Add the portable kernels' copies, which no delegate avoids. Their views are the solver's to keep or drop."""
    graph, state = result.graph, _replayed(result.graph, parts.delegate)

    def is_left(copy: Copy) -> bool:
        node = graph.nodes[copy.at]
        is_idle = kernel_name(node) == "expand" and graph.shapes[copy.tensor] == graph.shapes[node.results[0] or ""]
        return copy.at not in parts.ops and graph.axes[copy.at].family not in VIEW_FAMILIES and not is_idle

    own, of_weights = (tuple(filter(is_left, copies)) for copies in (state.copies, state.weight_copies))
    is_fed_plainly = all(state.strided_tensors[name].is_contiguous() for name in graph.inputs)
    added = total_bytes((*own, *of_weights))
    copies = tuple(sorted((*result.copies, *own), key=lambda copy: graph.places.get(copy.at, -1)))
    return replace(
        result,
        copies=copies if own else result.copies,
        weight_copies=of_weights,
        cost=result.cost + added,
        bound=replace(result.bound, cost=result.bound.cost + added if result.strategy == "optimal" else 0),
        problems=result.problems if is_fed_plainly else (*result.problems, *state.problems),
        base=None if own or of_weights else result.base,
    )


@per_graph
def _replayed(graph: TypedGraph, delegate: Delegate) -> ReplayState:
    return replay_delegate(partitioning(graph, (delegate, True)), Trial(ReplayCache(graph), {})).state


def backend_for(delegate: Delegate, *, is_in_reports: bool = False, passes: tuple[str, ...] = ()) -> DelegateBackend:
    description = (
        f"The {delegate.title} delegate of ExecuTorch {VERSION}. Strategy current replays its layout pass; the others "
        "ask what a better pass could do."
    )
    edges = ROW_MAJOR if delegate.converts_at_edges else ANY
    target = DelegateTarget(delegate.name, description, inputs=edges, outputs=edges, delegate=delegate)
    options_type = LoweringOptions if passes else Options
    return DelegateBackend(
        target=target, delegate=delegate, is_in_reports=is_in_reports, passes=passes, options_type=options_type
    )
