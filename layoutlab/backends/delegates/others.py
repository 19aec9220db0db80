"""The delegates other than XNNPACK, from their sources in ExecuTorch's package. docs/delegates.md has their checks."""

from collections.abc import Callable

from layoutlab.backends.delegates import limits
from layoutlab.backends.delegates.backend import backend_for
from layoutlab.backends.delegates.kernels import Delegate, DelegateOp
from layoutlab.graph import aten
from layoutlab.graph.aten.record import Delegates, Wants

_MODELLED = "This is a rough model of the delegate's passes. Measuring counts the copies in its real lowering."


def _ops(order_of: Callable[[Delegates], Wants | None]) -> dict[str, DelegateOp]:
    """One delegate's kernels, from the ops' records."""
    return {name: DelegateOp(wants) for name, op in aten.OPS.items() if (wants := order_of(op.delegates))}


_ARM = Delegate(
    "arm-tosa",
    "Arm TOSA",
    _ops(lambda op: op.arm),
    _MODELLED,
    refuses=limits.arm_refuses,
    cancels_permutes=True,
)
# Its counterpart of NHWC is a texture with four channels in each texel, and a conversion is a repacking.
_VULKAN = Delegate(
    "vulkan",
    "Vulkan",
    _ops(lambda op: op.vulkan),
    _MODELLED,
    refuses=limits.vulkan_refuses,
    converts_at_edges=False,
)
_CORE_ML = Delegate(
    "coreml",
    "Core ML",
    _ops(lambda op: op.coreml),
    _MODELLED,
    refuses=limits.core_ml_refuses,
    failure=limits.core_ml_failure,
    cancels_permutes=True,
)
_QNN = Delegate(
    "qnn",
    "QNN",
    _ops(lambda op: op.qnn),
    _MODELLED,
    fuses_permutes=True,
)
_MPS = Delegate(
    "mps",
    "MPS",
    _ops(lambda op: op.mps),
    _MODELLED,
)
_MEDIATEK = Delegate(
    "mediatek",
    "MediaTek",
    dict.fromkeys(_CORE_ML.ops, DelegateOp(Wants.LOGICAL)),
    "Read from its source alone: it hands the logical order to a closed converter, whose copies are unknown.",
)

OTHER_DELEGATES = tuple(map(backend_for, (_ARM, _VULKAN, _CORE_ML, _QNN, _MPS, _MEDIATEK)))
