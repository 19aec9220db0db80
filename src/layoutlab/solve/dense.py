"""Running a strategy on a dense target, then checking and costing what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.as_written import fused_copies, needless_copies
from layoutlab.solve.assignment import Assignment, to_assignment
from layoutlab.solve.checker import violations
from layoutlab.solve.copies import Copy, total_bytes
from layoutlab.solve.costs import find_copies, padding_bytes, with_padding
from layoutlab.solve.current import solve_current
from layoutlab.solve.network import Network, Solution, build_network
from layoutlab.solve.optimal import solve_optimal
from layoutlab.solve.pieces import Piece
from layoutlab.solve.pins import Pins
from layoutlab.solve.placement import Placer
from layoutlab.solve.propagate import Step, solve_propagate
from layoutlab.solve.result import Bound, Result
from layoutlab.targets.target import Target
from layoutlab.tensor.sizes import evaluate
from layoutlab.tensor.strided import Strided


@dataclass(frozen=True, eq=False, kw_only=True)
class DenseResult(Result):
    """`steps` is the record of `propagate`."""

    network: Network
    solution: Solution
    steps: list[Step]
    assignment: Assignment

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
    is_current = strategy == "current"
    network = build_network(graph, target, pins)
    steps, bound = list[Step](), Bound()
    if is_current:
        solution = solve_current(network)
    elif strategy == "propagate":
        solution, steps = solve_propagate(network)
    else:
        solution, bound = solve_optimal(network)
    # Today, two equal transposes both run.
    assignment = to_assignment(network, solution, share_view_copies=not is_current)
    copies = _all_copies(network, assignment, is_current)
    padding = padding_bytes(graph, target, pins, assignment.written)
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
        assignment=assignment,
    )
    faults = list(violations(graph, target, pins, assignment))
    if result.cost < bound.bytes:
        faults.append("it costs less than its own lower bound")
    if faults:
        raise AssertionError(f"This is a bug in layoutlab: strategy {strategy} made an invalid plan: {faults[0]}.")
    return result


def _all_copies(network: Network, assignment: Assignment, is_current: bool) -> tuple[Copy, ...]:
    graph, target, pins = network.graph, network.target, network.pins
    copies = list(find_copies(graph, target, assignment, pins))
    if graph.program.as_written:
        moving = {copy.at for copy in copies if copy.where == "in"}
        copies += [*fused_copies(graph, target), *(needless_copies(graph, assignment, moving) if is_current else ())]
        places = {name: place for place, name in enumerate(graph.nodes)}
        copies.sort(key=lambda copy: places.get(copy.at, -1))
    return tuple(with_padding(graph, target, pins, assignment, copy) for copy in copies)
