"""How an op's arguments change when it works on its axes in another order. The ops' records name these adapters."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from layoutlab.backends.delegates.kernels import Offered
from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.targets.patterns import ANY, Pattern, parse_pattern
from layoutlab.tensor.orders import DimOrder

ALONG_LAST = parse_pattern("... along")


def _nothing(node: Offered, order: DimOrder) -> Mapping[str, Any]:
    return {}


class Adapter(NamedTuple):
    """One way to rewrite an op for its first operand's axes in another order.

    The order must fit `pattern`, and `changes` gives the arguments that then differ.
    """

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
    """The pads for the new order. They are listed in pairs, from the last axis."""
    pads = [*node.get("pad"), *(0, 0) * len(order)]
    reordered = [pads[2 * (len(order) - 1 - axis) + side] for axis in reversed(order) for side in (0, 1)]
    while len(reordered) > 2 and reordered[-2:] == [0, 0]:
        del reordered[-2:]
    return {"pad": reordered}


def _has_fixed_constant_pads(node: Offered) -> bool:
    return node.get("mode", "constant") == "constant" and all(isinstance(pad, int) for pad in node.get("pad"))


def _has_one_rank(node: Offered) -> bool:
    return all(len(node.shape(slot)) == len(node.result) for slot in range(len(node.node.operands)))


def _has_one_operand(node: Offered) -> bool:
    return len(node.node.operands) == 1


ADAPTERS = {
    "broadcast": Adapter(broadcasts=True),
    "dim": Adapter(_axis()),
    "dims": Adapter(_axis("dims")),
    "given_dim": Adapter(_axis(), suits=lambda node: bool(node.axes)),
    "reduction": Adapter(_axis(default=None), suits=_has_one_operand),
    "cat": Adapter(_axis(), suits=_has_one_rank),
    "pads": Adapter(_pads, suits=_has_fixed_constant_pads),
    "last_axes": Adapter(pattern=ALONG_LAST),
    "linear": Adapter(pattern=parse_pattern("... columns contracted"), suits=lambda node: len(node.shape(1)) == 2),
}
_BY_OP = {name: ADAPTERS[op.adapter] for name, op in aten.OPS.items() if op.adapter}


def adapter_for(graph: TypedGraph, node: Node) -> Adapter | None:
    adapter, offered = _BY_OP.get(kernel_name(node)), Offered(graph, node, True)
    is_plain = node.name not in graph.unmodelled and bool(node.operands) and offered.get("out") is None
    return adapter if adapter and is_plain and adapter.suits(offered) else None
