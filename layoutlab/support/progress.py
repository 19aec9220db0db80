"""Long work says where it has got to. Whoever listens may show that, or raise to stop it."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")
_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)
_STRIDE = 512


@contextmanager
def listening(listener: Callable[[str], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def unstoppable() -> AbstractContextManager[None]:
    """Keep the listener from a block that has to finish, such as telling of a change that has been made."""
    return listening(lambda _stage: None)


def is_listened_to() -> bool:
    return _listener.get() is not None


def reached(stage: str) -> None:
    if listener := _listener.get():
        listener(stage)


def tracked(items: Collection[_Item], stage: str) -> Iterator[_Item]:
    for index, item in enumerate(items):
        if index % _STRIDE == _STRIDE - 1:
            reached(f"{stage}: {index + 1:,} of {len(items):,}")
        yield item
