"""Which rule each TOSA op has."""

from collections.abc import Callable

from layoutlab.graph.call import FIRST, InvalidNodeError, Operand, Rule
from layoutlab.graph.rules import channels_last as images
from layoutlab.graph.rules import control, general, pieces, shape_values, views, windows
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.reductions import Along, Reduce
from layoutlab.graph.rules.sources import Constant
from layoutlab.readers.tosa import older
from layoutlab.readers.tosa.attributes import dense_content, integers, parse_type
from layoutlab.readers.tosa.syntax import Operation
from layoutlab.tensor.types import TensorType

_UNARY = """abs bitwise_not cast ceil clamp clz cos erf exp floor log logical_not negate reciprocal rescale rsqrt
    sigmoid sin table tanh exp2_shape log2_ceil_shape log2_floor_shape"""
_BINARY = """add arithmetic_right_shift bitwise_and bitwise_or bitwise_xor div equal greater greater_equal int_div
    intdiv logical_and logical_left_shift logical_or logical_right_shift logical_xor maximum minimum mul pow sub"""
_ON_SHAPES = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "div_floor": "floor_divide",
    "div_ceil": "ceil_divide",
    "mod": "modulo",
    "max": "maximum",
    "min": "minimum",
}
_PLANE = ("n", "h", "w")
_MATRICES = {"batch": ("b",), "rows": ("m",), "contracted": ("k",), "columns": ("n",), "last": ("n",)}


def rule_for(op: Operation) -> Rule | None:
    row = _ROWS.get(op.name.removeprefix("tosa.")) if not op.is_opaque else None
    if row and op.name in older.SIZE_ATTRIBUTES and len(op.operands) == 1:
        return older.WithSizes(row(op), tuple(_numbers(op, key) for key in older.SIZE_ATTRIBUTES[op.name]))
    return row and row(op)


def constant_type(op: Operation, type_: TensorType) -> TensorType:
    values = op.attributes.get("values") or op.attributes.get("value", "")
    return TensorType(type_.shape, type_.dtype, dense_content(values, type_), constant=True)


def _numbers(op: Operation, key: str, count: int | None = None) -> tuple[int, ...]:
    found = integers(op.attributes.get(key, ""))
    if key not in op.attributes or count not in (None, len(found)):
        length = "" if count in (None, 1) else f" of {count} integers"
        raise InvalidNodeError(f"it needs an attribute {key!r}{length}")
    return found


def _axis(op: Operation) -> int:
    return _numbers(op, "axis", 1)[0]


def _window(op: Operation, count: int, *keys: str) -> windows.Window:
    pads = _numbers(op, "pad", 2 * count)
    kernel, dilations = (_numbers(op, key, count) if key in keys else () for key in ("kernel", "dilation"))
    strides = _numbers(op, "stride", count)
    return windows.Window(kernel, strides, dilations, pads[::2] + pads[1::2], exact=not op.is_older)


def _convolution(op: Operation, count: int) -> Rule:
    order = (0, count + 1, *range(1, count + 1))
    rule = windows.Convolution(_window(op, count, "dilation"), bias=len(op.operands))
    return images.WithBias(general.InAxisOrder(rule, (order, order), order))


def _transposed_convolution(op: Operation) -> Rule:
    pads = [-pad for pad in _numbers(op, "out_pad", 4)]
    window = windows.Window(strides=_numbers(op, "stride", 2), pads=(*pads[::2], *pads[1::2]))
    rule = windows.TransposedConvolution(window, bias=len(op.operands))
    return images.WithBias(general.InAxisOrder(rule, (images.AS_NCHW, (3, 0, 1, 2)), images.AS_NCHW))


def _pool(op: Operation) -> Rule:
    return general.InAxisOrder(windows.Pool(_window(op, 2, "kernel")), (images.AS_NCHW,), images.AS_NCHW)


def _elementwise(count: int, operation: str | None = None) -> Callable[[Operation], Rule]:
    return lambda op: Elementwise(operation, (FIRST,), tuple(range(count)), equal_ranks=not op.is_older)


def _transpose(op: Operation) -> Rule:
    return older.transpose_by_operand if len(op.operands) == 2 else views.Transpose(_numbers(op, "perms"))


def _branch(op: Operation) -> Rule:
    handed = tuple(range(1, len(op.operands)))
    return control.Branch(tuple(handed if region.arguments else () for region in op.regions))


def _always(rule: Rule) -> Callable[[Operation], Rule]:
    return lambda op: rule


_ROWS: dict[str, Callable[[Operation], Rule]] = {
    **dict.fromkeys(_UNARY.split(), _elementwise(1)),
    **dict.fromkeys(_BINARY.split(), _elementwise(2)),
    **{f"{name}_shape": _elementwise(2, operation) for name, operation in _ON_SHAPES.items()},
    **dict.fromkeys(("select", "apply_scale"), _elementwise(3)),
    **dict.fromkeys(("identity", "tensor.cast"), _always(views.identity)),
    **{
        f"reduce_{name}": lambda op: Reduce([_axis(op)], keep_axes=True)
        for name in ("all", "any", "max", "min", "product", "sum")
    },
    "argmax": lambda op: Reduce([_axis(op)], keep_axes=False),
    "reverse": lambda op: Along("shift", [_axis(op)]),
    "conv2d": lambda op: _convolution(op, 2),
    "conv3d": lambda op: _convolution(op, 3),
    "depthwise_conv2d": lambda op: images.WithBias(images.Depthwise(_window(op, 2, "dilation"))),
    "transpose_conv2d": _transposed_convolution,
    "max_pool2d": _pool,
    "avg_pool2d": _pool,
    "resize": _always(images.resize_by_fractions),
    "matmul": _always(general.Labelled("matmul", (("b", "m", "k"), ("b", "k", "n")), (("b", "m", "n"),), _MATRICES)),
    "gather": _always(general.Labelled("gather.nd", (("n", "k", "c"), ("n", "w")), (("n", "w", "c"),))),
    "scatter": _always(
        general.Labelled("scatter.nd", (("n", "k", "c"), ("n", "w"), ("n", "w", "c")), (("n", "k", "c"),))
    ),
    "fft2d": _always(general.Labelled("fourier", (_PLANE, _PLANE), (_PLANE, _PLANE))),
    "rfft2d": _always(images.real_fourier),
    "transpose": _transpose,
    "fully_connected": _always(older.fully_connected),
    "reshape": _always(views.Reshape(Operand(1), zero_is_empty=True)),
    "concat": lambda op: pieces.Concat(_axis(op)),
    "slice": _always(shape_values.slice_by_sizes),
    "pad": _always(shape_values.pad_by_pairs),
    "tile": _always(shape_values.tile_by_counts),
    "const_shape": lambda op: Constant(constant_type(op, parse_type("".join(op.result_types), {}))),
    "dim": lambda op: shape_values.OneSize(_axis(op)),
    "concat_shape": _always(pieces.Concat(0)),
    "slice_shape": _always(shape_values.slice_by_sizes),
    "cond_if": _branch,
    "while_loop": _always(control.While()),
    "func.call": _always(control.call_function),
}
