"""Verifying and timing the entries of a search, where they can run. A child process imports this, so it is light."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from layoutlab.runtimes.budget import Budget
from layoutlab.runtimes.sessions import AS_PINNED, Entry, Executable, InputSet, Session
from layoutlab.support.errors import MeasureError
from layoutlab.timing.selection import Option, Selection, select_fastest
from layoutlab.timing.verifying import Obstacle, Reference, Verifier


class Trials(NamedTuple):
    """How the entries did, and in which runtime. With an `obstacle` none could be verified."""

    selection: Selection
    runtime: str | None
    threads: int | None
    obstacle: Obstacle | None


def run_trials(
    entries: Sequence[Entry],
    references: Sequence[Executable | Reference],
    input_sets: Sequence[InputSet],
    budget: Budget,
) -> Trials:
    """Find the fastest of the entries that behave as a reference does."""
    started, obstacles = list[Session](), list[Obstacle]()
    with ExitStack() as sessions:
        verifier = Verifier(references, input_sets, sessions)

        def start(entry: Entry) -> Session:
            session = sessions.enter_context(entry.executable.start())
            if entry.is_compared and (entry.name != entry.baseline or entry.name == AS_PINNED):
                verdict = verifier.verify(session, "it")
                if verdict.obstacle is not None:
                    obstacles.append(verdict.obstacle)
                    raise MeasureError("it cannot be verified")
                if verdict.mismatch is not None:
                    raise MeasureError(verdict.mismatch if verdict.raises else f"it is wrong: {verdict.mismatch}")
            started.append(session)
            return session

        options = [Option(each.name, each.edits, partial(start, each), each.baseline, each.may_win) for each in entries]
        selection = select_fastest(options, budget)
    runtime, threads = (started[0].runtime, started[0].threads) if started else (None, None)
    return Trials(selection, runtime, threads, next(iter(obstacles), None))
