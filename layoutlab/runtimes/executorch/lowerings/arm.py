"""The Arm back end's lowering to TOSA, read from the graph that it serialises."""

from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

from executorch.backends.arm._passes import ArmPassManager
from executorch.backends.arm.tosa.compile_spec import TosaCompileSpec
from executorch.backends.arm.tosa.partitioner import TOSAPartitioner
from executorch.exir import EdgeCompileConfig

from layoutlab.runtimes.executorch.lowerings.graphs import (
    EXECUTORCH,
    graph_copies,
    kernel_of,
    lowered_with,
    watching,
    whole_program,
)
from layoutlab.runtimes.lowered import LoweredCopy, LoweredProgram


def lower(exported: Any, options: tuple[str, ...] = ()) -> LoweredProgram:
    """Lower a program to TOSA. With the option `estimate`, Vela is asked too."""
    copies: list[LoweredCopy] = []

    def see(module: Any, _: Any, exported_program: Any, graph_module: Any) -> None:
        copies.extend(graph_copies(exported_program, module.graph))

    is_quantised = any(kernel_of(node).startswith("dequantize_") for node in exported.graph.nodes)
    estimated = _estimated(exported, is_quantised) if "estimate" in options else {}
    profile = "TOSA-1.0+INT" if is_quantised else "TOSA-1.0+FP"
    with watching(ArmPassManager, "transform_to_backend_pipeline", see):
        partitioner = TOSAPartitioner(TosaCompileSpec(profile))
        manager = lowered_with(exported, partitioner, EdgeCompileConfig(_check_ir_validity=False))
    return whole_program(
        manager, copies, f"{EXECUTORCH} for {profile}, with tosa-tools {version('tosa-tools')}", **estimated
    )


def _estimated(exported: Any, is_quantised: bool) -> dict[str, Any]:
    if find_spec("ethosu") is None:
        return {"notes": ("For Vela's estimate of its cycles, install ethos-u-vela.",)}
    from layoutlab.runtimes.executorch.lowerings.vela import estimate

    try:
        return {"estimate": estimate(exported, is_quantised)}
    except Exception as error:  # the quantiser's and the compiler's errors share no base class
        return {"notes": (f"Vela gave no estimate: {type(error).__name__}: {str(error).strip()[:200]}",)}
