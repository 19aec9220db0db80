"""A deep copy of a model that does not lead back to the original.

`copy.deepcopy` shares functions, so a lambda that uses `self` still runs the original's layers, and a hook still fills
the user's list. Here a function that can reach data is copied too, with its closure and the globals that it reads.
"""

import copy
import copyreg
import functools
import queue
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Mapping
from types import BuiltinMethodType, CellType, FunctionType, MethodType, ModuleType, new_class
from typing import Any, TypeVar

import torch
from torch.utils import _pytree as pytree

from layoutlab.readers.torch.compiled import any_compiler_of, as_region
from layoutlab.readers.torch.private import user_code
from layoutlab.support.errors import ModelError

T = TypeVar("T")
_COPY_THEMSELVES = (torch.fx.GraphModule, torch.jit.ScriptModule)
_MODULE_STATE = ("_forward_", "_backward_", "_parameters", "_buffers", "_modules")
_NEED_THE_CLASS = frozenset({"super", "isinstance", "issubclass"})


def private_copy(value: T, *, share_memory: bool = False, stand_ins: Mapping[int, Any] | None = None) -> T:
    """A copy of `value`, such as `(module, args, kwargs)`, that can be run and changed without the user seeing it.

    Tensors that share memory go on sharing it among themselves, and none has a gradient or a history. What cannot be
    copied, such as a lock or an open file, is shared, and so are the globals of installed libraries. What was compiled
    runs uncompiled.

    Args:
        value: What to copy. Objects that it reaches twice are copied once.
        share_memory: Whether the new tensors use the originals' memory. Only for tracing, which writes to none.
        stand_ins: Objects to use in place of those with these ids.
    """
    return Copier(share_memory, stand_ins or {}).whole(value)


class Copier:
    """The state of one copy. Code is made empty and filled last, since it often refers to the object that holds it."""

    def __init__(self, share_memory: bool, stand_ins: Mapping[int, Any]) -> None:
        self._unfinished: deque[Callable[[], object]] = deque()
        self._latest: type = object
        self._share_memory = share_memory
        self._memo: dict[Any, Any] = dict(stand_ins)  # in the form of `copy.deepcopy`, with which it is shared
        self._alive: list[Any] = []  # so that no id in the memo is used again
        self._namespaces: dict[int, ModuleType] = {}
        self._subclasses: dict[type, type] = {}

    def whole(self, value: T) -> T:
        """Copy a value, and finish all the code that it reaches."""
        try:
            with warnings.catch_warnings(action="ignore"), torch.inference_mode(False):
                made: T = self.copy(value)
                while self._unfinished:
                    self._unfinished.popleft()()
        except Exception as error:  # an object's own `__setstate__` or `__deepcopy__` may raise anything
            raise ModelError(
                f"layoutlab works on a copy of the model, but a {self._latest.__name__} that it holds cannot be "
                f"copied: {type(error).__name__}: {error}"
            ) from error
        return made

    def copy(self, value: Any) -> Any:
        if id(value) in self._memo:
            return self._memo[id(value)]
        if user_code.is_shared(value) or issubclass(type(value), type | ModuleType):
            return value
        self._latest = type(value)
        return self._remember(value, self._new(value))

    def _remember(self, value: Any, made: Any) -> Any:
        self._alive.append(value)
        return self._memo.setdefault(id(value), made)

    def _new(self, value: Any) -> Any:
        kind = type(value)
        if kind in (tuple, frozenset):
            return kind([self.copy(each) for each in value])
        if kind in (list, dict):
            made = self._remember(value, kind())
            return self._filled(made, None, value if kind is list else None, value.items() if kind is dict else None)
        if kind in weakref.ProxyTypes:
            return weakref.proxy(self.copy(value.__repr__.__self__))
        if kind is weakref.ref:
            return value if value() is None else weakref.ref(self.copy(value()))
        if isinstance(value, torch.Tensor):
            return self._tensor(value)
        if isinstance(value, queue.Queue):  # nobody empties the copy, so it has no limit
            return self._filled(kind(), {"queue": value.queue})
        if callable(value) and any_compiler_of(value):
            return as_region(value, self.copy, self._code)
        if callable(value) or user_code.functions_in(value):
            return self._code(value)
        return self._object(value)

    def _tensor(self, tensor: torch.Tensor) -> torch.Tensor:
        if torch.nn.parameter.is_lazy(tensor):
            return copy.deepcopy(tensor, self._memo)
        with torch._C.DisableTorchFunctionSubclass():
            data = tensor.detach()
        if not self._share_memory:
            data = copy.deepcopy(data, self._memo)  # which copies each storage once
        elif data.is_inference():  # autograd refuses such a tensor, but not another on its memory
            data = data.new_empty(0).set_(data.untyped_storage(), data.storage_offset(), data.shape, data.stride())
        if type(data) is torch.Tensor:
            made = torch.Tensor._make_subclass(type(tensor), data, tensor.requires_grad)
        else:
            made = data.requires_grad_(tensor.requires_grad)
        self._remember(tensor, made)
        vars(made).update({name: self.copy(each) for name, each in vars(tensor).items() if name not in vars(made)})
        for hook in (tensor._backward_hooks or {}).values() if made.requires_grad else ():
            made.register_hook(self.copy(hook))
        return made

    def _object(self, value: Any) -> Any:
        kind = type(value)
        if hasattr(kind, "__deepcopy__"):
            if isinstance(value, torch.nn.Module) and not isinstance(value, _COPY_THEMSELVES):
                return self._by_attributes(value)
            return self._copied_by_itself(value)
        try:
            reducer = copyreg.dispatch_table.get(kind)
            recipe = reducer(value) if reducer else value.__reduce_ex__(4)
        except Exception:  # this is how an object says that it cannot be copied
            if isinstance(value, torch.nn.Module):
                return self._by_attributes(value)
            return value
        if isinstance(recipe, str):
            return value
        make, arguments, *contents = recipe
        return self._filled(self._instance(value, make(*map(self.copy, arguments))), *contents[:3])

    def _by_attributes(self, module: torch.nn.Module) -> Any:
        """Copy a module without its own ways of doing so, which would share its functions or refuse."""
        made = self._instance(module, object.__new__(type(module)))
        vars(made).update(self.copy(torch.nn.Module.__getstate__(module)))
        return made

    def _copied_by_itself(self, value: Any) -> Any:
        if isinstance(value, torch.fx.GraphModule):  # its own copy would share hooks, or lose them
            own = {name: self.copy(each) for name, each in vars(value).items() if name.startswith(_MODULE_STATE)}
            made = copy.deepcopy(value, self._memo)
            lost = {name: self.copy(each) for name, each in vars(value).items() if name not in vars(made)}
            vars(made).update(own | lost)
            return made
        return copy.deepcopy(value, self._memo)

    def _instance(self, value: Any, made: Any) -> Any:
        self._remember(value, made)
        kind = type(value)
        is_plain = made is not value and type(made) is kind and kind not in pytree.SUPPORTED_NODES
        if is_plain and (private := self._subclass(kind)) is not kind:
            object.__setattr__(made, "__class__", private)
        return made

    def _filled(self, made: Any, state: Any = None, items: Any = None, pairs: Any = None) -> Any:
        """Give a new object copies of its state and its items, as `pickle` would."""
        if state is not None:
            state = self.copy(state)
            if hasattr(type(made), "__setstate__"):
                made.__setstate__(state)
            else:
                attributes, slots = state if isinstance(state, tuple) else (state, {})
                if attributes:
                    vars(made).update(attributes)
                for name, each in slots.items():
                    object.__setattr__(made, name, each)
        for each in list(items or ()):  # a list first, since another thread may be adding to it
            made.append(self.copy(each))
        for key, each in list(pairs or ()):
            made[self.copy(key)] = self.copy(each)
        return made

    def _code(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            return self._function(value) if user_code.reaches_data(value) else value
        if isinstance(value, MethodType):
            return MethodType(self.copy(value.__func__), self.copy(value.__self__))
        if isinstance(value, BuiltinMethodType):  # such as `activations.append`
            owner = self.copy(value.__self__)
            return value if owner is value.__self__ else getattr(owner, value.__name__)
        if isinstance(value, user_code.CachedFunction):
            inner = value.__wrapped__
            is_own = isinstance(inner, FunctionType) and user_code.is_user_code(inner)
            return functools.lru_cache(**value.cache_parameters())(self.copy(inner)) if is_own else value
        if functions := user_code.functions_in(value):
            return type(value)(*map(self.copy, functions))
        return self._object(value)

    def _function(self, function: FunctionType) -> FunctionType:
        code, is_own = function.__code__, user_code.is_user_code(function)
        names = user_code.names_in(code)[1]
        namespace = vars(self._namespace(function.__globals__)) if is_own else function.__globals__
        cells = tuple(self._cell(cell, names) for cell in function.__closure__ or ())
        made = FunctionType(code, namespace, function.__name__, None, cells)
        made.__qualname__, made.__annotations__ = function.__qualname__, function.__annotations__

        def fill() -> None:
            made.__defaults__, made.__kwdefaults__ = self.copy((function.__defaults__, function.__kwdefaults__))
            vars(made).update(self.copy(vars(function)))
            self._copy_variables(user_code.globals_read(function), namespace, names)

        self._unfinished.append(fill)
        return made

    def _cell(self, cell: CellType, names: frozenset[str]) -> CellType:
        made: CellType = self._remember(cell, CellType())
        if cell != CellType():
            self._unfinished.append(lambda: setattr(made, "cell_contents", self._variable(cell.cell_contents, names)))
        return made

    def _namespace(self, variables: dict[str, Any]) -> ModuleType:
        """The stand-in for one file's globals, which all its copied functions share."""
        if id(variables) not in self._namespaces:
            made = self._namespaces[id(variables)] = ModuleType("private")
            del made.__name__  # Dynamo would import it
            vars(made).update(variables)
        return self._namespaces[id(variables)]

    def _copy_variables(self, variables: Mapping[str, Any], namespace: dict[str, Any], names: frozenset[str]) -> None:
        for name, value in variables.items():
            if (made := self._variable(value, names)) is not value:
                namespace[name] = made

    def _variable(self, value: Any, names: frozenset[str]) -> Any:
        """A copy of a variable, for code that uses these names, as in `store.seen.append(x)`."""
        if isinstance(value, ModuleType) and user_code.is_user_code(value):
            made = self._namespace(vars(value))
            if (id(value), names) not in self._memo:  # Python modules may import each other
                self._memo[id(value), names] = made
                self._copy_variables(
                    {name: vars(value)[name] for name in names & vars(value).keys()}, vars(made), names
                )
            return made
        if isinstance(value, type) and names & user_code.class_members(value).keys() and not names & _NEED_THE_CLASS:
            return self._subclass(value)
        return self.copy(value)

    def _subclass(self, kind: type) -> type:
        """A subclass with copies of those methods and class attributes that reach data, or `kind` if none does."""
        if kind not in self._subclasses:
            self._subclasses[kind] = kind
            is_parametrized = kind.__module__ == torch.nn.utils.parametrize.__name__
            if (user_code.is_user_code(kind) or is_parametrized) and not issubclass(
                kind, tuple | torch.autograd.Function
            ):
                members = {} if is_parametrized else user_code.class_members(kind)
                members = {name: each for name, each in members.items() if user_code.reaches_data(each)}
                # With these after `kind` in the order of methods, `super()` finds the copies too.
                bases = [private for base in kind.__bases__ if (private := self._subclass(base)) is not base]
                if members or bases:
                    body = {"__module__": kind.__module__, "__qualname__": kind.__qualname__, "__slots__": ()}
                    self._subclasses[kind] = new_class(
                        kind.__name__, (kind, *bases), None, lambda own: own.update(body)
                    )
                    self._unfinished.append(lambda: self._give_copies(self._subclasses[kind], members))
        return self._subclasses[kind]

    def _give_copies(self, subclass: type, members: Mapping[str, Any]) -> None:
        for name, member in members.items():
            setattr(subclass, name, self.copy(member))
