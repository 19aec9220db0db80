"""The findings about a model that would fail, or give wrong numbers."""

from collections.abc import Iterator, Sequence

from layoutlab.graph.typed import Problem
from layoutlab.plan.result import Result
from layoutlab.support.spans import Name, Text, listed_spans
from layoutlab.support.wording import counted
from layoutlab.tensor.orders import row_major
from layoutlab.tensor.strided import format_of
from layoutlab.timing.targets import solve
from layoutlab.view.describe import text
from layoutlab.view.document import Button, CodeBlock, Fact, Recommendation
from layoutlab.view.findings.causes import called
from layoutlab.view.findings.changes import change_to
from layoutlab.view.findings.known import Finding, Known, Rank

_MOST_QUOTED = 5
_CONTIGUOUS = "memory_format=torch.contiguous_format"


def failures(known: Known) -> Iterator[Finding]:
    result = known.result
    own = set(result.graph.problems)
    if by_layout := [each for each in result.problems if each not in own]:
        yield Finding(Rank.FAILURE, _of_layouts(known, by_layout))
    if problems := [each for each in result.problems if each in own]:
        step = "no layout causes it, so the model or its sizes have to change."
        yield Finding(Rank.FAILURE, _failure(problems, problems[0].message, step))
    if frozen := result.graph.frozen_sizes:
        step = "it runs at the sizes that are shown, and only a new export frees that axis."
        yield Finding(
            Rank.FAILURE, Recommendation("Fixed size", frozen[0].message, step, None, _others(frozen), "worse")
        )


def _failure(
    problems: Sequence[Problem], cause: str | Text, step: str | Text, ending: Button | CodeBlock | None = None
) -> Recommendation:
    figure = "Fails" if any(each.kind == "error" for each in problems) else "Wrong results"
    more = _others(problems) if cause == problems[0].message else _quoted(problems)
    return Recommendation(figure, cause, step, ending, more, "worse")


def _others(problems: Sequence[Problem]) -> list[Fact]:
    return _quoted(problems[1:])


def _quoted(problems: Sequence[Problem]) -> list[Fact]:
    rest = [("and", f"{len(problems) - _MOST_QUOTED:,} more")] if len(problems) > _MOST_QUOTED else []
    return [*((each.kind, each.message) for each in problems[:_MOST_QUOTED]), *rest]


def _of_layouts(known: Known, problems: Sequence[Problem]) -> Recommendation:
    result, best, cause = known.result, known.best, problems[0].summary or problems[0].message
    if result.graph.program.dialect == "lowered" and (exported := _as_exported(known, problems)):
        return exported
    if best is not None and not best.fails:
        runs = f"Strategy optimal runs correctly, with {text.copies_phrase(best)}."
        change = change_to(best, known.commands)
        if change is not None and change.is_direct:
            return _failure(problems, cause, Text(runs, " ", change.how), CodeBlock(change.code))
        return _failure(problems, cause, runs, known.optimal_button("Apply", change and change.code))
    if result.pins and not known.is_pending and not result.observed_in:
        unpinned = solve(result.graph, result.request.with_pins(result.graph, {}))
        if not unpinned.fails:
            button = Button("Lift the pins", {"action": "unpin"}, known.commands.show(unpinned.request))
            return _failure(problems, cause, "It runs correctly without your pins.", button)
    if best is None and result.strategy != "optimal":
        return _failure(problems, cause, "Strategy optimal looks for layouts that run.", known.optimal_button("Try it"))
    return _failure(problems, cause, "no layouts that were tried run on this target, so the model has to change.")


def _as_exported(known: Known, problems: Sequence[Problem]) -> Recommendation | None:
    """A lowered file keeps the orders that it was exported with, so the only remedy is to export it again."""
    result, graph = known.result, known.result.graph
    nodes = [graph.nodes[each.at] for each in problems if each.at in graph.nodes]
    roots = {root: None for node in nodes for name in node.operands if name and (root := _root(result, name))}
    if not roots or len(nodes) < len(problems):
        return None
    inputs, model = [name for name in roots if name in graph.inputs], known.commands.model
    named = inputs or list(roots)
    formats = {format_of(tuple(result.dim_order(name) or ())) for name in named}
    how = "channels-last" if formats <= {"channels_last", "channels_last_3d"} else "in another order than row-major"
    kind = "input" if inputs else "weight"
    cause = Text(
        f"The {kind} " if len(named) == 1 else f"The {kind}s ",
        listed_spans(list(map(Name, named)), 3),
        f" {'was' if len(named) == 1 else 'were'} exported {how}, and {counted(len(nodes), 'kernel')} after that",
        " cannot take that order, the first being " if len(nodes) > 1 else " cannot take that order: ",
        called(nodes[0]),
        ".",
    )
    lines = [f"{model} = {model}.to({_CONTIGUOUS})"] if len(inputs) < len(roots) else []
    lines += [f"args = tuple(each.clone({_CONTIGUOUS}) for each in args)"] if inputs else []
    lines.append(f"program = to_edge(torch.export.export({model}, args)).to_executorch()")
    step = "A lowered file cannot be changed. Export it again with contiguous tensors, and feed it those:"
    return _failure(problems, cause, step, CodeBlock("\n".join(lines)))


def _root(result: Result, name: str) -> str | None:
    """The input or weight from which a tensor has an order other than row-major."""
    graph, held = result.graph, result.strided_tensors

    def is_odd(tensor: str | None) -> bool:
        order = tensor in held and result.dim_order(tensor or "")
        return bool(order) and tuple(order or ()) != row_major(len(order or ()))

    while is_odd(name) and name in graph.producers:
        name = next(filter(is_odd, graph.producers[name].operands), None) or ""
    return name if is_odd(name) else None
