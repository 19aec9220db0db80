"""Every runtime."""

from layoutlab.graph.ir import Program
from layoutlab.runtimes.executorch.runtime import ExecuTorch
from layoutlab.runtimes.inductor.runtime import Inductor
from layoutlab.runtimes.onnxruntime.runtime import OnnxRuntime
from layoutlab.runtimes.runtime import Runtime
from layoutlab.runtimes.torch_eager.runtime import EagerTorch
from layoutlab.targets.target import Target

RUNTIMES: tuple[Runtime, ...] = (
    OnnxRuntime(),
    EagerTorch(),
    Inductor(),
    ExecuTorch(),
)


def runtimes_of(program: Program) -> list[Runtime]:
    """List those that take a program of this format."""
    return [runtime for runtime in RUNTIMES if program.kind in runtime.formats]


def runtime_for(program: Program, target: Target) -> Runtime | None:
    return next((runtime for runtime in runtimes_of(program) if target in runtime.targets), None)
