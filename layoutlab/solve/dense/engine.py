"""Running a strategy on a dense target, then checking and costing what it returns."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy, Reason, total_bytes
from layoutlab.plan.pins import Pins
from layoutlab.plan.result import Bound, Result
from layoutlab.plan.splits import Piece
from layoutlab.solve.dense.evaluate.aliasing import Placer
from layoutlab.solve.dense.evaluate.assignment import Assignment, to_assignment
from layoutlab.solve.dense.evaluate.checker import violations
from layoutlab.solve.dense.evaluate.compiled_copies import fused_copies, needless_copies
from layoutlab.solve.dense.evaluate.copies import find_copies, padding_bytes, with_padding
from layoutlab.solve.dense.explain.trails import Trail, trails
from layoutlab.solve.dense.incremental import Scope, changed, whole
from layoutlab.solve.dense.problem.apply_pins import with_pins
from layoutlab.solve.dense.problem.network import Network, Solution, build_network
from layoutlab.solve.dense.strategies.current import solve_current
from layoutlab.solve.dense.strategies.optimal import Optimum, solve_optimal
from layoutlab.solve.dense.strategies.propagate import Decision, solve_propagate
from layoutlab.targets.target import Target
from layoutlab.tensor.sizes import evaluate
from layoutlab.tensor.strided import Strided

_TURNS = {"before": 0, "in": 1, "after": 2}


@dataclass(frozen=True, eq=False, kw_only=True)
class DenseResult(Result):
    """`steps` is the record of `propagate`. A plan with pins differs from its `base` in the `amended` tensors alone.

    `explained` keeps each copy's reason once it has been asked for, with the sites that it depends on.
    """

    network: Network
    solution: Solution
    steps: list[Decision]
    optimum: Optimum | None
    assignment: Assignment
    base: "DenseResult | None"
    amended: Collection[str]
    explained: dict[Copy, tuple[Reason, frozenset[int]]] = field(default_factory=dict)

    @cached_property
    def spread_from(self) -> dict[int, Trail]:
        return trails({site: origin for action, site, origin, _ in self.steps if origin and action == "spread"})

    @cached_property
    def placer(self) -> Placer:
        return Placer(self, self.assignment)

    @cached_property
    def pieces(self) -> Mapping[str, Piece]:
        return self.placer.pieces if self.graph.starts else {}

    def strided(self, tensor: str) -> Strided | None:
        plain = super().strided(tensor)
        if plain is None or not self._has_views:
            return plain
        sizes, place = self.graph.sizes, self.placer.held(tensor)
        strides = tuple(evaluate(stride, sizes) or 0 for stride in place.strides or plain.strides)
        offset = None if place.offset is None else evaluate(place.offset, sizes)
        return None if offset is None or min((offset, *strides)) < 0 else Strided(plain.shape, strides, offset)

    def storage_name(self, tensor: str) -> str | None:
        return self.placer.held(tensor).storage if self.target.views != "none" else None

    @cached_property
    def _has_views(self) -> bool:
        return any(piece.kind != "copy" for piece in self.pieces.values())


def solve_dense(graph: TypedGraph, target: Target, strategy: str, pins: Pins) -> DenseResult:
    """Pins always amend the plan without any, so that the answer does not depend on the order of edits."""
    if not pins:
        return replace(_unpinned(graph, target, strategy), pins=pins)
    return solve_network(with_pins(build_network(graph, target), pins), strategy, _unpinned(graph, target, strategy))


@per_graph
def _unpinned(graph: TypedGraph, target: Target, strategy: str) -> DenseResult:
    return solve_network(build_network(graph, target), strategy, None)


def solve_network(network: Network, strategy: str, base: DenseResult | None) -> DenseResult:
    """What agrees with `base` is taken from it."""
    graph, target, pins = network.graph, network.target, network.pins
    steps, bound, optimum = list[Decision](), Bound(), None
    if strategy == "current":
        solution = solve_current(network)
    elif strategy == "propagate":
        solution, steps = solve_propagate(network)
    else:
        optimum = solve_optimal(network, base.optimum if base else None)
        solution, bound = optimum.solution, optimum.bound
    scope = changed(network, solution, base.solution) if base else whole(graph)
    start = base.assignment if base else None
    # Today, two equal transposes both run.
    assignment = to_assignment(network, solution, scope.tensors, start, share_view_copies=strategy != "current")
    copies = _all_copies(network, assignment, strategy, scope, base)
    padding = {name: size for name, size in (base.padding if base else {}).items() if name not in scope.tensors}
    padding |= padding_bytes(graph, target, pins, {name: assignment.written[name] for name in scope.tensors})
    if strategy == "optimal":
        settled = sum(size for name, size in padding.items() if name not in graph.copyable) * (target.tiles == "tpu")
        bound = replace(bound, bytes=bound.bytes + settled + total_bytes([copy for copy in copies if copy.fusion]))
    result = DenseResult(
        graph=graph,
        target=target,
        pins=pins,
        strategy=strategy,
        layouts=assignment.layouts,
        reads=assignment.reads,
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
        assignment=assignment,
        base=base,
        amended=scope.tensors if base else (),
    )
    faults = list(violations(graph, target, pins, assignment, scope))
    if result.cost < bound.bytes:
        faults.append("it costs less than its own lower bound")
    if faults:
        raise AssertionError(f"This is a bug in layoutlab: strategy {strategy} made an invalid plan: {faults[0]}.")
    return result


def _all_copies(
    network: Network, assignment: Assignment, strategy: str, scope: Scope, base: DenseResult | None
) -> tuple[Copy, ...]:
    graph, target, pins = network.graph, network.target, network.pins
    copies = find_copies(graph, target, assignment, pins, scope)
    if strategy == "current":
        copies += needless_copies(graph, assignment, {copy.at for copy in copies if copy.where == "in"}, scope)
    copies = [with_padding(graph, target, pins, assignment, copy) for copy in copies]
    if base is not None:
        copies += [copy for copy in base.copies if copy.tensor not in scope.tensors or copy.fusion]
    else:
        copies += fused_copies(graph, target)
    places = graph.places
    return tuple(sorted(copies, key=lambda c: (places.get(c.at, -1), _TURNS[c.where], c.slot or 0, c.tensor)))
