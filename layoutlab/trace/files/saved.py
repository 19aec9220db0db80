"""A trace as our own file: versioned JSON, with no tensor's values and no whole path."""

from __future__ import annotations

import gzip
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from layoutlab.support.errors import ModelError
from layoutlab.support.files import write_whole
from layoutlab.support.gc import collector_paused
from layoutlab.trace.events import Call, Frame, Kernel, LooseKernel, Op, Place, Region, Schema, Tensor, Trace
from layoutlab.trace.files.torch_inputs import are_sizes

KIND = "layoutlab trace"
VERSION = 1
_TAKE_VALUES = ("fill", "full", "scalar_tensor", "clamp", "where")
_DEEPEST = 128
_FACTS = (
    "origin seconds machine regions on_device has_shapes has_strides has_stacks weights schemas guessed overhead "
    "ending cut_by rank"
).split()


class _Op(Struct, array_like=True, gc=False):
    """Times are in nanoseconds."""

    name: str
    overload: str
    start: int
    duration: int
    inputs: tuple[Tensor | tuple[Tensor | int | bool, ...] | int | bool | None, ...]
    children: tuple[_Op, ...]
    kernels: tuple[Kernel, ...]


class _Call(Struct, omit_defaults=True, gc=False):
    op: _Op
    place: int
    thread: int = 0
    backward: str | None = None
    results: tuple[Tensor, ...] = ()
    raised: bool = False
    node: str | None = None
    provider: str | None = None


class _Header(Struct):
    kind: str
    version: int


class _File(_Header, kw_only=True):
    """A place lists its frames by their numbers, and a call or a loose kernel has its place's number."""

    origin: Literal["recording", "torch.profiler", "onnxruntime"]
    machine: str
    seconds: float
    on_device: bool
    has_shapes: bool
    has_strides: bool
    has_stacks: bool
    overhead: float | None
    ending: str | None
    cut_by: Literal["limit", "profiler"] | None
    rank: int | None
    weights: dict[int, str]
    schemas: dict[str, Schema]
    guessed: set[int]
    regions: list[Region]
    frames: list[Frame]
    places: list[tuple[tuple[int, ...], tuple[str, ...], tuple[str, ...]]]
    calls: list[_Call]
    loose: list[tuple[Kernel, str | None, float, int]]


def save_trace(trace: Trace, path: Path) -> None:
    write_json(path, encoded(trace))


def write_json(path: Path, data: bytes) -> None:
    """Write JSON text, gzipped if the name ends in `.gz`."""
    write_whole(path, gzip.compress(data, 3, mtime=0) if path.suffix.lower() == ".gz" else data)


def encoded(trace: Trace) -> bytes:
    places: dict[Place, int] = {}
    frames: dict[Frame, int] = {}

    def number(place: Place) -> int:
        return places.setdefault(place, len(places))

    with collector_paused():
        calls = [
            _Call(_saved(c.op), number(c.place), c.thread, c.backward, c.results, c.raised, c.node, c.provider)
            for c in trace.calls
        ]
        loose = [(each.kernel, each.launch, each.launched_at, number(each.place)) for each in trace.loose]
        stacks = [
            (tuple(frames.setdefault(frame, len(frames)) for frame in place.frames), place.modules, place.module_types)
            for place in places
        ]
        facts = {name: getattr(trace, name) for name in _FACTS}
        return msgspec.json.encode(
            _File(KIND, VERSION, frames=list(frames), places=stacks, calls=calls, loose=loose, **facts)
        )


def _saved(op: Op) -> _Op:
    """Layouts depend only on whole numbers. The rest may be values of tensors, as may what an op fills in."""
    kept: tuple[type, ...] = (Tensor,) if any(word in op.name for word in _TAKE_VALUES) else (Tensor, int, bool)
    inputs = tuple([each if type(each) in kept or _is_plain_list(each) else None for each in op.inputs])
    start, duration = round(op.start * 1e9), round(op.seconds * 1e9)
    return _Op(op.name, op.overload, start, duration, inputs, tuple(map(_saved, op.children)), op.kernels)


def _is_plain_list(value: Any) -> bool:
    return type(value) is tuple and {Tensor, int, bool}.issuperset(map(type, value))


def read_saved(data: bytes | bytearray) -> Trace:
    version = msgspec.json.decode(data, type=_Header).version
    if version > VERSION:
        raise ModelError(f"was saved by a newer layoutlab, in version {version} of the format. Upgrade layoutlab.")
    file, checked = msgspec.json.decode(data, type=_File), set[tuple[Any, Any]]()

    def check(tensor: Any) -> None:
        if type(tensor) is not Tensor:
            raise ValueError(tensor)
        if (key := (tensor.shape, tensor.strides)) not in checked:
            strides = tensor.shape if tensor.strides is None else tensor.strides
            if not (are_sizes(tensor.shape) and are_sizes(strides) and len(strides) == len(tensor.shape)):
                raise ValueError(tensor)
            checked.add(key)

    def restored(saved: _Op, depth: int) -> Op:
        if depth > _DEEPEST or not saved.name:
            raise ValueError(saved.name)
        children = tuple([restored(child, depth + 1) for child in saved.children])
        op = Op(
            saved.name, saved.start / 1e9, saved.duration / 1e9, saved.inputs, children, saved.kernels, saved.overload
        )
        for tensor in op.tensors:
            check(tensor)
        return op

    try:
        places = [Place(tuple(file.frames[each] for each in stack), *modules) for stack, *modules in file.places]
        calls = [
            Call(restored(c.op, 0), places[c.place], c.thread, c.backward, c.results, c.raised, c.node, c.provider)
            for c in file.calls
        ]
        for call in calls:
            for tensor in call.results:
                check(tensor)
        loose = [LooseKernel(kernel, launch, at, places[place]) for kernel, launch, at, place in file.loose]
    except (IndexError, ValueError, OverflowError):
        raise ModelError("is damaged: one of its ops, tensors or places cannot be.") from None
    return Trace(calls=calls, loose=loose, **{name: getattr(file, name) for name in _FACTS})
