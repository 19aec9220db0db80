"""Replaying a recorded call. Given the strides that it had, it does what was seen; given others, what the rules say."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from layoutlab.backends.torch_cpu.kernels import run_eagerly
from layoutlab.graph.aten.recorded import RecordedInvocation, RecordedTensor
from layoutlab.plan.strided_tensor import Origin, StridedTensor
from layoutlab.solve.replay.step import Fault, KernelCopy, Step
from layoutlab.support.modelling import UnmodelledError
from layoutlab.support.wording import counted, format_bytes
from layoutlab.tensor.dtypes import byte_count
from layoutlab.tensor.orders import row_major, strides_of

_SEEN = "was seen to"


def run_or_recall(step: Step) -> Sequence[StridedTensor] | None:
    """The results of one call in eager PyTorch, whether it was exported or recorded."""
    call = step.call
    if not isinstance(call, RecordedInvocation):
        return run_eagerly(step)
    if any(
        now.shape != then.shape or now.strides != then.strides
        for now, then in zip(step.operands, call.operands, strict=True)
    ):
        return _predicted(step)
    predicted = _predicted(step)
    if predicted is not None and call.raised and step.fault is not None:
        return predicted
    differences = [] if predicted is None else _differences(step, call, predicted)
    step.fault = Fault("error", "raised an exception in the recorded run", {}) if call.raised else None
    step.doubt = None
    if differences:
        step.doubt = (
            f"the rules predict {' and '.join(differences)}. The recording counts here, but under a pin only the "
            "rules can be asked"
        )
    if predicted is None or _sizes(step.moved) != _sizes(_copies(step, call)):
        step.moved[:] = _copies(step, call)
    return [_result(step, real, predicted[index] if predicted else None) for index, real in enumerate(call.results)]


def _predicted(step: Step) -> Sequence[StridedTensor] | None:
    """What the rules say, if they cover the call. The profiler keeps no strings, so an argument may be missing."""
    try:
        results = None if step.node.rule is None else run_eagerly(step)
    except (UnmodelledError, AttributeError, LookupError, TypeError, ValueError):
        return None
    return results if results is not None and [each.shape for each in results] == step.shapes else None


def _differences(step: Step, call: RecordedInvocation, predicted: Sequence[StridedTensor]) -> list[str]:
    found = ["an error, where it ran"] if step.fault and not call.raised else []
    if (modelled := _sizes(step.moved)) != (seen := _sizes(_copies(step, call))):
        found.append(f"{_amount(modelled)}, where it made {_amount(seen)}")
    for own, real in zip(predicted, call.results, strict=True):
        if not _lies_alike(own, real):
            found.append(f"strides {own.strides} for its result, where it gave {real.strides}")
    return found


def _sizes(copies: Sequence[KernelCopy]) -> list[int]:
    return sorted(byte_count(each.source.dtype, prod(each.source.shape)) or 0 for each in copies)


def _amount(sizes: list[int]) -> str:
    return f"{counted(len(sizes), 'copy', 'copies')} ({format_bytes(sum(sizes))})" if sizes else "no copy"


def _lies_alike(own: StridedTensor, real: RecordedTensor) -> bool:
    """Whether the strides are equal, but for those that no element's address depends on."""
    pairs = zip(own.shape, own.strides, real.strides or own.strides, strict=True)
    return 0 in own.shape or all(size == 1 or modelled == seen for size, modelled, seen in pairs)


def _copies(step: Step, call: RecordedInvocation) -> list[KernelCopy]:
    found = []
    for source, target, is_explicit in call.copies:
        read, written = _strided(step, source, "make it"), _strided(step, target, "write this order")
        if not (read.name or call.results):  # a copy of an inner tensor goes by the call's result, or else its operand
            read = replace(read, name=step.first.name)
        found.append(KernelCopy(read, written, f"{_SEEN} copy it", is_explicit))
    return found


def _result(step: Step, real: RecordedTensor, predicted: StridedTensor | None) -> StridedTensor:
    if predicted is not None and _lies_alike(predicted, real):
        return predicted if real.strides in (None, predicted.strides) else replace(predicted, strides=real.strides)
    return _strided(step, real, "write this order")


def _strided(step: Step, real: RecordedTensor, action: str) -> StridedTensor:
    strides = real.strides if real.strides is not None else strides_of(row_major(len(real.shape)), real.shape)
    if real.operand is not None:
        return replace(step.operands[real.operand], shape=real.shape, strides=strides, dtype=real.dtype)
    return StridedTensor(real.shape, strides, dtype=real.dtype, origin=Origin.at(step.node, f"{_SEEN} {action}"))
