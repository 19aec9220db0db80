"""Parsing an ONNX file without reading the weights stored inside it.

Protobuf's parser would copy them all into memory. So the file is mapped, its long fields are walked, and tensor data
is stepped over: those pages are never touched.
"""

import mmap
from pathlib import Path
from typing import Any

import onnx
from google.protobuf.message import DecodeError

from layoutlab.support.errors import ModelError

_LONG_FIELD = 1 << 14
_DEEPEST = 100
_LENGTH_DELIMITED = 2
_FIXED_WIDTHS = {1: 8, 5: 4}
_TENSOR = onnx.TensorProto.DESCRIPTOR
_DATA_FIELDS = frozenset(field.number for field in _TENSOR.fields if field.name.endswith("_data")) - {
    _TENSOR.fields_by_name["external_data"].number
}


def read_without_weights(path: Path) -> onnx.ModelProto:
    """The model, in which large tensors have a shape and a dtype but no data."""
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return onnx.ModelProto.FromString(_skim(data, 0, len(data), onnx.ModelProto.DESCRIPTOR, 0))
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.") from error
    except DecodeError as error:
        raise ModelError(f"{path} is not an ONNX model, or is damaged or cut off ({error}).") from None


def _skim(data: mmap.mmap, position: int, end: int, message: Any, depth: int) -> bytes:
    if depth > _DEEPEST:
        raise DecodeError(f"it nests more than {_DEEPEST} deep")
    kept, unwritten = bytearray(), position
    while position < end:
        start = position
        key, body = _read_varint(data, position, end)
        number, wire_type = key >> 3, key & 7
        if wire_type == 0:
            position = _read_varint(data, body, end)[1]
        elif wire_type == _LENGTH_DELIMITED:
            length, body = _read_varint(data, body, end)
            position = body + length
        elif wire_type in _FIXED_WIDTHS and number:
            position = body + _FIXED_WIDTHS[wire_type]
        else:
            raise DecodeError(f"no valid field starts at byte {start}")
        if position > end or not number:
            raise DecodeError(f"the field at byte {start} runs past the end")
        field = message.fields_by_number.get(number)
        if position - body < _LONG_FIELD or field is None:
            continue
        if field.message_type is not None:
            inner = _skim(data, body, position, field.message_type, depth + 1)
            kept += data[unwritten:start] + _varint(key) + _varint(len(inner)) + inner
            unwritten = position
        elif message is _TENSOR and number in _DATA_FIELDS:
            kept += data[unwritten:start]
            unwritten = position
    return bytes(kept + data[unwritten:end])


def _read_varint(data: mmap.mmap, position: int, end: int) -> tuple[int, int]:
    if position < end and (value := data[position]) < 0x80:  # as nearly all are
        return value, position + 1
    value = 0
    for count, byte in enumerate(data[position : min(position + 10, end)]):
        value |= (byte & 0x7F) << (7 * count)
        if byte < 0x80:
            return value, position + count + 1
    raise DecodeError(f"the number at byte {position} does not end")


def _varint(value: int) -> bytes:
    encoded = bytearray()
    while value >= 0x80:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*encoded, value])
