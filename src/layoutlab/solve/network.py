"""The problem that every strategy solves: sites, joined by wires along which a mismatch costs a copy."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, TypeAlias

from layoutlab.errors import PinError
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.choices import Choices, Wish
from layoutlab.solve.padding import TensorPrice, View, ViewPrice, has_own_buffer, view_groups
from layoutlab.solve.pins import Pins, describe_pin, pinned_tensor
from layoutlab.solve.sites import Port, Site, configured_sites, lone_choices, runs
from layoutlab.solve.storage import boundary_order, file_orders, shortened, storage_of
from layoutlab.targets.patterns import ANY
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder

# Each site's order for each of its ports. None: a reshape that moves data reads its operand however it lies.
Solution: TypeAlias = list[tuple[DimOrder | None, ...]]
NO_SLOT = -1  # the slot of a read by a boundary or a pin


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
    readers: list[End] = field(default_factory=list)
    price: TensorPrice | None = None  # where padding counts, in place of the weight


@dataclass(frozen=True, eq=False)
class Network:
    """A pinned tensor has two wires, with the pin's site between them, so that its users all read the pinned one."""

    graph: TypedGraph
    target: Target
    pins: Pins
    sites: list[Site]
    wires: list[Wire]
    wire_at: dict[End, Wire]
    forced_moves: list[str]  # reshapes that a pin on their operand leaves no view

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

    @cached_property
    def weights(self) -> dict[str, int]:
        """The bytes that each node reads and writes."""
        size = self.graph.bytes
        return {
            name: sum(size[t] or 0 for t in node.reads + node.writes if t) for name, node in self.graph.nodes.items()
        }

    @cached_property
    def offers(self) -> list[list[Offer]]:
        """Whom each site tells its orders. A writer tells its readers, and a reader only the writer."""
        offers: list[list[Offer]] = [[] for _ in self.sites]
        for index, site in enumerate(self.sites):
            for end in self.wired_ends(index):
                wire = self.wire_at[end]
                offers[index] += [
                    Offer(end, other) for other in (wire.readers if end == wire.writer else [wire.writer])
                ]
            if site.node and site.ports[0].slot is None and self.target.demand(self.graph, site.node).spreads_back:
                axes, operand = self.graph.axes[site.node.name], self.read_ends.get((site.node.name, 0))
                before, after = axes.reads[0] or (), axes.writes[0] or ()
                if operand is not None:
                    shared = {axis: before.index(label) for axis, label in enumerate(after) if label in before}
                    offers[index].append(Offer(End(index, 0), operand, shared))
        return offers

    @cached_property
    def read_ends(self) -> dict[tuple[str, int], End]:
        """Where each node reads each of its slots."""
        return {
            (site.node.name, port.slot): End(index, number)
            for index, site in enumerate(self.sites)
            for number, port in enumerate(site.ports)
            if site.node is not None and port.slot is not None
        }

    @cached_property
    def wires_of(self) -> dict[str, list[Wire]]:
        wires: dict[str, list[Wire]] = {}
        for wire in self.wires:
            wires.setdefault(wire.tensor, []).append(wire)
        return wires


def copy_bytes(graph: TypedGraph, tensor: str, trips: int | None) -> int | None:
    """What copying the tensor costs. Unknown trips count once."""
    size = graph.bytes[tensor]
    return None if size is None else size * (1 if trips is None else trips)


def build_network(graph: TypedGraph, target: Target, pins: Pins) -> Network:
    network = Network(graph, target, pins, [], [], {}, [])
    sites = network.sites
    for name in graph.inputs:
        if name in graph.copyable:
            order = (
                network.preferred_order(name) if name in pins else boundary_order(graph, target, target.inputs, name)
            )
            choices = lone_choices(graph.essential_axes[name], order)
            sites.append(Site("pin" if name in pins else "input", None, (Port(name, None),), choices))
    operand_pins = {key: order for key, order in pins.items() if not isinstance(key, str)}
    for site in configured_sites(graph, target, pins):
        sites.extend(_with_operand_pins(network, site, operand_pins) if operand_pins else [site])
    sites.extend(_unconstrained_reads(network, operand_pins))
    for name in dict.fromkeys(graph.outputs):
        if name in graph.copyable and name not in pins and target.outputs is not ANY:
            choices = lone_choices(graph.essential_axes[name], boundary_order(graph, target, target.outputs, name))
            sites.append(Site("output", None, (Port(name, NO_SLOT),), choices))
    _connect(network)
    return network


def _connect(network: Network) -> None:
    graph, sites = network.graph, network.sites
    latest: dict[str, Wire] = {}

    def add_wire(tensor: str, writer: End) -> None:
        trips, price = graph.tensor_trips[tensor], None
        if network.target.tiles == "tpu" and graph.bytes[tensor] is not None:
            unpadded = graph.bytes[tensor] if tensor not in latest and has_own_buffer(graph, tensor) else None
            price = TensorPrice(storage_of(graph, network.target, network.pins, tensor), trips or 1, unpadded)
        latest[tensor] = Wire(tensor, copy_bytes(graph, tensor, trips), writer, price=price)
        network.wires.append(latest[tensor])
        network.wire_at[writer] = latest[tensor]

    def add_reader(tensor: str, reader: End) -> None:
        latest[tensor].readers.append(reader)
        network.wire_at[reader] = latest[tensor]

    ports = [
        (End(index, number), port)
        for index, site in enumerate(sites)
        for number, port in enumerate(site.ports)
        if port.tensor in graph.copyable
    ]
    for end, port in ports:
        if port.slot is None:
            add_wire(port.tensor, end)
    for tensor in graph.types:
        if tensor not in graph.copyable:
            continue
        order = graph.essential_axes[tensor]
        if tensor not in latest:  # its producer could not tell its rank
            why = "nothing is known of how it lays this result out"
            sites.append(
                Site(
                    "kernel",
                    graph.producers[tensor],
                    (Port(tensor, None),),
                    lone_choices(order, network.file_orders[tensor]),
                    why,
                )
            )
            add_wire(tensor, End(len(sites) - 1, 0))
        if tensor in network.pins and tensor in graph.producers and not sites[latest[tensor].writer.site].is_configured:
            choices = lone_choices(order, network.preferred_order(tensor), port_count=2)
            sites.append(Site("pin", None, (Port(tensor, NO_SLOT), Port(tensor, None)), choices))
            add_reader(tensor, End(len(sites) - 1, 0))
            add_wire(tensor, End(len(sites) - 1, 1))
    for end, port in ports:
        if port.slot is not None:
            add_reader(port.tensor, end)


def _with_operand_pins(network: Network, site: Site, unplaced: dict[tuple[str, int], DimOrder]) -> list[Site]:
    """The site, narrowed to the pins on its operands. Those are taken out of `unplaced`."""
    graph, name = network.graph, site.node.name if site.node else ""
    wishes: dict[tuple[str, int], Wish] = {}
    for number, (tensor, slot) in enumerate(site.ports):
        if slot is not None and (name, slot) in unplaced:
            wishes[name, slot] = number, network.short(tensor, unplaced.pop((name, slot)))
    if not wishes or site.is_configured:
        return [site]
    if site.choices.fit(*wishes.values()) is not None:
        return [
            replace(
                site, choices=replace(site.choices, required=(*site.choices.required, *wishes.values())), can_move=False
            )
        ]
    if site.kind == "view":
        (read, write), (_, order) = site.ports, *wishes.values()
        choices = site.choices
        written = Choices(choices.label_count, choices.ports[1:], choices.costly[1:], choices.alternatives)
        if choices.costly[0]:
            network.forced_moves.append(name)
        reader = Site("view", site.node, (read,), lone_choices(graph.essential_axes[read.tensor], order), site.why)
        return [reader, Site("view", site.node, (write,), written, site.why)]
    raise PinError(_conflict(network, site, wishes))


def _conflict(network: Network, site: Site, wishes: dict[tuple[str, int], Wish]) -> str:
    """Names the fewest pins that already clash."""
    keys = next(
        keys
        for count in range(1, len(wishes) + 1)
        for keys in combinations(wishes, count)
        if site.choices.fit(*(wishes[key] for key in keys)) is None
    )
    pins = [describe_pin(network.graph, key, network.pins[key]) for key in keys]
    if len(pins) == 1:
        return (
            f"Cannot pin {pins[0]}: on target {network.target.name!r}, {site.node} does not take that order "
            f"({site.why}). Pin the tensor {pinned_tensor(network.graph, keys[0])!r} instead, and a copy will mend it."
        )
    return (
        f"Cannot pin both {' and '.join(pins)}: on target {network.target.name!r}, "
        f"{site.node} needs the axes that these operands share in one order."
    )


def _unconstrained_reads(network: Network, pins: dict[tuple[str, int], DimOrder]) -> Iterator[Site]:
    """A pin on an operand that its node would have read in any order."""
    graph = network.graph
    for (name, slot), order in pins.items():
        tensor = pinned_tensor(graph, (name, slot))
        if tensor in graph.copyable and runs(graph, graph.nodes[name]):
            choices = lone_choices(graph.essential_axes[tensor], network.short(tensor, order))
            yield Site("kernel", graph.nodes[name], (Port(tensor, slot),), choices)
