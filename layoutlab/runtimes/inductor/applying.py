"""Making a plan's edits, and setting its options, on the user's own compiled module."""

from typing import Any

from layoutlab.plan.result import Result
from layoutlab.readers.torch.compiled import compiled_parts, compiler_of, set_options, unwrapped
from layoutlab.runtimes.inductor.options import InductorOptions
from layoutlab.support.errors import WriteError
from layoutlab.writers.torch.applying import apply_to_module
from layoutlab.writers.torch.hooks import Conversion


def apply_compiled(result: Result, module: Any) -> None:
    """Apply a plan on `inductor` in place. If it raises, nothing has changed."""
    options, loaded = InductorOptions.of(result.request.options), getattr(result.graph.program.source, "module", None)
    inner = module if compiler_of(loaded) else unwrapped(module)  # a wrapper with hooks of its own was loaded whole
    if options.freezing is not None:
        raise WriteError(
            "Nothing was changed, because freezing is a setting of the whole process. Set "
            f"`torch._inductor.config.freezing = {options.freezing}` before the model's first call."
        )
    if options.for_compile and not any(each.is_inductor for each in compiled_parts(module).values()):
        raise WriteError(
            "Nothing was changed, because this plan sets an option of Inductor's, and the module is not compiled with "
            "it. Apply the plan to `torch.compile(model)`."
        )
    apply_to_module(result.for_writing, inner)
    if inner is not module:
        _move_conversions(inner, module)
    if options.for_compile:
        set_options(module, options.for_compile)


def _move_conversions(inner: Any, wrapper: Any) -> None:
    """Convert the inputs before the compiled code begins, as was timed. They replace those of an earlier plan."""
    _take_conversions(wrapper)
    for hook in _take_conversions(inner):
        wrapper.register_forward_pre_hook(hook, with_kwargs=True)


def _take_conversions(module: Any) -> list[Conversion]:
    found = {key: hook for key, hook in module._forward_pre_hooks.items() if isinstance(hook, Conversion)}
    for key in found:
        del module._forward_pre_hooks[key], module._forward_pre_hooks_with_kwargs[key]
    return list(found.values())
