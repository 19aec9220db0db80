"""ExecuTorch's XNNPACK delegate: the ops that it takes, the order that each wants, and where its partitions end."""

from dataclasses import dataclass
from typing import Any

from layoutlab.graph import aten_names as aten
from layoutlab.graph.ir import Node
from layoutlab.graph.signature import CONTROL, VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.targets.patterns import parse_pattern
from layoutlab.targets.target import Demand, Target

_WANTS_NHWC = aten.CONVOLUTIONS | aten.names(
    "max_pool2d max_pool2d_with_indices avg_pool2d adaptive_avg_pool2d mean upsample_bilinear2d prelu"
)
_WANTS_NCHW = aten.RESHAPES | aten.names("linear addmm mm bmm unsqueeze")
_FOLLOWS = (aten.CATS | aten.TRANSPOSES | aten.DROPOUTS | aten.CONVERSIONS | aten.BATCH_NORMS) | aten.names(
    """abs add ceil clamp constant_pad_nd cos div elu exp floor gelu hardsigmoid hardswish hardtanh leaky_relu log
    maximum minimum mul neg pad pow relu relu6 rsqrt sigmoid silu sin slice softmax _softmax sqrt sub tanh"""
)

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
    kernel, arguments = node.invocation.kernel, node.invocation.arguments
    types = [graph.types[name] for name in node.operands + node.results[:1] if name is not None]
    if kernel not in _WANTS_NHWC | _WANTS_NCHW | _FOLLOWS or any(t.dtype not in ("float32", "float16") for t in types):
        return False
    rank, result = len(types[0].shape or ()), types[-1].shape or ()

    def axes(value: Any) -> set[int]:
        return {
            axis % max(rank, 1) for axis in (value if isinstance(value, tuple) else [value]) if isinstance(axis, int)
        }

    match kernel:
        case "mean":
            return rank == 4 and bool(arguments.get("keepdim")) and axes(arguments.get("dim")) == {2, 3}
        case "adaptive_avg_pool2d":
            return rank == 4 and result[2:] == (1, 1)
        case "softmax" | "_softmax":
            return axes(arguments.get("dim")) == {rank - 1}
        case "unsqueeze":
            return arguments.get("dim") in (-1, rank)
        case "slice":
            return bool(arguments.get("step", 1) == 1)
        case "pow":
            return arguments.get("exponent") == 2
        case "pad" | "constant_pad_nd":
            return arguments.get("mode", "constant") == "constant" and all(
                isinstance(p, int) and p >= 0 for p in arguments["pad"]
            )
        case "max_pool2d" | "max_pool2d_with_indices" | "avg_pool2d":
            return rank == 4 and not arguments.get("ceil_mode")
    return 2 <= len(node.operands) <= 5 if kernel in aten.CATS else rank <= 4 or kernel not in aten.CONVOLUTIONS


def wanted_format(graph: TypedGraph, node: Node) -> bool | None:
    """For a delegated node: True for NHWC, False for the logical order, None if it follows its operands."""
    kernel = node.invocation.kernel if node.invocation else ""
    is_image = len(graph.types[node.operands[0] or ""].shape or ()) == 4
    return is_image if kernel in _WANTS_NHWC else False if kernel in _WANTS_NCHW or not is_image else None


def partitions(graph: TypedGraph) -> dict[str, int]:
    """A number for each delegated node. Nodes go as late as they can, so no path leaves a partition and returns."""
    latest: dict[str, int] = {}  # for each tensor: the most times that a path from it to an output leaves the delegate
    numbers = {}
    for node in reversed(list(graph.nodes.values())):
        inside = is_delegated(graph, node)
        level = max((latest.get(name or "", 0) for name in node.results), default=0)
        level += (level % 2 == 0) != inside and not _vanishes(node)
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
