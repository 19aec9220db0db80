"""Putting pins into a network, in a time that depends on the pins and not on the graph."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import TypeVar

from layoutlab.plan.pins import Pins, describe_pin, pinned_tensor
from layoutlab.solve.dense.problem.choices import Choices, Wish
from layoutlab.solve.dense.problem.network import NO_SLOT, End, Network, Wire
from layoutlab.solve.dense.problem.sites import Port, Site, lone_choices, taking_pins
from layoutlab.support.errors import PinError
from layoutlab.support.patched import PatchedDict, PatchedList
from layoutlab.tensor.orders import DimOrder

_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False, kw_only=True)
class PinnedNetwork(Network):
    """It differs from its `base` in the `rewired` tensors and the sites that they touch. Sites keep their numbers."""

    base: Network
    sites: PatchedList[Site]
    ends_of: PatchedDict[str, list[End]]
    wires_of: PatchedDict[str, tuple[Wire, ...]]
    rewired: list[str] = field(default_factory=list)

    @cached_property
    def touched(self) -> list[int]:
        return self.sites_on(self.rewired)

    def _for_each_site(self, function: Callable[[Network, int], _Value]) -> Sequence[_Value]:
        values = PatchedList(self.base.by_site(function), len(self.sites))
        for number in self.touched:
            values[number] = function(self, number)
        return values


def with_pins(base: Network, pins: Pins) -> PinnedNetwork:
    graph, target, sites = base.graph, base.target, PatchedList(base.sites)
    ends_of, wires_of = PatchedDict(base.ends_of), PatchedDict(base.wires_of)
    network = PinnedNetwork(graph, target, base.cost, pins, sites=sites, ends_of=ends_of, wires_of=wires_of, base=base)
    tensors = [pinned_tensor(graph, key) for key in pins]
    operand_pins = {key: order for key, order in pins.items() if not isinstance(key, str)}
    rewired = {*tensors, *(name for node, _ in operand_pins for name in graph.nodes[node].results if name)}
    for number in base.sites_on(tensors):
        site = sites[number]
        if site.node is not None:
            sites[number], *rest = _with_operand_pins(network, taking_pins(graph, target, pins, site), operand_pins)
            for other in rest:
                sites.append(other)
        elif site.ports[0].tensor in pins:  # a pin on an input or output replaces what the target asks of it
            sites[number] = _pin_site(network, site.ports)
        if sites[number] is not site:
            rewired.update(tensor for tensor, _ in site.ports)
    for site in _unconstrained_reads(network, operand_pins):
        sites.append(site)
    added: dict[str, list[End]] = {}
    for number in range(len(base.sites), len(sites)):
        added.setdefault(sites[number].ports[0].tensor, []).append(End(number, 0))
    network.rewired.extend(sorted(rewired))
    for tensor in network.rewired:
        _rewire(network, tensor, added.get(tensor, []))
    return network


def _pin_site(network: Network, ports: tuple[Port, ...]) -> Site:
    tensor = ports[0].tensor
    choices = lone_choices(network.graph.essential_axes[tensor], network.preferred_order(tensor), len(ports))
    return Site("pin", None, ports, choices)


def _rewire(network: PinnedNetwork, tensor: str, added: list[End]) -> None:
    graph, sites = network.graph, network.sites
    ends = [end for end in network.ends_of.get(tensor, ()) if end.port < len(sites[end.site].ports)] + added
    if tensor in graph.copyable:
        writer = next(end for end in ends if network.port(end).slot is None)
        price, readers = network.cost.tensor(network.setting, tensor), [end for end in ends if end != writer]
        if tensor not in network.pins or tensor not in graph.producers or sites[writer.site].is_configured:
            network.wires_of[tensor] = (Wire(tensor, price, writer, readers, True),)
        else:
            into, out_of = End(len(sites), 0), End(len(sites), 1)
            sites.append(_pin_site(network, (Port(tensor, NO_SLOT), Port(tensor, None))))
            before, after = Wire(tensor, price, writer, [into], True), Wire(tensor, price, out_of, readers, False)
            network.wires_of[tensor] = before, after
            ends += [into, out_of]
    network.ends_of[tensor] = ends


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
            f"({site.why}). Pin the tensor {pinned_tensor(network.graph, keys[0])!r} instead, and a copy will follow."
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
        if tensor in graph.copyable and graph.runs(graph.nodes[name]):
            choices = lone_choices(graph.essential_axes[tensor], network.short(tensor, order))
            yield Site("kernel", graph.nodes[name], (Port(tensor, slot),), choices)
