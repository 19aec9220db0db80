"""Reading a trace of PyTorch's profiler: each kernel is joined to its launch, op, module and Python function."""

from collections import defaultdict
from operator import attrgetter
from typing import Any

import msgspec

from layoutlab.support.errors import ModelError
from layoutlab.support.progress import reached
from layoutlab.trace.events import NOWHERE, Call, Kernel, LooseKernel, Op, Place, Region, Trace
from layoutlab.trace.files.torch_events import Arguments, Event, Profile
from layoutlab.trace.files.torch_inputs import inputs_of
from layoutlab.trace.files.torch_stacks import Places, Stack
from layoutlab.trace.names import ACCUMULATE, BACKWARD_NODE, role_of

_OPS = ("cpu_op", "user_annotation", "Operator")
_LAUNCHES = frozenset(("cuda_runtime", "cuda_driver", "xpu_runtime", "Runtime"))
_KERNELS = ("kernel", "gpu_memcpy", "gpu_memset", "Kernel", "Memcpy", "Memset")
_ROUNDING = 0.0005  # microseconds: half of the last digit that is written
_DEEPEST = 100
_NO_ARGUMENTS = Arguments()
_decode = msgspec.json.Decoder(Profile | list[Event], strict=False).decode


def read_torch_profile(data: bytes | bytearray, ops: dict[int | None, Op] | None = None) -> Trace:
    """Read the JSON of a trace. `ops` is filled with each op under the number that the profiler gave it."""
    profile = _decode(data)
    if isinstance(profile, list):
        profile = Profile(profile)
    by_category: defaultdict[str, list[Event]] = defaultdict(list)
    for event in profile.trace_events:
        if event.dur >= 0:
            by_category[event.cat].append(event)
    profile.trace_events = []
    host = [event for category in (*_OPS, *sorted(_LAUNCHES)) for event in by_category[category]]
    kernels = [event for category in _KERNELS for event in by_category[category]]
    if not host and not kernels:
        raise ModelError("holds no ops and no kernels. It is another tool's trace, or the profiler saw nothing run.")
    frames, timed = by_category["python_function"], host + kernels
    origin, end = min(map(attrgetter("ts"), timed)), max([event.ts + event.dur for event in timed])
    reached("Joining kernels to ops")
    joiner, places = _Joiner(kernels, origin, ops), Places(set(map(attrgetter("name"), frames)))
    stacks = _by_thread(frames)
    for thread, (key, events) in enumerate(_by_thread(host).items()):
        joiner.add_thread(thread, events, Stack(stacks[key], places, origin) if key in stacks else None)
    joiner.finish()
    used = {each.args.device if each.args else None for each in kernels}
    devices = profile.device_properties  # AMD numbers its kernels' devices otherwise
    names = [each.name for each in [each for each in devices if each.id in used] or devices]
    return Trace(
        origin="torch.profiler",
        calls=joiner.calls,
        seconds=(end - origin) / 1e6,
        machine=", ".join(dict.fromkeys(names)) or "an unnamed device" if kernels else "CPU",
        loose=joiner.loose,
        regions=joiner.regions,
        on_device=bool(kernels),
        has_shapes=bool(joiner.inputs),
        has_strides=any(strides for _, _, strides, _ in joiner.inputs),
        has_stacks=bool(frames),
        rank=profile.distributed_info.rank if profile.distributed_info else None,
    )


def _by_thread(events: list[Event]) -> dict[Any, list[Event]]:
    threads = defaultdict(list)
    for event in events:
        threads[event.pid, event.tid].append(event)
    return threads


class _Joiner:
    def __init__(self, kernels: list[Event], origin: float, ops: dict[int | None, Op] | None) -> None:
        self.calls: list[Call] = []
        self.loose: list[LooseKernel] = []
        self.regions: list[Region] = []
        self.inputs: dict[tuple[bytes, bytes, bytes, bytes], tuple[Any, ...]] = {}
        self._origin, self._ops = origin, ops
        self._forward: dict[int, Place] = {}
        self._backward: list[tuple[int, list[Call]]] = []
        self._waiting: dict[int | None, list[Kernel]] = {}
        for event in kernels:
            args = event.args or _NO_ARGUMENTS
            kernel = Kernel(event.name, (event.ts - origin) / 1e6, event.dur / 1e6, args.bytes)
            self._waiting.setdefault(args.correlation, []).append(kernel)
        self.loose += map(LooseKernel, self._waiting.pop(None, ()))

    def add_thread(self, thread: int, events: list[Event], stack: Stack | None) -> None:
        """Events nest by time. This loop is the reader's cost, so it calls as little as it can."""
        events.sort(key=attrgetter("dur"), reverse=True)
        events.sort(key=attrgetter("ts"))
        origin, waiting, known_inputs, forward = self._origin, self._waiting, self.inputs, self._forward
        ends: list[float] = []
        running: list[Op] = []
        inside: dict[Op, list[Op]] = {}
        wrappers: list[tuple[float, Event]] = []
        node, node_end, node_place, node_calls = None, 0.0, NOWHERE, list[Call]()
        compiling_end, place = float("-inf"), NOWHERE
        for event in events:
            start, args = event.ts, event.args or _NO_ARGUMENTS
            launched = None
            if event.cat in _LAUNCHES and not (launched := waiting.pop(args.correlation, None)):
                continue
            while ends and ends[-1] <= start:
                ends.pop()
                running.pop()
            end = start + event.dur - _ROUNDING
            if running and launched:
                running[-1].kernels += tuple(launched)
                continue
            if not running:
                place = stack.at(start) if stack else NOWHERE
                if node and node_end <= start:
                    node = None
                while wrappers and wrappers[-1][0] <= start:
                    wrappers.pop()
                role = "launch" if launched else role_of(event.name)
                if launched and (not wrappers or "Graph" in event.name):
                    self.loose += [LooseKernel(each, event.name, (start - origin) / 1e6, place) for each in launched]
                    continue
                if role == "backward":
                    node, node_end, node_place, node_calls = event.name.removeprefix(BACKWARD_NODE), end, place, []
                    self._backward.append((-1 if node == ACCUMULATE else args.sequence, node_calls))
                elif role == "compiling":
                    compiling_end = max(compiling_end, end)
                elif role == "step" or role == "compiled":
                    self.regions.append(Region(role, event.name, (start - origin) / 1e6, event.dur / 1e6))
                elif role == "wrapper" and event.cat != "user_annotation":
                    wrappers.append((end, event))
                    if args.sequence >= 0 and not node:
                        forward[args.sequence] = place
                if not launched and (role != "op" or start < compiling_end):
                    continue
            op = Op(event.name, (start - origin) / 1e6, event.dur / 1e6)
            if launched:  # by an extension, whose autograd function stands in for an op
                op.name, op.kernels = wrappers[-1][1].name, tuple(launched)
            elif args.dims:
                key = bytes(args.dims), bytes(args.types), bytes(args.strides), bytes(args.numbers)
                if (inputs := known_inputs.get(key)) is None:
                    inputs = known_inputs[key] = inputs_of(*key)
                op.inputs = inputs
            if args.sequence >= 0 and not node:
                forward[args.sequence] = place
            if self._ops is not None and not launched:
                self._ops[args.external_id] = op
            if not running:
                self.calls.append(call := Call(op, place, thread, node))
                if node and (place is node_place or not place.frames or place.line.owner == "framework"):  # type: ignore[union-attr]
                    node_calls.append(call)
            elif (siblings := inside.get(running[-1])) is None:
                inside[running[-1]] = [op]
            else:
                siblings.append(op)
            if len(running) < _DEEPEST:
                ends.append(end)
                running.append(op)
        for op, children in inside.items():
            op.children = tuple(children)
        self.regions += stack.passes if stack else ()

    def finish(self) -> None:
        """Give backward ops their forward op's place, which a gradient's accumulation takes from the node before it."""
        place = None
        for sequence, calls in self._backward:
            place = self._forward.get(sequence) if sequence >= 0 else place
            for call in calls if place else ():
                call.place = place or call.place
        self.loose += [LooseKernel(kernel) for kernels in self._waiting.values() for kernel in kernels]
        self.calls.sort(key=attrgetter("op.start"))
        self.regions.sort(key=attrgetter("start"))
