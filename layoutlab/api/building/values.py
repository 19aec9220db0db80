"""What a builder's ops return: stand-ins for tensors, with the operators and the run-time reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import index
from typing import Any, NoReturn, Protocol

from layoutlab.support.errors import BuildError


class Recording(Protocol):
    """What a stand-in needs of the recorder that made it."""

    def value(
        self, op: str, operands: Sequence[Any], settings: Mapping[str, Any] | None = None, stem: str = ""
    ) -> Value: ...

    def rename(self, old: str, new: str) -> None: ...

    def piece_count(self, name: str) -> int: ...


def _operator(op: str, *, is_reflected: bool = False) -> Callable[..., Value]:
    def method(self: Value, *others: Any) -> Value:
        return self._recorder.value(op, [*others, self] if is_reflected else [self, *others])

    return method


class Value:
    """A tensor of a graph that is being built. `name` is what plans and pins call it."""

    __array_ufunc__ = None  # so that NumPy leaves `array * value` to us

    def __init__(self, recorder: Recording, name: str) -> None:
        self._recorder, self.name = recorder, name

    def __repr__(self) -> str:
        return f"<tensor {self.name!r}>"

    def __bool__(self) -> NoReturn:
        raise BuildError(f"{self.name!r} has no value until the graph runs. To branch on it, use the builder's `cond`.")

    __add__, __radd__ = _operator("add"), _operator("add", is_reflected=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", is_reflected=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", is_reflected=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", is_reflected=True)
    __floordiv__, __rfloordiv__ = _operator("floor_divide"), _operator("floor_divide", is_reflected=True)
    __mod__, __rmod__ = _operator("modulo"), _operator("modulo", is_reflected=True)
    __matmul__, __neg__ = _operator("matmul"), _operator("negate")
    __and__, __or__, __invert__ = _operator("and"), _operator("or"), _operator("not")
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")  # type: ignore[assignment]

    def named(self, name: str) -> Value:
        """The same tensor under a name of your own. Give it before the tensor is used."""
        self._recorder.rename(self.name, name)
        self.name = name
        return self

    @property
    def dtype(self) -> _DataType:
        return _DataType(self)

    @property
    def ndim(self) -> Value:
        return self._read("ndim")

    @property
    def shape(self) -> _PerAxis:
        return _PerAxis(self, "shape")

    @property
    def strides(self) -> _PerAxis:
        return _PerAxis(self, "strides")

    @property
    def byte_offset(self) -> Value:
        return self._read("byte_offset")

    @property
    def elem_offset(self) -> Value:
        return self._read("elem_offset")

    def _read(self, field: str, axis: int | None = None) -> Value:
        stem = field.rpartition(".")[2]
        return self._recorder.value("read", [self], {"field": field, "axis": axis}, stem=stem)


@dataclass(frozen=True, eq=False)
class _DataType:
    _tensor: Value

    @property
    def type_code(self) -> Value:
        return self._tensor._read("dtype.type_code")

    @property
    def bits(self) -> Value:
        return self._tensor._read("dtype.bits")

    @property
    def lanes(self) -> Value:
        return self._tensor._read("dtype.lanes")


@dataclass(frozen=True, eq=False)
class _PerAxis:
    _tensor: Value
    _field: str

    def __getitem__(self, axis: int) -> Value:
        return self._tensor._read(self._field, axis)

    def __iter__(self) -> NoReturn:
        raise BuildError(
            f"Read one axis at a time, as in {self._field}[0]: the rank may be unknown until the graph runs."
        )


class Pieces:
    """The results of a split. They can be indexed and returned even while their number is unknown."""

    def __init__(self, recorder: Recording, name: str) -> None:
        self._recorder, self.name = recorder, name

    def __repr__(self) -> str:
        return f"<pieces {self.name!r}>"

    def __getitem__(self, place: int) -> Value:
        if not hasattr(place, "__index__"):
            raise BuildError(f"A piece is chosen by its number, not by {place!r}.")
        return Value(self._recorder, f"{self.name}[{index(place)}]")

    def __len__(self) -> int:
        return self._recorder.piece_count(self.name)

    def __iter__(self) -> Iterator[Value]:
        return (self[place] for place in range(len(self)))
