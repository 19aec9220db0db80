"""Which dim orders ExecuTorch's portable kernels take, as measured on the runtime of the version below."""

from collections.abc import Sequence

from layoutlab.graph import aten_names as aten
from layoutlab.plan.held import Held
from layoutlab.solve.replay.step import Fault, Step
from layoutlab.tensor.orders import DimOrder, row_major
from layoutlab.tensor.strided import format_of

VERSION = "1.4.1"
DIM_ORDER_OPS = {"_to_copy": "_to_dim_order_copy", "clone": "_clone_dim_order", "empty": "_empty_dim_order"}

# All tensors, or the first operand and the results, must be contiguous together or channels-last together.
_ALL_AGREE = aten.ELEMENTWISE | aten.CATS
_FIRST_AGREES = (
    (aten.TRANSPOSES | aten.SPLITS | aten.ALIASES | (aten.REDUCTIONS - {"var", "prod", "std"}) | aten.CONVOLUTIONS)
    | aten.names(
        "view slice narrow select unbind squeeze expand repeat index index_select cumsum softmax _softmax clone"
    )
    | aten.names("constant_pad_nd")
)
_CONTIGUOUS_ONLY = (
    aten.BATCH_NORMS
    | aten.LIKES
    | aten.names("group_norm native_group_norm avg_pool2d _adaptive_avg_pool2d _to_copy grid_sampler grid_sampler_2d")
)
# These pass their checks and then read the memory as if it were contiguous.
_BLIND = (
    aten.CATS
    | aten.SCATTERS
    | aten.names(
        "et_view unsqueeze flip gather topk log_softmax _log_softmax layer_norm native_layer_norm constant_pad_nd"
    )
)
_AWARE = aten.FACTORIES | aten.names(
    """max_pool2d max_pool2d_with_indices upsample_nearest2d upsample_bilinear2d var prod std _to_dim_order_copy
    _clone_dim_order"""
)


def written_order(tensor: Held) -> DimOrder:
    """The dim order that ExecuTorch records: a stable sort of the strides, in which size-1 axes count too."""
    return tensor.stated_order or tuple(sorted(range(len(tensor.shape)), key=lambda axis: -tensor.strides[axis]))


def is_plain(tensor: Held) -> bool:
    return written_order(tensor) == row_major(len(tensor.shape))


def judge(step: Step, kernel: str, operands: Sequence[Held], results: Sequence[Held]) -> None:
    """Record on the step what the portable kernel does with tensors in these orders."""
    tensors = [*operands, *results]
    odd = next((tensor for tensor in tensors if format_of(written_order(tensor)) is None), None)
    wanted = step.get("dim_order")
    if kernel in DIM_ORDER_OPS.values() and wanted is not None and wanted != written_order(results[0]):
        refuse(
            step,
            f"it asks for dim order {wanted}, but a size-1 axis makes ExecuTorch record {written_order(results[0])}",
        )
    elif all(map(is_plain, tensors)):
        return
    elif kernel in _CONTIGUOUS_ONLY:
        refuse(step, "its portable kernel takes contiguous tensors only")
    elif kernel not in _ALL_AGREE | _FIRST_AGREES | _BLIND | _AWARE:
        step.doubt = "its portable kernel has not been measured on tensors that are not contiguous"
    elif odd is not None and (kernel not in _BLIND | _AWARE or "pool" in kernel or "upsample" in kernel):
        whose = repr(odd.name) if odd in operands else "its result"
        cause = ", because of an axis of size 1," if 1 in odd.shape else ""
        refuse(
            step,
            f"{whose} is recorded{cause} with dim order {written_order(odd)}, neither contiguous nor channels-last",
        )
    elif kernel in _ALL_AGREE and len({is_plain(tensor) for tensor in tensors}) > 1:
        refuse(step, "its portable kernel needs all its tensors, scalars too, contiguous or all channels-last")
    elif kernel in _FIRST_AGREES and len({is_plain(tensor) for tensor in (*operands[:1], *results)}) > 1:
        refuse(step, "its portable kernel needs its operand and its result both contiguous or both channels-last")
    elif kernel in _BLIND and _reads_amiss(step, kernel, tensors):
        text = "runs, but gives wrong values: it reads channels-last memory as if that were contiguous"
        step.fault = step.fault or Fault("wrong-result", text, _all_contiguous(step))


def refuse(step: Step, cause: str, when: str = "fails at run time with error 0x12") -> None:
    if step.fault is None or step.fault.kind != "error":
        step.fault = Fault("error", f"{when}: {cause}", _all_contiguous(step))


def _all_contiguous(step: Step) -> dict[int, DimOrder]:
    return {slot: row_major(len(tensor.shape)) for slot, tensor in enumerate(step.operands) if not is_plain(tensor)}


def _reads_amiss(step: Step, kernel: str, tensors: Sequence[Held]) -> bool:
    """Not where the bytes are the same either way, nor where only whole images are moved."""
    if all(tensor.is_contiguous() for tensor in tensors):
        return False
    if kernel in aten.CATS or kernel == "constant_pad_nd":
        keeps_images = step.first.shape[1:] == step.shape[1:] and not any(
            step.get("pad", ())[: 2 * len(step.shape) - 2]
        )
        return not keeps_images
    return kernel != "flip" or any(axis % len(step.shape) and step.shape[axis] > 1 for axis in step.get("dims"))
