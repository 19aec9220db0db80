"""Which rule each of ONNX's own operators follows."""

from collections.abc import Callable
from typing import TypeAlias

from onnx import AttributeProto

from layoutlab.graph.call import FIRST, Operand, Rule
from layoutlab.graph.rules import (
    control,
    fused_attention,
    indexing,
    patches,
    pieces,
    products,
    resampling,
    sequences,
    signals,
    sources,
    tensor_lists,
    views,
    windows,
)
from layoutlab.graph.rules.elementwise import (
    Clip,
    Elementwise,
    Expand,
    Quantize,
    QuantizeDynamically,
    cast_like,
    triangle,
)
from layoutlab.graph.rules.reductions import Along, AlongTrailing, ChannelNorm, Reduce, TopK
from layoutlab.graph.rules.splits import Split
from layoutlab.readers.onnx.spec import NodeSpec
from layoutlab.readers.onnx.types import read_constant
from layoutlab.support.errors import ModelError
from layoutlab.tensor.content import make_content, small_shape
from layoutlab.tensor.types import TensorType

Row: TypeAlias = Callable[[NodeSpec], Rule | None]

_PLAIN = """Acos Acosh Asin Asinh Atan Atanh BitShift BitwiseAnd BitwiseNot BitwiseOr BitwiseXor Celu Cos Cosh Elu Erf
    Exp Expm1 GeGLU Gelu HardSigmoid HardSwish LeakyRelu Log Log1p Mean Mish PRelu Selu Shrink Sigmoid Sin Sinh
    Softplus Softsign SwiGLU Swish Tan Tanh ThresholdedRelu"""
_ARITHMETIC = {
    "Abs": "absolute",
    "Add": "add",
    "Ceil": "ceil",
    "Div": "divide",
    "Floor": "floor",
    "Max": "maximum",
    "Min": "minimum",
    "Mul": "multiply",
    "Neg": "negate",
    "Pow": "power",
    "Reciprocal": "reciprocal",
    "Relu": "relu",
    "Round": "round",
    "Sign": "sign",
    "Sqrt": "sqrt",
    "Sub": "subtract",
    "Sum": "add",
}
_PREDICATES = {
    "And": "and",
    "Equal": "equal",
    "Greater": "greater",
    "GreaterOrEqual": "greater_equal",
    "IsInf": None,
    "IsNaN": None,
    "Less": "less",
    "LessOrEqual": "less_equal",
    "Not": "not",
    "Or": "or",
    "Xor": "xor",
}
_REDUCTIONS = {
    "ReduceL1": None,
    "ReduceL2": None,
    "ReduceLogSum": None,
    "ReduceLogSumExp": None,
    "ReduceMax": "maximum",
    "ReduceMean": None,
    "ReduceMin": "minimum",
    "ReduceProd": "multiply",
    "ReduceSum": "add",
    "ReduceSumSquare": None,
}


def always(rule: Rule) -> Row:
    return lambda node: rule


def each(names: str, row: Row) -> dict[str, Row]:
    return dict.fromkeys(names.split(), row)


def _constant(node: NodeSpec) -> Rule:
    for attribute in node.attributes.values():
        match attribute.type:
            case AttributeProto.TENSOR:
                return sources.Constant(read_constant(attribute.t, node.folder))
            case AttributeProto.SPARSE_TENSOR:
                return sources.Constant(read_constant(attribute.sparse_tensor, node.folder))
            case AttributeProto.INT:
                return sources.Constant(TensorType((), "int64", make_content(attribute.i)))
            case AttributeProto.FLOAT:
                return sources.Constant(TensorType((), "float32", make_content(attribute.f)))
            case AttributeProto.INTS | AttributeProto.FLOATS:
                values = [*attribute.ints, *attribute.floats]
                content = None if small_shape([len(values)]) is None else make_content(values)
                dtype = "int64" if attribute.type == AttributeProto.INTS else "float32"
                return sources.Constant(TensorType((len(values),), dtype, content))
            case AttributeProto.STRING:
                return sources.Constant(TensorType((), "object"))
            case AttributeProto.STRINGS:
                return sources.Constant(TensorType((len(attribute.strings),), "object"))
    raise ModelError("it has no value")


def _constant_of_shape(node: NodeSpec) -> Rule:
    if "value" not in node.attributes:
        return sources.Fill(FIRST, "float32", 0.0)
    value = read_constant(node.attributes["value"].t, node.folder)
    return sources.Fill(FIRST, value.dtype, None if value.content is None else next(value.content.flat, None))


def _reduction(operation: str | None) -> Row:
    return lambda node: Reduce(
        node.parameter("axes", 1), node.flag("keepdims", True), node.flag("noop_with_empty_axes"), operation=operation
    )


def _softmax(node: NodeSpec) -> Rule:
    if node.opset < 13:  # the operand is flattened to a matrix at the axis
        return AlongTrailing("softmax.flat", node.integer("axis", 1))
    return Along("softmax", (node.integer("axis", -1),))


def _hardmax(node: NodeSpec) -> Rule:
    return AlongTrailing("softmax.first", node.integer("axis", 1)) if node.opset < 13 else _softmax(node)


def _layer_norm(node: NodeSpec) -> Rule:
    return AlongTrailing("norm.layer", node.integer("axis", -1), statistics=node.dtype("stash_type") or "float32")


def window_of(node: NodeSpec, *, may_overhang: bool = False) -> windows.Window:
    padding = node.text("auto_pad", "NOTSET")
    return windows.Window(
        kernel=node.integers("kernel_shape"),
        strides=node.integers("strides"),
        dilations=node.integers("dilations"),
        pads=() if padding == "VALID" else node.integers("pads"),
        same=padding.startswith("SAME"),
        round_up=node.flag("ceil_mode"),
        may_overhang=may_overhang,
    )


def _resize(node: NodeSpec) -> Rule:
    mode = node.text("mode", "nearest")
    if node.opset < 11:
        return resampling.Resize(node.parameter("scales", 1), mode=mode)
    fit = node.text("keep_aspect_ratio_policy", "stretch")
    return resampling.Resize(Operand(2), Operand(3), node.integers("axes") or None, mode, fit)


def _quantize(node: NodeSpec) -> Rule:
    dtype = node.dtype("output_dtype") or (Operand(2) if node.has(2) else "uint8")
    return Quantize(node.integer("axis", 1), dtype, node.flag("block_size"))


def _region_pool(node: NodeSpec) -> Rule:
    height, width = node.integers("pooled_shape")
    return resampling.RegionPool(height, width)


def _fourier(node: NodeSpec) -> Rule:
    axis = Operand(2) if node.opset >= 20 else (node.integer("axis", 1),)
    return signals.Fourier(axis, node.flag("onesided"), node.flag("inverse"))


def _linear_attention(node: NodeSpec) -> Rule:
    heads, value_heads = node.integer("q_num_heads"), node.integer("v_num_heads", 0)
    return fused_attention.LinearAttention(heads, value_heads or node.integer("kv_num_heads"), value_heads or heads)


def _scan(node: NodeSpec) -> Rule:
    inputs, outputs = node.integers("scan_input_axes"), node.integers("scan_output_axes")
    return control.Scan(node.integer("num_scan_inputs"), inputs, outputs)


STANDARD: dict[str, Row] = {
    **each(_PLAIN, always(Elementwise())),
    **{name: always(Elementwise(operation)) for name, operation in _ARITHMETIC.items()},
    **{name: always(Elementwise(operation, ("bool",))) for name, operation in _PREDICATES.items()},
    "Mod": lambda node: Elementwise("remainder" if node.flag("fmod") else "modulo"),
    "Where": always(Elementwise("where", (Operand(1),))),
    "Cast": lambda node: Elementwise("identity", (node.dtype("to"),)),
    "BitCast": lambda node: Elementwise(None, (node.dtype("to"),)),
    "CastLike": always(cast_like),
    "Clip": lambda node: Clip(node.parameter("min", 1), node.parameter("max", 2)),
    "Dropout": lambda node: Elementwise(None, (FIRST, "bool" if node.opset >= 10 else FIRST), data=(0,)),
    "Identity": always(views.identity),
    "Trilu": always(triangle),
    # Quantisation
    "QuantizeLinear": _quantize,
    "DequantizeLinear": lambda node: Quantize(
        node.integer("axis", 1), node.dtype("output_dtype") or Operand(1), node.flag("block_size")
    ),
    "DynamicQuantizeLinear": always(QuantizeDynamically("uint8")),
    # Sources
    "Constant": _constant,
    "ConstantOfShape": _constant_of_shape,
    "Range": always(sources.arange),
    "Shape": lambda node: sources.ShapeOf(
        node.integer("start", 0), node.integer("end") if "end" in node.attributes else None
    ),
    "Size": always(sources.size_of),
    **each(
        "RandomNormal RandomUniform",
        lambda node: sources.Fill(node.integers("shape"), node.dtype("dtype") or "float32", is_random=True),
    ),
    **each(
        "Bernoulli RandomNormalLike RandomUniformLike",
        lambda node: Elementwise(None, (node.dtype("dtype") or FIRST,), is_random=True),
    ),
    # Views
    "Transpose": lambda node: views.Transpose(node.integers("perm") or None),
    "Reshape": lambda node: views.Reshape(Operand(1), node.flag("allowzero")),
    "Flatten": lambda node: views.Flatten(node.integer("axis", 1)),
    "Squeeze": lambda node: views.Squeeze(node.parameter("axes", 1)),
    "Unsqueeze": lambda node: views.Unsqueeze(node.parameter("axes", 1)),
    # Pieces
    "Concat": lambda node: pieces.Concat(node.integer("axis")),
    "Split": lambda node: Split(
        node.integer("axis", 0), "sizes", node.parameter("split", 1), "rounded_up" if node.opset >= 18 else "equal"
    ),
    "Slice": lambda node: pieces.Slice(
        node.parameter("starts", 1), node.parameter("ends", 2), node.parameter("axes", 3), Operand(4)
    ),
    "Pad": lambda node: pieces.Pad(node.parameter("pads", 1), Operand(3)),
    "Tile": always(pieces.Tile(Operand(1))),
    "Expand": always(Expand(Operand(1))),
    # Along axes
    **{name: _reduction(operation) for name, operation in _REDUCTIONS.items()},
    **each(
        "ArgMax ArgMin", lambda node: Reduce((node.integer("axis", 0),), node.flag("keepdims", True), dtype="int64")
    ),
    **each("Softmax LogSoftmax", _softmax),
    "Hardmax": _hardmax,
    **each("CumSum CumProd", always(Along("scan", Operand(1)))),
    "TopK": lambda node: TopK(node.parameter("k", 1), node.integer("axis", -1)),
    "LayerNormalization": _layer_norm,
    "RMSNormalization": lambda node: AlongTrailing("norm.layer", node.integer("axis", -1), Operand(1)),
    "LpNormalization": lambda node: Along("norm.axes", (node.integer("axis", -1),)),
    "MeanVarianceNormalization": lambda node: Along("norm.axes", node.integers("axes") or (0, 2, 3)),
    **each("BatchNormalization InstanceNormalization", always(ChannelNorm())),
    **each("GroupNormalization LRN", always(ChannelNorm(per_channel=False))),
    # Windows and resampling
    "Conv": lambda node: windows.Convolution(window_of(node), node.integer("group", 1)),
    "ConvInteger": lambda node: windows.Convolution(window_of(node), node.integer("group", 1), bias=4, dtype="int32"),
    "QLinearConv": lambda node: windows.Convolution(window_of(node), node.integer("group", 1), 3, 8, Operand(7)),
    "ConvTranspose": lambda node: windows.TransposedConvolution(
        window_of(node), node.integer("group", 1), node.integers("output_padding"), node.integers("output_shape")
    ),
    **each("AveragePool LpPool MaxPool", lambda node: windows.Pool(window_of(node, may_overhang=True))),
    **each("GlobalAveragePool GlobalLpPool GlobalMaxPool", always(windows.Pool())),
    **each("Resize Upsample", _resize),
    "DepthToSpace": lambda node: resampling.DepthToSpace(node.integer("blocksize")),
    "SpaceToDepth": lambda node: resampling.DepthToSpace(node.integer("blocksize"), inverse=True),
    "GridSample": always(resampling.grid_sample),
    "RoiAlign": lambda node: resampling.RegionPool(node.integer("output_height", 1), node.integer("output_width", 1)),
    "MaxRoiPool": _region_pool,
    "MaxUnpool": lambda node: patches.Unpool(window_of(node)),
    "DeformConv": lambda node: patches.DeformedConvolution(window_of(node), node.integer("group", 1)),
    "CausalConvWithState": lambda node: patches.CausalConvolution(node.integer("dilation", 1)),
    "Col2Im": always(patches.columns_to_image),
    "AffineGrid": always(patches.affine_grid),
    "CenterCropPad": lambda node: patches.CentreCrop(node.integers("axes")),
    # Products, attention and signals
    "MatMul": always(products.MatMul()),
    "MatMulInteger": always(products.MatMul(dtype="int32")),
    "QLinearMatMul": always(products.MatMul(0, 3, Operand(7))),
    "Gemm": lambda node: products.Gemm(node.flag("transA"), node.flag("transB")),
    "Einsum": lambda node: products.Einsum(node.text("equation")),
    "Attention": lambda node: sequences.Attention(node.integer("q_num_heads", 0), node.integer("kv_num_heads", 0)),
    "LinearAttention": _linear_attention,
    "RotaryEmbedding": always(sequences.rotary_embedding),
    **each("RNN GRU LSTM", lambda node: sequences.Recurrent(node.flag("layout"))),
    "ReverseSequence": lambda node: Along("reverse", (node.integer("time_axis", 0),)),
    "STFT": lambda node: sequences.Spectrogram(node.flag("onesided", True)),
    "DFT": _fourier,
    **each(
        "BlackmanWindow HammingWindow HannWindow",
        lambda node: signals.WindowFunction(node.dtype("output_datatype") or "float32"),
    ),
    "MelWeightMatrix": lambda node: signals.MelWeights(node.dtype("output_datatype") or "float32"),
    # Indexing
    "TensorScatter": always(indexing.overwritten),
    "Gather": lambda node: indexing.Gather(node.integer("axis", 0)),
    "GatherElements": lambda node: indexing.GatherElements(node.integer("axis", 0)),
    "GatherND": lambda node: indexing.GatherND(node.integer("batch_dims", 0)),
    **each("Scatter ScatterElements", lambda node: indexing.ScatterElements(node.integer("axis", 0))),
    "ScatterND": always(indexing.scatter_nd),
    "OneHot": lambda node: indexing.OneHot(node.integer("axis", -1)),
    "NonZero": always(indexing.nonzero),
    "NonMaxSuppression": always(indexing.non_max_suppression),
    # Sequences of tensors
    "SequenceEmpty": always(tensor_lists.empty),
    "SequenceConstruct": always(tensor_lists.construct),
    "SequenceInsert": always(tensor_lists.insert),
    "SequenceErase": always(tensor_lists.erase),
    "SequenceAt": always(tensor_lists.item),
    "SequenceLength": always(tensor_lists.length),
    "SequenceMap": always(tensor_lists.map_over),
    "SplitToSequence": lambda node: tensor_lists.SplitToList(node.integer("axis", 0), node.flag("keepdims", True)),
    "ConcatFromSequence": lambda node: tensor_lists.JoinList(node.integer("axis"), node.flag("new_axis")),
    # Control flow
    "If": always(control.Branch()),
    "Loop": always(control.loop),
    "Scan": _scan,
}
