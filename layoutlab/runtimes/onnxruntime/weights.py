"""Random values for the weights that a model refers to and does not have."""

import zlib
from math import prod, sqrt
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

from layoutlab.readers.onnx.external import stored_tensors
from layoutlab.support.errors import MeasureError
from layoutlab.support.wording import format_bytes
from layoutlab.writers.onnx.external import find_data

_POOL = 1_000_003  # a prime, so that no two rows of a weight repeat each other
_MOST_BYTES = (1 << 31) - (1 << 26)  # one ONNX message holds 2 GiB
_PACKED = {"INT4": 2, "UINT4": 2, "FLOAT4E2M1": 2, "INT2": 4, "UINT2": 4}  # elements in a byte


def fill_absent_weights(model: onnx.ModelProto, path: Path | None) -> int:
    """Give random values, in place, to the absent weights of the model from `path`. Returns how many there were."""
    absent = [tensor for tensor in stored_tensors(model) if _is_absent(tensor, path)]
    if not absent:
        return 0
    if (size := sum(map(_byte_count, absent))) > _MOST_BYTES:
        raise MeasureError(
            f"{format_bytes(size)} of weights are absent, too much to fill at random. Put them beside the model."
        )
    pool = np.random.default_rng(0).standard_normal(_POOL, np.float32)
    for tensor in absent:
        # By the place of its data, so that a model and its rewrite get the same values.
        random = np.random.default_rng(zlib.crc32(b"".join(each.SerializeToString() for each in tensor.external_data)))
        tensor.raw_data = _random_bytes(tensor, pool, random)
        tensor.data_location = onnx.TensorProto.DEFAULT
        del tensor.external_data[:]
    return len(absent)


def _is_absent(tensor: onnx.TensorProto, path: Path | None) -> bool:
    location = next((entry.value for entry in tensor.external_data if entry.key == "location"), "")
    return tensor.data_location == onnx.TensorProto.EXTERNAL and find_data(path, location) is None


def _byte_count(tensor: onnx.TensorProto) -> int:
    try:
        width = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type).itemsize
    except KeyError:
        raise MeasureError(f"The weight {tensor.name!r} is absent, and its element type is unknown.") from None
    packed = _PACKED.get(onnx.TensorProto.DataType.Name(tensor.data_type), 1)
    return -(-max(prod(tensor.dims), 0) * width // packed)


def _random_bytes(tensor: onnx.TensorProto, pool: NDArray[np.float32], random: np.random.Generator) -> bytes:
    """Draw a weight, scaled so that values neither overflow nor fade into denormals, which are slow."""
    dtype, size = onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type), _byte_count(tensor)
    if "float" not in dtype.name:
        is_quantised = dtype.itemsize == 1 and dtype.name != "bool"
        return random.bytes(size) if is_quantised else bytes(size)  # wider integers may be indices
    if dtype.itemsize == 1:
        return (np.frombuffer(random.bytes(size), np.uint8) & 0x37).tobytes()  # small, and never a NaN
    count = size // dtype.itemsize
    start = int(random.integers(max(len(pool) - count, 0) + 1))
    values = np.resize(pool[start : start + count], count)
    if len(tensor.dims) < 2:
        return (0.5 + 0.1 * np.abs(values)).astype(dtype).tobytes()  # it may be a variance
    values /= sqrt(max(prod(tensor.dims[1:]), 1))
    return values.astype(dtype, copy=False).tobytes()
