"""The ops that the XNNPACK delegate takes: in which order it runs each, and with which arguments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import rows
from layoutlab.tensor.orders import Shape


class Wants(Enum):
    """The order in which the delegate runs an op on a tensor with four axes."""

    NHWC = auto()
    LOGICAL = auto()
    EITHER = auto()


@dataclass(frozen=True)
class Offered:
    """A node as the partitioner sees it. `rank` is its first operand's."""

    arguments: Mapping[str, Any]
    operand_count: int
    rank: int
    result: Shape

    @property
    def axes(self) -> set[int]:
        given = self.arguments.get("dim")
        axes = given if isinstance(given, tuple) else [given]
        return {axis % max(self.rank, 1) for axis in axes if isinstance(axis, int)}


@dataclass(frozen=True)
class XnnpackOp:
    """An op that the delegate has a kernel for."""

    wants: Wants
    accepts: Callable[[Offered], bool] = lambda node: True


def _is_plain_pool(node: Offered) -> bool:
    return node.rank == 4 and not node.arguments.get("ceil_mode")


def _is_global_mean(node: Offered) -> bool:
    return node.rank == 4 and bool(node.arguments.get("keepdim")) and node.axes == {2, 3}


def _adds_constants(node: Offered) -> bool:
    only_adds = all(isinstance(pad, int) and pad >= 0 for pad in node.arguments["pad"])
    return only_adds and node.arguments.get("mode", "constant") == "constant"


_POINTWISE = """abs add ceil clamp cos div elu exp floor gelu hardsigmoid hardswish hardtanh leaky_relu log maximum
    minimum mul neg relu relu6 rsqrt sigmoid silu sin sqrt sub tanh"""

OPS: dict[str, XnnpackOp] = {
    **rows(aten.CONVOLUTIONS, XnnpackOp(Wants.NHWC, lambda node: node.rank <= 4)),
    **rows("max_pool2d max_pool2d_with_indices avg_pool2d", XnnpackOp(Wants.NHWC, _is_plain_pool)),
    "adaptive_avg_pool2d": XnnpackOp(Wants.NHWC, lambda node: node.rank == 4 and node.result[2:] == (1, 1)),
    "mean": XnnpackOp(Wants.NHWC, _is_global_mean),
    **rows("upsample_bilinear2d prelu", XnnpackOp(Wants.NHWC)),
    **rows(aten.RESHAPES | aten.names("linear addmm mm bmm"), XnnpackOp(Wants.LOGICAL)),
    "unsqueeze": XnnpackOp(Wants.LOGICAL, lambda node: node.arguments.get("dim") in (-1, node.rank)),
    **rows(_POINTWISE, XnnpackOp(Wants.EITHER)),
    **rows(aten.TRANSPOSES | aten.DROPOUTS | aten.CONVERSIONS | aten.BATCH_NORMS, XnnpackOp(Wants.EITHER)),
    **rows(aten.CATS, XnnpackOp(Wants.EITHER, lambda node: 2 <= node.operand_count <= 5)),
    **rows("pad constant_pad_nd", XnnpackOp(Wants.EITHER, _adds_constants)),
    **rows("softmax _softmax", XnnpackOp(Wants.EITHER, lambda node: node.axes == {node.rank - 1})),
    "slice": XnnpackOp(Wants.EITHER, lambda node: node.arguments.get("step", 1) == 1),
    "pow": XnnpackOp(Wants.EITHER, lambda node: node.arguments.get("exponent") == 2),
}
