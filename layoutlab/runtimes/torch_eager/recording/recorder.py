"""The context manager that records the PyTorch code inside it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from types import TracebackType
from typing import Any, Self

import torch

from layoutlab.runtimes.machine import machine_name, memory_bytes
from layoutlab.runtimes.torch_eager.recording.calls import CallReader, schemas_of
from layoutlab.runtimes.torch_eager.recording.devices import add_kernels, exported, profiled_device
from layoutlab.runtimes.torch_eager.recording.lines import Cut, LineTracer
from layoutlab.runtimes.torch_eager.recording.modules import Modules
from layoutlab.runtimes.torch_eager.recording.notes import add_notes
from layoutlab.runtimes.torch_eager.recording.overhead import overhead_of
from layoutlab.runtimes.torch_eager.recording.places import Places
from layoutlab.runtimes.torch_eager.recording.profiler import Profiler, is_profiling
from layoutlab.support.errors import MeasureError
from layoutlab.support.gc import collector_paused
from layoutlab.trace.dataflow import link
from layoutlab.trace.events import Trace

# An event is an op, with those inside others. A token takes about 200 for each layer.
EVENT_LIMIT = 2_000_000
_BYTES_FOR_AN_EVENT = 6000  # when the profiler stops; all but a tenth is PyTorch's own, and is freed again
_SHARE_OF_MEMORY = 0.5  # the count is an estimate, which may be as little as half of the true one


def usual_limit() -> int:
    """The limit on events, which is lower where reading that many would run the process out of memory."""
    memory = memory_bytes()
    return EVENT_LIMIT if memory is None else min(EVENT_LIMIT, int(_SHARE_OF_MEMORY * memory / _BYTES_FOR_AN_EVENT))


class Recorder:
    """Records the block that it stands around. Afterwards `trace` holds what ran, even if the block raised.

    Module paths start in `module`, or else in the largest module that is called. Without `details` there are only ops
    and times, which it disturbs least. Without `all_threads` the profiler reports allocations, which tell for sure
    which op made a tensor. Past about `limit` events it records no more, and the block goes on.
    `while_reading` stands around the work that follows the block, to show its progress.
    """

    _is_any_running = False

    def __init__(
        self,
        module: Any | None = None,
        *,
        details: bool = True,
        all_threads: bool = True,
        limit: int | None = None,
        while_reading: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        self._modules = Modules(module)
        self._details, self._all_threads, self._limit = details, all_threads, limit or usual_limit()
        self._while_reading = while_reading
        self._tracer: LineTracer | None = None
        self._trace: Trace | None = None
        self.estimated_events = 0.0
        self._cut_by: Cut | None = None

    @property
    def trace(self) -> Trace:
        if self._trace is None:
            raise MeasureError("The recording is not finished. Look at it after its `with` block.")
        return self._trace

    def __enter__(self) -> Self:
        if Recorder._is_any_running:
            raise MeasureError("A recording is already running, and one cannot be made inside another.")
        if is_profiling():
            raise MeasureError("PyTorch's profiler is already running, and a recording needs it. End that one first.")
        self._cut_by = None
        self._profiler = Profiler(details=self._details, all_threads=self._all_threads, device=profiled_device())
        shortest = self._profiler.start()
        Recorder._is_any_running = True
        if self._details:
            self._tracer = LineTracer(self._modules, shortest, self._limit, self._cut)
            self._tracer.start(all_threads=self._all_threads)
        return self

    def _cut(self, why: Cut) -> None:
        self._cut_by = why
        if why == "limit":
            self._profiler.pause()
        else:
            self._profiler.stop()

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        tracer, self._tracer, Recorder._is_any_running = self._tracer, None, False
        if tracer:
            tracer.stop()
            self.estimated_events = tracer.events
        self._profiler.stop()
        with collector_paused(), self._while_reading():
            self._trace = self._read(tracer)
        del self._profiler
        self._trace.ending = kind.__name__ if kind else None
        if error is not None:
            add_notes(error, self._trace)

    def _read(self, tracer: LineTracer | None) -> Trace:
        result, details = self._profiler.stop(), self._details
        machine = f"{machine_name()}, PyTorch {torch.__version__}"
        trace = Trace(origin="recording", calls=[], seconds=0.0, machine=machine, cut_by=self._cut_by)
        trace.has_shapes = trace.has_strides = trace.has_stacks = details
        roots = result.experimental_event_tree() if result else []
        if (clock := self._profiler.clock(roots)) is None:
            trace.cut_by = "profiler"
            return trace
        places = Places(tracer.logs, self._modules, clock.first_tick, clock.rate) if tracer else None
        reader = CallReader(result, clock.start, clock.end, places, has_shapes=details)
        reader.read(roots)
        trace.calls, trace.seconds = reader.calls, (clock.end - clock.start) / 1e9
        trace.regions = sorted([*reader.regions, *(places.passes() if places else ())], key=lambda each: each.start)
        if self._profiler.device:
            add_kernels(trace, reader.ops, exported(result))
        if places:
            trace.quotes = places.quotes(dict.fromkeys(call.place for call in trace.calls))
        if tracer:
            ids = reader.tensor_ids
            trace.weights = {ids[address]: name for address, name in self._modules.weights().items() if address in ids}
            trace.schemas = schemas_of(trace.calls)
            link(trace, reader.allocated if self._profiler.has_allocations else None)
            if not is_profiling():
                trace.overhead = overhead_of(len(reader.ops), tracer.logs)
        return trace
