"""Running a strategy, then checking and costing what it returns."""

from dataclasses import dataclass
from functools import cached_property

from layoutlab.errors import LayoutLabError, suggestion
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.assignment import Assignment, to_assignment
from layoutlab.solve.checker import violations
from layoutlab.solve.costs import Copy, find_copies, total_bytes
from layoutlab.solve.current import solve_current
from layoutlab.solve.network import Network, Solution, build_network
from layoutlab.solve.optimal import Bound, solve_optimal
from layoutlab.solve.pins import Pins
from layoutlab.solve.propagate import Step, solve_propagate
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder, completed

STRATEGIES = ("current", "propagate", "optimal")


@dataclass(frozen=True, eq=False)
class Result:
    """`steps` is the record of `propagate`. Only `optimal` has a bound above the trivial 0."""

    graph: TypedGraph
    target: Target
    pins: Pins
    strategy: str
    network: Network
    solution: Solution
    steps: list[Step]
    bound: Bound
    assignment: Assignment
    copies: tuple[Copy, ...]

    @cached_property
    def cost(self) -> int:
        return total_bytes(self.copies)

    @cached_property
    def is_partly_unknown(self) -> bool:
        """Whether the cost is only a floor: a copy's size or its trips are unknown."""
        return any(copy.bytes is None or copy.trips is None for copy in self.copies)

    @property
    def is_optimal(self) -> bool:
        return self.cost == self.bound.bytes and (self.strategy == "optimal" or not self.copies)

    def dim_order(self, tensor: str) -> DimOrder | None:
        """The full order in which a tensor is held; None if its rank is unknown."""
        if tensor not in self.assignment.layouts:
            return None
        return self.full_order(tensor, self.assignment.layouts[tensor])

    def full_order(self, tensor: str, order: DimOrder) -> DimOrder:
        """An essential order with the axes of size 1 put back: where a pin has them, if it has this order."""
        if tensor in self.pins and order == self.assignment.layouts[tensor]:
            return self.pins[tensor]
        return completed(order, len(self.graph.types[tensor].shape or ()))


def strategy_called(name: str) -> str:
    strategy = str(name).strip().lower()
    if strategy not in STRATEGIES:
        raise LayoutLabError(
            f"There is no strategy called {name!r}.{suggestion(strategy, STRATEGIES)} Use {', '.join(STRATEGIES)}."
        )
    return strategy


def solve(graph: TypedGraph, target: Target, strategy: str, pins: Pins) -> Result:
    network = build_network(graph, target, pins)
    steps: list[Step] = []
    bound = Bound(0, over_all_orders=True)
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
    return Result(graph, target, pins, strategy, network, solution, steps, bound, assignment, copies)
