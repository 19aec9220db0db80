"""Any callable as a module, so that it is traced, copied and measured as one."""

import inspect
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

import torch

from layoutlab.readers.torch.compiled import unwrapped
from layoutlab.readers.torch.private.user_code import variables_of


class Function(torch.nn.Module):  # type: ignore[misc]
    """A module whose forward pass is `function`. It holds the modules that the function uses, so weights have names.

    With one such module, as for a bound method, the paths of weights and layers are those inside it.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        self.forward = function
        modules = _modules_of(function)
        if len(modules) == 1:
            (owner,) = map(unwrapped, modules.values())
            shared = ("_modules", "_parameters", "_buffers", "_non_persistent_buffers_set", "training")
            self.__dict__.update({key: vars(owner)[key] for key in shared})
        else:
            self._modules.update(modules)


def name_of(module: Any) -> str:
    """The name of a module's class, or of the function that it stands for."""
    if not isinstance(module, Function):
        return type(module).__name__
    function = module.forward
    while isinstance(function, partial):
        function = function.func
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def _modules_of(function: Any) -> dict[str, torch.nn.Module]:
    """The modules among a function's variables, or among the attributes of its object, each under its name there."""
    owner = getattr(function, "__self__", function)
    if isinstance(owner, torch.nn.Module):
        return {"self": owner}
    if isinstance(function, partial):
        given = {f"args_{index}": each for index, each in enumerate(function.args)}
        variables = {**_modules_of(function.func), **given, **function.keywords}
    elif isinstance(owner, FunctionType):
        variables = variables_of(inspect.unwrap(owner)) if isinstance(inspect.unwrap(owner), FunctionType) else {}
    else:
        variables = getattr(owner, "__dict__", {})
    names = {id(each): name for name, each in variables.items() if isinstance(each, torch.nn.Module)}
    return {name: variables[name] for name in sorted(names.values())}
