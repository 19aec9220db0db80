"""Putting pins into a network, in a time that depends on the pins and not on the graph."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import TypeVar

from layoutlab.plan.pins import Pins, describe_pin, pinned_tensor
from layoutlab.solve.dense.problem.choices import Choices, PortOrder
from layoutlab.solve.dense.problem.network import NO_SLOT, Edge, Endpoint, Network
from layoutlab.solve.dense.problem.variables import Port, Variable, configured_by_pins, single_tensor_choices
from layoutlab.support.errors import PinError
from layoutlab.support.patched import PatchedDict, PatchedList
from layoutlab.tensor.orders import DimOrder

_Value = TypeVar("_Value")


@dataclass(frozen=True, eq=False, kw_only=True)
class PinnedNetwork(Network):
    """A network with pins, stored as changes to its `base`.

    It differs in the `rebuilt` tensors and the variables that they touch. Variables keep their numbers.
    """

    base: Network
    variables: PatchedList[Variable]
    ends_of: PatchedDict[str, list[Endpoint]]
    edges_of: PatchedDict[str, tuple[Edge, ...]]
    rebuilt: list[str] = field(default_factory=list)

    @property
    def unpinned(self) -> Network:
        return self.base

    @cached_property
    def touched(self) -> list[int]:
        return self.variables_on(self.rebuilt)

    def _for_each_variable(self, function: Callable[[Network, int], _Value]) -> Sequence[_Value]:
        values = PatchedList(self.base.by_variable(function), len(self.variables))
        for number in self.touched:
            values[number] = function(self, number)
        return values


def with_pins(base: Network, pins: Pins) -> PinnedNetwork:
    graph, target, variables = base.graph, base.target, PatchedList(base.variables)
    ends_of, edges_of = PatchedDict(base.ends_of), PatchedDict(base.edges_of)
    network = PinnedNetwork(
        graph, target, base.cost, pins, variables=variables, ends_of=ends_of, edges_of=edges_of, base=base
    )
    tensors = [pinned_tensor(graph, key) for key in pins]
    operand_pins = {key: order for key, order in pins.items() if not isinstance(key, str)}
    rebuilt = {*tensors, *(name for node, _ in operand_pins for name in graph.nodes[node].results if name)}
    for number in base.variables_on(tensors):
        variable = variables[number]
        if variable.node is not None:
            variables[number], *rest = _with_operand_pins(
                network, configured_by_pins(graph, target, pins, variable), operand_pins
            )
            for other in rest:
                variables.append(other)
        elif variable.ports[0].tensor in pins:  # a pin on an input or output replaces what the target asks of it
            variables[number] = _pin_variable(network, variable.ports)
        if variables[number] is not variable:
            rebuilt.update(tensor for tensor, _ in variable.ports)
    for variable in _unconstrained_reads(network, operand_pins):
        variables.append(variable)
    added: dict[str, list[Endpoint]] = {}
    for number in range(len(base.variables), len(variables)):
        added.setdefault(variables[number].ports[0].tensor, []).append(Endpoint(number, 0))
    network.rebuilt.extend(sorted(rebuilt))
    for tensor in network.rebuilt:
        _rebuild_edges(network, tensor, added.get(tensor, []))
    return network


def _pin_variable(network: Network, ports: tuple[Port, ...]) -> Variable:
    tensor = ports[0].tensor
    choices = single_tensor_choices(network.graph.essential_axes[tensor], network.preferred_order(tensor), len(ports))
    return Variable("pin", None, ports, choices)


def _rebuild_edges(network: PinnedNetwork, tensor: str, added: list[Endpoint]) -> None:
    graph, variables = network.graph, network.variables
    ends = [end for end in network.ends_of.get(tensor, ()) if end.port < len(variables[end.variable].ports)] + added
    if tensor in graph.copyable:
        writer = next(end for end in ends if network.port(end).slot is None)
        price, readers = network.cost.tensor(network.setting, tensor), [end for end in ends if end != writer]
        if tensor not in network.pins or tensor not in graph.producers or variables[writer.variable].is_configured:
            network.edges_of[tensor] = (Edge(tensor, price, writer, readers, True),)
        else:
            into, out_of = Endpoint(len(variables), 0), Endpoint(len(variables), 1)
            variables.append(_pin_variable(network, (Port(tensor, NO_SLOT), Port(tensor, None))))
            before, after = Edge(tensor, price, writer, [into], True), Edge(tensor, price, out_of, readers, False)
            network.edges_of[tensor] = before, after
            ends += [into, out_of]
    network.ends_of[tensor] = ends


def _with_operand_pins(
    network: Network, variable: Variable, unplaced: dict[tuple[str, int], DimOrder]
) -> list[Variable]:
    """The variable, narrowed to the pins on its operands, which are taken out of `unplaced`.

    A view may split in two.
    """
    graph, name = network.graph, variable.node.name if variable.node else ""
    constraints: dict[tuple[str, int], PortOrder] = {}
    for number, (tensor, slot) in enumerate(variable.ports):
        if slot is not None and (name, slot) in unplaced:
            constraints[name, slot] = number, network.short(tensor, unplaced.pop((name, slot)))
    if not constraints or variable.is_configured:
        return [variable]
    if variable.choices.fit(*constraints.values()) is not None:
        return [
            replace(
                variable,
                choices=replace(variable.choices, required=(*variable.choices.required, *constraints.values())),
                can_move=False,
            )
        ]
    if variable.kind == "view":
        (read, write), (_, order) = variable.ports, *constraints.values()
        choices = variable.choices
        written = Choices(choices.label_count, choices.ports[1:], choices.costly[1:], choices.alternatives)
        if choices.costly[0]:
            network.forced_moves.append(name)
        reader = Variable(
            "view",
            variable.node,
            (read,),
            single_tensor_choices(graph.essential_axes[read.tensor], order),
            variable.why,
        )
        return [reader, Variable("view", variable.node, (write,), written, variable.why)]
    raise PinError(_conflict(network, variable, constraints))


def _conflict(network: Network, variable: Variable, constraints: dict[tuple[str, int], PortOrder]) -> str:
    """The error message for pins that a node cannot meet. It names the fewest that already clash."""
    keys = next(
        keys
        for count in range(1, len(constraints) + 1)
        for keys in combinations(constraints, count)
        if variable.choices.fit(*(constraints[key] for key in keys)) is None
    )
    pins = [describe_pin(network.graph, key, network.pins[key]) for key in keys]
    if len(pins) == 1:
        tensor = pinned_tensor(network.graph, keys[0])
        return (
            f"Cannot pin {pins[0]}: on target {network.target.name!r}, {variable.node} does not take that order "
            f"({variable.why}). Pin the tensor {tensor!r} instead, and a copy will be inserted."
        )
    return (
        f"Cannot pin both {' and '.join(pins)}: on target {network.target.name!r}, "
        f"{variable.node} needs the axes that these operands share in one order."
    )


def _unconstrained_reads(network: Network, pins: dict[tuple[str, int], DimOrder]) -> Iterator[Variable]:
    """A new variable for each pin on an operand that its node would have read in any order."""
    graph = network.graph
    for (name, slot), order in pins.items():
        tensor = pinned_tensor(graph, (name, slot))
        if tensor in graph.copyable and graph.runs(graph.nodes[name]):
            choices = single_tensor_choices(graph.essential_axes[tensor], network.short(tensor, order))
            yield Variable("kernel", graph.nodes[name], (Port(tensor, slot),), choices)
