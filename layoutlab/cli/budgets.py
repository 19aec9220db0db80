"""The verdicts of `check` and `diff`: a figure against a budget, with all that the figure leaves out."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeVar

from layoutlab.cli.unknowns import UnknownCopy, gaps, place_of, unknown_copies
from layoutlab.graph.typed import Problem
from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.spans import Inline
from layoutlab.support.wording import counted, format_bytes, listed
from layoutlab.view.describe import text
from layoutlab.view.describe.boundary import caller_conversions
from layoutlab.view.describe.traces.comparison import RunSides
from layoutlab.view.document import Section, fact_sheet
from layoutlab.view.document.blocks import Fact

_Item = TypeVar("_Item")
_MOST_NAMED = 10
_UNITS = {"": 1, "B": 1, "KIB": 1 << 10, "MIB": 1 << 20, "GIB": 1 << 30, "KB": 10**3, "MB": 10**6, "GB": 10**9}


class Verdict(NamedTuple):
    """Whether a guard passed, and what it says."""

    passed: bool
    sheet: Section


def bytes_in(amount: str | None, option: str) -> int | None:
    """Parse an option's number of bytes, which may have a unit."""
    if amount is None:
        return None
    found = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]{1,9})?) ?([A-Z]*)", amount.strip().upper().replace("_", ""))
    if found is None or found[2] not in _UNITS:
        raise LayoutLabError(f"{option} takes a number of bytes, such as 1048576 or 1MiB, not {amount!r}.")
    return int(Decimal(found[1]) * _UNITS[found[2]])


def judge_plan(result: Result, budget: int | None, *, is_strict: bool) -> Verdict:
    """Fail a plan that has a problem or may copy more than its budget; with `is_strict`, also one with any gap."""
    graph, copies, size = result.graph, result.all_copies, result.moved_bytes
    problems, unknown, doubts = _problems(result), unknown_copies(result), gaps(result)
    is_over = budget is not None and size > budget
    is_uncounted = bool(unknown) and (budget is not None or is_strict)

    figure = f"{format_bytes(size)} in {counted(len(copies), 'copy', 'copies')}" if copies else "no copies"
    if unknown:
        figure = f"at least {figure}" if size else "copies of unknown size"
    if graph.sizes:
        figure += f" at {text.sizes_phrase(graph)}"
    if budget is not None:
        figure += f", {_against(is_over, unknown)} the budget of {format_bytes(budget)}"
    clauses = [f"{graph.program.name} on {result.target.name}, {result.strategy}: {figure}"]
    if problems:
        clauses.append(counted(len(problems), "predicted failure"))
    unsure = [gap.phrase for gap in doubts]
    if is_strict and (unknown or doubts):
        clauses.append(f"--strict refuses {_all_of(['what cannot be counted'] * bool(unknown) + unsure)}")
    if left_out := _outside_the_figure(result) + ([] if is_strict else unsure):
        clauses.append(f"left out: {_all_of(left_out)}")

    facts: list[Fact] = [(problem.kind, problem.message) for problem in problems]
    if budget is not None and (is_over or not unknown):
        margin = f"{size - budget:,} over" if is_over else f"{budget - size:,} under"
        facts.append(("budget", f"{'at least ' if unknown else ''}{size:,} bytes are copied, {margin} the budget"))
    if budget is not None and result.weight_copies:
        facts.append(("weights", f"{size - result.copy_bytes:,} of those bytes are weights, copied on every call"))
    if is_over:
        facts += _first_few("copy", list(map(place_of, sorted(copies, key=lambda copy: -(copy.bytes or 0)))))
    facts += _first_few("unknown", [each.description for each in unknown])
    for gap in doubts:
        facts += _first_few(gap.label, gap.cases)
    facts += [("note", note) for note in text.warnings(graph, ())]
    return _verdict(not (problems or is_over or is_uncounted or (is_strict and doubts)), clauses, facts)


def judge_growth(before: Result, after: Result, budget: int) -> Verdict:
    """Fail a change that may add more bytes of copies than the budget, those of weights too, or that adds a problem."""
    added = after.moved_bytes - before.moved_bytes
    old_unknown, new_unknown = unknown_copies(before), unknown_copies(after)
    unknown = _without(new_unknown, [each.likeness for each in old_unknown], lambda each: each.likeness)
    old_problems = [_likeness(before, each) for each in _problems(before)]
    problems = _without(_problems(after), old_problems, lambda each: _likeness(after, each))
    is_over = added > budget

    change = f"{added:,} bytes of copies are added" if added >= 0 else f"{-added:,} bytes of copies are saved"
    if unknown:
        uncounted = f"{counted(len(unknown), 'new copy', 'new copies')} of unknown size or trips"
        change = f"{change}, besides {uncounted}" if added else uncounted
    clauses = [f"{change}, {_against(is_over, unknown)} the budget of {budget:,}"]
    if problems:
        clauses.append(counted(len(problems), "newly predicted failure"))
    for side, result in (("before", before), ("after", after)):
        if left_out := [*_outside_the_figure(result), *(gap.phrase for gap in gaps(result))]:
            clauses.append(f"left out {side}: {_all_of(left_out)}")
    if kept := len(new_unknown) - len(unknown):
        clauses.append(f"both have {counted(kept, 'copy', 'copies')} of unknown size or trips")
    if kept := len(_problems(after)) - len(problems):
        clauses.append(f"both have {counted(kept, 'predicted failure')}")
    facts: list[Fact] = [(problem.kind, problem.message) for problem in problems]
    facts += _first_few("unknown", [each.description for each in unknown])
    return _verdict(not (is_over or unknown or problems), clauses, facts)


def judge_runs(sides: RunSides, budget: int) -> Verdict:
    """Fail a run that may copy more than the budget beyond an earlier one, in a step; and one that is not whole."""
    added, (before, after) = sides.added_bytes, (run.trace for run in sides.runs)
    is_over, unit = added > budget, "" if sides.diff.unit == "run" else f" in each {sides.diff.unit}"
    unsized = [each for each in sides.changes if each.category == "copy" and each.after.unsized > each.before.unsized]
    unsure = [each for each in sides.changes if each.category == "maybe" and each.after.count > each.before.count]
    doubts = [f"new copies of unknown size by {listed([each.op for each in unsized])}"] * bool(unsized)
    doubts += [f"new kernels that may be copies: {listed([each.op for each in unsure])}"] * bool(unsure)
    if after.is_cut or after.ending or not (after.calls or after.loose):
        doubts.append("the later run is empty, or was not recorded to its end")
    if after.loose and not after.calls and before.calls:
        doubts.append("the later trace has no ops, so it cannot show their copies")
    change = f"{abs(added):,} bytes of copies are {'added' if added >= 0 else 'saved'}{unit}"
    against = "over" if is_over else "which may be over" if doubts else "within"
    clauses = [f"{change}, {against} the budget of {budget:,}", *doubts]
    if not unsized and sides.diff.copies[1].unsized:
        clauses.append("both have copies of unknown size, which are compared by their number")
    return _verdict(not (is_over or doubts), clauses, [])


def _verdict(passed: bool, clauses: Iterable[str], facts: Sequence[Fact]) -> Verdict:
    return Verdict(passed, fact_sheet(f"{'passed' if passed else 'FAILED'}: {'; '.join(clauses)}", facts))


def _against(is_over: bool, unknown: Sequence[UnknownCopy]) -> str:
    return "over" if is_over else "which may be over" if unknown else "within"


def _problems(result: Result) -> list[Problem]:
    return [*result.problems, *result.graph.frozen_sizes]


def _likeness(result: Result, problem: Problem) -> Hashable:
    """What a problem keeps from one export to the next, which renumbers the nodes."""
    node = result.graph.nodes.get(problem.at)
    return problem.kind, problem in result.graph.frozen_sizes, (node.op, node.scope) if node else problem.at


def _without(items: Iterable[_Item], known: Iterable[Hashable], key: Callable[[_Item], Hashable]) -> list[_Item]:
    """The items that are left when each known key has taken one away."""
    spare, left = Counter(known), []
    for item in items:
        spare[key(item)] -= 1
        if spare[key(item)] < 0:
            left.append(item)
    return left


def _outside_the_figure(result: Result) -> list[str]:
    """Phrases for the bytes that are known, and are no copies of the model's."""
    phrases = [f"{format_bytes(result.padding_bytes)} of padding"] if result.padding_bytes else []
    sizes = {name: format_bytes(result.graph.bytes[name]) for name in caller_conversions(result)}
    return phrases + [f"the caller's conversion of {name!r} ({size})" for name, size in sizes.items()]


def _first_few(label: str, cases: Sequence[Inline]) -> list[Fact]:
    rest = [f"and {len(cases) - _MOST_NAMED:,} more"] if len(cases) > _MOST_NAMED else []
    return [(label, case) for case in (*cases[:_MOST_NAMED], *rest)]


def _all_of(phrases: list[str]) -> str:
    return listed(phrases, most=len(phrases))
