"""Which dim orders ExecuTorch's portable kernels take, as measured on the runtime of the version below."""

from collections.abc import Sequence

from layoutlab.backends.executorch.conditions import holds
from layoutlab.graph import aten
from layoutlab.graph.aten.record import Portable, Takes
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Fault, Step
from layoutlab.support.spans import Inline, Name, Text
from layoutlab.tensor.orders import DimOrder, row_major
from layoutlab.tensor.strided import format_of

VERSION = "1.4.1"
_AT_RUN_TIME = "fails at run time with error 0x12"
DIM_ORDER_OPS = {"_to_copy": "_to_dim_order_copy", "clone": "_clone_dim_order", "empty": "_empty_dim_order"}


def written_order(tensor: StridedTensor) -> DimOrder:
    """The dim order that ExecuTorch records: a stable sort of the strides, in which size-1 axes count too."""
    return tensor.stated_order or tuple(sorted(range(len(tensor.shape)), key=lambda axis: -tensor.strides[axis]))


def is_plain(tensor: StridedTensor) -> bool:
    return written_order(tensor) == row_major(len(tensor.shape))


def portable_kernel(name: str) -> Portable:
    """What the op's record says of ExecuTorch. Nothing is known of an op without one."""
    return aten.OPS[name].portable if name in aten.OPS else Portable()


def portable_op(step: Step) -> Portable:
    is_constant_pad = step.call.kernel == "pad" and step.get("mode", "constant") == "constant"
    return portable_kernel("constant_pad_nd" if is_constant_pad else step.call.kernel)


def check_orders(step: Step, op: Portable, operands: Sequence[StridedTensor], results: Sequence[StridedTensor]) -> None:
    """Record on the step what the portable kernel does with tensors in these orders."""
    tensors = [*operands, *results]
    odd = next((tensor for tensor in tensors if format_of(written_order(tensor)) is None), None)
    wanted = step.get("dim_order")
    if op.most_axes is not None and len(step.first.shape) > op.most_axes:
        step.fault = Fault("error", f"{_AT_RUN_TIME}: its portable kernel takes at most {op.most_axes} axes", {})
    elif op.states_order and wanted is not None and wanted != written_order(results[0]):
        refuse(
            step,
            f"it asks for dim order {wanted}, but a size-1 axis makes ExecuTorch record {written_order(results[0])}",
        )
    elif all(map(is_plain, tensors)):
        return
    elif op.takes is Takes.CONTIGUOUS:
        refuse(step, "its portable kernel takes contiguous tensors only")
    elif op.takes is Takes.UNMEASURED:
        step.doubt = "its portable kernel has not been measured on tensors that are not contiguous"
    elif odd is not None and op.takes is not Takes.ANYTHING and op.misreads is None:
        whose = Name(odd.name) if odd in operands else "its result"
        cause = ", because of an axis of size 1," if 1 in odd.shape else ""
        refuse(
            step,
            Text(
                whose, f" is recorded{cause} with dim order {written_order(odd)}, neither contiguous nor channels-last"
            ),
        )
    elif op.takes is Takes.ALL_ALIKE and len({is_plain(tensor) for tensor in tensors}) > 1:
        refuse(step, "its portable kernel needs all its tensors, scalars too, contiguous or all channels-last")
    elif op.takes is Takes.FIRST_LIKE_RESULTS and len({is_plain(tensor) for tensor in (*operands[:1], *results)}) > 1:
        refuse(step, "its portable kernel needs its operand and its result both contiguous or both channels-last")
    elif not all(tensor.is_contiguous() for tensor in tensors) and holds(op.misreads, step):
        text = "runs, but gives wrong values: it reads channels-last memory as if that were contiguous"
        step.fault = step.fault or Fault("wrong-result", text, _all_contiguous(step))


def refuse(step: Step, cause: Inline, when: str = _AT_RUN_TIME) -> None:
    if step.fault is None or step.fault.kind != "error":
        step.fault = Fault("error", Text(f"{when}: ", cause), _all_contiguous(step))


def _all_contiguous(step: Step) -> dict[int, DimOrder]:
    return {slot: row_major(len(tensor.shape)) for slot, tensor in enumerate(step.operands) if not is_plain(tensor)}
