"""Finding every move of data in a trace: copies, traffic, and kernels that only may be copies."""

from collections.abc import Iterator
from math import prod

from msgspec import Struct

from layoutlab.trace.analysis.kernel_names import Category, element_bytes, meaning_of
from layoutlab.trace.events import Call, Kernel, Op, Place, Tensor, Trace
from layoutlab.trace.names import ACCUMULATE
from layoutlab.trace.results import RESHAPES, VIEWS, aten

_EXPLICIT = RESHAPES | aten("clone contiguous to _to_copy copy_")
_PADS = "constant_pad_nd slice_backward select_backward _pad_circular " + " ".join(
    f"{mode}_pad{rank}d" for mode in ("reflection", "replication") for rank in (1, 2, 3)
)
_TRAFFIC = {
    **dict.fromkeys(aten("cat _cat"), "cat"),
    **dict.fromkeys(aten("repeat"), "repeat"),
    **dict.fromkeys(aten(_PADS), "pad"),
    **dict.fromkeys(aten("index_copy_ index_put_ _foreach_copy_"), "write-back"),
    "torch.distributed.ddp.reducer::copy_bucket_to_grad": "write-back",
}
_RUNTIME_NODES: dict[str, tuple[Category, str]] = {
    "Transpose": ("copy", "explicit"),
    **dict.fromkeys(("ReorderInput", "ReorderOutput"), ("copy", "library")),
    **dict.fromkeys(("MemcpyFromHost", "MemcpyToHost", "Memcpy"), ("traffic", "transfer")),
    "Concat": ("traffic", "cat"),
    **dict.fromkeys(("Tile", "Expand"), ("traffic", "repeat")),
    "Pad": ("traffic", "pad"),
    "Cast": ("traffic", "cast"),
}


class Move(Struct, eq=False, gc=False):
    """One move of data. `call` is an index into the trace's calls, and None for a kernel that belongs to no op.

    A copy's `kind` is explicit, in-kernel or library. That of traffic is cat, repeat, pad, cast, transfer or
    write-back, and that of the rest fused or unattributed. `path` leads from the call down to the op that did the work.
    `label` names the kernel if its name was the evidence. `start` is on the device's clock if there is one.
    """

    category: Category
    kind: str
    call: int | None
    place: Place
    path: tuple[Op, ...]
    start: float
    seconds: float
    bytes: int | None = None
    source: Tensor | None = None
    target: Tensor | None = None
    label: str | None = None

    @property
    def op(self) -> str:
        return self.path[0].name if self.path else self.label or ""


def find_moves(trace: Trace) -> list[Move]:
    """All moves, in the order of their calls, and then those of no op."""
    if trace.origin == "onnxruntime":
        return list(_node_moves(trace))
    finder = _Finder(trace)
    for index, call in enumerate(trace.calls):
        op = call.op
        if op.name not in VIEWS and (op.children or op.kernels or op.name in _TRAFFIC or op.name == "aten::copy_"):
            finder.visit(index, call, (op,))
    for loose in trace.loose:
        if loose.launch and (meaning := meaning_of(loose.kernel.name)):
            kernel = loose.kernel
            move = Move(meaning.category, meaning.kind, None, loose.place, (), kernel.start, kernel.seconds)
            move.bytes, move.label = kernel.bytes, meaning.label
            finder.moves.append(move)
    return finder.moves


def _node_moves(trace: Trace) -> Iterator[Move]:
    for index, call in enumerate(trace.calls):
        if found := _RUNTIME_NODES.get(call.op.name):
            op, source, target = call.op, next(iter(call.op.tensors), None), next(iter(call.results), None)
            size = target.bytes if target else None
            yield Move(*found, index, call.place, (op,), op.start, trace.seconds_of(op), size, source, target)


class _Finder:
    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.moves: list[Move] = []

    def visit(self, index: int, call: Call, path: tuple[Op, ...]) -> None:
        op = path[-1]
        if op.name == "aten::copy_":
            self._add_copy(index, call, path)
        elif op.name in _TRAFFIC:
            self._add_traffic(index, call, path)
        else:
            for kernel in op.kernels:
                if (meaning := meaning_of(kernel.name)) and not meaning.needs_no_op:
                    move = Move(meaning.category, meaning.kind, index, call.place, path, kernel.start, kernel.seconds)
                    move.label = meaning.label
                    self.moves.append(move)
            for child in op.children:
                if child.children or child.kernels or child.name == "aten::copy_" or child.name in _TRAFFIC:
                    self.visit(index, call, (*path, child))

    def _add_copy(self, index: int, call: Call, path: tuple[Op, ...]) -> None:
        op = path[-1]
        tensors = op.tensors
        target, source = tensors if len(tensors) == 2 else (None, None)
        kernels = [kernel for each in op.walk() for kernel in each.kernels] if op.children else list(op.kernels)
        if (target and target.device == "meta") or not (found := _classify(path, source, target, kernels)):
            return
        size = target.bytes if target else next((kernel.bytes for kernel in kernels if kernel.bytes), None)
        start = kernels[0].start if kernels else op.start
        self.moves.append(
            Move(*found, index, call.place, path, start, self._trace.seconds_of(op), size, source, target)
        )

    def _add_traffic(self, index: int, call: Call, path: tuple[Op, ...]) -> None:
        """The op counts as a whole, but for the clones inside it, which are copies like any other."""
        op, before = path[-1], len(self.moves)
        tensors = op.tensors
        if tensors and tensors[0].device == "meta":
            return
        for child in op.children:
            if child.children:
                self.visit(index, call, (*path, child))
        self.moves[before:] = [move for move in self.moves[before:] if move.path[-2].name == "aten::clone"]
        if _TRAFFIC[op.name] == "pad" and len(self.moves) > before and _written(op) == self.moves[-1].bytes:
            return  # a pad of nothing is only its clone
        seconds = max(0.0, self._trace.seconds_of(op) - sum(move.seconds for move in self.moves[before:]))
        start = next((kernel.start for each in op.walk() for kernel in each.kernels), op.start)
        size, source = _written(op), next(iter(tensors), None)
        self.moves.append(Move("traffic", _TRAFFIC[op.name], index, call.place, path, start, seconds, size, source))


def _classify(
    path: tuple[Op, ...], source: Tensor | None, target: Tensor | None, kernels: list[Kernel]
) -> tuple[Category, str] | None:
    """What a `copy_` is; None if it is part of a computation, as when `addmm` spreads its bias."""
    caller = path[-2].name if len(path) > 1 else None
    copy: tuple[Category, str] = "copy", "explicit" if path[0].name in _EXPLICIT else "in-kernel"
    if caller == "aten::clone":
        return copy
    if any((meaning := meaning_of(kernel.name)) and meaning.kind == "transfer" for kernel in kernels):
        return "traffic", "transfer"
    if source is None or target is None:
        if caller == "aten::_to_copy":
            return "traffic", "cast"
        return copy if caller == ACCUMULATE else None if caller else ("traffic", "write-back")
    if source.device != target.device:
        return "traffic", "transfer"
    if not target.shape:
        return None
    if source.dtype != target.dtype:
        return "traffic", "cast"
    if caller == "aten::_to_copy" and source.device is None and kernels and source.strides == target.strides:
        return "traffic", "transfer"  # AMD calls a transfer to pinned memory one within the device
    if caller in ("aten::_to_copy", ACCUMULATE) or "upsample" in (caller or "") or reorders(source, target):
        return copy
    return None if caller else ("traffic", "write-back")


def reorders(source: Tensor, target: Tensor) -> bool:
    """Whether two tensors of one shape have their axes in different orders in memory."""
    if source.shape != target.shape or source.strides is None or target.strides is None:
        return False
    long = [axis for axis, size in enumerate(source.shape) if size > 1]
    if any(source.strides[axis] == 0 for axis in long):
        return False
    return sorted(long, key=source.strides.__getitem__) != sorted(long, key=target.strides.__getitem__)


def _written(op: Op) -> int | None:
    """The bytes that an op of `_TRAFFIC` writes."""
    tensors = op.tensors
    kind, sizes = _TRAFFIC[op.name], [tensor.bytes or 0 for tensor in tensors]
    numbers = next((each for each in op.inputs if type(each) is tuple and each and type(each[0]) is int), None)
    if kind == "cat" or op.name == "aten::_foreach_copy_":
        listed = op.inputs[0] if op.inputs and type(op.inputs[0]) is tuple else ()
        if listed and type(listed[0]) is Tensor and listed[0].dtype is None:  # files have no dtypes for lists
            width = next(filter(None, (element_bytes(kernel.name) for kernel in op.kernels)), None)
            return width and width * sum(prod(each.shape) for each in listed)
        return sum(sizes[: len(listed)]) if listed else None
    if not tensors:
        return next(
            (each.tensors[0].bytes for each in op.children if each.name == "aten::copy_" and each.tensors), None
        )
    if not tensors[0].dtype:
        return None
    if kind == "write-back":
        is_one_value = op.name == "aten::index_put_" and not tensors[-1].shape
        return None if is_one_value else sizes[-1]
    if numbers is None:
        return None
    if kind == "repeat":
        return sizes[0] * prod(numbers)
    if op.name.endswith("_backward"):
        return Tensor(numbers, None, tensors[0].dtype).bytes
    added = [sum(numbers[2 * back : 2 * back + 2]) for back in range(len(tensors[0].shape))]
    return Tensor(tuple(map(sum, zip(tensors[0].shape, added[::-1], strict=True))), None, tensors[0].dtype).bytes
