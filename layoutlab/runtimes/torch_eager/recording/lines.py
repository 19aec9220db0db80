"""Following the Python lines that run, and the modules around them.

The profiler's own Python tracer has no line for operators such as `a @ b` and `x[0]`, and misses new threads. Hooks and
modes would change what runs, since modules leave their fused paths when they notice one. So each line is logged with
the profiler's clock, and an op belongs to the line that was running at its time.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from dis import opmap
from types import CodeType, FrameType
from typing import Any, Literal, TypeAlias

import torch
from torch._C._dynamo import eval_frame
from torch._C._profiler import _get_approximate_time as ticks
from torch._C._profiler import _RecordFunctionFast

from layoutlab.runtimes.torch_eager.recording.modules import Modules
from layoutlab.trace.names import owner_of

THREAD_MARK = "layoutlab thread "

# A line with its callers: (outer entry, code, line number), or (outer entry, None, ModuleName) for a module's call.
Entry: TypeAlias = "tuple[Entry, CodeType | None, Any] | None"

Cut: TypeAlias = Literal["limit", "profiler"]

# The profiler tells no count while it runs. So a line counts by its time, up to that of a few small ops, and each
# autograd node for the ops of its backward pass. `benchmarks/recording.py` sets this beside the true count.
_EVENTS_IN_A_MARK, _LONG_LINE, _EVENTS_FOR_A_NODE = 0.125, 24, 10
_node_count = torch.autograd._get_sequence_nr
_SKIP, _FOLLOW, _METHOD, _MODULE, _MUTE, _PROFILER = range(1, 7)
_SPECIAL = {
    id(torch.nn.Module._call_impl.__code__): _MODULE,
    id(torch.autograd.profiler.profile._prepare_trace.__code__): _PROFILER,
}
_MUTED = {"_find_and_load": "importlib", "_compile": "convert_frame.py"}  # they run millions of lines, and no model


class ThreadLog:
    """The lines of one thread that took long enough to have run an op, each with the tick at which it began."""

    __slots__ = ("calls", "current", "entries", "failures", "is_muted", "moves", "since", "starts")

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.entries: list[Entry] = []
        self.failures: list[tuple[int, int]] = []
        self.current: Entry = None
        self.since: int = ticks()
        self.is_muted = False
        self.calls = self.moves = 0  # how often it was told of any function's call, and of a followed line


class LineTracer:
    """Logs lines until it is stopped. It holds code objects, and no frame or value.

    `shortest` is the fewest ticks that an op takes. `on_cut` is called once `events`, an estimate, reaches `limit`, or
    just before the code starts a profiler of its own.
    """

    def __init__(self, modules: Modules, shortest: int, limit: int, on_cut: Callable[[Cut], None]) -> None:
        self.logs: list[ThreadLog] = []
        self.events = 0.0
        self._modules, self._shortest, self._limit, self._on_cut = modules, max(1, shortest), limit, on_cut
        self._kinds: dict[int, int] = {}
        self._codes: list[CodeType] = []  # held, so that their ids stay theirs
        self._is_on = True
        self._own: Any = None
        self._earlier: Any = None
        self._earlier_in_threads: Any = None
        self._open_frames: list[tuple[FrameType, Any]] = []

    def start(self, *, all_threads: bool) -> None:
        self._earlier, self._earlier_in_threads = sys.gettrace(), threading.gettrace()
        if all_threads:
            threading.settrace(self._on_new_thread)
        self._own = self._follow_thread(sys._getframe(), self._open_frames)
        sys.settrace(self._own)

    def stop(self) -> None:
        """Put back the debugger or coverage tool that was tracing before."""
        if self._is_on and sys.gettrace() is not self._own:  # a debugger took over, so the line since then is unknown
            self.logs[0].current = None
        sys.settrace(self._earlier)
        threading.settrace(self._earlier_in_threads)
        for frame, earlier in self._open_frames:
            frame.f_trace = earlier
        self._open_frames.clear()
        self._is_on, self._own = False, None
        for log in self.logs:
            log.starts.append(log.since)
            log.entries.append(log.current)

    def _cut(self, why: Cut) -> None:
        self._is_on = False
        self._on_cut(why)

    def _on_new_thread(self, frame: FrameType, event: str, argument: Any) -> Any:
        on_call = self._follow_thread(frame.f_back, [])
        sys.settrace(on_call)
        return on_call(frame, event, argument)

    def _kind_of(self, code: CodeType) -> int:
        file = code.co_filename
        if owner_of(file) == "framework":
            is_muted = code.co_name in _MUTED and _MUTED[code.co_name] in file
            kind = _MUTE if is_muted else _SPECIAL.get(id(code), _SKIP)
        else:
            is_method = code.co_name in ("forward", "generate") and code.co_varnames[:1] == ("self",)
            kind = _METHOD if is_method else _FOLLOW
        self._codes.append(code)
        self._kinds[id(code)] = kind
        return kind

    def _follow_thread(self, innermost: FrameType | None, open_frames: list[tuple[FrameType, Any]]) -> Any:
        """Begin a log for the calling thread, hook the frames that are already running, and return its tracer."""
        log = ThreadLog()
        self.logs.append(log)
        with _RecordFunctionFast(f"{THREAD_MARK}{self.logs.index(log)}"):
            pass
        starts, entries, shortest, limit, kind_of = log.starts, log.entries, self._shortest, self._limit, self._kind_of
        modules, kinds, depth, nodes = self._modules, self._kinds, 0, _node_count()

        def move_to(entry: Entry) -> None:
            nonlocal nodes
            if (length := (ticks() - log.since) // shortest) and self._is_on:
                starts.append(log.since)
                entries.append(log.current)
                self.events += (length if length < _LONG_LINE else _LONG_LINE) * _EVENTS_IN_A_MARK
                if not len(starts) % 64:
                    earlier, nodes = nodes, _node_count()
                    self.events += (nodes - earlier) * _EVENTS_FOR_A_NODE
                if self.events >= limit:
                    self._cut("limit")
            log.moves += 1
            log.current, log.since = entry, ticks()

        def follower(outer: Entry, code: CodeType | None) -> Any:
            def on_event(frame: FrameType, event: str, argument: Any) -> None:
                nonlocal depth
                if not self._is_on:
                    frame.f_trace = None
                elif event == "line":
                    move_to((outer, code, frame.f_lineno))
                elif event == "return":
                    depth -= code is None
                    log.is_muted = False
                    move_to(outer)
                elif event == "exception" and _came_from_native_code(*argument):
                    log.failures.append((log.since, ticks()))

            return on_event

        def on_call(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal depth
            if not self._is_on:
                sys.settrace(None)
                return None
            log.calls += 1
            if log.is_muted or (kind := kinds.get(id(frame.f_code)) or kind_of(frame.f_code)) == _SKIP:
                return None
            if kind == _PROFILER:
                return self._cut("profiler")
            outer = log.current
            if kind == _METHOD and not depth:
                modules.name_of(frame.f_locals.get("self"))
            if kind in (_FOLLOW, _METHOD):
                move_to((outer, frame.f_code, frame.f_lineno))  # a generator goes on in the middle of its line
                return follower(outer, frame.f_code)
            frame.f_trace_lines = False
            if kind == _MUTE:
                log.is_muted = True
                return follower(outer, frame.f_code)
            depth += 1
            move_to((outer, None, modules.name_of(frame.f_locals["self"])))
            return follower(outer, None)

        running = []
        while innermost is not None:
            running.append(innermost)
            innermost = innermost.f_back
        for frame in reversed(running):
            if kind_of(frame.f_code) in (_FOLLOW, _METHOD):
                open_frames.append((frame, frame.f_trace))
                frame.f_trace = follower(log.current, frame.f_code)
                log.current = log.current, frame.f_code, frame.f_lineno
        return on_call


def _came_from_native_code(kind: type, error: BaseException, traceback: Any) -> bool:
    """Whether an exception was raised just now by something that may be an op, and not by a `raise` statement."""
    if not issubclass(kind, RuntimeError | IndexError) or traceback is None:
        return False
    while traceback.tb_next:
        traceback = traceback.tb_next
    return bool(traceback.tb_frame.f_code.co_code[traceback.tb_lasti] != _RAISE)


def _hide_from_compiler(code: CodeType) -> None:
    """Keep `torch.compile` from compiling the tracer, which runs in the midst of the user's compiled functions."""
    skip = eval_frame._FrameAction.SKIP
    eval_frame.set_code_exec_strategy(code, eval_frame._FrameExecStrategy(skip, skip))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            _hide_from_compiler(constant)


_RAISE = opmap["RAISE_VARARGS"]
_hide_from_compiler(LineTracer._follow_thread.__code__)
