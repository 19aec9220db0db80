"""The ops that XNNPACK's partitioner takes, by its own configurations, and the order in which the delegate runs each.

A test holds this table to the partitioner's list of configurations, and each entry to the real lowering.
"""

from dataclasses import replace

from layoutlab.backends.delegates.kernels import DelegateOp, Offered, Wants
from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import rows
from layoutlab.graph.call import Operand

_NHWC, _LOGICAL, _EITHER = Wants.NHWC, Wants.LOGICAL, Wants.EITHER


def _is_plain_convolution(node: Offered) -> bool:
    return len(node.shape(1)) <= 4 and node.stores("weight", "bias")


def _leaves_no_gaps(node: Offered) -> bool:
    window = node.pair("kernel_size")
    has_gaps = any(step > size for step, size in zip(node.pair("stride", window), window, strict=True))
    return node.rank == 4 and not has_gaps and (node.is_static or not node.get("ceil_mode"))


def _ignores_padding(node: Offered) -> bool:
    height, width = node.pair("kernel_size")
    is_plain = not node.get("ceil_mode") and node.get("divisor_override", height * width) == height * width
    return node.rank == 4 and is_plain and not node.get("count_include_pad", True)


def _is_global_mean(node: Offered) -> bool:
    return node.rank == 4 and bool(node.get("keepdim")) and node.axes == {2, 3}


def _adds_constants(node: Offered) -> bool:
    only_adds = all(isinstance(pad, int) and pad >= 0 for pad in node.get("pad"))
    return only_adds and node.get("mode", "constant") == "constant"


def _is_plain_product(node: Offered) -> bool:
    """Against a plain matrix it is a dense layer, which needs that stored."""
    return len(node.shape(1)) > 2 or (len(node.shape(1)) == 2 and node.stores("other"))


def _keeps_format(node: Offered) -> bool:
    return node.get("memory_format") not in ("channels_last", "channels_last_3d")


def _has_numbers_for_bounds(node: Offered) -> bool:
    return not any(isinstance(node.get(bound), Operand) for bound in ("min", "max"))


_POINTWISE = "abs ceil cos exp floor gelu hardswish hardtanh leaky_relu log maximum minimum mul neg relu rsqrt sigmoid"
_POINTWISE += " sin sqrt tanh"
_PER_TENSOR = "quantized_decomposed.quantize_per_tensor quantized_decomposed.dequantize_per_tensor"

OPS: dict[str, DelegateOp] = {
    **rows(aten.CONVOLUTIONS, DelegateOp(_NHWC, _is_plain_convolution, ("convolution",))),
    **rows(aten.BATCH_NORMS, DelegateOp(_NHWC, lambda node: node.rank <= 4, ("_native_batch_norm_legit_no_training",))),
    "max_pool2d": DelegateOp(_NHWC, _leaves_no_gaps),
    "avg_pool2d": DelegateOp(_NHWC, _ignores_padding),
    "adaptive_avg_pool2d": DelegateOp(_NHWC, lambda node: node.rank == 4 and node.result[2:] == (1, 1), ("mean",)),
    "mean": DelegateOp(_NHWC, _is_global_mean),
    "max": DelegateOp(_NHWC, lambda node: node.rank == 4 and bool(node.axes)),
    "upsample_bilinear2d": DelegateOp(_NHWC, lambda node: node.is_static),
    "prelu": DelegateOp(_NHWC, lambda node: node.stores("weight")),
    **rows(aten.RESHAPES, DelegateOp(_LOGICAL, lambda node: node.is_static, ("view_copy",))),
    "unsqueeze": DelegateOp(_LOGICAL, lambda node: node.get("dim") in (-1, node.rank), ("unsqueeze_copy",)),
    "linear": DelegateOp(_LOGICAL, lambda node: node.stores("weight", "bias")),
    **rows("mm addmm", DelegateOp(_LOGICAL, lambda node: node.stores("mat2"))),
    "bmm": DelegateOp(_LOGICAL),
    "matmul": DelegateOp(_LOGICAL, _is_plain_product, ("mm", "bmm")),
    **rows(f"{_POINTWISE} {_PER_TENSOR}", DelegateOp(_EITHER)),
    **rows("add sub", DelegateOp(_EITHER, lambda node: node.get("alpha", 1) == 1)),
    "div": DelegateOp(_EITHER, lambda node: node.get("rounding_mode") is None),
    **rows("clamp clamp_min clamp_max clip", DelegateOp(_EITHER, _has_numbers_for_bounds, ("clamp",))),
    "relu6": DelegateOp(_EITHER, edge=("hardtanh",)),
    "silu": DelegateOp(_EITHER, edge=("sigmoid", "mul")),
    "hardsigmoid": DelegateOp(_EITHER, edge=("add", "clamp", "div"), takes_scalars=True),
    "square": DelegateOp(_EITHER, edge=("pow",)),
    "pow": DelegateOp(_EITHER, lambda node: type(node.get("exponent")) is int and node.get("exponent") == 2),
    **rows(aten.TRANSPOSES, DelegateOp(_EITHER, edge=("permute_copy",))),
    **rows(aten.DROPOUTS | {"clone", "contiguous"}, DelegateOp(_EITHER, _keeps_format, ("clone", "_clone_dim_order"))),
    **rows("to _to_copy", DelegateOp(_EITHER, edge=("_to_dim_order_copy",))),
    **rows(aten.CATS, DelegateOp(_EITHER, lambda node: len(set(node.node.operands)) >= 2, ("cat",))),
    **rows("pad constant_pad_nd", DelegateOp(_EITHER, _adds_constants, ("constant_pad_nd",))),
    **rows("softmax _softmax", DelegateOp(_EITHER, lambda node: node.axes == {node.rank - 1}, ("_softmax",))),
    **rows(
        "slice narrow", DelegateOp(_EITHER, lambda node: node.get("step", 1) == 1 and node.is_static, ("slice_copy",))
    ),
}
OPS |= {alias: replace(OPS[name], edge=(name,)) for alias, name in aten.SYNONYMS.items()}
