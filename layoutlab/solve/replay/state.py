"""The state of a replay: every tensor's strides, and the copies, faults and doubts so far."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import Literal, NamedTuple

from layoutlab.cost.model import CostModel, Setting
from layoutlab.graph.ir import Node
from layoutlab.graph.typed import Problem, TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import Copy, what_moves
from layoutlab.plan.edits import Conversion
from layoutlab.plan.pins import PinKey
from layoutlab.plan.reasons import Cause, Reason, mention
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.reasons import layout_cause, reshape_obstacle, spell
from layoutlab.solve.replay.step import Step
from layoutlab.support.spans import Name, Text
from layoutlab.support.wording import format_bytes, listed
from layoutlab.tensor.dtypes import byte_count
from layoutlab.tensor.orders import DimOrder, order_of


@dataclass(frozen=True, eq=False)
class Visit:
    """The outcome of replaying one node. `results` are as it leaves them, before any conversion."""

    step: Step
    results: Sequence[StridedTensor]
    is_modelled: bool = True
    is_removed: bool = False
    copies: Sequence[Copy] = ()
    weight_copies: Sequence[Copy] = ()


class Converted(NamedTuple):
    """A conversion that copied, and so left two tensors where the model has one."""

    key: PinKey
    source: StridedTensor
    goal: StridedTensor


@dataclass
class ReplayState:
    """All that a replay has found so far. `events` are in running order."""

    graph: TypedGraph
    strided_tensors: dict[str, StridedTensor] = field(default_factory=dict)
    reads: dict[tuple[str, int], DimOrder] = field(default_factory=dict)
    copies: list[Copy] = field(default_factory=list)
    weight_copies: list[Copy] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)
    unmodelled: set[str] = field(default_factory=set)
    conversions: dict[PinKey, Conversion] = field(default_factory=dict)
    events: list[Visit | Converted] = field(default_factory=list)

    def essential(self, tensor: str, strided: StridedTensor) -> DimOrder:
        axes = self.graph.essential_axes.get(tensor, ())
        return tuple(axis for axis in strided.stated_order or order_of(strided.strides, strided.shape) if axis in axes)

    def assignment(self) -> Assignment:
        layouts = {name: self.essential(name, strided) for name, strided in self.strided_tensors.items()}
        return Assignment(layouts, layouts, self.reads)

    def costs(self, model: CostModel, setting: Setting) -> Counter[str]:
        """The replay's cost by node, and for the buffer of an input or a weight by that tensor."""
        graph, costs = self.graph, Counter[str]()
        layouts = {} if model.variation == "none" else self.assignment().layouts  # else no price asks for an order
        for copy in (*self.copies, *self.weight_copies):
            costs[copy.at] += model.of_copy(setting, copy, layouts) or 0
        for name, cost in model.of_buffers(setting, layouts, layouts).items():
            costs[graph.producers[name].name if name in graph.producers else name] += cost
        for visit in self.events if model.variation == "any" else ():
            if isinstance(visit, Visit) and not visit.is_removed:
                costs[visit.step.node.name] += model.of_call(visit.step.node, visit.step.operands)
        for name, price in model.priced_kernels(setting).items():
            node = graph.nodes[name]
            orders = (
                self.reads.get((name, slot), layouts[tensor]) if tensor in graph.copyable else None
                for slot, tensor in enumerate(tensor or "" for tensor in node.reads + node.writes)
            )
            costs[name] += price.of(tuple(orders))
        return costs

    def add_copy(
        self,
        node: Node,
        where: Literal["before", "in", "inside", "after"],
        source: StridedTensor,
        goal: StridedTensor,
        need: Cause,
    ) -> None:
        graph = self.graph
        tensor = source.name if source.name in graph.types else node.results[0] or ""
        trips, slot = graph.trips[node.name], node.operands.index(tensor) if tensor in node.operands else None
        size = None if graph.bytes[tensor] is None else byte_count(source.dtype, prod(source.shape))
        size = None if size is None else size * (trips or 1)
        # Inside a kernel the tensor may have been reshaped first; then its own axes tell nothing of the copy.
        whole = self.strided_tensors.get(tensor, source)
        is_whole = source.shape == whole.shape and len(source.shape) == len(graph.types[tensor].shape or ())
        shown = source if is_whole else whole
        before = self.essential(tensor, shown)
        after = self.essential(tensor, goal) if is_whole else tuple(sorted(before))
        copy = Copy(node.name, where, slot, tensor, before, after, tensor, size, trips)
        change = ", rearranged"
        if is_whole:
            old, new = spell(graph, tensor, shown), spell(graph, tensor, goal)
            change = f" from {old} to {new}" if old != new else f" in {old}, {what_moves(graph, copy, shown)}"
        if is_whole and where == "in" and slot == 0 and graph.axes[node.name].family == "reshape":
            need = replace(need, text=Text(need.text, reshape_obstacle(graph, node, before, self.strided_tensors)))
        headline = Text(f"copy {where} ", mention(node), f", {format_bytes(size)}: ", Name(tensor), change)
        copy = replace(copy, reason=Reason(headline, (layout_cause(graph, shown), replace(need, nodes=(node.name,)))))
        is_of_weight = source.is_weight or (graph.types[tensor].constant and where == "inside")
        (self.weight_copies if is_of_weight else self.copies).append(copy)

    def visit_of(self, step: Step, results: Sequence[StridedTensor]) -> Visit:
        """The outcome of a step, with its copies, which are not yet added to this state."""
        node, own = step.node, ReplayState(self.graph, self.strided_tensors)
        for moved in step.moved if self.graph.trips[node.name] != 0 else ():
            need = Cause(Text(mention(node), " ", moved.why), node.name)
            own.add_copy(node, "in" if moved.is_own else "inside", moved.source, moved.goal, need)
        return Visit(step, results, copies=own.copies, weight_copies=own.weight_copies)

    def add_visit(self, visit: Visit) -> None:
        step, node = visit.step, visit.step.node
        self.events.append(visit)
        if not visit.is_modelled and node.name not in self.graph.failing:
            self.unmodelled.add(node.name)
        if not visit.is_modelled or self.graph.trips[node.name] == 0:
            return
        self.copies += visit.copies
        self.weight_copies += visit.weight_copies
        if step.doubt is not None:
            self.doubts[node.name] = step.doubt
        if step.fault is not None:
            culprits = [step.operands[slot] for slot in step.fault.fix]
            names = listed([repr(tensor.name) for tensor in culprits])
            can_change = culprits and self.graph.program.dialect != "lowered"
            advice = f" To fix it, make {names} contiguous first." if can_change else ""
            cause = f" Cause: {layout_cause(self.graph, culprits[0]).text}." if culprits else ""
            summary = f"{node} {step.fault.text}."
            self.problems.append(Problem(node.name, step.fault.kind, f"{summary}{advice}{cause}", summary))
