"""A recording or a profiler's trace with its graph, where it has one. The graph is made only when it is asked for."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from layoutlab.graph.infer.analysis import analyse
from layoutlab.graph.ir import Node, Program
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.reasons import Cause, Reason
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.torch.recorded import Recorded, read_recording
from layoutlab.runtimes.profile import ObservedCopy, Profile, Work, paired
from layoutlab.support.errors import ModelError
from layoutlab.support.gc import collector_paused
from layoutlab.support.spans import Code, Text
from layoutlab.support.wording import format_bytes
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.targets import find_target, solve
from layoutlab.trace.analysis.excerpts import excerpt
from layoutlab.trace.analysis.moves import Move
from layoutlab.trace.analysis.report import Report
from layoutlab.trace.events import Tensor, Trace
from layoutlab.trace.model_nodes import neighbour, nodes_of_calls


class TracedRun:
    """One trace under a name. `model` is the ONNX graph that a profile of ONNX Runtime was taken of.

    `notes` are shown with a recording's graph.
    """

    def __init__(self, trace: Trace, name: str, model: TypedGraph | None = None, notes: tuple[str, ...] = ()) -> None:
        self.trace, self.name, self.model, self._notes = trace, name, model, notes
        if model is None:
            return
        if trace.origin != "onnxruntime" or model.program.kind != "ONNX":
            raise ModelError(
                "`model` is the ONNX model that a profile of ONNX Runtime was taken of, and is for no other."
            )
        if not any(self.node_names):
            raise ModelError(f"{name} is no profile of {model.program.name}: they have no node in common.")

    @cached_property
    def report(self) -> Report:
        return Report(self.trace)

    @property
    def has_graph(self) -> bool:
        return self.model is not None or (self.trace.origin == "recording" and self.trace.has_shapes)

    @cached_property
    def _recorded(self) -> Recorded:
        program, nodes = read_recording(self.trace, self.name)
        return Recorded(replace(program, notes=(*self._notes, *program.notes)), nodes)

    @property
    def _program(self) -> Program:
        return self.model.program if self.model else self._recorded.program

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """The graph's nodes by name; none without a graph."""
        if self.model is not None:
            return dict(self.model.nodes)
        return {node.name: node for node in self._program.body.nodes} if self.has_graph else {}

    @cached_property
    def node_names(self) -> list[str | None]:
        """The name of each call's node. In a graph, a call that touches no data or that a runtime added has none."""
        calls = self.trace.calls
        if self.model is not None:
            return nodes_of_calls(self.model, calls)
        if self.has_graph:
            return self._recorded.nodes
        return [call.node or f"{call.op.short_name}_{index}" for index, call in enumerate(calls)]

    def node_at(self, move: Move) -> str | None:
        """The node that a move happened in, or beside."""
        if move.call is None:
            return None
        return self.node_names[move.call] or (neighbour(self.node_names, move.call, move.op) if self.model else None)

    def tensor_of(self, move: Move, copied: Tensor | None) -> str | None:
        """The graph's name for the operand that was `copied`, or else for the result of the move's node."""
        if (node := self.nodes.get(self.node_at(move) or "")) is None:
            return None
        if self.model is not None:
            is_read = move.category == "copy" and move.op != "ReorderOutput"
            return next(filter(None, node.operands if is_read else node.results), None)
        declared, strides = self._program.declared, self._program.strides
        for name in filter(None, node.operands if copied else ()):
            if copied and (declared[name].shape, strides.get(name)) == (copied.shape, copied.strides):
                return name
        return next(filter(None, (*node.results, *node.operands)), None)

    def kind_of(self, move: Move) -> str:
        """A copy's kind, in the words of a plan."""
        if self.trace.origin != "onnxruntime":
            return "in-kernel" if move.kind == "library" else move.kind
        is_added = self.model is not None and self.node_names[move.call or 0] is None
        return "inserted" if is_added or move.kind == "library" else "explicit"

    @cached_property
    def result(self) -> Result:
        """The plan of the code as it ran. Raises if there is no graph."""
        if not self.has_graph:
            way = "Give its ONNX file as model=" if self.trace.origin == "onnxruntime" else "ll.record() gives one"
            raise ModelError(f"{self.name} does not say which op made each tensor, so it has no graph or plan. {way}.")
        graph = self.model or analyse(self._program)
        return solve(graph, Request(find_target(graph.program.default_target), "current").at_sizes_of(graph))

    @cached_property
    def drawn(self) -> Measurement | None:
        """The graph with its times, as the explorer takes them; None if there is nothing to draw."""
        if not self.has_graph or not self.trace.calls:
            return None
        part, note = (self.trace, None) if self.model else excerpt(self.trace)
        run = self if note is None else TracedRun(part, self.name, notes=(note,))
        if not run.nodes:
            return None
        if self.model and self.report.step_count > 1:
            note = "The times in the drawing are those of an average run."
        return replace(run._measurement(), report=self.report, notes=(note,) if note else ())

    @collector_paused()
    def _measurement(self) -> Measurement:
        trace, runs = self.trace, max(1, self.report.step_count) if self.model else 1
        conversions = {move.call for move in self.report.moves if move.category == "copy"}
        seconds = defaultdict[tuple[str, tuple[str, ...], bool], float](float)
        for index, (call, name) in enumerate(zip(trace.calls, self.node_names, strict=True)):
            key = call.op.name, (name,) if name else (), not name and index in conversions
            seconds[key] += trace.seconds_of(call.op) / runs
        works = tuple(Work(op, nodes, time, is_conversion) for (op, nodes, is_conversion), time in seconds.items())
        copies = paired(
            self.result.all_copies,
            self._observed(runs),
            (lambda copy: (copy.at, copy.bytes), lambda seen: (seen.at, seen.bytes)),
            (lambda copy: (copy.at, copy.kind), lambda seen: (seen.at, seen.kind)),
        )
        return Measurement(
            self.result, times=(trace.seconds / runs,), profile=Profile(works, tuple(copies)), machine=trace.machine
        )

    def _observed(self, runs: int) -> list[ObservedCopy]:
        """The copies of one run. A finding in ONNX Runtime is one kernel, which every run has again."""
        found = []
        for finding in self.report.findings_of("copy"):
            for index, move in enumerate(finding.moves[:1] if self.model else finding.moves):
                time = finding.total.seconds / runs if self.model else move.seconds
                headline = Text(f"{format_bytes(move.bytes)} copy by ", Code(move.op))
                why, tensor = (
                    Reason(headline, (Cause(finding.reason_of(index)),)),
                    self.tensor_of(move, finding.causes[index].tensor),
                )
                if move.bytes != 0:
                    found.append(
                        ObservedCopy(move.op, self.kind_of(move), self.node_at(move), tensor, move.bytes, time, why)
                    )
        return found
