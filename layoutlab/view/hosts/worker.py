"""A widget's requests, carried out in turn on a thread of their own, so that the kernel can still hear a stop."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import Any, TypeAlias

from layoutlab.support.errors import LayoutLabError
from layoutlab.support.gc import collector_paused
from layoutlab.support.progress import listening

Message: TypeAlias = dict[str, Any]
_SECONDS_BETWEEN_NEWS = 0.25


class _StoppedError(Exception):
    """The end of a request that the user has stopped."""


class Worker:
    """A thread that carries out requests in turn.

    Each gets one reply with its `id`, and before that any number of messages with its `progress`.
    """

    def __init__(self, carry_out: Callable[[Message], Message], send: Callable[[Message], None]) -> None:
        self._carry_out, self._send = carry_out, send
        self._pool = ThreadPoolExecutor(1, "layoutlab")
        self._stops = 0

    def submit(self, request: Message) -> None:
        """A stop ends every request that came before it."""
        if request.get("action") == "stop":
            self._stops += 1
            self._send({"id": request.get("id")})
        else:
            self._pool.submit(self._answer, request, self._stops)

    def _answer(self, request: Message, stops: int) -> None:
        told = monotonic()

        def listen(stage: str) -> None:
            nonlocal told
            if stops != self._stops:
                raise _StoppedError
            if monotonic() - told > _SECONDS_BETWEEN_NEWS:
                told = monotonic()
                self._send({"id": request.get("id"), "progress": stage})

        try:
            with listening(listen), collector_paused():
                listen("Starting")
                reply = self._carry_out(request)
        except _StoppedError:
            reply = {"stopped": True}
        except LayoutLabError as error:
            reply = {"error": str(error)}
        except Exception as error:
            logging.getLogger("layoutlab").exception("The explorer could not carry out %r", request.get("action"))
            reply = {"error": f"This is a bug in layoutlab: {type(error).__name__}: {error}"}
        self._send({"id": request.get("id"), **reply})
