"""Replaying the XNNPACK delegate's layout pass: one greedy sweep through each partition."""

from dataclasses import dataclass, field, replace

from layoutlab.backends.executorch.portable import is_plain
from layoutlab.backends.executorch.replay import replay_lowering
from layoutlab.backends.xnnpack.partitions import partitions, wanted_format
from layoutlab.graph import aten_names as aten
from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.held import Held, Origin
from layoutlab.plan.pins import Pins
from layoutlab.plan.reasons import Cause
from layoutlab.solve.replay.ledger import Ledger
from layoutlab.solve.replay.trial import Recall, Trial
from layoutlab.solve.replay.walk import Walk
from layoutlab.tensor.orders import channels_last, row_major, strides_of


def replay_delegate(graph: TypedGraph, pins: Pins) -> Walk:
    """Outside the partitions, all is as it would be with portable kernels alone."""
    walk = replay_lowering(Trial(Recall(graph), pins), uses_dim_order=True)
    outside, numbers = walk.ledger, partitions(graph)
    sweep = _Sweep(outside, numbers, Ledger(graph, dict(outside.held), outside.reads, unmodelled=outside.unmodelled))
    sweep.ledger.problems = [problem for problem in outside.problems if problem.at not in numbers]
    sweep.ledger.doubts = {name: doubt for name, doubt in outside.doubts.items() if name not in numbers}
    sweep.ledger.weight_copies = [copy for copy in outside.weight_copies if copy.at not in numbers]
    kept: dict[str, list[Copy]] = {name: [] for name in graph.nodes}
    for copy in outside.copies:
        if copy.at not in numbers or copy.kind == "inserted":
            kept[copy.at].append(copy)
    leaving = set(graph.outputs)
    for node in graph.nodes.values():
        makers = ((name, graph.producers.get(name or "")) for name in node.reads)
        leaving |= {
            name for name, maker in makers if name and maker and numbers.get(maker.name) != numbers.get(node.name)
        }
    for node in graph.nodes.values():
        if node.name in numbers:
            sweep.visit(node, leaving)
        sweep.ledger.copies += kept[node.name]
    walk.ledger = sweep.ledger
    return walk


@dataclass
class _Sweep:
    outside: Ledger
    numbers: dict[str, int]
    ledger: Ledger
    _converted: set[tuple[str, int]] = field(default_factory=set)

    def visit(self, node: Node, leaving: set[str]) -> None:
        graph, name = self.ledger.graph, node.results[0] or ""
        operands = [
            self._seen_from(node, tensor) for tensor in node.operands if tensor and not graph.types[tensor].constant
        ]
        wanted = wanted_format(graph, node)
        leader = next((tensor for tensor in operands if not is_plain(tensor)), operands[0] if operands else None)
        is_last = wanted if wanted is not None else leader is not None and not is_plain(leader)
        if wanted is None and any(len(graph.types[tensor or ""].shape or ()) not in (0, 4) for tensor in node.operands):
            is_last &= node.invocation is not None and node.invocation.kernel in aten.BATCH_NORMS  # it is fused away
        verb = "works on" if wanted is not None else "has mixed operands, and takes"
        need = f"{node} {verb} {'NHWC' if is_last else 'the logical order'} in XNNPACK"
        for tensor in operands:
            if (
                len(tensor.shape) == 4
                and is_plain(tensor) == is_last
                and (tensor.name, self.numbers[node.name]) not in self._converted
            ):
                self._converted.add((tensor.name, self.numbers[node.name]))
                self.ledger.add_copy(node, "before", tensor, _in_format(tensor, is_last), Cause(need, node.name))
        origin = Origin(need, node.name)
        if wanted is None and leader is not None and is_plain(leader) != is_last:
            origin = leader.origin._replace(through=(*leader.origin.through[-23:], node.name))
        result = self.ledger.held[name] = replace(_in_format(self.outside.held[name], is_last), origin=origin)
        if operands and node.invocation is not None and node.invocation.kernel in aten.TRANSPOSES:
            always = Cause(f"{node} always runs as a transpose in XNNPACK", node.name)
            self.ledger.add_copy(node, "in", operands[0], operands[0], always)
        if name in leaving and is_plain(result) != is_plain(self.outside.held[name]):
            self._converted.add((name, self.numbers[node.name]))
            self.ledger.add_copy(
                node,
                "after",
                result,
                self.outside.held[name],
                Cause("it leaves its partition, whose edge restores the layout"),
            )

    def _seen_from(self, node: Node, tensor: str) -> Held:
        maker = self.ledger.graph.producers.get(tensor)
        is_inside = maker is not None and self.numbers.get(maker.name) == self.numbers[node.name]
        return (self.ledger if is_inside else self.outside).held[tensor]


def _in_format(tensor: Held, is_last: bool) -> Held:
    order = channels_last(4) if is_last and len(tensor.shape) == 4 else row_major(len(tensor.shape))
    return replace(tensor, strides=strides_of(order, tensor.shape), stated_order=order)
