"""Walking a built graph: its branches and loops, its run-time checks, and the ops that look at a tensor itself."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from layoutlab.graph.call import Call, InvalidNodeError, Operand
from layoutlab.graph.conditions import Assumptions, Condition
from layoutlab.graph.ir import Node, Region
from layoutlab.graph.rules.inspection import DTYPE_FIELDS, MatchCast, Read
from layoutlab.graph.rules.splits import Span
from layoutlab.plan.result import Result
from layoutlab.readers.built.program import BuiltSource
from layoutlab.run.buffers import Buffer
from layoutlab.run.feeds import RunInputs, random_values
from layoutlab.run.kernels import KERNELS
from layoutlab.run.memory import Memory
from layoutlab.support.errors import RunError
from layoutlab.tensor.content import make_content
from layoutlab.tensor.dlpack import TensorFields, data_type
from layoutlab.tensor.sizes import Size, evaluate, substitute
from layoutlab.tensor.types import TensorType

_MOST_TRIPS = 1_000_000


@dataclass(frozen=True)
class _Sizes:
    """The context through which a rule reads the sizes of this run."""

    values: Mapping[str, int]

    def bind(self, size: Size) -> Size:
        return substitute(size, self.values)


class Executor:
    """One run of a built graph.

    `sizes` has each symbol's present value. `sequences` has the pieces of each split that could not be counted.
    """

    def __init__(self, result: Result, source: BuiltSource, given: Mapping[str, Any]) -> None:
        self._result, self._graph, self._source = result, result.graph, source
        self._feeds = RunInputs(result.graph, given)
        self.memory, self.sizes = Memory(result), dict(self._feeds.sizes)
        self.sequences: dict[str, list[NDArray[Any]]] = {}
        self.checked = 0
        self._checks, self._origins = (
            defaultdict[str, list[Condition]](list),
            defaultdict[str, list[tuple[str, int]]](list),
        )
        for check in result.graph.checks:
            self._checks[check.at].append(check.condition)
        for symbol, (tensor, axis) in result.graph.size_origins.items():
            self._origins[tensor].append((symbol, axis))

    def run(self) -> None:
        graph, memory = self._graph, self.memory
        for name, type_ in graph.program.weights.items():
            values = self._source.values.get(name)
            shape = graph.shapes[name] or ()
            memory.write(name, random_values(name, shape, type_.dtype or "") if values is None else np.asarray(values))
        for name, array in self._feeds.arrays.items():
            fields = self._feeds.fields[name]
            array = np.zeros(fields.shape, "V1") if array is None else array  # it can be asked, but not computed with
            layout = memory.layout(name, array.ndim)
            memory.define(name, Buffer.wrapping(array, layout, fields.byte_offset) or Buffer.from_values(array, layout))
        self._bind(graph.inputs)
        self._region(graph.program.body)

    def _region(self, region: Region) -> None:
        for node in region.nodes:
            if node.name in self._graph.failing:
                raise RunError(next(problem.message for problem in self._graph.problems if problem.at == node.name))
            try:
                with np.errstate(all="ignore"):
                    self._node(node)
            except (InvalidNodeError, ValueError, TypeError, IndexError, OverflowError) as error:
                raise RunError(f"{node} cannot run: {str(error).rstrip('. ')}.") from None

    def _node(self, node: Node) -> None:
        if isinstance(node.rule, MatchCast):
            self._match(node, node.rule)
        elif isinstance(node.rule, Read):
            self._note_type(node.operands[0] or "")
        waiting = self._check(node, self._checks[node.name])
        if node.regions:
            self._control(node)
        elif isinstance(node.rule, Read):
            self._read(node, node.rule)
        elif node.op in ("transpose", "reshape", "match_cast"):
            self._view(node)
        elif node.op == "split":
            self._split(node)
        else:
            self._compute(node)
        self._bind([name for name in node.results if name and name not in self.sequences])
        self._check(node, waiting, is_last=True)

    def _check(self, node: Node, conditions: Sequence[Condition], *, is_last: bool = False) -> list[Condition]:
        """Check a node's conditions, and return those that must wait because they are about its own results."""
        own = {symbol for name in node.writes if name for symbol, _ in self._origins[name]}
        waiting = [condition for condition in conditions if condition.symbols & own and not is_last]
        for condition in conditions:
            if condition not in waiting:
                self.checked += 1
                if not condition.holds_at(self.sizes):
                    values = ", ".join(f"{name} is {self.sizes.get(name)}" for name in sorted(condition.symbols))
                    raise RunError(f"{node} fails its check {condition}: {values}.")
        return waiting

    def _bind(self, tensors: Sequence[str]) -> None:
        for name in tensors:
            shape = self.memory.buffer(name).shape if self._origins[name] else ()
            self.sizes.update({symbol: shape[axis] for symbol, axis in self._origins[name] if axis < len(shape)})

    def _compute(self, node: Node) -> None:
        assert node.invocation is not None
        values = self._source.values
        arrays = [self.memory.read(node, slot).array for slot in range(len(node.operands))]
        if any(array.dtype == "V1" for array in arrays):
            raise InvalidNodeError("NumPy cannot hold its operand's dtype")
        # A number stays one, so that it takes the dtype of the tensor beside it.
        operands = [
            values[name] if name and isinstance(values.get(name), int | float) else array
            for name, array in zip(node.operands, arrays, strict=True)
        ]
        name = node.results[0] or ""
        computed = np.asarray(KERNELS[node.op](operands, node.invocation.arguments))
        self.memory.write(name, computed.astype(self._graph.types[name].dtype or computed.dtype, copy=False))

    def _view(self, node: Node) -> None:
        assert node.invocation is not None
        shape, settings = self.memory.buffer(node.operands[0] or "").shape, node.invocation.arguments
        blank = np.broadcast_to(0, shape)
        if node.op == "transpose":
            axes = settings["axes"] or None
            self.memory.view(node, blank.transpose(axes).shape, lambda array: array.transpose(axes))
            return
        if node.op == "reshape":
            shape = blank.reshape([self._size(node, size) for size in settings["shape"]]).shape
        self.memory.view(node, shape, lambda array: array.reshape(shape))

    def _size(self, node: Node, size: Size | Operand) -> int:
        value = self._number(node, size.index) if isinstance(size, Operand) else evaluate(size, self.sizes)
        if not isinstance(value, int):
            raise InvalidNodeError(f"{value} is no size")
        return value

    def _number(self, node: Node, slot: int) -> Any:
        array = self.memory.buffer(node.reads[slot] or "").array
        if array.size != 1:
            raise InvalidNodeError(f"{node.reads[slot]!r} must be one number, but has shape {array.shape}")
        return array.item()

    def _split(self, node: Node) -> None:
        assert node.invocation is not None
        whole, settings = self.memory.read(node, 0), node.invocation.arguments
        types = [TensorType(whole.shape)]
        types += [
            TensorType((), None, make_content(self._size(node, Operand(i)))) for i in range(1, len(node.operands))
        ]
        context: Any = _Sizes(self.sizes)
        call = Call(node.operands, types, node.results, Assumptions(frozenset()), context)
        split = settings["split"](call)
        spans: list[Span] = split.spans(call, split.count(call))
        if call.conflicts:
            raise InvalidNodeError(call.conflicts[0])
        axis = call.axis(split.axis, len(whole.shape))
        numbers = [(self._size(node, start or 0), self._size(node, length or 0)) for start, length in spans]
        arrays = [whole.array[(slice(None),) * axis + (slice(start, start + length),)] for start, length in numbers]
        if settings.get("is_open"):
            self.sequences[node.name] = arrays
            return
        chosen = [settings["piece"]] if "piece" in settings else range(len(spans))
        for name, index in zip(filter(None, node.results), chosen, strict=True):
            piece = self._result.pieces.get(name)
            if piece is None or piece.kind == "copy":
                self.memory.write(name, arrays[index])
            else:
                self.memory.define(name, whole.piece(axis, *numbers[index], self.memory.layout(name, len(whole.shape))))

    def _fields(self, tensor: str) -> TensorFields:
        if tensor in self._feeds.fields and tensor not in self._result.pins:
            return self._feeds.fields[tensor]
        buffer = self.memory.buffer(tensor)
        dtype = (
            self._feeds.fields[tensor].dtype if tensor in self._feeds.fields else data_type(buffer.memory.dtype.name)
        )
        if dtype is None:
            raise InvalidNodeError(f"NumPy cannot hold the dtype of {tensor!r}")
        return TensorFields(dtype, buffer.shape, buffer.strides or (), buffer.byte_offset)

    def _note_type(self, tensor: str) -> TensorFields:
        fields = self._fields(tensor)
        self.sizes.update({f"{tensor}.{field}": attrgetter(field)(fields) for field in ("ndim", *DTYPE_FIELDS)})
        return fields

    def _read(self, node: Node, read: Read) -> None:
        """Read a field from the buffer, even a folded one, so that a run shows whether the fold was true."""
        tensor = node.operands[0] or ""
        value = attrgetter(read.field)(self._fields(tensor))
        if read.axis is not None and read.axis >= len(value):
            raise InvalidNodeError(f"{tensor!r} has tiles or blocks, and so no strides")
        value = self.sizes[read.spelled(tensor)] = value if read.axis is None else value[read.axis]
        self.memory.write(node.results[0] or "", np.array(value, np.int64))

    def _match(self, node: Node, cast: MatchCast) -> None:
        tensor = node.operands[0] or ""
        fields = self._note_type(tensor)
        if cast.dtype not in (None, str(fields.dtype)):
            raise InvalidNodeError(f"{tensor!r} is {fields.dtype}, not {cast.dtype}")
        if cast.shape is not None and len(cast.shape) != fields.ndim:
            raise InvalidNodeError(f"{tensor!r} has {fields.ndim} axes, not {len(cast.shape)}")
        self.sizes.update({key: fields.shape[axis] for axis, key, _ in cast.binds})

    def _control(self, node: Node) -> None:
        passed = [self._argument(node, slot) for slot in range(len(node.operands))]
        if node.op == "call":
            passed = self._enter(node, 0, passed)
        elif node.op == "cond":
            passed = self._enter(node, 0 if self._number(node, 0) else 1, [])
        elif node.op == "loop":
            passed = passed[1:]
            for trip in range(self._size(node, Operand(0))):
                passed = self._enter(node, 0, [(Buffer.from_values(np.array(trip, np.int64), ()), False), *passed])
        else:
            for _ in range(_MOST_TRIPS):
                self._enter(node, 1, passed)
                if not self._number(node, len(node.reads) - 1):
                    break
                passed = self._enter(node, 0, passed)
            else:
                raise InvalidNodeError(f"it has gone round {_MOST_TRIPS:,} times")
        self._receive([name or "" for name in node.results], passed)

    def _argument(self, node: Node, slot: int) -> tuple[Buffer, bool]:
        return self.memory.read(node, slot), self._graph.types[node.reads[slot] or ""].constant

    def _enter(self, node: Node, index: int, passed: Sequence[tuple[Buffer, bool]]) -> list[tuple[Buffer, bool]]:
        region = node.regions[index]
        self._receive(region.parameters, passed)
        self._region(region)
        first = len(node.operands) + sum(len(other.results) for other in node.regions[:index])
        return [self._argument(node, first + place) for place in range(len(region.results))]

    def _receive(self, names: Sequence[str], passed: Sequence[tuple[Buffer, bool]]) -> None:
        for name, (buffer, is_constant) in zip(names, passed, strict=True):
            if self._graph.types[name].dtype not in (None, buffer.memory.dtype.name):
                raise InvalidNodeError(f"{name!r} is {self._graph.types[name].dtype}, but gets {buffer.memory.dtype}")
            self.memory.pass_through(name, buffer, is_constant)
        self._bind(names)
