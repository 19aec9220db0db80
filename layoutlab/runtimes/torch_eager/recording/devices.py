"""The kernels of a recording on an accelerator, which are read from the profiler's file as any trace's are."""

from collections.abc import Mapping
from typing import Any

import torch
from msgspec.structs import replace

from layoutlab.support.errors import ModelError
from layoutlab.support.files import scratch_folder
from layoutlab.trace.events import Kernel, LooseKernel, Op, Trace
from layoutlab.trace.files.torch_profile import read_torch_profile


def profiled_device() -> str | None:
    """The kind of accelerator here, if the profiler can follow it."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return accelerator.type if accelerator and accelerator.type in ("cuda", "xpu") else None


def exported(result: Any) -> bytes:
    with scratch_folder() as folder:
        file = folder / "trace.json"
        result.save(str(file))
        return file.read_bytes()


def add_kernels(trace: Trace, ops: Mapping[int, Op], data: bytes) -> None:
    """Give the trace's ops their kernels. `ops` has them under the profiler's numbers, as the file has its own."""
    twins: dict[int | None, Op] = {}
    try:
        from_file = read_torch_profile(data.decode(errors="replace").encode(), twins)
    except ModelError:
        return
    if not from_file.on_device:
        return
    pairs = [(ops[number], twin) for number, twin in twins.items() if number is not None and number in ops]
    shift = pairs[0][0].start - pairs[0][1].start if pairs else 0.0

    def shifted(kernel: Kernel) -> Kernel:
        return replace(kernel, start=kernel.start + shift)

    for op, twin in pairs:
        op.kernels = tuple(map(shifted, twin.kernels))
    joined = {twin for _, twin in pairs}
    others = [
        LooseKernel(kernel, op.name, op.start)
        for call in from_file.calls
        for op in call.op.walk()
        if op not in joined
        for kernel in op.kernels
    ]
    loose = (*from_file.loose, *others)
    trace.loose = [replace(each, kernel=shifted(each.kernel), launched_at=each.launched_at + shift) for each in loose]
    trace.on_device, trace.machine = True, f"{from_file.machine}, PyTorch {torch.__version__}"
