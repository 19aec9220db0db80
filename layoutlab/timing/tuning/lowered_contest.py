"""The contest on ExecuTorch's runtime. It is held in a child process."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from layoutlab.backends.executorch.runtime import loaded_method, on_threads
from layoutlab.support.errors import MeasureError
from layoutlab.timing.tuning.budget import Budget
from layoutlab.timing.tuning.contest import Contest, Entry, Run, cause_of, hold_contest
from layoutlab.timing.tuning.verifying import mismatch, refuse_blank
from layoutlab.writers.outcome import difference
from layoutlab.writers.torch.runs import as_array


class LoweredEntrant(NamedTuple):
    """A candidate's `.pte`."""

    name: str
    edits: int
    pte: bytes


def hold_lowered_contest(
    entrants: Sequence[LoweredEntrant], inputs: list[Any], threads: int | None, seconds: float
) -> tuple[Contest, int]:
    """Each must give the first one's results. Also returns the number of threads."""
    wanted = list[Any]()

    def start(entrant: LoweredEntrant) -> Run:
        try:
            run = partial(loaded_method(entrant.pte), inputs)
            got = list(map(as_array, run()))
        except RuntimeError as error:
            mend = " `optimize` may mend that." if entrant is entrants[0] else ""
            raise MeasureError(f"the program {entrant.name} fails in ExecuTorch: {cause_of(error)}.{mend}") from None
        if entrant is entrants[0]:
            refuse_blank(got, "the model")
            wanted.extend(got)
        elif how := difference(wanted, got):
            raise MeasureError(mismatch(f"a result {how}", is_random=False))
        return run

    with on_threads(threads) as used:
        entries = [Entry(each.name, each.edits, partial(start, each)) for each in entrants]
        return hold_contest(entries, Budget(seconds)), used
