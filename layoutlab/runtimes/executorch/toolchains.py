"""How a program is lowered for each of ExecuTorch's targets."""

from layoutlab.plan.request import Request
from layoutlab.runtimes.executorch.lowering import Toolchain

_LOWERINGS = "layoutlab.runtimes.executorch.lowerings"
_TOSA_TOOLS = "Install it, in an environment of its own, with: pip install tosa-tools ethos-u-vela"
PORTABLE = Toolchain("the portable kernels", f"{_LOWERINGS}.portable", can_run=True)
TOOLCHAINS: dict[str, Toolchain | None] = {
    "executorch": PORTABLE,
    "executorch-skip-dim-order": Toolchain(PORTABLE.title, PORTABLE.module, options=("_skip_dim_order",), can_run=True),
    "xnnpack": Toolchain("XNNPACK", f"{_LOWERINGS}.xnnpack", can_run=True),
    "arm-tosa": Toolchain(
        "Arm TOSA", f"{_LOWERINGS}.arm", {"tosa_serializer": _TOSA_TOOLS}, for_measuring=("estimate",)
    ),
    "vulkan": Toolchain("Vulkan", f"{_LOWERINGS}.vulkan"),
    "coreml": Toolchain("Core ML", f"{_LOWERINGS}.coreml", {"coremltools": "Install it with: pip install coremltools"}),
    "qnn": Toolchain("QNN", f"{_LOWERINGS}.qnn", {"cpuinfo": "Install it with: pip install py-cpuinfo"}),
    "mps": Toolchain("MPS", f"{_LOWERINGS}.mps"),
    "mediatek": None,  # it needs its maker's SDK
}


def toolchain_for(request: Request) -> Toolchain | None:
    return TOOLCHAINS[request.target.name]
