"""Running a strategy on a dense target, then checking and costing what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf
from time import monotonic

from layoutlab.cost.model import CostModel
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import Copy
from layoutlab.plan.request import Request
from layoutlab.plan.result import Bound
from layoutlab.solve.dense.evaluate.assignment import to_assignment
from layoutlab.solve.dense.evaluate.checker import violations
from layoutlab.solve.dense.evaluate.compiled_copies import fused_copies, needed_copies, needless_copies
from layoutlab.solve.dense.evaluate.copies import find_copies, padding_bytes, with_padding
from layoutlab.solve.dense.explain.reasons import DenseExplainer
from layoutlab.solve.dense.folding import with_reads_folded
from layoutlab.solve.dense.incremental import Scope, changed, whole
from layoutlab.solve.dense.problem.absorb_flatten import with_flattens_absorbed
from layoutlab.solve.dense.problem.apply_pins import with_pins
from layoutlab.solve.dense.problem.network import Network, build_network
from layoutlab.solve.dense.result import DenseResult
from layoutlab.solve.dense.strategies.current import solve_current
from layoutlab.solve.dense.strategies.decisions import Decision
from layoutlab.solve.dense.strategies.optimal import solve_optimal
from layoutlab.solve.dense.strategies.propagate import solve_propagate
from layoutlab.targets.target import Target

_TURNS = {"before": 0, "in": 1, "after": 2}
TIME_LIMIT = 30.0  # seconds, for all the solving that one request takes


class _UnfinishedError(Exception):
    """Carries a result that ran out of time past the memo, which must not keep it."""


def solve_dense(graph: TypedGraph, request: Request, cost: CostModel) -> DenseResult:
    deadline = monotonic() + TIME_LIMIT
    absorbs = request.reorder_dense_rows and request.strategy != "current"

    def solved(variant: TypedGraph) -> DenseResult:
        return _solve(with_flattens_absorbed(variant) if absorbs else variant, request, cost, deadline)

    return with_reads_folded(solved(graph), solved)


def _solve(graph: TypedGraph, request: Request, cost: CostModel, deadline: float) -> DenseResult:
    """Pins always amend the plan without any, so that the answer does not depend on the order of edits."""
    share = (monotonic() + deadline) / 2 if request.pins else deadline
    try:
        base = _unpinned(graph, _Question(request.target, request.strategy, cost, share))
    except _UnfinishedError as unfinished:
        base = unfinished.args[0]
    if not request.pins:
        return replace(base, request=request)
    network = with_pins(base.network, request.pins)
    return solve_network(network, request, None if base.bound.timed_out else base, deadline)


@dataclass(frozen=True)
class _Question:
    target: Target
    strategy: str
    cost: CostModel
    deadline: float = field(compare=False)


@per_graph
def _unpinned(graph: TypedGraph, asked: _Question) -> DenseResult:
    request = Request(asked.target, asked.strategy).at_sizes_of(graph)
    result = solve_network(build_network(graph, asked.target, asked.cost), request, None, asked.deadline)
    if result.bound.timed_out:
        raise _UnfinishedError(result)
    return result


def solve_network(network: Network, request: Request, base: DenseResult | None, deadline: float = inf) -> DenseResult:
    """What agrees with `base` is taken from it."""
    (graph, target, pins), cost, strategy = network.setting, network.cost, request.strategy
    steps, bound, optimum = list[Decision](), Bound(), None
    if strategy == "current":
        solution = solve_current(network)
    elif strategy == "propagate":
        solution, steps = solve_propagate(network)
    else:
        optimum = solve_optimal(network, base.optimum if base else None, deadline)
        solution, bound = optimum.solution, optimum.bound
    scope = changed(network, solution, base.solution) if base else whole(graph)
    start = base.assignment if base else None
    # Today, two equal transposes both run.
    assignment = to_assignment(network, solution, scope.tensors, start, share_view_copies=strategy != "current")
    copies, written = _all_copies(network, assignment, strategy, scope, base), assignment.written
    padding = _outside(scope, base.padding if base else {})
    padding |= padding_bytes(graph, target, pins, {name: written[name] for name in scope.tensors})
    buffers = _outside(scope, base.buffers if base else {}) | cost.of_buffers(network.setting, scope.tensors, written)
    if strategy == "optimal":  # the network knows no copy that is made anyway, nor tensors without a choice
        settled = sum(price for name, price in buffers.items() if name not in graph.copyable)
        anyway = [copy for copy in copies if copy.fusion or copy.is_needed]
        bound = replace(bound, cost=bound.cost + settled + cost.of_copies(network.setting, anyway, written))
    running = cost.of_kernels(network.setting, assignment) + sum(buffers.values())
    result = DenseResult(
        graph=graph,
        request=request,
        assignment=assignment,
        cost=cost.of_copies(network.setting, copies, written) + running,
        explainer_type=DenseExplainer,
        copies=copies,
        problems=graph.problems,
        unmodelled=graph.unmodelled,
        bound=bound,
        padding=padding,
        doubts=graph.program.doubts,
        network=network,
        solution=solution,
        steps=steps,
        optimum=optimum,
        buffers=buffers,
        base=base,
        amended=scope.tensors if base else (),
    )
    faults = list(violations(graph, target, pins, assignment, scope))
    if result.cost < bound.cost:
        faults.append("it costs less than its own lower bound")
    if faults:
        raise AssertionError(f"This is a bug in layoutlab: strategy {strategy} made an invalid plan: {faults[0]}.")
    return result


def _outside(scope: Scope, by_tensor: Mapping[str, int]) -> dict[str, int]:
    return {name: value for name, value in by_tensor.items() if name not in scope.tensors}


def _all_copies(
    network: Network, assignment: Assignment, strategy: str, scope: Scope, base: DenseResult | None
) -> tuple[Copy, ...]:
    graph, target, pins = network.graph, network.target, network.pins
    copies = find_copies(network.setting, network.cost, assignment, scope)
    if strategy == "current":
        copies += needless_copies(graph, assignment, {copy.at for copy in copies if copy.where == "in"}, scope)
    copies = [with_padding(graph, target, pins, assignment, copy) for copy in copies]
    if base is not None:
        kept = (copy for copy in base.copies if copy.tensor not in scope.tensors or copy.fusion)
        copies += [copy for copy in kept if not copy.is_needed]
    else:
        copies += fused_copies(graph, target)
    copies += needed_copies(graph, assignment)
    places = graph.places
    return tuple(sorted(copies, key=lambda c: (places.get(c.at, -1), _TURNS[c.where], c.slot or 0, c.tensor)))
