"""ONNX's types and constant tensors, as layoutlab's."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from math import prod
from pathlib import Path

import onnx
from onnx import external_data_helper, numpy_helper

from layoutlab.support.errors import ModelError
from layoutlab.tensor.content import Content, make_content, small_shape
from layoutlab.tensor.formulas import parse_size, symbol_name, unused_symbol_name
from layoutlab.tensor.lists import TensorList
from layoutlab.tensor.sizes import Size, symbol
from layoutlab.tensor.types import UNNAMED, TensorType

_MOST_FLOATS = 16  # floats that feed a shape are scales, one for each axis; longer vectors are weights
_MOST_EXTERNAL_BYTES = 1024


@cache
def dtype_name(code: int) -> str | None:
    return str(onnx.helper.tensor_dtype_to_np_dtype(code)) if code in onnx.helper.get_all_tensor_dtypes() else None


@cache
def dtype_code(name: str | None) -> int:
    return next((code for code in onnx.helper.get_all_tensor_dtypes() if dtype_name(code) == name), 0)


def read_type(proto: onnx.TypeProto, size_called: Callable[[str], Size | None]) -> TensorType:
    kind = proto.WhichOneof("value")
    if kind == "sequence_type" and proto.sequence_type.elem_type.HasField("tensor_type"):
        return TensorType(foreign=TensorList(read_type(proto.sequence_type.elem_type, size_called)))
    if kind != "tensor_type":
        return TensorType(foreign=None if kind is None else proto)
    tensor = proto.tensor_type
    if not tensor.HasField("shape"):
        return TensorType(None, dtype_name(tensor.elem_type))
    sizes = (
        dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else size_called(as_text(dim.dim_param))
        for dim in tensor.shape.dim
    )
    return TensorType(tuple(UNNAMED if size is None else size for size in sizes), dtype_name(tensor.elem_type))


def as_text(value: str | bytes) -> str:
    """Decode a string field, which protobuf hands over as bytes where it is not valid UTF-8."""
    return value if isinstance(value, str) else value.decode(errors="backslashreplace")


class Symbols:
    """The symbolic sizes of a model's inputs. Each label is a name, even `past + 1`: no runtime holds it to that."""

    def __init__(self, inputs: Iterable[onnx.ValueInfoProto]) -> None:
        self.by_spelling: dict[str, Size] = {}
        self._names: set[str] = set()
        dims = [dim for value in inputs for dim in value.type.tensor_type.shape.dim]
        spellings = [as_text(dim.dim_param) for dim in dims if dim.dim_param not in ("", "?", "None", "-1")]
        for text in sorted(dict.fromkeys(spellings), key=lambda text: symbol_name(text) != text):
            self.by_spelling[text] = self.new(text)

    def size_called(self, text: str) -> Size | None:
        """An input's size; or, for a label inside the model, the formula of those that it spells."""
        size = parse_size(text, self.by_spelling) if text else None
        return None if isinstance(size, int) else size

    def new(self, text: str) -> Size:
        name = unused_symbol_name(text, self._names)
        self.by_spelling[name] = symbol(name)
        return self.by_spelling[name]


def read_constant(tensor: onnx.TensorProto | onnx.SparseTensorProto, folder: Path | None) -> TensorType:
    """A stored tensor's type, with its values if it is small and they are at hand."""
    values = tensor.values if isinstance(tensor, onnx.SparseTensorProto) else tensor
    type_, is_small = _constant_type(tuple(tensor.dims[:]), values.data_type)
    if type_ is None:
        raise ModelError(f"tensor {as_text(values.name)!r} has a negative size: {list(tensor.dims)}.")
    content = _content(values, folder) if is_small and values is tensor else None
    return type_ if content is None else TensorType(type_.shape, type_.dtype, content, constant=True)


@lru_cache(maxsize=4096)
def _constant_type(shape: tuple[int, ...], code: int) -> tuple[TensorType | None, bool]:
    """A constant's type, None for an impossible shape; and whether its values may feed a shape."""
    if min(shape, default=0) < 0:
        return None, False
    dtype = dtype_name(code)
    is_scale = dtype in ("float16", "float32", "float64") and prod(shape) <= _MOST_FLOATS
    is_integer = dtype in ("bool", "int8", "uint8", "int16", "int32", "uint32", "int64", "uint64")
    return TensorType(shape, dtype, constant=True), (is_scale or is_integer) and small_shape(shape) is not None


def _content(tensor: onnx.TensorProto, folder: Path | None) -> Content | None:
    try:
        if external_data_helper.uses_external_data(tensor):
            length = external_data_helper.ExternalDataInfo(tensor).length
            if folder is None or length is None or length > _MOST_EXTERNAL_BYTES:
                return None
            stored, tensor = tensor, onnx.TensorProto()
            tensor.CopyFrom(stored)
            external_data_helper.load_external_data_for_tensor(tensor, str(folder))  # refuses paths outside `folder`
        return make_content(numpy_helper.to_array(tensor).tolist(), tuple(tensor.dims))
    except (OSError, ValueError, TypeError, RuntimeError, onnx.checker.ValidationError):
        return None  # the values are absent, so whatever depends on them is shown as unknown
