"""A result under pins: the strategy's choices are updated, and then only the tensors that those change."""

from collections import deque
from dataclasses import replace
from functools import partial

from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import PatchedCopies, by_tensor, running_order
from layoutlab.plan.request import Request
from layoutlab.plan.result import Bound
from layoutlab.solve.dense.evaluate.assignment import lay_out
from layoutlab.solve.dense.evaluate.copies import padding_bytes
from layoutlab.solve.dense.evaluate.totals import check, copies_in, cost_of
from layoutlab.solve.dense.incremental.network import PinnedNetwork, with_pins
from layoutlab.solve.dense.incremental.optimum import updated_optimum
from layoutlab.solve.dense.incremental.propagation import updated_propagation
from layoutlab.solve.dense.incremental.reasons import IncrementalExplainer
from layoutlab.solve.dense.incremental.scope import changed_tensors, scope_of
from layoutlab.solve.dense.problem.network import Solution
from layoutlab.solve.dense.result import DenseResult, with_pins_spread
from layoutlab.solve.dense.strategies.current import layout_as_written, solve_current
from layoutlab.support.patched import PatchedDict, differing

_MOST_RECENT = 10  # enough for an explorer's plan to outlast the offers that it prices


def updated(base: DenseResult, request: Request, deadline: float) -> DenseResult:
    """The result of a request with pins, derived from `base`, which answers the same request without any."""
    if not request.pins:
        return replace(base, request=request, base=base)
    network, recent = with_pins(base.network, request.pins), _recent(base.graph, base)
    nearest = min((base, *recent), key=lambda other: len(other.pins.items() ^ request.pins.items()))

    def evaluated(solution: Solution, bound: Bound | None = None) -> DenseResult:
        is_base_nearer = len(differing(solution, base.solution)) <= len(differing(solution, nearest.solution))
        return _evaluated(base if is_base_nearer else nearest, request, network, solution, bound)

    if base.optimum is not None:
        optimum = updated_optimum(network, base.optimum, deadline)
        result = replace(evaluated(optimum.solution, optimum.bound), optimum=optimum)
    elif request.strategy == "propagate":
        solution, record = updated_propagation(network, base)
        result = replace(evaluated(solution), record=record)
    else:
        result = with_pins_spread(evaluated(solve_current(network)), evaluated)
    recent.appendleft(result)
    return result


@per_graph
def _recent(_: TypedGraph, base: DenseResult) -> deque[DenseResult]:
    return deque(maxlen=_MOST_RECENT)


def _evaluated(
    near: DenseResult, request: Request, network: PinnedNetwork, solution: Solution, bound: Bound | None
) -> DenseResult:
    graph, start, base = network.graph, near.assignment, near.base or near
    scope = scope_of(graph, changed_tensors(network, solution, near))
    assignment = Assignment(PatchedDict(start.layouts), PatchedDict(start.written), PatchedDict(start.reads))
    for key in near.pins.keys() - request.pins.keys():
        if not isinstance(key, str):  # without its pin, the node may take any order there
            assignment.reads.pop(key, None)
    lay_out(network, solution, scope.tensors, assignment, share_view_copies=request.strategy != "current")

    padding, copies_by_tensor = PatchedDict(near.padding), PatchedDict(near.copies_by_tensor)
    for tensor in scope.tensors if near.padding else ():
        del padding[tensor]
    padding.update(padding_bytes(network.setting, scope.tensors, assignment.written))
    before = [copy for tensor in scope.tensors for copy in copies_by_tensor.get(tensor, ())]
    as_written = partial(layout_as_written, network) if request.strategy == "current" else None
    after = [*copies_in(scope, network, assignment, as_written), *(copy for copy in before if copy.fusion)]
    old, new = by_tensor(before), by_tensor(sorted(after, key=running_order(graph)))
    for tensor in old.keys() - new.keys():
        del copies_by_tensor[tensor]
    copies_by_tensor.update((tensor, own) for tensor, own in new.items() if own != old.get(tensor))

    old_cost = cost_of(near.network, start, scope.tensors, before)
    new_cost = cost_of(network, assignment, scope.tensors, after)
    unavoidable = near.unavoidable - old_cost.unavoidable + new_cost.unavoidable
    result = replace(
        near,
        request=request,
        network=network,
        solution=solution,
        assignment=assignment,
        cost=near.cost - old_cost.cost + new_cost.cost,
        unavoidable=unavoidable,
        bound=Bound() if bound is None else replace(bound, cost=bound.cost + unavoidable),
        copies=PatchedCopies(graph, base.copies, copies_by_tensor),
        base=base,
        padding=padding,
        explainer_type=IncrementalExplainer,
        explained={},
        turned={},
    )
    check(result, scope)
    return result
