"""Reading an ExecuTorch `.pte`. Tensors are named by their value numbers; slot numbers follow its `program.fbs`."""

import mmap
import struct
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from math import prod
from pathlib import Path
from typing import Any

from layoutlab.graph.ir import Program
from layoutlab.graph.origins import Frame, SourceLine, line_of
from layoutlab.readers.flatbuffer import Buffer, Table
from layoutlab.readers.torch.program import build_program, invocation_of
from layoutlab.readers.torch.pte_arguments import argument_names
from layoutlab.readers.torch.trace import Named, TensorMeta, Trace, TracedCall
from layoutlab.support.errors import ModelError
from layoutlab.tensor.orders import strides_of
from layoutlab.tensor.types import UNNAMED

_DTYPES = dict(enumerate(["uint8", "int8", "int16", "int32", "int64", "float16", "float32", "float64"]))
_DTYPES |= {11: "bool", 12: "int8", 13: "uint8", 14: "int32", 15: "bfloat16", 22: "uint16"}
_DTYPES |= dict(
    enumerate(["float8_e5m2", "float8_e4m3fn", "float8_e5m2fnuz", "float8_e4m3fnuz", "uint16", "uint32", "uint64"], 23)
)
_MEMORY_FORMATS = {0: "contiguous_format", 1: "preserve_format", 2: "channels_last", 3: "channels_last_3d"}
_INT, _BOOL, _DOUBLE, _TENSOR, _STRING, _INTS, _DOUBLES, _BOOLS, _TENSORS, _OPTIONAL_TENSORS = range(2, 12)
_KERNEL, _DELEGATE, _MOVE, _JUMP = range(1, 5)


@dataclass(frozen=True)
class _Stored:
    """A tensor as the file lists it."""

    meta: TensorMeta
    order: tuple[int, ...]
    is_constant: bool
    is_dynamic: bool
    place: tuple[int, ...] | None  # its arena, offset and element count, which a view shares with its source


def read_pte(path: Path) -> Program:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return replace(read_pte_bytes(data, path.name, str(path)), path=path.absolute())


def read_pte_bytes(data: Buffer, name: str, where: str = "the program") -> Program:
    try:
        methods = {plan.text(0): plan for plan in Table.root(data).tables(1)}
        if not methods:
            raise ModelError("it has no method.")
        method = "forward" if "forward" in methods else next(iter(methods))
        reader = _Reader(methods[method])
        notes = list(reader.notes)
        if len(methods) > 1:
            notes.append(f"Only the method {method!r} is shown.")
        program = build_program(reader.trace, name, "ExecuTorch", "lowered", {}, tuple(dict.fromkeys(notes)))
        return replace(program, dim_orders=reader.orders)
    except (struct.error, IndexError, KeyError, ValueError, RecursionError, OverflowError) as error:
        raise ModelError(f"{where} is damaged or cut off ({error}).") from None
    except ModelError as error:
        raise ModelError(f"{where}: {error}") from None


def _stored(table: Table) -> _Stored:
    shape, order, dtype = table.numbers(2, "i"), table.numbers(3, "B"), _DTYPES.get(table.number(0, "b"))
    if sorted(order) != list(range(len(shape))):
        raise ValueError(f"{list(order)} is no dim order of a tensor with {len(shape)} axes")
    memory, extra = table.table(6), table.table(9)
    place = None if memory is None else (*(memory.number(slot, "I") for slot in range(3)), prod(shape))
    is_constant = memory is None and (table.number(5, "I") > 0 or (extra is not None and extra.number(2, "b") == 1))
    return _Stored(
        TensorMeta(shape, dtype, strides_of(order, shape)), order, is_constant, bool(table.number(8, "b")), place
    )


def _lines(plan: Table) -> Iterator[SourceLine]:
    """The source line of each instruction. A file has stacks only if it was made with `emit_stacktrace`."""
    for run in plan.tables(5):
        count, stacks = len(run.tables(2)), run.tables(3)
        if len(stacks) != count:
            yield from [SourceLine()] * count
            continue
        for stack in stacks:
            yield line_of([Frame(frame.text(0), frame.number(1, "i"), frame.text(3)) for frame in stack.tables(0)])


class _Reader:
    """One method of a program, read into a trace."""

    def __init__(self, plan: Table) -> None:
        self.trace, self.notes, self.orders = Trace(), list[str](), dict[str, tuple[int, ...]]()
        self._values = [(value.number(0, "B"), value.table(1)) for value in plan.tables(2)]
        self._tensors = {i: _stored(table) for i, (kind, table) in enumerate(self._values) if kind == _TENSOR and table}
        self._names: dict[int, str] = {}
        self._latest: dict[tuple[int, ...] | None, int] = {}  # the last tensor written at each place
        self._computed: set[int] = set()  # numbers that an instruction works out at run time
        self._was_read: set[int] = set()
        self._line = SourceLine()  # of the instruction that is being read
        outputs = [index for index in plan.numbers(4, "i") if index in self._tensors]
        instructions = [(i.number(0, "B"), i.table(1)) for run in plan.tables(5) for i in run.tables(2)]
        calls = [(kind, table) for kind, table in instructions if table and kind in (_KERNEL, _DELEGATE)]
        self._uses = Counter(chain(outputs, *(set(self._flat(table.numbers(1, "i"))) for _, table in calls)))
        self.trace.inputs = [self._define(index) for index in plan.numbers(3, "i") if index in self._tensors]
        operators, delegates = plan.tables(6), plan.tables(7)
        for (kind, table), self._line in zip(instructions, _lines(plan), strict=True):
            if table and kind == _KERNEL:
                operator = operators[table.number(0, "i")]
                self._kernel(f"{operator.text(0).replace('::', '.')}.{operator.text(1)}", list(table.numbers(1, "i")))
            elif table and kind == _DELEGATE:
                self._delegate(delegates[table.number(0, "i")].text(0), list(self._flat(table.numbers(1, "i"))))
            elif table and kind == _MOVE and table.number(1, "i") in self._tensors:
                self._add("aten.alias.default", {"self": self._argument(table.number(0, "i"))}, [table.number(1, "i")])
            elif kind == _JUMP:
                self.notes.append("Branches and loops are read as straight code: each instruction counts once.")
        self.trace.outputs = [self._tensor(index).name for index in outputs]
        if any(tensor.is_dynamic for tensor in self._tensors.values()):
            self.notes.append("Dynamic sizes are shown at their upper bounds.")

    def _flat(self, indices: Iterable[int]) -> Iterator[int]:
        """The tensors among these values, and in those that are lists."""
        for index in indices:
            kind, table = self._values[index]
            items = table.numbers(0, "i") if table and kind in (_TENSORS, _OPTIONAL_TENSORS) else [index]
            yield from (item for item in items if item in self._tensors)

    def _kernel(self, op: str, arguments: list[int]) -> None:
        """Read a call of a kernel. Its arguments end with the tensors to write, and then with what is returned."""
        invocation, results = invocation_of(op, {}), list(self._flat(arguments[-1:]))
        returned = arguments.pop()
        if not results and invocation.kernel in ("split", "split_with_sizes", "unbind"):
            results = list(self._flat([arguments.pop()]))
        if not results:
            self._computed.add(returned)
            return
        while len(arguments) > 1 and (tail := set(self._flat(arguments[-1:]))) and tail <= set(results):
            arguments.pop()
        names = argument_names(op)
        named = dict(zip(names, map(self._argument, arguments), strict=False))
        if isinstance(named.get("memory_format"), int):
            named["memory_format"] = _MEMORY_FORMATS.get(named["memory_format"])
        if (
            isinstance(size := named.get("size"), tuple) and UNNAMED in size
        ):  # worked out at run time, and stated at its upper bound
            named["size"] = self._tensors[results[0]].meta.shape
        self._add(op, named, results)

    def _delegate(self, backend: str, tensors: list[int]) -> None:
        """Read a call of a delegate.

        Inputs come first, but nothing says how many. A tensor not yet written is a result, unless it is a view.
        """
        count = len(tensors) - 1
        while count > 0 and not self._is_readable(tensors[count - 1]):
            count -= 1
        operands = {str(number): self._tensor(index) for number, index in enumerate(tensors[:count])}
        self._add(f"delegate.{backend}", operands, tensors[count:])

    def _is_readable(self, index: int) -> bool:
        if index in self._names or self._tensors[index].is_constant:
            return True
        # Memory that nobody has read yet cannot have been reused, and a result would have a later use.
        source = self._latest.get(self._tensors[index].place)
        return source is not None and (source not in self._was_read or self._uses[index] == 1)

    def _argument(self, index: int) -> Any:
        kind, table = self._values[index]
        if index in self._computed:
            return UNNAMED
        if table is None or kind == _TENSOR:
            return table and self._tensor(index)
        if kind in (_INTS, _TENSORS, _OPTIONAL_TENSORS):  # lists of value numbers
            return tuple(None if i < 0 else self._argument(i) for i in table.numbers(0, "q" if kind == _INTS else "i"))
        if kind in (_DOUBLES, _BOOLS):
            return table.numbers(0, "d" if kind == _DOUBLES else "?")
        code = {_INT: "q", _BOOL: "?", _DOUBLE: "d"}.get(kind)
        return table.number(0, code) if code else table.text(0) if kind == _STRING else None

    def _tensor(self, index: int) -> Named:
        """A tensor that is read. One that nothing wrote is a view of the last one in its place, or else is stored."""
        if index not in self._names:
            stored = self._tensors[index]
            if stored.place is not None and (source := self._latest.get(stored.place)) is not None:
                self._add(
                    "executorch_prim.et_view.default",
                    {"self": self._tensor(source), "size": stored.meta.shape},
                    [index],
                )
                self._latest[stored.place] = source
            else:
                self.trace.inputs.append(self._define(index))
                self.trace.weights.add(self._names[index])
        self._was_read.add(index)
        return Named(self._names[index])

    def _define(self, index: int) -> str:
        name = str(index) if index not in self._names else f"{index}#{len(self.trace.calls)}"
        stored = self._tensors[index]
        self._names[index], self.trace.tensors[name], self.orders[name] = name, stored.meta, stored.order
        if stored.place is not None:
            self._latest[stored.place] = index
        return name

    def _add(self, op: str, arguments: dict[str, Any], results: list[int]) -> None:
        names = tuple(map(self._define, results))
        self.trace.calls.append(TracedCall(names[0], op, arguments, names, line=self._line))
