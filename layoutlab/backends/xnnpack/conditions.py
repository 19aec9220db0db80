"""The conditions under which XNNPACK's partitioner takes an op. The ops' records refer to them by name.

Tests hold the records to the partitioner's list of configurations, and each condition to the real lowering.
"""

from layoutlab.backends.delegates.kernels import Offered
from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.call import Operand


def refuses(node: Offered) -> bool:
    """Whether it mixes dtypes, which no op but a quantiser may. That leaves out every cast."""
    return kernel_name(node.node) not in aten.QUANTISERS and node.operand_dtypes != {node.dtype}


def is_float32(node: Offered) -> bool:
    return node.dtype == "float32"


def is_static(node: Offered) -> bool:
    return node.is_static


def stores_weights(node: Offered) -> bool:
    return node.stores("weight", "bias")


def stores_right_matrix(node: Offered) -> bool:
    return node.stores("mat2")


def is_plain_convolution(node: Offered) -> bool:
    return len(node.shape(1)) <= 4 and stores_weights(node)


def is_plain_batch_norm(node: Offered) -> bool:
    """Whether it only applies stored statistics, so that it can become a convolution or part of one."""
    has_statistics = node.get("running_mean") is not None and not node.get("training")
    is_stored = node.stores("weight", "bias", "running_mean", "running_var")
    return node.rank <= 4 and has_statistics and is_stored and node.uses_first_result_only


def is_plain_product(node: Offered) -> bool:
    """Whether `matmul` is a batched product, or a dense layer whose matrix is stored."""
    return len(node.shape(1)) > 2 or (len(node.shape(1)) == 2 and node.stores("other"))


def leaves_no_gaps(node: Offered) -> bool:
    window = node.pair("kernel_size")
    has_gaps = any(step > size for step, size in zip(node.pair("stride", window), window, strict=True))
    return not has_gaps and (node.is_static or not node.get("ceil_mode"))


def ignores_padding(node: Offered) -> bool:
    height, width = node.pair("kernel_size")
    is_plain = not node.get("ceil_mode") and node.get("divisor_override", height * width) == height * width
    return is_plain and not node.get("count_include_pad", True)


def is_global_pool(node: Offered) -> bool:
    return node.rank == 4 and node.result[2:] == (1, 1)


def is_global_mean(node: Offered) -> bool:
    return node.rank == 4 and bool(node.get("keepdim")) and node.axes == {2, 3} and node.get("dtype") is None


def reduces_an_image(node: Offered) -> bool:
    return node.rank == 4 and bool(node.axes) and node.uses_first_result_only


def is_along_last_axis(node: Offered) -> bool:
    return node.axes == {node.rank - 1}


def adds_last_axis(node: Offered) -> bool:
    return node.get("dim") in (-1, node.rank)


def is_dense_slice(node: Offered) -> bool:
    return node.get("step", 1) == 1 and node.is_static


def joins_several(node: Offered) -> bool:
    return len(set(node.node.operands)) >= 2


def adds_constants(node: Offered) -> bool:
    only_adds = all(isinstance(pad, int) and pad >= 0 for pad in node.get("pad"))
    return only_adds and node.get("mode", "constant") == "constant"


def only_clones(node: Offered) -> bool:
    """Whether it is a clone in the same format, as a dropout is outside training."""
    return node.get("memory_format") not in ("channels_last", "channels_last_3d") and not node.get("train")


def has_numbers_for_bounds(node: Offered) -> bool:
    return not any(isinstance(node.get(bound), Operand) for bound in ("min", "max"))


def has_no_alpha(node: Offered) -> bool:
    return bool(node.get("alpha", 1) == 1)


def does_not_round(node: Offered) -> bool:
    return node.get("rounding_mode") is None


def squares(node: Offered) -> bool:
    return type(node.get("exponent")) is int and node.get("exponent") == 2
