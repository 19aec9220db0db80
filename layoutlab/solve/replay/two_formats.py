"""Choosing where to run channels-last, as a choice between two formats for each node.

Two replays, one with every image made contiguous before each node and one with every image made channels-last, show
what each node costs in each format and what it then writes. The cheapest mix follows exactly. That is a good guess and
no more, because real nodes also see strides that are in neither format.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from layoutlab.cost.model import CostModel, Setting
from layoutlab.plan.pins import PinKey, Pins
from layoutlab.solve.lp import Group, LinearProgram
from layoutlab.solve.replay.moves import editable_nodes
from layoutlab.solve.replay.state import ReplayState
from layoutlab.solve.replay.walk import Walk
from layoutlab.tensor.orders import DimOrder, channels_last, row_major
from layoutlab.tensor.strided import lies_as

_FORMATS = (row_major(4), channels_last(4))
_SECONDS = 10.0


def cheapest_formats(
    setting: Setting, cost: CostModel, replay: Callable[[Pins], Walk], may_change_inputs: bool
) -> dict[PinKey, DimOrder]:
    """The inputs' formats and the conversions of the cheapest mix, as pins."""
    graph, _, pins = setting
    uses = {
        (node.name, slot): tensor
        for node in graph.nodes.values()
        for slot, tensor in enumerate(node.operands)
        if tensor and len(graph.types[tensor].shape or ()) == 4 and not graph.types[tensor].constant
    }
    if not uses:
        return {}
    walks = [replay(dict.fromkeys(uses, order)) for order in _FORMATS]
    states = [walk.state for walk in walks]
    program, nodes = LinearProgram(), list(dict.fromkeys(node for node, _ in uses))

    def converting(tensor: str, order: DimOrder) -> int | None:
        other, axes = _FORMATS[1 - _FORMATS.index(order)], graph.essential_axes[tensor]
        source, goal = (tuple(axis for axis in each if axis in axes) for each in (other, order))
        return cost.tensor(setting, tensor).copy(source, goal)

    costs = [_costs(state, cost, setting) for state in states]
    failure = sum(converting(tensor, order) or 1 for tensor in uses.values() for order in _FORMATS)
    failure += sum(own.total() for own in costs)
    for own, walk in zip(costs, walks, strict=True):
        faults = set(walk.state.problems) - {hazard.problem for hazard in walk.hazards}  # the trial's own doing
        own.update(dict.fromkeys((problem.at for problem in faults), failure))
    columns = {node: program.pick_one(Group.of([(costs[k][node], k) for k in (0, 1)])).columns for node in nodes}
    free = [name for name in graph.inputs if may_change_inputs and name not in pins and name in uses.values()]
    fed = {name: program.pick_one(Group.of([(0, 0), (0, 1)])).columns for name in free}

    def writers(tensor: str, order: DimOrder) -> list[int] | None:
        """The columns under which a tensor is written in this order; None if no conversion is ever worth trying."""
        if tensor in fed:
            return [fed[tensor][_FORMATS.index(order)]]
        fits = [lies_as(state.strided_tensors[tensor], order) for state in states]
        is_odd = not any(lies_as(state.strided_tensors[tensor], other) for state in states for other in _FORMATS)
        maker = graph.producers.get(tensor)
        own = columns.get(maker.name, ()) if maker else ()
        return None if all(fits) or is_odd else [column for column, fit in zip(own, fits, strict=False) if fit]

    conversions: dict[tuple[str, DimOrder], int] = {}
    demands = []
    for use, tensor in uses.items():
        for order, wanting in zip(_FORMATS, columns[use[0]], strict=True):
            wanted = pins.get(use, order)
            if wanted in _FORMATS and (providers := writers(tensor, wanted)) is not None:
                if (tensor, wanted) not in conversions:
                    conversions[tensor, wanted] = program.column(converting(tensor, wanted))
                program.cover([wanting], [conversions[tensor, wanted], *providers])
                demands.append((use, wanted, wanting, providers))
    picked = set(program.minimise(monotonic() + _SECONDS).columns or ())
    changes: dict[PinKey, DimOrder] = {
        name: order
        for name, own in fed.items()
        for order, column in zip(_FORMATS, own, strict=True)
        if column in picked and not lies_as(states[0].strided_tensors[name], order)
    }
    for use, order, wanting, providers in demands:
        if wanting in picked and picked.isdisjoint(providers) and use not in pins and use[0] in editable_nodes(graph):
            changes[use] = order
    return changes


def _costs(state: ReplayState, cost: CostModel, setting: Setting) -> Counter[str]:
    """A replay's cost by node, without the conversions that the trial itself put before each."""
    own = replace(state, copies=[copy for copy in state.copies if copy.where != "before"])
    return own.costs(cost, setting)
