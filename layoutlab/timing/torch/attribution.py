"""Joining the calls that the profiler saw to the graph's nodes, and their copies to the plan's."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import prod
from typing import Any

from layoutlab.graph.ir import Node, Region
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Cause, Reason
from layoutlab.plan.result import Result
from layoutlab.readers.torch.training import ACCUMULATE as ACCUMULATING_OP
from layoutlab.support.wording import format_bytes
from layoutlab.tensor.orders import essential, order_of, row_major
from layoutlab.tensor.spelling import describe
from layoutlab.timing.alignment import aligned
from layoutlab.timing.profile import ObservedCopy, Profile, Work, paired
from layoutlab.timing.torch.events import ACCUMULATE, TopOp, Watched, descendants

_RESHAPES = frozenset("view _unsafe_view _reshape_alias reshape".split())
_WIDTHS = {
    1: ("bool", "signed char", "unsigned char"),
    2: ("c10::Half", "c10::BFloat16", "short int", "short"),
    4: ("float", "int", "c10::complex<c10::Half>"),
    8: ("double", "long int", "long", "long long", "__int64", "c10::complex<float>"),
    16: ("c10::complex<double>",),
}
_WIDTH_OF = {name: width for width, names in _WIDTHS.items() for name in names}


def profile_of(result: Result, watched: Watched) -> Profile:
    graph, calls = result.graph, watched.calls
    owners = _owners(graph, calls)
    found = [(call, index) for call in calls for index, event in enumerate(call.copies) if _keeps_elements(event)]
    seen = [_seen(graph, call, index, owners.get(call, ())) for call, index in found]
    within = {node.name: nodes[0].name for nodes in owners.values() for node in nodes}
    joined = paired(
        [*_callers_conversions(result), *result.all_copies],
        seen,
        (lambda copy: None if _is_conversion(copy) else (within.get(copy.at), copy.bytes), _node_and_size),
        (lambda copy: copy.bytes if _is_conversion(copy) else None, lambda copy: None if copy.at else copy.bytes),
        (lambda copy: (within.get(copy.at), copy.bytes), _node_and_size),
    )
    kept = [
        (call, copy)
        for (call, index), copy in zip(found, joined, strict=True)
        if copy.predicted or _is_surely_a_copy(call.copies[index])
    ]
    conversions = {call for call, copy in kept if copy.predicted and _is_conversion(copy.predicted)}
    conversions |= {call for call in calls if call.place is None and not call.is_backward}  # before the model starts
    works = [_work(call, owners.get(call, ()), call in conversions) for call in calls]
    if others := watched.other_reorders:  # their time is inside the calls' own
        works.append(Work("oneDNN reorder", (), 0.0, True, reorders=len(others), reorder_seconds=sum(others)))
    return Profile(tuple(works), tuple(copy for _, copy in kept))


def _callers_conversions(result: Result) -> Iterator[Copy]:
    """A plan's total leaves out what its caller does to an input. Its time does not."""
    graph = result.graph
    for name in filter(result.changes.__contains__, graph.inputs):
        order, size = result.changes[name], graph.bytes[name]
        headline = f"copy by the caller, {format_bytes(size)}: {name!r} to {describe(order, graph.axis_names[name])}"
        reason = Reason(headline, (Cause("the strategy chose to have it fed so", boundary=name),))
        yield Copy(name, "after", None, name, row_major(len(order)), order, name, size, 1, reason)


def _is_conversion(copy: Copy) -> bool:
    return copy.where in ("before", "after")


def _node_and_size(copy: ObservedCopy) -> Hashable:
    return None if copy.at is None else (copy.at, copy.bytes)


def _owners(graph: TypedGraph, calls: Sequence[TopOp]) -> dict[TopOp, tuple[Node, ...]]:
    """Calls and nodes run in one order. They are lined up by module, op and shape, and what is left by less of that."""
    owners: dict[TopOp, tuple[Node, ...]] = {}
    for is_backward in (False, True):
        nodes = [node for node in _running(graph, graph.program.body) if node.is_backward == is_backward]
        own = [call for call in calls if call.is_backward == is_backward and (is_backward or call.place)]
        sums = [call for call in own if call.event.name == ACCUMULATE]  # the graph has these last, in another order
        owners |= _by_shape(graph, sums, [node for node in nodes if node.op == ACCUMULATING_OP])
        own = [call for call in own if call.event.name != ACCUMULATE]
        nodes = [node for node in nodes if node.op != ACCUMULATING_OP]
        owners |= _lined_up(graph, own, nodes, 2 if is_backward else 3)
    return owners


def _running(graph: TypedGraph, region: Region) -> Iterator[Node]:
    for node in region.nodes:
        if graph.trips[node.name] != 0:
            yield node
            for inner in node.regions:
                yield from _running(graph, inner)


def _lined_up(
    graph: TypedGraph, calls: Sequence[TopOp], nodes: Sequence[Node], detail: int
) -> dict[TopOp, tuple[Node, ...]]:
    """`detail` is how many of op, shape and module must agree."""
    if not calls or not nodes:
        return {}
    if detail == 0:
        return _by_parts(graph, calls, nodes)
    pairs = aligned([_call_key(call)[:detail] for call in calls], [_node_key(graph, node)[:detail] for node in nodes])
    owners: dict[TopOp, tuple[Node, ...]] = {calls[call]: (nodes[node],) for call, node in pairs}
    for (call, node), (next_call, next_node) in pairwise([(-1, -1), *pairs, (len(calls), len(nodes))]):
        owners |= _lined_up(graph, calls[call + 1 : next_call], nodes[node + 1 : next_node], detail - 1)
    return owners


def _by_parts(graph: TypedGraph, calls: Sequence[TopOp], nodes: Sequence[Node]) -> dict[TopOp, tuple[Node, ...]]:
    """A training step has some ops as the parts that they are made of, and the slowest part stands for the call.

    A module's fused path also has parts, but they are not its submodules' nodes, so it stays without any.
    """
    parts = [(call, event) for call in calls for event in descendants(call.event)]
    pairs = aligned([_event_key(event) for _, event in parts], [_node_key(graph, node)[:2] for node in nodes])
    found: dict[TopOp, tuple[Node, ...]] = {}
    for part, index in sorted(pairs, key=lambda pair: -parts[pair[0]][1].cpu_time_total):
        call, node = parts[part][0], nodes[index]
        if call.is_backward or _is_generated(call) or (call.place and call.place.module == node.module):
            found[call] = (*found.get(call, ()), node)
    return found


def _by_shape(graph: TypedGraph, calls: Sequence[TopOp], nodes: Sequence[Node]) -> dict[TopOp, tuple[Node, ...]]:
    """Each gradient is summed once it is ready, so in the order of the nodes that write them."""

    def readiness(node: Node) -> int:
        maker = graph.producers.get(node.operands[0] or "")
        return graph.places[maker.name] if maker else -1

    waiting: dict[Hashable, list[Node]] = {}
    for node in sorted(nodes, key=readiness, reverse=True):
        waiting.setdefault(_node_key(graph, node)[1], []).append(node)
    queues = ((call, waiting.get(_event_key(call.event)[1])) for call in calls)
    return {call: (queue.pop(),) for call, queue in queues if queue}


def _op_name(name: str) -> str:
    return "reshape" if name in _RESHAPES else name


def _event_key(event: Any) -> tuple[str, Hashable]:
    shapes = event.structured_input_shapes or [[]]
    first = shapes[0][0] if shapes[0] and isinstance(shapes[0][0], list) else shapes[0]
    return _op_name(event.name.rpartition("::")[2]), tuple(first)


def _call_key(call: TopOp) -> tuple[Hashable, ...]:
    return *_event_key(call.event), call.place.module if call.place else None


def _node_key(graph: TypedGraph, node: Node) -> tuple[Hashable, ...]:
    first = next(filter(None, node.operands), None)
    return _op_name((node.op.split(".") * 2)[1]), graph.shapes[first] if first else (), node.module


def _keeps_elements(event: Any) -> bool:
    return len(set(event.input_dtypes[:2])) == 1 and bool(event.input_shapes[0])


def _callers(event: Any) -> list[str]:
    """The ops around it, innermost first."""
    names = []
    while (event := event.cpu_parent) is not None:
        names += [event.name] if event.name.startswith("aten::") or event.name == ACCUMULATE else []
    return names


def _is_surely_a_copy(event: Any) -> bool:
    """`copy_` also does the work of pads, joins and assignments, which count as computation unless they reorder."""
    callers = _callers(event)
    if callers and callers[0] != ACCUMULATE:
        is_padding = "aten::constant_pad_nd" in callers
        return not is_padding and (callers[0] in ("aten::clone", "aten::_to_copy") or "upsample" in callers[0])
    shape, strides = event.input_shapes[0], event.structured_input_strides[:2]
    if shape != event.input_shapes[1] or 0 in strides[1]:
        return bool(callers)
    return bool(callers) or len({essential(order_of(each, shape), shape) for each in strides}) > 1


def _seen(graph: TypedGraph, call: TopOp, index: int, nodes: Sequence[Node]) -> ObservedCopy:
    event, node = call.copies[index], next(iter(nodes), None)
    shape, width = tuple(event.input_shapes[0]), _WIDTH_OF.get(event.input_dtypes[0])
    goal, source = map(tuple, event.structured_input_strides[:2])
    callers = _callers(event)
    through = f", through {' > '.join(reversed(callers[:-1]))}" if len(callers) > 1 else ""
    why = f"{call.event.name} copies a tensor of shape {shape} from strides {source} to {goal}{through}"
    tensor = next((name for name in (node.operands if node else ()) if name and graph.shapes[name] == shape), None)
    is_own = call.event.name in ("aten::clone", "aten::contiguous", "aten::reshape", "aten::flatten", "aten::copy_")
    kind, size = "explicit" if is_own else "in-kernel", width and width * prod(shape)
    copy = ObservedCopy(call.event.name, kind, node.name if node else None, tensor, size, call.median(index), why)
    return copy if node else replace(copy, **_origin(call))


def _is_generated(call: TopOp) -> bool:
    """Whether it comes from an exported program's code, whose lines are nobody's source."""
    return bool(call.place and call.place.frames and call.place.frames[0].file.startswith("<eval_with_key"))


def _origin(call: TopOp) -> dict[str, Any]:
    if call.place is None or _is_generated(call):
        return {}
    return {"module": call.place.module, "source": call.place.source}


def _work(call: TopOp, nodes: Sequence[Node], is_conversion: bool) -> Work:
    names, reorders = tuple(node.name for node in nodes), call.reorders
    work = Work(call.event.name, names, call.median(), is_conversion, None, None, len(reorders), sum(reorders))
    return work if nodes else replace(work, **_origin(call))
