"""The kernels that ran: the graph that the runtime saved, joined to its profile."""

from __future__ import annotations

from collections import ChainMap, Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any

import onnx

from layoutlab.readers.onnx.runtime_operators import BLOCKED_DOMAIN
from layoutlab.runtimes.onnxruntime.sessions import ProfiledRuns
from layoutlab.support.errors import MeasureError
from layoutlab.tensor.orders import DimOrder

REORDER_IN, REORDER_OUT, TRANSPOSE = "ReorderInput", "ReorderOutput", "Transpose"
_SUFFIX = "_kernel_time"
_Key = tuple[str, str, int]  # the kernel whose body it is in, if any; its own name; and which of that name it is


@dataclass(eq=False)
class Kernel:
    """A node of the runtime's own graph, with what one run did there. `seconds` is the median over the runs.

    `makers` has the kernel that writes each input, if one does. The shapes are those of its first call.
    """

    name: str
    op: str
    domain: str
    attributes: Mapping[str, Any]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    makers: tuple[Kernel | None, ...]
    input_shapes: list[tuple[int, ...]]
    output_shapes: list[tuple[int, ...]]
    writes_integers: bool
    calls: int
    bytes_written: int
    seconds: float
    users: list[Kernel] = field(default_factory=list)
    writes_blocked: bool = False

    @property
    def is_layout(self) -> bool:
        return self.op in (TRANSPOSE, REORDER_IN, REORDER_OUT)

    @property
    def is_channels_last(self) -> bool:
        return bool(self.attributes.get("channels_last")) or "nhwc" in f"{self.domain} {self.op}".lower()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.output_shapes[0] if self.output_shapes else ()

    @property
    def permutation(self) -> DimOrder:
        """How a layout kernel permutes: axis `i` of its result is axis `permutation[i]` of its operand."""
        rank = len(self.shape)
        if self.op == TRANSPOSE:
            return tuple(self.attributes.get("perm") or reversed(range(rank)))
        if not self.is_channels_last:
            return tuple(range(rank))
        return (0, rank - 1, *range(1, rank - 1)) if self.op == REORDER_IN else (0, *range(2, rank), 1)


def kernels_of(profiled: ProfiledRuns) -> list[Kernel]:
    """List the kernels in running order. One in a branch that was not taken is left out."""
    graph = onnx.ModelProto.FromString(profiled.graph_file.read_bytes()).graph
    return list(_walk(graph, "", _calls(profiled.events, profiled.runs), ChainMap()))


@dataclass
class _Calls:
    """One kernel's events: the seconds of each run, without those of its body, and the calls of the last run."""

    seconds: list[float]
    last: list[dict[str, Any]] = field(default_factory=list)


def _calls(events: Sequence[Mapping[str, Any]], run_count: int) -> dict[_Key, _Calls]:
    """Group the events by kernel.

    An event is written when it ends, so a body's events come before that of their If or Loop, and a run's last.
    """
    ends = [index for index, event in enumerate(events) if event["name"] == "model_run"]
    if len(ends) <= run_count:
        raise MeasureError("ONNX Runtime's profile overflowed: the model runs too many kernels. Give it smaller sizes.")
    found = defaultdict[_Key, _Calls](lambda: _Calls([0.0] * run_count))
    waiting: list[tuple[Mapping[str, Any], float]] = []
    indices = defaultdict[tuple[str, str], dict[str, int]](dict)  # the runtime's, of the kernels with each name
    run = 0

    def settle(owner: str, first: int) -> None:
        for event, seconds in waiting[first:]:
            name, index = _name(event), event["args"].get("node_index", "")
            calls = found[owner, name, indices[owner, name].setdefault(index, len(indices[owner, name]))]
            calls.seconds[run] += seconds
            if run == run_count - 1:
                calls.last.append(event["args"])
        del waiting[first:]

    for event in events[ends[-run_count - 1] + 1 : ends[-1] + 1]:
        if event["name"] == "model_run":
            settle("", 0)
            run += 1
        elif event["name"].endswith(_SUFFIX):
            first = len(waiting)
            while first and _lies_inside(waiting[first - 1][0], event):
                first -= 1
            inner = sum(each["dur"] for each, _ in waiting[first:])
            settle(_name(event), first)
            waiting.append((event, max(event["dur"] - inner, 0) / 1e6))
    return dict(found)


def _name(event: Mapping[str, Any]) -> str:
    """Give a kernel's name in the saved graph, or else its op. The profile calls an unnamed one by its op and index."""
    name, op, index = event["name"].removesuffix(_SUFFIX), *map(event["args"].get, ("op_name", "node_index"))
    return str(op if name == f"{op}_{index}" else name)


def _lies_inside(inner: Mapping[str, Any], outer: Mapping[str, Any]) -> bool:
    """Tell whether a kernel ran in another's body. One just before an If may start in the same microsecond."""
    return bool(inner["ts"] > outer["ts"])


def _walk(
    graph: onnx.GraphProto, owner: str, calls: dict[_Key, _Calls], makers: ChainMap[str, Kernel]
) -> Iterator[Kernel]:
    met = Counter[str]()  # the graph is saved in running order, so kernels of one name come in the profile's order
    for node in graph.node:
        name = next((each for each in (node.name, node.op_type) if (owner, each, met[each]) in calls), node.name)
        own, met[name] = calls.pop((owner, name, met[name]), None), met[name] + 1
        if own is None or not own.last:
            continue
        kernel = _kernel(node, own, makers)
        for maker in dict.fromkeys(filter(None, kernel.makers)):
            maker.users.append(kernel)
        yield kernel
        bodies = [attribute.g for attribute in node.attribute if attribute.HasField("g")]
        # Two branches may hold kernels of one name, which belong to the branch that ran.
        bodies.sort(key=lambda body: sum((name, each.name or each.op_type, 0) not in calls for each in body.node))
        for body in bodies:
            yield from _walk(body, name, calls, makers.new_child())
        makers.update(dict.fromkeys(filter(None, node.output), kernel))


def _kernel(node: onnx.NodeProto, calls: _Calls, makers: Mapping[str, Kernel]) -> Kernel:
    def shapes(key: str) -> list[tuple[int, ...]]:
        return [tuple(shape) for typed in calls.last[0].get(key, ()) for shape in typed.values()]

    plain = (onnx.AttributeProto.INT, onnx.AttributeProto.INTS, onnx.AttributeProto.STRING)
    kernel = Kernel(
        name=node.name,
        op=node.op_type,
        domain=node.domain,
        attributes={each.name: onnx.helper.get_attribute_value(each) for each in node.attribute if each.type in plain},
        inputs=tuple(node.input),
        outputs=tuple(node.output),
        makers=tuple(makers.get(name) for name in node.input),
        input_shapes=shapes("input_type_shape"),
        output_shapes=shapes("output_type_shape"),
        writes_integers=any("int" in dtype for typed in calls.last[0].get("output_type_shape", ()) for dtype in typed),
        calls=len(calls.last),
        bytes_written=sum(int(call.get("output_size", 0)) for call in calls.last),
        seconds=median(calls.seconds),
    )
    reads_blocked = any(maker.writes_blocked for maker in filter(None, kernel.makers))
    is_blocked = node.domain == BLOCKED_DOMAIN or (reads_blocked and len(kernel.shape) >= 4)
    kernel.writes_blocked = is_blocked and kernel.op != REORDER_OUT
    return kernel
