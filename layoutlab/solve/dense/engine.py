"""Running a strategy on a dense target, then checking and costing what it returns."""

from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from time import monotonic

from layoutlab.cost.model import CostModel
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import running_order
from layoutlab.plan.request import Request
from layoutlab.plan.result import Bound
from layoutlab.solve.dense.evaluate.assignment import lay_out
from layoutlab.solve.dense.evaluate.compiled_copies import fused_copies
from layoutlab.solve.dense.evaluate.copies import padding_bytes
from layoutlab.solve.dense.evaluate.scope import whole
from layoutlab.solve.dense.evaluate.totals import check, copies_in, cost_of
from layoutlab.solve.dense.explain.reasons import DenseExplainer
from layoutlab.solve.dense.folding import with_reads_folded
from layoutlab.solve.dense.incremental.network import with_pins
from layoutlab.solve.dense.incremental.plan import updated
from layoutlab.solve.dense.problem.absorb_flatten import with_flattens_absorbed
from layoutlab.solve.dense.problem.network import Network, Solution, build_network
from layoutlab.solve.dense.result import DenseResult, with_pins_spread
from layoutlab.solve.dense.strategies.current import layout_as_written, solve_current
from layoutlab.solve.dense.strategies.optimal import Optimum, solve_optimal
from layoutlab.solve.dense.strategies.propagate import solve_propagate
from layoutlab.solve.dense.strategies.provenance import PropagationLog
from layoutlab.targets.target import Target

TIME_LIMIT = 30.0  # seconds, for all the solving that one request takes


class _UnfinishedError(Exception):
    """Raised with a result that ran out of time, so that the cache does not keep it."""


def solve_dense(graph: TypedGraph, request: Request, cost: CostModel) -> DenseResult:
    deadline = monotonic() + TIME_LIMIT
    absorbs = request.reorder_dense_rows and request.strategy != "current"

    def solved(variant: TypedGraph) -> DenseResult:
        return _solve(with_flattens_absorbed(variant) if absorbs else variant, request, cost, deadline)

    return with_reads_folded(solved(graph), solved)


def _solve(graph: TypedGraph, request: Request, cost: CostModel, deadline: float) -> DenseResult:
    """Solve without pins, then apply the pins to that plan, so that the order of edits cannot matter."""
    share = (monotonic() + deadline) / 2 if request.pins else deadline
    try:
        base = _unpinned(graph, _SolveKey(request.target, request.strategy, cost, share))
    except _UnfinishedError as unfinished:
        base = unfinished.args[0]
        if request.pins:
            return solve_network(with_pins(base.network, request.pins), request, deadline)
    return updated(base, request, deadline)


@dataclass(frozen=True)
class _SolveKey:
    target: Target
    strategy: str
    cost: CostModel
    deadline: float = field(compare=False)


@per_graph
def _unpinned(graph: TypedGraph, key: _SolveKey) -> DenseResult:
    request = Request(key.target, key.strategy).at_sizes_of(graph)
    result = solve_network(build_network(graph, key.target, key.cost), request, key.deadline)
    if result.bound.timed_out:
        raise _UnfinishedError(result)
    return result


def solve_network(network: Network, request: Request, deadline: float = inf) -> DenseResult:
    """Run the request's strategy on the whole network, then cost and check the plan."""
    if request.strategy == "propagate":
        return _evaluated(network, request, *solve_propagate(network))
    if request.strategy == "optimal":
        optimum = solve_optimal(network, deadline)
        return _evaluated(network, request, optimum.solution, optimum=optimum)
    result = _evaluated(network, request, solve_current(network))
    return with_pins_spread(result, partial(_evaluated, network, request)) if request.pins else result


def _evaluated(
    network: Network,
    request: Request,
    solution: Solution,
    record: PropagationLog | None = None,
    optimum: Optimum | None = None,
) -> DenseResult:
    graph, strategy, scope = network.graph, request.strategy, whole(network.graph)
    assignment = Assignment(dict(network.file_orders), dict(network.file_orders), {})
    # Today, two equal transposes both run.
    lay_out(network, solution, scope.tensors, assignment, share_view_copies=strategy != "current")
    as_written = partial(layout_as_written, network) if strategy == "current" else None
    copies = [*copies_in(scope, network, assignment, as_written), *fused_copies(graph, network.target)]
    cost, unavoidable = cost_of(network, assignment, scope.tensors, copies)
    result = DenseResult(
        graph=graph,
        request=request,
        assignment=assignment,
        cost=cost,
        explainer_type=DenseExplainer,
        copies=tuple(sorted(copies, key=running_order(graph))),
        problems=graph.problems,
        unmodelled=graph.unmodelled,
        bound=replace(optimum.bound, cost=optimum.bound.cost + unavoidable) if optimum else Bound(),
        padding=padding_bytes(network.setting, scope.tensors, assignment.written),
        doubts=graph.program.doubts,
        network=network,
        solution=solution,
        record=record or PropagationLog(),
        optimum=optimum,
        unavoidable=unavoidable,
    )
    check(result, scope)
    return result
