"""The problem that every strategy solves: sites, joined by wires along which a mismatch costs a copy."""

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
from layoutlab.solve.dense.problem.sites import Port, Site, lone_choices, node_sites
from layoutlab.targets.patterns import ANY
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.tiles import tiling_of

# Each site's order for each of its ports. None: a reshape that moves data reads its operand however it lies.
Solution: TypeAlias = Sequence[tuple[DimOrder | None, ...]]
NO_SLOT = -1  # the slot of a read by a boundary or a pin
_Value = TypeVar("_Value")


class End(NamedTuple):
    """One port of one site."""

    site: int
    port: int


class Offer(NamedTuple):
    """A way for an order to spread. `axes` maps the one end's axes to the other's, if they are two tensors."""

    end: End
    other: End
    axes: dict[int, int] | None = None


@dataclass(eq=False, slots=True)
class Wire:
    """One copyable tensor. Each distinct order among its readers, other than the writer's, costs a copy.

    The wire after a pin has no buffer to pay for: the copy that fills it has paid.
    """

    tensor: str
    price: TensorPrice
    writer: End
    readers: list[End]
    has_buffer: bool


class ViewPrice(NamedTuple):
    """What a view's options cost.

    `view` is given where tiles or blocks have a say in whether it moves data. `settled` then has the order of each
    side whose layout is no decision.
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
    """A node whose own price ties its sites together. `ends` has the place of each order that the price asks for."""

    price: KernelPrice
    ends: tuple[End | None, ...]


@dataclass(frozen=True, eq=False)
class Network:
    """The sites and wires of a graph on a target, with their prices.

    A pinned tensor has two wires, with the pin's site between them, so that its users all read the pinned one.
    """

    graph: TypedGraph
    target: Target
    cost: CostModel
    pins: Pins
    sites: Sequence[Site]
    ends_of: Mapping[str, list[End]]
    wires_of: Mapping[str, tuple[Wire, ...]]
    forced_moves: list[str] = field(default_factory=list)  # reshapes that a pin on their operand leaves no view
    _by_site: dict[object, Sequence[Any]] = field(default_factory=dict)

    def wire_at(self, end: End) -> Wire | None:
        """None at a tensor that is never copied."""
        wires = self.wires_of.get(self.sites[end.site].ports[end.port].tensor)
        if wires is None:
            return None
        first = wires[0]
        return first if len(wires) == 1 or end == first.writer or end in first.readers else wires[1]

    def wired_ends(self, site: int) -> Iterator[tuple[End, Wire]]:
        for port in range(len(self.sites[site].ports)):
            if wire := self.wire_at(end := End(site, port)):
                yield end, wire

    def sites_on(self, tensors: Iterable[str]) -> list[int]:
        return sorted({end.site for tensor in tensors for end in self.ends_of.get(tensor, ())})

    def by_site(self, function: Callable[[Network, int], _Value]) -> Sequence[_Value]:
        """A value for each site, which may depend on its wires."""
        if function not in self._by_site:
            self._by_site[function] = self._for_each_site(function)
        return self._by_site[function]

    def _for_each_site(self, function: Callable[[Network, int], _Value]) -> Sequence[_Value]:
        return [function(self, number) for number in range(len(self.sites))]

    def read_end(self, node: str, slot: int) -> End | None:
        """Where a node reads one of its operands, unless any order will do."""
        reader = self.graph.nodes[node]
        ends = self.ends_of.get(reader.reads[slot] or "", ()) if slot < len(reader.reads) else ()
        return next((end for end in ends if self.sites[end.site].node is reader and self.port(end).slot == slot), None)

    def port(self, end: End) -> Port:
        return self.sites[end.site].ports[end.port]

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

    def minds_addresses(self, site: Site) -> bool:
        """Whether it is a reshape that tiles or blocks may make free, or not, whatever its orders say."""
        if site.kind != "view" or site.node is None or site.is_configurable:
            return site.kind == "view" and site.is_configurable
        is_reshape = self.has_blocks and self.graph.axes[site.node.name].family == "reshape" and not site.node.is_alias
        return is_reshape and site.choices.costly == (True, True)

    def view_price(self, site: Site) -> ViewPrice | None:
        """None for a site whose options are all free."""
        minds_addresses = self.minds_addresses(site)
        if site.node is None or not (site.can_move or minds_addresses):
            return None
        moving = self.cost.view(self.setting, site.node)
        if not minds_addresses:
            return ViewPrice(moving)
        view = View(view_groups(self.graph, site.node), *(self.setting.storage(name) for name, _ in site.ports))
        settled = tuple(None if name in self.graph.copyable else self.preferred_order(name) for name, _ in site.ports)
        return ViewPrice(moving, view, settled)

    @cached_property
    def priced_kernels(self) -> dict[str, PricedKernel]:
        found = {}
        for name, price in self.cost.priced_kernels(self.setting).items():
            node = self.graph.nodes[name]
            reads = [self.read_end(name, slot) for slot in range(len(node.reads))]
            writes = [wires[0].writer if (wires := self.wires_of.get(each or "")) else None for each in node.writes]
            found[name] = PricedKernel(
                price, tuple(end if end and self.wire_at(end) else None for end in reads + writes)
            )
        return found

    @cached_property
    def file_orders(self) -> dict[str, DimOrder]:
        return file_orders(self.graph, self.target)

    @property
    def offers(self) -> Sequence[list[Offer]]:
        """Whom each site tells its orders. A writer tells its readers, and a reader only the writer."""
        return self.by_site(_offers)


def _offers(network: Network, number: int) -> list[Offer]:
    site, offers = network.sites[number], []
    for end, wire in network.wired_ends(number):
        for other in wire.readers if end == wire.writer else (wire.writer,):
            offers.append(Offer(end, other))
    if site.node and site.ports[0].slot is None and network.target.demand(network.graph, site.node).spreads_back:
        axes, operand = network.graph.axes[site.node.name], network.read_end(site.node.name, 0)
        before, after = axes.reads[0] or (), axes.writes[0] or ()
        if operand is not None:
            shared = {axis: before.index(label) for axis, label in enumerate(after) if label in before}
            offers.append(Offer(End(number, 0), operand, shared))
    return offers


@per_graph
def build_network(graph: TypedGraph, target: Target, cost: CostModel) -> Network:
    """Without any pin."""
    sites, axes = list[Site](), graph.essential_axes
    for name in filter(graph.copyable.__contains__, graph.inputs):
        choices = lone_choices(axes[name], boundary_order(graph, target, target.inputs, name))
        sites.append(Site("input", None, (Port(name, None),), choices))
    sites.extend(chain.from_iterable(node_sites(graph, target).values()))
    if cost.variation == "any":
        sites[:] = map(_free_to_move, sites)
    for name in dict.fromkeys(graph.outputs):
        if name in graph.copyable and target.outputs != ANY:
            choices = lone_choices(axes[name], boundary_order(graph, target, target.outputs, name))
            sites.append(Site("output", None, (Port(name, NO_SLOT),), choices))
    ends_of, writers = defaultdict[str, list[End]](list), dict[str, End]()
    for number, site in enumerate(sites):
        for port, (tensor, slot) in enumerate(site.ports):
            ends_of[tensor].append(end := End(number, port))
            if slot is None:
                writers[tensor] = end
    if unwritten := graph.copyable.difference(writers):  # their producers could not tell their ranks
        for name in filter(unwritten.__contains__, graph.types):
            ends_of[name].append(writers.setdefault(name, End(len(sites), 0)))
            why = "nothing is known of how it lays this result out"
            choices = lone_choices(axes[name], file_orders(graph, target)[name])
            sites.append(Site("kernel", graph.producers[name], (Port(name, None),), choices, why))
    setting, wires_of = Setting(graph, target, {}), dict[str, tuple[Wire, ...]]()
    for tensor in filter(graph.copyable.__contains__, ends_of):
        readers = ends_of[tensor].copy()
        readers.remove(writers[tensor])
        wires_of[tensor] = (Wire(tensor, cost.tensor(setting, tensor), writers[tensor], readers, True),)
    return Network(graph, target, cost, {}, sites, dict(ends_of), wires_of)


def _free_to_move(site: Site) -> Site:
    """Under prices that vary freely, a view that copies can be cheaper than a copy before it or after it."""
    is_view = site.kind == "view" and len(site.ports) == 2 and site.node is not None and not site.node.is_alias
    if is_view and all(site.choices.costly) and not site.choices.regroups_every_port:
        return replace(site, can_move=True)
    return site
