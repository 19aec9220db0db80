"""The findings about copies that can be avoided: by the optimal plan, at the boundary, or by a fix to the code."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from layoutlab.backends.delegates.partitions import DelegateTarget
from layoutlab.backends.traffic import traffic_of
from layoutlab.fixes.fix import SUMS_DIFFER, Fix
from layoutlab.graph.ir import Node
from layoutlab.plan.copies import Copy, total_bytes
from layoutlab.plan.edits import Edits
from layoutlab.plan.result import Result
from layoutlab.solve import better_boundary
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.spans import Inline, Name, Text, joined, sentence
from layoutlab.support.wording import format_bytes, listed
from layoutlab.tensor.spelling import describe, exactly
from layoutlab.timing.targets import backend_of, solve
from layoutlab.view.describe import text
from layoutlab.view.describe.delegates import can_compare
from layoutlab.view.describe.lines import line_of_copy
from layoutlab.view.document import Button, CodeBlock, Recommendation
from layoutlab.view.findings.causes import and_others, cause_of, details_of, grouped
from layoutlab.view.findings.changes import Change, can_rewrite, change_to, edit_facts
from layoutlab.view.findings.known import Finding, Known, Rank, savings
from layoutlab.writers.advice import advice_for
from layoutlab.writers.aten.candidates import after_rewriting
from layoutlab.writers.fix_advice import by_line, open_fixes
from layoutlab.writers.places import library_of, place_of

_MOST_APART = 6  # lines whose edits are each replayed alone


def is_final(result: Result) -> bool:
    """Whether the plan is of a file in which no other layouts can be set, on the target that it is for."""
    program = result.graph.program
    is_own = result.target.name in (program.default_target, "xla-tpu")
    return is_own and (program.format in ("HLO", "TpuGraphs", "TOSA") or program.dialect == "lowered")


def is_delegated(result: Result) -> bool:
    return backend_of(result.target).runs_as == "delegated" and can_compare(result.graph)


def by_optimum(known: Known) -> Iterator[Finding]:
    """What the optimal plan saves: one finding, or one for each line if the lines' edits add up."""
    result, best = known.result, known.best
    if best is None or best.fails or best.cost >= result.cost:
        return
    for plan in _apart(known, best) or [best]:
        avoided = known.avoided if plan is best else savings(result, plan)
        change = change_to(plan, known.commands)
        if change is None and plan is not best:
            change = Change("This gives that plan:", known.commands.show(plan.request))
        if change is not None and (change.is_direct or plan is not best):
            step, ending = joined(" ", [_edits(plan), change.how]), CodeBlock(change.code)
            yield _gain(known, plan, avoided, step, ending)
            continue
        leaves = f"Strategy optimal leaves {text.copies_phrase(best)}"
        if backend_of(result.target).can_write:
            step, label = joined(" ", [_edits(best), f"{leaves}."]), "Apply"
        else:
            step, label = Text(f"{leaves}, on a runtime that lays its tensors out so."), "Show that plan"
        yield _gain(known, best, avoided, step, known.optimal_button(label, change and change.code))


def _edits(plan: Result) -> Inline:
    """What a replayed plan changes, and where if that is one or two lines."""
    planned = plan.for_writing
    if not planned.strided_tensors or not (advice := advice_for(planned).text):
        return ""
    nodes = planned.graph.in_order({*(fix.node.name for fix in planned.fixes), *planned.removed})
    lines = list(dict.fromkeys(node.source for node in nodes if node.source))
    where = f"The edits are at {listed(lines)}." if len(lines) == 2 else ""
    advice = Text(advice, f", at {lines[0]}") if len(lines) == 1 and not planned.changes else advice
    return joined(" ", [sentence(advice), where, *dict.fromkeys(_to_know(plan, fix) for fix in plan.fixes)])


def _to_know(result: Result, fix: Fix) -> Text:
    """What a fix changes besides, and whose line it is if that is not the user's."""
    library = library_of(result.graph, fix.node)
    switch = fix.pattern.in_transformers if library == "transformers" else ""
    whose = Text(f"That line is in {library}.", Text(" From outside, ", switch, ".") if switch else "")
    caveat = "" if fix.pattern.caveat == SUMS_DIFFER else fix.pattern.caveat  # the details have that
    return joined(" ", [caveat, whose if library else ""])


def _gain(known: Known, plan: Result, avoided: Mapping[Copy, int], step: Inline, ending: Button | CodeBlock) -> Finding:
    saved = [copy for copy, size in avoided.items() if size]
    result, size, seconds = known.result, known.result.cost - plan.cost, known.seconds_of(saved)
    groups = grouped(result, saved)
    groups.sort(key=lambda group: (known.seconds_of(group), sum(avoided[copy] for copy in group)))
    if groups:
        cause = Text(cause_of(result, known.explainer, groups[-1]), and_others(saved, groups[-1]))
    else:
        cause = Text("Its tensors lie in orders that take more padding than others do.")
    more = details_of(result, known.explainer, groups[-1]) if groups else []
    more += [*([("saves", format_bytes(size))] if seconds else []), *edit_facts(plan)]
    shown = Recommendation(known.gain(size, seconds), cause, step, ending, more, "better")
    return Finding(Rank.GAIN, shown, size, seconds, avoided)


def _apart(known: Known, best: Result) -> list[Result]:
    """A plan for each line's own edits, if each saves something and together they save what the optimal plan does."""
    result, graph, lines = known.result, best.graph, dict[object, Edits]()
    if result.edits or result.observed_in or getattr(graph.program.source, "module", None) is None:
        return []

    def add(node: Node | None, edits: Edits) -> None:
        line = node and (node.source, node.library_line)
        lines[line] = lines.get(line, Edits()) | edits

    for fix in best.fixes:
        add(fix.node, Edits.making([fix]))
    for name in best.removed:
        add(graph.nodes[name], Edits(removed=frozenset([name])))
    for key, order in (best.edits - Edits.making(best.fixes)).changes.items():
        add(graph.producers.get(key) if isinstance(key, str) else graph.nodes[key[0]], Edits({key: order}))
    if not 1 < len(lines) <= _MOST_APART:
        return []
    plans = [solve(graph, result.request.with_edits(edits)) for edits in lines.values()]
    gains = [0 if plan.fails else result.cost - plan.cost for plan in plans]
    if min(gains) <= 0 or sum(gains) != result.cost - best.cost:
        return []
    places = [{line_of_copy(graph, copy).place for copy in savings(result, plan)} for plan in plans]
    changes = [change_to(plan, known.commands) for plan in plans]
    files = sum(change is None or not change.is_direct for change in changes)  # two of those could not be combined
    return plans if files <= 1 and sum(map(len, places)) == len(set().union(*places)) else []


def by_writing(known: Known) -> Iterator[Finding]:
    """How to get the plan that is shown, where it copies less than the model as written."""
    result = known.result
    if (result.strategy == "current" and not result.pins) or result.problems or result.observed_in:
        return
    written = solve(result.graph, result.request.with_strategy("current").with_pins(result.graph, {}))
    if (result.cost >= written.cost and not written.fails) or (change := change_to(result, known.commands)) is None:
        return
    saving = written.cost - result.cost
    has = "does not run correctly" if written.fails else f"has {text.copies_phrase(written)}"
    cause = f"The model as written {has}, and this plan has {text.copies_phrase(result)}."
    figure = "It runs" if written.fails else f"Save {format_bytes(saving)}"
    step, more = joined(" ", [_edits(result), change.how]), edit_facts(result)
    yield Finding(Rank.GAIN, Recommendation(figure, cause, step, CodeBlock(change.code), more, "better"), saving)


def by_rewriting(known: Known) -> Iterator[Finding]:
    """What a rewritten program saves on today's delegate, whose own pass is not the optimal one."""
    result = known.result
    if result.pins or result.request.options.given or not can_rewrite(result):
        return
    try:
        after = after_rewriting(result.graph.unplanned, cast(DelegateTarget, result.target))
    except LayoutLabError:
        return
    written = result if result.strategy == "current" else solve(result.graph, result.request.with_strategy("current"))
    if after is None or after.fails or (saving := written.cost - after.cost) <= 0:
        return
    cause = f"The delegate's own layout pass leaves {text.copies_phrase(written)} in the program as written."
    step = f"This moves the program's permutes so that it leaves {text.copies_phrase(after)}:"
    ending = CodeBlock(known.commands.rewrite(known.optimal_request))
    shown = Recommendation(f"Save {format_bytes(saving)}", cause, step, ending, (), "better")
    yield Finding(Rank.GAIN, shown, saving, copies=known.avoided)


def at_boundary(known: Known, group: Sequence[Copy], tried: dict[str, Result | None]) -> Finding | None:
    """A better layout for the input or output that causes these copies. `tried` keeps what was solved for each."""
    result, best = known.result, known.best
    if best is None or best.observed_in:  # each trial would be a real run
        return None
    for tensor in filter(None, (cause.boundary for cause in known.explainer.copy(group[0]).causes)):
        if tensor not in tried:
            tried[tensor] = better_boundary(best, tensor, solve)
        if (better := tried[tensor]) is None:
            continue
        order, is_input = better.pins[tensor], tensor in result.graph.inputs
        step = Text(
            f"If the caller can {'feed' if is_input else 'take'} ",
            Name(tensor),
            f" as {describe(order, result.graph.axis_names[tensor])}, strategy optimal leaves ",
            f"{text.copies_phrase(better)} in place of {format_bytes(best.moved_bytes)}.",
        )
        change = change_to(better, known.commands)
        line = change.code if change else known.commands.show(better.request)
        button = Button("Apply", {"action": "apply", "key": tensor, "layout": exactly(order)}, line)
        size, seconds = best.cost - better.cost, known.seconds_of(group)
        cause, more = cause_of(result, known.explainer, group), details_of(result, known.explainer, group)
        shown = Recommendation(known.gain(size, seconds), cause, step, button, more, "better")
        return Finding(Rank.GAIN, shown, size, seconds, group)
    return None


def by_fixes(known: Known) -> Iterator[Finding]:
    """The fixes from the catalogue that the plan leaves out. One that a plan can make is replayed for its figure."""
    result = known.result
    if not backend_of(result.target).takes_fixes:
        return
    made = set(known.best.fixed) if known.best and known.avoided else set()
    for fixes in by_line(fix for fix in open_fixes(result) if fix.key not in made):
        if finding := _by_fix(known, fixes):
            yield finding


def _by_fix(known: Known, fixes: Sequence[Fix]) -> Finding | None:
    result, pattern, graph = known.result, fixes[0].pattern, known.result.graph
    places = {node.name for fix in fixes for node in fix.nodes}
    copies = [copy for copy in result.all_copies if copy.at in places]
    traffic = sum(each.bytes or 0 for each in traffic_of(result) if each.at in places)
    size, seconds, change = total_bytes(copies) + traffic, known.seconds_of(copies), None
    figure = f"Save up to {known.time(seconds) if seconds else format_bytes(size)}"
    if fixes[0].value is not None and not known.is_pending:
        fixed = solve(graph, result.request.with_edits(result.edits | Edits.making(fixes)))
        size = _moved(result) - _moved(fixed)
        if size <= 0 or fixed.fails:
            return None
        figure, change = known.gain(size, seconds), change_to(fixed, known.commands)
    if copies:
        cause = cause_of(result, known.explainer, grouped(result, copies)[0])
    else:
        node = next(each for each in traffic_of(result) if each.at in places)
        cause = Text(
            f"At {place_of([graph.nodes[node.at]])}, ", Name(node.at), f" writes {format_bytes(traffic)} again."
        )
    is_told = not copies or line_of_copy(graph, copies[0]).source == fixes[0].node.source
    remedy = Text("" if is_told else f"at {place_of([fix.node for fix in fixes])}, ", pattern.remedy)
    step = joined(" ", [sentence(remedy), _to_know(result, fixes[0]), change.how if change else "For example:"])
    code = change.code if change else f"# in place of {pattern.before}\n{pattern.after}"
    more = details_of(result, known.explainer, grouped(result, copies)[0]) if copies else []
    more += [("note", SUMS_DIFFER)] if pattern.caveat == SUMS_DIFFER else []
    return Finding(
        Rank.GAIN, Recommendation(figure, cause, step, CodeBlock(code), more, "better"), size, seconds, copies
    )


def _moved(result: Result) -> int:
    return result.moved_bytes + sum(each.bytes or 0 for each in traffic_of(result))
