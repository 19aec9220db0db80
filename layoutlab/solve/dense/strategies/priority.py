"""Propagation by priority, for a target that ranks proposed orders: the best one in the queue spreads next."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.orders import storage_of
from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import Endpoint, Network
from layoutlab.solve.dense.problem.variables import Variable
from layoutlab.solve.dense.strategies.decisions import Decision, Propagated, order_along
from layoutlab.support.progress import tracked
from layoutlab.targets.target import Target
from layoutlab.targets.tiling import Precedence, Proposal, ProposalOrigin
from layoutlab.tensor.orders import DimOrder


class _Pending(NamedTuple):
    """A queued proposal. Among equals the earlier seed's comes first, and then the latest, which is depth first."""

    rank: tuple[float, ...]
    seed: int
    age: int
    proposal: Proposal
    option: Option
    step: Decision


class PriorityPropagation:
    """One run of propagation by priority. `variables` are the network's, or those with other orders configured."""

    def __init__(
        self, network: Network, variables: Sequence[Variable] | Mapping[int, Variable], precedence: Precedence
    ) -> None:
        self._network, self._variables, self._precedence = network, variables, precedence
        self._paddings = _paddings(network.graph, network.target)
        self._queue: list[_Pending] = []
        self._ages = count(0, -1)
        self._outcome = Propagated({}, [])

    def run(self, numbers: Sequence[int]) -> Propagated:
        decided, steps = self._outcome
        for number in numbers:
            variable = self._variables[number]
            origin, option = self._origin(variable), variable.choices.default
            padding = 1.0 if origin == "none" else self._padding(variable, option)
            self._push(
                Proposal(origin, padding, int(_regroups(variable)), False), number, option, Decision("seed", number)
            )
        for _ in tracked(numbers, "Propagating"):
            while self._queue[0].step.variable in decided:
                self._reject(heappop(self._queue))
            accepted = heappop(self._queue)
            decided[accepted.step.variable] = accepted.option
            steps.append(accepted.step)
            self._propose_onward(accepted)
        while self._queue:
            self._reject(heappop(self._queue))
        return self._outcome

    def _push(self, proposal: Proposal, seed: int, option: Option, step: Decision) -> None:
        heappush(self._queue, _Pending(self._precedence(proposal), seed, next(self._ages), proposal, option, step))

    def _propose_onward(self, accepted: _Pending) -> None:
        """Queue the decided variable's orders for its neighbours. One with a single option waits for its own turn."""
        decided, steps = self._outcome
        for arc in reversed(self._network.arcs[accepted.step.variable]):
            (other, port), order = arc.other, order_along(arc, accepted.option)
            variable = self._variables[other]
            option = decided.get(other) or variable.choices.fit((port, order))
            if option is None or option[port] != order:
                if arc.axes is None:
                    steps.append(Decision("stop", other, arc.end, port))
            elif other not in decided and not variable.choices.is_fixed:
                proposal = Proposal(
                    accepted.proposal.origin,
                    self._padding(variable, option),
                    accepted.proposal.reshapes + 1 if _regroups(variable) else accepted.proposal.reshapes,
                    is_partial=len(variable.choices.ports[port]) < variable.choices.label_count,
                )
                self._push(proposal, accepted.seed, option, Decision("spread", other, arc.end, port))

    def _reject(self, late: _Pending) -> None:
        _, variable, origin, port = late.step
        if origin is None or port is None or self._outcome.decided[variable][port] == late.option[port]:
            return
        if self._network.edge_at(origin) is self._network.edge_at(Endpoint(variable, port)):
            self._outcome.steps.append(Decision("stop", variable, origin, port))

    def _origin(self, variable: Variable) -> ProposalOrigin:
        if variable.node is None:
            return "pin" if variable.kind == "pin" else "boundary" if variable.choices.is_fixed else "none"
        if not variable.is_configured and has_pinned_operand(self._network, variable):
            return "pin"
        is_demanding = (
            variable.is_configured
            or variable.choices.is_fixed
            or (variable.is_configurable and variable.kind == "kernel")
        )
        return "kernel" if is_demanding else "none"

    def _padding(self, variable: Variable, option: Option) -> float:
        orders = zip(variable.ports, option, variable.choices.costly, strict=True)
        return max((self._paddings[port.tensor, order] for port, order, costly in orders if costly), default=1.0)


class _Paddings(dict[tuple[str, DimOrder], float]):
    """A cache of how many times its own size a tensor takes in an order."""

    def __init__(self, graph: TypedGraph, target: Target) -> None:
        self._graph, self._target = graph, target

    def __missing__(self, key: tuple[str, DimOrder]) -> float:
        tensor, order = key
        own, padded = self._graph.bytes[tensor], storage_of(self._graph, self._target, {}, tensor).padded_bytes(order)
        self[key] = padded / own if own and padded else 1.0
        return self[key]


@per_graph
def _paddings(graph: TypedGraph, target: Target) -> _Paddings:
    return _Paddings(graph, target)


def _regroups(variable: Variable) -> bool:
    """Whether the variable is a view that merges or splits axes."""
    groups: Iterable[DimOrder] = (axes for port in variable.choices.ports for axes in port.values())
    return variable.kind == "view" and any(len(axes) > 1 for axes in groups)


def has_pinned_operand(network: Network, variable: Variable) -> bool:
    name = variable.node.name if variable.node else ""
    return any(slot is not None and (name, slot) in network.pins for _, slot in variable.ports)
