"""Guarding a pull request: a figure against a budget, with all that the figure leaves out."""

import re
from decimal import Decimal
from typing import NamedTuple

from layoutlab.graph.infer.open_sizes import unsettled_sizes
from layoutlab.plan.copies import Copy, total_bytes
from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.wording import counted, format_bytes, listed
from layoutlab.view.describe import text
from layoutlab.view.describe.boundary import caller_conversions
from layoutlab.view.describe.records import unmodelled_counts

_MOST_NAMED = 10
_UNITS = {"": 1, "B": 1, "KIB": 1 << 10, "MIB": 1 << 20, "GIB": 1 << 30, "KB": 10**3, "MB": 10**6, "GB": 10**9}


class Judgement(NamedTuple):
    """Whether a guard passed, and what to print."""

    passed: bool
    text: str


class _Gap(NamedTuple):
    """One kind of thing that the model cannot vouch for: in a few words, and then case by case."""

    label: str
    phrase: str
    cases: list[str]


def bytes_in(amount: str | None, option: str) -> int | None:
    if amount is None:
        return None
    found = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]{1,9})?) ?([A-Z]*)", amount.strip().upper().replace("_", ""))
    if found is None or found[2] not in _UNITS:
        raise LayoutLabError(f"{option} takes a number of bytes, such as 1048576 or 1MiB, not {amount!r}.")
    return int(Decimal(found[1]) * _UNITS[found[2]])


def judge_plan(result: Result, budget: int | None, *, is_strict: bool) -> Judgement:
    """With `is_strict`, weight copies count, and a gap is a fault."""
    copies, gaps = result.all_copies if is_strict else result.copies, _gaps(result)
    size = total_bytes(copies)
    is_over = budget is not None and size > budget
    passed = not (result.problems or is_over or (is_strict and gaps))

    figure = f"{format_bytes(size)} in {counted(len(copies), 'copy', 'copies')}" if copies else "no copies"
    if any(map(_is_unknown, copies)):
        figure = f"at least {figure}"
    if result.graph.sizes:
        figure += f" at {text.sizes_phrase(result.graph)}"
    if budget is not None:
        figure += f", {'over' if is_over else 'within'} the budget of {format_bytes(budget)}"
    clauses = [f"{result.graph.program.name} on {result.target.name}, {result.strategy}: {figure}"]
    if result.problems:
        clauses.append(counted(len(result.problems), "predicted failure"))
    left_out = _uncounted(result, counts_weights=is_strict)
    if not is_strict:
        left_out += [gap.phrase for gap in gaps]
    elif gaps:
        clauses.append(f"--strict refuses {_all_of([gap.phrase for gap in gaps])}")
    if left_out:
        clauses.append(f"left out: {_all_of(left_out)}")

    facts = [(problem.kind, problem.message) for problem in result.problems]
    if budget is not None:
        margin = f"{size - budget:,} over" if is_over else f"{budget - size:,} under"
        facts.append(("budget", f"{size:,} bytes are copied, {margin} the budget"))
    if is_over:
        facts += [("copy", _place(copy)) for copy in sorted(copies, key=lambda copy: -(copy.bytes or 0))[:_MOST_NAMED]]
    for gap in gaps:
        facts += [(gap.label, case) for case in gap.cases[:_MOST_NAMED]]
        if len(gap.cases) > _MOST_NAMED:
            facts.append((gap.label, f"and {len(gap.cases) - _MOST_NAMED:,} more"))
    facts += [("note", note) for note in text.warnings(result.graph, ())]
    return Judgement(passed, text.block(f"{'passed' if passed else 'FAILED'}: {'; '.join(clauses)}", facts))


def judge_growth(before: Result, after: Result, budget: int) -> Judgement:
    """The figure is the one that a comparison opens with: all copies, those of weights too."""
    added = after.moved_bytes - before.moved_bytes
    passed = added <= budget
    change = f"{added:,} bytes of copies are added" if added >= 0 else f"{-added:,} bytes of copies are saved"
    clauses = [f"{change}, {'within' if passed else 'over'} the budget of {budget:,}"]
    for side, result in (("before", before), ("after", after)):
        left_out = [*_uncounted(result, counts_weights=True), *(gap.phrase for gap in _gaps(result))]
        if result.problems:
            left_out.append(counted(len(result.problems), "predicted failure"))
        if left_out:
            clauses.append(f"left out {side}: {_all_of(left_out)}")
    return Judgement(passed, text.block(f"{'passed' if passed else 'FAILED'}: {'; '.join(clauses)}", []))


def _uncounted(result: Result, *, counts_weights: bool) -> list[str]:
    """Bytes that are known, and are no part of the figure."""
    phrases = []
    if result.weight_copies and not counts_weights:
        weights = counted(len(result.weight_copies), "weight copy", "weight copies")
        phrases.append(f"{format_bytes(total_bytes(result.weight_copies))} in {weights}")
    if result.padding_bytes:
        phrases.append(f"{format_bytes(result.padding_bytes)} of padding")
    for name in caller_conversions(result):
        phrases.append(f"the caller's conversion of {name!r} ({format_bytes(result.graph.bytes[name])})")
    return phrases


def _gaps(result: Result) -> list[_Gap]:
    graph = result.graph
    copies = [_place(copy) for copy in result.all_copies if _is_unknown(copy)]
    sizes = [f"{name}: {why}" for name, why in unsettled_sizes(graph).items()]
    ops = [f"{op} ×{count}" for op, count in unmodelled_counts(graph, result.unmodelled).items()]
    doubts = [f"{graph.nodes[name]}: {doubt}" for name, doubt in result.doubts.items()]
    gaps = [
        _Gap("unknown", f"{counted(len(copies), 'copy', 'copies')} of unknown size or trips", copies),
        _Gap("unknown", counted(len(sizes), "unknown size"), sizes),
        _Gap("unmodelled", counted(len(result.unmodelled), "unmodelled node"), ops),
        _Gap("unsure", counted(len(doubts), "unsure node"), doubts),
    ]
    return [gap for gap in gaps if gap.cases]


def _is_unknown(copy: Copy) -> bool:
    return copy.bytes is None or copy.trips is None


def _place(copy: Copy) -> str:
    trips = ", on each of an unknown number of trips" if copy.trips is None else ""
    return f"{format_bytes(copy.bytes)} of {copy.tensor!r}, {copy.where} {copy.at!r}{trips}"


def _all_of(phrases: list[str]) -> str:
    return listed(phrases, most=len(phrases))
