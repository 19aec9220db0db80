"""A move of data with the calls around it, which is what a remedy is chosen from."""

from collections.abc import Sequence
from typing import NamedTuple

from layoutlab.trace.analysis.causes import Cause, Dataflow
from layoutlab.trace.analysis.moves import Move
from layoutlab.trace.events import Call, Tensor


class Case(NamedTuple):
    """The largest of like moves, with all of them."""

    flow: Dataflow
    move: Move
    cause: Cause
    moves: Sequence[Move]

    @property
    def in_transformers(self) -> bool:
        frames = self.move.place.frames
        return any(
            frame.owner == "library" and frame.file.rpartition("/")[2].startswith("modeling_") for frame in frames
        )

    def readers(self, index: int | None = None) -> list[int]:
        """The numbers of the calls that read a call's result: by default, that of the one that copied."""
        index = self.move.call if index is None else index
        results = () if index is None else self.flow.results(index)
        return self.flow.readers(results[0], index) if results and index is not None else []

    def call(self, index: int) -> Call:
        return self.flow.trace.calls[index]

    def maker(self, tensor: Tensor) -> Call | None:
        index, _ = self.flow.maker(tensor, self.move.call or 0)
        return None if index is None else self.flow.trace.calls[index]

    def nearby(self, name: str, count: int = 24) -> Call | None:
        """The latest call of an op, among those just before the move."""
        index = self.move.call or 0
        calls = self.flow.trace.calls[max(0, index - count) : index]
        return next((call for call in reversed(calls) if call.op.name == name), None)
