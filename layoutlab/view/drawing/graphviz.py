"""Calling the Graphviz in pygraphviz's wheel.

It runs in a child process because its layout engine holds the GIL, so a notebook could not interrupt it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar

from layoutlab.support.child import Child
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.progress import listening

_SECONDS = 300
_waiting: ContextVar[Child | None] = ContextVar("waiting", default=None)


@contextmanager
def worker_waiting() -> Iterator[None]:
    """Start the child now, so that it is ready when a model has been read and solved."""
    with Child("Graphviz", preload=["pygraphviz", __name__]) as child:
        token = _waiting.set(child)
        try:
            yield
        finally:
            _waiting.reset(token)


def run_dot(sources: Sequence[str], output_format: str) -> list[str]:
    """Lay out each DOT source, and return it in a text format such as `json0` or `svg`."""
    waiting = _waiting.get()
    child = Child("Graphviz") if waiting is None or waiting.is_used else nullcontext(waiting)
    try:
        # The explorer draws after it has taken an edit, when its Stop button must have no effect.
        with child as started, listening(lambda stage: None):
            return started.call(_draw, list(sources), output_format, seconds=_SECONDS)
    except TimeoutError:
        raise LayoutLabError(f"Graphviz did not finish drawing the graph in {_SECONDS} seconds.") from None


def _draw(sources: list[str], output_format: str) -> list[str]:
    try:
        import pygraphviz

        return [pygraphviz.AGraph(string=source).draw(format=output_format, prog="dot").decode() for source in sources]
    except (ImportError, OSError, ValueError) as error:
        raise LayoutLabError(f"Graphviz could not draw the graph: {error}") from None
