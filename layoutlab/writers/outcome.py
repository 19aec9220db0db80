"""What a writer is asked, and what it has to say about the file that it wrote."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from layoutlab.support.benchmark import interleave

if TYPE_CHECKING:  # a child process imports this module, and has no use for graphs
    from layoutlab.backends.delegates.observed import LoweredProgram
    from layoutlab.graph.ir import Program
    from layoutlab.readers.feeds import Feeds

Times: TypeAlias = Mapping[str, tuple[float, ...]]  # the seconds of each round, of runs that took turns
BEFORE, AFTER = "before", "after"
_MOST_ROUNDS, _SECONDS = 200, 1.5
_LEAST_MASK = 1e4
HOW_TO_FEED = "Give real inputs with `feeds=`, or `--feeds INPUTS.npz`."


@dataclass(frozen=True)
class Job:
    """What a writer is asked to do with a plan. `feeds` are the user's own inputs for the comparison.

    The written model is timed at the runtime's `optimization_level`, and the original at its default.
    """

    path: Path
    verify: bool = True
    feeds: Feeds | None = None
    optimization_level: str | None = None


@dataclass
class Outcome:
    """What a writer found.

    `checked` says how the results were compared. Where they were not, `unverified` says why, in whole sentences; a
    format that holds nothing to run sets neither. `times` are those of the model `BEFORE` and `AFTER`, where each ran,
    and `lowered` their real lowerings. `program` is what was written, if the file is lowered.
    """

    notes: list[str] = field(default_factory=list)
    edits: list[str] = field(default_factory=list)
    checked: str | None = None
    unverified: str | None = None
    times: Times = field(default_factory=dict)
    lowered: dict[str, LoweredProgram] = field(default_factory=dict)
    program: Program | None = None


def times_in_turn(runs: Mapping[str, Callable[[], object]]) -> Times:
    """Without a run that raises, as one may whose state allows only so many calls."""
    return interleave(runs, _SECONDS, most_rounds=_MOST_ROUNDS).times


def difference(wanted: Any, got: Any) -> str | None:
    """None if two results agree as far as rounding allows. Summing in another order changes the last digits."""
    if isinstance(wanted, dict) and isinstance(got, dict) and wanted.keys() == got.keys():
        return difference(list(wanted.values()), [got[key] for key in wanted])
    if isinstance(wanted, list) and isinstance(got, list):
        if len(wanted) != len(got):
            return f"has {len(got)} parts, not {len(wanted)}"
        return next(filter(None, map(difference, wanted, got)), None)
    if isinstance(wanted, float) and isinstance(got, float):
        return difference(np.array(wanted), np.array(got))
    if isinstance(wanted, np.ndarray) and isinstance(got, np.ndarray):
        return _array_difference(wanted, got)
    is_comparable = not isinstance(wanted, np.ndarray) and not isinstance(got, np.ndarray)
    return None if is_comparable and wanted == got else "has other values"


def _array_difference(wanted: NDArray[Any], got: NDArray[Any]) -> str | None:
    if wanted.shape != got.shape:
        return f"has shape {got.shape}, not {wanted.shape}"
    if wanted.dtype != got.dtype:
        return f"is {got.dtype}, not {wanted.dtype}"
    if wanted.dtype.kind not in "fc":
        return None if np.array_equal(wanted, got) else f"differs in {np.count_nonzero(wanted != got)} elements"
    tolerance, scale = 1e-2 if wanted.dtype.itemsize <= 2 else 1e-3, _scale(wanted)
    with np.errstate(all="ignore"):
        is_wrong = ~np.isclose(got, wanted, rtol=tolerance, atol=tolerance / 10 * scale, equal_nan=True)
        if not is_wrong.any():
            return None
        return f"differs by up to {np.abs(got - wanted)[is_wrong].max():.3g}, among values of up to {scale:.3g}"


def _scale(values: NDArray[Any]) -> float:
    """The largest magnitude, apart from the huge number that a mask fills in, beside which any error would pass."""
    sizes = np.abs(values[np.isfinite(values)])
    largest = sizes.max(initial=0)
    if largest >= _LEAST_MASK and np.count_nonzero(sizes == largest) > 1:
        largest = sizes[sizes < largest].max(initial=0)
    return float(largest)
