"""What an ATen call does to memory, whatever the layouts: which operands it writes to, and whether it only copies."""

from collections.abc import Iterator
from typing import Any

from layoutlab.graph import aten
from layoutlab.graph.call import Operand
from layoutlab.graph.ir import Node

_PLAIN_COPIES = aten.names("contiguous clone _clone_dim_order")
_VIEWS_OR_COPIES = aten.RESHAPES | aten.CONVERSIONS
_RELABELS = aten.TRANSPOSES | aten.ALIASES | aten.names("squeeze unsqueeze as_strided requires_grad")
_READS_STORAGE = aten.names("as_strided as_strided_scatter")
_UPDATES_STATISTICS = aten.BATCH_NORMS | {"instance_norm"}


def only_copies(node: Node) -> bool:
    """Whether its operand could stand in for its result."""
    return node.invocation is not None and node.invocation.kernel in _PLAIN_COPIES


def passes_through(node: Node) -> bool:
    """Whether its result has its first operand's elements, as a view or as a copy as the strides decide."""
    return node.invocation is not None and node.invocation.kernel in _VIEWS_OR_COPIES


def reads_storage(node: Node) -> bool:
    """Whether its values depend on where its first operand's elements lie."""
    return node.invocation is not None and node.invocation.kernel in _READS_STORAGE


def relabels_in_place(node: Node) -> bool:
    """Whether it changes its operand's sizes or strides and no element, as `transpose_` does."""
    return node.invocation is not None and node.invocation.in_place and node.invocation.kernel in _RELABELS


def written_slots(node: Node) -> tuple[int, ...]:
    """The operands whose elements it overwrites."""
    if (call := node.invocation) is None:
        return ()
    is_custom_in_place = "." in call.kernel and call.kernel.endswith("_")  # by PyTorch's convention for names
    if call.in_place or is_custom_in_place:
        return () if relabels_in_place(node) else tuple(_slots(next(iter(call.arguments.values()), None)))
    arguments = call.arguments
    if call.kernel in _UPDATES_STATISTICS and (arguments.get("training") or arguments.get("use_input_stats")):
        return tuple(_slots((arguments.get("running_mean"), arguments.get("running_var"))))
    return tuple(_slots(arguments["out"])) if "out" in arguments else ()


def _slots(argument: Any) -> Iterator[int]:
    if isinstance(argument, Operand):
        yield argument.index
    elif isinstance(argument, tuple):
        for each in argument:
            yield from _slots(each)
