"""Edits as the Python that makes them."""

from collections.abc import Callable
from typing import Any

from layoutlab.fixes.expressions import Call, Read, Value
from layoutlab.plan.model_edits import ConvertTensor
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder, strides_of
from layoutlab.tensor.strided import CONTIGUOUS, format_of

_FUNCTIONAL = "torch.nn.functional"
_FUNCTIONS = dict.fromkeys(("scaled_dot_product_attention", "conv2d", "linear", "cross_entropy_loss"), _FUNCTIONAL)
_FUNCTIONS["einsum"] = "torch"
_KEYWORDS = """attn_mask is_causal scale enable_gqa stride padding dilation groups reduction ignore_index
label_smoothing keepdim correction""".split()
_REDUCTIONS = ("none", "mean", "sum")


def spelled(value: Value, operand: Callable[[Read], str], module: Callable[[str], str]) -> str:
    """A fix's calls. `operand` spells a tensor so that a method may follow, and `module` names one of PyTorch's."""

    def spell(given: Any) -> str:
        if isinstance(given, Call | Read):
            return spelled(given, operand, module)
        return f'"{given}"' if isinstance(given, str) else repr(given)

    if isinstance(value, Read):
        return operand(value)
    arguments = []
    for name, given in value.arguments.items():
        given = _REDUCTIONS[given] if name == "reduction" else given
        parts = given if name in ("tensors", "dims") else [given]
        arguments += [f"{name}={spell(each)}" if name in _KEYWORDS else spell(each) for each in parts]
    if value.kernel in _FUNCTIONS:
        return f"{module(_FUNCTIONS[value.kernel])}.{value.kernel.removesuffix('_loss')}({', '.join(arguments)})"
    return f"{arguments[0]}.{value.kernel}({', '.join(arguments[1:])})"


def converting(result: Result, conversion: ConvertTensor) -> str:
    """The method call that makes a conversion."""
    if conversion.copies:
        return copying(conversion.order)
    shape = result.strided_tensors[conversion.tensor].shape
    return f".as_strided({shape}, {strides_of(conversion.order, shape)})"


def copying(order: DimOrder) -> str:
    """The call that copies a tensor into this order. `contiguous` would keep the strides of axes of size 1."""
    if (name := format_of(tuple(order))) is not None:
        return f".clone(memory_format=torch.{name})"
    back = tuple(map(order.index, range(len(order))))
    return f".permute{tuple(order)}.clone(memory_format=torch.{CONTIGUOUS}).permute{back}"


def converted_name(name: str | None, order: DimOrder) -> str:
    """A name for a conversion that several readers share."""
    suffix = (format_of(tuple(order)) or "reordered").removesuffix("_format")
    return f"{name}_{suffix}" if name and name.isidentifier() else suffix
