"""The ops that work on each element by itself, quantisers among them."""

from dataclasses import replace
from functools import partial

from layoutlab.graph.aten.record import (
    EITHER,
    LOGICAL,
    NHWC,
    ON_EITHER_FORMAT,
    AtenOp,
    Delegates,
    Family,
    Lowered,
    Portable,
    Takes,
    Xnnpack,
)
from layoutlab.graph.aten.rules import arithmetic
from layoutlab.graph.rules.elementwise import Elementwise, triangle

_ALIKE = Portable(Takes.ALL_ALIKE, Lowered.POINTWISE)
_WRAPS, _MIXES = replace(_ALIKE, wraps_scalar=True), replace(_ALIKE, mixes=True)
_TAKEN = Xnnpack(EITHER)
_NOT_ON_VULKAN = replace(ON_EITHER_FORMAT, vulkan=None)
_SPECIAL = """airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 digamma entr erf erfc erfcx erfinv exp2 expit expm1
    gammaln i0 i0e i1 i1e log1p log_ndtr logit modified_bessel_i0 modified_bessel_i1 modified_bessel_k0
    modified_bessel_k1 ndtr ndtri polygamma psi round scaled_modified_bessel_k0 scaled_modified_bessel_k1 sinc
    spherical_bessel_j0 xlog1py xlogy zeta"""

_elementwise = partial(
    AtenOp,
    rule=arithmetic.elementwise,
    eager="pointwise.in_order",
    family=Family.ELEMENTWISE,
    portable=_ALIKE,
    adapter="broadcast",
)
_delegated = partial(_elementwise, xnnpack=_TAKEN, delegates=ON_EITHER_FORMAT)
_quantiser = partial(AtenOp, rule=arithmetic.on_first, eager="pointwise.quantise", family=Family.QUANTISER)

RECORDS = (
    # Those that no delegate takes
    _elementwise(
        """acos acosh addcdiv addcmul angle arccos arccosh arcsin arcsinh arctan arctan2 arctanh asin asinh atan atan2
        atanh bitwise_and bitwise_left_shift bitwise_not bitwise_or bitwise_right_shift bitwise_xor celu complex
        _conj_physical copysign cosh deg2rad digamma erfc erfinv exp2 expm1 fix float_power floor_divide fmax fmin fmod
        frac gcd greater greater_equal hardshrink heaviside hypot i0 igamma igammac isclose isfinite isinf isnan
        isneginf isposinf lcm lerp less less_equal lgamma log10 log1p log2 logaddexp logaddexp2 logical_and logical_or
        logical_xor logit nan_to_num nextafter not_equal polar polygamma rad2deg remainder selu sgn signbit sinc sinh
        softshrink tan trunc xlogy __and__ __or__ __xor__ __lshift__ __rshift__"""
    ),
    _elementwise(" ".join(f"special_{function}" for function in _SPECIAL.split())),
    _elementwise("softplus", portable=_MIXES),
    _elementwise("mish", portable=_MIXES, is_partly_delegated=True),
    _elementwise("rsub", eager="pointwise.in_reverse", portable=_WRAPS),
    _elementwise("threshold", eager="pointwise.threshold"),
    # Those that XNNPACK leaves out
    _elementwise("eq ge gt le lt ne logical_not round", delegates=ON_EITHER_FORMAT),
    _elementwise("where", rule=arithmetic.where, eager="pointwise.where", delegates=ON_EITHER_FORMAT),
    _elementwise("elu reciprocal sign", delegates=_NOT_ON_VULKAN),
    _elementwise("erf", delegates=replace(_NOT_ON_VULKAN, qnn=None)),
    # Those that XNNPACK takes
    _delegated("abs exp leaky_relu minimum neg relu sigmoid sqrt"),
    _delegated("gelu", xnnpack=Xnnpack(EITHER, "is_float32")),
    _delegated("cos sin rsqrt tanh", delegates=replace(ON_EITHER_FORMAT, qnn=LOGICAL)),
    _delegated("ceil floor log", delegates=_NOT_ON_VULKAN),
    _delegated("maximum", delegates=replace(_NOT_ON_VULKAN, mps=None)),
    _delegated("add sub", portable=_WRAPS, xnnpack=Xnnpack(EITHER, "has_no_alpha")),
    _delegated("mul", portable=_WRAPS),
    _delegated("div", portable=_WRAPS, xnnpack=Xnnpack(EITHER, "does_not_round")),
    _delegated("absolute", xnnpack=Xnnpack(EITHER, edge=("abs",))),
    _delegated("negative", xnnpack=Xnnpack(EITHER, edge=("neg",))),
    _delegated("multiply", xnnpack=Xnnpack(EITHER, edge=("mul",))),
    _delegated("subtract", xnnpack=Xnnpack(EITHER, "has_no_alpha", ("sub",))),
    _delegated("divide true_divide", xnnpack=Xnnpack(EITHER, "does_not_round", ("div",))),
    _delegated("clamp clamp_min clamp_max clip", xnnpack=Xnnpack(EITHER, "has_numbers_for_bounds", ("clamp",))),
    _delegated("pow", eager="pointwise.power", xnnpack=Xnnpack(EITHER, "squares")),
    _delegated("square", xnnpack=Xnnpack(EITHER, edge=("pow",))),
    _delegated("hardtanh", eager="pointwise.like_first"),
    _delegated("relu6", eager="pointwise.like_first", xnnpack=Xnnpack(EITHER, edge=("hardtanh",))),
    _delegated("silu", xnnpack=Xnnpack(EITHER, edge=("sigmoid", "mul"))),
    _delegated("hardswish", portable=_MIXES),
    _delegated(
        "hardsigmoid", portable=_MIXES, xnnpack=Xnnpack(EITHER, edge=("add", "clamp", "div"), takes_scalars=True)
    ),
    # With several results, parameters, or a kernel of their own
    AtenOp("native_dropout frexp", arithmetic.elementwise, "pointwise.in_order"),
    AtenOp(
        "prelu",
        arithmetic.on_first,
        "pointwise.like_first",
        portable=Portable(mixes=True),
        xnnpack=Xnnpack(NHWC, "stores_weights", fails="prelu"),
        delegates=Delegates(coreml=LOGICAL, qnn=EITHER),
    ),
    AtenOp("_prelu_kernel fill zero", lambda call: Elementwise(), "pointwise.like_first"),
    AtenOp("log_sigmoid _weight_norm", lambda call: Elementwise(), "pointwise.on_contiguous"),
    AtenOp("log_sigmoid_forward", lambda call: Elementwise(None, (None, None)), "pointwise.on_contiguous"),
    AtenOp("tril triu", lambda call: triangle, "pointwise.triangle", portable=Portable(mixes=True)),
    # Quantisers
    _quantiser(
        "quantized_decomposed.quantize_per_tensor quantized_decomposed.dequantize_per_tensor",
        portable=Portable(Takes.ANYTHING),
        xnnpack=_TAKEN,
        delegates=ON_EITHER_FORMAT,
        adapter="broadcast",
    ),
    _quantiser(
        "quantized_decomposed.quantize_per_channel",
        eager="pointwise.per_channel",
        portable=Portable(Takes.ANYTHING, misreads="scales_within_images"),
    ),
    _quantiser(
        "quantized_decomposed.dequantize_per_channel",
        eager="pointwise.per_channel",
        portable=Portable(Takes.ANYTHING, misreads="always"),  # it can also leave its buffers, and crash
    ),
    _quantiser(
        """quantized_decomposed.quantize_per_token quantized_decomposed.dequantize_per_token
        quantized_decomposed.quantize_per_channel_group quantized_decomposed.dequantize_per_channel_group
        torchao.quantize_affine torchao.dequantize_affine"""
    ),
    AtenOp(
        """fake_quantize_per_tensor_affine fake_quantize_per_tensor_affine_cachemask
        fake_quantize_per_channel_affine fake_quantize_per_channel_affine_cachemask""",
        arithmetic.on_first,
        "pointwise.like_first",
    ),
)
