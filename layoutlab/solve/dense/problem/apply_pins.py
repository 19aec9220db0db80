"""Putting pins into a network, in a time that depends on the pins and not on the graph."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from layoutlab.plan.pins import Pins, describe_pin, pinned_tensor
from layoutlab.solve.dense.problem.choices import Choices, Wish
from layoutlab.solve.dense.problem.network import NO_SLOT, End, Network
from layoutlab.solve.dense.problem.sites import Port, Site, lone_choices, taking_pins
from layoutlab.support.errors import PinError
from layoutlab.tensor.orders import DimOrder


def with_pins(base: Network, pins: Pins) -> Network:
    graph, target = base.graph, base.target
    copies = list(base.sites), dict(base.ends_of), dict(base.wires_of), dict(base.wire_at)
    network = Network(graph, target, base.cost, pins, *copies, base=base)
    sites, tensors = network.sites, [pinned_tensor(graph, key) for key in pins]
    operand_pins = {key: order for key, order in pins.items() if not isinstance(key, str)}
    rewired = {*tensors, *(name for node, _ in operand_pins for name in graph.nodes[node].results if name)}
    for number in base.sites_on(tensors):
        site = sites[number]
        if site.node is not None:
            sites[number], *rest = _with_operand_pins(network, taking_pins(graph, target, pins, site), operand_pins)
            sites += rest
        elif site.ports[0].tensor in pins:  # a pin on an input or output replaces what the target asks of it
            sites[number] = _pin_site(network, site.ports)
        if sites[number] is not site:
            rewired.update(tensor for tensor, _ in site.ports)
    sites += _unconstrained_reads(network, operand_pins)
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


def _rewire(network: Network, tensor: str, added: list[End]) -> None:
    graph, sites, old = network.graph, network.sites, network.ends_of.get(tensor, [])
    ends = network.ends_of[tensor] = [end for end in old if end.port < len(sites[end.site].ports)] + added
    if tensor not in graph.copyable:
        return
    for end in old:
        del network.wire_at[end]
    network.wires_of[tensor] = []
    writer = next(end for end in ends if network.port(end).slot is None)
    if tensor not in network.pins or tensor not in graph.producers or sites[writer.site].is_configured:
        network.connect(tensor, ends)
        return
    sites.append(_pin_site(network, (Port(tensor, NO_SLOT), Port(tensor, None))))
    into, out_of = End(len(sites) - 1, 0), End(len(sites) - 1, 1)
    network.connect(tensor, [writer, into])
    network.connect(tensor, [out_of, *(end for end in ends if end != writer)])
    ends += [into, out_of]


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
        if tensor in graph.copyable and graph.runs(graph.nodes[name]):
            choices = lone_choices(graph.essential_axes[tensor], network.short(tensor, order))
            yield Site("kernel", graph.nodes[name], (Port(tensor, slot),), choices)
