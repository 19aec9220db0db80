"""Which rule each of ONNX Runtime's own operators follows: those that its optimiser, quantiser and tools write."""

from layoutlab.graph.call import FIRST, Operand, Rule
from layoutlab.graph.rules import (
    fused,
    fused_attention,
    indexing,
    patches,
    pieces,
    products,
    resampling,
    views,
    windows,
)
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.general import Labelled
from layoutlab.graph.rules.image_layouts import ChannelsLast, Reorder
from layoutlab.graph.rules.reductions import Along, AlongTrailing, Reduce
from layoutlab.readers.onnx.spec import NodeSpec
from layoutlab.readers.onnx.standard_operators import STANDARD, Row, always, each, window_of


def _as_standard(names: str) -> dict[str, Row]:
    return {name: STANDARD[name] for name in names.split()}


def _channels_last(row: Row, operands: int = 1) -> Row:
    def turned(node: NodeSpec) -> Rule | None:
        rule = row(node)
        return None if rule is None else ChannelsLast(rule, operands)

    return turned


def _in_stated_layout(row: Row) -> Row:
    return lambda node: (_channels_last(row) if node.flag("channels_last") else row)(node)


def _fused_convolution(node: NodeSpec) -> Rule:
    return fused.PlusAddend(windows.Convolution(window_of(node), node.integer("group", 1)), 3)


def _fused_matmul(node: NodeSpec) -> Rule:
    swaps_last = node.flag("transA"), node.flag("transB")
    return fused.TransposingMatMul(swaps_last, (node.flag("transBatchA"), node.flag("transBatchB")))


def _quantized_softmax(node: NodeSpec) -> Rule:
    axis = node.integer("axis", -1)  # whichever opset's Softmax it stands for
    return AlongTrailing("softmax.flat", axis) if node.integer("opset") < 13 else Along("softmax", (axis,))


def _projecting_attention(past: int | None, dtype: Operand = FIRST) -> Row:
    return lambda node: fused_attention.ProjectingAttention(
        node.integer("num_heads"),
        node.integers("qkv_hidden_sizes"),
        past,
        node.flag("past_present_share_buffer"),
        dtype,
    )


def _grouped_attention(total: int) -> Row:
    return lambda node: fused_attention.GroupedQueryAttention(
        node.integer("num_heads"), node.integer("kv_num_heads"), total, node.flag("sliding_window_cache")
    )


def _linear_attention(node: NodeSpec) -> Rule | None:
    heads, key_heads = node.integer("q_num_heads"), node.integer("kv_num_heads")
    if node.flag("state_window"):
        return None
    return fused_attention.LinearAttention(heads, key_heads, max(heads, key_heads))


def _causal_convolution(node: NodeSpec) -> Rule | None:
    extensions = "channels_last state_channels_last state_window state_length state_update_capacity input_channels"
    is_plain = node.integer("ndim", 1) == 1 and not any(map(node.flag, extensions.split()))
    return STANDARD["CausalConvWithState"](node) if is_plain else None


def _transposed_convolution(node: NodeSpec, weight: int, bias: int, dtype: Operand) -> windows.TransposedConvolution:
    extents = node.integers("output_padding"), node.integers("output_shape")
    return windows.TransposedConvolution(window_of(node), node.integer("group", 1), *extents, weight, bias, dtype)


_DEFAULT_DOMAIN: dict[str, Row] = {
    **each("Affine ParametricSoftplus Scale ScaledTanh", always(Elementwise(data=(0,)))),
    **each("MemcpyFromHost MemcpyToHost", always(views.identity)),
    "SimplifiedLayerNormalization": STANDARD["LayerNormalization"],
    "ImageScaler": STANDARD["LRN"],
    "DynamicSlice": always(pieces.Slice(Operand(1), Operand(2), Operand(3))),
    "Crop": lambda node: patches.CropBorder(node.integers("border"), node.integers("scale")),
}

_MICROSOFT: dict[str, Row] = {
    **_as_standard("QuantizeLinear DequantizeLinear GatherND GridSample Range Trilu"),
    # Elementwise
    **each("Gelu BiasGelu FastGelu QuickGelu BiasAdd ComplexMul ComplexMulConj", always(Elementwise())),
    **each("QLinearAdd QLinearMul", always(Elementwise(data=(0, 3)))),
    **each("QLinearSigmoid QLinearLeakyRelu ScaledSiLU", always(Elementwise(data=(0,)))),
    "QLinearWhere": always(Elementwise(None, (Operand(1),), data=(0, 1, 4))),
    "MulInteger": always(Elementwise(None, ("int32",), data=(0, 2))),
    "MurmurHash3": lambda node: Elementwise(None, ("uint32" if node.flag("positive", True) else "int32",)),
    "BiasDropout": lambda node: Elementwise(None, (FIRST, "bool"), data=(0, 1, 2) if node.has(2) else (0, 1)),
    "BiasSplitGelu": always(fused.gated_halves),
    "SwiGLU": lambda node: Elementwise() if node.has(1) else fused.gated_halves,
    # Norms, and others that work along the last axis
    **each("SkipLayerNormalization SkipSimplifiedLayerNormalization", always(fused.skip_norm)),
    "EmbedLayerNormalization": always(fused.EmbeddingNorm(Operand(2))),
    "QEmbedLayerNormalization": always(fused.EmbeddingNorm("float32")),
    **each("GroupNorm SkipGroupNorm", lambda node: fused.GroupNorm(node.flag("channels_last", True))),
    **each("GatedRMSNorm GatedAdd", always(fused.LikeOperands("norm.layer"))),
    **each("BranchwiseRMSNorm BiasSoftmax Inverse MoE QMoE", always(fused.LikeOperands("library"))),
    "LinearAttentionGate": always(fused.LikeOperands("library", (0, 0))),
    "NGramRepeatBlock": always(fused.LikeOperands("library", (1,))),
    "QLinearSoftmax": _quantized_softmax,
    "QLinearReduceMean": lambda node: Reduce(node.integers("axes"), node.flag("keepdims", True)),
    # Attention and recurrence
    **each("Attention DecoderMaskedSelfAttention", _projecting_attention(past=4)),
    "QAttention": _projecting_attention(past=8, dtype=Operand(2)),
    "PackedAttention": _projecting_attention(past=None),
    "MultiHeadAttention": lambda node: fused_attention.MultiHeadAttention(node.integer("num_heads"), 6, node.has(8)),
    "DecoderMaskedMultiHeadAttention": lambda node: fused_attention.MultiHeadAttention(
        node.integer("num_heads"), 5, node.flag("past_present_share_buffer")
    ),
    "PackedMultiHeadAttention": always(fused_attention.unpadded_attention),
    "GroupQueryAttention": _grouped_attention(total=6),
    "SparseAttention": _grouped_attention(total=7),
    "LinearAttention": _linear_attention,
    "LongformerAttention": always(fused.LikeOperands("attention")),
    "RelativePositionBias": always(fused_attention.position_bias),
    **each("RotaryEmbedding MRotaryEmbedding", always(fused.LikeOperands("rotary"))),
    "GemmaRotaryEmbedding": always(fused.LikeOperands("rotary", (1, 3))),
    "DynamicQuantizeLSTM": lambda node: fused.QuantizedRecurrent(node.integer("hidden_size")),
    # Products
    **each("FusedMatMul FusedMatMulActivation TransposeMatMul", _fused_matmul),
    **each("DynamicQuantizeMatMul GemmFastGelu", always(products.MatMul())),
    "MatMulIntegerToFloat": always(products.MatMul(dtype=Operand(2))),
    "MatMulInteger16": always(products.MatMul(dtype="int32")),
    **each("MatMulNBits MatMulBnb4", lambda node: products.PackedLinear(node.integer("K"), node.integer("N"))),
    "MatMulNBitsMlp": lambda node: fused.Projections((node.integer("N"),)),
    "MatMulNBitsQkv": lambda node: fused.Projections((node.integer("Nq"), node.integer("Nkv"), node.integer("Nkv"))),
    "FusedGemm": STANDARD["Gemm"],
    "QGemm": lambda node: products.Gemm(
        node.flag("transA"), node.flag("transB"), 3, 6, Operand(8) if node.has(8) else "float32"
    ),
    "CDist": always(Labelled("library", (("m", "k"), ("n", "k")), (("m", "n"),))),
    # Images
    "FusedConv": _fused_convolution,
    "NhwcFusedConv": lambda node: fused.PlusAddend(
        ChannelsLast(windows.Convolution(window_of(node), node.integer("group", 1))), 3
    ),
    "NhwcConv": _channels_last(STANDARD["Conv"], operands=2),
    "QLinearConv": _in_stated_layout(STANDARD["QLinearConv"]),
    "ConvTransposeWithDynamicPads": lambda node: patches.TransposedWithPads(_transposed_convolution(node, 1, 3, FIRST)),
    "CausalConvWithState": _causal_convolution,
    "NhwcMaxPool": _channels_last(STANDARD["MaxPool"]),
    "MaxpoolWithMask": STANDARD["MaxPool"],
    "QLinearAveragePool": _in_stated_layout(STANDARD["AveragePool"]),
    "QLinearGlobalAveragePool": _in_stated_layout(STANDARD["GlobalAveragePool"]),
    "CropAndResize": always(patches.crop_and_resize),
    # Pieces and indexing
    "QLinearConcat": lambda node: pieces.Concat(node.integer("axis"), tuple(range(2, len(node.operands), 3))),
    "Pad": always(pieces.Pad(Operand(1))),
    "ExpandDims": always(views.Unsqueeze(Operand(1))),
    "UnfoldTensor": lambda node: patches.Unfold(node.integer("dim", -1), node.integer("size"), node.integer("step", 1)),
    "TorchEmbedding": always(indexing.Gather(0)),
    "GatherBlockQuantized": lambda node: fused.QuantizedGather(node.integer("gather_axis", 0), node.integer("bits", 4)),
}

_BLOCKED: dict[str, Row] = {
    **_as_standard("AveragePool GlobalAveragePool GlobalMaxPool MaxPool"),
    "Conv": _fused_convolution,
    "Upsample": lambda node: resampling.Resize(node.integers("scales"), mode=node.text("mode", "nearest")),
    "ReorderInput": lambda node: Reorder(True, node.flag("channels_last"), node.padded_channels),
    "ReorderOutput": lambda node: Reorder(False, node.flag("channels_last"), node.integer("channels")),
}

_IMAGE_OPS = """AveragePool BatchNormalization Conv ConvTranspose DepthToSpace GlobalAveragePool GlobalLpPool
    GlobalMaxPool GridSample InstanceNormalization LRN LpPool MaxPool QLinearConv SpaceToDepth"""
_CHANNELS_LAST: dict[str, Row] = {
    **{name: _channels_last(row) for name, row in _as_standard(_IMAGE_OPS).items()},
    "QLinearAveragePool": _channels_last(STANDARD["AveragePool"]),
    "QLinearConvTranspose": _channels_last(lambda node: _transposed_convolution(node, 3, 8, Operand(7))),
    "MaxUnpool": lambda node: None if node.has(2) else _channels_last(STANDARD["MaxUnpool"], operands=2)(node),
    "Resize": STANDARD["Resize"],  # its scales are in the new order too
}

BLOCKED_DOMAIN = "com.microsoft.nchwc"
RUNTIME_DOMAINS = {
    "": _DEFAULT_DOMAIN,
    "com.microsoft": _MICROSOFT,
    BLOCKED_DOMAIN: _BLOCKED,
    "com.ms.internal.nhwc": _CHANNELS_LAST,
}
