"""What ran, as plain data: the same for a recording and for a profiler's file.

Times are in seconds from the start of the trace. These are structs, not dataclasses, as a trace has millions of them.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from layoutlab.graph.origins import SourceLine, place_name
from layoutlab.graph.quotes import Quote
from layoutlab.tensor.dtypes import byte_count

Owner: TypeAlias = Literal["user", "library", "framework"]


class Tensor(Struct, frozen=True, gc=False, omit_defaults=True):
    """A tensor as an op saw it. Only a recording knows `device`, `id` and `storage`.

    `id` stands for one tensor object throughout the trace. `storage` is the same for tensors that share memory, and
    is used again once that memory has been freed.
    """

    shape: tuple[int, ...]
    strides: tuple[int, ...] | None = None
    dtype: str | None = None
    device: str | None = None
    id: int | None = None
    storage: int | None = None

    @property
    def bytes(self) -> int | None:
        return byte_count(self.dtype, prod(self.shape))


class Kernel(Struct, frozen=True, gc=False):
    """One piece of work on a device. Only transfers state their `bytes`."""

    name: str
    start: float
    seconds: float
    bytes: int | None = None


class Op(Struct, eq=False, gc=False):
    """One call of an operator, such as `aten::copy_`, with those that it called. `seconds` is the host's time.

    `inputs` go by position in the op's schema. Each is a Tensor, a number, a tuple of either, or None for what the
    profiler does not keep: None itself, strings, devices, and lists of optional tensors.
    """

    name: str
    start: float
    seconds: float
    inputs: tuple[Any, ...] = ()
    children: tuple[Op, ...] = ()
    kernels: tuple[Kernel, ...] = ()
    overload: str = ""

    @property
    def short_name(self) -> str:
        return self.name.rpartition("::")[2]

    @property
    def tensors(self) -> list[Tensor]:
        """The tensors among its inputs, with those in lists."""
        found = []
        for each in self.inputs:
            if type(each) is Tensor:
                found.append(each)
            elif type(each) is tuple and each and type(each[0]) is Tensor:
                found.extend(each)
        return found

    def walk(self) -> Iterator[Op]:
        """Yield this op and all inside it, in the order in which they began."""
        waiting = [self]
        while waiting:
            op = waiting.pop()
            yield op
            waiting.extend(reversed(op.children))


class Frame(Struct, frozen=True, gc=False):
    """A Python function on a stack. `file` is a short name, never a whole path.

    In a profiler's file `line` is where the function begins, `is_exact` is false, and there is no `text`.
    """

    file: str
    line: int
    function: str
    owner: Owner = "user"
    text: str = ""
    is_exact: bool = True

    def __str__(self) -> str:
        return place_name(self.file, self.line)


class Place(Struct, frozen=True, eq=False, gc=False):
    """Where a call was made: the stack and the modules around it, outermost first. Calls from one place share one.

    `modules` has each module's dotted path, which is empty for the main model, and `module_types` its class.
    """

    frames: tuple[Frame, ...] = ()
    modules: tuple[str, ...] = ()
    module_types: tuple[str, ...] = ()

    @property
    def module(self) -> str | None:
        return self.modules[-1] or None if self.modules else None

    @property
    def line(self) -> Frame | None:
        """The innermost frame outside the framework, which may be in a library such as transformers."""
        outside = (frame for frame in reversed(self.frames) if frame.owner != "framework")
        return next(outside, self.frames[-1] if self.frames else None)

    @property
    def own_line(self) -> Frame | None:
        """The innermost frame of the user's own code."""
        return next((frame for frame in reversed(self.frames) if frame.owner == "user"), None)

    @property
    def source_line(self) -> SourceLine:
        """The same, as a graph's node holds it."""
        line = self.line
        own = self.own_line or line
        return SourceLine(str(own), own.text or None, None if line == own else str(line)) if own else SourceLine()


NOWHERE = Place()


class Call(Struct, eq=False, gc=False):
    """An outermost op: one that Python or autograd called itself.

    `backward` names the autograd node that it ran in, and its `place` is then that of the forward op. A recording has
    the `results` that could be worked out; one that no later op read has no `id`. What it saved for the backward pass
    comes after them. `node` and `provider` are ONNX Runtime's names for a call and for what ran it.
    """

    op: Op
    place: Place = NOWHERE
    thread: int = 0
    backward: str | None = None
    results: tuple[Tensor, ...] = ()
    raised: bool = False
    node: str | None = None
    provider: str | None = None

    @property
    def is_backward(self) -> bool:
        return self.backward is not None


class LooseKernel(Struct, frozen=True, gc=False):
    """A kernel that belongs to no op. `launch` is the runtime's call, and None if the trace began after it."""

    kernel: Kernel
    launch: str | None = None
    launched_at: float = 0.0
    place: Place = NOWHERE


class Region(Struct, frozen=True, gc=False):
    """A stretch of the host's time: a step of the profiler, one pass through an outermost module, or compiled code."""

    kind: Literal["step", "pass", "compiled"]
    name: str
    start: float
    seconds: float


class Schema(Struct, frozen=True, gc=False):
    """The names of an op's arguments, and the types of its results, such as `Tensor` and `List[Tensor]`."""

    arguments: tuple[str, ...]
    results: tuple[str, ...]


class Trace(Struct, eq=False, kw_only=True):
    """The calls of one run, in the order in which they began.

    `weights` names the modules' parameters and buffers by tensor id. A recording has `schemas` for its calls' ops, by
    `name.overload`. `guessed` has the ids of the tensors that several calls could have made. `overhead` is an estimate
    of the seconds that recording added. `ending` names the exception that ended the run. `cut_by` says why the trace
    ends before the run did: the limit on events, or a profiler that the code started itself.
    `quotes` has the functions that ran, for a recording made in this process. They are never saved.
    """

    origin: Literal["recording", "torch.profiler", "onnxruntime"]
    calls: list[Call]
    seconds: float
    machine: str
    loose: list[LooseKernel] = []
    regions: list[Region] = []
    on_device: bool = False
    has_shapes: bool = True
    has_strides: bool = True
    has_stacks: bool = True
    weights: dict[int, str] = {}
    schemas: dict[str, Schema] = {}
    guessed: set[int] = set()
    overhead: float | None = None
    ending: str | None = None
    cut_by: Literal["limit", "profiler"] | None = None
    rank: int | None = None
    quotes: list[Quote] = []

    def __repr__(self) -> str:
        return f"<Trace of {len(self.calls):,} calls on {self.machine}>"

    @property
    def is_cut(self) -> bool:
        return self.cut_by is not None

    def seconds_of(self, op: Op) -> float:
        """The time that counts for an op: that of its kernels if the trace has a device, or else the host's."""
        if not self.on_device:
            return op.seconds
        if not op.children:
            return sum([kernel.seconds for kernel in op.kernels])
        return sum([kernel.seconds for each in op.walk() for kernel in each.kernels])
