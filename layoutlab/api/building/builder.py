"""Writing a graph by hand."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeAlias

import numpy as np

from layoutlab.api.building.recipes import Recorder
from layoutlab.api.building.values import Pieces, Value
from layoutlab.api.graph import Graph
from layoutlab.support.errors import BuildError, suggestion

Size: TypeAlias = int | str | Value
Shape: TypeAlias = Sequence[int | str | None]

_SPLITS = {  # the way that each function goes for a number, and for a list
    "torch.split": ("size", "sizes"),
    "torch.chunk": ("chunks", None),
    "torch.tensor_split": ("balanced", "cuts"),
    "numpy.split": ("equal", "cuts"),
    "numpy.array_split": ("balanced", "cuts"),
    "onnx.Split": ("rounded_up", "sizes"),
}


class Builder:
    """A graph under construction. Each method adds a node and returns its result, and `graph` returns the graph.

    >>> b = Builder() >>> x = b.input("x", ("n", 3, 8, 8)) >>> graph = b.graph(b.relu(b.conv(x, b.weight("w", (4, 3, 3,
    3)))))
    """

    def __init__(self, name: str = "graph") -> None:
        self._recorder = Recorder(str(name))

    def input(self, name: str, shape: Shape | None = None, dtype: str | None = "float32") -> Value:
        """Add an input. A size is a number, a symbol, a formula, or None. A shape or a dtype of None is unknown."""
        return self._recorder.declare("inputs", {"name": name, "shape": shape, "dtype": _dtype_name(dtype)})

    def size(self, name: str) -> Value:
        """Add an input that is one whole number, 0 or more. Formulas know it by its name, and `dims` can fix it."""
        return self._recorder.declare("inputs", {"name": name, "is_size": True})

    def weight(self, name: str, shape: Sequence[int] | np.ndarray[Any, Any], dtype: str | None = None) -> Value:
        """Add a constant: this NumPy array, or random values of this shape, by default in float32."""
        if isinstance(shape, np.ndarray):
            values = shape.astype(np.float64) if shape.dtype.kind == "V" else shape
            if values.dtype.kind not in "biuf" or not np.isfinite(values).all():
                raise BuildError(f"The values of {name!r} must be real and finite.")
            record = {"shape": shape.shape, "dtype": _dtype_name(dtype) or shape.dtype.name, "values": values.ravel()}
        else:
            record = {"shape": shape, "dtype": _dtype_name(dtype) or "float32"}
        return self._recorder.declare("weights", {"name": name} | record)

    def graph(self, *outputs: Value | Pieces) -> Graph:
        """The graph built so far, with these outputs. More can be built afterwards."""
        recorder = self._recorder
        if not outputs or len(recorder.bodies) > 1:
            raise BuildError("`graph` takes at least one output, and is called outside any branch, loop or function.")
        names = [recorder.reference(output, may_be_pieces=True) for output in outputs]
        return Graph(recorder.analysed(recorder.recipe | {"outputs": names}))

    def conv(self, x: Value, weight: Value, stride: int = 1, pad: int = 0) -> Value:
        """Add a convolution. The axes are batch, channels and space; the weight's are filters, channels and space."""
        return self._recorder.value("conv", [x, weight], {"stride": stride, "pad": pad})

    def max_pool(self, x: Value, size: int, stride: int | None = None) -> Value:
        return self._recorder.value("max_pool", [x], {"size": size, "stride": size if stride is None else stride})

    def relu(self, x: Value) -> Value:
        return self._recorder.value("relu", [x])

    def exp(self, x: Value) -> Value:
        return self._recorder.value("exp", [x])

    def tanh(self, x: Value) -> Value:
        return self._recorder.value("tanh", [x])

    def sigmoid(self, x: Value) -> Value:
        return self._recorder.value("sigmoid", [x])

    def softmax(self, x: Value, axis: int = -1) -> Value:
        return self._recorder.value("softmax", [x], {"axis": axis})

    def cast(self, x: Value, dtype: str) -> Value:
        return self._recorder.value("cast", [x], {"dtype": _dtype_name(dtype)})

    def sum(self, x: Value, axis: int | Sequence[int] | None = None, keepdims: bool = False) -> Value:
        return self._reduce("sum", x, axis, keepdims)

    def mean(self, x: Value, axis: int | Sequence[int] | None = None, keepdims: bool = False) -> Value:
        return self._reduce("mean", x, axis, keepdims)

    def max(self, x: Value, axis: int | Sequence[int] | None = None, keepdims: bool = False) -> Value:
        return self._reduce("max", x, axis, keepdims)

    def transpose(self, x: Value, axes: Sequence[int] | None = None) -> Value:
        return self._recorder.value("transpose", [x], {"axes": axes or []})

    def reshape(self, x: Value, shape: Size | Sequence[Size]) -> Value:
        """Add a reshape. One size may be -1."""
        return self._recorder.value("reshape", [x], {"shape": _listed(shape)})

    def concat(self, tensors: Sequence[Value] | Pieces, axis: int = 0) -> Value:
        return self._recorder.value("concat", list(tensors), {"axis": axis})

    def split(
        self,
        x: Value,
        axis: int = 0,
        *,
        num_splits: Size | None = None,
        size_splits: Sequence[Size] | None = None,
        split_size: Size | None = None,
    ) -> Pieces:
        """Add a split: into equal pieces, into given sizes, or by one size of which the last may fall short."""
        ways = {
            "num_splits": ("equal", num_splits),
            "size_splits": ("sizes", size_splits),
            "split_size": ("size", split_size),
        }
        given = [key for key, (_, amount) in ways.items() if amount is not None]
        if len(given) != 1:
            have = f"not {' and '.join(given)} together" if given else "and has none"
            raise BuildError(f"A split takes exactly one of {', '.join(ways)}, {have}.")
        way, amount = ways[given[0]]
        if _is_list(amount) != (way == "sizes"):
            raise BuildError(f"`{given[0]}` takes {'a list of sizes' if way == 'sizes' else 'one number'}.")
        return self._split(x, axis, way, amount)

    def split_like(self, function: str, x: Value, argument: Size | Sequence[Size], axis: int = 0) -> Pieces:
        """Add a split with the argument and the edge cases of a framework's function, such as `"torch.chunk"`."""
        if function not in _SPLITS:
            raise BuildError(
                f"There is no split like {function!r}.{suggestion(function, _SPLITS)} Use {', '.join(_SPLITS)}."
            )
        if (way := _SPLITS[function][_is_list(argument)]) is None:
            raise BuildError(f"{function} takes one number, not a list.")
        return self._split(x, axis, way, argument)

    def match_cast(self, x: Value, shape: Shape | None = None, dtype: str | None = None) -> Value:
        """Check a tensor's type at run time.

        A new symbol is bound where it first stands alone, and None takes any size.
        """
        return self._recorder.value("match_cast", [x], {"shape": shape, "dtype": _dtype_name(dtype)})

    def cond(self, condition: Value, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        """Add a conditional. Each branch is a function without arguments that returns a tensor, or several."""
        return self._control("cond", [condition], [self._recorder.trace(branch, []) for branch in (then, otherwise)])

    def loop(self, trips: int | Value, body: Callable[..., Any], *carried: Value) -> Any:
        """Add a counted loop. `body(trip, *carried)` returns the tensors to carry on."""
        traced = self._recorder.trace(body, ["trip", *["carried"] * len(carried)])
        return self._control("loop", [trips, *carried], [traced], len(carried))

    def while_loop(self, condition: Callable[..., Value], body: Callable[..., Any], *carried: Value) -> Any:
        """Add a while loop. Both functions take the carried tensors, and the condition is tested before each trip."""
        bodies = [self._recorder.trace(each, ["carried"] * len(carried)) for each in (body, condition)]
        if len(bodies[1]["outputs"]) != 1:
            raise BuildError("A loop's condition returns one tensor.")
        return self._control("while_loop", carried, bodies, len(carried))

    def function(self, python_function: Callable[..., Any]) -> Callable[..., Any]:
        """Decorate a Python function, so that it is written once and each call of it gets shapes of its own."""
        recorder, parameters = self._recorder, list(inspect.signature(python_function).parameters)
        stem = python_function.__name__.strip("<>")
        name, functions = recorder.unique_name(None, f"@{stem}"), recorder.recipe["functions"]

        @wraps(python_function)
        def call(*arguments: Value) -> Any:
            if len(arguments) != len(parameters):
                raise BuildError(f"{stem} takes {len(parameters)} tensors, not {len(arguments)}.")
            if name not in functions:
                functions[name] = None
                try:
                    functions[name] = recorder.trace(python_function, parameters)
                finally:
                    if functions[name] is None:
                        del functions[name]
            if functions[name] is None:
                raise BuildError(f"{stem} is recursive, so it cannot be given shapes for each call. Use a loop.")
            return self._results(recorder.step("call", arguments, {"function": name}, stem), functions[name])

        return call

    @contextmanager
    def module(self, name: str) -> Iterator[None]:
        """Put the nodes built inside the block in a module, by which the explorer folds and the plots group."""
        self._recorder.scope.append(str(name))
        try:
            yield
        finally:
            self._recorder.scope.pop()

    def _reduce(self, op: str, x: Value, axis: int | Sequence[int] | None, keepdims: bool) -> Value:
        return self._recorder.value(op, [x], {"axes": [] if axis is None else _listed(axis), "keepdims": keepdims})

    def _split(self, x: Value, axis: int, way: str, amounts: Any) -> Pieces:
        settings = {"axis": axis, "way": way, "amounts": _listed(amounts)}
        return Pieces(self._recorder, self._recorder.step("split", [x], settings, "split"))

    def _control(self, op: str, operands: Sequence[Any], bodies: list[dict[str, Any]], count: int | None = None) -> Any:
        have, wanted = len(bodies[0]["outputs"]), len(bodies[1]["outputs"]) if count is None else count
        if have != wanted:
            other = "its other branch returns" if count is None else "it carries"
            raise BuildError(f"This {op} returns {have} tensors, but {other} {wanted}.")
        return self._results(self._recorder.step(op, operands, None, op, bodies), bodies[0])

    def _results(self, name: str, body: dict[str, Any]) -> Value | tuple[Value, ...]:
        count = len(body["outputs"])
        several = tuple(Value(self._recorder, f"{name}[{index}]") for index in range(count))
        return Value(self._recorder, name) if count == 1 else several


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple | range | np.ndarray)


def _listed(value: Any) -> list[Any]:
    return list(value) if _is_list(value) else [value]


def _dtype_name(dtype: Any) -> str | None:
    """The name of a dtype that is given by name, or as NumPy's or PyTorch's object."""
    return None if dtype is None else str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")
