"""Which nodes a delegate takes, the order that each wants there, and where its partitions end."""

from dataclasses import dataclass
from functools import cached_property

from layoutlab.backends.delegates.adapters import adapter_for
from layoutlab.backends.delegates.kernels import Delegate, DelegateOp, Offered, PassEffects
from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.aten.record import Wants
from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.signature import CONTROL, VIEW_FAMILIES
from layoutlab.graph.typed import Problem, TypedGraph
from layoutlab.targets.patterns import ROW_MAJOR, parse_pattern
from layoutlab.targets.target import Demand, Target

_CHANNELS_LAST = parse_pattern("batch filters spatial channel depth ...")  # a sampling grid has an axis with no role
_BOTH_FORMATS = parse_pattern("row_major | channels_last")
_HOSTS_OF_NORMS = aten.CONVOLUTIONS | {"linear"}


@dataclass(frozen=True, eq=False)
class Partitioning:
    """One graph as a delegate's partitioner divides it. With `restored`, its weights are stored as they are read."""

    graph: TypedGraph
    delegate: Delegate
    restored: bool
    passes: tuple[str, ...] = ()

    @cached_property
    def pass_effects(self) -> PassEffects:
        model = self.delegate.model_passes
        return model(self.graph, self.passes) if model and self.passes else PassEffects()

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        """The nodes at which the delegate fails, whatever the layouts."""
        calls = (
            node for node in self.graph.nodes.values() if node.invocation and node.operands and any(node.results[:1])
        )
        return tuple(Problem(node.name, "error", f"{node} {text}.") for node in calls if (text := self._failure(node)))

    def _failure(self, node: Node) -> str | None:
        op, offered = self._candidate(node), Offered(self.graph, node, self.restored)
        checks = filter(None, (op.failure if op else None, self.delegate.failure))
        return next(filter(None, (check(offered) for check in checks)), None)

    @cached_property
    def ops(self) -> dict[str, DelegateOp]:
        """The kernel of each node that is delegated."""
        return {name: op for name, node in self.graph.nodes.items() if (op := self._op_for(node))}

    def _candidate(self, node: Node) -> DelegateOp | None:
        """The delegate's kernel for a node, if the tensors' types and ranks suit the delegate."""
        op, refuses = self.delegate.ops.get(kernel_name(node)), self.delegate.refuses
        if op is None or not node.operands or node.regions or node.name in self.graph.unmodelled:
            return None
        types = [self.graph.types[name] for name in node.operands + node.results[:1] if name is not None]
        is_typed = kernel_name(node) in aten.QUANTISERS or {each.dtype for each in types} <= self.delegate.dtypes
        if not is_typed or any(each.shape is None or 0 in each.shape for each in types):
            return None
        return None if refuses and refuses(Offered(self.graph, node, self.restored)) else op

    def _op_for(self, node: Node) -> DelegateOp | None:
        op = self._candidate(node)
        return op if op and (op.accepts is None or op.accepts(Offered(self.graph, node, self.restored))) else None

    def wants(self, node: Node) -> Wants:
        """The order that a delegated node asks of the program's tensors.

        A kernel for NHWC asks for the logical order if it takes or gives a tensor that is no batch of images.
        """
        wants, types = self.runs_on(node), self.graph.types
        keeps_rank = len(types[node.operands[0] or ""].shape or ()) == len(types[node.results[0] or ""].shape or ())
        return Wants.LOGICAL if wants is Wants.NHWC and (not keeps_rank or self.lacks_batch_axis(node)) else wants

    def runs_on(self, node: Node) -> Wants:
        """The order in which a delegated node runs. A kernel for images takes a signal as an image of one column."""
        wants, rank = self.ops[node.name].wants, len(self.graph.types[node.operands[0] or ""].shape or ())
        if self.is_fused(node) or (wants is Wants.EITHER and self.delegate.cancels_permutes):
            return Wants.EITHER if rank == 4 or self.delegate.cancels_permutes else Wants.LOGICAL
        takes_signals = kernel_name(node) in aten.CONVOLUTIONS | aten.BATCH_NORMS
        return wants if rank == 4 or (rank == 3 and takes_signals) else Wants.LOGICAL

    def lacks_batch_axis(self, node: Node) -> bool:
        """Whether it is a convolution of a single image or signal."""
        ranks = [len(self.graph.types[name or ""].shape or ()) for name in node.operands[:2]]
        return kernel_name(node) in aten.CONVOLUTIONS and ranks[0] < ranks[1]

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
        if self.pass_effects.drops_idle_expands:
            return len({(self.graph.shapes[name or ""] or ())[:-2] for name in node.operands} - {()}) > 1
        return len(self.graph.types[node.operands[1] or ""].shape or ()) > 2

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The partition of each delegated node. Nodes go as late as they can, so no path leaves one and returns."""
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
            return 1 if self.is_expanded(node) or self.lacks_batch_axis(node) else 0
        return 2 if kernel_name(node) == "scaled_dot_product_attention" and slot < 2 else 0


@per_graph
def partitioning(graph: TypedGraph, asked: tuple[Delegate, bool], passes: tuple[str, ...] = ()) -> Partitioning:
    """The graph's partitioning for a delegate, and for whether its weights are stored as they are read."""
    return Partitioning(graph, *asked, passes)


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
