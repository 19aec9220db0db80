"""All that a trace says about layout, as the values that text, tables and pages are made from."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from layoutlab.support.gc import collector_paused
from layoutlab.support.spans import Code, Text
from layoutlab.support.wording import counted, format_seconds
from layoutlab.trace.analysis.causes import Dataflow
from layoutlab.trace.analysis.failures import gradient_notes, view_note
from layoutlab.trace.analysis.findings import Finding, Total, fold
from layoutlab.trace.analysis.kernel_names import Category
from layoutlab.trace.analysis.moves import find_moves
from layoutlab.trace.analysis.remedies import Remedy
from layoutlab.trace.analysis.steps import Timeline, profiler_steps, timeline
from layoutlab.trace.events import Frame, Trace


@dataclass(frozen=True)
class Line:
    """The findings of one line, or of one function in a profiler's file. `frame` is None for those without a stack."""

    frame: Frame | None
    copies: Total
    traffic: Total
    findings: list[Finding]


class Advice(NamedTuple):
    """One change, with the findings that it bears on. Their `total` is the most that it could save."""

    remedy: Remedy
    total: Total
    findings: list[Finding]


class Unattributed(NamedTuple):
    """Time that belongs to no op, and why."""

    why: Literal["launched before the trace began", "in a CUDA graph", "launched outside any op", "outside any op"]
    seconds: float
    kernels: int | None = None


class Missing(NamedTuple):
    """What the trace lacks, and the line that would record it."""

    parts: list[Literal["ops", "shapes", "strides", "stacks"]]
    line: str


class Report:
    """The analysis of one trace. Times are the device's if it has one, and are totals over all of its steps."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self._flow = trace, Dataflow(trace)
        with collector_paused():
            self.moves = find_moves(trace)
            self.findings = fold(self._flow, self.moves)
        self.copies, self.traffic, self.maybe = (self._total(each) for each in ("copy", "traffic", "maybe"))

    def _total(self, category: Category) -> Total:
        return Total.of(move for move in self.moves if move.category == category)

    def findings_of(self, category: Category) -> list[Finding]:
        return [finding for finding in self.findings if finding.category == category]

    @cached_property
    def op_seconds(self) -> float:
        return sum([self.trace.seconds_of(call.op) for call in self.trace.calls])

    @property
    def kernel_seconds(self) -> float:
        """The time of all ops, or of all kernels on the device."""
        return self.op_seconds + sum(each.kernel.seconds for each in self.trace.loose)

    @property
    def launched_seconds(self) -> float:
        """The part of `kernel_seconds` that was launched during the trace. Only there can copies be counted."""
        return self.op_seconds + sum(each.kernel.seconds for each in self.trace.loose if each.launch)

    @property
    def copy_share(self) -> float | None:
        """The copies' share of `launched_seconds`."""
        return self.copies.seconds / seconds if (seconds := self.launched_seconds) else None

    @property
    def step_count(self) -> int:
        """How many steps the profiler marked, if any."""
        return len(profiler_steps(self.trace))

    @cached_property
    def lines(self) -> list[Line]:
        """A row for each innermost line outside the framework, with the slowest copies first."""
        return self._lines(own=False)

    @cached_property
    def own_lines(self) -> list[Line]:
        """The same by the user's own lines, under which a library's findings are gathered."""
        return self._lines(own=True)

    def _lines(self, *, own: bool) -> list[Line]:
        groups = defaultdict(list)
        for finding in self.findings:
            groups[(own and finding.own_line) or finding.line].append(finding)
        rows = [Line(frame, _sum(group, "copy"), _sum(group, "traffic"), group) for frame, group in groups.items()]
        return sorted(rows, key=lambda row: (-row.copies.seconds, -row.traffic.seconds))

    @cached_property
    def advice(self) -> list[Advice]:
        """The changes to try about copies and traffic, with the one that could save most first."""
        groups = defaultdict(list)
        for finding in self.findings:
            if finding.category != "maybe" and finding.remedy.is_change:
                groups[finding.remedy].append(finding)
        found = [Advice(remedy, _sum(group, "copy", "traffic"), group) for remedy, group in groups.items()]
        return sorted(found, key=lambda advice: -advice.total.seconds)

    @cached_property
    def timeline(self) -> Timeline:
        return timeline(self.trace, self.moves)

    @cached_property
    def unattributed(self) -> list[Unattributed]:
        """On a host that is the time of Python, of compiled code, and of recording."""
        if not self.trace.on_device:
            rest = self.trace.seconds - self.op_seconds
            return [Unattributed("outside any op", rest)] if rest > 0 else []
        before, graphs, others = list[float](), list[float](), list[float]()
        for each in self.trace.loose:
            (before if each.launch is None else graphs if "Graph" in each.launch else others).append(
                each.kernel.seconds
            )
        rows = (
            Unattributed("launched before the trace began", sum(before), len(before)),
            Unattributed("in a CUDA graph", sum(graphs), len(graphs)),
            Unattributed("launched outside any op", sum(others), len(others)),
        )
        return [row for row in rows if row.kernels]

    @property
    def missing(self) -> Missing | None:
        trace = self.trace
        if trace.origin != "torch.profiler":
            return None
        lacks: dict[Literal["ops", "shapes", "strides", "stacks"], bool] = {
            "ops": not trace.calls,
            "shapes": not trace.has_shapes,
            "strides": trace.has_shapes and not trace.has_strides,
            "stacks": not trace.has_stacks,
        }
        parts = [part for part, is_lacking in lacks.items() if is_lacking]
        return Missing(parts, "torch.profiler.profile(record_shapes=True, with_stack=True)") if parts else None

    @property
    def slowdown(self) -> float | None:
        """How many times as long the run took for being recorded: an estimate from counts, which tends to be low."""
        trace = self.trace
        if trace.overhead is None or not trace.calls:
            return None
        return trace.seconds / max(trace.seconds - trace.overhead, trace.seconds / 10) if trace.seconds > 0 else None

    @cached_property
    def notes(self) -> list[Text]:
        """Whole sentences on what the trace does not cover, and on PyTorch's complaints about strides."""
        trace, notes = self.trace, []
        if not trace.calls and not trace.loose:
            notes.append(Text("No op of PyTorch ran while it was recorded."))
        if trace.is_cut:
            part = f"its first {format_seconds(trace.seconds)}, with {counted(len(trace.calls), 'op')}"
            why = "went on past the limit on events" if trace.cut_by == "limit" else "started a profiler of its own"
            notes.append(Text(f"The run {why}, which ended the recording. This covers {part}."))
        if trace.ending:
            notes.append(Text("The run ended in ", Code(trace.ending), ". This covers what ran until then."))
            notes += filter(None, [view_note(self._flow) if trace.ending == "RuntimeError" else None])
        compiled = sum(region.seconds for region in trace.regions if region.kind == "compiled")
        if compiled and not trace.on_device:
            unseen = "Copies inside its generated kernels are not seen."
            notes.append(Text(f"Compiled code ran for {format_seconds(compiled)}. {unseen}"))
        elif compiled or any(call.op.name.startswith("triton_") for call in trace.calls):
            notes.append(
                Text("Compiled code ran. A copy that was fused into one of its kernels has no time of its own.")
            )
        if trace.origin == "recording" and trace.has_stacks and any(not call.place.frames for call in trace.calls):
            notes.append(
                Text("Some ops have no line, as on a thread that began before the recording, or under a debugger.")
            )
        return notes + gradient_notes(self._flow)


def _sum(findings: list[Finding], *categories: Category) -> Total:
    return Total.of(move for finding in findings if finding.category in categories for move in finding.moves)
