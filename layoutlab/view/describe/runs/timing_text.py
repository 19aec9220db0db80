"""A measurement in plain words."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from layoutlab.plan.result import Explainer, Result
from layoutlab.runtimes.profile import ObservedCopy, Profile
from layoutlab.support.benchmark import Speedup
from layoutlab.support.spans import Inline, Name, Strong, Text
from layoutlab.support.wording import counted, format_bytes, format_seconds, listed, percent
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.targets import backend_of
from layoutlab.view.describe import text
from layoutlab.view.describe.cards import cause_facts, copy_card, line_facts
from layoutlab.view.describe.delegates import lowered_phrase
from layoutlab.view.describe.lines import Line
from layoutlab.view.describe.runs.timings import copy_records, node_records, unattributed_records
from layoutlab.view.document import Card, Fact, Section, fact_sheet

_MOST_NAMED = 3
_NOISY = 0.1  # a spread of this share of the median


def headline(measurement: Measurement) -> str:
    result, seconds = measurement.result, measurement.seconds
    plan = f"{result.graph.program.name} on {result.target.name}, {result.strategy}"
    if seconds is None:
        return (
            f"{plan}: {lowered_phrase(measurement.lowered)}, and no time"
            if measurement.lowered
            else f"{plan}: not measured"
        )
    share = measurement.layout_share
    return f"{plan}: {format_seconds(seconds)} a run" + ("" if share is None else f", {percent(share)} of it layout")


def setting(measurement: Measurement) -> str:
    threads = "its default threads" if measurement.threads is None else counted(measurement.threads, "thread")
    return f"{measurement.runtime} on {measurement.machine}, with {threads}"


def lead(measurement: Measurement) -> Inline:
    """The answer that a page opens with: the share of the time that goes to layout, if it is known, and the time."""
    seconds, share = measurement.seconds, measurement.layout_share
    if seconds is None:
        lowered = measurement.lowered
        return "This plan could not be timed here." + (
            f" Lowered, it has {lowered_phrase(lowered)}." if lowered else ""
        )
    run = f"A run takes {format_seconds(seconds)} in {setting(measurement)}."
    return run if share is None else Text(Strong(percent(share)), f" of the time goes to layout. {run}")


def timing_sheet(measurement: Measurement) -> Section:
    return fact_sheet(headline(measurement), facts(measurement))


def speed_phrase(speedup: Speedup, base: str) -> str:
    return f"beside {base}, {'slower: ' if speedup.is_slower else ''}{speedup}"


def facts(measurement: Measurement) -> list[Fact]:
    notes: list[Fact] = [("note", note) for note in measurement.notes]
    if measurement.seconds is None:
        return _lowering_facts(measurement) + notes
    time = f"{format_seconds(measurement.seconds)}, measured: {_runs_phrase(measurement)}"
    found: list[Fact] = [("time", time), ("ran in", setting(measurement))]
    if measurement.over_written is not None:
        found.insert(1, ("speed", speed_phrase(measurement.over_written, "the model as written")))
    if measurement.result.graph.sizes:
        found.append(("sizes", text.sizes_phrase(measurement.result.graph)))
    if measurement.profile is not None:
        found += _profile_facts(measurement, measurement.profile)
        found += [("finding", line) for line in findings(measurement)]
    found += _lowering_facts(measurement)
    found += [(problem.kind, problem.message) for problem in measurement.result.problems[:_MOST_NAMED]]
    return found + notes


def _lowering_facts(measurement: Measurement) -> list[Fact]:
    if (lowered := measurement.lowered) is None:
        return []
    found: list[Fact] = [("lowered", f"{lowered_phrase(lowered)}, observed in {lowered.tool}")]
    if (estimate := lowered.estimate) is not None:
        share = percent(estimate.copy_cycles / max(estimate.cycles, 1))
        by = f"estimated by {estimate.compiler} for {estimate.hardware}, and not run"
        found.append(("cycles", f"{estimate.cycles:,}, {share} of them in permutes; {by}"))
    return found + [("finding", line) for line in findings(measurement)]


def _runs_phrase(measurement: Measurement) -> str:
    seconds, spread = measurement.seconds or 0.0, measurement.spread or 0.0
    phrase = f"the median of {counted(len(measurement.times), 'run')}, whose middle half spans {format_seconds(spread)}"
    return phrase + (". That is noisy: the machine may be busy" if spread > _NOISY * seconds else "")


def _part(profile: Profile, seconds: float) -> str:
    return f"{format_seconds(seconds)} ({percent(seconds / profile.seconds if profile.seconds else 0)})"


def _reorders_phrase(profile: Profile) -> str:
    return f"{_part(profile, profile.reorder_seconds)} in {counted(profile.reorders, 'reorder')} of its own"


def _profile_facts(measurement: Measurement, profile: Profile) -> list[Fact]:
    part = partial(_part, profile)
    size = format_bytes(sum(copy.bytes or 0 for copy in profile.copies))
    copies = f"{part(profile.copy_seconds)} in {counted(len(profile.copies), 'copy', 'copies')} of {size}"
    found: list[Fact] = [
        ("kernels", f"{format_seconds(profile.seconds)} under the profiler, of which the shares are taken"),
        ("copies", copies if profile.copies else "none was observed"),
    ]
    if profile.reorders:
        found.append(("oneDNN", _reorders_phrase(profile)))
    timed = [row for row in node_records(measurement) if row["seconds"]]
    for row in sorted(timed, key=lambda row: -row["seconds"])[:_MOST_NAMED]:
        found.append(("slowest", Text(f"{part(row['seconds'])} ", Name(row["name"]), f" ({row['op']}){_origin(row)}")))
    if others := unattributed_records(measurement):
        names = listed(list(dict.fromkeys(f"{row['kernel']}{_origin(row)}" for row in others)), _MOST_NAMED)
        calls = counted(sum(row["calls"] for row in others), "kernel")
        found.append(("no node", f"{part(sum(row['seconds'] for row in others))} in {calls} not attributed: {names}"))
    return found


def _origin(row: dict[str, Any]) -> str:
    return (f" in {row['module']}" if row["module"] else "") + (f" at {row['source']}" if row["source"] else "")


def findings(measurement: Measurement) -> list[Inline]:
    """Where the run and the plan disagree, or that they do not."""
    if measurement.observed is None:
        return []
    rows, lines, run = copy_records(measurement), list[Inline](), "run" if measurement.profile else "lowering"
    if extra := [row for row in rows if not row["predicted"]]:
        kernels = listed([f"{op} ×{count}" for op, count in Counter(row["kernel"] for row in extra).most_common()])
        time = f", in {format_seconds(sum(row['seconds'] for row in extra))}" if measurement.profile else ""
        worst = "It" if len(extra) == 1 else "The slowest" if measurement.profile else "The largest"
        lines.append(
            Text(
                f"The {run} made {_amount(extra)} that the plan does not have{time}: {kernels}. {worst} is ",
                _place(max(extra, key=_weight)),
                ".",
            )
        )
    if missing := [row for row in rows if not row["observed"]]:
        largest = max(missing, key=lambda row: row["bytes"] or 0)
        lines.append(
            Text(
                f"The plan has {_amount(missing)} that the {run} did not make. ",
                "The largest is " if len(missing) > 1 else "It is ",
                _place(largest),
                ".",
            )
        )
    if lines and (caveat := backend_of(measurement.result.target).caveat):
        lines.append(caveat)
    agreement = (
        f"The {run} made exactly the plan's copies." if rows else f"The plan has no copies, and the {run} made none."
    )
    return lines or [agreement]


def _weight(row: dict[str, Any]) -> tuple[float, int]:
    return row["seconds"] or 0, row["bytes"] or 0


def _amount(rows: Sequence[dict[str, Any]]) -> str:
    return f"{counted(len(rows), 'copy', 'copies')} of {format_bytes(sum(row['bytes'] or 0 for row in rows))}"


def _place(row: dict[str, Any]) -> Text:
    tensor = Text("of ", Name(row["tensor"]), " ") if row["tensor"] else ""
    return Text(tensor, Text("at ", Name(row["at"])) if row["at"] else "outside every node", _origin(row))


def slowest_cards(measurement: Measurement, most: int) -> list[Card]:
    """The cards of the slowest copies that were observed, or of the largest where none has a time."""
    explainer = measurement.result.explainer()
    slowest = sorted(measurement.observed or (), key=lambda copy: (copy.seconds or 0, copy.bytes or 0), reverse=True)
    return [observed_card(measurement.result, explainer, copy) for copy in slowest[:most]]


def saved_cards(rows: Sequence[dict[str, Any]], most: int) -> list[Card]:
    """The cards of the slowest copies, from their rows alone."""
    cards = []
    for row in sorted(rows, key=_weight, reverse=True)[:most]:
        title, *causes = str(row["why"]).split("\n  ")
        facts = [*(("why", cause) for cause in causes), *line_facts(Line(row["source"], row["module"]))]
        cards.append(Card("not run" if row["seconds"] is None else format_seconds(row["seconds"]), title, facts))
    return cards


def observed_card(result: Result, explainer: Explainer, copy: ObservedCopy) -> Card:
    """The card of a copy that a runtime made, with its time as the figure."""
    time = "" if copy.seconds is None else format_seconds(copy.seconds)
    if copy.predicted is not None:
        card = copy_card(result, explainer, copy.predicted)
        return Card(time, Text("for the ", card.figure, " ", card.title), card.facts) if time else card
    reason, origin = copy.why, result.graph.nodes.get(copy.at or "") or copy
    facts = [*cause_facts(reason), *line_facts(Line(origin.source, origin.module)), ("plan", "does not have this copy")]
    return Card(time, Text("for the " if time else "", reason.headline), facts)
