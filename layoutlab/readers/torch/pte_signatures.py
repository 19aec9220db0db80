"""The names of portable kernels' arguments, which a `.pte` gives by position only."""

from collections.abc import Iterator
from itertools import chain, count

_BY_SIGNATURE = {
    "input weight bias stride padding dilation transposed output_padding groups": "convolution",
    "input weight bias running_mean running_var": "_native_batch_norm_legit_no_training _native_batch_norm_legit",
    "input normalized_shape weight bias": "native_layer_norm",
    "input weight bias": "native_group_norm",
    "self kernel_size stride padding dilation ceil_mode": "max_pool2d_with_indices",
    "self kernel_size stride padding ceil_mode": "avg_pool2d",
    "self output_size": "_adaptive_avg_pool2d",
    "input output_size scale_factors": "upsample_nearest2d",
    "input output_size align_corners scale_factors": "upsample_bilinear2d",
    "self dim keepdim": "mean sum amax amin any argmax argmin max min prod",
    "self dim unbiased keepdim": "var",
    "self dim": "_softmax _log_softmax cumsum squeeze unsqueeze unbind glu",
    "self dim index": "select index_select gather scatter scatter_add",
    "self dims": "permute flip",
    "self dim0 dim1": "transpose",
    "self size": "view expand et_view",
    "self dim start end step": "slice",
    "self dim start length": "narrow",
    "self split_sizes dim": "split_with_sizes",
    "self split_size dim": "split",
    "tensors dim": "cat stack",
    "self pad": "constant_pad_nd",
    "self padding": " ".join(f"{kind}_pad{n}d" for kind in ("reflection", "replication") for n in (1, 2, 3)),
    "self repeats": "repeat",
    "self shifts dims": "roll",
    "self k dim": "topk",
    "self upscale_factor": "pixel_shuffle",
    "self downscale_factor": "pixel_unshuffle",
    "self mat1 mat2": "addmm",
    "self mat2": "mm bmm",
    "weight indices": "embedding",
    "self indices": "index index_put",
    "condition self other": "where",
    "self non_blocking dim_order": "_to_dim_order_copy _clone_dim_order",
    "self non_blocking memory_format": "_to_copy",
    "self memory_format": "clone",
    "size dim_order": "_empty_dim_order",
    "size": "full ones zeros empty rand randn",
    "start end step": "arange",
}
_SIGNATURES = {kernel: names.split() for names, kernels in _BY_SIGNATURE.items() for kernel in kernels.split()}


def argument_names(kernel: str, overload: str) -> Iterator[str]:
    names = ["end"] if (kernel, overload) == ("arange", "out") else _SIGNATURES.get(kernel, ["self", "other"])
    return chain(names, map(str, count(len(names))))
