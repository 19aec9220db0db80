"""The Core ML delegate's lowering, read from the MIL program that it converts each partition to."""

from importlib.metadata import version
from math import prod
from typing import Any

import coremltools
from coremltools.converters.mil.mil import types
from executorch.backends.apple.coreml.partition import CoreMLPartitioner

from layoutlab.runtimes.executorch.lowerings.graphs import (
    EXECUTORCH,
    lowered_with,
    marked_name,
    watching,
    whole_program,
)
from layoutlab.runtimes.lowered import LoweredCopy, LoweredProgram


def lower(exported: Any) -> LoweredProgram:
    copies: list[LoweredCopy] = []

    def see(model: Any, /, *_: Any, **__: Any) -> None:
        operations = model._mil_program.functions["main"].operations
        copies.extend(_copy(op) for op in operations if op.op_type == "transpose")

    with watching(coremltools, "convert", see):
        manager = lowered_with(exported, CoreMLPartitioner())
    notes = ("Core ML's own compiler runs on the device, and may add or drop copies.",)
    return whole_program(manager, copies, f"{EXECUTORCH} with coremltools {version('coremltools')}", notes=notes)


def _copy(op: Any) -> LoweredCopy:
    result = op.outputs[0]
    shape = tuple(map(int, result.shape)) if not any(map(types.symbolic.is_symbolic, result.shape)) else None
    size = None if shape is None else prod(shape) * types.nptype_from_builtin(result.dtype)().itemsize
    return LoweredCopy(op.op_type, marked_name(dict(op.scopes)), "permute", shape, size)
