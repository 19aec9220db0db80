"""The strategies that stand beside a plan, and what the optimal one would save."""

from layoutlab.plan.request import STRATEGIES, TUNED
from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.spans import Inline, Strong, Text
from layoutlab.support.wording import format_bytes
from layoutlab.timing.targets import backend_of, solve
from layoutlab.view.describe import text
from layoutlab.view.describe.records import awaits_compiler


def strategies_beside(result: Result) -> tuple[str, ...]:
    """The strategies that a view may solve unasked, to set beside this plan."""
    return () if backend_of(result.target).compiles else STRATEGIES


def optimal_saving(result: Result, best: Result | None = None) -> Inline:
    """What strategy optimal would gain over this plan, or "" if it is that plan. `best` is solved for unless given."""
    if result.strategy in ("optimal", TUNED) or awaits_compiler(result) or not strategies_beside(result):
        return ""
    try:
        best = best or solve(result.graph, result.request.with_strategy("optimal"))
    except LayoutLabError as error:
        return f"What strategy optimal would save is not known: {error}"
    if result.problems:
        return "" if best.problems else f"Strategy optimal would run correctly, with {text.copies_phrase(best)}."
    if result.cost <= best.cost:
        return "Strategy optimal would save nothing."
    saving = Strong(format_bytes(result.cost - best.cost), "better")
    return Text("Strategy optimal would save ", saving, f", and leave {text.copies_phrase(best)}.")
