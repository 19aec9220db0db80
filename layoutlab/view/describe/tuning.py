"""What tuning found, as a verdict, as facts and as rows."""

from typing import Any

from layoutlab.support.benchmark import LEAST_GAIN
from layoutlab.support.wording import counted, format_seconds
from layoutlab.timing.tuning.contest import NO_TIME, RUNS_TO_RACE
from layoutlab.timing.tuning.outcome import AS_WRITTEN, Candidate, Tuning
from layoutlab.view.describe import text
from layoutlab.view.document import Section, fact_sheet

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


def verdict(tuning: Tuning) -> str:
    """One sentence: what to change, and how much faster that is."""
    winner, standings = tuning.winner, tuning.contest.standings
    if winner.name != AS_WRITTEN:
        return f"{winner.advice}: {standings[winner.name].speedup}"
    keep = winner.advice or "keep the model as written"
    rivals = {name: each.speedup for name, each in standings.items() if name != AS_WRITTEN}
    if not rivals:
        why = "no other candidate could be timed within the budget" if _untried(tuning) else "no other candidate runs"
        is_alone = all(each.same_as for each in tuning.candidates[1:])
        return f"{keep}: {'no other layout is worth a race' if is_alone else why}"
    best = max(rivals.values(), key=lambda each: each.ratio)
    interval = "" if best.low is None else f", {best.low:.2f} to {best.high:.2f}"
    margin = f"by {LEAST_GAIN - 1:.0%} or more" if best.is_faster else "beyond the noise"
    return f"{keep}: nothing is faster {margin} (the best other candidate: {best.ratio:.2f} times as fast{interval})"


def headline(tuning: Tuning) -> str:
    return f"{tuning.result.graph.program.name} on {tuning.result.target.name}: {verdict(tuning)}"


def tuning_sheet(tuning: Tuning) -> Section:
    return fact_sheet(headline(tuning), facts(tuning))


def candidates_sheet(tuning: Tuning) -> Section:
    return fact_sheet("Candidates", trial_facts(tuning))


def facts(tuning: Tuning) -> list[tuple[str, str]]:
    result, standings = tuning.result, tuning.contest.standings
    threads = "the runtime's own number of threads" if tuning.threads is None else counted(tuning.threads, "thread")
    found = []
    if tuning.winner.name in standings:
        own = standings[tuning.winner.name]
        times = f"{format_seconds(standings[AS_WRITTEN].seconds)} as written"
        if tuning.winner.name != AS_WRITTEN:
            times += f", {format_seconds(own.seconds)} tuned"
        found.append(("time", f"{times} (measured: the median of {own.runs} runs)"))
    found.append(("on", f"{tuning.runtime}, {tuning.machine}, {threads}"))
    found.append(("copies", _copies(tuning)))
    found += [("edit", edit) for edit in tuning.edits[:_MOST_EDITS]]
    if (more := len(tuning.edits) - _MOST_EDITS) > 0:
        found.append(("edit", f"and {more} more, which `rewrite` lists"))
    if tuning.is_verified and tuning.winner.name != AS_WRITTEN:
        found.append(("checked", "it gives the results of the model as written"))
    found.append(
        ("tried", f"{len(standings)} of {len(tuning.candidates)} candidates were raced; {tuning.seconds:.0f} s")
    )
    if result.graph.sizes:
        found.append(("sizes", f"bytes are counted at {text.sizes_phrase(result.graph)}"))
    return found + [("note", note) for note in (*_budget_notes(tuning), *tuning.notes)]


def _copies(tuning: Tuning) -> str:
    written = tuning.candidates[0].result
    assert written is not None
    before = f"{text.copies_phrase(written)} as written"
    return before if written is tuning.result else f"{before}; {text.copies_phrase(tuning.result)} tuned"


def _reason(tuning: Tuning, candidate: Candidate) -> str | None:
    own = next(each for each in tuning.candidates if each.name == (candidate.same_as or candidate.name))
    reason = own.failure or tuning.contest.failures.get(own.name)
    return reason or (None if own.name in tuning.contest.standings else NO_TIME)


def _untried(tuning: Tuning) -> list[Candidate]:
    return [each for each in tuning.candidates if _reason(tuning, each) == NO_TIME]


def _budget_notes(tuning: Tuning) -> list[str]:
    if not (untried := _untried(tuning)):
        return []
    racing = len(tuning.candidates) * RUNS_TO_RACE * tuning.contest.seconds_per_run
    needed = f" Racing them all takes {format_seconds(racing)} at least." if racing > tuning.seconds else ""
    return [f"The budget left no time for {counted(len(untried), 'candidate')}: give more `seconds`.{needed}"]


def trial_records(tuning: Tuning) -> list[dict[str, Any]]:
    """A candidate that is the same as another shows that one's times."""
    records, written = [], tuning.candidates[0]
    for candidate in tuning.candidates:
        record: dict[str, Any] = dict.fromkeys(TRIAL_COLUMNS)
        record |= {"candidate": candidate.name, "chosen": candidate is tuning.winner, "same_as": candidate.same_as}
        record["reason"] = _reason(tuning, candidate)
        if candidate.result is not None:
            record |= {"bytes": candidate.result.moved_bytes, "edits": candidate.edits, "change": candidate.advice}
        if candidate.predicted and written.predicted:
            record["predicted_speedup"] = written.predicted / candidate.predicted
        if standing := tuning.contest.standings.get(candidate.same_as or candidate.name):
            record |= {"seconds": standing.seconds, "spread": standing.spread, "runs": standing.runs}
            record |= dict(zip(("speedup", "speedup_low", "speedup_high"), standing.speedup, strict=True))
        records.append(record)
    return records


def trial_facts(tuning: Tuning) -> list[tuple[str, str]]:
    """A line for each candidate."""
    lines = []
    for candidate in tuning.candidates:
        standing = tuning.contest.standings.get(candidate.name)
        if candidate.same_as:
            outcome = f"the same as {candidate.same_as!r}"
        elif standing is None or candidate.result is None:
            outcome = _reason(tuning, candidate) or ""
        else:
            outcome = f"{format_seconds(standing.seconds)}, copies {text.total(candidate.result)}"
            if candidate.name != AS_WRITTEN:
                outcome += f": {standing.speedup}"
        lines.append((candidate.name, outcome))
    return lines
