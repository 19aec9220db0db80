"""Families of ATen kernels that behave alike, shared by the reader and by the back ends that replay them.

An op that behaves as a family does is added here alone. Any other gets one row for its shape, in
`readers/torch/operators.py`, and one in the table of each back end that knows it.
"""

from collections.abc import Iterable
from typing import TypeVar

_Row = TypeVar("_Row")


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def rows(kernels: str | Iterable[str], row: _Row) -> dict[str, _Row]:
    """A part of a table: the same row for each of these kernels."""
    return dict.fromkeys(kernels.split() if isinstance(kernels, str) else kernels, row)


def backward(kernels: Iterable[str]) -> frozenset[str]:
    return frozenset(f"{kernel}_backward" for kernel in kernels)


def spatial_count(kernel: str) -> int:
    """2 for `max_pool2d`."""
    return next(int(letter) for letter in kernel if letter.isdigit())


ELEMENTWISE = names(
    """abs absolute acos acosh add addcdiv addcmul angle arccos arcsin arctan arctan2 asin asinh atan atan2 atanh
    bitwise_and bitwise_left_shift bitwise_not bitwise_or bitwise_right_shift bitwise_xor ceil celu clamp clamp_max
    clamp_min clip copysign cos cosh deg2rad digamma div divide elu eq erf erfc erfinv exp exp2 expm1 floor floor_divide
    fmax fmin fmod frac ge gelu greater greater_equal gt hardshrink hardsigmoid hardswish hardtanh hypot isfinite isinf
    isnan le leaky_relu lerp less less_equal lgamma log log10 log1p log2 logaddexp logical_and logical_not logical_or
    logical_xor logit lt maximum minimum mish mul multiply nan_to_num ne neg negative not_equal pow rad2deg reciprocal
    relu relu6 remainder round rsqrt rsub selu sgn sigmoid sign silu sin sinh softplus softshrink sqrt square sub
    subtract tan tanh threshold true_divide trunc where xlogy __and__ __or__ __xor__ __lshift__ __rshift__
    arccosh arcsinh arctanh complex polar _conj_physical fix float_power gcd heaviside i0 igamma igammac isclose
    isneginf isposinf lcm logaddexp2 nextafter polygamma signbit sinc"""
) | {
    f"special_{function}"
    for function in names(
        """airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 digamma entr erf erfc erfcx erfinv exp2 expit expm1 gammaln
        i0 i0e i1 i1e log1p log_ndtr logit modified_bessel_i0 modified_bessel_i1 modified_bessel_k0 modified_bessel_k1
        ndtr ndtri polygamma psi round scaled_modified_bessel_k0 scaled_modified_bessel_k1 sinc spherical_bessel_j0
        xlog1py xlogy zeta"""
    )
}
SYNONYMS = {"subtract": "sub", "multiply": "mul", "divide": "div", "true_divide": "div", "negative": "neg"}
SYNONYMS |= {"absolute": "abs"}
ELEMENTWISE_GRADIENTS = backward(
    names(
        """elu gelu hardshrink hardsigmoid hardswish hardtanh leaky_relu logit mish native_dropout sigmoid silu softplus
        softshrink tanh threshold fake_quantize_per_tensor_affine_cachemask
        fake_quantize_per_channel_affine_cachemask"""
    )
)
POINTWISE_LOSSES = names(
    "mse_loss l1_loss smooth_l1_loss huber_loss binary_cross_entropy binary_cross_entropy_with_logits kl_div"
)
QUANTISERS = frozenset(
    f"quantized_decomposed.{way}_per_{unit}"
    for way in ("quantize", "dequantize")
    for unit in ("tensor", "channel", "token", "channel_group")
) | names("torchao.quantize_affine torchao.dequantize_affine")
FAKE_QUANTISERS = frozenset(
    f"fake_quantize_per_{unit}_affine{tail}" for unit in ("tensor", "channel") for tail in ("", "_cachemask")
)
RANDOM_FILLS = names("bernoulli uniform exponential")
REDUCTIONS = names(
    """all amax amin any argmax argmin count_nonzero linalg_vector_norm logsumexp max mean min nansum norm prod std sum
    var var_mean std_mean aminmax nanmean median nanmedian kthvalue mode linalg_norm"""
)
SOFTMAXES = names("softmax _softmax log_softmax _log_softmax _safe_softmax")
DROPOUTS = names("dropout feature_dropout alpha_dropout feature_alpha_dropout")
CONVERSIONS = names("contiguous clone to _to_copy type_as _to_dim_order_copy _clone_dim_order")
ALIASES = names("alias detach lift_fresh resolve_conj resolve_neg positive conj _conj")
RESHAPES = names("view _unsafe_view view_as reshape reshape_as flatten unflatten ravel _reshape_alias et_view")
TRANSPOSES = names("permute transpose swapaxes swapdims t numpy_T mT mH adjoint movedim moveaxis")
SPLITS = names("split unsafe_split split_with_sizes unsafe_split_with_sizes chunk unsafe_chunk tensor_split")
CATS = names("cat concat concatenate")
STACK_AXES = {"vstack": 0, "row_stack": 0, "hstack": 1, "column_stack": 1, "dstack": 2}
PADS = names("pad constant_pad_nd") | {f"{kind}_pad{n}d" for kind in ("reflection", "replication") for n in (1, 2, 3)}
CONVOLUTIONS = names("convolution _convolution conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d")
BATCH_NORMS = names(
    """batch_norm native_batch_norm _native_batch_norm_legit _native_batch_norm_legit_no_training _batch_norm_no_update
    _batch_norm_with_update _native_batch_norm_legit_functional"""
)
POOLS = frozenset(
    f"{kind}_pool{n}d{tail}" for n in (1, 2, 3) for kind, tail in (("max", ""), ("max", "_with_indices"), ("avg", ""))
)
ADAPTIVE_POOLS = frozenset(
    f"{kind}_pool{n}d" for n in (1, 2, 3) for kind in ("adaptive_avg", "_adaptive_avg", "adaptive_max")
)
UPSAMPLES = frozenset(
    f"{kind}{n}d" for kind in ("upsample_nearest", "_upsample_nearest_exact") for n in (1, 2, 3)
) | names(
    """upsample_linear1d upsample_bilinear2d upsample_bicubic2d upsample_trilinear3d _upsample_bilinear2d_aa
    _upsample_bicubic2d_aa"""
)
FACTORIES = names(
    """empty zeros ones full rand randn randint new_empty new_zeros new_ones new_full scalar_tensor empty_strided
    new_empty_strided empty_permuted _empty_dim_order"""
)
LIKES = names("empty_like zeros_like ones_like full_like rand_like randn_like randint_like")
FOURIER = names("_fft_r2c _fft_c2r _fft_c2c stft") | {
    f"fft_{kind}{axes}" for kind in names("fft ifft rfft irfft hfft ihfft") for axes in ("", "2", "n")
}
RECURRENT = names("lstm gru rnn_tanh rnn_relu")
RECURRENT_CELLS = frozenset(f"{kernel}_cell" for kernel in RECURRENT)
SCATTERS = names("scatter scatter_add scatter_reduce")
OVERWRITES = names(
    "index_put _unsafe_index_put index_add index_copy index_fill slice_scatter select_scatter diagonal_scatter"
)
