"""A listing as the copies and layouts of the loaded graph, and timed listings as a profile."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from statistics import median
from typing import Literal, NamedTuple

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Cause, Reason, mention
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.runtimes.inductor import reasons
from layoutlab.runtimes.inductor.listing import GradientCopy, GraphRun, Listing, Step
from layoutlab.runtimes.inductor.matching import line_of
from layoutlab.runtimes.inductor.placing import Placer
from layoutlab.runtimes.observed import Observation, ObservedResult, observed_result
from layoutlab.runtimes.profile import ObservedCopy, Profile, Work, paired
from layoutlab.support.spans import Name, Text
from layoutlab.support.wording import counted, format_bytes
from layoutlab.tensor.orders import DimOrder, completed, essential, order_of
from layoutlab.tensor.spelling import describe
from layoutlab.tensor.strided import Strided

_ACCUMULATE = "accumulate_grad"


@dataclass(frozen=True)
class Answer:
    """A listing, with the graph's name for each weight by its path, and what to say of how it was got."""

    listing: Listing
    weights: Mapping[str, str]
    notes: tuple[str, ...]


class _Found(NamedTuple):
    copy: Copy
    is_of_weight: bool
    seconds: float | None


def result_of(planned: Result, request: Request, answer: Answer) -> ObservedResult:
    """Answer a request with what Inductor did with the model that `planned` makes."""
    graph, listing = planned.graph, answer.listing
    placer = Placer(graph, listing, answer.weights)
    found, uncompiled = list(_copies(placer, listing)), _uncompiled(planned, placer, listing)
    of_weights = [each.copy for each in found if each.is_of_weight]
    of_weights += [copy for copy in planned.weight_copies if copy.at in uncompiled]
    copies = [each.copy for each in found if not each.is_of_weight]
    copies += [copy for copy in planned.copies if copy.at in uncompiled]
    notes = list(answer.notes)
    if listing.runs and (modelled := len(copies) + len(of_weights) - len(found)):
        notes.append(f"Code that is not compiled makes {counted(modelled, 'copy', 'copies')}, modelled as on 'torch'.")
    if (graphs := sum(not run.schedule.is_backward for run in listing.runs)) > 1:
        notes.append(f"One call runs {graphs} compiled graphs.")
    if any(run.schedule.has_subgraphs for run in listing.runs):
        notes.append("The copies inside its branches, loops and nested regions are not listed.")
    layouts, causes = _layouts(planned, placer, listing, uncompiled)
    returned = _outputs(graph, listing)
    layouts |= {name: _order(graph, name, each) for name, each in returned.items()}
    causes |= {name: Cause("the compiled model returned it so", boundary=name) for name in returned}
    observation = Observation(listing.runtime, tuple(copies), layouts, causes, tuple(notes))
    result = observed_result(planned, request, observation)
    return replace(
        result,
        weight_copies=tuple(of_weights),
        cost=result.cost + sum(copy.bytes or 0 for copy in of_weights),
        changes=planned.changes,
        removed=planned.removed,
        fixed=planned.fixed,
        conversions=planned.conversions,
        strided_tensors={name: each for name, each in planned.strided_tensors.items() if name not in graph.producers}
        | returned,
        problems=graph.problems,  # it has run, whatever eager PyTorch would make of these strides
        observed_in=listing.runtime if listing.runs else None,
        unmodelled=planned.unmodelled & uncompiled,
    )


def profile_of(result: Result, weights: Mapping[str, str], listings: Sequence[Listing]) -> Profile:
    """Give each stretch of steps and each copy its median time."""
    listing = _median(listings)
    placer, works = Placer(result.graph, listing, weights), []
    for run in listing.runs:
        steps = {step.name: step for step in run.schedule.steps}
        for names, seconds in run.seconds.items():
            own = [steps[name] for name in names]
            nodes = tuple(dict.fromkeys(node.name for step in own for node in reversed(placer.nodes_of(run, step))))
            if all(step.is_pure_copy for step in own):
                works.append(Work("generated copy", (), seconds, is_conversion=True))
            elif own[0].is_generated:
                works.append(Work("generated code", nodes, seconds))
            else:
                works.append(Work(own[0].kernel, nodes[:1], seconds))
    works += [Work(_ACCUMULATE, (), each.seconds, is_conversion=True) for each in listing.gradient_copies]
    seen = [_observed(each.copy, each.seconds) for each in _copies(placer, listing)]
    joined = paired(result.all_copies, seen, (_likeness, _likeness))
    return Profile(tuple(works), tuple(joined))


def _likeness(copy: Copy | ObservedCopy) -> tuple[str | None, str | None, int | None]:
    return copy.at, copy.tensor, copy.bytes


def _observed(copy: Copy, seconds: float | None) -> ObservedCopy:
    assert copy.reason is not None
    op = copy.fusion or (_ACCUMULATE if copy.is_needed else "generated copy")
    return ObservedCopy(op, copy.kind, copy.at, copy.tensor, copy.bytes, seconds, copy.reason)


def _median(listings: Sequence[Listing]) -> Listing:
    """Give the last listing, with the median times of all that ran the same steps."""

    def outline(listing: Listing) -> object:
        return [list(run.seconds) for run in listing.runs], len(listing.gradient_copies)

    last = listings[-1]
    alike = [each for each in listings if outline(each) == outline(last)]
    runs = [
        run._replace(seconds={key: median(each.runs[index].seconds[key] for each in alike) for key in run.seconds})
        for index, run in enumerate(last.runs)
    ]
    copies = [
        copy._replace(seconds=median(each.gradient_copies[index].seconds for each in alike))
        for index, copy in enumerate(last.gradient_copies)
    ]
    return replace(last, runs=runs, gradient_copies=copies)


def _copies(placer: Placer, listing: Listing) -> Iterator[_Found]:
    last = next((run for run in reversed(listing.runs) if not run.schedule.is_backward), None)
    for run in listing.runs:
        seconds = dict(_seconds_of_copies(run))
        for step in run.schedule.steps:
            if step.reordering is not None:
                given, copy = run.given.get(step.reordering.buffer), _copy(placer, run, step, is_last=run is last)
                is_of_weight = (given and given.kind == "weight") or step.reordering.buffer in run.schedule.constants
                yield _Found(copy, bool(is_of_weight), seconds.get(step.name))
    for each in listing.gradient_copies if listing.runs else ():
        if (made := _gradient_copy(placer, each)) is not None:
            yield _Found(made, False, each.seconds)


def _seconds_of_copies(run: GraphRun) -> Iterator[tuple[str, float]]:
    """Yield the time of each copy that is a loop of its own. Those that share one share its time by their bytes."""
    copies = {step.name: step.bytes for step in run.schedule.steps if step.is_pure_copy}
    for names, seconds in run.seconds.items():
        if copies.keys() >= set(names):
            yield from ((name, seconds * copies[name] / sum(map(copies.__getitem__, names))) for name in names)


def _copy(placer: Placer, run: GraphRun, step: Step, *, is_last: bool) -> Copy:
    assert step.reordering is not None
    graph, place = placer.graph, placer.place(run, step)
    node, tensor, slot = place
    read, written = (_over_axes_of(graph, tensor, each) for each in (step.reordering.read, step.written))
    stored = step.reordering.stored
    if step.reordering.read is None and stored is not None and stored.shape == graph.shapes[tensor]:
        read = stored  # a reshape reads it
    where: Literal["before", "in", "inside", "after"]
    if (
        read is None or written is None or read.strides == written.strides
    ):  # the tensor's own axes cannot say what moves
        where, source = "inside", graph.essential_axes.get(tensor, ())
        goal, lying, wanted = source, reasons.strides_phrase(step.reordering.read), reasons.strides_phrase(step.written)
    else:
        source, goal = _order(graph, tensor, read), _order(graph, tensor, written)
        lying, wanted = (f"as {_spelled(graph, tensor, order)}" for order in (source, goal))
        is_asked_for = graph.axes[node.name].family in ("reshape", "transpose") or "contiguous" in node.op
        where = "in" if is_asked_for or not step.is_pure_copy else "after" if slot is None else "before"
    kind = "copy" if step.is_pure_copy else "fused copy"
    reason = Reason(
        Text(f"{kind} {where} ", mention(node), f", {format_bytes(step.bytes)}: ", Name(tensor)),
        (
            reasons.what_it_has(placer, run, step, lying),
            reasons.what_it_needs(placer, run, step, place, wanted, is_last=is_last),
        ),
    )
    fusion = None if step.is_pure_copy else node.name
    return Copy(node.name, where, slot, tensor, source, goal, tensor, step.bytes, 1, reason, fusion)


def _gradient_copy(placer: Placer, seen: GradientCopy) -> Copy | None:
    graph, owner = placer.graph, placer.name_of(seen.owner)
    readers = graph.readers[owner] if owner else []
    node = next((node for node in readers if _ACCUMULATE in node.op), readers[-1] if readers else None)
    if owner is None or node is None:
        return None
    tensor = (node.operands[0] if _ACCUMULATE in node.op else None) or owner
    source, goal = _order(graph, owner, seen.read), _order(graph, owner, seen.written)
    causes = (
        Cause(f"the backward graph returns the gradient as {_spelled(graph, owner, source)}"),
        Cause(Text("autograd keeps it as ", Name(owner), f" lies, {_spelled(graph, owner, goal)}"), node.name),
    )
    headline = Text("copy inside ", mention(node), f", {format_bytes(graph.bytes[owner])}: ", Name(tensor))
    return Copy(node.name, "inside", 0, tensor, source, goal, tensor, graph.bytes[owner], 1, Reason(headline, causes))


def _over_axes_of(graph: TypedGraph, tensor: str, strided: Strided | None) -> Strided | None:
    shape = graph.shapes[tensor]
    return strided.view(shape) if strided and shape is not None and prod(shape) == prod(strided.shape) else None


def _order(graph: TypedGraph, tensor: str, strided: Strided) -> DimOrder:
    axes = graph.essential_axes.get(tensor, ())
    return tuple(axis for axis in order_of(strided.strides, strided.shape) if axis in axes)


def _spelled(graph: TypedGraph, tensor: str, order: DimOrder) -> str:
    return describe(completed(order, len(graph.axis_names[tensor])), graph.axis_names[tensor])


def _uncompiled(planned: Result, placer: Placer, listing: Listing) -> frozenset[str]:
    """Name the nodes that run as in eager PyTorch: neither they nor their lines are in any compiled graph."""
    if listing.is_one_graph:
        return frozenset()
    lines = {call.line for call in listing.calls} | set(map(line_of, placer.nodes))
    return frozenset(
        name
        for name, node in planned.graph.nodes.items()
        if not listing.runs or (line_of(node) or "") not in lines | {""}
    )


def _layouts(
    planned: Result, placer: Placer, listing: Listing, uncompiled: frozenset[str]
) -> tuple[dict[str, DimOrder], dict[str, Cause]]:
    """Give the orders of the results that Inductor writes. One that it never writes has its operand's."""
    graph, layouts, causes = planned.graph, dict[str, DimOrder](), dict[str, Cause]()
    for run in listing.runs:
        for step in run.schedule.steps:
            for node in [] if step.is_pure_copy or step.written is None else placer.nodes_of(run, step)[-1:]:
                if step.written and (name := node.results[0]) and graph.shapes[name] == step.written.shape:
                    layouts[name] = _order(graph, name, step.written)
                    causes[name] = Cause(Text("Inductor writes the result of ", mention(node), " so"), node.name)
    for node in graph.nodes.values():
        operand, name = next(iter(node.operands), None), next(iter(node.results), None)
        is_open = name and name not in layouts and node.name not in uncompiled
        if (
            name
            and is_open
            and operand in layouts
            and graph.axes[node.name].reads[0] == graph.axes[node.name].writes[0]
        ):
            layouts[name] = essential(layouts[operand], graph.types[name].shape or ())
            causes[name] = Cause(
                Text("Inductor gives it no buffer of its own, and it follows ", Name(operand)), node.name
            )
    return layouts, causes


def _outputs(graph: TypedGraph, listing: Listing) -> dict[str, StridedTensor]:
    """Give the model's results with the strides that they really had."""
    names = [name for name in graph.outputs if name not in graph.program.state_updates]
    return {
        name: StridedTensor(each.shape, each.strides, each.offset, name, name, graph.types[name].dtype)
        for name, each in zip(names, listing.outputs, strict=False)
        if graph.shapes[name] == each.shape
    }
