"""Calling Graphviz: the one in pygraphviz's wheel, or else the system's."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from layoutlab.errors import LayoutLabError

_WORKER = Path(__file__).with_name("graphviz_worker.py")
_SECONDS = 300


def run_dot(sources: Sequence[str], output_format: str) -> list[str]:
    """Each DOT source, laid out, in a text format such as `json0` or `svg`."""
    try:
        # -P keeps the worker's folder, whose modules shadow standard ones, off its path.
        return list(json.loads(_run([sys.executable, "-P", str(_WORKER), output_format], json.dumps(sources))))
    except LayoutLabError:
        if (dot := shutil.which("dot")) is None:
            raise
        return [_run([dot, f"-T{output_format}"], source) for source in sources]


def _run(command: list[str], text: str) -> str:
    try:
        done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise LayoutLabError(f"Graphviz did not finish drawing the graph in {_SECONDS} seconds.") from None
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or [f"exit code {done.returncode}"])[-1]
        raise LayoutLabError(f"Graphviz could not draw the graph: {cause}")
    return done.stdout
