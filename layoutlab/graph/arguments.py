"""A node's named arguments, for the targets that replay a framework's own kernels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Invocation:
    """A call of one of a framework's kernels.

    `kernel` is the op without its namespace, its overload, or the `_` of an in-place form.

    A tensor argument is an `Operand`, and a size may be a formula. `is_copying_form` marks the `*_copy` variant of a
    view, under the view's own name. `module_types` are the classes of the modules around an inference call, outermost
    first: in eager inference some of them run a fused kernel in place of the calls that export shows.
    """

    kernel: str
    overload: str
    arguments: Mapping[str, Any]
    in_place: bool = False
    is_copying_form: bool = False
    module_types: tuple[str, ...] = ()
    has_onednn: bool = True  # whether the PyTorch that runs it has oneDNN, switched on
