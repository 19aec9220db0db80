"""Which rule each ATen operator follows. One without a row takes the shape that the file states."""

from collections.abc import Callable
from typing import TypeAlias

from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import rows
from layoutlab.graph.call import Operand, Rule
from layoutlab.graph.rules import general, indexing, pieces, products, resampling, sequences, sources, views, windows
from layoutlab.graph.rules.elementwise import Elementwise, Expand, cast_like, triangle
from layoutlab.graph.rules.reductions import Along, AlongTrailing, ChannelNorm, Reduce, TopK
from layoutlab.graph.rules.splits import Split, Way
from layoutlab.readers.torch.spec import ABSENT, CallSpec
from layoutlab.support.modelling import UnmodelledError, ask
from layoutlab.tensor.content import Element
from layoutlab.tensor.orders import row_major

Row: TypeAlias = Callable[[CallSpec], Rule | None]
_OPEN_END = 2**63 - 1


def rule_for(call: CallSpec) -> Rule | None:
    row = _ROWS.get(call.invocation.kernel)
    return None if row is None else ask(row, call, f"A call of {call.invocation.kernel}")


def _conversion(call: CallSpec) -> Rule:
    """A change of memory format alone is a transpose that leaves the axes where they are."""
    if len(call.operands) > 1:
        return cast_like
    return views.Transpose(row_major(call.rank())) if call.operands[0].dtype == call.results[0].dtype else Elementwise()


def _transpose(call: CallSpec) -> Rule:
    rank, kernel = call.rank(), call.invocation.kernel
    if kernel == "permute" or kernel in ("t", "numpy_T") or rank < 2:
        return views.Transpose(call.integers("dims") if kernel == "permute" else None)
    axes = list(range(rank))
    if kernel in ("movedim", "moveaxis"):
        moves = {
            goal % rank: axis % rank
            for axis, goal in zip(call.integers("source"), call.integers("destination"), strict=True)
        }
        rest = (axis for axis in axes if axis not in moves.values())
        return views.Transpose(tuple(moves[goal] if goal in moves else next(rest) for goal in axes))
    names = ("axis0", "axis1") if kernel == "swapaxes" else ("dim0", "dim1")
    first, second = (-2, -1) if kernel == "mT" else map(call.integer, names)
    axes[first], axes[second] = axes[second], axes[first]
    return views.Transpose(tuple(axes))


def _squeeze(call: CallSpec) -> Rule:
    """PyTorch keeps a named axis that is not 1, and an exported graph has settled which those are."""
    shape = call.operands[0].shape or ()
    axes = [
        axis
        for axis in (call.integers("dim") if call.get("dim") is not None else range(len(shape)))
        if shape and shape[axis] == 1
    ]
    return views.Squeeze(axes) if axes else views.Transpose(row_major(len(shape)))


def _split(call: CallSpec) -> Rule:
    axis, lengths = call.integer("dim", 0), call.get("split_sizes", call.get("split_size"))
    if isinstance(lengths, tuple):
        return Split(axis, "sizes", call.numbers("split_sizes", "split_size"))
    ways: dict[str, Way] = {"split_size": "size", "chunks": "chunks", "sections": "balanced", "indices": "cuts"}
    given = next((name for name in ways if call.get(name) is not None), None)
    return pieces.Resized("split", axis) if given is None else Split(axis, ways[given], call.numbers(given))


def _narrow(call: CallSpec) -> Rule:
    start, length = call.get("start"), call.get("length")
    if isinstance(start, Operand):
        raise UnmodelledError
    end = _OPEN_END if isinstance(start, int) and start < 0 and start + length == 0 else start + length
    return pieces.Slice([start], [end], [call.integer("dim")])


def _cat(call: CallSpec) -> Rule:
    rank = len(call.results[0].shape or ())  # an empty vector may be joined to anything
    return pieces.Concat(call.integer("dim", 0), tuple(i for i in range(len(call.operands)) if call.rank(i) == rank))


def _pad(call: CallSpec) -> Rule:
    pads = call.numbers("pad", "padding")  # in pairs, from the last axis backwards
    return pieces.Pad([*pads[::2], *pads[1::2]], [-1 - index for index in range(len(pads) // 2)])


def _repeat(call: CallSpec) -> Rule | None:
    repeats = call.numbers("repeats", "dims")
    return pieces.Tile([*[1] * (call.rank() - len(repeats)), *repeats]) if len(repeats) <= call.rank() else None


def _reduction(call: CallSpec) -> Rule:
    if len(call.operands) > 1:  # `max` of two tensors
        return Elementwise()
    return Reduce(
        call.integers("dim") if call.rank() else (), bool(call.get("keepdim")), result_count=len(call.results)
    )


def _along(family: str, name: str = "dim") -> Row:
    return lambda call: Along(family, (call.integers(name) or range(call.rank())) if call.rank() else ())


def _layer_norm(call: CallSpec) -> Rule:
    return AlongTrailing("norm.layer", -len(call.numbers("normalized_shape")))


def _channel_norm(call: CallSpec) -> Rule:
    return ChannelNorm(states_statistics=False)


def _convolution(call: CallSpec) -> Rule | None:
    count, same = call.rank(1) - 2, call.get("padding") == "same"
    pads = () if isinstance(call.get("padding"), str) else call.integers("padding", count) * 2
    window = windows.Window((), call.integers("stride", count), call.integers("dilation", count), pads, same)
    groups, bias = call.integer("groups", 1), call.slot("bias")
    if call.rank() != call.rank(1):
        return None
    if call.get("transposed") or "transpose" in call.invocation.kernel:
        return windows.TransposedConvolution(window, groups, call.integers("output_padding", count), bias=bias)
    return windows.Convolution(window, groups, bias=bias)


def _spatial_count(call: CallSpec) -> int:
    count = next(int(letter) for letter in call.invocation.kernel if letter.isdigit())
    if call.rank() != count + 2:  # it has no batch axis
        raise UnmodelledError
    return count


def _pool(call: CallSpec) -> Rule:
    count = _spatial_count(call)
    kernel, pads = call.integers("kernel_size", count), call.integers("padding", count) * 2
    strides, dilations = call.integers("stride", count) or kernel, call.integers("dilation", count)
    return windows.Pool(windows.Window(kernel, strides, dilations, pads, round_up=bool(call.get("ceil_mode"))))


def _adaptive_pool(call: CallSpec) -> Rule:
    sizes = call.numbers("output_size")
    return windows.AdaptivePool(sizes * (_spatial_count(call) // len(sizes)))


def _upsample(call: CallSpec) -> Rule:
    axes = tuple(range(2, _spatial_count(call) + 2))
    mode = next((mode for mode in ("nearest", "cubic") if mode in call.invocation.kernel), "linear")
    scales: list[Element] = [None] * len(axes)  # PyTorch scales in float64, so leave all but whole factors to the file
    if all(isinstance(scale, float) and scale.is_integer() for scale in call.numbers("scale_factors")):
        scales = call.numbers("scale_factors") or scales
    return resampling.Resize(scales, call.numbers("output_size"), axes, mode)


def _range(call: CallSpec) -> Rule:
    return sources.Steps(
        [(call.numbers(name) or [default])[0] for name, default in (("start", 0), ("end", None), ("step", 1))]
    )


def _rearranged(family: str) -> Row:
    return lambda call: general.Rearranged(family, tuple(len(result.shape or ()) for result in call.results))


def _index(call: CallSpec) -> Rule:
    return indexing.Index(tuple(each.index if isinstance(each, Operand) else None for each in call.get("indices")))


_ROWS: dict[str, Row] = {
    **rows(
        aten.ELEMENTWISE | aten.DROPOUTS,
        lambda call: Elementwise() if len(call.results) == 1 and call.operands else None,
    ),
    "where": lambda call: Elementwise() if call.get("self") is not None else None,
    **rows("masked_fill copy fill zero log_sigmoid _prelu_kernel", lambda call: Elementwise()),
    "native_dropout": lambda call: Elementwise(None, (None, None)),
    "prelu": lambda call: Elementwise(data=(0,)),
    **rows("tril triu", lambda call: triangle),
    **rows(aten.ALIASES | {"lift_fresh_copy"}, lambda call: views.identity),
    **rows(aten.CONVERSIONS, _conversion),
    # Views
    **rows(aten.TRANSPOSES, _transpose),
    **rows(
        "view _unsafe_view reshape _reshape_alias et_view",
        lambda call: views.Reshape(call.numbers("size", "shape"), True) if call.get("dtype") is None else None,
    ),
    **rows("view_as reshape_as", lambda call: views.reshape_like),
    **rows("flatten ravel", lambda call: views.Regroup(call.integer("start_dim", 0), call.integer("end_dim", -1))),
    "unflatten": lambda call: views.Regroup(call.integer("dim"), call.integer("dim"), call.numbers("sizes")),
    "squeeze": _squeeze,
    "unsqueeze": lambda call: views.Unsqueeze([call.integer("dim")]),
    **rows("expand broadcast_to", lambda call: Expand([1 if size == -1 else size for size in call.numbers("size")])),
    "expand_as": lambda call: Elementwise(),
    # Pieces
    "slice": lambda call: pieces.Slice(
        call.numbers("start") or [0],
        call.numbers("end") or [_OPEN_END],
        [call.integer("dim", 0)],
        call.numbers("step") or [1],
    ),
    "narrow": _narrow,
    **rows("select unbind", lambda call: pieces.Select(call.integer("dim", 0))),
    **rows(aten.SPLITS, _split),
    **rows(aten.CATS, _cat),
    "stack": lambda call: pieces.Stack(call.integer("dim", 0)),
    **rows(aten.PADS, _pad),
    **rows("repeat tile", _repeat),
    **rows("roll flip", _along("shift", "dims")),
    **rows("diff glu", lambda call: pieces.Resized("slice", call.integer("dim", -1))),
    "repeat_interleave": lambda call: pieces.Resized("tile", call.integer("dim")),
    # Along axes
    **rows(aten.REDUCTIONS, _reduction),
    **rows(aten.SOFTMAXES, _along("softmax")),
    **rows("cumsum cumprod logcumsumexp", _along("scan")),
    "topk": lambda call: TopK(call.numbers("k"), call.integer("dim", -1)),
    **rows("sort argsort", lambda call: pieces.Resized("sort", call.integer("dim", -1))),
    **rows("layer_norm native_layer_norm rms_norm", _layer_norm),
    **rows(aten.BATCH_NORMS | aten.names("group_norm native_group_norm instance_norm"), _channel_norm),
    # Windows and resampling
    **rows(aten.CONVOLUTIONS, _convolution),
    **rows(aten.POOLS, _pool),
    **rows(aten.ADAPTIVE_POOLS, _adaptive_pool),
    **rows(aten.UPSAMPLES, _upsample),
    "pixel_shuffle": lambda call: resampling.DepthToSpace(call.integer("upscale_factor")) if call.rank() == 4 else None,
    "pixel_unshuffle": lambda call: (
        resampling.DepthToSpace(call.integer("downscale_factor"), True) if call.rank() == 4 else None
    ),
    **rows("grid_sampler grid_sampler_2d grid_sampler_3d", lambda call: resampling.grid_sample),
    # Products
    **rows("matmul bmm dot mv", lambda call: products.MatMul()),
    "linear": lambda call: products.MatMul(transpose_right=True, bias=call.slot("bias")),
    "mm": lambda call: products.Gemm(bias=ABSENT),
    "addmm": lambda call: products.Gemm(left=1, right=2, bias=0),
    "baddbmm": lambda call: products.MatMul(1, 2, bias=0),
    "einsum": lambda call: products.Einsum(call.get("equation")),
    "outer": lambda call: products.Einsum("i,j->ij"),
    **rows(
        "scaled_dot_product_attention _scaled_dot_product_flash_attention_for_cpu",
        lambda call: sequences.dot_product_attention,
    ),
    # Indexing
    "embedding": lambda call: indexing.Gather(0),
    "index_select": lambda call: indexing.Gather(call.integer("dim")) if call.rank(1) == 1 else None,
    "gather": lambda call: indexing.GatherElements(call.integer("dim")),
    **rows("index _unsafe_index", _index),
    **rows(aten.SCATTERS | aten.OVERWRITES, lambda call: indexing.overwritten),
    **rows(
        "as_strided diagonal unfold im2col col2im nonzero one_hot embedding_bag _embedding_bag",
        _rearranged("gather.nd"),
    ),
    **rows("cdist _cdist_forward pdist _pdist_forward", _rearranged("gather.nd")),
    **rows(aten.FOURIER, _rearranged("fourier")),
    **rows("lstm gru rnn_tanh rnn_relu", _rearranged("recurrent")),
    "_weight_norm": lambda call: Elementwise(),
    "channel_shuffle": lambda call: Along("shift", (1,)),
    # Sources
    "randperm": lambda call: sources.Fill(call.numbers("n"), None, is_random=True),
    **rows(
        aten.FACTORIES,
        lambda call: sources.Fill(call.numbers("size"), None, is_random="rand" in call.invocation.kernel),
    ),
    **rows(
        aten.LIKES, lambda call: Elementwise(is_random=True) if "rand" in call.invocation.kernel else sources.fill_like
    ),
    "arange": _range,
    "linspace": lambda call: sources.Fill(call.numbers("steps"), None),
    "eye": lambda call: sources.Fill([*call.numbers("n"), *call.numbers("m", "n")], None),
}
