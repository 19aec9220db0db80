"""`optimal` under pins: only the subproblems that they touch are solved again, a large one by a warm start."""

from collections.abc import Iterable, Iterator, Sequence

from layoutlab.solve.dense.incremental.network import PinnedNetwork
from layoutlab.solve.dense.strategies.current import solve_current
from layoutlab.solve.dense.strategies.optimal import (
    BoundSum,
    Optimum,
    SolvedPart,
    picked,
    solve_encoded,
    solve_optimal,
    solved_cold,
)
from layoutlab.solve.dense.strategies.subproblems import (
    Candidate,
    Component,
    Update,
    has_a_choice,
    local_edge,
    local_variable,
)
from layoutlab.support.patched import PatchedList


def updated_optimum(network: PinnedNetwork, base: Optimum, deadline: float) -> Optimum:
    solution = PatchedList(base.solution, len(network.variables))

    def take(variables: Iterable[int], options: Iterable[Candidate]) -> None:
        for variable, option in zip(variables, options, strict=True):
            solution[variable] = option

    if network.priced_kernels or network.has_blocks != network.base.has_blocks:
        whole = solve_optimal(network, deadline)  # a pin can change the prices of variables that it does not touch
        take(range(len(solution)), whole.solution)
        return Optimum(solution, whole.bound)
    take(network.touched, map(solve_current(network).__getitem__, network.touched))
    touched, parts = [base.parts[place] for place in sorted({base.part_of[t] for t in _touched_tensors(network)})], []
    for part, picks in picked(network, _solved_again(network, touched, deadline)):
        take(part.component.places, picks)
        parts.append(part)
    bound_sum = (
        whole - old + new
        for whole, old, new in zip(base.bound_sum, BoundSum.of(touched), BoundSum.of(parts), strict=True)
    )
    return Optimum(solution, BoundSum(*bound_sum).bound(network))


def _touched_tensors(network: PinnedNetwork) -> set[str]:
    """At least one tensor of each subproblem that the pins affect."""
    variables = (network.variables[number] for number in network.touched if has_a_choice(network, number))
    return {
        *network.rebuilt,
        *(tensor for variable in variables for tensor, _ in variable.ports),
    } & network.graph.copyable


def _solved_again(network: PinnedNetwork, touched: Sequence[SolvedPart], deadline: float) -> Iterator[SolvedPart]:
    can_update, cold = not _frees_a_variable(network), list[str]()
    for component, solved in touched:
        if can_update and solved.encoding is not None:
            update = _update_of(component, network)
            if (candidates := solved.encoding.candidates.updated(update)) is not None:
                encoding = solved.encoding.updated(update, candidates)
                yield SolvedPart(component._replace(subproblem=update.subproblem), solve_encoded(encoding, deadline))
                continue
        cold += component.edges
    yield from solved_cold(network, cold, deadline)


def _frees_a_variable(network: PinnedNetwork) -> bool:
    """Whether the pins give a variable a choice that it lacked, which may join two subproblems."""
    base, open_now = network.base, (number for number in network.touched if has_a_choice(network, number))
    return any(number >= len(base.variables) or not has_a_choice(base, number) for number in open_now)


def _update_of(component: Component, network: PinnedNetwork) -> Update:
    """The changes that the pins make to one subproblem of the network's base."""
    variables, edges = list(component.subproblem.variables), list(component.subproblem.edges)
    touched = [variable for variable in network.touched if variable in component.places]
    for variable in touched:
        variables[component.places[variable]] = local_variable(network, variable)
    tensors = [tensor for tensor in network.rebuilt if tensor in component.edges]
    for tensor in tensors:
        edges[component.edges[tensor]], *rest = (
            local_edge(network, edge, component.places) for edge in network.edges_of[tensor]
        )
        edges += rest
    new_edges = [*map(component.edges.__getitem__, tensors), *range(len(component.subproblem.edges), len(edges))]
    subproblem = component.subproblem._replace(variables=tuple(variables), edges=tuple(edges))
    return Update(subproblem, [component.places[variable] for variable in touched], new_edges)
