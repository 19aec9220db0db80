"""Sites: the independent layout decisions in a graph, each with the choices that the target leaves it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from layoutlab.errors import TargetError
from layoutlab.graph.ir import Node
from layoutlab.graph.signature import VIEW_FAMILIES, Labels, image_roles
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.choices import Block, Choices
from layoutlab.targets.patterns import FILE_ORDER, REST, Part, Pattern
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.reshaping import has_common_refinement

_Roles: TypeAlias = tuple[tuple[str, Labels], ...]


class Port(NamedTuple):
    """A tensor that a site reads or writes. `slot` is its place among a node's reads, and None for a write."""

    tensor: str
    slot: int | None


@dataclass(frozen=True, eq=False)
class Site:
    """`can_move` marks a reshape that may also lead from any order to any other, at the price of one copy."""

    kind: Literal["kernel", "view", "input", "output", "pin"]
    node: Node | None
    ports: tuple[Port, ...]
    choices: Choices
    why: str = ""
    can_move: bool = False


class _Member(NamedTuple):
    labels: Labels
    essential: DimOrder
    costly: bool
    is_written: bool


@lru_cache(maxsize=8)
def node_sites(graph: TypedGraph, target: Target) -> tuple[Site, ...]:
    """The sites of every node that runs, in graph order."""
    return tuple(site for node in graph.nodes.values() if runs(graph, node) for site in _sites(graph, target, node))


def runs(graph: TypedGraph, node: Node) -> bool:
    """False for a node in a dead branch, and for one that is computed ahead of time."""
    results = [graph.types[name] for name in node.results if name is not None]
    is_folded = not node.regions and all(type_.constant for type_ in results)
    return graph.trips[node.name] != 0 and not is_folded


@lru_cache(maxsize=1024)
def lone_choices(essential: DimOrder, order: DimOrder | None, port_count: int = 1) -> Choices:
    """For one tensor at a boundary or a pin: exactly this order, or any."""
    port: dict[int, DimOrder] = {label: (axis,) for label, axis in enumerate(essential)}
    required = () if order is None else ((0, order),)
    return Choices(len(essential), (port,) * port_count, (True,) * port_count, ((Block(None),),), required)


def _sites(graph: TypedGraph, target: Target, node: Node) -> Iterator[Site]:
    axes = graph.axes[node.name]
    demand = target.demand(graph, node)
    slots = [*range(len(node.reads)), *[None] * len(node.writes)]
    members = {
        Port(tensor, slot): _Member(labels, graph.file_orders[tensor], tensor in graph.copyable, slot is None)
        for tensor, slot, labels in zip(node.reads + node.writes, slots, axes.reads + axes.writes, strict=True)
        if tensor is not None and labels is not None
    }
    roles = axes.roles
    if demand.roles_by_position and "spatial" not in dict(roles):
        roles = tuple(image_roles(axes.writes[0] or ()).items())
    is_view = axes.family in VIEW_FAMILIES
    shared = demand.shared if demand.shared is not None and demand.shared.alternatives != ((),) else None
    for ports in [list(members)] if is_view else _linked(members) if shared else [[port] for port in members]:
        if all(len(members[port].essential) < 2 for port in ports):
            continue
        pattern = shared or (
            FILE_ORDER if demand.shared else demand.results if ports[0].slot is None else demand.operands
        )
        choices = _choices(tuple(members[port] for port in ports), roles, pattern)
        if choices.fit() is None:
            named = ", ".join(role for role, labels in roles if labels) or "none"
            raise TargetError(
                f"Target {target.name!r} asks for {pattern.text!r} at {node}, but no order of {ports[0].tensor!r} fits "
                f"that. Add ... for the axes that it leaves out. The roles at this node are: {named}."
            )
        can_move = is_view and _gains_by_moving(graph, ports, choices)
        yield Site("view" if is_view else "kernel", node, tuple(ports), choices, demand.why, can_move)


def _linked(members: dict[Port, _Member]) -> list[list[Port]]:
    """The ports in groups that share no label with each other."""
    groups: list[tuple[set[str], list[Port]]] = []
    for port, member in members.items():
        labels, ports = {member.labels[axis] for axis in member.essential}, [port]
        for other in [group for group in groups if group[0] & labels]:
            groups.remove(other)
            labels, ports = labels | other[0], other[1] + ports
        groups.append((labels, ports))
    return [ports for _, ports in groups]


def _gains_by_moving(graph: TypedGraph, ports: Sequence[Port], choices: Choices) -> bool:
    """A copy before or after a reshape reaches every pair of orders, unless it both merges and splits axes."""
    regroups = all(any(len(axes) > 1 for axes in port.values()) for port in choices.ports)
    shapes = [graph.types[port.tensor].shape or () for port in ports]
    return regroups and len(ports) == 2 and all(choices.costly) and has_common_refinement(*shapes)


@lru_cache(maxsize=4096)
def _choices(members: tuple[_Member, ...], roles: _Roles, pattern: Pattern) -> Choices:
    """Cached, so that the blocks of a model share their choices and all that has been worked out about them."""
    labels = _in_file_order(members)
    ports = []
    for member in members:
        port: dict[int, DimOrder] = {}
        for axis in member.essential:
            number = labels.index(member.labels[axis])
            port[number] = (*port.get(number, ()), axis)
        ports.append(port)
    alternatives = tuple(_blocks(parts, dict(roles), labels) for parts in pattern.alternatives)
    return Choices(len(labels), tuple(ports), tuple(member.costly for member in members), alternatives)


def _in_file_order(members: Sequence[_Member]) -> list[str]:
    """The result's labels, with each other label put after its neighbour in the operand that has it."""
    labels: list[str] = []
    for member in sorted(members, key=lambda member: not member.is_written):
        position = 0
        for label in (member.labels[axis] for axis in member.essential):
            if label not in labels:
                labels.insert(position, label)
            position = labels.index(label) + 1
    return labels


def _blocks(parts: Sequence[Part], roles: dict[str, Labels], labels: list[str]) -> tuple[Block, ...]:
    if not parts:
        return (Block(tuple(range(len(labels))), any_order=False),)
    blocks, unnamed = [], set(labels)
    for part in parts:
        own = [label for label in roles.get(part.role, ()) if label in unnamed]
        unnamed.difference_update(own)
        if own or part.role == REST:
            blocks.append(Block(tuple(map(labels.index, own)) or None, part.any_order))
    return tuple(blocks)
