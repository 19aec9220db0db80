"""What to change after a measurement, and the most that it can gain."""

from layoutlab.plan.diff import copy_changes
from layoutlab.plan.result import Result
from layoutlab.runtimes.profile import Profile
from layoutlab.support.spans import Code, Inline, Text
from layoutlab.support.wording import counted, format_seconds
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.measuring import can_compare
from layoutlab.timing.targets import backend_of
from layoutlab.view.describe.runs.timing_text import percent


def advice(measurement: Measurement, best: Result | None) -> list[Inline]:
    """What to try next. `best` is the optimal plan, if known. No gain is promised: only a benchmark can show one."""
    result, profile, lines = measurement.result, measurement.profile, list[Inline]()
    if measurement.over_written is not None and measurement.over_written.is_slower:
        lines.append("Keep the model as written: this plan is slower.")
    if best is not None and profile is not None and profile.seconds and profile.copies:
        lines.append(_about_copies(result, best, profile))
    if can_compare(result):
        lines.append(
            Text(
                "Kernels' own speed also depends on the layout. ",
                Code("layoutlab tune"),
                ", or ",
                Code("ll.tune"),
                ", times the layouts on this machine and names the fastest.",
            )
        )
    return lines


def _about_copies(result: Result, best: Result, profile: Profile) -> Inline:
    gone = {change.before for change in copy_changes(result, best) if change.after is None}
    avoided = [copy for copy in profile.copies if copy.predicted in gone] if best.cost < result.cost else []
    if not avoided:
        return "The plan with the fewest bytes avoids none of the copies that ran."
    seconds = sum(copy.seconds or 0 for copy in avoided)
    is_training = result.graph.is_training
    can_write = backend_of(result.target).can_write and not is_training
    how = Text(Code("layoutlab optimize"), " writes that model, and times it") if can_write else "Measure it"
    return Text(
        f"Strategy optimal avoids {counted(len(avoided), 'copy', 'copies')} that took {format_seconds(seconds)} "
        f"({percent(seconds / profile.seconds)}), though it may add others. ",
        how,
        ".",
    )
