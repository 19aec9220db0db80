"""Elementwise ops, reductions, joins and indexing."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from layoutlab.backends.torch_cpu.views import expanded, narrowed, unsqueezed
from layoutlab.graph import aten_names as aten
from layoutlab.plan.held import Held
from layoutlab.solve.replay.step import Fault, Kernel, Step
from layoutlab.tensor.orders import row_major
from layoutlab.tensor.strided import CONTIGUOUS, PRESERVE, is_dense, order_by_strides, suggested_format

# A number given for one of these becomes a tensor without axes, which takes the op off its fast path.
_WRAPPED_NUMBERS = ("self", "other")


def elementwise(
    step: Step, tensors: Sequence[Held], shape: Sequence[int] | None = None, has_scalar: bool = False
) -> Held:
    """The first operand that can tell two axes apart decides their order."""
    shape = step.shape if shape is None else tuple(shape)
    leader = next((tensor for tensor in tensors if tensor.shape == shape), tensors[0])
    if not has_scalar and all(tensor.shape == shape for tensor in tensors):
        for memory_format in (CONTIGUOUS, "channels_last"):
            if all(tensor.is_contiguous(memory_format) for tensor in tensors):
                return step.following(leader, memory_format, shape)
        if all(is_dense(tensor) and tensor.strides == leader.strides for tensor in tensors):
            return replace(step.like(leader), is_weight=False)
    return step.following(
        leader, order_by_strides(shape, [broadcast_strides(tensor, shape) for tensor in tensors]), shape
    )


def broadcast_strides(tensor: Held, shape: Sequence[int]) -> tuple[int, ...]:
    missing = len(shape) - len(tensor.shape)
    return (0,) * missing + expanded(tensor, shape[missing:]).strides


def _pointwise(step: Step) -> list[Held]:
    tensors = step.operands
    if step.dtypes[0] != "bool" and step.call.kernel != "where":  # promotion goes through dense temporaries
        tensors = [tensor if tensor.dtype == step.dtypes[0] else step.like(tensor) for tensor in tensors]
    has_scalar = any(isinstance(step.get(name), int | float) for name in _WRAPPED_NUMBERS)
    if not tensors or (step.call.kernel == "pow" and has_scalar):
        return [step.new()]
    if step.call.kernel == "rsub":
        tensors = tensors[::-1]
    return [elementwise(step, tensors, has_scalar=has_scalar or step.call.kernel in ("threshold",))] * len(step.shapes)


def contiguous_results(step: Step) -> list[Held]:
    return [step.new(shape=shape) for shape in step.shapes]


def on_contiguous(step: Step) -> list[Held]:
    """A kernel that first makes all its operands contiguous."""
    for tensor in step.operands:
        step.contiguous(tensor)
    return contiguous_results(step)


def _reduce(step: Step) -> list[Held]:
    return _pointwise(step) if len(step.operands) > 1 else contiguous_results(step)


def _fresh(step: Step) -> Held:
    if (strides := step.get("stride")) is not None:
        return replace(step.new(), strides=strides)
    wanted = step.get("dim_order", step.get("physical_layout", step.get("memory_format", PRESERVE)))
    if wanted == PRESERVE and step.call.kernel in aten.LIKES:
        return step.like(step.first)
    return step.new(CONTIGUOUS if wanted == PRESERVE else wanted)


def _overwrite(step: Step) -> Held:
    """These start from a copy of their first operand."""
    tensor = expanded(step.first, step.shape)
    goal = step.new() if step.call.kernel == "masked_fill" else step.like(tensor)
    return step.copy(tensor, goal, "writes into a copy of its first operand")


def joined(step: Step, tensors: Sequence[Held], shape: Sequence[int] | None = None) -> Held:
    formats = {suggested_format(tensor) for tensor in tensors}
    if len(formats) > 1:
        return step.new(why="joins tensors of mixed formats, and so writes a contiguous one", shape=shape)
    return in_suggested_format(step, tensors[0], shape)


def in_suggested_format(step: Step, tensor: Held, shape: Sequence[int] | None = None) -> Held:
    """Channels-last if the operand looks it, and else contiguous."""
    memory_format = suggested_format(tensor)
    if memory_format == CONTIGUOUS and not tensor.is_contiguous():
        return step.new(why="writes a contiguous result unless its operand is channels-last", shape=shape)
    return step.following(tensor, memory_format, shape)


def _stack(step: Step) -> Held:
    axis, shape = step.axis(extra=1), list(step.first.shape)
    if axis < len(shape):
        shape[axis] *= len(step.operands)
        if (view := joined(step, step.operands, shape).view(step.shape)) is not None:
            return view
    return joined(step, [unsqueezed(tensor, axis) for tensor in step.operands])


def _roll(step: Step) -> Held:
    tensor = step.first
    if not step.get("dims"):
        return on_contiguous(step)[0]
    for shift, axis in zip(step.get("shifts"), step.get("dims"), strict=True):
        size = tensor.shape[axis]
        start = -shift % max(size, 1)
        tensor = joined(step, [narrowed(tensor, axis, start, size - start), narrowed(tensor, axis, 0, start)])
    return tensor


def _difference(step: Step) -> Held:
    """`diff` and `glu` combine two runs of one tensor."""
    axis, shape = step.axis(default=-1), list(step.first.shape)
    shape[axis] = sum(tensor.shape[axis] for tensor in step.operands)
    whole = joined(step, step.operands, shape) if len(step.operands) > 1 else step.first
    return elementwise(step, [narrowed(whole, axis, 0, step.shape[axis])] * 2)


def _index(step: Step) -> Held:
    """The result is laid out like an elementwise one of the data, with no step along indexed axes, and the indices."""
    data, indices = step.first, {axis: index for axis, index in enumerate(step.get("indices")) if index is not None}
    if any(index.dtype in ("bool", "uint8") for index in indices.values()):
        step.doubt = "indexing by a mask is taken to give a contiguous result"
        return step.new()
    kept = [stride for axis, stride in enumerate(data.strides) if axis not in indices]
    place = min(indices) if max(indices) - min(indices) < len(indices) else 0
    picks = step.shape[place : len(step.shape) - len(kept) + place]
    strides = [(*kept[:place], *(0,) * len(picks), *kept[place:])]
    for index in indices.values():
        view = step.reshape(expanded(index, picks), (*(1,) * place, *picks, *(1,) * (len(kept) - place)), "")
        strides.append(broadcast_strides(view, step.shape))
    return step.following(data, order_by_strides(step.shape, strides))


def _embedding(step: Step) -> Held:
    indices = step.operands[1]
    step.contiguous(step.reshape(indices, [prod(indices.shape)], "flattens its indices"))
    return step.new()


def _index_select(step: Step) -> Held:
    if step.axis() == 1:
        step.contiguous(step.first, why="makes its operand contiguous to select along axis 1")
    return step.new()


def _triangle(step: Step) -> Held:
    """Each matrix may lie any way, but a batch with several axes must be packed."""
    tensor, expected = step.first, prod(step.shape[-2:])
    for size, stride in zip(tensor.shape[-3::-1], tensor.strides[-3::-1], strict=True) if len(step.shape) > 3 else ():
        if stride != expected:
            step.contiguous(tensor)
            break
        expected *= size
    return step.new()


def in_place(step: Step) -> Held:
    tensor = step.first
    if any(size > 1 and stride == 0 for size, stride in zip(tensor.shape, tensor.strides, strict=True)):
        text = 'raises "more than one element of the written-to tensor refers to a single memory location"'
        step.fault = Fault("error", text, {0: row_major(len(tensor.shape))})
    return tensor


def _as_the_library_likes(step: Step) -> list[Held]:
    step.doubt = "its strides and copies depend on the library that PyTorch was built with"
    return contiguous_results(step)


def _sort(step: Step) -> list[Held]:
    return [step.like(step.first)] * len(step.shapes)


_CONTIGUOUS_RESULTS = """arange linspace eye cumsum cumprod topk gather repeat tile repeat_interleave
    one_hot index_add index_copy randperm embedding_bag _embedding_bag"""

KERNELS: dict[str, Kernel] = {
    **dict.fromkeys(aten.ELEMENTWISE | {"native_dropout"}, _pointwise),
    **dict.fromkeys(aten.REDUCTIONS, _reduce),
    **dict.fromkeys(aten.SOFTMAXES | {"log_sigmoid", "logcumsumexp"}, on_contiguous),
    **dict.fromkeys(aten.FACTORIES | aten.LIKES, _fresh),
    **dict.fromkeys(aten.OVERWRITES | {"masked_fill"}, _overwrite),
    **dict.fromkeys(aten.SCATTERS | aten.names(_CONTIGUOUS_RESULTS), contiguous_results),
    **dict.fromkeys(aten.CATS, lambda step: joined(step, step.operands)),
    **dict.fromkeys(
        ("flip", "copy", "fill", "zero", "hardtanh", "relu6", "prelu", "_prelu_kernel"),
        lambda step: step.like(step.first),
    ),
    **dict.fromkeys(("diff", "glu"), _difference),
    **dict.fromkeys(("index", "_unsafe_index"), _index),
    **dict.fromkeys(("sort", "argsort"), _sort),
    **dict.fromkeys(("tril", "triu"), _triangle),
    **dict.fromkeys(("cdist", "_cdist_forward", "pdist", "_pdist_forward", "_weight_norm"), on_contiguous),
    **dict.fromkeys(aten.FOURIER | aten.names("lstm gru rnn_tanh rnn_relu"), _as_the_library_likes),
    "nonzero": lambda step: step.new((1, 0)),
    "index_select": _index_select,
    "stack": _stack,
    "roll": _roll,
    "embedding": _embedding,
}
