"""The record that a replay keeps: every tensor as it is held, and the copies, faults and doubts so far."""

from dataclasses import dataclass, field, replace
from math import prod
from typing import Literal

from layoutlab.cost.model import CostModel, Setting
from layoutlab.graph.ir import Node
from layoutlab.graph.typed import Problem, TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import Copy
from layoutlab.plan.held import Held
from layoutlab.plan.reasons import Cause, Reason
from layoutlab.solve.replay.reasons import has_cause, spell
from layoutlab.solve.replay.step import Step
from layoutlab.support.wording import format_bytes, listed
from layoutlab.tensor.dtypes import byte_count
from layoutlab.tensor.orders import DimOrder, order_of


@dataclass
class Ledger:
    """What a replay has found so far."""

    graph: TypedGraph
    held: dict[str, Held] = field(default_factory=dict)
    reads: dict[tuple[str, int], DimOrder] = field(default_factory=dict)
    copies: list[Copy] = field(default_factory=list)
    weight_copies: list[Copy] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)
    unmodelled: set[str] = field(default_factory=set)

    def essential(self, tensor: str, held: Held) -> DimOrder:
        axes = self.graph.essential_axes.get(tensor, ())
        return tuple(axis for axis in held.stated_order or order_of(held.strides, held.shape) if axis in axes)

    def assignment(self) -> Assignment:
        layouts = {name: self.essential(name, held) for name, held in self.held.items()}
        return Assignment(layouts, layouts, self.reads)

    def cost(self, model: CostModel, setting: Setting) -> int:
        copies = (*self.copies, *self.weight_copies)
        if model.variation == "none":  # no price asks for an order
            return model.of_copies(setting, copies, {})
        layouts = self.assignment().layouts
        nodes = self.graph.nodes.values()
        reads = {(node.name, slot): layouts[name] for node in nodes for slot, name in enumerate(node.reads) if name}
        kernels = model.of_kernels(setting, Assignment(layouts, layouts, reads | self.reads))
        buffers = sum(model.of_buffers(setting, layouts, layouts).values())
        return model.of_copies(setting, copies, layouts) + kernels + buffers

    def add_copy(
        self, node: Node, where: Literal["before", "in", "inside", "after"], source: Held, goal: Held, need: Cause
    ) -> None:
        graph = self.graph
        tensor = source.name if source.name in graph.types else node.results[0] or ""
        trips, slot = graph.trips[node.name], node.operands.index(tensor) if tensor in node.operands else None
        size = None if graph.bytes[tensor] is None else byte_count(source.dtype, prod(source.shape))
        size = None if size is None else size * (trips or 1)
        # Inside a kernel the tensor may have been reshaped first; then its own axes tell nothing of the copy.
        whole = self.held.get(tensor, source)
        is_whole = source.shape == whole.shape and len(source.shape) == len(graph.types[tensor].shape or ())
        shown = source if is_whole else whole
        before = self.essential(tensor, shown)
        after = self.essential(tensor, goal) if is_whole else tuple(sorted(before))
        change = f" from {spell(graph, tensor, shown)} to {spell(graph, tensor, goal)}" if is_whole else ", rearranged"
        headline = f"copy {where} {node}, {format_bytes(size)}: {tensor!r}{change}"
        reason = Reason(headline, (has_cause(shown), replace(need, nodes=(node.name,))))
        copy = Copy(node.name, where, slot, tensor, before, after, tensor, size, trips, reason)
        (self.weight_copies if graph.types[tensor].constant and where == "inside" else self.copies).append(copy)

    def add_step(self, step: Step) -> None:
        node = step.node
        for moved in step.moved:
            self.add_copy(
                node,
                "in" if moved.is_own else "inside",
                moved.source,
                moved.goal,
                Cause(f"{node} {moved.why}", node.name),
            )
        if step.doubt is not None:
            self.doubts[node.name] = step.doubt
        if step.fault is not None:
            culprits = [step.operands[slot] for slot in step.fault.mend]
            names = listed([repr(tensor.name) for tensor in culprits])
            mend = f" To mend it, make {names} contiguous first." if culprits else ""
            cause = f" Cause: {has_cause(culprits[0]).text}." if culprits else ""
            self.problems.append(Problem(node.name, step.fault.kind, f"{node} {step.fault.text}.{mend}{cause}"))
