"""The context manager that records the PyTorch code inside it."""

import platform
from types import TracebackType
from typing import Any, Self

import torch

from layoutlab.runtimes.torch_eager.recording.calls import CallReader
from layoutlab.runtimes.torch_eager.recording.lines import LineTracer
from layoutlab.runtimes.torch_eager.recording.modules import Modules
from layoutlab.runtimes.torch_eager.recording.places import Places
from layoutlab.runtimes.torch_eager.recording.profiler import Profiler, is_profiling
from layoutlab.support.errors import MeasureError
from layoutlab.support.gc import collector_paused
from layoutlab.trace.dataflow import link
from layoutlab.trace.events import Trace

EVENT_LIMIT = 2_000_000


class Recorder:
    """Records the block that it stands around. Afterwards `trace` holds what ran, even if the block raised.

    Module paths start in `module`, or else in the largest module that is called. Without `details` there are only ops
    and times, which it disturbs least. Without `all_threads` the maker of each tensor is known and never guessed.
    """

    def __init__(
        self, module: Any | None = None, *, details: bool = True, all_threads: bool = True, limit: int = EVENT_LIMIT
    ) -> None:
        self._modules = Modules(module)
        self._details, self._all_threads, self._limit = details, all_threads, limit
        self._tracer: LineTracer | None = None
        self._trace: Trace | None = None
        self._is_cut = False

    @property
    def trace(self) -> Trace:
        if self._trace is None:
            raise MeasureError("The recording is not finished. Look at it after its `with` block.")
        return self._trace

    def __enter__(self) -> Self:
        if is_profiling():
            raise MeasureError("PyTorch's profiler is already running, and there can be only one. End that one first.")
        self._profiler = Profiler(details=self._details, all_threads=self._all_threads)
        shortest = self._profiler.start()
        if self._details:
            self._tracer = LineTracer(self._modules, shortest, self._limit, self._cut)
            self._tracer.start(all_threads=self._all_threads)
        return self

    def _cut(self) -> None:
        self._is_cut = True
        self._profiler.pause()

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        if self._tracer:
            self._tracer.stop()
        with collector_paused():
            self._trace = self._read(self._profiler.stop())
        self._tracer = None
        self._trace.ending = kind.__name__ if kind else None

    def _read(self, result: Any) -> Trace:
        roots = result.experimental_event_tree()
        start, end, first_tick, rate = self._profiler.clock(roots)
        places = Places(self._tracer.logs, self._modules, first_tick, rate) if self._tracer else None
        reader = CallReader(result, start, end, places, has_shapes=self._details)
        reader.read(roots)
        ids = reader.tensor_ids
        trace = Trace(
            origin="recording",
            calls=reader.calls,
            seconds=(end - start) / 1e9,
            machine=f"{platform.machine()} CPU, PyTorch {torch.__version__}",
            regions=sorted([*reader.regions, *(places.passes() if places else ())], key=lambda region: region.start),
            has_shapes=self._details,
            has_strides=self._details,
            has_stacks=self._details,
            weights={ids[address]: name for address, name in self._modules.weights().items() if address in ids},
            is_cut=self._is_cut,
        )
        if self._details:
            link(trace, reader.allocated if self._profiler.has_allocations else None)
        return trace
