"""What a delegate's real lowering made of a program."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class LoweredCopy:
    """A copy that a lowered program makes on every run. `op` is spelled as the lowered graph spells it.

    `at` is the node of the exported program that it came from, or else stands beside; None if no name survived.
    `shape` is its result's. `of_weight` says that it copies a constant, which the lowering could have stored so.
    """

    op: str
    at: str | None
    what: Literal["permute", "repack", "clone"]
    shape: tuple[int, ...] | None
    bytes: int | None
    is_delegated: bool = True
    of_weight: bool = False


@dataclass(frozen=True)
class CycleEstimate:
    """A compiler's estimate for one run on `hardware`. Nothing was run."""

    compiler: str
    hardware: str
    cycles: int
    copy_cycles: int


@dataclass(frozen=True)
class LoweredProgram:
    """One program after one delegate's lowering. `tool` says what lowered it, and `pte` is the file, if one is made."""

    tool: str
    copies: tuple[LoweredCopy, ...]
    partitions: int
    pte: bytes | None = None
    estimate: CycleEstimate | None = None
    notes: tuple[str, ...] = ()

    @property
    def permutes(self) -> int:
        return sum(copy.what == "permute" for copy in self.copies)

    @property
    def copy_bytes(self) -> int:
        return sum(copy.bytes or 0 for copy in self.copies)
