"""Strategy `propagate`, after XLA: decide the most important variable, spread its orders as far as they go, repeat."""

from collections.abc import Callable, Mapping, Sequence
from math import inf

from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import Network, Solution
from layoutlab.solve.dense.problem.variables import Variable
from layoutlab.solve.dense.strategies.decisions import Decision, Propagated, order_along
from layoutlab.solve.dense.strategies.priority import PriorityPropagation, has_pinned_operand
from layoutlab.solve.dense.strategies.provenance import PropagationLog
from layoutlab.support.progress import tracked

_LEADING_FAMILIES = ("convolution", "matmul", "reshape")


def solve_propagate(network: Network) -> tuple[Solution, PropagationLog]:
    numbers = range(len(network.variables))
    decided, steps = propagate_among(network, network.variables, numbers)
    return list(map(decided.__getitem__, numbers)), PropagationLog(steps)


def propagate_among(
    network: Network, variables: Sequence[Variable] | Mapping[int, Variable], numbers: Sequence[int]
) -> Propagated:
    """Propagate over the variables with these numbers.

    `variables` are the network's, or those with other orders configured.
    """
    if precedence := network.target.tiler.precedence:
        return PriorityPropagation(network, variables, precedence).run(numbers)
    if variables is network.variables:
        return _propagate(network, variables, sorted(numbers, key=ranks(network).__getitem__))
    return _propagate(network, variables, sorted(numbers, key=lambda number: _rank(network, variables[number])))


def _propagate(
    network: Network, variables: Sequence[Variable] | Mapping[int, Variable], seeds: Sequence[int]
) -> Propagated:
    outcome = Propagated({}, [])
    for seed in tracked(seeds, "Propagating"):
        if seed not in outcome.decided:
            spread(network, variables, [decide_seed(variables, seed, outcome)], outcome, outcome.decided.get)
    return outcome


def decide_seed(variables: Sequence[Variable] | Mapping[int, Variable], seed: int, outcome: Propagated) -> int:
    outcome.decided[seed] = variables[seed].choices.default
    outcome.steps.append(Decision("seed", seed))
    return seed


def spread(
    network: Network,
    variables: Sequence[Variable] | Mapping[int, Variable],
    pending: list[int],
    outcome: Propagated,
    settled_as: Callable[[int], Option | None],
    most: float = inf,
) -> None:
    """Spread orders depth first, until nothing is `pending` or `most` variables have been visited.

    A variable with only one option decides nothing by taking it, so it waits for its own turn.
    """
    arcs, (decided, steps) = network.arcs, outcome
    while pending and (most := most - 1) >= 0:
        variable = pending.pop()
        for arc in arcs[variable]:
            (other, port), order = arc.other, order_along(arc, decided[variable])
            settled = settled_as(other)
            option = settled or variables[other].choices.fit((port, order))
            if option is None or option[port] != order:
                if arc.axes is None:
                    steps.append(Decision("stop", other, arc.end, port))
            elif settled is None and not variables[other].choices.is_fixed:
                decided[other] = option
                steps.append(Decision("spread", other, arc.end, port))
                pending.append(other)


def ranks(network: Network) -> Sequence[tuple[int, int]]:
    """Each variable's rank as a seed. Seeds take their turns by rank, and then by number."""
    return network.by_variable(_own_rank)


def _own_rank(network: Network, number: int) -> tuple[int, int]:
    return _rank(network, network.variables[number])


def _rank(network: Network, variable: Variable) -> tuple[int, int]:
    """A seed's rank: pins; convolutions, products and reshapes, heaviest first; other demands; then the rest."""
    graph, node = network.graph, variable.node
    if node is None:
        return (0 if variable.kind == "pin" else 3 if variable.choices.is_fixed else 4), 0
    is_pinned = variable.is_configured or (bool(network.pins) and has_pinned_operand(network, variable))
    if not (is_pinned or variable.is_configurable) and (
        variable.choices.is_transparent
        or not (variable.choices.is_fixed or variable.kind == "view" or _names_labels(variable))
    ):
        return 4, 0
    weight = sum(graph.bytes[tensor] or 0 for tensor in node.reads + node.writes if tensor)
    is_leading = graph.axes[node.name].family.partition(".")[0] in _LEADING_FAMILIES
    return (0 if is_pinned else 1 if is_leading else 2), -weight


def _names_labels(variable: Variable) -> bool:
    return all(any(segment.labels for segment in segments) for segments in variable.choices.alternatives)
