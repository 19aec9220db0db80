"""Telling the user's own code from a library's, and finding the variables through which it can keep data."""

import dis
import enum
import functools
import logging
import sys
import sysconfig
from collections.abc import Iterator
from types import BuiltinMethodType, CellType, CodeType, FunctionType, ModuleType
from typing import Any

import torch

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_IMMUTABLE_TYPE = 1 << 8  # the flag of a class that was written in C
_NEVER_THE_USERS = ("torch", "layoutlab")  # wherever they are installed
_VALUES = (type(None), bool, int, float, complex, str, bytes, range, slice, type(...), CodeType, enum.Enum)
_TORCH_VALUES = (torch.dtype, torch.device, torch.layout, torch.memory_format, torch.Size)
_SHARED_PACKAGES = ("threading", "_thread", "multiprocessing", "concurrent", "asyncio", "_io", "socket", "typing")
_COMPILER = ("torch._dynamo", "torch._inductor", "torch._C._dynamo")
_TORCH_OPS = (torch._ops.OperatorBase, torch._ops.OpOverloadPacket, torch.library.CustomOpDef)
_WRAPPED_FUNCTIONS = (staticmethod, classmethod)
CachedFunction: Any = type(functools.cache(len))


def is_shared(value: object) -> bool:
    """Whether a copy uses this very object: it cannot change, or it stands for something outside, as a lock does."""
    kind = type(value)
    if str(kind.__module__).startswith(_COMPILER) and not issubclass(kind, torch.nn.Module):
        return True
    return issubclass(kind, (*_VALUES, *_TORCH_VALUES, *_TORCH_OPS, logging.Logger)) or (
        str(kind.__module__).partition(".")[0] in _SHARED_PACKAGES
    )


def is_user_code(code: FunctionType | type | ModuleType) -> bool:
    """Whether a function, class or Python module was written in a script or a notebook, and not installed."""
    if isinstance(code, type) and code.__flags__ & _IMMUTABLE_TYPE:
        return False
    if isinstance(code, FunctionType):
        namespace = code.__globals__
    else:
        home = code if isinstance(code, ModuleType) else sys.modules.get(code.__module__)
        namespace = getattr(home, "__dict__", {})
    name, file = str(namespace.get("__name__")), str(namespace.get("__file__"))
    if name == "__main__":
        return True
    if name.partition(".")[0] in (*_NEVER_THE_USERS, *sys.builtin_module_names):
        return False
    return not (file.startswith(_STANDARD_LIBRARY) or "site-packages" in file or "dist-packages" in file)


@functools.lru_cache(maxsize=4096)
def names_in(code: CodeType) -> tuple[frozenset[str], frozenset[str], bool]:
    """The globals that this code reads, all the names that it uses, and whether it assigns to a global."""
    steps = list(dis.get_instructions(code))
    read = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    used, assigns = set(code.co_names), any(step.opname == "STORE_GLOBAL" for step in steps)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            inner_read, inner_used, inner_assigns = names_in(inner)
            read, used, assigns = read | inner_read, used | inner_used, assigns or inner_assigns
    return frozenset(read), frozenset(used), assigns


def globals_read(function: FunctionType) -> dict[str, Any]:
    """The global variables that a function of the user's reads. A library's globals are its own affair."""
    names = names_in(function.__code__)[0] if is_user_code(function) else ()
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def class_members(kind: type) -> dict[str, Any]:
    """The methods and class attributes that a call of an instance may use."""
    return {
        name: value
        for name, value in vars(kind).items()
        if name in ("__call__", "__getitem__", "__setitem__") or not name.startswith(("__", "_abc_"))
    }


def functions_in(member: object) -> list[Any]:
    """The functions behind a property or a static or class method."""
    if isinstance(member, property):
        return [member.fget, member.fset, member.fdel]
    return [member.__func__] if isinstance(member, _WRAPPED_FUNCTIONS) else []


def reaches_data(root: object) -> bool:
    """Whether this code can reach anything that may change, through its closure, its defaults or its globals."""
    pending: list[tuple[Any, frozenset[str]]] = [(root, frozenset())]
    seen: set[tuple[int, frozenset[str]]] = set()
    while pending:
        value, used = pending.pop()
        if is_shared(value) or (id(value), used) in seen:
            continue
        seen.add((id(value), used))
        if isinstance(value, FunctionType):
            _, names, assigns = names_in(value.__code__)
            if is_user_code(value) and (assigns or _assigns_outside(value)):
                return True
            pending += [(each, names) for each in _variables(value)]
        elif isinstance(value, type | ModuleType):
            members = vars(value) if is_user_code(value) else {}
            pending += [(members[name], used) for name in used if name in members and not name.startswith("__")]
        elif isinstance(value, tuple | frozenset):
            pending += [(each, used) for each in value]
        elif functions := functions_in(value):
            pending += [(each, used) for each in functions]
        elif isinstance(value, BuiltinMethodType):
            pending.append((value.__self__, used))
        elif not hasattr(type(value), "__get__") or isinstance(value, CachedFunction):
            return True
    return False


def _assigns_outside(function: FunctionType) -> bool:
    """Whether it assigns to a `nonlocal`, or perhaps to an attribute of a function, a class or a Python module."""
    code = function.__code__
    steps = [(step.opname, step.argval) for step in dis.get_instructions(code)]
    if any(op == "STORE_DEREF" and name in code.co_freevars for op, name in steps):
        return True
    holders = (each for each in _variables(function) if isinstance(each, FunctionType | type | ModuleType))
    return any(op == "STORE_ATTR" for op, _ in steps) and any(map(is_user_code, holders))


def variables_of(function: FunctionType) -> dict[str, Any]:
    """The variables of a function's closure, and the globals that it reads, by name."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    closed = {name: cell.cell_contents for name, cell in cells if name != "__class__" and cell != CellType()}
    return closed | globals_read(function)


def _variables(function: FunctionType) -> Iterator[Any]:
    yield from variables_of(function).values()
    yield from function.__defaults__ or ()
    yield from (function.__kwdefaults__ or {}).values()
    if is_user_code(function):
        yield from (value for name, value in vars(function).items() if not name.startswith("__"))
