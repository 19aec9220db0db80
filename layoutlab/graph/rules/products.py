"""Matrix products, from a plain one to einsum."""

import re
from collections import Counter
from dataclasses import dataclass

from layoutlab.graph.call import FIRST, Call, DType, InvalidNodeError
from layoutlab.graph.signature import Labels, Output, Signature, labels, trailing


@dataclass(frozen=True)
class MatMul:
    """NumPy's `matmul` of operands `left` and `right`, perhaps plus a broadcast `bias`."""

    left: int = 0
    right: int = 1
    dtype: DType = FIRST
    transpose_right: bool = False
    bias: int | None = None

    def __call__(self, call: Call) -> Signature:
        left_rank, right_rank = call.rank(self.left, least=1), call.rank(self.right, least=1)
        batch = labels(max(left_rank, right_rank, 2) - 2, "b")
        rows = ("m",) if left_rank > 1 else ()
        columns = ("n",) if right_rank > 1 else ()
        operands: list[Labels | None] = [None] * len(call.names)
        operands[self.left] = (*trailing(batch, max(left_rank - 2, 0)), *rows, "k")
        matrix = (*columns, "k") if self.transpose_right else ("k", *columns)
        operands[self.right] = (*trailing(batch, max(right_rank - 2, 0)), *matrix)
        result = batch + rows + columns
        if self.bias is not None and call.has(self.bias):
            operands[self.bias] = trailing(result, min(call.rank(self.bias), len(result)))
        # Against a plain matrix, the rows are one more batch axis, and the new features take the old ones' name.
        is_dense_layer = right_rank <= 2
        roles = {"rows": () if is_dense_layer else rows, "contracted": ("k",), "columns": columns, "last": result[-1:]}
        namesakes = (("n", "k"),) if is_dense_layer else ()
        output = Output(result, call.dtype(self.dtype))
        return Signature(
            "matmul", operands, [output], roles, broadcast=batch if self.bias is None else result, namesakes=namesakes
        )


@dataclass(frozen=True)
class PackedLinear:
    """A product with a weight that is stored packed, so that its sizes come from attributes."""

    features: int
    new_features: int

    def __call__(self, call: Call) -> Signature:
        batch = labels(call.rank(0, least=1) - 1, "b")
        call.same(call.shape(0)[-1], self.features, "its input's features and its weight's")
        output = Output((*batch, "n"), call.dtype(), {"n": self.new_features})
        roles = {"contracted": ("k",), "columns": ("n",), "last": ("n",)}
        return Signature("matmul", [(*batch, "k")], [output], roles, namesakes=(("n", "k"),))


@dataclass(frozen=True)
class Gemm:
    """A product with a matrix, plus a broadcast bias. Either side may be read with its last two axes swapped."""

    transpose_left: bool = False
    transpose_right: bool = False
    right: int = 1
    bias: int = 2
    dtype: DType = FIRST
    left: int = 0

    def __call__(self, call: Call) -> Signature:
        rank = 2 if call.type(self.left).shape is None else call.rank(self.left, least=1)
        rows = labels(rank - 1, "m")
        operands: list[Labels | None] = [None] * max(len(call.names), self.right + 1)
        operands[self.left] = (*rows[:-1], "k", *rows[-1:]) if self.transpose_left else (*rows, "k")
        operands[self.right] = ("n", "k") if self.transpose_right else ("k", "n")
        call.shape(self.right, 2)
        result = (*rows, "n")
        if call.has(self.bias):
            operands[self.bias] = trailing(result, min(call.rank(self.bias), rank))
        roles = {"rows": rows[-1:], "contracted": ("k",), "columns": ("n",), "last": ("n",)}
        output = Output(result, call.dtype(self.dtype))
        family = "matmul.gemm" if rank <= 2 else "matmul.gemm_batched"
        return Signature(family, operands, [output], roles, broadcast=result, namesakes=(("n", "k"),))


@dataclass(frozen=True)
class Einsum:
    """The rule of a product whose axes an equation pairs."""

    equation: str

    def __call__(self, call: Call) -> Signature:
        equation = "".join(self.equation.split())
        term = r"[A-Za-z]*(?:\.\.\.[A-Za-z]*)?"
        left, arrow, right = equation.partition("->")
        terms = left.split(",")
        if len(terms) != len(call.names) or not all(re.fullmatch(term, text) for text in (*terms, right)):
            raise InvalidNodeError(f"{self.equation!r} is no equation for {len(call.names)} operands")
        spans = [call.rank(i, len(text) - 3) - len(text) + 3 if "..." in text else 0 for i, text in enumerate(terms)]
        ellipsis = labels(max(spans), "e")
        operands = [_term(text, trailing(ellipsis, span)) for text, span in zip(terms, spans, strict=True)]
        counts = Counter(label for axes in operands for label in axes)
        if not arrow:
            right = "..." + "".join(sorted(label for label, count in counts.items() if count == len(label) == 1))
        result = _term(right, ellipsis)
        if len(set(result)) < len(result) or not set(result) <= set(counts):
            raise InvalidNodeError(f"the result of {self.equation!r} repeats a letter or has a new one")
        output = Output(result, call.dtype())
        operands = [_without_diagonals(call, index, axes) for index, axes in enumerate(operands)]
        contracted = tuple(label for axes in operands for label in axes if label not in result)
        contracted = tuple(dict.fromkeys(contracted))
        if len(operands) == 1:
            return Signature("reduction" if contracted else "transpose", operands, [output], {"along": contracted})
        family = "matmul.einsum" if contracted else "elementwise"
        return Signature(family, operands, [output], {"contracted": contracted, "last": result[-1:]}, broadcast=counts)


def _term(text: str, ellipsis: Labels) -> Labels:
    before, dots, after = text.partition("...")
    return (*before, *(ellipsis if dots else ()), *after)


def _without_diagonals(call: Call, index: int, axes: Labels) -> Labels:
    """Give each axis of an einsum's operand a label of its own.

    A repeated letter takes a diagonal: its axes are equally long, but lie in memory each on its own.
    """
    shape = call.shape(index, len(axes))
    for axis, label in enumerate(axes):
        call.same(shape[axes.index(label)], shape[axis], f"the axes of {call.names[index]!r} called {label}")
    return tuple(label if axes.index(label) == axis else f"{label}_{index}_{axis}" for axis, label in enumerate(axes))
