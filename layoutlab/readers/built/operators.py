"""Which rule each of the builder's ops has. A step's settings are checked here, whether they were typed or loaded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, get_args

import numpy as np

from layoutlab.graph.call import Call, Operand, Rule, UndecidedError
from layoutlab.graph.rules import control, inspection, pieces, splits, views, windows
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.products import MatMul
from layoutlab.graph.rules.reductions import Along, Reduce
from layoutlab.graph.signature import Signature
from layoutlab.support.errors import ModelError, suggestion
from layoutlab.support.fields import many, one, optional
from layoutlab.tensor.dlpack import data_type
from layoutlab.tensor.dtypes import is_integer
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import TensorType

ARITHMETIC = ("add", "subtract", "multiply", "divide", "floor_divide", "modulo", "maximum", "negate", "relu")
PREDICATES = ("equal", "not_equal", "less", "less_equal", "greater", "greater_equal", "and", "or", "not")
REAL = ("exp", "tanh", "sigmoid")
_UNARY = ("negate", "relu", "not", *REAL)


@dataclass(frozen=True)
class StepSpec:
    """One step of a recipe, as its row sees it.

    `literals` has the operands that were typed as numbers. `sizes` reads a setting that lists sizes.
    """

    op: str
    settings: Mapping[str, Any]
    operand_count: int
    literals: Mapping[int, int | float]
    sizes: Callable[[str], tuple[Size | Operand | None, ...]]

    def numbers(self, key: str) -> tuple[int, ...]:
        return tuple(many(self.settings, key, int))

    def dtype(self, types: Sequence[TensorType]) -> str | None:
        """NumPy's promotion, in which a plain number takes the type of the tensor beside it."""
        if self.op == "cast":
            return checked_dtype(one(self.settings, "dtype", str))
        if self.op in PREDICATES:
            return "bool"
        data = types if self.op in (*ARITHMETIC, "matmul", "conv", "concat") else types[:1]
        if any(type_.dtype is None for type_ in data):
            return None
        try:
            name = np.result_type(*(self.literals.get(i, type_.dtype) for i, type_ in enumerate(data))).name
        except TypeError:
            return data[0].dtype if len({t.dtype for i, t in enumerate(data) if i not in self.literals}) == 1 else None
        if name == "bool" or is_integer(name):
            return (
                "float64" if self.op in ("divide", "mean", "softmax", *REAL) else "int64" if self.op == "sum" else name
            )
        return name


def checked_dtype(dtype: str | None) -> str | None:
    if dtype is not None and data_type(dtype) is None:
        usual = ("float32", "float16", "bfloat16", "float64", "int8", "int32", "int64", "uint8", "bool")
        raise ModelError(f"{dtype!r} is no dtype.{suggestion(dtype, usual)} Use a name such as {', '.join(usual)}.")
    return dtype


@dataclass(frozen=True)
class _Kernel:
    """A rule, asked only once every operand has a rank: in a built graph, it is `match_cast` that finds one out."""

    spec: StepSpec
    rule: Rule

    def __call__(self, call: Call) -> Signature:
        if self.spec.op != "reshape" and any(type_.shape is None for type_ in call.types):
            raise UndecidedError
        signature, dtype = self.rule(call), self.spec.dtype(call.types)
        return replace(signature, results=[replace(output, dtype=dtype) for output in signature.results])


def with_values(call: Call, sizes: Sequence[Size | Operand | None]) -> list[Size | None]:
    """The sizes, with operands replaced by their values.

    Those that are operands are known only at run time, unless inference has followed their values.
    """
    return [call.size(size) if isinstance(size, Operand) else size for size in sizes]


def split_of(spec: StepSpec) -> Callable[[Call], splits.Split]:
    axis, amounts = one(spec.settings, "axis", int), spec.sizes("amounts")
    way = next((way for way in get_args(splits.Way) if way == spec.settings.get("way")), None)
    if way is None or (way not in splits.LISTING_WAYS and len(amounts) != 1):
        raise ModelError(f"a split cannot go the way {spec.settings.get('way')!r} with {len(amounts)} amounts.")
    return partial(_split, axis, way, amounts)


def _split(axis: int, way: splits.Way, amounts: Sequence[Size | Operand | None], call: Call) -> splits.Split:
    return splits.Split(axis, way, with_values(call, amounts))


def split_rule(spec: StepSpec, piece: int | None = None, *, is_open: bool = False) -> Rule:
    return _Kernel(spec, partial(_pieces, split_of(spec), piece, is_open))


def _pieces(split: Callable[[Call], splits.Split], piece: int | None, is_open: bool, call: Call) -> Signature:
    if piece is not None:
        return split(call).piece(call, piece)
    return split(call).counted(call) if is_open else split(call)(call)


def _elementwise(spec: StepSpec, operation: str | None, call: Call) -> Signature:
    return Elementwise(operation, (spec.dtype(call.types),))(call)


def _reshape(shape: Sequence[Size | Operand | None], call: Call) -> Signature:
    return views.Reshape(with_values(call, shape), zero_is_empty=True)(call)


def rule_for(spec: StepSpec) -> Rule:
    least = 2 if spec.op in ("conv", "matmul") or (spec.op in ARITHMETIC + PREDICATES and spec.op not in _UNARY) else 1
    is_open_ended = spec.op in ("concat", "reshape", "loop", "while_loop", "call")
    if spec.operand_count != least and not (is_open_ended and (spec.operand_count > least or spec.op == "call")):
        raise ModelError(f"{spec.op} cannot take {spec.operand_count} operands.")
    if spec.op in _DIRECT:
        return _DIRECT[spec.op](spec)
    if spec.op in (*ARITHMETIC, *PREDICATES, *REAL, "cast"):
        operation = "identity" if spec.op == "cast" else None if spec.op in REAL else spec.op
        return _Kernel(spec, partial(_elementwise, spec, operation))
    if spec.op == "reshape":
        return _Kernel(spec, partial(_reshape, spec.sizes("shape")))
    if spec.op not in _KERNELS:
        raise ModelError(f"there is no op called {spec.op!r}. A newer layoutlab may have it.")
    return _Kernel(spec, _KERNELS[spec.op](spec))


def _convolution(spec: StepSpec) -> Rule:
    stride, pad = one(spec.settings, "stride", int), one(spec.settings, "pad", int)
    if stride < 1 or pad < 0:
        raise ModelError(f"a convolution cannot have stride {stride} and pad {pad}.")
    return partial(_convolved, stride, pad)


def _convolved(stride: int, pad: int, call: Call) -> Signature:
    count = call.rank(0, least=3) - 2
    return windows.Convolution(windows.Window(strides=(stride,) * count, pads=(pad,) * 2 * count))(call)


def _pool(spec: StepSpec) -> Rule:
    size, stride = one(spec.settings, "size", int), one(spec.settings, "stride", int)
    if min(size, stride) < 1:
        raise ModelError(f"a pool cannot have size {size} and stride {stride}.")
    return partial(_pooled, size, stride)


def _pooled(size: int, stride: int, call: Call) -> Signature:
    count = call.rank(0, least=3) - 2
    for axis, length in enumerate(call.shape(0)[2:], 2):
        call.at_least(length, size, f"axis {axis} of {call.names[0]!r}")
    return windows.Pool(windows.Window((size,) * count, (stride,) * count))(call)


def _read(spec: StepSpec) -> Rule:
    field, axis = one(spec.settings, "field", str), optional(spec.settings, "axis", int)
    if field not in inspection.FIELDS or (axis is None) == (field in inspection.INDEXED_FIELDS):
        raise ModelError(f"{inspection.Read(field, axis).spelled('x')} is no field of a tensor.")
    if axis is not None and axis < 0:
        raise ModelError(f"{field}[{axis}] cannot be read: the axis must be 0 or more, since the rank may be unknown.")
    return inspection.Read(field, axis)


def _reduce(spec: StepSpec) -> Rule:
    return Reduce(spec.numbers("axes"), one(spec.settings, "keepdims", bool))


_DIRECT: dict[str, Callable[[StepSpec], Rule]] = {
    "read": _read,
    "cond": lambda spec: control.Branch(mixes_dtypes=True),
    "loop": lambda spec: control.repeat,
    "while_loop": lambda spec: control.While(),
    "call": lambda spec: control.call_function,
}
_KERNELS: dict[str, Callable[[StepSpec], Rule]] = {
    "conv": _convolution,
    "max_pool": _pool,
    "matmul": lambda spec: MatMul(),
    "softmax": lambda spec: Along("softmax", [one(spec.settings, "axis", int)]),
    "transpose": lambda spec: views.Transpose(spec.numbers("axes") or None),
    "concat": lambda spec: pieces.Concat(one(spec.settings, "axis", int)),
    **dict.fromkeys(("sum", "mean", "max"), _reduce),
}
