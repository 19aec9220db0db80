"""A call that was recorded: its arguments, and what the real kernel then did."""

from dataclasses import dataclass
from typing import NamedTuple

from layoutlab.graph.arguments import Invocation


class RecordedTensor(NamedTuple):
    """A tensor's sizes and strides, which are None if no later op read it. It may lie in the memory of an `operand`."""

    shape: tuple[int, ...]
    strides: tuple[int, ...] | None
    dtype: str | None
    operand: int | None = None


class RecordedCopy(NamedTuple):
    """A copy that a call made. It `is_explicit` if copying is the op's purpose."""

    source: RecordedTensor
    target: RecordedTensor
    is_explicit: bool


@dataclass(frozen=True)
class RecordedInvocation(Invocation):
    """An invocation, with what it was seen to do. That holds whenever a replay hands it the same `operands`."""

    operands: tuple[RecordedTensor, ...] = ()
    results: tuple[RecordedTensor, ...] = ()
    copies: tuple[RecordedCopy, ...] = ()
    raised: bool = False
