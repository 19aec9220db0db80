"""The phrases that a trace's summary, cards and comparison share."""

from layoutlab.support.spans import Code, Text
from layoutlab.support.wording import counted, format_bytes, format_seconds, percent
from layoutlab.trace.analysis.findings import Total
from layoutlab.trace.analysis.kernel_names import Category
from layoutlab.trace.analysis.report import Report
from layoutlab.trace.events import Frame

_NOUNS = {"copy": ("copy", "copies"), "traffic": ("move", "moves"), "maybe": ("kernel", "kernels")}
_LONGEST_OP = 60


def place(frame: Frame) -> str:
    """A line; or only its function, where the trace has no more than the line on which that begins."""
    return str(frame) if frame.is_exact else f"function {frame.function} ({frame})"


def at(frame: Frame | None) -> str:
    return "" if frame is None else f" {'at' if frame.is_exact else 'in'} {place(frame)}"


def quoted(frame: Frame) -> Text:
    """A line with its code."""
    return Text(place(frame), ": ", Code(frame.text)) if frame.text else Text(place(frame))


def op_code(op: str) -> Code:
    name = op.removeprefix("aten::")
    return Code(name if len(name) <= _LONGEST_OP else f"{name[:_LONGEST_OP]}...")


def size_of(total: Total) -> str:
    if total.unsized and not total.bytes:
        return "unknown size"
    return ("at least " if total.unsized else "") + format_bytes(round(total.bytes))


def amount(total: Total, category: Category) -> str:
    """`96 copies (1.2 GiB)`. The count for a mean step may be a fraction."""
    one, many = _NOUNS[category]
    count = (
        counted(round(total.count), one, many) if total.count == round(total.count) else f"{total.count:,.1f} {many}"
    )
    if category == "maybe" or not total.count:
        return count
    if total.unsized == total.count:
        return f"{count} of unknown size"
    return f"{count} ({f'{total.unsized:,.0f} of unknown size' if 2 * total.unsized > total.count else size_of(total)})"


def time_and_share(report: Report, seconds: float) -> str:
    whole = report.launched_seconds
    return format_seconds(seconds) + (f" ({percent(seconds / whole)})" if whole else "")
