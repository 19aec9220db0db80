"""The contest in ONNX Runtime. It is held in a child process, and so imports little."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from layoutlab.backends.onnxruntime.session import OnnxCase
from layoutlab.support.errors import MeasureError
from layoutlab.timing.tuning.budget import Budget
from layoutlab.timing.tuning.contest import Contest, Entry, Run, hold_contest
from layoutlab.timing.tuning.verifying import mismatch, refuse_blank
from layoutlab.writers.outcome import difference


class Entrant(NamedTuple):
    """A candidate's file and level. Its results must be the first one's, if it `is_compared`."""

    name: str
    edits: int
    case: OnnxCase
    is_compared: bool


def hold_onnx_contest(entrants: Sequence[Entrant], seconds: float) -> tuple[Contest, str]:
    """Also returns the runtime's version."""
    budget, wanted = Budget(seconds), list[Any]()
    import onnxruntime

    def start(entrant: Entrant) -> Run:
        run = entrant.case.start(has_rivals=True)
        if entrant is entrants[0]:
            wanted.extend([run(), run()])
            refuse_blank(wanted[0], entrant.case.name)
        elif entrant.is_compared and (how := difference(wanted[0], run())):
            raise MeasureError(mismatch(f"a result {how}", is_random=difference(*wanted) is not None))
        return run

    entries = [Entry(each.name, each.edits, partial(start, each)) for each in entrants]
    return hold_contest(entries, budget), onnxruntime.__version__
