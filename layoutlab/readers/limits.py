"""Stopping a file that would grow without end."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from layoutlab.support.errors import ModelError

DEEPEST_NESTING = 64
MOST_NODES = 1_000_000
_Body = TypeVar("_Body", bound=Hashable)


def check_depth(depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise ModelError(f"subgraphs and functions nest more than {DEEPEST_NESTING} deep.")


def check_written_out(main: _Body, contents: Callable[[_Body], tuple[int, Iterable[_Body]]]) -> None:
    """Refuse a program that would have too many nodes or levels once its calls are written out.

    `contents` gives a body's own number of nodes, and a body for each call in it.
    """
    sizes: dict[_Body, int] = {}

    def size(body: _Body, depth: int) -> int:
        if body not in sizes:
            check_depth(depth)
            sizes[body] = 0  # recursion is for the reader to report
            count, inner = contents(body)
            sizes[body] = count + sum(size(each, depth + 1) for each in inner)
        return sizes[body]

    if size(main, 0) > MOST_NODES:
        raise ModelError(f"with its functions written out it has more than {MOST_NODES:,} nodes.")
