"""The problem that every strategy solves: variables, joined by edges along which a mismatch of orders costs a copy."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeAlias, TypeVar

from layoutlab.cost.model import CostModel, KernelPrice, Setting, TensorPrice
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.orders import boundary_order, file_orders, shortened
from layoutlab.plan.pins import Pins
from layoutlab.plan.views import View, view_groups
from layoutlab.solve.dense.problem.variables import Port, Variable, node_variables, single_tensor_choices
from layoutlab.targets.patterns import ANY
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.tiles import tiling_of

# Each variable's order for each of its ports. None: a reshape that moves data reads its operand however it lies.
Solution: TypeAlias = Sequence[tuple[DimOrder | None, ...]]
NO_SLOT = -1  # the slot of a read by a boundary or a pin
_Value = TypeVar("_Value")


class Endpoint(NamedTuple):
    """One port of one variable."""

    variable: int
    port: int


class Arc(NamedTuple):
    """A direction in which an order can spread. `axes` maps one end's axes to the other's, if they are two tensors."""

    end: Endpoint
    other: Endpoint
    axes: dict[int, int] | None = None


@dataclass(eq=False, slots=True)
class Edge:
    """One copyable tensor, from its writer to its readers. Each other order that the readers want costs one copy.

    The edge after a pin has no buffer to pay for: the copy that fills it has paid.
    """

    tensor: str
    price: TensorPrice
    writer: Endpoint
    readers: list[Endpoint]
    has_buffer: bool


class ViewPrice(NamedTuple):
    """The cost of each option of a view.

    `view` is given where tiles or blocks have a say in whether it moves data. `settled` then has the order of each side
    whose layout is no decision.
    """

    moving: TensorPrice
    view: View | None = None
    settled: tuple[DimOrder | None, ...] = (None, None)

    def of(self, option: tuple[DimOrder | None, ...]) -> int | None:
        read, written = (own if given is None else given for own, given in zip(option, self.settled, strict=True))
        assert written is not None
        moves = read is None or (self.view is not None and self.view.moves(read, written))
        return self.moving.copy(None, written) if moves else 0


class PricedKernel(NamedTuple):
    """A node whose own price couples its variables. `ends` has the endpoint of each order that the price takes."""

    price: KernelPrice
    ends: tuple[Endpoint | None, ...]


@dataclass(frozen=True, eq=False)
class Network:
    """The variables and edges of a graph on a target, with their prices.

    A pinned tensor has two edges, with the pin's variable between them, so that its users all read the pinned one.
    """

    graph: TypedGraph
    target: Target
    cost: CostModel
    pins: Pins
    variables: Sequence[Variable]
    ends_of: Mapping[str, list[Endpoint]]
    edges_of: Mapping[str, tuple[Edge, ...]]
    forced_moves: list[str] = field(default_factory=list)  # reshapes that a pin on their operand leaves no view
    _by_variable: dict[object, Sequence[Any]] = field(default_factory=dict)

    @property
    def unpinned(self) -> Network:
        """This network without its pins. Its variables have the same numbers."""
        return self

    @cached_property
    def touched(self) -> list[int]:
        """The variables that differ from those of `unpinned`, or whose edges do."""
        return []

    def edge_at(self, end: Endpoint) -> Edge | None:
        """The edge at an endpoint; None for a tensor that is never copied."""
        edges = self.edges_of.get(self.variables[end.variable].ports[end.port].tensor)
        if edges is None:
            return None
        first = edges[0]
        return first if len(edges) == 1 or end == first.writer or end in first.readers else edges[1]

    def incident_edges(self, variable: int) -> Iterator[tuple[Endpoint, Edge]]:
        for port in range(len(self.variables[variable].ports)):
            if edge := self.edge_at(end := Endpoint(variable, port)):
                yield end, edge

    def variables_on(self, tensors: Iterable[str]) -> list[int]:
        return sorted({end.variable for tensor in tensors for end in self.ends_of.get(tensor, ())})

    def by_variable(self, function: Callable[[Network, int], _Value]) -> Sequence[_Value]:
        """The cached value of `function` for each variable. It may depend on the variable's edges."""
        if function not in self._by_variable:
            self._by_variable[function] = self._for_each_variable(function)
        return self._by_variable[function]

    def _for_each_variable(self, function: Callable[[Network, int], _Value]) -> Sequence[_Value]:
        return [function(self, number) for number in range(len(self.variables))]

    def read_end(self, node: str, slot: int) -> Endpoint | None:
        """The endpoint at which a node reads an operand; None if any order will do."""
        reader = self.graph.nodes[node]
        ends = self.ends_of.get(reader.reads[slot] or "", ()) if slot < len(reader.reads) else ()
        return next(
            (end for end in ends if self.variables[end.variable].node is reader and self.port(end).slot == slot), None
        )

    def port(self, end: Endpoint) -> Port:
        return self.variables[end.variable].ports[end.port]

    def preferred_order(self, tensor: str) -> DimOrder:
        """The pin's essential order, or else the file's."""
        return self.short(tensor, self.pins[tensor]) if tensor in self.pins else self.file_orders[tensor]

    def short(self, tensor: str, order: DimOrder) -> DimOrder:
        return shortened(self.graph, self.target, tensor, order)

    @cached_property
    def setting(self) -> Setting:
        return Setting(self.graph, self.target, self.pins)

    @cached_property
    def has_blocks(self) -> bool:
        is_demanded = any(demand.blocks for demand in self.target.demands)
        return is_demanded or any(tiling_of(order).blocks for order in self.pins.values())

    def depends_on_addresses(self, variable: Variable) -> bool:
        """Whether the variable is a reshape that tiles or blocks may make free, or not, whatever its orders say."""
        if variable.kind != "view" or variable.node is None or variable.is_configurable:
            return variable.kind == "view" and variable.is_configurable
        is_reshape = (
            self.has_blocks and self.graph.axes[variable.node.name].family == "reshape" and not variable.node.is_alias
        )
        return is_reshape and variable.choices.costly == (True, True)

    def view_price(self, variable: Variable) -> ViewPrice | None:
        """The price of a view's options; None for a variable whose options are all free."""
        depends_on_addresses = self.depends_on_addresses(variable)
        if variable.node is None or not (variable.can_move or depends_on_addresses):
            return None
        moving = self.cost.view(self.setting, variable.node)
        if not depends_on_addresses:
            return ViewPrice(moving)
        view = View(view_groups(self.graph, variable.node), *(self.setting.storage(name) for name, _ in variable.ports))
        settled = tuple(
            None if name in self.graph.copyable else self.preferred_order(name) for name, _ in variable.ports
        )
        return ViewPrice(moving, view, settled)

    @cached_property
    def priced_kernels(self) -> dict[str, PricedKernel]:
        found = {}
        for name, price in self.cost.priced_kernels(self.setting).items():
            node = self.graph.nodes[name]
            reads = [self.read_end(name, slot) for slot in range(len(node.reads))]
            writes = [edges[0].writer if (edges := self.edges_of.get(each or "")) else None for each in node.writes]
            found[name] = PricedKernel(
                price, tuple(end if end and self.edge_at(end) else None for end in reads + writes)
            )
        return found

    @cached_property
    def file_orders(self) -> dict[str, DimOrder]:
        return file_orders(self.graph, self.target)

    @property
    def arcs(self) -> Sequence[list[Arc]]:
        """The arcs that leave each variable.

        An order spreads from a writer to its readers, and from a reader to the writer.
        """
        return self.by_variable(_arcs)


def _arcs(network: Network, number: int) -> list[Arc]:
    variable, arcs = network.variables[number], []
    for end, edge in network.incident_edges(number):
        for other in edge.readers if end == edge.writer else (edge.writer,):
            arcs.append(Arc(end, other))
    if (
        variable.node
        and variable.ports[0].slot is None
        and network.target.demand(network.graph, variable.node).spreads_back
    ):
        axes, operand = network.graph.axes[variable.node.name], network.read_end(variable.node.name, 0)
        before, after = axes.reads[0] or (), axes.writes[0] or ()
        if operand is not None:
            shared = {axis: before.index(label) for axis, label in enumerate(after) if label in before}
            arcs.append(Arc(Endpoint(number, 0), operand, shared))
    return arcs


@per_graph
def build_network(graph: TypedGraph, target: Target, cost: CostModel) -> Network:
    """The network of a graph on a target, without any pin."""
    variables, axes = list[Variable](), graph.essential_axes
    for name in filter(graph.copyable.__contains__, graph.inputs):
        choices = single_tensor_choices(axes[name], boundary_order(graph, target, target.inputs, name))
        variables.append(Variable("input", None, (Port(name, None),), choices))
    variables.extend(chain.from_iterable(node_variables(graph, target).values()))
    if cost.variation == "any":
        variables[:] = map(_free_to_move, variables)
    for name in dict.fromkeys(graph.outputs):
        if name in graph.copyable and target.outputs != ANY:
            choices = single_tensor_choices(axes[name], boundary_order(graph, target, target.outputs, name))
            variables.append(Variable("output", None, (Port(name, NO_SLOT),), choices))
    ends_of, writers = defaultdict[str, list[Endpoint]](list), dict[str, Endpoint]()
    for number, variable in enumerate(variables):
        for port, (tensor, slot) in enumerate(variable.ports):
            ends_of[tensor].append(end := Endpoint(number, port))
            if slot is None:
                writers[tensor] = end
    if unwritten := graph.copyable.difference(writers):  # their producers could not tell their ranks
        for name in filter(unwritten.__contains__, graph.types):
            ends_of[name].append(writers.setdefault(name, Endpoint(len(variables), 0)))
            why = "nothing is known of how it lays this result out"
            choices = single_tensor_choices(axes[name], file_orders(graph, target)[name])
            variables.append(Variable("kernel", graph.producers[name], (Port(name, None),), choices, why))
    setting, edges_of = Setting(graph, target, {}), dict[str, tuple[Edge, ...]]()
    for tensor in filter(graph.copyable.__contains__, ends_of):
        readers = ends_of[tensor].copy()
        readers.remove(writers[tensor])
        edges_of[tensor] = (Edge(tensor, cost.tensor(setting, tensor), writers[tensor], readers, True),)
    return Network(graph, target, cost, {}, variables, dict(ends_of), edges_of)


def _free_to_move(variable: Variable) -> Variable:
    """Let a view copy. Under prices that vary freely, that can be cheaper than a copy before it or after it."""
    is_view = (
        variable.kind == "view"
        and len(variable.ports) == 2
        and variable.node is not None
        and not variable.node.is_alias
    )
    if is_view and all(variable.choices.costly) and not variable.choices.regroups_every_port:
        return replace(variable, can_move=True)
    return variable
