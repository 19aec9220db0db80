"""The permutations in which each tensor exists in an ONNX model, and the nodes that lead from one to another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import external_data_helper

from layoutlab.plan.result import Result
from layoutlab.support.errors import WriteError
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.sizes import Atom, Formula, Size, is_nonnegative
from layoutlab.writers.onnx.emitter import Emitter
from layoutlab.writers.onnx.external import find_data
from layoutlab.writers.permuted import PermutedValue, PermutedValues
from layoutlab.writers.views import Reshaping, moves_data

_ARITHMETIC = {"%": "Mod", "min": "Min", "max": "Max"}
_FIRST_WITH_ALLOWZERO = 14


class OnnxValues(PermutedValues):
    """The ONNX values that hold each tensor.

    A new one is made in the graph that defines its tensor, so a copy for a loop's body is made once, outside it.
    `absent` has the constants whose values were needed in vain, and `never_empty` the values that must hold something.
    """

    def __init__(self, result: Result, stored: dict[str, onnx.TensorProto], model: Path | None) -> None:
        super().__init__(result)
        self._stored, self._model = stored, model
        self._homes: dict[str, Emitter] = {}
        self._origins = dict(result.graph.size_origins)
        self._own_names: set[str] = set()
        self._confines: list[tuple[Emitter, list[tuple[str, PermutedValue]]]] = []
        self.absent: list[str] = []
        self.never_empty: list[str] = []

    @contextmanager
    def confined_to(self, graph: Emitter) -> Iterator[None]:
        """Make new permutations inside this subgraph, which the plan takes never to run."""
        self._confines.append((graph, []))
        yield
        for tensor, permuted in self._confines.pop()[1]:
            self._permutations[tensor].remove(permuted)

    def home(self, tensor: str) -> Emitter:
        """The graph in which to add nodes that read this tensor."""
        if self._confines and not self._homes[tensor].is_within(self._confines[-1][0]):
            return self._confines[-1][0]
        return self._homes[tensor]

    def name_for(self, tensor: str, order: DimOrder, into: Emitter) -> str:
        """A name for the tensor in this order. Its own goes only to a value with the original's order."""
        if order == self.plain(tensor) and tensor not in self._own_names:
            self._own_names.add(tensor)
            return tensor
        return into.name(f"{tensor}_{''.join(map(str, order))}")

    def define(self, tensor: str, permuted: PermutedValue, home: Emitter) -> None:
        self._homes[tensor] = home
        if permuted.name == tensor:
            self._own_names.add(tensor)
        for axis, size in enumerate(self._graph.types[tensor].shape or ()):
            if isinstance(size, Formula) and size.atom and size.atom.op == "symbol" and tensor in self._graph.inputs:
                self._origins.setdefault(size.text, (tensor, axis))
        self.hold(tensor, permuted)

    def _made(self, tensor: str, source: PermutedValue, order: DimOrder) -> PermutedValue:
        home = self.home(tensor)
        is_confined, suffixed = home is not self._homes[tensor], f"{tensor}_{''.join(map(str, order))}"
        if (values := self.values(tensor, is_needed=True)) is not None:
            name = home.constant(values.transpose(order), suffixed)
        else:
            output = home.name(suffixed) if is_confined else self.name_for(tensor, order, home)
            name = self.reorder(tensor, source, order, output, home)
        if is_confined:
            self._confines[-1][1].append((tensor, PermutedValue(name, order)))
        return PermutedValue(name, order)

    def reorder(self, tensor: str, source: PermutedValue, order: DimOrder, output: str, into: Emitter) -> str:
        before, after = self.shape(tensor, source.order), self.shape(tensor, order)
        return self.step(source.name, Reshaping(before, after, tuple(map(source.order.index, order))), output, into)

    def step(self, name: str, step: Reshaping, output: str, into: Emitter) -> str:
        """Add one step's node. A transpose becomes a Reshape if no data moves and its sizes can be written down."""
        before, after, perm = step
        if perm is not None and (moves_data(before, perm) or _constant_target(before, after) is None):
            return into.add("Transpose", [name], output, perm=list(perm))
        return self.reshape(name, before, after, output, into)

    def reshape(self, name: str, before: Sequence[Size], after: Sequence[Size], output: str, into: Emitter) -> str:
        """Add a Reshape that is right for an empty tensor too, as far as the opset allows."""
        if (sizes := _constant_target(before, after)) is not None:
            return into.add("Reshape", [name, into.integers(sizes)], output)
        if into.opset >= _FIRST_WITH_ALLOWZERO:
            return into.add("Reshape", [name, self._computed(name, before, after, into)], output, allowzero=1)
        if [size for size in before if size != 1] == [size for size in after if size != 1]:
            return self._with_other_ones(name, before, after, output, into)
        self.never_empty.append(output)
        sizes = _loose_target(before, after)
        shape = into.integers(sizes) if sizes.count(-1) < 2 else self._computed(name, before, after, into)
        return into.add("Reshape", [name, shape], output)

    def _with_other_ones(
        self, name: str, before: Sequence[Size], after: Sequence[Size], output: str, into: Emitter
    ) -> str:
        old, new = ([axis for axis, size in enumerate(shape) if size == 1] for shape in (before, after))
        if old:
            name = into.on_axes("Squeeze", name, old, None if new else output)
        if new:
            return into.on_axes("Unsqueeze", name, new, output)
        return name if old else into.add("Identity", [name], output)

    def _computed(self, name: str, before: Sequence[Size], after: Sequence[Size], into: Emitter) -> str:
        """The shape, worked out at run time from the operand's own sizes, or from those that its symbols stand for."""

        def one(size: Size) -> str:
            if isinstance(size, int):
                return into.integers([size])
            if size in before:
                return into.picked(into.derive("Shape", [name]), [before.index(size)])
            terms = []
            for monomial, factor in size.terms.items():
                factors = list(map(atom, monomial))
                if factor != 1 or not monomial:
                    factors.append(one(factor))
                terms.append(reduce(combine("Mul"), factors))
            return reduce(combine("Add"), terms)

        def combine(op: str) -> Callable[[str, str], str]:
            return lambda left, right: into.derive(op, [left, right])

        def atom(part: Atom) -> str:
            if part.op == "symbol":
                tensor, axis = self._origins.get(part.text, ("", 0))
                if tensor not in self._permutations:
                    raise WriteError(f"The shape after {name!r} needs the size {part.text}, which no tensor there has.")
                permuted = self._permutations[tensor][0]
                return into.picked(into.derive("Shape", [permuted.name]), [permuted.order.index(axis)])
            operands = list(map(one, part.arguments))
            if part.op != "//":
                return reduce(combine(_ARITHMETIC[part.op]), operands)
            if not is_nonnegative(part.arguments[0]):  # Div rounds towards zero
                operands[0] = into.derive("Sub", [operands[0], into.derive("Mod", operands)])
            return into.derive("Div", operands)

        return into.derive("Concat", list(map(one, after)), axis=0)

    def values(self, tensor: str, *, is_needed: bool = False) -> NDArray[Any] | None:
        """The elements of a constant that is stored in the model; None if they are not available."""
        if tensor not in self._stored:
            return None
        proto = onnx.TensorProto()
        proto.CopyFrom(self._stored[tensor])
        try:
            if external_data_helper.uses_external_data(proto):
                location = next(entry for entry in proto.external_data if entry.key == "location")
                if (data := find_data(self._model, location.value)) is None:
                    raise FileNotFoundError
                location.value = data.name
                external_data_helper.load_external_data_for_tensor(proto, str(data.parent))
            return np.asarray(onnx.numpy_helper.to_array(proto))
        except (OSError, StopIteration, ValueError, TypeError, RuntimeError, onnx.checker.ValidationError):
            if is_needed and tensor not in self.absent:
                self.absent.append(tensor)
            return None


def _loose_target(before: Sequence[Size], after: Sequence[Size]) -> list[int]:
    """A Reshape's target, with 0 for a dynamic size where the operand has the same there, and -1 elsewhere."""
    return [
        size if isinstance(size, int) else 0 if list(before[axis : axis + 1]) == [size] else -1
        for axis, size in enumerate(after)
    ]


def _constant_target(before: Sequence[Size], after: Sequence[Size]) -> list[int] | None:
    """A Reshape's target as a constant; None if -1 would stand beside a copied size, which may be 0."""
    sizes = _loose_target(before, after)
    if 0 in after or sizes.count(-1) > 1 or (-1 in sizes and 0 in sizes):
        return None
    return sizes
