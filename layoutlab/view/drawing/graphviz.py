"""Calling Graphviz: the one in pygraphviz's wheel, or else the system's."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path

from layoutlab.support.errors import LayoutLabError

# -P keeps the worker's folder, whose modules shadow standard ones, off its path.
_WORKER_COMMAND = [sys.executable, "-P", str(Path(__file__).with_name("graphviz_worker.py"))]
_SECONDS = 300
_waiting: ContextVar[subprocess.Popen[str] | None] = ContextVar("waiting", default=None)


@contextmanager
def worker_waiting() -> Iterator[None]:
    """Starts the worker now, so that it is ready when a model has been read and solved."""
    with _started(_WORKER_COMMAND) as worker:
        token = _waiting.set(worker)
        try:
            yield
        finally:
            _waiting.reset(token)


def run_dot(sources: Sequence[str], output_format: str) -> list[str]:
    """Each DOT source, laid out, in a text format such as `json0` or `svg`."""
    waiting = _waiting.get()
    try:
        with nullcontext(waiting) if waiting and waiting.poll() is None else _started(_WORKER_COMMAND) as worker:
            return list(json.loads(_answer(worker, json.dumps([output_format, sources]))))
    except LayoutLabError:
        if (dot := shutil.which("dot")) is None:
            raise
    drawn = []
    for source in sources:
        with _started([dot, f"-T{output_format}"]) as process:
            drawn.append(_answer(process, source))
    return drawn


@contextmanager
def _started(command: list[str]) -> Iterator[subprocess.Popen[str]]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


def _answer(process: subprocess.Popen[str], text: str) -> str:
    try:
        output, errors = process.communicate(text, _SECONDS)
    except subprocess.TimeoutExpired:
        raise LayoutLabError(f"Graphviz did not finish drawing the graph in {_SECONDS} seconds.") from None
    if process.returncode:
        cause = (errors.strip().splitlines() or [f"exit code {process.returncode}"])[-1]
        raise LayoutLabError(f"Graphviz could not draw the graph: {cause}")
    return output
