"""The cost of every recorded configuration: what `propagate` gives under each one's pins.

An order never spreads through a convolution or a dot, so the network falls into parts, and each part sees only a few
of a configuration's layouts. A part is worked out once for each distinct choice of those.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from layoutlab.backends.xla.configs import slot_order
from layoutlab.cost.bytes import BYTES
from layoutlab.cost.model import copying_cost
from layoutlab.cost.padded import PADDED_BYTES
from layoutlab.graph.configs import MOST_AXES, Configs, Slot
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.dense.problem.network import Edge, Network, build_network
from layoutlab.solve.dense.problem.variables import Port, configured
from layoutlab.solve.dense.strategies.propagate import propagate_among
from layoutlab.support.errors import ModelError
from layoutlab.targets.target import Demand, Target
from layoutlab.tensor.orders import DimOrder

_LARGEST_COST = 1 << 50  # bytes, so that the sum over thousands of parts stays within 64 bits


def with_fused_operands(target: Target) -> Target:
    """The target, if its convolutions and dots reorder their operands as they read them, as a TPU's fusions do."""

    def fusing(demands: Mapping[str, Demand]) -> dict[str, Demand]:
        return {name: replace(demand, fuses_copies=demand.configurable) for name, demand in demands.items()}

    return replace(target, name=f"{target.name}, fused", by_family=fusing(target.by_family), by_op=fusing(target.by_op))


def config_costs(
    graph: TypedGraph, targets: Sequence[Target], configs: Configs, advance: Callable[[int], object]
) -> list[NDArray[np.int64]]:
    """For each target, a row for each configuration: the bytes copied, and the bytes of padding."""
    scorers = [_Scorer(build_network(graph, target, PADDED_BYTES), configs) for target in targets]
    batches = [[np.zeros((0, 2), np.int64)] for _ in targets]
    for rows in configs.read(0):
        codes = _codes(rows)
        for own, scorer in zip(batches, scorers, strict=True):
            own.append(scorer.costs(rows, codes))
        advance(len(rows))
    return [np.concatenate(own) for own in batches]


class _Scorer:
    def __init__(self, network: Network, configs: Configs) -> None:
        graph, slots = network.graph, {slot.key: slot for slot in configs.slots}
        self._parts = [_Part(network, variables, edges, slots) for variables, edges in _parts(network)]
        settled = network.file_orders.keys() - graph.copyable
        self._base = np.array([0, sum(network.cost.of_buffers(network.setting, settled, network.file_orders).values())])

    def costs(self, rows: NDArray[np.int8], codes: NDArray[np.int32]) -> NDArray[np.int64]:
        return sum((part.costs(rows, codes) for part in self._parts), np.tile(self._base, (len(rows), 1)))


def _codes(rows: NDArray[np.int8]) -> NDArray[np.int32]:
    """One number for each layout of six columns."""
    digits = rows.reshape(*rows.shape[:2], -1, MOST_AXES).clip(-1, MOST_AXES) + 1
    codes: NDArray[np.int32] = digits.astype(np.int32) @ (MOST_AXES + 2) ** np.arange(MOST_AXES, dtype=np.int32)
    return codes


def _parts(network: Network) -> Iterator[tuple[list[int], list[Edge]]]:
    neighbours: list[set[int]] = [set() for _ in network.variables]
    for variable, arcs in enumerate(network.arcs):
        for arc in arcs:
            neighbours[variable].add(arc.other.variable)
            neighbours[arc.other.variable].add(variable)
    seen: set[int] = set()
    for start in range(len(network.variables)):
        variables = [] if start in seen else [start]
        seen.add(start)
        for variable in variables:
            variables += neighbours[variable] - seen
            seen |= neighbours[variable]
        if variables:
            edges = dict.fromkeys(edge for variable in variables for _, edge in network.incident_edges(variable))
            yield sorted(variables), list(edges)


@dataclass
class _Part:
    network: Network
    variables: list[int]
    edges: list[Edge]
    slots: dict[str | tuple[str, int], Slot]
    _known: dict[bytes, tuple[int, int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        variables = {number: self.network.variables[number] for number in self.variables}
        self._own = {
            number: [self.slots[variable.key(port)] for port in variable.ports]
            for number, variable in variables.items()
            if variable.is_configurable and all(variable.key(port) in self.slots for port in variable.ports)
        }
        self._outputs = {
            Port(variable.ports[0].tensor, None): n for n, variable in variables.items() if variable.kind == "output"
        }
        self._prices = {
            number: price for number, variable in variables.items() if (price := self.network.view_price(variable))
        }

    def costs(self, rows: NDArray[np.int8], codes: NDArray[np.int32]) -> NDArray[np.int64]:
        slots = [slot for own in self._own.values() for slot in own]
        mine = np.zeros((len(rows), len(slots) + 1), np.int32)
        mine[:, 1:] = codes[:, [slot.node for slot in slots], [slot.column // MOST_AXES for slot in slots]]
        keys, firsts, back = np.unique(
            mine.view(f"V{4 * mine.shape[1]}").ravel(), return_index=True, return_inverse=True
        )
        for key, first in zip(keys.tolist(), firsts, strict=True):
            if key not in self._known:
                self._known[key] = self._cost(rows[first].tolist())
        return np.array([self._known[key] for key in keys.tolist()], np.int64)[back]

    def _cost(self, row: list[list[int]]) -> tuple[int, int]:
        network = self.network
        variables = {number: network.variables[number] for number in self.variables}
        for number, slots in self._own.items():
            wholes = (slot_order(slot, row[slot.node][slot.column :][:MOST_AXES]) for slot in slots)
            pairs = zip(variables[number].ports, wholes, strict=True)
            orders = tuple(whole and network.short(port.tensor, whole) for port, whole in pairs)
            variables[number] = configured(variables[number], orders)
            if orders[-1] is not None and (output := self._outputs.get(variables[number].ports[-1])) is not None:
                variables[output] = configured(variables[output], orders[-1:])  # a pinned result is returned as it is
        decided = propagate_among(network, variables, self.variables).decided
        copied = total = 0
        for edge in self.edges:
            written: DimOrder = decided[edge.writer.variable][edge.writer.port]
            wanted = {decided[variable][port] for variable, port in edge.readers}
            copied += copying_cost(BYTES.tensor(network.setting, edge.tensor), written, wanted)
            total += edge.price.buffer(written) + copying_cost(edge.price, written, wanted)
        for number, price in self._prices.items():
            if size := price.of(decided[number]):
                copied += network.graph.bytes[variables[number].ports[0].tensor] or 0
                total += size
        if total > _LARGEST_COST:
            raise ModelError(f"{network.graph.program.name} has a tensor too large to rank: a size may be damaged.")
        return copied, total - copied
