"""Joining the calls of a trace to the graph's nodes, and their copies to the plan's."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from layoutlab.graph.ir import Node, Region
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Cause, Reason
from layoutlab.plan.result import Result
from layoutlab.readers.torch.training import ACCUMULATE as ACCUMULATING_OP
from layoutlab.runtimes.profile import ObservedCopy, Profile, Work, paired
from layoutlab.runtimes.torch_eager.profiling.alignment import aligned
from layoutlab.runtimes.torch_eager.profiling.runs import Profiled
from layoutlab.support.spans import Name, Text
from layoutlab.support.wording import format_bytes
from layoutlab.tensor.orders import row_major
from layoutlab.tensor.spelling import describe
from layoutlab.trace.analysis.moves import find_moves
from layoutlab.trace.events import Call, Op, Trace
from layoutlab.trace.names import ACCUMULATE

_RESHAPES = frozenset("view _unsafe_view _reshape_alias reshape".split())
_EXPLICIT = frozenset("clone contiguous reshape flatten copy_".split())


def profile_of(result: Result, profiled: Profiled) -> Profile:
    """Say what each node and each copy took."""
    graph, trace = result.graph, profiled.trace
    owners = _owners(graph, trace.calls[profiled.first_own_call :])
    found = [(call, path) for call in trace.calls for path in _copy_paths((call.op,))]
    within = {node.name: nodes[0].name for nodes in owners.values() for node in nodes}
    joined = paired(
        [*_callers_conversions(result), *result.all_copies],
        [_observed(graph, trace, call, path, owners.get(call, ())) for call, path in found],
        (lambda copy: None if _is_conversion(copy) else (within.get(copy.at), copy.bytes), _node_and_size),
        (lambda copy: copy.bytes if _is_conversion(copy) else None, lambda copy: None if copy.at else copy.bytes),
        (lambda copy: (within.get(copy.at), copy.bytes), _node_and_size),
    )
    # `copy_` also does the work of pads, joins and assignments, which are copies only where the plan says so.
    sure = {move.path[-1] for move in find_moves(trace) if move.category == "copy" and move.path}
    kept = [
        (call, copy) for (call, path), copy in zip(found, joined, strict=True) if copy.predicted or path[-1] in sure
    ]
    conversions = {call for call, copy in kept if copy.predicted and _is_conversion(copy.predicted)}
    conversions |= set(trace.calls[: profiled.first_own_call])
    works = [
        _work(trace, call, owners.get(call, ()), call in conversions, profiled.reorders.get(index, ()))
        for index, call in enumerate(trace.calls)
    ]
    if others := profiled.reorders.get(None):  # their time is inside the calls' own
        works.append(Work("oneDNN reorder", (), 0.0, True, reorders=len(others), reorder_seconds=sum(others)))
    return Profile(tuple(works), tuple(copy for _, copy in kept))


def _callers_conversions(result: Result) -> Iterator[Copy]:
    """Yield what the caller does to the inputs, which is in a plan's time and not in its total."""
    graph = result.graph
    for name in filter(result.changes.__contains__, graph.inputs):
        order, size = result.changes[name], graph.bytes[name]
        layout = describe(order, graph.axis_names[name])
        headline = Text(f"copy by the caller, {format_bytes(size)}: ", Name(name), f" to {layout}")
        reason = Reason(headline, (Cause("the strategy chose to have it fed so", boundary=name),))
        yield Copy(name, "after", None, name, row_major(len(order)), order, name, size, 1, reason)


def _is_conversion(copy: Copy) -> bool:
    return copy.where in ("before", "after")


def _node_and_size(copy: ObservedCopy) -> Hashable:
    return None if copy.at is None else (copy.at, copy.bytes)


def _owners(graph: TypedGraph, calls: Sequence[Call]) -> dict[Call, tuple[Node, ...]]:
    """Find the nodes of each call. Both run in one order, and are lined up by module, op and shape."""
    owners: dict[Call, tuple[Node, ...]] = {}
    for is_backward in (False, True):
        nodes = [node for node in _running(graph, graph.program.body) if node.is_backward == is_backward]
        own = [call for call in calls if call.is_backward == is_backward]
        sums = [call for call in own if call.op.name == ACCUMULATE]  # the graph has these last, in another order
        owners |= _by_shape(graph, sums, [node for node in nodes if node.op == ACCUMULATING_OP])
        own = [call for call in own if call.op.name != ACCUMULATE]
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
    graph: TypedGraph, calls: Sequence[Call], nodes: Sequence[Node], detail: int
) -> dict[Call, tuple[Node, ...]]:
    """Line up those that agree in the first `detail` of op, shape and module, and those between them by less."""
    if not calls or not nodes:
        return {}
    if detail == 0:
        return _by_parts(graph, calls, nodes)
    pairs = aligned([_call_key(call)[:detail] for call in calls], [_node_key(graph, node)[:detail] for node in nodes])
    owners: dict[Call, tuple[Node, ...]] = {calls[call]: (nodes[node],) for call, node in pairs}
    for (call, node), (next_call, next_node) in pairwise([(-1, -1), *pairs, (len(calls), len(nodes))]):
        owners |= _lined_up(graph, calls[call + 1 : next_call], nodes[node + 1 : next_node], detail - 1)
    return owners


def _by_parts(graph: TypedGraph, calls: Sequence[Call], nodes: Sequence[Node]) -> dict[Call, tuple[Node, ...]]:
    """Match nodes to the ops inside calls, as a training step has some. The slowest stands for the call.

    A module's fused path also has parts, but they are not its submodules' nodes, so it stays without any.
    """
    parts = [(call, op) for call in calls for op in call.op.walk()]
    pairs = aligned([_op_key(op) for _, op in parts], [_node_key(graph, node)[:2] for node in nodes])
    found: dict[Call, tuple[Node, ...]] = {}
    for part, index in sorted(pairs, key=lambda pair: -parts[pair[0]][1].seconds):
        call, node = parts[part][0], nodes[index]
        if call.is_backward or call.place.module in (None, node.module):
            found[call] = (*found.get(call, ()), node)
    return found


def _by_shape(graph: TypedGraph, calls: Sequence[Call], nodes: Sequence[Node]) -> dict[Call, tuple[Node, ...]]:
    """Match the sums of gradients. Each runs once it is ready, so in the order of the nodes that write them."""

    def readiness(node: Node) -> int:
        maker = graph.producers.get(node.operands[0] or "")
        return graph.places[maker.name] if maker else -1

    waiting: dict[Hashable, list[Node]] = {}
    for node in sorted(nodes, key=readiness, reverse=True):
        waiting.setdefault(_node_key(graph, node)[1], []).append(node)
    queues = ((call, waiting.get(_op_key(call.op)[1])) for call in calls)
    return {call: (queue.pop(),) for call, queue in queues if queue}


def _op_name(name: str) -> str:
    return "reshape" if name in _RESHAPES else name


def _op_key(op: Op) -> tuple[str, Hashable]:
    return _op_name(op.short_name), next((tensor.shape for tensor in op.tensors), ())


def _call_key(call: Call) -> tuple[Hashable, ...]:
    return *_op_key(call.op), call.place.module


def _node_key(graph: TypedGraph, node: Node) -> tuple[Hashable, ...]:
    first = next(filter(None, node.operands), None)
    return _op_name((node.op.split(".") * 2)[1]), graph.shapes[first] if first else (), node.module


def _copy_paths(path: tuple[Op, ...]) -> Iterator[tuple[Op, ...]]:
    """Yield the ops that lead to each `copy_` that keeps its elements' type."""
    op = path[-1]
    if op.name != "aten::copy_":
        for child in op.children:
            yield from _copy_paths((*path, child))
    elif len(tensors := op.tensors) == 2 and tensors[0].dtype == tensors[1].dtype and tensors[0].shape:
        yield path


def _observed(graph: TypedGraph, trace: Trace, call: Call, path: tuple[Op, ...], nodes: Sequence[Node]) -> ObservedCopy:
    (goal, source), node, name = path[-1].tensors, next(iter(nodes), None), call.op.name
    through = f", through {' > '.join(op.name for op in path[1:-1])}" if len(path) > 2 else ""
    why = f"{name} copies a tensor of shape {goal.shape} from strides {source.strides} to {goal.strides}{through}"
    tensor = next((each for each in (node.operands if node else ()) if each and graph.shapes[each] == goal.shape), None)
    kind, at = "explicit" if call.op.short_name in _EXPLICIT else "in-kernel", node.name if node else None
    copy = ObservedCopy(name, kind, at, tensor, goal.bytes, trace.seconds_of(path[-1]), Reason(why, ()))
    return copy if node else replace(copy, **_origin(call))


def _origin(call: Call) -> dict[str, Any]:
    return {"module": call.place.module, "source": call.place.source_line.source}


def _work(trace: Trace, call: Call, nodes: Sequence[Node], is_conversion: bool, reorders: Sequence[float]) -> Work:
    names, seconds = tuple(node.name for node in nodes), trace.seconds_of(call.op)
    work = Work(call.op.name, names, seconds, is_conversion, None, None, len(reorders), sum(reorders))
    return work if nodes else replace(work, **_origin(call))
