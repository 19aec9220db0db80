"""Removing temporary files when the process is terminated, which no `finally` block sees."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
_WATCHDOG = """
import os, shutil, sys
sys.stdin.buffer.read()
path = sys.argv[1]
shutil.rmtree(path, ignore_errors=True) if os.path.isdir(path) else os.unlink(path)
"""
# Each path with the process that made it: a forked child inherits the handler, and must leave its parent's files.
_temporary: dict[Path, int] = {}


@contextmanager
def removed_if_terminated(path: Path) -> Iterator[None]:
    """Remove this file or folder if the process is ended inside the block. Leaving the block removes nothing.

    A signal handler removes it before the process exits. Only the main thread can set one, and the user's own is never
    replaced, so a watchdog process covers the rest, and SIGKILL too, just after the exit.
    """
    path = path.absolute()
    _temporary[path] = os.getpid()
    try:
        with _handling_signals(), _watchdog(path):
            yield
    finally:
        _temporary.pop(path, None)


def remove(path: Path) -> None:
    """Remove a file or a whole folder, if it is there."""
    with suppress(OSError):
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()


@contextmanager
def _handling_signals() -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    unhandled = [each for each in _SIGNALS if is_main and signal.getsignal(each) is signal.SIG_DFL]
    for each in unhandled:
        signal.signal(each, _remove_and_exit)
    try:
        yield
    finally:
        for each in unhandled:
            if signal.getsignal(each) is _remove_and_exit:
                signal.signal(each, signal.SIG_DFL)


def _remove_and_exit(number: int, frame: FrameType | None) -> None:
    for path, maker in list(_temporary.items()):
        if maker == os.getpid():
            remove(path)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process survives the default action


@contextmanager
def _watchdog(path: Path) -> Iterator[None]:
    """Keep a process waiting on a pipe, which removes `path` if this one's death closes that."""
    try:
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _WATCHDOG, str(path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # a signal to our whole process group must spare it
        )
    except OSError:  # the work itself needs no second process
        process = None
    try:
        yield
    finally:
        if process is not None:
            process.kill()
            process.communicate()
