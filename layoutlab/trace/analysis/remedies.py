"""What to try about a move of data. Each rule knows one pattern, and the first that fits answers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from layoutlab.fixes.fix import Pattern
from layoutlab.fixes.patterns import growing_cache, repeated_heads, written_attention
from layoutlab.support.spans import Code, Inline, Name, Text, sentence
from layoutlab.tensor.orders import order_of
from layoutlab.trace.analysis.cases import Case
from layoutlab.trace.analysis.causes import Cause, Dataflow, is_broadcast, is_contiguous, lie_alike
from layoutlab.trace.analysis.moves import Move
from layoutlab.trace.analysis.reasons import called, is_channels_last, spelled
from layoutlab.trace.events import Frame, Tensor
from layoutlab.trace.results import ELEMENTWISE, RESHAPES, aten, viewed_as

_ATTENTION = "aten::scaled_dot_product_attention"
_TAKE_ANY_STRIDES = aten("cat stack sum mean copy_")
_MOST_READERS = 32
_LAST = ".clone(memory_format=torch.channels_last)"  # `contiguous` would leave a 1×1 kernel as it is
_PROFILE = "torch.profiler.profile(record_shapes=True, with_stack=True)"
_CHANNELS_LAST = Code("model.to(memory_format=torch.channels_last)")


class Remedy(NamedTuple):
    """A change to try, or with `is_change` false, why there is none.

    `at` is the line to change where one can be named, and `replacement` that line's new text. Without that, `code`
    shows the change; by default it leaves the choice to tuning.
    """

    text: Text
    is_change: bool = True
    at: Frame | None = None
    replacement: str | None = None
    code: str = "best = ll.tune(ll.load(model, args=args))  # times the layouts, and gives the lines for the fastest"


_UPGRADE = "pip install --upgrade transformers"
_NEWER_ATTENTION = Remedy(
    Text("A newer transformers gives attention its heads as they lie, without ", Code(".contiguous()"), "."),
    code=_UPGRADE,
)


def remedy_for(flow: Dataflow, move: Move, cause: Cause, moves: Sequence[Move]) -> Remedy:
    case = Case(flow, move, cause, moves)
    if flow.trace.origin == "onnxruntime":
        return _node(case)
    rules = _FOR_COPIES if move.category == "copy" else (_traffic,) if move.category == "traffic" else (_maybe,)
    found = next(filter(None, (rule(case) for rule in rules)), None)
    return found or _nothing("No change is known that avoids it.")


def _nothing(*parts: Inline) -> Remedy:
    return Remedy(Text(*parts), is_change=False)


def _by_pattern(pattern: Pattern, at: Frame | None) -> Remedy:
    return Remedy(sentence(pattern.remedy), at=at, code=f"# in place of {pattern.before}\n{pattern.after}")


def _channels_last(case: Case, before: Inline, after: Inline = ".") -> Remedy:
    """Code that runs in no module has no `model` to convert."""
    if case.move.place.module or case.flow.trace.weights or case.flow.trace.origin != "recording":
        return Remedy(Text(before, _CHANNELS_LAST, after), code=_CHANNELS_LAST.code)
    code = f"weight = weight{_LAST}  # once, where it is made"
    return Remedy(Text(before, Code(_LAST), " on the convolutions' weights", after), code=code)


def _stored(case: Case, name: str) -> str | None:
    """The line that stores a weight so that its view lies as the copy does; None unless the view only permutes."""
    source, target, origin = case.move.source, case.move.target, case.cause.origin
    weight = origin.op.tensors[0] if origin and origin.op.tensors else source
    if not (source and source.strides and target and target.strides and weight and weight.strides):
        return None
    seen, own = (list(zip(each.shape, each.strides or (), strict=True)) for each in (source, weight))
    if sorted(seen) != sorted(own) or len(set(own)) < len(own) or source.shape != target.shape:
        return None
    order = tuple(own.index(seen[axis]) for axis in order_of(target.strides, target.shape))
    back = tuple(map(order.index, range(len(order))))
    return f"w = model.get_parameter({name!r}); w.data = w.data.permute{order}.contiguous().permute{back}"


def _without(line: Frame | None, call: str) -> str | None:
    """A line's text without a call that it makes once. One that then does nothing is commented out."""
    if line is None or line.text.count(call) != 1:
        return None
    text = line.text.replace(call, "")
    name, _, value = text.partition("=")
    return f"# {line.text}" if name.strip() == value.strip() else text


def _library(case: Case) -> Remedy | None:
    if case.move.kind != "library":
        return None
    operands = [each for each in (case.move.path[0].tensors if case.move.path else ()) if len(each.shape) == 4]
    if operands and all(map(is_channels_last, operands)):
        return _nothing("The tensors are channels-last already, and the library converts them all the same.")
    remedy = _channels_last(case, "Use ", ", and convert the input likewise.")
    return remedy._replace(code=f"{remedy.code}\nx = x{_LAST}")


def _unknown(case: Case) -> Remedy | None:
    if case.cause.kind != "unknown":
        return None
    return Remedy(
        Text("Profile with ", Code("record_shapes=True"), " in a recent PyTorch, to see the reason."), code=_PROFILE
    )


def _convolution(case: Case) -> Remedy | None:
    move = case.move
    operands = move.path[0].tensors
    if "conv" not in move.op or len(operands) < 2 or move.source is None or move.target is None:
        return None
    if "backward" in move.op and case.cause.kind == "kernel":
        return Remedy(Text("This CPU's kernel converts gradients. Time the step in the other memory format too."))
    if is_channels_last(move.target) and is_contiguous(move.source):
        if case.cause.weight or lie_alike(move.source, operands[1]):
            return _channels_last(case, "The input is channels-last, and the weight is not. Use ")
        text = Text("The weight is channels-last, and the input is not. Convert that once, where it is made.")
        return Remedy(text, code=f"x = x{_LAST}")
    return None


def _weight(case: Case) -> Remedy | None:
    if case.cause.weight is None or case.cause.kind in ("duplicate", "broadcast", "kernel"):
        return None
    at = (case.cause.origin or case.move).place.line
    remedy = Remedy(Text("Store ", Name(case.cause.weight), " in that layout once, and not in each call."), at=at)
    return remedy._replace(code=_stored(case, case.cause.weight) or remedy.code)


def _gradient(case: Case) -> Remedy | None:
    source = case.move.source
    if case.cause.kind != "gradient" or source is None:
        return None
    if is_channels_last(source):
        return _channels_last(case, "Give the parameters their gradients' layout: ")
    order = order_of(source.strides, source.shape) if source.strides else ()
    back = tuple(map(order.index, range(len(order))))
    code = f"w.data = w.data.permute{order}.contiguous().permute{back}  # the parameter of shape {source.shape}"
    remedy = Remedy(
        Text("Store the parameter in the order in which the forward pass reads it."), at=case.move.place.line
    )
    return remedy._replace(code=code) if order else remedy


def _repeated_heads(case: Case) -> Remedy | None:
    source = case.move.source
    if source is None or not is_broadcast(source) or len(source.shape) != 5 or (source.strides or (1,) * 3)[2] != 0:
        return None
    if not case.in_transformers:
        return _by_pattern(repeated_heads.SHARED, case.move.place.line)
    attention = next((call for call in map(case.call, case.readers()) if call.op.name == _ATTENTION), None)
    if any(frame.function.startswith("eager") for frame in case.move.place.frames):
        return _use_attention(case)
    if attention and type((*attention.op.inputs, *[None] * 4)[3]) is Tensor:
        text = Text("transformers repeats keys and values when there is a mask, as with a static cache or padding.")
        return _nothing(text, " Only unpadded prompts of one length, with the usual cache, need none.")
    text = Text("Try a newer transformers, which leaves the repeats to ", Code("enable_gqa=True"), ".")
    return Remedy(text, code=_UPGRADE)


def _use_attention(case: Case) -> Remedy:
    if case.in_transformers:
        return Remedy(sentence(written_attention.FUSED.in_transformers), code='model.set_attn_implementation("sdpa")')
    return _by_pattern(written_attention.FUSED, case.move.place.line)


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
    return _remove_contiguous(case.move.place.line, spelled(case.call(readers[0]).op), " takes those strides.")


def _is_in_transformers_attention(line: Frame | None) -> bool:
    return line is not None and line.function == "sdpa_attention_forward" and line.file.endswith("sdpa_attention.py")


def _remove_contiguous(line: Frame | None, *why: Inline) -> Remedy:
    if _is_in_transformers_attention(line):
        return _NEWER_ATTENTION
    text = Text("Remove ", Code(".contiguous()"), ": ", *why)
    return Remedy(text, at=line, replacement=_without(line, ".contiguous()"), code="y = x  # was x.contiguous()")


def _contiguous_before_convolution(case: Case) -> Remedy | None:
    """A convolution takes a channels-last input and hands that format on, so no `view` may follow."""
    source, affected = case.move.source, case.readers() if case.move.op == "aten::contiguous" else []
    if source is None or not is_channels_last(source) or case.flow.trace.origin != "recording":
        return None
    if not affected or any(case.call(index).op.name != "aten::conv2d" for index in affected):
        return None
    for index in affected:
        if case.call(index).op.name == "aten::view" or len(affected) > _MOST_READERS:
            return None
        affected += [each for each in case.readers(index) if each not in affected]
    why = Code("conv2d"), " takes a channels-last input, and its result is then channels-last too."
    return _remove_contiguous(case.move.place.line, *why)


def _copied_by_several(case: Case) -> Remedy | None:
    tensor, origin, index = case.cause.tensor, case.cause.origin, case.move.call
    if tensor is None or tensor.id is None or origin is None or index is None or case.move.kind != "in-kernel":
        return None
    readers = [case.call(each).op for each in case.flow.readers(tensor, max(-1, index - _MOST_READERS))]
    count = sum(op.name == case.move.op for op in readers)
    if count < 2:
        return None
    text = Text(f"{count} calls each copy this tensor. Call ", Code(".contiguous()"), " on it once, before them.")
    return Remedy(text, at=origin.place.line, code=f"x = x.{spelled(origin.op).code}.contiguous()")


def _after_attention(case: Case) -> Remedy | None:
    """Attention lays its result out as its query lies, so a query left transposed makes the transpose back free."""
    attention = case.nearby(_ATTENTION, 3) if case.cause.kind == "transposed" else None
    query = attention.op.tensors[0] if attention and attention.op.tensors else None
    maker = case.maker(query) if query and is_contiguous(query) else None
    if maker is None or maker.op.name != "aten::contiguous":
        return None
    text = Text("Remove the ", Code(".contiguous()"), " on the query: attention's result then needs no copy either.")
    if _is_in_transformers_attention(line := maker.place.line):
        return _NEWER_ATTENTION
    return Remedy(text, at=line, replacement=_without(line, ".contiguous()"), code="q = q.transpose(1, 2)")


def _channels_to_the_end(case: Case) -> Remedy | None:
    """An image's channels are moved last by one `permute`, or by `flatten(2).transpose(1, 2)` after a convolution."""
    origin = case.cause.origin
    if origin is None or origin.is_backward or not (operands := origin.op.tensors) or not is_contiguous(operands[0]):
        return None
    axes, is_flattened = origin.op.inputs[1:], len(operands[0].shape) == 3 and case.nearby("aten::conv2d", 4)
    if axes != ((0, 2, 3, 1),) and not (origin.op.name == "aten::transpose" and axes == (1, 2) and is_flattened):
        return None
    return _channels_last(case, "Use ", Text(", so that ", spelled(origin.op), " gives a contiguous tensor."))


def _duplicate(case: Case) -> Remedy | None:
    line = case.move.place.line
    if case.cause.kind != "duplicate" or line is None or line.owner != "user":
        return None
    if case.move.op == "aten::pad":
        return Remedy(
            Text("Skip the ", Code("pad"), " when there is nothing to add."),
            at=line,
            code="x = F.pad(x, pad) if any(pad) else x",
        )
    text = Text("Remove the ", Code("clone"), " if nothing writes to either tensor afterwards.")
    remedy = Remedy(text, at=line, replacement=_without(line, ".clone()"), code="y = x  # was x.clone()")
    return remedy if case.move.op == "aten::clone" else None


def _needed_by_a_view(case: Case) -> Remedy | None:
    source = case.move.source
    for reader in map(case.call, case.readers()) if case.move.op == "aten::contiguous" else ():
        shape = reader.op.inputs[-1] if reader.op.name in ("aten::view", "aten::reshape") else None
        if source and type(shape) is tuple and viewed_as(source.shape, source.strides, shape) is None:
            return _nothing(called(reader), " needs the copy.")
    return None


def _traffic(case: Case) -> Remedy | None:
    move, sizes = case.move, {each.bytes for each in case.moves}
    operands = move.path[-1].tensors if move.path else []
    if move.kind == "cat" and _is_appending(operands, len(sizes)):
        if case.in_transformers:
            return Remedy(
                Text("The cache is rewritten for each token. ", sentence(growing_cache.PATTERN.in_transformers)),
                code='model.generate(**inputs, cache_implementation="static")',
            )
        return _by_pattern(growing_cache.PATTERN, move.place.line)
    if move.op.endswith("copy_bucket_to_grad"):
        return Remedy(
            Text("Give DistributedDataParallel ", Code("gradient_as_bucket_view=True"), "."),
            code="model = DistributedDataParallel(model, gradient_as_bucket_view=True)",
        )
    weight = case.flow.trace.weights.get(move.source.id) if move.source and move.source.id is not None else None
    if move.kind in ("cast", "transfer") and weight:
        kept = "in that dtype" if move.kind == "cast" else "on that device"
        target = move.target
        to = f"torch.{target.dtype}" if target and move.kind == "cast" else repr(target.device) if target else "device"
        code = f"w = model.get_parameter({weight!r}); w.data = w.data.to({to})"
        return Remedy(Text("If it is not being trained, keep ", Name(weight), f" {kept}."), code=code)
    if move.kind == "transfer" and move.path and any("Pageable" in each.name for each in move.path[-1].kernels):
        return Remedy(
            Text("Pinned memory moves faster: ", Code("pin_memory()"), "."),
            at=move.place.line,
            code="x = x.pin_memory().to(device, non_blocking=True)",
        )
    return None


def _is_appending(operands: Sequence[Tensor], size_count: int) -> bool:
    """Whether a `cat` adds tokens to a cache: it grows from call to call, or gains one token in each head."""
    if len(operands) != 2 or operands[0].shape[-2:-1] <= operands[1].shape[-2:-1]:
        return False
    return size_count > 2 or (len(operands[1].shape) == 4 and operands[1].shape[2] == 1)


def _maybe(case: Case) -> Remedy:
    mode = "torch.compile" if case.move.kind == "fused" else "CUDA graphs, and with the CPU's activity on"
    code = f'with torch.compiler.set_stance("force_eager"), {_PROFILE} as profile:\n    step()'
    return Remedy(Text(f"Profile a step without {mode}, to see which kernels are copies."), code=code)


def _node(case: Case) -> Remedy:
    if case.move.kind == "transfer":
        return _nothing("A neighbouring node runs on the CPU, until the model has ops there that the provider has.")
    if case.move.category == "copy":
        text = Text("Run ", Code("layoutlab tune"), " on the model, which times layouts with fewer of these.")
        return Remedy(text, code="layoutlab tune MODEL.onnx")
    return _nothing("It is part of what the model computes.")


_FOR_COPIES: tuple[Callable[[Case], Remedy | None], ...] = (
    _library,
    _unknown,
    _gradient,
    _convolution,
    _weight,
    _repeated_heads,
    _needless_contiguous,
    _contiguous_before_convolution,
    _after_attention,
    _attention_by_hand,
    _copied_by_several,
    _channels_to_the_end,
    _duplicate,
    _needed_by_a_view,
)
