"""ExecuTorch's XNNPACK delegate: the ops that it takes, the order that each wants, and where its partitions end."""

from dataclasses import dataclass

from layoutlab.backends.xnnpack.ops import OPS, Offered, Wants
from layoutlab.graph import aten_names as aten
from layoutlab.graph.ir import Node
from layoutlab.graph.signature import CONTROL, VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.targets.patterns import parse_pattern
from layoutlab.targets.target import Demand, Target

_CHANNELS_LAST = parse_pattern("channels_last")
_NHWC = Demand("XNNPACK runs this op on NHWC only", None, _CHANNELS_LAST, _CHANNELS_LAST, roles_by_position=True)
_EITHER = Demand(
    "inside XNNPACK a tensor is NCHW or NHWC", parse_pattern("row_major | channels_last"), roles_by_position=True
)
_NCHW = Demand("XNNPACK runs this op in the logical order only")
_LEFT_OUT = Demand("XNNPACK leaves this op to a portable kernel, and restores the layout at the partition's edge")


def is_delegated(graph: TypedGraph, node: Node) -> bool:
    if node.invocation is None or not node.operands or node.regions:
        return False
    op = OPS.get(node.invocation.kernel)
    types = [graph.types[name] for name in node.operands + node.results[:1] if name is not None]
    if op is None or any(type_.dtype not in ("float32", "float16") for type_ in types):
        return False
    rank, result = len(types[0].shape or ()), types[-1].shape or ()
    return op.accepts(Offered(node.invocation.arguments, len(node.operands), rank, result))


def wanted_format(graph: TypedGraph, node: Node) -> bool | None:
    """For a delegated node: True for NHWC, False for the logical order, None if it follows its operands."""
    wants = OPS[node.invocation.kernel if node.invocation else ""].wants
    is_image = len(graph.types[node.operands[0] or ""].shape or ()) == 4
    if wants is Wants.LOGICAL or not is_image:
        return False
    return True if wants is Wants.NHWC else None


def partitions(graph: TypedGraph) -> dict[str, int]:
    """A number for each delegated node. Nodes go as late as they can, so no path leaves a partition and returns."""
    latest: dict[str, int] = {}  # for each tensor: the most times that a path from it to an output leaves the delegate
    numbers = {}
    for node in reversed(list(graph.nodes.values())):
        inside = is_delegated(graph, node)
        level = max((latest.get(name or "", 0) for name in node.results), default=0)
        if (level % 2 == 0) != inside and not _vanishes(node):
            level += 1
        if inside:
            numbers[node.name] = level
        for name in filter(None, node.reads):
            latest[name] = max(latest.get(name, 0), level)
    return numbers


def _vanishes(node: Node) -> bool:
    return node.invocation is not None and node.invocation.kernel in aten.ALIASES


@dataclass(frozen=True, eq=False)
class XnnpackTarget(Target):
    def demand(self, graph: TypedGraph, node: Node) -> Demand:
        if graph.axes[node.name].family in (*VIEW_FAMILIES, CONTROL):
            return super().demand(graph, node)
        if not is_delegated(graph, node):
            return _LEFT_OUT
        return {True: _NHWC, False: _NCHW, None: _EITHER}[wanted_format(graph, node)]
