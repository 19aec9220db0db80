"""The checks about time: trials, recordings and traces."""

from __future__ import annotations

from math import floor, isclose
from typing import TYPE_CHECKING

from layoutlab.api.plan import assign
from layoutlab.api.timings.timing import Timing
from layoutlab.course.verdict import NotYetError, check, code, number, whole_number
from layoutlab.runtimes.sessions import AS_WRITTEN
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.wording import counted, format_bytes

if TYPE_CHECKING:
    import pandas as pd

_TOLERANCE = 0.05  # for a figure that was read off a table


@check
def check_break_even(conversion: float, gain: float, answer: object) -> str:
    """The answer is the fewest kernels in a row whose gains outweigh a conversion there and one back."""
    given, truth = whole_number(answer), floor(2 * conversion / gain) + 1
    gained = f"{counted(given, 'convolution')} would gain {given * gain:g} µs"
    sums = f"{gained}, and the conversions cost {2 * conversion:g} µs."
    if given == truth:
        return sums
    if given == floor(conversion / gain) + 1:
        raise NotYetError("That pays for the conversion into blocks. The result must also be converted back.")
    raise NotYetError(sums if given < truth else f"{sums} That pays, but fewer would too.")


@check
def check_slowdown(trials: pd.DataFrame, answer: object) -> str:
    """The answer is the time of the candidate that copies least, over that of the model as written."""
    given, seconds, sizes = number(answer), trials["seconds"].dropna(), trials["bytes"]
    leanest = [name for name in seconds.index if sizes[name] == sizes[seconds.index].min()]
    ratios = {name: seconds[name] / seconds[AS_WRITTEN] for name in leanest}
    for name, ratio in ratios.items():
        if isclose(given, ratio, rel_tol=_TOLERANCE):
            return (
                f"{code(name)} copies {format_bytes(int(sizes[name]))} against {format_bytes(int(sizes[AS_WRITTEN]))}, "
                f"and here it takes {ratio:.2f} times as long."
            )
    if any(isclose(given * ratio, 1, rel_tol=_TOLERANCE) for ratio in ratios.values()):
        raise NotYetError("That is upside down: it says how many times as fast it is. Divide its time by the other.")
    if any(isclose(given, seconds[name] * unit, rel_tol=_TOLERANCE) for name in leanest for unit in (1, 1e3)):
        raise NotYetError(f"That is its time. Divide it by the time of `{AS_WRITTEN}`.")
    raise NotYetError(f"Take the `seconds` of the row with the least `bytes`, and divide by those of `{AS_WRITTEN}`.")


def _on_line(table: pd.DataFrame, line: int) -> pd.DataFrame:
    """The rows whose `source`, in a file or in a cell, ends with that number."""
    return table[table["source"].str.contains(rf"\D{line}$", na=False)]


def _ops_on(run: Timing, line: int) -> list[str]:
    if names := list(_on_line(run.nodes, line).index):
        return names
    raise NotYetError(f"No op ran on line {line}. The explorer has each line's number before its code.")


@check
def check_largest_line(run: Timing, answer: object) -> str:
    """The answer is the number of the line that copies the most bytes."""
    line, table = whole_number(answer), run.lines
    _ops_on(run, line)
    rows = _on_line(table, line)
    if not (size := int(rows["copy_bytes"].sum())):
        if rows["traffic"].sum():
            raise NotYetError(
                "That line moves data, but not to change its layout. It counts as traffic, not as a copy."
            )
        raise NotYetError("That line copies nothing. It only computes, or makes a view, which a later line may copy.")
    fact = f"Line {line}, {code(rows['code'].iloc[0])}, copies {format_bytes(size)}."
    if size < table.groupby("source")["copy_bytes"].sum().max():
        raise NotYetError(f"{fact} Another copies more, though its code does not look like a copy.")
    return fact


@check
def check_deletion(run: Timing, answer: object) -> str:
    """The answer is the number of a line that only copies, and without which no tensor but a weight is copied."""
    line = whole_number(answer)
    try:
        without = assign(run.plan.graph, removed=_ops_on(run, line))
    except LayoutLabError:
        raise NotYetError(
            f"Without line {line} the next op gets another shape, dtype or values. Find one that only copies."
        ) from None
    if left := len(without.copies):
        raise NotYetError(f"Without line {line} there would still be {counted(left, 'copy', 'copies')}.")
    before, after = (format_bytes(plan.to_dict()["cost"]) for plan in (run.plan, without))
    return f"Without line {line}, the copies are predicted to fall from {before} to {after}, weights included."


@check
def check_call_bytes(trace: Timing, calls: int, answer: object) -> str:
    """The answer is the MiB that one of the trace's `calls` copies."""
    given, copied = number(answer), int(trace.copies["bytes"].sum())
    truth, traffic = copied / calls / 2**20, int(trace.traffic["bytes"].sum()) / calls / 2**20
    if isclose(given, truth, rel_tol=_TOLERANCE):
        return f"The trace has {format_bytes(copied)} in {counted(calls, 'call')}, so one copies {truth:.1f} MiB."
    mistakes = {
        truth * calls: f"That is the whole trace, which holds {counted(calls, 'call')}.",
        truth * 2**20: "That is in bytes. Divide by `2**20`.",
        truth + traffic: "That includes the traffic, which is in no total of the copies.",
        trace.copies["bytes"].max() / 2**20: "That is only the largest copy of a call.",
    }
    fallback = "Take the size of all copies from the trace's first sentence, and share it among the calls."
    raise NotYetError(
        next((why for wrong, why in mistakes.items() if isclose(given, wrong, rel_tol=_TOLERANCE)), fallback)
    )
