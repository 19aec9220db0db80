"""Keeping the model's whole stack for each node. Export alone keeps only the frames of functions called `forward`."""

import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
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


@contextmanager
def whole_stacks(entry_file: str) -> Iterator[set[str]]:
    """Make export keep the model's frames, which are those below the last one in `entry_file`.

    It yields a set, which collects the features on those stacks whose own backward pass an exported graph lacks.
    """
    lost: set[str] = set()

    def model_frames(_: Any, stack: traceback.StackSummary) -> traceback.StackSummary:
        start = max((index for index, frame in enumerate(stack) if frame.filename == entry_file), default=-1)
        inner = stack[start + 1 :]
        lost.update(_OWN_GRADIENTS[frame.filename] for frame in inner if frame.filename in _OWN_GRADIENTS)
        return traceback.StackSummary.from_list([frame for frame in inner if _is_the_models(frame)])

    with patch.object(TracerBase, "_filter_traceback_frames", model_frames, create=True):
        yield lost


def _is_the_models(frame: traceback.FrameSummary) -> bool:
    if frame.filename.startswith(_MODULES):
        return frame.filename != _MODULE_CALLS
    is_generated = frame.filename == "<string>" and frame.name in ("<lambda>", "__init__")
    return not (is_generated or frame.filename.startswith(_MACHINERY))
