"""What to try about a move of data. Each rule knows one pattern, and the first that fits answers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from layoutlab.fixes.patterns import growing_cache, repeated_heads, written_attention
from layoutlab.support.spans import Code, Inline, Name, Text, sentence
from layoutlab.trace.analysis.cases import Case
from layoutlab.trace.analysis.causes import Cause, Dataflow, is_broadcast, is_contiguous, lie_alike
from layoutlab.trace.analysis.moves import Move
from layoutlab.trace.analysis.reasons import called, is_channels_last, spelled
from layoutlab.trace.events import Frame, Tensor
from layoutlab.trace.results import ELEMENTWISE, RESHAPES, aten, viewed_as

_ATTENTION = "aten::scaled_dot_product_attention"
_TAKE_ANY_STRIDES = aten("cat stack sum mean copy_")
_MOST_READERS = 32
_CHANNELS_LAST = Code("model.to(memory_format=torch.channels_last)")


class Remedy(NamedTuple):
    """A change to try, or with `is_change` false, why there is none.

    `at` is the line to change where one can be named, and `replacement` that line's new text.
    """

    text: Text
    is_change: bool = True
    at: Frame | None = None
    replacement: str | None = None


def remedy_for(flow: Dataflow, move: Move, cause: Cause, moves: Sequence[Move]) -> Remedy:
    case = Case(flow, move, cause, moves)
    if flow.trace.origin == "onnxruntime":
        return _node(case)
    rules = _FOR_COPIES if move.category == "copy" else (_traffic,) if move.category == "traffic" else (_maybe,)
    found = next(filter(None, (rule(case) for rule in rules)), None)
    return found or _nothing("No change is known that avoids it.")


def _nothing(*parts: Inline) -> Remedy:
    return Remedy(Text(*parts), is_change=False)


def _library(case: Case) -> Remedy | None:
    if case.move.kind != "library":
        return None
    operands = [each for each in (case.move.path[0].tensors if case.move.path else ()) if len(each.shape) == 4]
    if operands and all(map(is_channels_last, operands)):
        return _nothing("The tensors are channels-last already, and the library converts them all the same.")
    return Remedy(Text("Use ", _CHANNELS_LAST, ", and convert the input likewise."))


def _unknown(case: Case) -> Remedy | None:
    if case.cause.kind != "unknown":
        return None
    return Remedy(Text("Profile with ", Code("record_shapes=True"), " in a recent PyTorch, to see the reason."))


def _convolution(case: Case) -> Remedy | None:
    move = case.move
    operands = move.path[0].tensors
    if "conv" not in move.op or len(operands) < 2 or move.source is None or move.target is None:
        return None
    if "backward" in move.op and case.cause.kind == "kernel":
        return Remedy(Text("This CPU's kernel converts gradients. Time the step in the other memory format too."))
    if is_channels_last(move.target) and is_contiguous(move.source):
        if case.cause.weight or lie_alike(move.source, operands[1]):
            return Remedy(Text("The input is channels-last, and the weight is not. Use ", _CHANNELS_LAST, "."))
        return Remedy(Text("The weight is channels-last, and the input is not. Convert that once, where it is made."))
    return None


def _weight(case: Case) -> Remedy | None:
    if case.cause.weight is None or case.cause.kind in ("duplicate", "broadcast", "kernel"):
        return None
    at = (case.cause.origin or case.move).place.line
    return Remedy(Text("Store ", Name(case.cause.weight), " in that layout once, and not in each call."), at=at)


def _gradient(case: Case) -> Remedy | None:
    source = case.move.source
    if case.cause.kind != "gradient" or source is None:
        return None
    if is_channels_last(source):
        return Remedy(Text("Give the parameters their gradients' layout: ", _CHANNELS_LAST, "."))
    return Remedy(Text("Store the parameter in the order in which the forward pass reads it."), at=case.move.place.line)


def _repeated_heads(case: Case) -> Remedy | None:
    source = case.move.source
    if source is None or not is_broadcast(source) or len(source.shape) != 5 or (source.strides or (1,) * 3)[2] != 0:
        return None
    if not case.in_transformers:
        return Remedy(sentence(repeated_heads.SHARED.remedy), at=case.move.place.line)
    attention = next((call for call in map(case.call, case.readers()) if call.op.name == _ATTENTION), None)
    if any(frame.function.startswith("eager") for frame in case.move.place.frames):
        return _use_attention(case)
    if attention and type((*attention.op.inputs, *[None] * 4)[3]) is Tensor:
        return Remedy(Text("transformers repeats keys and values when there is a mask. Batch prompts of one length."))
    return Remedy(Text("Try a newer transformers, which leaves the repeats to ", Code("enable_gqa=True"), "."))


def _use_attention(case: Case) -> Remedy:
    if case.in_transformers:
        return Remedy(sentence(written_attention.FUSED.in_transformers))
    return Remedy(sentence(written_attention.FUSED.remedy), at=case.move.place.line)


def _attention_by_hand(case: Case) -> Remedy | None:
    index, tensor = case.move.call, case.cause.tensor
    if index is None or tensor is None or len(tensor.shape) != 4 or case.cause.kind != "transposed":
        return None
    around = [call.op.name for call in case.flow.trace.calls[max(0, index - 16) : index + 16]]
    is_by_hand = "aten::softmax" in around and "aten::matmul" in around and _ATTENTION not in around
    return _use_attention(case) if is_by_hand and case.move.op in RESHAPES | aten("matmul contiguous") else None


def _needless_contiguous(case: Case) -> Remedy | None:
    """Elementwise ops hand strides on, perhaps to a `view` that would then raise, so their readers count too."""
    source, readers = case.move.source, case.readers() if case.move.op == "aten::contiguous" else []
    if source is None or not readers or is_broadcast(source) or case.cause.kind == "asked":
        return None
    affected = list(readers)
    for index in affected:
        name = case.call(index).op.name
        if name in ELEMENTWISE and case.flow.trace.origin == "recording" and len(affected) < _MOST_READERS:
            affected += [each for each in case.readers(index) if each not in affected]
        elif name not in _TAKE_ANY_STRIDES and not (name == _ATTENTION and (source.strides or (0,))[-1] == 1):
            return None
    line = case.move.place.line
    is_plain = line is not None and line.text.count(".contiguous()") == 1
    text = Text("Remove ", Code(".contiguous()"), ": ", spelled(case.call(readers[0]).op), " takes those strides.")
    return Remedy(text, at=line, replacement=line.text.replace(".contiguous()", "") if line and is_plain else None)


def _copied_by_several(case: Case) -> Remedy | None:
    tensor, origin, index = case.cause.tensor, case.cause.origin, case.move.call
    if tensor is None or tensor.id is None or origin is None or index is None or case.move.kind != "in-kernel":
        return None
    readers = [case.call(each).op for each in case.flow.readers(tensor, max(-1, index - _MOST_READERS))]
    count = sum(op.name == case.move.op for op in readers)
    if count < 2:
        return None
    text = Text(f"{count} calls each copy this tensor. Call ", Code(".contiguous()"), " on it once, before them.")
    return Remedy(text, at=origin.place.line)


def _after_attention(case: Case) -> Remedy | None:
    """Attention lays its result out as its query lies, so a query left transposed makes the transpose back free."""
    attention = case.nearby(_ATTENTION, 3) if case.cause.kind == "transposed" else None
    query = attention.op.tensors[0] if attention and attention.op.tensors else None
    maker = case.maker(query) if query and is_contiguous(query) else None
    if maker is None or maker.op.name != "aten::contiguous":
        return None
    text = Text("Remove the ", Code(".contiguous()"), " on the query: attention's result then needs no copy either.")
    return Remedy(text, at=maker.place.line)


def _channels_to_the_end(case: Case) -> Remedy | None:
    """An image's channels are moved last by one `permute`, or by `flatten(2).transpose(1, 2)` after a convolution."""
    origin = case.cause.origin
    if origin is None or origin.is_backward or not (operands := origin.op.tensors) or not is_contiguous(operands[0]):
        return None
    axes, is_flattened = origin.op.inputs[1:], len(operands[0].shape) == 3 and case.nearby("aten::conv2d", 4)
    if axes != ((0, 2, 3, 1),) and not (origin.op.name == "aten::transpose" and axes == (1, 2) and is_flattened):
        return None
    return Remedy(Text("Use ", _CHANNELS_LAST, ", so that ", spelled(origin.op), " gives a contiguous tensor."))


def _duplicate(case: Case) -> Remedy | None:
    line = case.move.place.line
    if case.cause.kind != "duplicate" or line is None or line.owner != "user":
        return None
    if case.move.op == "aten::pad":
        return Remedy(Text("Skip the ", Code("pad"), " when there is nothing to add."), at=line)
    text = Text("Remove the ", Code("clone"), " if nothing writes to either tensor afterwards.")
    return Remedy(text, at=line) if case.move.op == "aten::clone" else None


def _needed_by_a_view(case: Case) -> Remedy | None:
    source = case.move.source
    for reader in map(case.call, case.readers()) if case.move.op == "aten::contiguous" else ():
        shape = reader.op.inputs[-1] if reader.op.name in ("aten::view", "aten::reshape") else None
        if source and type(shape) is tuple and viewed_as(source.shape, source.strides, shape) is None:
            return _nothing("Nothing on this line: ", called(reader), " needs the copy.")
    return None


def _traffic(case: Case) -> Remedy | None:
    move, sizes = case.move, {each.bytes for each in case.moves}
    operands = move.path[-1].tensors if move.path else []
    if move.kind == "cat" and _is_appending(operands, len(sizes)):
        if case.in_transformers:
            return Remedy(
                Text("The cache is rewritten for each token. ", sentence(growing_cache.PATTERN.in_transformers))
            )
        return Remedy(sentence(growing_cache.PATTERN.remedy), at=move.place.line)
    if move.op.endswith("copy_bucket_to_grad"):
        return Remedy(Text("Give DistributedDataParallel ", Code("gradient_as_bucket_view=True"), "."))
    weight = case.flow.trace.weights.get(move.source.id) if move.source and move.source.id is not None else None
    if move.kind in ("cast", "transfer") and weight:
        kept = "in that dtype" if move.kind == "cast" else "on that device"
        return Remedy(Text("If it is not being trained, keep ", Name(weight), f" {kept}."))
    if move.kind == "transfer" and move.path and any("Pageable" in each.name for each in move.path[-1].kernels):
        return Remedy(Text("Pinned memory moves faster: ", Code("pin_memory()"), "."), at=move.place.line)
    return None


def _is_appending(operands: Sequence[Tensor], size_count: int) -> bool:
    """Whether a `cat` adds tokens to a cache: it grows from call to call, or gains one token in each head."""
    if len(operands) != 2 or operands[0].shape[-2:-1] <= operands[1].shape[-2:-1]:
        return False
    return size_count > 2 or (len(operands[1].shape) == 4 and operands[1].shape[2] == 1)


def _maybe(case: Case) -> Remedy:
    mode = "torch.compile" if case.move.kind == "fused" else "CUDA graphs, and with the CPU's activity on"
    return Remedy(Text(f"Profile a step without {mode}, to see which kernels are copies."))


def _node(case: Case) -> Remedy:
    if case.move.kind == "transfer":
        return Remedy(Text("Replace the neighbouring node that runs on the CPU with ops that the provider has."))
    if case.move.category == "copy":
        return Remedy(Text("Run ", Code("layoutlab tune"), " on the model, which times layouts with fewer of these."))
    return _nothing("It is part of what the model computes.")


_FOR_COPIES: tuple[Callable[[Case], Remedy | None], ...] = (
    _library,
    _unknown,
    _gradient,
    _convolution,
    _weight,
    _repeated_heads,
    _needless_contiguous,
    _after_attention,
    _attention_by_hand,
    _copied_by_several,
    _channels_to_the_end,
    _duplicate,
    _needed_by_a_view,
)
