"""The lowering with no delegate."""

from typing import Any

from executorch.exir import EdgeCompileConfig, to_edge

from layoutlab.runtimes.executorch.lowerings.graphs import finished, whole_program
from layoutlab.runtimes.lowered import LoweredProgram


def lower(exported: Any, options: tuple[str, ...] = ()) -> LoweredProgram:
    """`options` name the settings of `EdgeCompileConfig` to turn on."""
    manager = finished(to_edge(exported, compile_config=EdgeCompileConfig(**dict.fromkeys(options, True))))
    return whole_program(manager, (), pte=bytes(manager.buffer))
