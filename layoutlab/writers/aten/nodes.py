"""Writing each node of a program on its axes in the order that a plan has."""

from collections.abc import Mapping, Sequence
from typing import Any

from layoutlab.backends.delegates.adapters import adapter_for
from layoutlab.backends.delegates.kernels import Offered
from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.ir import Node
from layoutlab.graph.signature import VIEW_FAMILIES
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder, essential
from layoutlab.tensor.types import TensorType
from layoutlab.writers.aten.products import spelled_out
from layoutlab.writers.aten.script import RESHAPE, Script, Statement, Values, can_reshape_to
from layoutlab.writers.aten.target import ProgramTarget
from layoutlab.writers.permuted import PermutedValue, order_under
from layoutlab.writers.views import reshaping_steps, transposed_value

_STRICT_VIEWS = ("view", "_unsafe_view")
_IDLE_UNLESS_RESIZING = aten.CONVERSIONS | aten.DROPOUTS | aten.ALIASES | aten.names("expand expand_as broadcast_to")


def script_for(plan: Result) -> Script:
    """The calls that carry out a plan on a `ProgramTarget`, whose graph has no `obstacle`."""
    return _ScriptWriter(plan).run()


class _ScriptWriter:
    """The writer of one script."""

    def __init__(self, plan: Result) -> None:
        assert isinstance(plan.target, ProgramTarget)
        self._plan, self._graph, self._values = plan, plan.graph, Values(plan)
        self._delegate = plan.target.lowered_for.delegate

    def run(self) -> Script:
        graph, values, script = self._graph, self._values, self._values.script
        for name in (*graph.program.weights, *graph.inputs):
            script.types[name] = graph.types[name]
            values.hold(name, PermutedValue(name, values.plain(name)))
        for node in graph.nodes.values():
            values.origin = node
            self._write(node)
        script.outputs = [values.exactly(name, values.plain(name)).name for name in graph.outputs]
        return script

    def _write(self, node: Node) -> None:
        values, offered = self._values, Offered(self._graph, node, True)
        family, name = self._graph.axes[node.name].family, next(iter(node.results), None) or ""
        if kernel_name(node) == "detach":  # it moves nothing, but it stops gradients
            source = self._read(node, 0)
            shape = values.script.types[source.name].shape or ()
            values.hold(name, PermutedValue(values.call("aten.detach.default", [source.name], {}, shape), source.order))
        elif self._is_idle(offered):
            values.hold(name, self._read(node, 0))
        elif family in VIEW_FAMILIES and self._keeps_dtype(node) and kernel_name(node) not in aten.CONVERSIONS:
            self._write_view(node, family)
        elif self._delegate.leaves_expands and node.operands and (value := spelled_out(offered, values)):
            values.hold(name, PermutedValue(value, values.plain(name)))
        elif adapter_for(self._graph, node) and (shared := values.shared_order(node)) is not None:
            self._write_permuted(offered, shared)
        else:
            self._write_plain(node)

    def _is_idle(self, node: Offered) -> bool:
        """Whether its operand can stand in for its result. A copy that is handed to the caller stays one."""
        kernel, graph = kernel_name(node.node), self._graph
        if kernel not in _IDLE_UNLESS_RESIZING or node.get("train") or "conj" in kernel:
            return False
        is_handed_out = kernel == "clone" and node.node.results[0] in graph.outputs
        return node.shape() == node.result and self._keeps_dtype(node.node) and not is_handed_out

    def _keeps_dtype(self, node: Node) -> bool:
        return self._graph.types[node.operands[0] or ""].dtype == self._graph.types[node.results[0] or ""].dtype

    def _read(self, node: Node, slot: int) -> PermutedValue:
        return self._values.in_order(node.operands[slot] or "", self._plan.assignment.reads.get((node.name, slot)))

    def _written(self, tensor: str) -> DimOrder:
        order = self._plan.assignment.written.get(tensor) if tensor in self._graph.copyable else None
        return self._values.plain(tensor) if order is None else tuple(self._plan.full_order(tensor, order))

    def _write_view(self, node: Node, family: str) -> None:
        values, name, source = self._values, node.results[0] or "", self._read(node, 0)
        if family == "transpose":
            values.hold(name, transposed_value(self._graph, node, source))
            return
        order, value = self._written(name), source.name
        is_constant = self._graph.types[name].constant
        steps = [] if is_constant else reshaping_steps(self._graph, node, source.order, order)
        if is_constant or not all(step.perm or can_reshape_to(step.after) for step in steps):
            self._write_plain(node)
            return
        for step in steps:
            value = values.step(value, step)
        values.hold(name, PermutedValue(value, order))

    def _write_permuted(self, offered: Offered, shared: Sequence[str]) -> None:
        node, values = offered.node, self._values
        axes, adapter = self._graph.axes[node.name], adapter_for(self._graph, node)
        assert adapter is not None
        reads, writes = (
            [
                order_under(labels, shared) if labels else values.plain(name or "") if name else ()
                for name, labels in side
            ]
            for side in (zip(node.operands, axes.reads, strict=False), zip(node.results, axes.writes, strict=False))
        )
        operands = [values.exactly(name or "", order).name for name, order in zip(node.operands, reads, strict=True)]
        if adapter.broadcasts:
            operands = [self._aligned(node, slot, value, writes[0]) for slot, value in enumerate(operands)]
        self._copy(node, operands, adapter.changes(offered, reads[0]) if reads[0] else {}, writes)

    def _aligned(self, node: Node, slot: int, value: str, order: DimOrder) -> str:
        """The operand with the axes that broadcasting needs. A constant gets all of an image's, to stay in NHWC."""
        axes, type_ = self._graph.axes[node.name], self._graph.types[node.operands[slot] or ""]
        own, whole = axes.reads[slot] or (), axes.writes[0] or ()
        is_aligned = list(order) == sorted(order) and not (type_.constant and len(whole) == 4)
        if is_aligned or not own or len(own) == len(whole):
            return value
        sizes = dict(zip(own, type_.shape or (), strict=True))
        return self._values.widened(value, [sizes.get(whole[axis]) for axis in order])

    def _write_plain(self, node: Node) -> None:
        """Write a node in the logical order, between permutes if the plan has another."""
        values, names = self._values, [name or "" for name in node.operands]
        operands = [self._in_logical_order(name, self._read(node, slot)) for slot, name in enumerate(names)]
        arguments = node.invocation.arguments if node.invocation else {}
        changes = {"memory_format": "contiguous_format"} if arguments.get("memory_format") else {}
        self._copy(node, operands, changes, [values.plain(name) if name else () for name in node.results])
        for name in filter(None, node.results):
            shape, order = self._graph.types[name].shape or (), self._written(name)
            if essential(order, shape) != essential(values.plain(name), shape):
                values.hold(name, values.exactly(name, order))

    def _in_logical_order(self, tensor: str, permuted: PermutedValue) -> str:
        return self._values.permute(permuted.name, [permuted.order.index(axis) for axis in self._values.plain(tensor)])

    def _copy(
        self, node: Node, operands: Sequence[str], changes: Mapping[str, Any], orders: Sequence[DimOrder]
    ) -> None:
        values, call = self._values, node.invocation
        assert call is not None
        op = f"aten.{call.kernel}.{call.overload}" if call.in_place else node.op
        op = RESHAPE if call.kernel in _STRICT_VIEWS and call.overload == "default" else op
        values.script.statements.append(Statement(node.name, op, tuple(operands), changes, node.results, node, True))
        for name, order in zip(node.results, orders, strict=True):
            if name is not None:
                values.script.types[name] = TensorType(tuple(values.shape(name, order)), self._graph.types[name].dtype)
                values.hold(name, PermutedValue(name, order))
