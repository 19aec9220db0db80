"""The forms in which each tensor exists in the written model, and the nodes that lead from one to another."""

from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import external_data_helper

from layoutlab.plan.result import Result
from layoutlab.support.errors import WriteError
from layoutlab.tensor.orders import DimOrder, essential, row_major
from layoutlab.tensor.sizes import Atom, Formula, Size, is_nonnegative
from layoutlab.writers.onnx.emitter import Emitter

_ARITHMETIC = {"%": "Mod", "min": "Min", "max": "Max"}


class Form(NamedTuple):
    """An ONNX value whose axis `i` is the tensor's axis `order[i]`. A tensor of unknown rank has the empty order."""

    name: str
    order: DimOrder


class Forms:
    """A new form is made in the graph that defines its tensor, so a copy for a loop's body is made once, outside it."""

    def __init__(self, result: Result, stored: dict[str, onnx.TensorProto], folder: Path | None) -> None:
        self._result, self._graph, self._stored, self._folder = result, result.graph, stored, folder
        self._forms: dict[str, list[Form]] = {}
        self._homes: dict[str, Emitter] = {}
        self._origins = dict(result.graph.size_origins)
        self._own_names: set[str] = set()
        self.absent: list[str] = []

    def plain(self, tensor: str) -> DimOrder:
        return row_major(len(self._graph.types[tensor].shape or ()))

    def shape(self, tensor: str, order: DimOrder) -> list[Size]:
        return [(self._graph.types[tensor].shape or ())[axis] for axis in order]

    def name_for(self, tensor: str, order: DimOrder, into: Emitter) -> str:
        """A tensor's own name goes only to a value that has its axes as the original has them."""
        if order == self.plain(tensor) and tensor not in self._own_names:
            self._own_names.add(tensor)
            return tensor
        return into.name(f"{tensor}_{''.join(map(str, order))}")

    def define(self, tensor: str, form: Form, home: Emitter) -> None:
        self._forms[tensor], self._homes[tensor] = [form], home
        if form.name == tensor:
            self._own_names.add(tensor)
        for axis, size in enumerate(self._graph.types[tensor].shape or ()):
            if isinstance(size, Formula) and size.atom and size.atom.op == "symbol" and tensor in self._graph.inputs:
                self._origins.setdefault(size.text, (tensor, axis))
        if tensor in self._result.pins and tensor in self._graph.copyable:  # its users all read the pinned one
            self._forms[tensor] = [self.lying(tensor, self._result.assignment.layouts[tensor])]

    def at_hand(self, tensor: str) -> Sequence[Form]:
        return self._forms[tensor]

    def lying(self, tensor: str, order: DimOrder | None) -> Form:
        """Any form with this essential order; or with None, the one that costs nothing."""
        shape = self._graph.types[tensor].shape or ()
        if order is None or tensor not in self._graph.copyable:
            return self._forms[tensor][0]
        found = next((form for form in self._forms[tensor] if essential(form.order, shape) == order), None)
        return found or self.exactly(tensor, tuple(self._result.full_order(tensor, order)))

    def exactly(self, tensor: str, order: DimOrder) -> Form:
        forms, shape, home = self._forms[tensor], self._graph.types[tensor].shape or (), self._homes[tensor]
        if found := next((form for form in forms if form.order == order), None):
            return found
        source = next((form for form in forms if essential(form.order, shape) == essential(order, shape)), forms[0])
        if (values := self.values(tensor, is_needed=True)) is not None:
            name = home.constant(values.transpose(order), f"{tensor}_{''.join(map(str, order))}")
        else:
            name = self.reorder(tensor, source, order, self.name_for(tensor, order, home), home)
        forms.append(Form(name, order))
        return forms[-1]

    def reorder(self, tensor: str, source: Form, order: DimOrder, output: str, into: Emitter) -> str:
        """A Transpose if data must move, and else a Reshape."""
        shape = self._graph.types[tensor].shape or ()
        if essential(source.order, shape) != essential(order, shape) or 0 in shape:
            return into.add("Transpose", [source.name], output, perm=[source.order.index(axis) for axis in order])
        return self.reshape(source.name, self.shape(tensor, source.order), self.shape(tensor, order), output, into)

    def reshape(self, name: str, before: Sequence[Size], after: Sequence[Size], output: str, into: Emitter) -> str:
        open_axes = [
            a for a, size in enumerate(after) if not isinstance(size, int) and list(before[a : a + 1]) != [size]
        ]
        sizes = [size if isinstance(size, int) else -1 if axis in open_axes else 0 for axis, size in enumerate(after)]
        if 0 in after:
            return into.add("Reshape", [name, self._computed(name, before, after, into)], output, allowzero=1)
        shape = into.integers(sizes) if len(open_axes) < 2 else self._computed(name, before, after, into)
        return into.add("Reshape", [name, shape], output)

    def _computed(self, name: str, before: Sequence[Size], after: Sequence[Size], into: Emitter) -> str:
        """The shape, worked out at run time from the operand's own sizes, or from those that its symbols stand for."""

        def one(size: Size) -> str:
            if isinstance(size, int):
                return into.integers([size])
            if size in before:
                return into.picked(into.derive("Shape", [name]), [before.index(size)])
            terms = [
                reduce(combine("Mul"), [*map(atom, monomial), *[one(factor)] * (factor != 1 or not monomial)])
                for monomial, factor in size.terms.items()
            ]
            return reduce(combine("Add"), terms)

        def combine(op: str) -> Callable[[str, str], str]:
            return lambda left, right: into.derive(op, [left, right])

        def atom(part: Atom) -> str:
            if part.op == "symbol":
                tensor, axis = self._origins.get(part.text, ("", 0))
                if tensor not in self._forms:
                    raise WriteError(f"The shape after {name!r} needs the size {part.text}, which no tensor there has.")
                form = self._forms[tensor][0]
                return into.picked(into.derive("Shape", [form.name]), [form.order.index(axis)])
            operands = list(map(one, part.arguments))
            if part.op != "//":
                return reduce(combine(_ARITHMETIC[part.op]), operands)
            if not is_nonnegative(part.arguments[0]):  # Div rounds towards zero
                operands[0] = into.derive("Sub", [operands[0], into.derive("Mod", operands)])
            return into.derive("Div", operands)

        return into.derive("Concat", list(map(one, after)), axis=0)

    def values(self, tensor: str, *, is_needed: bool = False) -> NDArray[Any] | None:
        """Those of a constant that is stored in the model, if they are at hand."""
        if tensor not in self._stored:
            return None
        proto = onnx.TensorProto()
        proto.CopyFrom(self._stored[tensor])
        try:
            if external_data_helper.uses_external_data(proto):
                if self._folder is None:
                    raise FileNotFoundError
                external_data_helper.load_external_data_for_tensor(proto, str(self._folder))
            return np.asarray(onnx.numpy_helper.to_array(proto))
        except (OSError, ValueError, TypeError, RuntimeError, onnx.checker.ValidationError):
            self.absent += [tensor] * (is_needed and tensor not in self.absent)
            return None
