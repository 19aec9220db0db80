"""A widget's requests, carried out in turn on a thread of their own, so that the kernel can still hear a stop.

Colab drops what another thread sends. So everything is sent while the kernel handles a message, and the script polls
for as long as there is work.
"""

import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeAlias

from layoutlab.support.errors import LayoutLabError
from layoutlab.support.gc import collector_paused
from layoutlab.support.progress import listening
from layoutlab.view.hosts.interrupts import InterruptWatch, interrupt_calling

Message: TypeAlias = dict[str, Any]
_LONGEST_WAIT_SECONDS = 0.2  # for which one message holds the kernel's thread


class _Stopped(BaseException):
    """The end of a request that the user has stopped. Like an interrupt, it passes the handlers of failures."""


class Worker:
    """A thread that carries out requests in turn. `send` is only ever called from `receive`.

    Each request gets one reply with its `id`, and before that any number of messages with its `progress`.
    """

    def __init__(self, carry_out: Callable[[Message], Message], send: Callable[[Message], None]) -> None:
        self._carry_out, self._send = carry_out, send
        self._pool = ThreadPoolExecutor(1, "layoutlab")
        self._unanswered: deque[tuple[object, Future[Message]]] = deque()
        self._stops, self._stage = 0, "Starting"
        self._watch: InterruptWatch | None = None

    def receive(self, request: Message) -> None:
        """Take a request. A `poll` asks for the replies that are ready, and a `stop` also ends all earlier ones.

        Interrupting the kernel does what a `stop` does.
        """
        with interrupt_calling(self._stop):
            self._keep_watch()
            self._exchange(request)
            self._keep_watch()

    def _stop(self) -> None:
        self._stops += 1

    def _exchange(self, request: Message) -> None:
        action = request.get("action")
        is_work = action not in ("poll", "stop")
        if action == "stop":
            self._stop()
        if is_work:
            self._unanswered.append((request.get("id"), self._pool.submit(self._answer, request, self._stops)))
        # A request that queues behind others does not wait, or a burst of them would hold up a stop.
        if self._unanswered and not (is_work and len(self._unanswered) > 1):
            wait([self._unanswered[0][1]], _LONGEST_WAIT_SECONDS)
        while self._unanswered and self._unanswered[0][1].done():
            asker, reply = self._unanswered.popleft()
            self._send({"id": asker, **reply.result()})
        for asker, _ in self._unanswered:
            self._send({"id": asker, "progress": self._stage})
        if not is_work:
            self._send({"id": request.get("id")})

    def _keep_watch(self) -> None:
        """Have a watch for as long as work goes on between two messages."""
        if self._watch is not None and (self._was_interrupted() or not self._unanswered):
            if self._was_interrupted():
                self._stop()
            self._watch.close()
            self._watch = None
        if self._watch is None and self._unanswered:
            self._watch = InterruptWatch()

    def _was_interrupted(self) -> bool:
        watch = self._watch  # the other thread may drop it
        return watch is not None and watch.has_heard

    def _answer(self, request: Message, stops: int) -> Message:
        def is_stopped() -> bool:
            return self._was_interrupted() or stops != self._stops

        def listen(stage: str) -> None:
            if is_stopped():
                raise _Stopped
            self._stage = stage

        try:
            with listening(listen), collector_paused():
                listen("Starting")
                return self._carry_out(request)
        except _Stopped:
            return {"stopped": True}
        except LayoutLabError as error:  # an interrupt may have ended a compiler that it ran
            return {"stopped": True} if is_stopped() else {"error": str(error)}
        except Exception as error:
            logging.getLogger("layoutlab").exception("The explorer could not carry out %r", request.get("action"))
            return {"error": f"This is a bug in layoutlab: {type(error).__name__}: {error}"}
