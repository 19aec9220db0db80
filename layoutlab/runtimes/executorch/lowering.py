"""Lowering exported programs for a delegate, in a child process, to see the copies that it really makes."""

import io
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from math import inf
from time import time
from typing import Any

from layoutlab.runtimes.lowered import LoweredProgram
from layoutlab.support.child import in_child
from layoutlab.support.errors import LayoutLabError, MeasureError
from layoutlab.support.files import scratch_folder
from layoutlab.support.progress import reached

_EXECUTORCH = "Install it in layoutlab's folder with: pip install '.[executorch]'"
_LONGEST_CAUSE = 400


@dataclass(frozen=True)
class Toolchain:
    """How one delegate is lowered for.

    `module` has `lower(exported, options) -> LoweredProgram`, and is imported in the child alone. `needs` has the
    packages that it takes besides ExecuTorch, each with a sentence on how to get it. A plan's passes join its
    `options`, and `measure` adds those in `for_measuring`. If it `can_run`, its runtime comes with ExecuTorch.
    """

    title: str
    module: str
    needs: Mapping[str, str] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    for_measuring: tuple[str, ...] = ()
    can_run: bool = False

    def why_missing(self) -> str | None:
        """Say which package it lacks, without importing any."""
        for package, remedy in {"executorch": _EXECUTORCH, **self.needs}.items():
            if find_spec(package) is None:
                return f"Lowering for {self.title} needs the package {package}. {remedy}"
        return None

    def lower(self, exported: Any, passes: tuple[str, ...] = ()) -> LoweredProgram:
        """Lower one program, which is left as it was."""
        [outcome] = self.lower_each([(exported, passes)])
        if isinstance(outcome, MeasureError):
            raise outcome
        return outcome

    def lower_each(
        self, programs: Sequence[tuple[Any, tuple[str, ...]]], seconds: float = inf
    ) -> list[LoweredProgram | MeasureError]:
        """Lower programs in one process, which takes seconds to start. One that is refused has the error in its place.

        After the first, those that would not be done within `seconds` are left out.
        """
        if reason := self.why_missing():
            raise MeasureError(reason)
        jobs = [(_saved(exported), (*self.options, *passes)) for exported, passes in programs]
        with scratch_folder() as scratch:
            return in_child(f"The lowering for {self.title}", _lower_each, self, jobs, time() + seconds, str(scratch))


def _saved(exported: Any) -> bytes:
    import torch

    buffer, bare = io.BytesIO(), copy(exported)
    bare._example_inputs = None  # they would be pickled, and may be objects of the user's
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.export.save(bare, buffer)
    except Exception as error:  # PyTorch's serialiser has no error class that covers what it cannot save
        raise MeasureError(f"PyTorch cannot save this program to hand it to the lowering: {_cause(error)}") from None
    return buffer.getvalue()


def _lower_each(
    toolchain: Toolchain, jobs: list[tuple[bytes, tuple[str, ...]]], end: float, scratch: str
) -> list[LoweredProgram | MeasureError]:
    from layoutlab.runtimes.executorch.lowerings.graphs import loaded

    tempfile.tempdir = scratch  # a converter leaves its files for the end of the process, which never comes
    reached(f"importing the back end for {toolchain.title}")
    lower = import_module(toolchain.module).lower
    outcomes: list[LoweredProgram | MeasureError] = []
    start = time()
    for archive, passes in jobs:
        if outcomes and time() + (time() - start) / len(outcomes) > end:
            break
        reached(f"lowering for {toolchain.title}")
        try:
            outcomes.append(lower(loaded(archive), passes) if passes else lower(loaded(archive)))
        except LayoutLabError as error:
            outcomes.append(MeasureError(str(error)))
        except Exception as error:  # the passes' errors share no base class
            outcomes.append(MeasureError(f"The lowering for {toolchain.title} fails: {_cause(error)}"))
    return outcomes


def _cause(error: BaseException) -> str:
    """Give the innermost error, which says the most, since a pass manager wraps what a pass raises."""
    while error.__cause__ is not None:
        error = error.__cause__
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"[:_LONGEST_CAUSE]
