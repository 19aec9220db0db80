"""Cutting a network into independent subproblems at the variables that have no choice.

A subproblem holds no names, so repeated blocks, and the parts that an edit did not touch, are equal and solved once.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple, TypeAlias

from layoutlab.cost.model import KernelPrice, TensorPrice, Variation, copying_cost
from layoutlab.graph.ir import Node
from layoutlab.solve.dense.problem.choices import Choices
from layoutlab.solve.dense.problem.network import Edge, Endpoint, Network, ViewPrice
from layoutlab.tensor.orders import DimOrder

Candidate: TypeAlias = tuple[DimOrder | None, ...]  # an order for each port; None where a view moves data
Picks: TypeAlias = Sequence[Candidate] | Mapping[int, Candidate]  # by variable
_WRITE_TIE = 3  # a tensor that leaves the file's order outweighs a node that merely works in another


class Fixed(NamedTuple):
    """An endpoint whose order is given."""

    order: DimOrder


class LocalVariable(NamedTuple):
    """A variable as a subproblem has it, without names.

    `preferred` has the order that wins a tie at each written port.
    """

    choices: Choices
    preferred: Candidate
    can_move: bool
    price: ViewPrice | None

    def cost(self, option: Candidate) -> int | None:
        return self.price.of(option) if self.price else 0

    def ties(self, options: Iterable[Candidate]) -> Iterator[int]:
        """A tie-breaker for each option, of which the first is the default.

        Among equally cheap plans the least sum wins.
        """
        for index, option in enumerate(options):
            changed = [wanted not in (None, order) for wanted, order in zip(self.preferred, option, strict=True)]
            yield _WRITE_TIE * sum(changed) + min(index, 1)


class LocalEdge(NamedTuple):
    """An edge as a subproblem has it, without names."""

    price: TensorPrice
    writer: Endpoint | Fixed
    readers: tuple[Endpoint | Fixed, ...]
    has_buffer: bool

    @property
    def ends(self) -> tuple[Endpoint | Fixed, ...]:
        return self.writer, *self.readers

    def buffer_cost(self, order: DimOrder) -> int:
        return self.price.buffer(order) if self.has_buffer else 0


class Coupling(NamedTuple):
    """A priced kernel in a subproblem."""

    price: KernelPrice
    ends: tuple[Endpoint | Fixed | None, ...]

    @property
    def variables(self) -> list[int]:
        return list(dict.fromkeys(end.variable for end in self.ends if isinstance(end, Endpoint)))

    def cost(self, picks: Picks) -> int:
        return self.price.of(tuple(end and _order_at(end, picks) for end in self.ends))


class Subproblem(NamedTuple):
    """A part of a network that can be solved independently of the rest."""

    variables: tuple[LocalVariable, ...]
    edges: tuple[LocalEdge, ...]
    couplings: tuple[Coupling, ...]
    variation: Variation

    def cost(self, picks: Sequence[Candidate], unknown: int = 0) -> int:
        """The cost of one option for each variable. A copy of unknown size counts as `unknown`."""
        cost = sum(variable.cost(pick) or 0 for variable, pick in zip(self.variables, picks, strict=True))
        for edge in self.edges:
            written, wanted = _order_at(edge.writer, picks) or (), (_order_at(end, picks) for end in edge.readers)
            cost += edge.buffer_cost(written) + copying_cost(edge.price, written, wanted, unknown)
        return cost + sum(coupling.cost(picks) for coupling in self.couplings)


def _order_at(end: Endpoint | Fixed, picks: Picks) -> DimOrder | None:
    return end.order if isinstance(end, Fixed) else picks[end.variable][end.port]


class Component(NamedTuple):
    """A subproblem, with the index in it of each of the network's variables, and of each tensor's first edge."""

    subproblem: Subproblem
    places: dict[int, int]
    edges: dict[str, int]


class Update(NamedTuple):
    """A subproblem that equals an earlier one but for these variables and edges."""

    subproblem: Subproblem
    variables: Sequence[int]
    edges: Sequence[int]


def subproblems(network: Network, tensors: Iterable[str]) -> Iterator[Component]:
    """The subproblems that these tensors' edges are in."""
    seen: set[Edge] = set()
    is_open, priced, known = (
        network.by_variable(has_a_choice),
        network.priced_kernels,
        dict[LocalVariable, LocalVariable](),
    )
    for start in (edge for tensor in tensors for edge in network.edges_of[tensor]):
        if start in seen:
            continue
        seen.add(start)
        edges, numbers = [start], dict[int, int]()
        for edge in edges:
            for reached, _ in (edge.writer, *edge.readers):
                if reached in numbers or not is_open[reached]:
                    continue
                for variable in _priced_with(network, reached) if priced else (reached,):
                    numbers[variable] = len(numbers)
                    for _, other in network.incident_edges(variable):
                        if other not in seen:
                            seen.add(other)
                            edges.append(other)
        own = tuple([known.setdefault(local := local_variable(network, variable), local) for variable in numbers])
        local_edges = tuple([local_edge(network, edge, numbers) for edge in edges])
        kernels = dict.fromkeys(
            node.name for variable in numbers if priced and (node := _priced_node(network, variable))
        )
        couplings = tuple(_coupling(network, name, numbers) for name in kernels)
        subproblem = Subproblem(own, local_edges, couplings, network.cost.variation)
        yield Component(subproblem, numbers, {edge.tensor: place for place, edge in enumerate(edges)})


def settled_cost(network: Network) -> int:
    """A lower bound on the cost outside every subproblem: kernels without a choice, and views that a pin makes copy."""
    cost = 0
    for name, kernel in network.priced_kernels.items():
        if not any(end and has_a_choice(network, end.variable) for end in kernel.ends):
            cost += _coupling(network, name, {}).cost({})
    for name in network.forced_moves:
        node = network.graph.nodes[name]
        price, axes = network.cost.view(network.setting, node), network.graph.essential_axes[node.writes[0] or ""]
        orders = [axes] if network.cost.variation == "none" else permutations(axes)
        cost += min(price.copy(None, order) or 0 for order in orders)
    return cost


def full_update(subproblem: Subproblem) -> Update:
    return Update(subproblem, range(len(subproblem.variables)), range(len(subproblem.edges)))


def has_a_choice(network: Network, number: int) -> bool:
    """Whether a variable belongs in a subproblem. A configured view does: it has no choice, but it has a price."""
    variable = network.variables[number]
    return variable.can_move or not variable.choices.is_fixed or network.depends_on_addresses(variable)


def _priced_node(network: Network, variable: int) -> Node | None:
    node = network.variables[variable].node
    return node if node and node.name in network.priced_kernels else None


def _priced_with(network: Network, variable: int) -> Collection[int]:
    """A variable that has a choice, with those that its kernel's price ties it to."""
    if (node := _priced_node(network, variable)) is None:
        return (variable,)
    others = (end.variable for end in network.priced_kernels[node.name].ends if end)
    return dict.fromkeys([variable, *(other for other in others if has_a_choice(network, other))])


def local_variable(network: Network, number: int) -> LocalVariable:
    variable, preferred = network.variables[number], list[DimOrder | None]()
    for port, (tensor, slot) in enumerate(variable.ports):
        preferred.append(network.preferred_order(tensor) if slot is None and variable.choices.costly[port] else None)
    return LocalVariable(variable.choices, tuple(preferred), variable.can_move, network.view_price(variable))


def local_edge(network: Network, edge: Edge, numbers: Mapping[int, int]) -> LocalEdge:
    readers = tuple([_local(network, end, numbers) for end in edge.readers])
    return LocalEdge(edge.price, _local(network, edge.writer, numbers), readers, edge.has_buffer)


def _coupling(network: Network, node: str, numbers: Mapping[int, int]) -> Coupling:
    price, ends = network.priced_kernels[node]
    return Coupling(price, tuple(end and _local(network, end, numbers) for end in ends))


def _local(network: Network, end: Endpoint, numbers: Mapping[int, int]) -> Endpoint | Fixed:
    variable, port = end
    return (
        Endpoint(numbers[variable], port)
        if variable in numbers
        else Fixed(network.variables[variable].choices.default[port])
    )
