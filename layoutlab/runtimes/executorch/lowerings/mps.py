"""The MPS delegate's lowering, read from the graphs that it is handed."""

from typing import Any

from executorch.backends.apple.mps import MPSBackend
from executorch.backends.apple.mps.partition import MPSPartitioner
from executorch.exir.backend.compile_spec_schema import CompileSpec

from layoutlab.runtimes.executorch.lowerings.graphs import graph_copies, lowered_with, watching, whole_program
from layoutlab.runtimes.lowered import LoweredCopy, LoweredProgram


def lower(exported: Any) -> LoweredProgram:
    copies: list[LoweredCopy] = []

    def see(_: Any, program: Any, *__: Any) -> None:
        copies.extend(copy for copy in graph_copies(program) if copy.what == "permute" and not copy.of_weight)

    with watching(MPSBackend, "preprocess", see):
        manager = lowered_with(exported, MPSPartitioner([CompileSpec("use_fp16", bytes([False]))]))
    notes = ("MPSGraph compiles on the device, and may add or drop copies.",)
    return whole_program(manager, copies, notes=notes)
