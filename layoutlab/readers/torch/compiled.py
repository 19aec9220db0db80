"""What `torch.compile` leaves on a module or a function: reading its settings, and compiling again with them.

In a private copy each compiled part is a `Region`, which runs uncompiled until a runtime compiles it.
"""

import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, wraps
from types import FunctionType
from typing import Any

import torch

from layoutlab.support.errors import ModelError

INDUCTOR = "inductor"
_IN_PLACE = "_compiled_call_impl"  # where `module.compile()` keeps its result
_HOOKS = tuple(name for name in vars(torch.nn.Module()) if name.startswith(("_forward_", "_backward_")))


@dataclass(frozen=True, eq=False)
class Compiler:
    """The arguments of one `torch.compile`. Inductor's `mode` is spelled out as the `options` that it stands for."""

    name: str = INDUCTOR
    backend: Any = INDUCTOR
    options: Mapping[str, Any] = field(default_factory=dict)
    mode: str | None = None
    dynamic: bool | None = None
    fullgraph: bool = False

    @property
    def is_inductor(self) -> bool:
        return isinstance(self.backend, str) and self.backend == INDUCTOR

    @cached_property
    def identity(self) -> bytes:
        """A value that is equal for equal arguments."""
        import cloudpickle

        return bytes(cloudpickle.dumps([getattr(self, each.name) for each in fields(self)]))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.identity,)

    def __deepcopy__(self, memo: object) -> "Compiler":
        return self

    def with_options(self, options: Mapping[str, Any]) -> "Compiler":
        """Add some of Inductor's options. Another back end stays as it is."""
        return replace(self, options={**self.options, **options}) if self.is_inductor else self

    def through(self, backend: Callable[..., Any]) -> "Compiler":
        """Capture the same graphs, and hand them to another back end."""
        return replace(self, backend=backend, options={}, mode=None)

    def decorator(self, *, is_isolated: bool = False) -> Any:
        """Give what compiles a module or a function so. All that it compiles share their code, and no other does."""
        return torch.compile(
            torch.nn.Identity(),
            backend=self.backend,
            options=dict(self.options) or None,
            mode=self.mode,
            dynamic=self.dynamic,
            fullgraph=self.fullgraph,
            isolate_recompiles=is_isolated,
        ).dynamo_ctx


def _unpickled(identity: bytes) -> Compiler:
    import cloudpickle

    compiler = Compiler(*cloudpickle.loads(identity))
    vars(compiler)["identity"] = identity
    return compiler


def compiler_of(value: Any) -> Compiler | None:
    """Give the settings of a module or function that `torch.compile` returned, and None for anything else."""
    frames = sys.modules.get("torch._dynamo.eval_frame")
    if frames is None:
        return None
    if isinstance(value, frames.OptimizedModule):
        context = value.dynamo_ctx
    elif isinstance(value, FunctionType) and vars(value).get("_torchdynamo_wrapper_id") == id(value):
        context = inspect.getclosurevars(value).nonlocals.get("self")
    else:
        return None
    if not isinstance(context, frames.OptimizeContext):  # it may be `torch.compiler.disable`
        return None
    try:
        backend = frames.innermost_backend(context.callback)
        own = Compiler(dynamic=context._dynamic, fullgraph=context.fullgraph)
        if isinstance(backend, torch._TorchCompileInductorWrapper):
            return replace(own, options=dict(backend.config))
        if isinstance(backend, torch._TorchCompileWrapper):
            return replace(own, name=backend.compiler_name, backend=backend.compiler_fn, **backend.kwargs)
    except AttributeError as error:
        raise ModelError(
            f"The settings of a compiled model cannot be read in PyTorch {torch.__version__} ({error}). "
            "Load the model as it was before `torch.compile`."
        ) from None
    name = str(getattr(backend, "__name__", type(backend).__name__))
    return own if name == INDUCTOR else replace(own, name=name, backend=backend)


def unwrapped(value: Any) -> Any:
    """Give the module or function that `torch.compile` was given, or else the value itself."""
    if compiler_of(value) is None:
        return value
    return unwrapped(value._orig_mod if isinstance(value, torch.nn.Module) else value._torchdynamo_orig_callable)


def has_own_hooks(value: Any) -> bool:
    """Tell whether a module has hooks. Those of a `torch.compile` wrapper run outside the compiled code."""
    return isinstance(value, torch.nn.Module) and any(vars(value).get(name) for name in _HOOKS)


def any_compiler_of(value: Any) -> Compiler | None:
    """Give the settings of what `torch.compile` returned, or of a module after `module.compile()`."""
    return compiler_of(value) or _in_place(value)


def _in_place(value: Any) -> Compiler | None:
    return compiler_of(vars(value).get(_IN_PLACE)) if isinstance(value, torch.nn.Module) else None


def compiled_parts(module: torch.nn.Module) -> dict[str, Compiler]:
    """Give the compiled modules in a module, itself too, by their paths."""
    found = {path: any_compiler_of(each) for path, each in module.named_modules()}
    return {path: compiler for path, compiler in found.items() if compiler is not None}


def set_options(module: torch.nn.Module, options: Mapping[str, Any]) -> None:
    """Make each of the `compiled_parts` compile with these options of Inductor's besides its own, in place."""
    for path, compiler in compiled_parts(module).items():
        part, decorator = module.get_submodule(path), compiler.with_options(options).decorator()
        if compiler_of(part) is None:
            vars(part)[_IN_PLACE] = decorator(part._call_impl)
        else:
            part.dynamo_ctx = decorator
            part._initialize()


class Region:
    """A compiled part of a private copy. One that `is_in_place` stands for `target.compile()`."""

    def __init__(self, compiler: Compiler, target: Any, *, is_in_place: bool = False) -> None:
        self.compiler, self.target, self.is_in_place = compiler, target, is_in_place
        self.run = target

    def compile(self, decorator: Callable[[Any], Any]) -> None:
        if self.is_in_place:
            vars(self.target)[_IN_PLACE] = decorator(self.target._call_impl)
        else:
            self.run = decorator(self.target)

    def as_function(self) -> Callable[..., Any]:
        """Give a function that runs it, which unlike this object can be a method."""

        @wraps(self.target)
        def call(*args: Any, **kwargs: Any) -> Any:
            return self.run(*args, **kwargs)

        return call


class CompiledModule(torch.nn.Module):  # type: ignore[misc]
    """What `torch.compile` makes of a module, in a private copy. Its weights have the same paths."""

    def __init__(self, compiler: Compiler, module: torch.nn.Module) -> None:
        super().__init__()
        self._orig_mod, self._region = module, Region(compiler, module)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self._region.run(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        module = vars(self).get("_modules", {}).get("_orig_mod")
        return module if name == "_orig_mod" else getattr(module, name)


def as_region(value: Any, copy: Callable[[Any], Any], copy_plainly: Callable[[Any], Any]) -> Any:
    """Copy a compiled module or function, with a region in the place of its compiled code."""
    if (compiler := _in_place(value)) is not None:
        made = copy_plainly(value)  # a module leaves its compiled code out of its state
        vars(made)["_region"] = Region(compiler, made, is_in_place=True)
        return made
    compiler = compiler_of(value)
    assert compiler is not None
    if not isinstance(value, torch.nn.Module):
        return Region(compiler, copy(unwrapped(value))).as_function()
    made = CompiledModule(compiler, copy(value._orig_mod))
    made.__dict__.update({name: copy(vars(value)[name]) for name in _HOOKS}, training=value.training)
    return made
