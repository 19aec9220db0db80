"""What tuning found, as a verdict, as facts and as rows."""

from typing import Any

from layoutlab.plan.model_edits import StoreWeight, model_edits
from layoutlab.runtimes.budget import NO_TIME
from layoutlab.runtimes.runtime import Candidate
from layoutlab.runtimes.sessions import AS_WRITTEN
from layoutlab.support.benchmark import LEAST_GAIN
from layoutlab.support.spans import Code, Inline, Text, joined
from layoutlab.support.wording import counted, format_seconds
from layoutlab.timing.selection import LEAST_RUNS
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.describe import text
from layoutlab.view.document import Fact, Section, fact_sheet

TRIAL_COLUMNS = {
    "candidate": "object",
    "chosen": "bool",
    "bytes": "Int64",
    "seconds": "float64",
    "spread": "float64",
    "speedup": "float64",
    "speedup_low": "float64",
    "speedup_high": "float64",
    "predicted_speedup": "float64",
    "runs": "Int64",
    "edits": "Int64",
    "change": "object",
    "same_as": "object",
    "reason": "object",
}
_MOST_EDITS = 6


def verdict(tuning: Tuning) -> Inline:
    """Say in one sentence what to change, and how much faster that is."""
    winner, selection = tuning.winner, tuning.selection
    if selection.baseline != AS_WRITTEN:
        why = "was not timed" if tuning.candidates[0].failure == NO_TIME else "does not run"
        return Text(winner.advice, f": the model as written {why}")
    if winner.name != AS_WRITTEN:
        return Text(winner.advice, f": {selection.standings[winner.name].speedup}")
    keep = winner.advice or "keep the model as written"
    listed = {each.name for each in tuning.candidates if each.condition}
    others = [each.speedup for name, each in selection.standings.items() if name not in (each.baseline, *listed)]
    if not others:
        return Text(keep, ": every other candidate is the same, or is ruled out")
    best = max(others, key=lambda each: each.ratio)
    interval = "" if best.low is None else f", {best.low:.2f} to {best.high:.2f}"
    margin = f"by {LEAST_GAIN - 1:.0%} or more" if best.is_faster else "beyond the noise"
    return Text(
        keep, f": nothing is faster {margin} (the best other candidate: {best.ratio:.2f} times as fast{interval})"
    )


def headline(tuning: Tuning) -> Inline:
    return Text(f"{tuning.result.graph.program.name} on {tuning.result.target.name}: ", verdict(tuning))


def tuning_sheet(tuning: Tuning) -> Section:
    return fact_sheet(headline(tuning), facts(tuning))


def candidates_sheet(tuning: Tuning) -> Section:
    return fact_sheet("Candidates", trial_facts(tuning))


def facts(tuning: Tuning) -> list[Fact]:
    result, standings = tuning.result, tuning.selection.standings
    threads = "the runtime's own number of threads" if tuning.threads is None else counted(tuning.threads, "thread")
    found: list[Fact] = []
    if own := standings.get(tuning.winner.name):
        times = [f"{format_seconds(standings[own.baseline].seconds)} {own.baseline}"]
        times += [f"{format_seconds(own.seconds)} tuned"] if tuning.winner.name != own.baseline else []
        found.append(("time", f"{', '.join(times)} (measured: the median of {own.runs} runs)"))
    if tuning.selection.baseline != AS_WRITTEN:
        found.append(("as written", _reason(tuning, tuning.candidates[0]) or ""))
    found.append(("on", f"{tuning.runtime}, {tuning.machine}, {threads}"))
    found.append(("copies", _copies(tuning)))
    found += [("edit", edit) for edit in tuning.edits[:_MOST_EDITS]]
    if (more := len(tuning.edits) - _MOST_EDITS) > 0:
        found.append(("edit", Text(f"and {more} more, which ", Code("rewrite"), " lists")))
    if tuning.is_verified and tuning.winner.name != AS_WRITTEN:
        compared = "results and gradients" if result.graph.is_training else "results"
        found.append(("checked", f"it gives the {compared} of the model as written"))
    for each in (each for each in tuning.candidates if each.condition and each.name in standings):
        found.append(("not chosen", Text(f"{each.name}, {standings[each.name].speedup}: ", each.condition)))
    timed = sum(each.name in standings for each in tuning.candidates)
    found.append(("tried", f"{timed} of {len(tuning.candidates)} candidates were timed; {tuning.seconds:.0f} s"))
    if result.graph.sizes:
        found.append(("sizes", f"bytes are counted at {text.sizes_phrase(result.graph)}"))
    return found + [("note", note) for note in (*_saving_notes(tuning), *_budget_notes(tuning), *tuning.notes)]


def _saving_notes(tuning: Tuning) -> list[Inline]:
    planned = tuning.result.for_writing
    stored = [edit for edit in model_edits(planned) if isinstance(edit, StoreWeight)] if tuning.edits else []
    if all(planned.strided_tensors[edit.tensor].is_contiguous() for edit in stored):
        return []
    plain = Code("{name: each.contiguous() for name, each in model.state_dict().items()}")
    return [Text("safetensors refuses weights that are stored so. Give it ", plain, ".")]


def _copies(tuning: Tuning) -> str:
    written = tuning.candidates[0].result
    assert written is not None
    before = f"{text.copies_phrase(written)} as written"
    return before if written is tuning.result else f"{before}; {text.copies_phrase(tuning.result)} tuned"


def _reason(tuning: Tuning, candidate: Candidate) -> str | None:
    own = next(each for each in tuning.candidates if each.name == (candidate.same_as or candidate.name))
    return own.failure


def _untried(tuning: Tuning) -> list[Candidate]:
    return [each for each in tuning.candidates if _reason(tuning, each) == NO_TIME]


def _budget_notes(tuning: Tuning) -> list[str]:
    if not (untried := _untried(tuning)):
        return []
    runs = len(tuning.candidates) * LEAST_RUNS * tuning.selection.seconds_per_run
    needed = f" Timing them all takes {format_seconds(runs)} at least." if runs > tuning.seconds else ""
    return [f"The budget left no time for {counted(len(untried), 'candidate')}: give it more seconds.{needed}"]


def trial_records(tuning: Tuning) -> list[dict[str, Any]]:
    """Give a row for each candidate. One that is the same as another shows that one's times."""
    records, written = [], tuning.candidates[0]
    for candidate in tuning.candidates:
        record: dict[str, Any] = dict.fromkeys(TRIAL_COLUMNS)
        record |= {"candidate": candidate.name, "chosen": candidate is tuning.winner, "same_as": candidate.same_as}
        record["reason"] = _reason(tuning, candidate) or str(candidate.condition) or None
        if candidate.result is not None:
            record |= {"bytes": candidate.result.moved_bytes, "edits": candidate.edits, "change": str(candidate.advice)}
        if candidate.predicted and written.predicted:
            record["predicted_speedup"] = written.predicted / candidate.predicted
        if standing := tuning.selection.standings.get(candidate.same_as or candidate.name):
            record |= {"seconds": standing.seconds, "spread": standing.spread, "runs": standing.runs}
            record |= dict(zip(("speedup", "speedup_low", "speedup_high"), standing.speedup, strict=True))
        records.append(record)
    return records


def trial_facts(tuning: Tuning) -> list[Fact]:
    """Give a line for each candidate."""
    lines: list[Fact] = []
    for candidate in tuning.candidates:
        standing = tuning.selection.standings.get(candidate.name)
        if candidate.same_as:
            outcome = f"the same as {candidate.same_as!r}"
        elif standing is None or candidate.result is None:
            outcome = _reason(tuning, candidate) or ""
        else:
            outcome = f"{format_seconds(standing.seconds)}, copies {text.total(candidate.result)}"
            if candidate.name != standing.baseline:
                outcome += f": {standing.speedup}"
        lines.append((candidate.name, joined("; ", [outcome, candidate.condition if standing else ""])))
    return lines
