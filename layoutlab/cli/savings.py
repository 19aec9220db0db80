"""What `optimal` would save, which each command says beside its answer about the model as it is."""

from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.wording import format_bytes
from layoutlab.timing.targets import solve
from layoutlab.view.describe import text


def optimal_saving(result: Result, optimal: Result | None = None) -> str:
    """A sentence on what `optimal` would save over a `current` plan; empty if there is nothing that it could."""
    if result.strategy != "current" or not (result.cost or result.all_copies or result.fails):
        return ""
    try:
        optimal = optimal or solve(result.graph, result.request.with_strategy("optimal"))
    except LayoutLabError:  # the answer about the model as it is stands without this
        return ""
    left = text.copies_phrase(optimal)
    if result.fails:
        return "" if optimal.fails else f"Strategy optimal would make it run correctly, with {left}."
    saved = result.moved_bytes + result.padding_bytes - optimal.moved_bytes - optimal.padding_bytes
    if saved > 0:
        return f"Strategy optimal would save {format_bytes(saved)}, and leave {left}. See it with --strategy optimal."
    if len(optimal.all_copies) < len(result.all_copies) and result.is_partly_unknown:
        return f"Strategy optimal would leave {left}. See it with --strategy optimal."
    return "Strategy optimal would save nothing."
