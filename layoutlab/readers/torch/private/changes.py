"""Telling whether a model has changed, by going through all that a copy of it would hold."""

import uuid
from collections.abc import Hashable
from types import FunctionType
from typing import Any

import numpy as np
import torch

from layoutlab.readers.torch.private import user_code
from layoutlab.readers.torch.private.copying import Copier


def fingerprint(value: object) -> int:
    """A number that changes when anything that `value` reaches does, but for the elements of its tensors."""
    visitor = _Visitor()
    visitor.whole(value)
    return hash(tuple(visitor.met))


class _Visitor(Copier):
    """A copier that notes each object that it meets."""

    def __init__(self) -> None:
        super().__init__(share_memory=True, stand_ins={})
        self.met: list[object] = []

    def copy(self, value: Any) -> Any:
        self.met.append(_identity(value))
        return super().copy(value)


def _identity(value: Any) -> object:
    """What a fingerprint notes of one object, whose contents it meets later."""
    if type(value) in (bool, int, float, complex, str, bytes):
        return repr(value)  # -1 and -2 have one hash
    if type(value) in (torch.Tensor, torch.nn.Parameter) and value.layout == torch.strided and not value.is_nested:
        return value.data_ptr(), value.shape, value.stride(), value.dtype, value.requires_grad
    if type(value) is np.ndarray:
        return value.shape, hash(value.tobytes())
    if isinstance(value, torch.Tensor):  # it keeps its elements in a way of its own, so it may always have changed
        return uuid.uuid4()
    if user_code.is_shared(value):
        return value if isinstance(value, Hashable) else type(value)
    return value.__code__ if isinstance(value, FunctionType) else type(value)
