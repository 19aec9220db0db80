"""A measurement in plain words."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from layoutlab.support.benchmark import Speedup
from layoutlab.support.wording import counted, format_bytes, format_seconds, listed, printable
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.profile import Profile
from layoutlab.view.describe import text
from layoutlab.view.describe.delegates import lowered_phrase
from layoutlab.view.describe.timings import copy_records, node_records, unattributed_records

_MOST_NAMED = 3
_NOISY = 0.1  # a spread of this share of the median


def percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.095 else f"{share:.0%}"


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


def lead(measurement: Measurement) -> tuple[str | None, str]:
    """The share of the time that goes to layout, if it is known, and the words that follow it."""
    seconds, share = measurement.seconds, measurement.layout_share
    if seconds is None:
        return None, "This plan could not be timed here."
    run = f"A run takes {format_seconds(seconds)} in {setting(measurement)}."
    return (None, run) if share is None else (percent(share), f"of the time goes to layout. {run}")


def remarks(measurement: Measurement) -> list[str]:
    """The facts that no table shows."""
    speedup, lines = measurement.over_written, [_runs_phrase(measurement)] if measurement.times else []
    lines += [f"{label}: {fact}" for label, fact in _lowering_facts(measurement) if label != "finding"]
    lines += [] if speedup is None else [speed_phrase(speedup, "the model as written")]
    if measurement.profile is not None and measurement.profile.reorders:
        lines.append(f"Inside its kernels oneDNN spends {_reorders_phrase(measurement.profile)}")
    return [*lines, *findings(measurement), *measurement.notes]


def speed_phrase(speedup: Speedup, base: str) -> str:
    return f"beside {base}, {'slower: ' if speedup.is_slower else ''}{speedup}"


def facts(measurement: Measurement) -> list[tuple[str, str]]:
    notes = [("note", note) for note in measurement.notes]
    if measurement.seconds is None:
        return _lowering_facts(measurement) + notes
    time = f"{format_seconds(measurement.seconds)}, measured: {_runs_phrase(measurement)}"
    found = [("time", time), ("ran in", setting(measurement))]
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


def _lowering_facts(measurement: Measurement) -> list[tuple[str, str]]:
    if (lowered := measurement.lowered) is None:
        return []
    found = [("lowered", f"{lowered_phrase(lowered)}, observed in {lowered.tool}")]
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


def _profile_facts(measurement: Measurement, profile: Profile) -> list[tuple[str, str]]:
    part = partial(_part, profile)
    size = format_bytes(sum(copy.bytes or 0 for copy in profile.copies))
    copies = f"{part(profile.copy_seconds)} in {counted(len(profile.copies), 'copy', 'copies')} of {size}"
    found = [
        ("kernels", f"{format_seconds(profile.seconds)} under the profiler, of which the shares are taken"),
        ("copies", copies if profile.copies else "none was observed"),
    ]
    if profile.reorders:
        found.append(("oneDNN", _reorders_phrase(profile)))
    timed = [row for row in node_records(measurement) if row["seconds"]]
    for row in sorted(timed, key=lambda row: -row["seconds"])[:_MOST_NAMED]:
        found.append(("slowest", f"{part(row['seconds'])} {row['name']!r} ({row['op']}){_origin(row)}"))
    if others := unattributed_records(measurement):
        names = listed(list(dict.fromkeys(f"{row['kernel']}{_origin(row)}" for row in others)), _MOST_NAMED)
        calls = counted(sum(row["calls"] for row in others), "kernel")
        found.append(("no node", f"{part(sum(row['seconds'] for row in others))} in {calls} not attributed: {names}"))
    return found


def _origin(row: dict[str, Any]) -> str:
    return (f" in {row['module']}" if row["module"] else "") + (f" at {row['source']}" if row["source"] else "")


def findings(measurement: Measurement) -> list[str]:
    """Where the run and the plan disagree, or that they do not."""
    if measurement.observed is None:
        return []
    rows, lines, run = copy_records(measurement), [], "run" if measurement.profile else "lowering"
    if extra := [row for row in rows if not row["predicted"]]:
        kernels = listed([f"{op} ×{count}" for op, count in Counter(row["kernel"] for row in extra).most_common()])
        time = f", in {format_seconds(sum(row['seconds'] for row in extra))}" if measurement.profile else ""
        worst = "It" if len(extra) == 1 else "The slowest" if measurement.profile else "The largest"
        lines.append(
            f"The {run} made {_amount(extra)} that the plan does not have{time}: {kernels}. "
            f"{worst} is {_place(max(extra, key=_weight))}."
        )
    if missing := [row for row in rows if not row["observed"]]:
        largest = max(missing, key=lambda row: row["bytes"] or 0)
        lines.append(
            f"The plan has {_amount(missing)} that the {run} did not make. "
            f"{'The largest' if len(missing) > 1 else 'It'} is {_place(largest)}."
        )
    if lines and measurement.result.graph.program.format == "ONNX" and measurement.result.observed_in is None:
        lines.append("The plan is of the file as written, which the runtime changes. Target onnxruntime draws that.")
    agreement = (
        f"The {run} made exactly the plan's copies." if rows else f"The plan has no copies, and the {run} made none."
    )
    return lines or [agreement]


def _weight(row: dict[str, Any]) -> tuple[float, int]:
    return row["seconds"] or 0, row["bytes"] or 0


def _amount(rows: Sequence[dict[str, Any]]) -> str:
    return f"{counted(len(rows), 'copy', 'copies')} of {format_bytes(sum(row['bytes'] or 0 for row in rows))}"


def _place(row: dict[str, Any]) -> str:
    tensor = f"of {row['tensor']!r} " if row["tensor"] else ""
    node = f"at {row['at']!r}" if row["at"] else "outside every node"
    return f"{tensor}{node}{_origin(row)}"


def slowest_copies(measurement: Measurement, most: int) -> list[dict[str, Any]]:
    observed = [row for row in copy_records(measurement) if row["observed"]]
    return sorted(observed, key=_weight, reverse=True)[:most]


def copies_text(measurement: Measurement, most: int) -> str:
    """The slowest copies, each with its reason."""
    paragraphs = []
    for row in slowest_copies(measurement, most):
        source = f"\n  at {printable(row['source'])}" if row["source"] else ""
        time = "" if row["seconds"] is None else f"{format_seconds(row['seconds'])}: "
        paragraphs.append(f"{time}{row['why']}{source}")
    return "\n\n".join(paragraphs)
