"""The delegates other than XNNPACK, from their sources in ExecuTorch's package. docs/delegates.md has their checks."""

from layoutlab.backends.delegates.backend import backend_for
from layoutlab.backends.delegates.kernels import Delegate, DelegateOp, Wants
from layoutlab.backends.delegates.lowering import Toolchain
from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import names, rows

_NHWC, _LOGICAL, _EITHER = DelegateOp(Wants.NHWC), DelegateOp(Wants.LOGICAL), DelegateOp(Wants.EITHER)
_REAL = "layoutlab.backends.delegates.real"
_MODELLED = "This is a rough model of the delegate's passes. `measure` counts the copies in its real lowering."

_POINTWISE = names(
    """abs add clamp clamp_min clamp_max clip cos div eq exp ge gelu gt hardsigmoid hardswish hardtanh le leaky_relu
    logical_not lt minimum mul ne neg pow relu relu6 round rsqrt sigmoid silu sin sqrt square sub tanh where"""
)
_MORE_POINTWISE = names("ceil elu floor log reciprocal sign")
_QUANTISERS = names("quantized_decomposed.quantize_per_tensor quantized_decomposed.dequantize_per_tensor")
_FOLLOWING = (
    _POINTWISE.union(aten.SYNONYMS) | _QUANTISERS | aten.TRANSPOSES | aten.DROPOUTS | aten.CONVERSIONS | aten.CATS
)
_FOLLOWING |= names("pad constant_pad_nd slice narrow")
_BY_POSITION = aten.RESHAPES | aten.SPLITS | aten.SOFTMAXES
_BY_POSITION |= names(
    """squeeze unsqueeze select unbind expand expand_as stack linear matmul mm addmm bmm layer_norm mean embedding
    index_select adaptive_avg_pool2d scaled_dot_product_attention"""
)
_WINDOWS = aten.CONVOLUTIONS | names("avg_pool2d max_pool2d")
_RESIZES = names("upsample_bilinear2d upsample_nearest2d")
_REDUCTIONS = names("sum amax amin argmax argmin")
_SHARED = {**rows(_FOLLOWING, _EITHER), **rows(_BY_POSITION, _LOGICAL)}

_ARM = Delegate(
    "arm-tosa",
    "Arm TOSA",
    {
        **_SHARED,
        **rows(_MORE_POINTWISE | aten.BATCH_NORMS | names("erf maximum"), _EITHER),
        **rows(_REDUCTIONS | names("group_norm var cumsum"), _LOGICAL),
        **rows(_WINDOWS | _RESIZES, _NHWC),
    },
    Toolchain(
        "Arm TOSA",
        f"{_REAL}.arm",
        {"tosa_serializer": "Install it, in an environment of its own, with `pip install tosa-tools ethos-u-vela`."},
        for_measuring=("estimate",),
    ),
    _MODELLED,
    cancels_permutes=True,
)
# Its counterpart of NHWC is a texture with four channels in each texel, and a conversion is a repacking.
_VULKAN = Delegate(
    "vulkan",
    "Vulkan",
    {
        **_SHARED,
        **rows(_REDUCTIONS | names("layer_norm mean adaptive_avg_pool2d"), _EITHER),
        **rows(_WINDOWS | _RESIZES | aten.BATCH_NORMS | names("group_norm grid_sampler flip index_select"), _NHWC),
    },
    Toolchain("Vulkan", f"{_REAL}.vulkan"),
    _MODELLED,
    converts_at_edges=False,
)
_CORE_ML = Delegate(
    "coreml",
    "Core ML",
    {
        **_SHARED,
        **rows(_MORE_POINTWISE | names("erf maximum"), _EITHER),
        **rows(_WINDOWS | _RESIZES | _REDUCTIONS | aten.BATCH_NORMS | names("group_norm prelu"), _LOGICAL),
    },
    Toolchain("Core ML", f"{_REAL}.coreml", {"coremltools": "Install it with `pip install coremltools`."}),
    _MODELLED,
    cancels_permutes=True,
)
_QNN = Delegate(
    "qnn",
    "QNN",
    {
        **_SHARED,
        **rows(_MORE_POINTWISE | _REDUCTIONS | names("maximum prelu mean"), _EITHER),
        **rows(aten.TRANSPOSES | names("tanh sin cos rsqrt"), _LOGICAL),  # its pass does not know them to follow
        **rows(_WINDOWS | _RESIZES | aten.BATCH_NORMS | names("adaptive_avg_pool2d group_norm instance_norm"), _NHWC),
        **rows("pixel_shuffle pixel_unshuffle grid_sampler", _NHWC),
    },
    Toolchain("QNN", f"{_REAL}.qnn", {"cpuinfo": "Install it with `pip install py-cpuinfo`."}),
    _MODELLED,
    fuses_permutes=True,
)
_MPS = Delegate(
    "mps",
    "MPS",
    rows(_FOLLOWING | _BY_POSITION | _MORE_POINTWISE | _WINDOWS | aten.BATCH_NORMS | {"erf"}, _LOGICAL),
    Toolchain("MPS", f"{_REAL}.mps"),
    _MODELLED,
)
_MEDIATEK = Delegate(
    "mediatek",
    "MediaTek",
    dict.fromkeys(_CORE_ML.ops, _LOGICAL),
    None,
    "Read from its source alone: it hands the logical order to a closed converter, whose copies are unknown.",
)

OTHER_DELEGATES = tuple(map(backend_for, (_ARM, _VULKAN, _CORE_ML, _QNN, _MPS, _MEDIATEK)))
