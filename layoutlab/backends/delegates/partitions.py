"""Which nodes a delegate takes, the order that each wants there, and where its partitions end."""

from dataclasses import dataclass
from functools import cached_property

from layoutlab.backends.delegates.adapters import adapter_for
from layoutlab.backends.delegates.kernels import Delegate, DelegateOp, Offered
from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.aten.record import Wants
from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.signature import CONTROL, VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.targets.patterns import ROW_MAJOR, parse_pattern
from layoutlab.targets.target import Demand, Target

_CHANNELS_LAST, _BOTH_FORMATS = parse_pattern("channels_last"), parse_pattern("row_major | channels_last")
_HOSTS_OF_NORMS = aten.CONVOLUTIONS | {"linear"}


@dataclass(frozen=True, eq=False)
class Partitioning:
    """One graph as a delegate's partitioner divides it. With `restored`, its weights are stored as they are read."""

    graph: TypedGraph
    delegate: Delegate
    restored: bool

    @cached_property
    def ops(self) -> dict[str, DelegateOp]:
        """By node, for those that are delegated."""
        return {name: op for name, node in self.graph.nodes.items() if (op := self._op_for(node))}

    def _op_for(self, node: Node) -> DelegateOp | None:
        op = self.delegate.ops.get(kernel_name(node))
        if op is None or not node.operands or node.regions:
            return None
        types = [self.graph.types[name] for name in node.operands + node.results[:1] if name is not None]
        is_typed = kernel_name(node) in aten.QUANTISERS or {each.dtype for each in types} <= self.delegate.dtypes
        is_known = all(each.shape is not None and 0 not in each.shape for each in types)
        if not (is_typed and is_known):
            return None
        return op if op.accepts is None or op.accepts(Offered(self.graph, node, self.restored)) else None

    def wants(self, node: Node) -> Wants:
        """For a delegated node. A kernel for images takes a signal as an image of one column."""
        wants, rank = self.ops[node.name].wants, len(self.graph.types[node.operands[0] or ""].shape or ())
        if self.is_fused(node) or (wants is Wants.EITHER and self.delegate.cancels_permutes):
            return Wants.EITHER if rank == 4 or self.delegate.cancels_permutes else Wants.LOGICAL
        takes_signals = kernel_name(node) in aten.CONVOLUTIONS | aten.BATCH_NORMS
        return wants if rank == 4 or (rank == 3 and takes_signals) else Wants.LOGICAL

    def is_fused(self, node: Node) -> bool:
        """Whether it is a batch norm that the layer before it absorbs."""
        operand = node.operands[0] or ""
        host = self.graph.producers.get(operand) if kernel_name(node) in aten.BATCH_NORMS else None
        is_alone = host is not None and len(self.graph.readers[operand]) == 1
        return host is not None and is_alone and host.name in self.ops and kernel_name(host) in _HOSTS_OF_NORMS

    def is_expanded(self, node: Node) -> bool:
        """Whether portable kernels first copy its operands, as they do those of a batched product."""
        if not self.delegate.leaves_expands or kernel_name(node) != "matmul" or self.restored:
            return False
        return len(self.graph.types[node.operands[1] or ""].shape or ()) > 2

    @cached_property
    def numbers(self) -> dict[str, int]:
        """For each delegated node. Nodes go as late as they can, so no path leaves a partition and returns."""
        latest: dict[str, int] = {}  # by tensor: the most times that a path from it to an output leaves the delegate
        numbers = {}
        for node in reversed(list(self.graph.nodes.values())):
            inside = node.name in self.ops
            level = max((latest.get(name or "", 0) for name in node.results), default=0)
            if (level % 2 == 0) != inside and kernel_name(node) not in aten.ALIASES:
                level += 1
            if inside:
                numbers[node.name] = level
            for slot, name in enumerate(node.reads):
                latest[name or ""] = max(latest.get(name or "", 0), level + self._crossings(node, slot))
        return numbers

    def _crossings(self, node: Node, slot: int) -> int:
        """How often the way from an operand to the result crosses a partition's edge inside the node."""
        if node.name in self.ops:
            return 1 if self.is_expanded(node) else 0
        return 2 if kernel_name(node) == "scaled_dot_product_attention" and slot < 2 else 0


@per_graph
def partitioning(graph: TypedGraph, asked: tuple[Delegate, bool]) -> Partitioning:
    return Partitioning(graph, *asked)


@dataclass(frozen=True, eq=False, kw_only=True)
class DelegateTarget(Target):
    """The demands of a delegate's kernels, which a better layout pass would have to meet too."""

    delegate: Delegate

    def demand(self, graph: TypedGraph, node: Node) -> Demand:
        if graph.axes[node.name].family in (*VIEW_FAMILIES, CONTROL):
            return super().demand(graph, node)
        parts = partitioning(graph, (self.delegate, True))
        wants = parts.wants(node) if node.name in parts.ops else None
        if wants is not Wants.NHWC and (adapter := adapter_for(graph, node)):
            return Demand("this op can be rewritten for its axes in another order", adapter.pattern)
        return self._demands[wants]

    @cached_property
    def _demands(self) -> dict[Wants | None, Demand]:
        title, last = self.delegate.title, _CHANNELS_LAST
        return {
            Wants.NHWC: Demand(f"{title} runs this op on NHWC only", None, last, last, roles_by_position=True),
            Wants.EITHER: Demand(f"inside {title} a tensor is NCHW or NHWC", _BOTH_FORMATS, roles_by_position=True),
            Wants.LOGICAL: Demand(f"{title} runs this op in the logical order only", None, ROW_MAJOR, ROW_MAJOR),
            None: Demand(
                f"{title} leaves this op to a portable kernel, and restores the layout at the partition's edge",
                None,
                ROW_MAJOR,
                ROW_MAJOR,
            ),
        }
