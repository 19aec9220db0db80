"""The real lowering for XNNPACK, read from the graphs that the delegate serialises. Only a child process imports it."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from math import prod
from typing import Any

from executorch.backends.xnnpack._passes import XNNPACKPassManager
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.backends.xnnpack.utils.quant_utils import is_dequant, is_quant, is_tagged_as_implicit_q_dq

from layoutlab.backends.xnnpack.passes import MODULES
from layoutlab.runtimes.executorch.lowerings.graphs import as_copy, kernel_of, lowered_with, watching, whole_program
from layoutlab.runtimes.lowered import LoweredCopy, LoweredProgram

_TRANSPOSES = ("permute_copy", "_to_copy")  # the delegate writes a change of memory format as a transpose


def lower(exported: Any, passes: Sequence[str] = ()) -> LoweredProgram:
    """`passes` name ExecuTorch's opt-in passes, to run before partitioning."""
    copies: list[LoweredCopy] = []
    with watching(XNNPACKPassManager, "transform", lambda partition, _: copies.extend(_copies_in(partition))):
        made = [getattr(import_module(MODULES[name]), name)() for name in passes]
        manager = lowered_with(exported, XnnpackPartitioner(), passes=made)
    return whole_program(manager, copies, pte=bytes(manager.buffer))


def _copies_in(partition: Any) -> list[LoweredCopy]:
    nodes = [node for node in partition.graph.nodes if node.op == "call_function"]
    return [_copy(node) for node in nodes if kernel_of(node) in (*_TRANSPOSES, "clone")]


def _copy(node: Any) -> LoweredCopy:
    """Between a dequantise and a quantise that the delegate leaves out, it moves the integers themselves."""
    copy, source = as_copy(node, "permute" if kernel_of(node) in _TRANSPOSES else "clone"), node.args[0]
    is_quantised = is_dequant(source) and is_tagged_as_implicit_q_dq(source) and all(map(is_quant, node.users))
    if is_quantised and copy.shape is not None:
        return replace(copy, bytes=prod(copy.shape) * source.args[0].meta["val"].dtype.itemsize)
    return copy
