"""The problem that every strategy solves: sites, joined by wires along which a mismatch costs a copy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias, TypeVar

from layoutlab.cost.padded import TensorPrice, View, ViewPrice, has_own_buffer, view_groups
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.orders import boundary_order, file_orders, shortened, storage_of
from layoutlab.plan.pins import Pins
from layoutlab.solve.dense.problem.sites import Port, Site, lone_choices, node_sites
from layoutlab.targets.patterns import ANY
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder

# Each site's order for each of its ports. None: a reshape that moves data reads its operand however it lies.
Solution: TypeAlias = list[tuple[DimOrder | None, ...]]
NO_SLOT = -1  # the slot of a read by a boundary or a pin
_Value = TypeVar("_Value")


class End(NamedTuple):
    site: int
    port: int


class Offer(NamedTuple):
    """`axes` maps the one end's axes to the other's, where the two are not one tensor."""

    end: End
    other: End
    axes: dict[int, int] | None = None


@dataclass(eq=False)
class Wire:
    """One copyable tensor. Each distinct order among its readers, other than the writer's, costs `weight`."""

    tensor: str
    weight: int | None
    writer: End
    readers: list[End]
    price: TensorPrice | None  # where padding counts, in place of the weight


@dataclass(frozen=True, eq=False)
class Network:
    """A pinned tensor has two wires, with the pin's site between them, so that its users all read the pinned one.

    One with pins is a patched copy of its `base`, whose sites keep their numbers. It differs in the `rewired` tensors
    and in the sites that they touch.
    """

    graph: TypedGraph
    target: Target
    pins: Pins = field(default_factory=dict)
    sites: list[Site] = field(default_factory=list)
    ends_of: dict[str, list[End]] = field(default_factory=dict)
    wires_of: dict[str, list[Wire]] = field(default_factory=dict)
    wire_at: dict[End, Wire] = field(default_factory=dict)
    forced_moves: list[str] = field(default_factory=list)  # reshapes that a pin on their operand leaves no view
    base: Network | None = None
    rewired: list[str] = field(default_factory=list)
    _by_site: dict[object, list[Any]] = field(default_factory=dict)

    def connect(self, tensor: str, ends: Sequence[End]) -> None:
        """Adds a wire from the one end that writes to the others."""
        graph, wires = self.graph, self.wires_of.setdefault(tensor, [])
        trips, price = graph.tensor_trips[tensor], None
        if self.target.tiles == "tpu" and graph.bytes[tensor] is not None:
            unpadded = graph.bytes[tensor] if not wires and has_own_buffer(graph, tensor) else None
            price = TensorPrice(storage_of(graph, self.target, self.pins, tensor), trips or 1, unpadded)
        writer = next(end for end in ends if self.port(end).slot is None)
        wire = Wire(tensor, copy_bytes(graph, tensor, trips), writer, [end for end in ends if end != writer], price)
        wires.append(wire)
        for end in ends:
            self.wire_at[end] = wire

    def sites_on(self, tensors: Iterable[str]) -> list[int]:
        return sorted({end.site for tensor in tensors for end in self.ends_of.get(tensor, ())})

    @cached_property
    def touched(self) -> list[int]:
        return self.sites_on(self.rewired)

    def by_site(self, function: Callable[[Network, int], _Value]) -> list[_Value]:
        """A value for each site, which may depend on its wires. The list is shared, and must not be changed."""
        if function not in self._by_site:
            values: list[Any] = list(self.base.by_site(function)) if self.base else []
            values += [None] * (len(self.sites) - len(values))
            for number in self.touched if self.base else range(len(self.sites)):
                values[number] = function(self, number)
            self._by_site[function] = values
        return self._by_site[function]

    def read_end(self, node: str, slot: int) -> End | None:
        """Where a node reads one of its operands, unless any order will do."""
        reader = self.graph.nodes[node]
        ends = self.ends_of.get(reader.reads[slot] or "", ()) if slot < len(reader.reads) else ()
        return next((end for end in ends if self.sites[end.site].node is reader and self.port(end).slot == slot), None)

    def port(self, end: End) -> Port:
        return self.sites[end.site].ports[end.port]

    def wired_ends(self, site: int) -> Iterator[End]:
        ends = (End(site, port) for port in range(len(self.sites[site].ports)))
        return (end for end in ends if end in self.wire_at)

    def preferred_order(self, tensor: str) -> DimOrder:
        """The pin's essential order, or else the file's."""
        return self.short(tensor, self.pins[tensor]) if tensor in self.pins else self.file_orders[tensor]

    def short(self, tensor: str, order: DimOrder) -> DimOrder:
        return shortened(self.graph, self.target, tensor, order)

    def view_price(self, site: Site) -> ViewPrice | None:
        """What a view's options cost, where tiles can make it move data although the orders agree."""
        if self.target.tiles != "tpu" or site.node is None or site.kind != "view" or not site.is_configurable:
            return None
        storages = (storage_of(self.graph, self.target, self.pins, port.tensor) for port in site.ports)
        view = View(view_groups(self.graph, site.node), *storages)
        settled = tuple(None if name in self.graph.copyable else self.preferred_order(name) for name, _ in site.ports)
        return ViewPrice(view, self.graph.trips[site.node.name] or 1, settled)

    @cached_property
    def file_orders(self) -> dict[str, DimOrder]:
        return file_orders(self.graph, self.target)

    @property
    def offers(self) -> list[list[Offer]]:
        """Whom each site tells its orders. A writer tells its readers, and a reader only the writer."""
        return self.by_site(_offers)


def _offers(network: Network, number: int) -> list[Offer]:
    site, offers = network.sites[number], []
    for end in network.wired_ends(number):
        wire = network.wire_at[end]
        offers += [Offer(end, other) for other in (wire.readers if end == wire.writer else [wire.writer])]
    if site.node and site.ports[0].slot is None and network.target.demand(network.graph, site.node).spreads_back:
        axes, operand = network.graph.axes[site.node.name], network.read_end(site.node.name, 0)
        before, after = axes.reads[0] or (), axes.writes[0] or ()
        if operand is not None:
            shared = {axis: before.index(label) for axis, label in enumerate(after) if label in before}
            offers.append(Offer(End(number, 0), operand, shared))
    return offers


def copy_bytes(graph: TypedGraph, tensor: str, trips: int | None) -> int | None:
    """What copying the tensor costs. Unknown trips count once."""
    size = graph.bytes[tensor]
    return None if size is None else size * (1 if trips is None else trips)


@per_graph
def build_network(graph: TypedGraph, target: Target) -> Network:
    """Without any pin."""
    network = Network(graph, target)
    sites, axes = network.sites, graph.essential_axes
    for name in filter(graph.copyable.__contains__, graph.inputs):
        choices = lone_choices(axes[name], boundary_order(graph, target, target.inputs, name))
        sites.append(Site("input", None, (Port(name, None),), choices))
    sites.extend(site for own in node_sites(graph, target).values() for site in own)
    for name in dict.fromkeys(graph.outputs):
        if name in graph.copyable and target.outputs is not ANY:
            choices = lone_choices(axes[name], boundary_order(graph, target, target.outputs, name))
            sites.append(Site("output", None, (Port(name, NO_SLOT),), choices))
    written = {tensor for site in sites for tensor, slot in site.ports if slot is None}
    for name in graph.types:
        if name in graph.copyable and name not in written:  # its producer could not tell its rank
            why = "nothing is known of how it lays this result out"
            choices = lone_choices(axes[name], network.file_orders[name])
            sites.append(Site("kernel", graph.producers[name], (Port(name, None),), choices, why))
    for number, site in enumerate(sites):
        for port, (tensor, _) in enumerate(site.ports):
            network.ends_of.setdefault(tensor, []).append(End(number, port))
    for tensor, ends in network.ends_of.items():
        if tensor in graph.copyable:
            network.connect(tensor, ends)
    return network
