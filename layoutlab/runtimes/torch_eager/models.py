"""The model to run for a plan: the user's module or its export. Only private copies of it ever run."""

import copy
import io
import sys
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from importlib.machinery import PathFinder
from typing import Any

import cloudpickle
import torch

from layoutlab.readers.torch.private import private_copy
from layoutlab.runtimes.sessions import cause_of
from layoutlab.runtimes.torch_eager.inputs import example_inputs
from layoutlab.runtimes.torch_eager.pickling import TorchPickler
from layoutlab.support.errors import MeasureError
from layoutlab.writers.torch.archive import save
from layoutlab.writers.torch.weights import named_tensors

# Candidates that shared smaller weights would find them in the cache, and those with weights of their own would not.
_LEAST_SHARED_BYTES = 64 << 20


class Model(ABC):
    """Makes instances of one model, each in its first state. It pickles, for a child process."""

    @property
    @abstractmethod
    def original(self) -> Any:
        """What the instances are copies of. It is never run."""

    @abstractmethod
    def instance(self, stand_ins: Mapping[int, Any] | None = None) -> Any:
        """Make an instance, with `stand_ins` in the places of the original's tensors with those ids."""


class ModuleModel(Model):
    """A private copy of the user's module or function, which `make` gives when it is first needed."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    @cached_property
    def original(self) -> Any:
        return self._make()

    def instance(self, stand_ins: Mapping[int, Any] | None = None) -> Any:
        return private_copy(self.original, stand_ins=stand_ins or large_parameters(named_tensors(self.original)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled_module, (pickled(self.original),)


class ProgramModel(Model):
    """An exported program of our own. One that `is_verified` checks its shape guards, and shares no weights."""

    def __init__(self, make: Callable[[], Any], *, is_verified: bool = False) -> None:
        self._make, self._is_verified = make, is_verified

    @cached_property
    def exported(self) -> Any:
        return self._make()

    @cached_property
    def original(self) -> Any:
        exported = copy.copy(self.exported)
        exported._example_inputs = example_inputs(exported) if self._is_verified else None  # guards need them
        with warnings.catch_warnings(action="ignore"):
            return exported.module(check_guards=self._is_verified)

    def instance(self, stand_ins: Mapping[int, Any] | None = None) -> Any:
        shared = {} if self._is_verified else large_parameters(named_tensors(self.original))
        return deep_copy(self.original, stand_ins or shared)

    def __reduce__(self) -> tuple[Any, ...]:
        buffer, bare = io.BytesIO(), copy.copy(self.exported)
        bare._example_inputs = None
        try:
            save(bare, buffer)
        except Exception as error:  # PyTorch's serialiser has no error class that covers what it cannot save
            raise MeasureError(f"PyTorch cannot save the program for another process: {cause_of(error)}") from None
        return _unpickled_program, (buffer.getvalue(), self._is_verified)


def _unpickled_module(data: bytes) -> ModuleModel:
    return ModuleModel(lambda: cloudpickle.loads(data))


def _unpickled_program(data: bytes, is_verified: bool) -> ProgramModel:
    return ProgramModel(lambda: torch.export.load(io.BytesIO(data)), is_verified=is_verified)


def pickled(value: Any) -> bytes:
    """Pickle a module with those of its classes that another process could not import."""
    parts = value.modules() if isinstance(value, torch.nn.Module) else [value]
    names = {getattr(part, "__module__", "__main__") for part in parts} & sys.modules.keys() - {"__main__"}
    unreachable = [sys.modules[name] for name in names if PathFinder.find_spec(name.partition(".")[0]) is None]
    unreachable = [each for each in unreachable if each.__name__ not in cloudpickle.list_registry_pickle_by_value()]
    for module in unreachable:
        cloudpickle.register_pickle_by_value(module)
    try:
        TorchPickler(buffer := io.BytesIO()).dump(value)
        return buffer.getvalue()
    except Exception as error:  # each object's own reduction may raise
        raise MeasureError(f"It cannot be handed to another process: {cause_of(error)}") from None
    finally:
        for module in unreachable:
            cloudpickle.unregister_pickle_by_value(module)


def large_parameters(tensors: Mapping[str, Any]) -> dict[int, Any]:
    """Give a private model's parameters by id if there are so many that its copies should share them."""
    parameters = {id(each): each for each in tensors.values() if isinstance(each, torch.nn.Parameter)}
    return parameters if sum(each.nbytes for each in parameters.values()) >= _LEAST_SHARED_BYTES else {}


def deep_copy(value: Any, stand_ins: Mapping[int, Any]) -> Any:
    """Copy a value, with `stand_ins` in the places of the objects with those ids."""
    with warnings.catch_warnings(action="ignore"), torch.inference_mode(False):
        return copy.deepcopy(value, dict(stand_ins))
