"""Lowering a program and running it on ExecuTorch's runtime. That can crash, so this runs in a process of its own."""

from pathlib import Path
from typing import Any

from layoutlab.support.errors import WriteError
from layoutlab.support.progress import reached
from layoutlab.writers.outcome import AFTER, Times, times_in_turn


def run_lowered(path: Path, uses_dim_order: bool, calls: list[list[Any]]) -> tuple[list[list[Any]], Times]:
    """The results of each call in turn, and the times of a call."""
    import torch
    from executorch.exir import EdgeCompileConfig, ExecutorchBackendConfig, to_edge
    from executorch.exir.passes.init_mutable_pass import InitializedMutableBufferPass
    from executorch.runtime import Runtime

    from layoutlab.writers.torch.runs import as_array

    reached("lowering the rewritten program")
    exported = torch.export.load(path)
    count = len(exported.graph_signature.user_outputs)  # the inputs that it writes to are returned before those
    try:
        edge = to_edge(exported, compile_config=EdgeCompileConfig(_skip_dim_order=not uses_dim_order))
        every_buffer = InitializedMutableBufferPass([""])  # or else the state would start as whatever memory holds
        lowered = edge.to_executorch(ExecutorchBackendConfig(passes=[every_buffer]))
        program = Runtime.get().load_program(lowered.buffer)
        method = program.load_method("forward")
    except Exception as error:
        cause = str(error).strip()[:400]
        raise WriteError(f"Nothing was written, because ExecuTorch cannot lower or load the program: {cause}") from None
    reached("running the rewritten program")
    try:
        results = [list(map(as_array, method.execute(inputs)[-count:])) for inputs in calls]
    except RuntimeError as error:
        raise WriteError(f"Nothing was written, because the rewritten program fails in ExecuTorch: {error}") from None
    return results, times_in_turn({AFTER: lambda: method.execute(calls[0])})
