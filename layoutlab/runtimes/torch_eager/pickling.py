"""Pickling those of PyTorch's objects that a script's code may refer to, and cloudpickle alone refuses."""

from types import FunctionType
from typing import Any

import cloudpickle
import torch
from torch._library.custom_ops import OPDEFS

from layoutlab.readers.torch.compiled import Region, compiler_of, unwrapped
from layoutlab.readers.torch.private.user_code import is_user_code

_DEFINED: list[Any] = []  # PyTorch's own table of operators does not keep them alive


class TorchPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Also pickles `torch.ops`, a compiled method, and an operator of the script's, as the calls that define it."""

    def reducer_override(self, value: Any) -> Any:
        if value is torch.ops:
            return getattr, (torch, "ops")
        if isinstance(value, FunctionType) and (compiler := compiler_of(value)) is not None:
            return Region.as_function, (Region(compiler, unwrapped(value)),)
        if isinstance(value, FunctionType) and is_user_code(value):
            return _without_module_name(super().reducer_override(value))
        if not isinstance(value, torch.library.CustomOpDef) or value not in ops_of_the_script():
            return super().reducer_override(value)
        definition = value._namespace, value._name, value._schema, value._init_fn, value._tags
        rules = value._abstract_fn, value._backward_fn, value._setup_context_fn
        return _defined, definition, rules, None, None, _add_rules


def _without_module_name(recipe: Any) -> Any:
    """Have a function that takes its globals along keep to them. Dynamo would look in the module of that name."""
    if recipe is not NotImplemented:
        _code, namespace, *_ = recipe[1]
        namespace.pop("__name__", None)
    return recipe


def ops_of_the_script() -> list[Any]:
    """List the operators that were defined in a script or a notebook, but for those with a kernel for each device."""
    return [
        each
        for each in OPDEFS.values()
        if getattr(each._init_fn, "__module__", None) == "__main__" and len(each._backend_fns) == 1
    ]


def _defined(namespace: str, name: str, schema: str, function: Any, tags: Any) -> Any:
    if (op := OPDEFS.get(f"{namespace}::{name}")) is None:
        op = torch.library.CustomOpDef(namespace, name, schema, function, tags)
        op.register_kernel(None)(function)
        _DEFINED.append(op)
    return op


def _add_rules(op: Any, rules: tuple[Any, Any, Any]) -> None:
    fake, backward, setup_context = rules
    if fake is not None:
        op.register_fake(fake)
    if backward is not None:
        op.register_autograd(backward, setup_context=setup_context)
