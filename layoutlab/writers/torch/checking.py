"""Verifying a rewritten program: which calls to compare the two on, and what may be said afterwards."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch

from layoutlab.backends.registry import backend_of
from layoutlab.backends.torch_cpu.backend import EagerBackend
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.support.child import in_child
from layoutlab.support.errors import CrashError, WriteError
from layoutlab.support.progress import reached
from layoutlab.support.wording import counted, listed
from layoutlab.writers.outcome import AFTER, BEFORE, HOW_TO_FEED, Outcome, Times, difference, times_in_turn
from layoutlab.writers.torch.archive import copy_of
from layoutlab.writers.torch.inputs import (
    Values,
    as_declared,
    other_sizes,
    random_inputs,
    shape_of,
    sizes_for,
    traced_inputs,
)
from layoutlab.writers.torch.portable import run_lowered
from layoutlab.writers.torch.runs import Runner, Seen, first_difference
from layoutlab.writers.torch.weights import laid_out, stored_tensors

_CALLS = 3  # in a row, so that state which one call leaves wrong shows in the next
_NOT_COMPARED = "The results were not compared"


class _RandomResultsError(Exception):
    """The original draws random numbers, and another layout hands them to other elements."""


@dataclass
class _Series:
    """Calls in a row, from the program's first state. `seen` ends where the original raised `error`."""

    calls: list[Values]
    seen: list[Seen]
    error: str = ""


def compare_runs(
    result: Result, original: Any, rewritten: Any, files: Mapping[str, bytes], feeds: Feeds | None, outcome: Outcome
) -> None:
    """Raises if they differ, or if the original does not take the user's own inputs. `files` are both, as lowered."""
    pair = _Pair(original, copy_of(rewritten))
    declared = pair.before.declared
    fed = {name: torch.from_numpy(array) for name, array in feeds.arrays.items()} if feeds else {}
    shapes = {name: result.graph.types[name].shape_at((feeds or result.graph).sizes) for name in result.graph.inputs}
    sizes, traced = sizes_for(declared, shapes), traced_inputs(original)
    ours = [repr(name) for name in result.graph.inputs if name not in fed]
    try:
        first = pair.compare([random_inputs(declared, sizes, seed) | fed for seed in range(_CALLS)])
        what = "random inputs" if not feeds else "your inputs"
        if feeds and ours:
            what += f", with random ones for {listed(ours)}"
        if traced and not feeds:
            example = pair.compare([traced] * _CALLS)
            if example.seen and not _is_telling(first):
                first, what, sizes = example, "the inputs that it was traced with", sizes_for(declared, {})
        if not _is_telling(first):
            outcome.unverified = _why_unverified(first, ours)
            return
        others = () if feeds else other_sizes(original, sizes)
        resized = (pair.compare([random_inputs(declared, other, seed) for seed in range(_CALLS)]) for other in others)
        has_two_sizes = any(map(_is_telling, resized))
    except _RandomResultsError:
        outcome.unverified = f"{_NOT_COMPARED}, because the original's are random."
        return
    calls = counted(len(first.seen), "call")
    outcome.checked = f"eager PyTorch gives the same results, inputs and state over {calls} on {what}"
    if has_two_sizes:
        outcome.checked += ", and at a second set of sizes"
    elif sizes and not feeds:
        outcome.notes.append("The original ran at only one of the sets of sizes tried, so only that was compared.")
    if AFTER in files:
        _compare_lowered(pair, first, files, outcome)
    elif isinstance(backend_of(result.target), EagerBackend):
        outcome.times = pair.times(first.calls[0], result)


def _is_telling(series: _Series) -> bool:
    """Results that are all NaN would agree with nearly anything."""
    if not series.seen:
        return False
    floats = [each for each in series.seen[0].results if isinstance(each, np.ndarray) and each.dtype.kind == "f"]
    return not any(each.size and np.isnan(each).all() for each in floats)


def _why_unverified(series: _Series, made_up_names: list[str]) -> str:
    ours = f"the inputs that layoutlab made up ({listed(made_up_names)})"
    if series.seen and made_up_names:
        return f"The results prove nothing: on {ours}, one of them holds no numbers. {HOW_TO_FEED}"
    if series.seen:
        return "The results prove nothing: on these inputs, one of them holds no numbers. Give other inputs."
    if not made_up_names:
        raise WriteError(f"Nothing was written, because the original does not run on your inputs: {series.error}")
    return (
        f"{_NOT_COMPARED}, because {ours} do not suit this model. {HOW_TO_FEED} On them it fails with: {series.error}"
    )


class _Pair:
    """A program and its rewrite. The original is fed as it was exported, and the rewrite as the plan has it."""

    def __init__(self, original: Any, rewritten: Any) -> None:
        self._pristine = stored_tensors(original)
        self.before, self.after = Runner(copy_of(original), self._pristine), Runner(rewritten, self._pristine)

    def compare(self, calls: list[Values]) -> _Series:
        series = _Series(calls, [])
        self.before.reset()
        self.after.reset()
        for number, values in enumerate(calls, 1):
            reached(f"Comparing call {number}")
            try:
                series.seen.append(self.before.observe(values))
            except Exception as error:  # a model's own checks raise what they like
                series.error = _cause(error)
                break
            try:
                seen = self.after.observe(values)
            except Exception as error:
                failure = f"the rewritten program fails in eager PyTorch: {_cause(error)}"
                raise WriteError(f"Nothing was written, because {failure}") from None
            if how := first_difference(series.seen[-1], seen, self._pristine):
                if self._is_random(calls[0], series.seen[0]):
                    raise _RandomResultsError
                raise WriteError(f"Nothing was written, because in call {number} of the rewritten program {how}.")
        return series

    def _is_random(self, values: Values, seen: Seen) -> bool:
        self.before.reset()
        return first_difference(seen, self.before.observe(values, seed=1), self._pristine) is not None

    def times(self, values: Values, result: Result) -> Times:
        """The caller holds each input as the user's pins say, on which the original may raise, or else as traced.

        Converting it to a format that the strategy chose is part of the rewrite's time.
        """
        pinned = {name: laid_out(values[name], result.pins[name]) for name in values if name in result.pins}
        held = as_declared(self.before.declared, values) | pinned
        converted = {name: result.changes[name] for name in values if name in result.changes}

        def after() -> Any:
            return self.after.call(held | {name: laid_out(held[name], order) for name, order in converted.items()})

        with torch.random.fork_rng(devices=[]):
            return times_in_turn({BEFORE: partial(self.before.call, held), AFTER: after})


def _cause(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__)[:400]


def _compare_lowered(pair: _Pair, series: _Series, files: Mapping[str, bytes], outcome: Outcome) -> None:
    """A lowered program's memory is planned for the exported sizes, so it may not take larger ones."""
    declared = pair.after.declared
    if any(shape_of(series.calls[0][name]) != shape_of(like) for name, like in declared.items()):
        with suppress(_RandomResultsError):
            usual = pair.compare([random_inputs(declared, {}, seed) for seed in range(_CALLS)])
            series = usual if _is_telling(usual) else series
    calls = [list(as_declared(declared, values).values()) for values in series.calls[: len(series.seen)]]
    results, outcome.times = _ran(files, calls, len(series.seen[0].results))
    wanted, whose = [seen.results for seen in series.seen], "eager PyTorch's results"
    if BEFORE in results and _first_mismatch(wanted, results[AFTER]):  # a delegate rounds integers in its own way
        wanted, whose = results[BEFORE], "the results that it gives for the original"
    if mismatch := _first_mismatch(wanted, results[AFTER]):
        raise WriteError(f"Nothing was written, because {mismatch}.")
    outcome.checked = f"{outcome.checked}; it lowers, and ExecuTorch's runtime gives {whose}"


def _ran(files: Mapping[str, bytes], calls: list[list[Any]], count: int) -> tuple[dict[str, list[list[Any]]], Times]:
    try:
        return in_child("ExecuTorch", run_lowered, files, calls, count)
    except CrashError as error:
        if BEFORE not in files:
            raise WriteError(f"Nothing was written, because {error}") from None
    return _ran({AFTER: files[AFTER]}, calls, count)  # the rewrite may be the mend


def _first_mismatch(wanted: list[list[Any]], got: list[list[Any]]) -> str | None:
    found = ((number, difference(*pair)) for number, pair in enumerate(zip(wanted, got, strict=True), 1))
    return next((f"in call {number} on ExecuTorch's runtime a result {how}" for number, how in found if how), None)
