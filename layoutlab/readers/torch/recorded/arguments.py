"""A recorded op's arguments, by name and spelled as an exported graph has them."""

from collections.abc import Callable, Sequence
from itertools import chain, count
from string import ascii_letters
from typing import Any

from layoutlab.graph.call import Operand
from layoutlab.tensor.types import UNNAMED
from layoutlab.trace.events import Op, Tensor
from layoutlab.trace.results import results_of

# The profiler keeps the numbers of PyTorch's enums.
_DTYPES = "uint8 int8 int16 int32 int64 float16 float32 float64 complex32 complex64 complex128 bool"
_ENUMS: dict[str, dict[int, str]] = {
    "dtype": {**dict(enumerate(_DTYPES.split())), 15: "bfloat16"},
    "memory_format": dict(enumerate(("contiguous_format", "preserve_format", "channels_last", "channels_last_3d"))),
    "layout": {},
}
_PAD_MODES = {"constant": "constant", "reflection": "reflect", "replication": "replicate", "_pad_circular": "circular"}


def named_arguments(
    op: Op, names: Sequence[str], is_number: Callable[[Tensor], bool]
) -> tuple[dict[str, Any], list[Tensor]]:
    """The arguments, and the tensors that their `Operand`s stand for. A Python number reaches an op as a tensor."""
    operands: list[Tensor] = []

    def converted(value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(converted, value))
        if type(value) is not Tensor:
            return value
        if is_number(value):
            return UNNAMED
        operands.append(value)
        return Operand(len(operands) - 1)

    arguments = {}
    for name, value in zip(chain(names, map(str, count(len(names)))), op.inputs, strict=False):
        is_undefined = type(value) is Tensor and value.id is None
        if name in _ENUMS and type(value) is int:
            value = _ENUMS[name].get(value)
        if value is not None and not is_undefined:
            arguments[name] = converted(value)
    if op.name == "aten::pad":  # its mode is a string, which the profiler drops
        inner = op.children[-1].short_name if op.children else ""
        arguments["mode"] = next((mode for start, mode in _PAD_MODES.items() if inner.startswith(start)), None)
    if op.name == "aten::einsum" and (equation := _equation(op)):
        arguments["equation"] = equation
    return arguments, operands


def _equation(einsum: Op) -> str | None:
    """An equation that is equivalent to the one that the profiler dropped.

    `einsum` first gives each operand all axes, and permutes them so that those of the result come first.
    """
    operands, results = einsum.tensors, results_of(einsum)
    orders = [child.inputs[1] for child in einsum.children if child.name == "aten::permute"][: len(operands)]
    repeats_an_axis = any(child.name == "aten::diagonal" for child in einsum.children)
    if repeats_an_axis or not results or len(orders) < len(operands) or None in orders:
        return None
    sides = (
        "".join(ascii_letters[order.index(axis)] for axis in range(len(operand.shape)))
        for operand, order in zip(operands, orders, strict=True)
    )
    return f"{','.join(sides)}->{ascii_letters[: len(results[0].shape)]}"
