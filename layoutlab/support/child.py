"""Running a function in a fresh process, so that a crash in a native runtime is an error and not a dead kernel.

The child is a new interpreter with this one's `sys.path`. It is never forked, since native thread pools do not survive
that, and it never imports `__main__`, so a script needs no guard.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, TypeVar, cast

from layoutlab.support import progress
from layoutlab.support.errors import CrashError, LayoutLabError
from layoutlab.support.wording import printable

_Value = TypeVar("_Value")
_Message = tuple[str, Any]
# The package's public front takes far longer to import than most work needs, so it is run only if it is asked for.
_START = """
import sys
sys.path[:] = sys.argv[1:]
from importlib.util import find_spec, module_from_spec
package = sys.modules["layoutlab"] = module_from_spec(find_spec("layoutlab"))
def front(name):
    del package.__getattr__
    package.__spec__.loader.exec_module(package)
    return getattr(package, name)
package.__getattr__ = front
from layoutlab.support.child import serve
serve()
"""
# ONNX Runtime is imported only in a child. Unless this is set by then, it keeps a device id and reports to its maker.
_OFFLINE = {"ORT_DISABLE_TELEMETRY": "1"}
_POLL_SECONDS = 0.2
_LOG_BYTES = 2000


def in_child(runtime: str, function: Callable[..., _Value], *arguments: Any) -> _Value:
    """`function(*arguments)`, which must be a module's own function. Its arguments and result must pickle.

    What it raises is raised here, and a crash is a `CrashError` that names `runtime` and the stage last reached. Its
    progress is passed on. If the listener raises, or the user interrupts, the child is killed.
    """
    request = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
    with tempfile.TemporaryFile() as log:
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        try:
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env={**os.environ, **_OFFLINE}
            )
        except OSError as error:
            raise LayoutLabError(f"Cannot start a process for {runtime}: {error.strerror or error}.") from error
        messages = SimpleQueue[_Message]()
        relay = Thread(target=_relay, args=(process, request, messages), daemon=True)
        try:
            relay.start()
            kind, value = _last_message(messages, runtime)
            if kind == "ended":
                with suppress(subprocess.TimeoutExpired):
                    process.wait(5)  # its pipes close just before it has an exit status
        finally:
            process.kill()
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()
        if kind == "ended":
            raise CrashError(_crash_message(runtime, process.returncode, value, log), value)
    if kind == "error":
        raise value
    return cast(_Value, value)


def _relay(process: subprocess.Popen[bytes], request: bytes, messages: SimpleQueue[_Message]) -> None:
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(request)
        process.stdin.flush()
        while True:
            messages.put(pickle.load(process.stdout))
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        messages.put(("ended", None))
    except Exception as error:  # a reply that cannot be rebuilt here
        messages.put(("error", error))


def _last_message(messages: SimpleQueue[_Message], runtime: str) -> _Message:
    """The stage is repeated while the child is silent, because a listener can stop the work only when it is called."""
    stage = None
    while True:
        with suppress(Empty):
            kind, value = messages.get(timeout=_POLL_SECONDS)
            if kind != "progress":
                return kind, stage if kind == "ended" else value
            stage = value
        progress.reached(stage or f"starting {runtime}")


def _crash_message(runtime: str, status: int, stage: str | None, log: IO[bytes]) -> str:
    how = f"exit status {status}"
    if status < 0:
        how = signal.strsignal(-status) or f"signal {-status}"
        if -status == signal.SIGKILL:
            how += ", perhaps for lack of memory"
    log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_BYTES))
    lines = log.read().decode(errors="replace").strip().splitlines()
    where = f" while {stage}" if stage else ""
    last_words = f" It said: {printable(lines[-1].strip()[:300])}" if lines else ""
    return f"{runtime} crashed{where} ({how}).{last_words}"


def serve() -> None:
    """The child's side."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a runtime prints must not get among the replies

    def send(kind: str, value: object) -> None:
        replies.write(pickle.dumps((kind, value), pickle.HIGHEST_PROTOCOL))
        replies.flush()

    try:
        function, arguments = pickle.load(sys.stdin.buffer)
        Thread(target=_end_with_parent, daemon=True).start()
        with progress.listening(lambda stage: send("progress", stage)):
            send("result", function(*arguments))
    except Exception as error:
        send("error", _portable(error))
    os._exit(0)  # a runtime's own clean-up can hang or crash


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def _portable(error: Exception) -> Exception:
    """The error in a form that pickles. One that is a bug keeps its traceback."""
    if isinstance(error, LayoutLabError):
        return error
    return RuntimeError(f"In the child process:\n{''.join(traceback.format_exception(error))}")
