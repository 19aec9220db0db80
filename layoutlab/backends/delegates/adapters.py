"""The ATen ops that can work on their axes in another order, and how their arguments then change."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from layoutlab.backends.delegates.kernels import Offered, kernel_name
from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import rows
from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.targets.patterns import ANY, Pattern, parse_pattern
from layoutlab.tensor.orders import DimOrder

ALONG_LAST = parse_pattern("... along")


def _nothing(node: Offered, order: DimOrder) -> Mapping[str, Any]:
    return {}


class Adapter(NamedTuple):
    """`changes` gives the arguments that differ when the first operand has its axes in an order that fits `pattern`."""

    changes: Callable[[Offered, DimOrder], Mapping[str, Any]] = _nothing
    pattern: Pattern = ANY
    suits: Callable[[Offered], bool] = lambda node: True
    broadcasts: bool = False


def _axis(name: str = "dim", default: int | None = 0) -> Callable[[Offered, DimOrder], Mapping[str, Any]]:
    def changes(node: Offered, order: DimOrder) -> Mapping[str, Any]:
        given = node.get(name, default)
        if isinstance(given, tuple):
            return {name: sorted(order.index(axis % len(order)) for axis in given)}
        return {} if given is None else {name: order.index(given % len(order))}

    return changes


def _pads(node: Offered, order: DimOrder) -> Mapping[str, Any]:
    """They are listed in pairs, from the last axis."""
    pads = [*node.get("pad"), *(0, 0) * len(order)]
    turned = [pads[2 * (len(order) - 1 - axis) + side] for axis in reversed(order) for side in (0, 1)]
    while len(turned) > 2 and turned[-2:] == [0, 0]:
        del turned[-2:]
    return {"pad": turned}


def _has_fixed_constant_pads(node: Offered) -> bool:
    return node.get("mode", "constant") == "constant" and all(isinstance(pad, int) for pad in node.get("pad"))


def _has_one_rank(node: Offered) -> bool:
    return all(len(node.shape(slot)) == len(node.result) for slot in range(len(node.node.operands)))


def _has_one_operand(node: Offered) -> bool:
    return len(node.node.operands) == 1


_PER_TENSOR = {f"quantized_decomposed.{way}_per_tensor" for way in ("quantize", "dequantize")}
_REDUCTIONS = "sum mean amax amin var std var_mean logsumexp linalg_vector_norm"

ADAPTERS: dict[str, Adapter] = {
    **rows(aten.ELEMENTWISE | aten.names("dropout masked_fill to type_as") | _PER_TENSOR, Adapter(broadcasts=True)),
    **rows(_REDUCTIONS, Adapter(_axis(default=None), suits=_has_one_operand)),
    **rows("max min argmax argmin", Adapter(_axis(), suits=lambda node: bool(node.axes))),
    **rows(aten.SOFTMAXES | aten.SPLITS | aten.names("cumsum slice narrow select unbind"), Adapter(_axis())),
    "flip": Adapter(_axis("dims")),
    **rows(aten.CATS, Adapter(_axis(), suits=_has_one_rank)),
    **rows("pad constant_pad_nd", Adapter(_pads, suits=_has_fixed_constant_pads)),
    **rows("layer_norm rms_norm", Adapter(pattern=ALONG_LAST)),
    "linear": Adapter(pattern=parse_pattern("... columns contracted"), suits=lambda node: len(node.shape(1)) == 2),
}


def adapter_for(graph: TypedGraph, node: Node) -> Adapter | None:
    adapter, offered = ADAPTERS.get(kernel_name(node)), Offered(graph, node, True)
    is_plain = node.name not in graph.unmodelled and bool(node.operands) and offered.get("out") is None
    return adapter if adapter and is_plain and adapter.suits(offered) else None
