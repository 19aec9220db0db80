"""Running a `.pte` on ExecuTorch's runtime. A kernel can crash its process, so this is for a child."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

RUNTIME = "ExecuTorch"


@contextmanager
def on_threads(threads: int | None) -> Iterator[int]:
    """Gives the number in use. A delegate takes the pool that there is when it is loaded."""
    from executorch.extension.pybindings import portable_lib

    before = portable_lib._threadpool_get_thread_count()
    if (threads or before) != before:
        portable_lib._unsafe_reset_threadpool(threads)
    try:
        yield threads or before
    finally:
        if (threads or before) != before:
            portable_lib._unsafe_reset_threadpool(before)


def loaded_method(pte: bytes) -> Callable[[Sequence[Any]], Sequence[Any]]:
    """It raises `RuntimeError`, as the method does."""
    from executorch.runtime import Runtime

    program = Runtime.get().load_program(pte)
    names = sorted(program.method_names)
    method = program.load_method("forward" if "forward" in names else names[0])

    def execute(inputs: Sequence[Any], _kept: object = program) -> Sequence[Any]:  # the method lives in its memory
        return list(method.execute(inputs))

    return execute
