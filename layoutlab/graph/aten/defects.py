"""Defects of PyTorch's kernels that a change of layout can run into."""

from collections.abc import Sequence

_ONEDNN_BLOCK = 16  # channels, with AVX-512; 8 with AVX2


def overruns_channels_last(weight_shape: Sequence[int], stride: Sequence[int], groups: int) -> bool:
    """Whether oneDNN writes past its buffer for this convolution's weight gradient, if it runs channels-last.

    It does for a strided 1×1 window with less than a block of input channels, and then crashes or gives wrong numbers.
    See https://github.com/uxlfoundation/oneDNN/issues/6035.
    """
    is_pointwise = all(size == 1 for size in weight_shape[2:])
    return is_pointwise and max(stride, default=1) > 1 and groups == 1 and weight_shape[1] < _ONEDNN_BLOCK
