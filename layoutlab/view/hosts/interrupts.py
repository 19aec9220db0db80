"""Hearing a notebook's interrupt from work that runs beside the kernel's own thread.

A kernel ignores the signal between two messages, and may answer a widget on another thread, where Python raises no
KeyboardInterrupt. So the signal is heard in two ways, neither of which changes what the user's cells see.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_UNTIL_INTERRUPTED = "import os, signal; signal.signal(signal.SIGINT, signal.SIG_DFL); os.read(0, 1)"


@contextmanager
def interrupt_calling(action: Callable[[], None]) -> Iterator[None]:
    """Within the block, have an interrupt call `action` in place of raising. Only the main thread can hear one."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is None:
        yield
        return
    previous = signal.signal(signal.SIGINT, lambda *_: action())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


class InterruptWatch:
    """An idle process that an interrupt ends, since Jupyter signals the kernel's whole process group.

    It also ends with this process, whose pipe it reads. Windows has no such groups, and there it hears nothing.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        if os.name == "posix":
            with suppress(OSError):
                command = [sys.executable, "-I", "-S", "-c", _UNTIL_INTERRUPTED]
                self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)

    @property
    def has_heard(self) -> bool:
        return self._process is not None and self._process.poll() == -signal.SIGINT

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.communicate()
