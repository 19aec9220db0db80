"""Making a plan's edits on a live module."""

import sys
from typing import Any, TypeVar

from layoutlab.api.plan import Plan
from layoutlab.runtimes.registry import runtime_for
from layoutlab.support.errors import WriteError
from layoutlab.support.wording import printable

_Module = TypeVar("_Module")


def apply(plan: Plan, module: _Module) -> _Module:
    """Make a plan's edits on a PyTorch module, in place as `.to()` does, and return the module.

    It keeps its class, its parameter objects and its hooks. An edit that needs a change to its code is refused before
    anything changes, and so is another model's plan.

    Args:
        plan: One on `torch` or `inductor`, as from `tune`.
        module: The module that was loaded, or another instance of that model. It may be compiled.
    """
    torch: Any = sys.modules.get("torch")
    if not isinstance(plan, Plan) or torch is None or not isinstance(module, torch.nn.Module):
        raise WriteError("`apply` takes a plan from `tune` or `assign`, and then the `torch.nn.Module` that it is for.")
    result = plan._result
    runtime = runtime_for(result.graph.program, result.target)
    if runtime is None or not runtime.runs_modules or runtime.why_not(result):
        raise WriteError(
            f"Only a plan on 'torch' or 'inductor', of a model that was given to `load`, can be applied to a module. "
            f"This one is of {result.graph.program.name} on {result.target.name!r}."
        )
    if result.problems:
        raise WriteError(f"Nothing was changed, because under this plan {printable(result.problems[0].message)}")
    runtime.apply(result, module)
    return module
