"""What a rewrite did, and what its user should know."""

from layoutlab.plan.result import Result
from layoutlab.runtimes.registry import runtimes_of
from layoutlab.runtimes.runtime import AFTER, BEFORE
from layoutlab.support.benchmark import LEAST_GAIN, Benchmark, Speedup
from layoutlab.support.spans import Code, Inline, Text, joined
from layoutlab.support.wording import counted, format_seconds
from layoutlab.timing.rewriting import Rewrite
from layoutlab.timing.targets import backend_of, solve
from layoutlab.view.describe import text
from layoutlab.view.describe.boundary import caller_conversions, conversion_costs
from layoutlab.view.describe.delegates import lowered_phrase
from layoutlab.view.describe.records import speed_pointers
from layoutlab.view.document import CodeBlock, Fact, Section, fact_sheet
from layoutlab.writers.source.diffs import source_diff

_USE_TUNE = Text("Fewer bytes need not take less time. ", Code("tune"), " finds the fastest layouts by measuring.")


def rewrite_sheet(done: Rewrite) -> Section:
    facts: list[Fact] = [("before", _copies(done.before)), ("after", _copies(done.after))]
    if lowered := done.draft.lowered:
        sides = "; ".join(f"{side}, {lowered_phrase(lowered[side])}" for side in (BEFORE, AFTER) if side in lowered)
        facts.append(("lowered", f"{sides} (observed in {lowered[AFTER].tool})"))
    if AFTER in done.benchmark.times:
        facts.append(("time", _time(done.benchmark)))
    if done.checked:
        facts.append(("checked", done.checked))
    facts += [*(("note", note) for note in rewrite_notes(done)), *(("edit", edit) for edit in done.draft.edits)]
    headline = f"Wrote {done.path}"
    if done.checked is None:
        headline += ", unverified: its results were not compared"
    elif caveat := done.result.request.options.caveat:
        headline += f", {caveat}"
    elif (speedup := _speedup(done.benchmark)) and speedup.is_slower and speedup.ratio * LEAST_GAIN <= 1:
        headline += f", but it is slower than the original: {speedup}"
        facts.append(("note", _USE_TUNE))
    diff = source_diff(done.result) if backend_of(done.result.target).takes_fixes else ""
    return fact_sheet(headline, facts, *([CodeBlock(diff)] if diff else []))


def rewrite_notes(done: Rewrite) -> list[Inline]:
    """List what the user should know, the weightiest first."""
    notes: list[Inline] = [done.draft.unverified] if done.draft.unverified else []
    if caveat := done.result.request.options.caveat:
        notes.append(f"It is {caveat}, which no file can say for itself.")
    program = done.result.graph.program
    has_layouts = bool(runtimes_of(program)) or program.configs is not None  # of any other, only the types are written
    return [*notes, *(_about_copies(done.result, done.before, done.after) if has_layouts else ()), *done.draft.notes]


def _about_copies(result: Result, before: Result, after: Result) -> list[Inline]:
    notes: list[Inline] = []
    has_more = after.moved_bytes > result.moved_bytes
    if backend_of(result.target).runs_as == "delegated":
        ideal = f"To get to {text.copies_phrase(result)}, as in the plan, the delegate needs a better layout pass."
        return [ideal] if has_more and result.observed_in is None else []
    is_for_speed = result.request.edits is not None or bool(result.request.options.given)
    if after.cost >= before.cost and not before.fails and not result.pins and not is_for_speed:
        notes.append(_nothing_gained(before, solve(before.graph, before.request.with_strategy("optimal"))))
    if has_more and result.graph.program.configs is None:
        notes.append(f"The written file copies more than the plan, which has {text.copies_phrase(result)}.")
    converted = caller_conversions(result)
    if not result.strided_tensors:  # there a pin says how the caller's data lies already
        pinned = filter(result.pins.__contains__, result.graph.inputs)
        converted += [name for name in pinned if result.layouts.get(name) != before.layouts.get(name)]
    return [*notes, *conversion_costs(result, converted)]


def _nothing_gained(today: Result, least: Result) -> Inline:
    if least.cost < today.cost:
        return f"This plan gains nothing. Strategy optimal would leave {text.copies_phrase(least)}."
    least_bytes = f"In bytes there is nothing to gain: what the model copies already is {text.verdict(least)}."
    return joined(" ", [least_bytes, *speed_pointers(today)])


def _copies(result: Result) -> str:
    phrase = f"{text.copies_phrase(result)} ({'modelled' if result.observed_in is None else 'observed'})"
    return f"{phrase}, and it does not run correctly" if result.fails else phrase


def _speedup(benchmark: Benchmark[str]) -> Speedup | None:
    return benchmark.speedup(AFTER, over=BEFORE) if benchmark.times.keys() == {BEFORE, AFTER} else None


def _time(benchmark: Benchmark[str]) -> str:
    sides = [side for side in (BEFORE, AFTER) if side in benchmark.times]
    medians = ", ".join(f"{format_seconds(benchmark.seconds(side))} {side}" for side in sides)
    runs = counted(len(benchmark.times[AFTER]), "run")
    if speedup := _speedup(benchmark):
        return f"{medians}: {speedup}; measured over {runs} of each, in turn"
    return f"{medians}, with a spread of {format_seconds(benchmark.spread(AFTER) or 0)}; measured over {runs}"
