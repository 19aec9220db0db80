"""The opening of a report whose plan was measured or tuned: a summary, and the blocks beside it."""

from layoutlab.plan.result import Result
from layoutlab.support.spans import sentence
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.describe.runs import timing_text
from layoutlab.view.describe.runs import tuning as tuning_text
from layoutlab.view.describe.runs.timing_advice import advice
from layoutlab.view.document import Block, Facts, Paragraph, Section

_SLOWEST = 3


def measured_opening(measurement: Measurement, best: Result | None) -> tuple[Section, list[Block]]:
    """The time and what to change, beside the facts and the costliest copies. `best` is the optimal plan."""
    summary: list[Block] = [Paragraph(timing_text.lead(measurement), "lead")]
    if lines := advice(measurement, best):
        summary.append(Section("What to change", [Paragraph(line, "advice") for line in lines]))
    details: list[Block] = [Facts(timing_text.facts(measurement))]
    if cards := timing_text.slowest_cards(measurement, _SLOWEST):
        title = f"The {'slowest' if measurement.profile else 'largest'} {'copies' if len(cards) > 1 else 'copy'}"
        details.append(Section(title, cards))
    return Section(f"{measurement.result.graph.program.name}, measured", summary), details


def tuned_opening(tuning: Tuning) -> tuple[Section, list[Block]]:
    """The verdict and its facts, beside the candidates."""
    summary: list[Block] = [Paragraph(sentence(tuning_text.verdict(tuning)), "lead"), Facts(tuning_text.facts(tuning))]
    return Section(f"{tuning.result.graph.program.name}, tuned", summary), [tuning_text.candidates_sheet(tuning)]
