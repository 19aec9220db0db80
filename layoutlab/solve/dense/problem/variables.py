"""The solver's variables: the independent layout decisions in a graph, each with the choices that the target allows."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.signature import VIEW_FAMILIES, Axes, Labels, image_roles
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.orders import file_orders, shortened
from layoutlab.plan.pins import PinKey, Pins
from layoutlab.solve.dense.problem.choices import Choices, Option, PortOrder, Segment
from layoutlab.solve.dense.problem.matching import Member, choices_for
from layoutlab.support.errors import TargetError
from layoutlab.support.progress import tracked
from layoutlab.targets.patterns import FILE_ORDER
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.reshaping import has_common_refinement
from layoutlab.tensor.tiles import Tiling, tiled, tiling_of


class Port(NamedTuple):
    """A tensor that a variable reads or writes. `slot` is its place among a node's reads, and None for a write."""

    tensor: str
    slot: int | None


@dataclass(eq=False, slots=True)
class Variable:
    """One decision: an order for each port. A view that `can_move` leads from any order to any other, by a copy."""

    kind: Literal["kernel", "view", "input", "output", "pin"]
    node: Node | None
    ports: tuple[Port, ...]
    choices: Choices
    why: str = ""
    can_move: bool = False
    is_configurable: bool = False
    is_configured: bool = False

    def key(self, port: Port) -> PinKey:
        """The pin that is about this port."""
        return port.tensor if port.slot is None or self.node is None else (self.node.name, port.slot)


_Pattern: TypeAlias = tuple[Variable, list[tuple[int, int | None]]]  # with each port's place in its node, and its slot


@per_graph
def node_variables(graph: TypedGraph, target: Target) -> dict[str, list[Variable]]:
    """The variables of every node that runs, in graph order."""
    stated, copyable, fused = file_orders(graph, target), graph.copyable, graph.fused
    looks: dict[str | None, Hashable] = {
        name: (order, name in copyable, name in fused) for name, order in stated.items()
    }
    found, patterns = dict[str, list[Variable]](), dict[Hashable, list[_Pattern]]()
    for node in filter(graph.runs, tracked(graph.nodes.values(), "Listing each node's choices")):
        tensors, axes, demand = node.reads + node.writes, graph.axes[node.name], target.demand(graph, node)
        # Nodes that are alike have the same variables. A file that states layouts says too much for that.
        key: Hashable = id(axes), id(demand), node.is_alias, node.operand_orders, *map(looks.get, tensors)
        if graph.program.dim_orders:
            key = node
        elif demand.blocks or target.tiler.retiles or (axes.family == "reshape" and _merges_and_splits(axes)):
            key = key, node.op, *[tensor and id(graph.types[tensor]) for tensor in tensors]
        if (pattern := patterns.get(key)) is None:
            pattern = patterns[key] = [_pattern_of(node, variable) for variable in _variables(graph, target, node)]
        variables = found[node.name] = []
        for like, places in pattern:
            ports = tuple([Port(tensors[place] or "", slot) for place, slot in places])
            variables.append(
                Variable(like.kind, node, ports, like.choices, like.why, like.can_move, like.is_configurable)
            )
    return found


def _pattern_of(node: Node, variable: Variable) -> _Pattern:
    places = [len(node.reads) + node.writes.index(tensor) if slot is None else slot for tensor, slot in variable.ports]
    return variable, [(place, port.slot) for place, port in zip(places, variable.ports, strict=True)]


def _merges_and_splits(axes: Axes) -> bool:
    """Whether a reshape both merges and splits axes. Its sizes then decide whether it gains by moving data."""
    return all(labels is not None and len(set(labels)) < len(labels) for labels in (axes.reads[0], axes.writes[0]))


def configured_by_pins(graph: TypedGraph, target: Target, pins: Pins, variable: Variable) -> Variable:
    """The variable with the orders that are pinned on it, if it can be configured."""
    if not variable.is_configurable:
        return variable
    orders = ((port.tensor, pins.get(variable.key(port))) for port in variable.ports)
    return configured(variable, tuple(o if o is None else shortened(graph, target, tensor, o) for tensor, o in orders))


def configured(variable: Variable, orders: tuple[DimOrder | None, ...]) -> Variable:
    """The variable restricted to the given orders, even where that makes a view move data."""
    given = tuple((port, order) for port, order in enumerate(orders) if order is not None)
    if not given:
        return variable
    choices = _exactly(variable.choices, given) if len(given) == len(orders) else _one_side(variable.choices, *given)
    return replace(variable, choices=choices, can_move=False, is_configured=True)


@lru_cache(maxsize=4096)
def _exactly(choices: Choices, given: tuple[PortOrder, ...]) -> Choices:
    return replace(choices, alternatives=(), required=given, also=tuple(order for _, order in given))


@lru_cache(maxsize=4096)
def _one_side(choices: Choices, given: PortOrder) -> Choices:
    """The choices of a reshape with one side given. The other takes any order, by default the one that follows."""
    other = 1 - given[0]
    usual = list(choices.fit(given) or choices.default)
    usual[given[0]] = given[1]
    axes: dict[int, DimOrder] = {label: (axis,) for label, axis in enumerate(sorted(usual[other]))}
    ports = (axes, {}) if given[0] else ({}, axes)
    return Choices(len(axes), ports, choices.costly, ((Segment(None),),), also=tuple(usual), given=given)


@lru_cache(maxsize=1024)
def single_tensor_choices(essential: DimOrder, order: DimOrder | None, port_count: int = 1) -> Choices:
    """The choices for one tensor at a boundary or a pin: exactly this order, or any if it is None."""
    port: dict[int, DimOrder] = {label: (axis,) for label, axis in enumerate(essential)}
    required = () if order is None else ((0, order),)
    return Choices(len(essential), (port,) * port_count, (True,) * port_count, ((Segment(None),),), required, None)


def _variables(graph: TypedGraph, target: Target, node: Node) -> Iterator[Variable]:
    axes, demand = graph.axes[node.name], target.demand(graph, node)
    slots = [*range(len(node.reads)), *[None] * len(node.writes)]
    members = {
        Port(tensor, slot): Member(
            labels,
            graph.essential_axes[tensor],
            _stated(graph, target, node, Port(tensor, slot)),
            tensor in graph.copyable,
            slot is None,
        )
        for tensor, slot, labels in zip(node.reads + node.writes, slots, axes.reads + axes.writes, strict=True)
        if tensor is not None and labels is not None and tensor not in graph.fused
    }
    roles = axes.roles
    if demand.roles_by_position and "spatial" not in dict(roles):
        roles = tuple(image_roles(axes.writes[0] or ()).items())
    is_view = axes.family in VIEW_FAMILIES
    groups = (
        [list(members)]
        if is_view
        else _grouped_by_label(members)
        if demand.passes_orders
        else [[port] for port in members]
    )
    for ports in groups:
        own = tuple(members[port] for port in ports)
        is_exempt = demand.fuses_copies and ports[0].slot is not None
        if is_exempt or all(len(member.essential) < 2 and not member.costly for member in own):
            continue
        pattern = demand.shared or (demand.results if ports[0].slot is None else demand.operands)
        if pattern == FILE_ORDER:
            choices = single_tensor_choices(own[0].essential, own[0].stated)
        else:
            choices = choices_for(own, roles, pattern, demand.keeps_blocks, is_view)
        if choices.fit() is None:
            named = ", ".join(role for role, labels in roles if labels) or "none"
            raise TargetError(
                f"Target {target.name!r} asks for {pattern.text!r} at {node}, but no order of {ports[0].tensor!r} fits "
                f"that. Add ... for the axes that it leaves out. The roles at this node are: {named}."
            )
        if demand.blocks:
            order = _in_blocks(
                choices, own[0], [dict(roles).get(role, ()) for role in demand.blocks], target.block_size
            )
            choices = single_tensor_choices(own[0].essential, target.tiler.fitted(graph, node, own[0].labels, order))
        is_compiled = demand.configurable and tiling_of(graph.program.dim_orders.get(node.results[0] or "")).tiles
        if is_compiled or (axes.family in graph.program.conventions.free_families and target.tiler.keeps_stated):
            choices = _or_as_stated(choices, tuple(member.stated for member in own))
        can_move = is_view and _gains_by_moving(graph, target, node, ports, choices)
        is_configurable = demand.configurable or (can_move and target.tiler.retiles)
        yield Variable(
            "view" if is_view else "kernel", node, tuple(ports), choices, demand.why, can_move, is_configurable
        )


def _stated(graph: TypedGraph, target: Target, node: Node, port: Port) -> DimOrder:
    """The file's order at this port: what it demands of the operand, or else how the tensor lies."""
    if node.operand_orders and port.slot is not None:
        return shortened(graph, target, port.tensor, node.operand_orders[port.slot])
    return file_orders(graph, target)[port.tensor]


def _in_blocks(choices: Choices, member: Member, roles: Sequence[Labels], size: int) -> DimOrder:
    blocks = tuple((axis, size) for labels in roles for axis, label in enumerate(member.labels) if label in labels)
    return tiled(choices.default[0], Tiling(blocks=blocks))


@lru_cache(maxsize=4096)
def _or_as_stated(choices: Choices, stated: Option) -> Choices:
    """The choices, and also the orders in the file: a compiler may give a kernel orders that no pattern has."""
    return choices if choices.fit(*enumerate(stated)) is not None else replace(choices, also=stated)


def _grouped_by_label(members: dict[Port, Member]) -> list[list[Port]]:
    """The ports in groups that share no label with each other."""
    groups: list[tuple[set[str], list[Port]]] = []
    for port, member in members.items():
        labels, ports = {member.labels[axis] for axis in member.essential}, [port]
        for other in [group for group in groups if group[0] & labels]:
            groups.remove(other)
            labels, ports = labels | other[0], other[1] + ports
        groups.append((labels, ports))
    return [ports for _, ports in groups]


def _gains_by_moving(graph: TypedGraph, target: Target, node: Node, ports: Sequence[Port], choices: Choices) -> bool:
    """Whether a reshape that copies reaches pairs of orders that a copy before it or after it cannot.

    That is so if it both merges and splits axes. A compiler's reshape also leads from any order to any other, and under
    tiles it may have to.
    """
    if graph.program.conventions.reshapes_reorder or target.tiler.retiles:
        return graph.axes[node.name].family == "reshape" and len(ports) == 2 and not node.is_alias
    shapes = [graph.types[port.tensor].shape or () for port in ports]
    return choices.regroups_every_port and len(ports) == 2 and all(choices.costly) and has_common_refinement(*shapes)
