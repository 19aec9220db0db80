"""Notes on PyTorch's complaints about strides, which say what is wrong and never where it came from."""

from collections.abc import Iterator
from math import prod

from layoutlab.support.spans import Code, Name, Text
from layoutlab.support.wording import format_bytes
from layoutlab.trace.analysis.causes import Cause, Dataflow, is_contiguous
from layoutlab.trace.analysis.reasons import called, described, how_it_came, where
from layoutlab.trace.events import Call, Tensor, Trace
from layoutlab.trace.names import ACCUMULATE
from layoutlab.trace.results import ELEMENTWISE, filled_in, viewed_as


def view_note(flow: Dataflow) -> Text | None:
    """Why the `view` that raised last could not work, if its strides are the cause, and the fix."""
    calls = flow.trace.calls
    index = next((index for index in reversed(range(len(calls))) if calls[index].raised), None)
    view = None if index is None else list(calls[index].op.walk())[-1]
    if index is None or view is None or view.name != "aten::view" or len(view.inputs) != 2:
        return None
    (tensor, shape), call = view.inputs, calls[index]
    if type(tensor) is not Tensor or type(shape) is not tuple or filled_in(shape, prod(tensor.shape)) is None:
        return None
    if viewed_as(tensor.shape, tensor.strides, shape):
        return None
    cause, line = flow.origin_of(tensor, index, len(calls)), call.place.line
    copied, maker = min(_earlier_forms(flow, tensor, index), key=lambda form: form[0].bytes or 0)
    if maker:
        fix = Text("Call ", Code(".contiguous()"), " on the result of ", called(maker))
    elif line and line.text.count(".view(") == 1:
        fix = Text("Write ", Code(line.text.replace(".view(", ".reshape(")))
    else:
        fix = Text("Use ", Code("reshape"), " for ", Code("view"))
    problem = Text(how_it_came(cause), ", and ", called(call), " merges axes that they keep apart.")
    return Text(problem, _quoted(cause), "\n", fix, f", which copies {format_bytes(copied.bytes)}.")


def _earlier_forms(flow: Dataflow, tensor: Tensor, index: int) -> Iterator[tuple[Tensor, Call | None]]:
    """A tensor, then with their makers those from which alone it has its strides. Converting any one would do."""
    yield tensor, None
    maker, is_guess = flow.maker(tensor, index)
    while maker is not None and not is_guess and (op := flow.trace.calls[maker].op).name in ELEMENTWISE:
        odd = [each for each in op.tensors if not is_contiguous(each)]
        if len(odd) != 1:
            return
        tensor = odd[0]
        maker, is_guess = flow.maker(tensor, maker)
        if maker is not None and not is_guess:
            yield tensor, flow.trace.calls[maker]


def saving_note(flow: Dataflow, name: str, tensor: Tensor) -> Text | None:
    """Where a tensor that safetensors refused got its strides, if the trace shows that."""
    count = len(flow.trace.calls)
    cause = flow.origin_of(tensor, count, count)
    if cause.origin is None:
        return None
    fix = Code("{name: tensor.contiguous() for name, tensor in tensors.items()}")
    saved = Text(
        "Save ", fix, f", which copies {format_bytes(tensor.bytes)} for ", Name(name), " and leaves the model."
    )
    return Text(how_it_came(cause), ".", _quoted(cause), "\n", saved)


def gradient_notes(flow: Dataflow) -> list[Text]:
    """Why DistributedDataParallel warns that a gradient's strides differ from its bucket's: once for each module."""
    notes: dict[tuple[str | None, str], Text] = {}
    for call, gradient, bucket in _mismatches(flow.trace):
        key = call.place.module, where(call.place)
        if key in notes:
            continue
        owner = Text(" of ", Name(key[0])) if key[0] else ""
        problem = Text(
            f"The gradient {described(gradient)}", owner, f"{key[1]} has the strides {gradient.strides}, and ",
            f"DistributedDataParallel's bucket has {bucket.strides}, so it warns. ",
        )  # fmt: skip
        if is_contiguous(gradient) and is_contiguous(bucket):
            advice = Text("They differ only on axes of size 1, so the data lies alike and nothing is lost.")
        else:
            advice = Text("Change the parameters' layout before wrapping the model, and not after.")
        notes[key] = Text(problem, advice)
    return list(notes.values())


def _mismatches(trace: Trace) -> Iterator[tuple[Call, Tensor, Tensor]]:
    """DDP writes a gradient into its bucket as soon as it is accumulated: by a `mul` with `out`, or by `copy_`."""
    for call in trace.calls:
        tensors = call.op.tensors if call.backward == ACCUMULATE else []
        if (call.op.name, len(tensors)) in (("aten::mul", 3), ("aten::copy_", 2)):
            gradient, bucket = tensors[::2] if call.op.name == "aten::mul" else tensors[::-1]
            if gradient.shape == bucket.shape and gradient.strides != bucket.strides:
                yield call, gradient, bucket


def _quoted(cause: Cause) -> Text:
    line = cause.origin.place.line if cause.origin else None
    return Text(f"\n  {line}: ", Code(line.text)) if line and line.text else Text()
