"""Keeping the model's whole stack for each node. Export alone keeps only the frames of functions called `forward`."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple
from unittest.mock import patch

import torch
from torch.fx.proxy import TracerBase

_TORCH = Path(torch.__file__).parent
_MODULES, _MODULE_CALLS = str(_TORCH / "nn" / "modules"), str(_TORCH / "nn" / "modules" / "module.py")
_MACHINERY = (f"{_TORCH}{os.sep}", str(Path(__file__).parents[1]), "<eval_with_key")
_OWN_GRADIENTS = {
    str(_TORCH / "autograd" / "function.py"): "a custom autograd.Function",
    str(_TORCH / "utils" / "checkpoint.py"): "activation checkpointing",
}


class OnStacks(NamedTuple):
    """What was on the stacks: the features whose own backward pass an exported graph lacks, and each line's code."""

    lost_gradients: set[str]
    codes: dict[tuple[str, int], CodeType | None]


@contextmanager
def whole_stacks(entry_file: str) -> Iterator[OnStacks]:
    """Make export keep the model's frames, which are those below the last one in `entry_file`."""
    lost, codes = seen = OnStacks(set(), {})

    def model_frames(_: Any, stack: traceback.StackSummary) -> traceback.StackSummary:
        start = max((index for index, frame in enumerate(stack) if frame.filename == entry_file), default=-1)
        inner = stack[start + 1 :]
        lost.update(_OWN_GRADIENTS[frame.filename] for frame in inner if frame.filename in _OWN_GRADIENTS)
        own = [frame for frame in inner if _is_the_models(frame)]
        if new := [key for frame in own if (key := (frame.filename, frame.lineno or 0)) not in codes]:
            running = {
                (each.f_code.co_filename, line): each.f_code for each, line in traceback.walk_stack(sys._getframe())
            }
            codes.update((key, running.get(key)) for key in new)
        return traceback.StackSummary.from_list(own)

    with patch.object(TracerBase, "_filter_traceback_frames", model_frames, create=True):
        yield seen


def _is_the_models(frame: traceback.FrameSummary) -> bool:
    if frame.filename.startswith(_MODULES):
        return frame.filename != _MODULE_CALLS
    is_generated = frame.filename == "<string>" and frame.name in ("<lambda>", "__init__")
    return not (is_generated or frame.filename.startswith(_MACHINERY))
