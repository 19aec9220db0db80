"""What a run starts from: the caller's arrays, checked against the inputs' types, and random ones for the rest."""

import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from layoutlab.graph.typed import TypedGraph
from layoutlab.support.errors import RunError, suggestion
from layoutlab.tensor.arrays import as_numpy, fields_of
from layoutlab.tensor.dlpack import TensorFields
from layoutlab.tensor.dtypes import is_integer
from layoutlab.tensor.sizes import Formula, evaluate
from layoutlab.tensor.types import TensorType


def random_values(name: str, shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    """Random values seeded by the name alone, so that two plans of one graph get the same."""
    random = np.random.default_rng(zlib.crc32(name.encode(errors="replace")))
    is_whole = is_integer(dtype) or dtype == "bool"
    try:
        return np.asarray(
            random.integers(0, 2 if dtype == "bool" else 4, shape) if is_whole else random.normal(size=shape)
        ).astype(dtype)
    except TypeError:
        raise RunError(f"NumPy cannot hold {name!r}, whose dtype is {dtype}.") from None


class RunInputs:
    """The inputs of one run.

    `arrays` has None for one whose elements NumPy cannot hold. `sizes` has the symbols that the arrays bind.
    """

    def __init__(self, graph: TypedGraph, given: Mapping[str, Any]) -> None:
        self.arrays: dict[str, NDArray[Any] | None] = {}
        self.fields: dict[str, TensorFields] = {}
        self.sizes = dict(graph.given.dims)
        for name, feed in given.items():
            if name not in graph.inputs:
                raise RunError(f"There is no input called {name!r}.{suggestion(str(name), graph.inputs)}")
            is_plain = isinstance(feed, int | float | list | tuple)
            self._add(name, np.array(feed, graph.types[name].dtype) if is_plain else feed, graph)
        self.sizes = dict(graph.sizes) | self.sizes
        for name in graph.inputs:
            if name not in given:
                self._add(name, self._random_input(name, graph.types[name]), graph)
            self._check(name, graph.types[name])

    def _add(self, name: str, feed: Any, graph: TypedGraph) -> None:
        array, fields, type_ = as_numpy(feed), fields_of(feed), graph.types[name]
        self.arrays[name], self.fields[name] = array, fields
        pairs = list(zip(type_.shape or (), fields.shape, strict=False))
        if type_.content is not None and array is not None and array.shape == () and is_integer(array.dtype.name):
            pairs.append((type_.content.item(), array.item()))
        for size, value in pairs:
            if isinstance(size, Formula) and size.atom and size.atom.op == "symbol":
                if value < size.bounds[0]:
                    raise RunError(f"{name!r} makes {size} {value}, but the plan holds from {size.bounds[0]:.0f} up.")
                self.sizes.setdefault(size.text, value)

    def _random_input(self, name: str, type_: TensorType) -> NDArray[Any]:
        if type_.content is not None:
            return np.array(evaluate(type_.content.item(), self.sizes), type_.dtype)
        shape = type_.shape_at(self.sizes)
        if shape is None or type_.dtype is None:
            raise RunError(f"{name!r} must be fed, because its type {type_} does not say enough for random values.")
        return random_values(name, shape, type_.dtype)

    def _check(self, name: str, type_: TensorType) -> None:
        fields, array, shape = self.fields[name], self.arrays[name], type_.shape_at(self.sizes)
        if type_.dtype not in (None, str(fields.dtype)) or (type_.shape is not None and shape != fields.shape):
            wanted = str(type_) if shape in (None, type_.shape) else f"{type_}, here {list(shape or ())}"
            raise RunError(f"{name!r} must be {wanted}, but was fed {fields.dtype}{list(fields.shape)}.")
        if type_.content is not None and array is not None and evaluate(type_.content.item(), self.sizes) != array:
            raise RunError(
                f"{name!r} was fed {array}, but is {evaluate(type_.content.item(), self.sizes)} in this graph."
            )
