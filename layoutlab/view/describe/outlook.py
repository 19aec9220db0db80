"""What a plan costs, and what the optimal one would save."""

from layoutlab.plan.request import STRATEGIES, TUNED
from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.spans import Inline, Link, Strong, Text, joined
from layoutlab.support.wording import counted, format_bytes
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


def lead(result: Result, best: Result | None, cost_of_pins: int) -> Text:
    """The answer that the report and the explorer open with. `best` is the optimal plan, once it is solved."""
    count = counted(len(result.all_copies), "copy", "copies")
    copies = Text("copies ", Strong(text.total(result)), f" on each run, in {count}")
    padding = Text(", and is padded by ", Strong(format_bytes(result.padding_bytes)))
    nothing = "has copies that are unknown until it is compiled" if awaits_compiler(result) else "copies nothing"
    total = Text(
        f"On target {result.target.name}, the {'propagated' if result.strategy == 'propagate' else result.strategy} ",
        Text("plan ", copies if result.all_copies else nothing),
        padding if result.padding_bytes else "",
        "." if result.cost > result.moved_bytes or not result.padding_bytes else ", which is no cost on this target.",
    )
    return joined(" ", [total, _beside_optimum(result, best), _about_pins(result, cost_of_pins)])


def _beside_optimum(result: Result, best: Result | None) -> Inline:
    show = Link("Show that plan", plan="optimal")
    if result.problems:
        if best is None or best.problems:
            return "It does not run correctly."
        return Text(f"It does not run correctly. The optimal plan does, with {text.copies_phrase(best)}. ", show)
    if not result.cost:
        return ""
    if best is None:
        return "The optimum is not known yet." if strategies_beside(result) else ""
    if result.cost <= best.cost:
        return f"None of it is known to be avoidable: this is {text.verdict(best)}."
    rest = f"The rest, {format_bytes(best.cost)}, is {text.verdict(best)}. " if best.cost else ""
    saving = Strong(format_bytes(result.cost - best.cost), "better")
    return Text(saving, f" can be avoided with strategy optimal. {rest}", show)


def _about_pins(result: Result, cost: int) -> Inline:
    if cost <= 0:
        return ""
    subject = "Your pin adds " if len(result.pins) == 1 else "Your pins add "
    lift = Link("See it without pins", plan="unpinned")
    return Text(subject, Strong(format_bytes(cost), "worse"), " to the optimum. ", lift)
