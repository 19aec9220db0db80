"""What every view opens with: the answer, at most three findings, and the rest behind a click."""

from collections.abc import Mapping, Sequence

from layoutlab.plan.result import Result
from layoutlab.support.spans import Inline, sentence
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.trace.analysis.report import Report
from layoutlab.view.describe.outlook import lead
from layoutlab.view.describe.runs import timing_text
from layoutlab.view.describe.runs import tuning as tuning_text
from layoutlab.view.describe.traces import summary
from layoutlab.view.document import Block, Paragraph


def opening(
    result: Result,
    best: Result | None = None,
    measurement: Measurement | None = None,
    tuning: Tuning | None = None,
    *,
    cost_of_pins: int = 0,
    others: Mapping[str, Result] | None = None,
    in_report: bool = False,
    notes: Sequence[Inline] = (),
) -> list[Block]:
    """The opening of a plan. `best` is the optimal one, and `others` are those on other targets."""
    if measurement is not None and measurement.report is not None:
        return trace_opening(measurement.report, (*measurement.notes, *notes))
    if tuning is not None:
        return [Paragraph(sentence(tuning_text.verdict(tuning)), "lead")]
    return [Paragraph(timing_text.lead(measurement) if measurement else lead(result, best, cost_of_pins), "lead")]


def trace_opening(report: Report, notes: Sequence[Inline] = ()) -> list[Block]:
    """The opening of a recording or a profiler's trace."""
    return [Paragraph(summary.lead(report), "lead"), *(Paragraph(note, "note") for note in notes)]
