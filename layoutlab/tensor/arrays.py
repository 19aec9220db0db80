"""Live arrays: their DLTensor fields, and a NumPy view of their memory. Nothing here copies one."""

import ctypes
from math import prod
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy the names of bfloat16 and the float8 types)
import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import NDArray

from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor.dlpack import DataType, TensorFields, data_type
from layoutlab.tensor.orders import row_major, strides_of

_CPU = 1
_VERSIONED_HEADER = 32  # bytes before the DLTensor: version, context, deleter, flags


class DLTensor(ctypes.Structure):
    """DLPack's `DLTensor` struct, in ctypes."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def fields_of(array: Any) -> TensorFields:
    """The DLTensor fields of a live array.

    NumPy and PyTorch hand DLPack a pointer with the offset added in, so those two are asked directly.
    """
    if isinstance(array, np.ndarray | np.generic):
        return _numpy_fields(np.asarray(array))
    if _is_torch(array):
        dtype = _data_type(str(array.dtype).removeprefix("torch."))
        if str(array.layout) != "torch.strided" or array.is_nested:
            raise LayoutLabError("This tensor is sparse or nested, and has no strides.")
        return TensorFields(dtype, tuple(array.shape), array.stride(), array.storage_offset() * array.element_size())
    return _Exported(array).fields


def storage_length(array: Any) -> int:
    """How many elements fit in an array's underlying memory; 0 for a plain DLPack producer, which does not say."""
    if isinstance(array, np.ndarray):
        start, end = byte_bounds(_owner(array))
        return (end - start) // array.itemsize
    return int(array.untyped_storage().nbytes() // array.element_size()) if _is_torch(array) else 0


def as_numpy(array: Any) -> NDArray[Any] | None:
    """A NumPy view of an array's memory; None if NumPy cannot hold such elements."""
    if isinstance(array, np.ndarray | np.generic):
        return np.asarray(array)
    exported = _Exported(array.detach() if _is_torch(array) else array)
    dtype = exported.fields.dtype
    if exported.tensor.device_type != _CPU:
        raise LayoutLabError("Only an array in the CPU's memory can be fed.")
    if dtype.lanes != 1 or dtype.bits % 8 or str(dtype) not in np.sctypeDict:
        return None
    if not prod(exported.fields.shape):
        return np.empty(exported.fields.shape, str(dtype))
    return np.asarray(exported).view(str(dtype))


def _is_torch(array: object) -> bool:
    return any(cls.__module__ == "torch" and cls.__name__ == "Tensor" for cls in type(array).__mro__)


def _data_type(name: str) -> DataType:
    if (found := data_type(name)) is None:
        raise LayoutLabError(f"DLPack has no type code for {name}.")
    return found


def _numpy_fields(array: NDArray[Any]) -> TensorFields:
    dtype = _data_type(array.dtype.name)
    if not array.dtype.isnative or any(step % array.itemsize for step in array.strides):
        raise LayoutLabError(
            "DLPack cannot describe this array: its bytes are swapped, or it steps by part of an element."
        )
    offset = array.__array_interface__["data"][0] - byte_bounds(_owner(array))[0]
    return TensorFields(dtype, array.shape, tuple(step // array.itemsize for step in array.strides), offset)


def _owner(array: NDArray[Any]) -> NDArray[Any]:
    owner, link = array, array.base
    while link is not None:  # as_strided puts an object of its own between a view and its base
        owner, link = link if isinstance(link, np.ndarray) else owner, getattr(link, "base", None)
    return owner


class _Exported:
    """A producer's DLTensor. The capsule is never consumed, so it frees the tensor when this object goes."""

    def __init__(self, array: Any) -> None:
        if not hasattr(array, "__dlpack__"):
            raise LayoutLabError(f"A {type(array).__name__} is no array: it does not offer DLPack.")
        try:
            try:
                self._capsule = array.__dlpack__(max_version=(1, 0), copy=False)
            except TypeError:  # a producer from before DLPack 1.0
                self._capsule = array.__dlpack__()
            name = _name_of(self._capsule)
        except (BufferError, RuntimeError, TypeError, ValueError) as error:
            raise LayoutLabError(f"This {type(array).__name__} cannot be exported through DLPack: {error}") from None
        if name not in (b"dltensor", b"dltensor_versioned"):
            raise LayoutLabError(f"This {type(array).__name__} gave a capsule called {name!r}, not a DLPack tensor.")
        start = _pointer_in(self._capsule, name) + _VERSIONED_HEADER * name.endswith(b"versioned")
        tensor = self.tensor = DLTensor.from_address(start)
        shape = tuple(tensor.shape[axis] for axis in range(tensor.ndim))
        strides = tuple(tensor.strides[: tensor.ndim]) if tensor.strides else strides_of(row_major(len(shape)), shape)
        self.fields = TensorFields(DataType(tensor.code, tensor.bits, tensor.lanes), shape, strides, tensor.byte_offset)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        fields, size = self.fields, self.fields.dtype.bytes
        strides = tuple(step * size for step in fields.strides)
        data = self.tensor.data + fields.byte_offset, True
        return {"version": 3, "shape": fields.shape, "typestr": f"|V{size}", "strides": strides, "data": data}
