"""Changing the numbers in an ONNX model: sizes, attributes, constants, element types and versions."""

import onnx
from google.protobuf.descriptor import FieldDescriptor

_INTEGERS = [0, 1, -1, 2, -2, 3, 5, 17, 1000, -1000, 2**31 - 1, 2**31, 2**40, 2**62, 2**63 - 1, -(2**63)]
_FLOATS = [0.0, -1.0, 0.5, 1e-30, 1e30, 3e38, float("inf"), -float("inf"), float("nan")]
_WHOLE = (FieldDescriptor.CPPTYPE_INT32, FieldDescriptor.CPPTYPE_INT64, FieldDescriptor.CPPTYPE_UINT64)
_REAL = (FieldDescriptor.CPPTYPE_FLOAT, FieldDescriptor.CPPTYPE_DOUBLE)


def _numbers(message):
    for field, value in message.ListFields():
        is_list = hasattr(value, "append")
        if field.message_type is not None:
            for inner in value if is_list else [value]:
                yield from _numbers(inner)
        elif field.cpp_type in _WHOLE + _REAL:
            yield from ((message, field, index) for index in (range(len(value))[:8] if is_list else [None]))


def with_damaged_numbers(original, rng):
    proto = onnx.ModelProto.FromString(original.SerializeToString())
    places = list(_numbers(proto))
    for message, field, index in rng.sample(places, min(rng.choice([1, 1, 2, 3]), len(places))):
        number = rng.choice(_FLOATS if field.cpp_type in _REAL else _INTEGERS)
        try:
            if index is None:
                setattr(message, field.name, number)
            else:
                getattr(message, field.name)[index] = number
        except ValueError:
            continue  # the field is too narrow for it
    return proto
