"""Running a strategy on a dense target, then checking and costing what it returns."""

from dataclasses import dataclass

from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.assignment import Assignment, to_assignment
from layoutlab.solve.checker import violations
from layoutlab.solve.copies import total_bytes
from layoutlab.solve.costs import find_copies
from layoutlab.solve.current import solve_current
from layoutlab.solve.network import Network, Solution, build_network
from layoutlab.solve.optimal import solve_optimal
from layoutlab.solve.pins import Pins
from layoutlab.solve.propagate import Step, solve_propagate
from layoutlab.solve.result import Bound, Result
from layoutlab.targets.target import Target


@dataclass(frozen=True, eq=False, kw_only=True)
class DenseResult(Result):
    """`steps` is the record of `propagate`."""

    network: Network
    solution: Solution
    steps: list[Step]
    assignment: Assignment


def solve_dense(graph: TypedGraph, target: Target, strategy: str, pins: Pins) -> DenseResult:
    network = build_network(graph, target, pins)
    steps, bound = list[Step](), Bound()
    if strategy == "current":
        solution = solve_current(network)
    elif strategy == "propagate":
        solution, steps = solve_propagate(network)
    else:
        solution, bound = solve_optimal(network)
    # Today, two equal transposes both run.
    assignment = to_assignment(network, solution, share_view_copies=strategy != "current")
    copies = find_copies(graph, assignment, pins)
    faults = list(violations(graph, target, pins, assignment))
    if total_bytes(copies) < bound.bytes:
        faults.append("it costs less than its own lower bound")
    if faults:
        raise AssertionError(f"This is a bug in layoutlab: strategy {strategy} made an invalid plan: {faults[0]}.")
    return DenseResult(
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
        network=network,
        solution=solution,
        steps=steps,
        assignment=assignment,
    )
