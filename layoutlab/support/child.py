"""Running a function in a fresh process, so that a crash in a native runtime is an error and not a dead kernel.

The child is a new interpreter with this one's `sys.path`. It is never forked, since native thread pools do not survive
that, and it never imports `__main__`, so a script needs no guard.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from math import inf
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from time import monotonic, sleep
from typing import IO, Any, Self, TypeVar, cast

from layoutlab.support import progress
from layoutlab.support.errors import CrashError, LayoutLabError
from layoutlab.support.wording import printable

_Value = TypeVar("_Value")
_Message = tuple[str, Any]
# An interrupt reaches the whole process group. It is the parent that ends its child, or else that would be a crash.
# The package's public front takes far longer to import than most work needs, so it is run only if it is asked for.
_START = """
import signal, sys
signal.signal(signal.SIGINT, lambda *_: None)
sys.path[:] = sys.argv[2:]
from importlib.util import find_spec, module_from_spec
package = sys.modules["layoutlab"] = module_from_spec(find_spec("layoutlab"))
def front(name):
    del package.__getattr__
    package.__spec__.loader.exec_module(package)
    return getattr(package, name)
package.__getattr__ = front
from layoutlab.support.child import serve
serve(sys.argv[1])
"""
# ONNX Runtime is imported only in a child. Unless this is set by then, it keeps a device id and reports to its maker.
_OFFLINE = {"ORT_DISABLE_TELEMETRY": "1"}
_POLL_SECONDS, _HEARTBEAT_SECONDS = 0.2, 1.0
_LOG_BYTES = 2000
_serving = Event()


def in_child(title: str, function: Callable[..., _Value], *arguments: Any) -> _Value:
    """Call a function in a new process. See `Child.call`."""
    with Child(title) as child:
        return child.call(function, *arguments)


class Child:
    """A process for one call. It starts at once, and is killed when its `with` block ends.

    `title` says what runs in it, for messages. The modules in `preload` are imported while it waits for the call.
    """

    def __init__(self, title: str, preload: Sequence[str] = ()) -> None:
        self._title, self.is_used = title, False
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  (`__exit__` closes it)
        command = [sys.executable, "-c", _START, " ".join(preload), *map(str, sys.path)]
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log, env=os.environ | _OFFLINE
            )
        except OSError as error:
            self._log.close()
            raise LayoutLabError(f"Cannot start a process for {title}: {error.strerror or error}.") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        for file in filter(None, (self._process.stdin, self._process.stdout, self._log)):
            with suppress(OSError):
                file.close()

    def call(self, function: Callable[..., _Value], *arguments: Any, seconds: float = inf) -> _Value:
        """Return `function(*arguments)`. It must be a module's own function, and its arguments and result must pickle.

        What it raises is raised here, and a crash is a `CrashError` that names the stage last reached. Its progress is
        passed on, so a listener can stop it. After `seconds` this raises `TimeoutError`.
        """
        request, self.is_used = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL), True
        messages = SimpleQueue[_Message]()
        Thread(target=_relay, args=(self._process, request, messages), daemon=True).start()
        kind, value = _last_message(messages, self._title, monotonic() + seconds)
        if kind == "ended":
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(5)  # its pipes close just before it has an exit status
            self._process.kill()
            raise CrashError(_crash_message(self._title, self._process.wait(), value, self._log), value)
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


def _last_message(messages: SimpleQueue[_Message], title: str, deadline: float) -> _Message:
    """Wait for the child's result, error or end, and pass its progress on.

    The stage is repeated while the child is silent, because a listener can stop the work only when it is called.
    """
    stage = None
    while monotonic() < deadline:
        with suppress(Empty):
            kind, value = messages.get(timeout=_POLL_SECONDS)
            if kind not in ("progress", "alive"):
                return kind, stage if kind == "ended" else value
            stage = value or stage
        progress.reached(stage or f"starting {title}")
    raise TimeoutError


def _crash_message(title: str, status: int, stage: str | None, log: IO[bytes]) -> str:
    how = f"exit status {status}"
    if status < 0:
        how = signal.strsignal(-status) or f"signal {-status}"
        if -status == signal.SIGKILL:
            how += ", perhaps for lack of memory"
    log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_BYTES))
    lines = log.read().decode(errors="replace").strip().splitlines()
    where = f" while {stage}" if stage else ""
    last_words = f" It said: {printable(lines[-1].strip()[:300])}" if lines else ""
    return f"{title} crashed{where} ({how}).{last_words}"


def is_child() -> bool:
    """Tell whether this process is one of ours, whose settings and generators are nobody else's."""
    return _serving.is_set()


def serve(preload: str) -> None:
    """Answer the parent's one call. This is the child's side."""
    _serving.set()
    gc.set_threshold(20_000)  # or else a tenth of a framework's import goes to the collector
    replies, lock = os.fdopen(os.dup(1), "wb"), Lock()
    os.dup2(2, 1)  # what a runtime prints must not get among the replies

    def send(kind: str, value: object) -> None:
        with lock:
            replies.write(pickle.dumps((kind, value), pickle.HIGHEST_PROTOCOL))
            replies.flush()

    try:
        for module in preload.split():
            import_module(module)
        function, arguments = pickle.load(sys.stdin.buffer)
        Thread(target=_end_with_parent, args=(send,), daemon=True).start()
        with progress.listening(lambda stage: send("progress", stage)):
            send("result", function(*arguments))
    except Exception as error:
        send("error", _portable(error))
    finally:
        os._exit(0)  # a runtime's own clean-up can hang or crash


def _end_with_parent(send: Callable[[str, object], None]) -> None:
    """End this process once writing to the parent fails.

    Waiting in a read of standard input would be simpler, but on Windows that blocks the loading of native libraries.
    """
    with suppress(OSError):
        while True:
            sleep(_HEARTBEAT_SECONDS)
            send("alive", None)
    os._exit(1)


def _portable(error: Exception) -> Exception:
    """Return the error in a form that pickles. One that is a bug keeps its traceback."""
    if isinstance(error, LayoutLabError):
        return error
    return RuntimeError(f"In the child process:\n{''.join(traceback.format_exception(error))}")
