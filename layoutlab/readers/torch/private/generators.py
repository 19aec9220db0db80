"""Giving one thread its own copies of the global generators of `random` and `numpy.random`."""

import copy
import functools
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

_GLOBAL: dict[ModuleType, Any] = {random: vars(random)["_inst"], np.random: vars(np.random.mtrand)["_rand"]}
_STATE = ("seed", "get_state", "set_state")  # in NumPy these are no bound methods
_LOCK = threading.Lock()
_generators: dict[int, dict[ModuleType, Any]] = {}  # by thread
_originals: dict[tuple[ModuleType, str], Callable[..., Any]] = {}


@contextmanager
def private_generators() -> Iterator[None]:
    """Make this thread's `random.random()` and `np.random.rand()` draw from copies, while other threads draw as ever.

    Saving the states and putting them back would undo those other threads' draws. PyTorch's generator is not covered.
    """
    thread = threading.get_ident()
    _let_dynamo_see_the_originals()
    with _LOCK:
        outer = _generators.get(thread)
        if not _generators:
            _redirect()
        _generators[thread] = {module: copy.deepcopy(generator) for module, generator in _GLOBAL.items()}
    try:
        yield
    finally:
        with _LOCK:
            del _generators[thread]
            if outer is not None:
                _generators[thread] = outer
            while _originals and not _generators:
                (module, name), function = _originals.popitem()
                setattr(module, name, function)


@contextmanager
def seeding_ignored() -> Iterator[None]:
    """Make this thread's `torch.manual_seed` leave PyTorch's global generators alone."""
    _let_dynamo_see_the_originals()
    thread, seed_all = threading.get_ident(), torch.manual_seed

    def manual_seed(seed: int) -> Any:
        return torch.Generator().manual_seed(seed) if threading.get_ident() == thread else seed_all(seed)

    with patch.object(torch, "manual_seed", manual_seed), patch.object(torch.random, "manual_seed", manual_seed):
        yield


@functools.cache
def _let_dynamo_see_the_originals() -> None:
    """Have Dynamo list the functions that it knows, before any is replaced.

    It does so once in a process, by their ids. A list of our stand-ins would break the user's later `torch.compile`.
    """
    from torch._dynamo import trace_rules, variables

    for owner, name in (
        (trace_rules, "_numpy_function_ids"),
        (trace_rules, "get_tensor_method"),
        (trace_rules, "get_torch_obj_rule_map"),
        (variables.UserDefinedObjectVariable, "_supported_random_functions"),
    ):
        getattr(owner, name, lambda: None)()  # these are private, and may go


def _redirect() -> None:
    for module, generator in _GLOBAL.items():
        for name in module.__all__:
            function = getattr(module, name)
            if getattr(function, "__self__", None) is generator or (name in _STATE and hasattr(generator, name)):
                _originals[module, name] = function
                setattr(module, name, _by_thread(module, name, function))


def _by_thread(module: ModuleType, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def draw(*args: Any, **kwargs: Any) -> Any:
        own = _generators.get(threading.get_ident())
        return (function if own is None else getattr(own[module], name))(*args, **kwargs)

    return draw
