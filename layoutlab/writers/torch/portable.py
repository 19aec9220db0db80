"""Running lowered programs side by side on ExecuTorch's runtime. That can crash, so this is for a child process."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from layoutlab.backends.executorch.runtime import loaded_method
from layoutlab.support.errors import WriteError
from layoutlab.support.progress import reached
from layoutlab.writers.outcome import AFTER, BEFORE, Times, times_in_turn


def run_lowered(
    files: Mapping[str, bytes], calls: list[list[Any]], count: int
) -> tuple[dict[str, list[list[Any]]], Times]:
    """The last `count` results of each call in turn, and the times of a call. The original is left out if it fails."""
    from layoutlab.writers.torch.runs import as_array

    results, runs = {}, {}

    def start(name: str) -> None:
        method = loaded_method(files[name])
        results[name] = [list(map(as_array, method(inputs)[-count:])) for inputs in calls]
        runs[name] = partial(method, calls[0])

    if BEFORE in files:
        reached("running the original program")
        with suppress(RuntimeError):
            start(BEFORE)
    reached("running the rewritten program")
    try:
        start(AFTER)
    except RuntimeError as error:
        raise WriteError(f"Nothing was written, because the rewritten program fails in ExecuTorch: {error}") from None
    return results, times_in_turn(runs)
