"""Recording the PyTorch code in a `with` block."""

from __future__ import annotations

from importlib.util import find_spec
from types import TracebackType
from typing import TYPE_CHECKING, Self

from layoutlab.api.timings.traced import TracedTiming
from layoutlab.api.waiting import progress_shown
from layoutlab.support.errors import LayoutLabError, MeasureError
from layoutlab.timing.traced import TracedRun
from layoutlab.view.document import Block, Paragraph
from layoutlab.view.findings import Names

if TYPE_CHECKING:
    from layoutlab.runtimes.torch_eager.recording.recorder import Recorder

_UNFINISHED = "The recording is not finished. Put the code in the block of ll.record(), and look at the run after that."


class Recording(TracedTiming):
    """A context manager, which after its block is the `Timing` of what ran there, even if that raised."""

    def __init__(self, name: str, limit: int | None = None) -> None:
        self._name, self._limit = name, limit
        self._recorder: Recorder | None = None
        self._finished: TracedRun | None = None

    @property
    def _run(self) -> TracedRun:
        if self._finished is None:
            raise MeasureError(_UNFINISHED)
        return self._finished

    def __enter__(self) -> Self:
        require_torch()
        from layoutlab.runtimes.torch_eager.recording.recorder import Recorder

        if self._finished is not None:
            raise MeasureError("This recording is finished, and is kept as it is. Call `ll.record()` for another.")
        self._recorder = Recorder(limit=self._limit, while_reading=progress_shown).__enter__()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        recorder, self._recorder = self._recorder, None
        assert recorder is not None
        if isinstance(error, SystemExit) and not error.code:  # the code ran to an end of its own choosing
            kind = error = traceback = None
        recorder.__exit__(kind, error, traceback)
        self._finished = TracedRun(recorder.trace, self._name)

    def _text(self, most: int = 0, names: Names | None = None) -> list[Block]:
        return [Paragraph(_UNFINISHED)] if self._finished is None else super()._text(most)

    def _html(self) -> list[Block]:
        return [Paragraph(_UNFINISHED)] if self._finished is None else super()._html()


def require_torch() -> None:
    if find_spec("torch") is None:
        raise MeasureError("Recording needs PyTorch, which is not installed: `pip install torch`.")


def record(*, limit: int | None = None) -> Recording:
    """Record the PyTorch code in a `with` block, which runs once and unchanged. Afterwards the result is a `Timing`.

    Args:
        limit: About how many events to record, which are ops and those inside them. Past it the code goes on
            unrecorded. The default is 2,000,000, or fewer where those would not fit into memory.
    """
    if limit is not None and (type(limit) is not int or limit < 1):
        raise LayoutLabError(f"`limit` is a number of events, at least 1, not {limit!r}.")
    return Recording("recording", limit)
