"""The rules of convolutions, pools, channel norms and resampling."""

from math import isfinite

from layoutlab.graph.aten.spec import CallSpec, spatial_count, stated
from layoutlab.graph.call import Rule
from layoutlab.graph.rules import general, resampling, windows
from layoutlab.graph.rules.reductions import ChannelNorm
from layoutlab.graph.rules.variants import ScaleInFloat64


def channel_norm(call: CallSpec) -> Rule:
    return ChannelNorm(states_statistics=False)


def convolution(call: CallSpec) -> Rule:
    count, same = call.rank(1) - 2, call.get("padding") == "same"
    pads = () if isinstance(call.get("padding"), str) else call.integers("padding", count) * 2
    window = windows.Window((), call.integers("stride", count), call.integers("dilation", count), pads, same)
    groups, bias = call.integer("groups", 1), call.slot("bias")
    if call.rank() != call.rank(1):  # it has no batch axis
        return stated("library")(call)
    if call.get("transposed") or "transpose" in call.invocation.kernel:
        return windows.TransposedConvolution(window, groups, call.integers("output_padding", count), bias=bias)
    return windows.Convolution(window, groups, bias=bias)


def _unbatched(call: CallSpec) -> Rule | None:
    """The rule for an image that has no batch axis; None if it has one."""
    count = spatial_count(call.invocation.kernel)
    return None if call.rank() == count + 2 else general.Alike("pool", call.rank(), tuple(range(1, call.rank())))


def pool(call: CallSpec) -> Rule:
    count = spatial_count(call.invocation.kernel)
    kernel, pads = call.integers("kernel_size", count), call.integers("padding", count) * 2
    strides, dilations = call.integers("stride", count) or kernel, call.integers("dilation", count)
    window = windows.Window(kernel, strides, dilations, pads, round_up=bool(call.get("ceil_mode")))
    return _unbatched(call) or windows.Pool(window)


def adaptive_pool(call: CallSpec) -> Rule:
    sizes, count = call.numbers("output_size"), spatial_count(call.invocation.kernel)
    return _unbatched(call) or windows.AdaptivePool(sizes * count if len(sizes) == 1 else sizes)


def _mode(kernel: str) -> str:
    return next((mode for mode in ("nearest", "cubic") if mode in kernel), "linear")


def upsample(call: CallSpec) -> Rule:
    axes, mode = tuple(range(2, call.rank())), _mode(call.invocation.kernel)
    factors = call.numbers("scale_factors")
    known = tuple(factor for factor in factors if isinstance(factor, int | float) and isfinite(factor))
    if factors and len(known) == len(factors):
        return ScaleInFloat64(known, mode)
    return resampling.Resize([None] * len(axes), call.numbers("output_size"), axes, mode)


def upsample_gradient(call: CallSpec) -> Rule:
    axes = tuple(range(2, call.rank()))
    return resampling.Resize(None, call.numbers("input_size")[2:], axes, _mode(call.invocation.kernel))


def shuffle(call: CallSpec) -> Rule:
    if call.rank() != 4:
        return general.Alike("depth_to_space", call.rank(), tuple(range(call.rank()))[-3:])
    if call.get("upscale_factor") is None:
        return resampling.DepthToSpace(call.integer("downscale_factor"), inverse=True)
    return resampling.DepthToSpace(call.integer("upscale_factor"))
