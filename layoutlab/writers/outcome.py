"""What a writer is asked, and what it has to say about the file that it wrote."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np

from layoutlab.readers.feeds import Feeds

_LEAST_RUNS, _MOST_RUNS, _SECONDS = 2, 200, 1.5  # the first run only warms up
HOW_TO_FEED = "Give real inputs with `feeds=`, or `--feeds INPUTS.npz`."


@dataclass(frozen=True)
class Job:
    """What a writer is asked to do with a plan. `feeds` are the user's own inputs for the comparison."""

    path: Path
    verify: bool = True
    feeds: Feeds | None = None


@dataclass
class Outcome:
    """What a writer found.

    `checked` says how the results were compared. Where they were not, `unverified` says why, in whole sentences; a
    format that holds nothing to run sets neither. `seconds` are measured: before, then after.
    """

    notes: list[str] = field(default_factory=list)
    edits: list[str] = field(default_factory=list)
    checked: str | None = None
    unverified: str | None = None
    seconds: tuple[float | None, float | None] = (None, None)


def median_seconds(runs: Sequence[Callable[[], object]]) -> list[float]:
    """The runs take turns, so that a busy machine slows them alike."""
    times, deadline = [list[float]() for _ in runs], perf_counter() + _SECONDS
    while len(times[0]) < _LEAST_RUNS or (len(times[0]) < _MOST_RUNS and perf_counter() < deadline):
        for run, own in zip(runs, times, strict=True):
            start = perf_counter()
            run()
            own.append(perf_counter() - start)
    return [median(own[1:]) for own in times]


def difference(wanted: Any, got: Any) -> str | None:
    """None if two results agree as far as rounding allows. Summing in another order changes the last digits."""
    if not isinstance(wanted, np.ndarray) or not isinstance(got, np.ndarray):
        pairs = zip(wanted, got, strict=False) if isinstance(wanted, list) and len(wanted) == len(got) else ()
        return (
            next(filter(None, (difference(*pair) for pair in pairs)), None)
            if pairs
            else (None if wanted == got else "has other values")
        )
    if wanted.shape != got.shape:
        return f"has shape {got.shape}, not {wanted.shape}"
    if wanted.dtype.kind not in "fc":
        return None if np.array_equal(wanted, got) else f"differs in {np.count_nonzero(wanted != got)} elements"
    tolerance = 1e-2 if wanted.dtype.itemsize <= 2 else 1e-3
    scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
    if np.allclose(got, wanted, rtol=tolerance, atol=tolerance / 10 * scale, equal_nan=True):
        return None
    return f"differs by up to {np.nanmax(np.abs(got - wanted)):.3g}, among values of up to {scale:.3g}"
