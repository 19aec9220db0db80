"""Ops that read or write a tensor at indices given by another."""

from dataclasses import dataclass

from layoutlab.graph.call import Call, InvalidNodeError, Operand, UndecidedError
from layoutlab.graph.signature import Labels, Output, Signature, labels, trailing
from layoutlab.tensor.content import Content, is_numeric, make_content, small_shape


@dataclass(frozen=True)
class Gather:
    """The rule of a gather, in which the indices' axes take the place of the data's `axis`."""

    axis: int

    def __call__(self, call: Call) -> Signature:
        data, indices = labels(call.rank(0, least=1)), labels(call.rank(1), "i")
        axis = call.axis(self.axis, len(data))
        output = Output(data[:axis] + indices + data[axis + 1 :], call.dtype(), content=_gathered(call, axis))
        return Signature("gather", [data, indices], [output], {"indexed": (data[axis], *indices)})


def _gathered(call: Call, axis: int) -> Content | None:
    data, indices, size = call.content(0), call.content(1), call.shape(0)[axis]
    if indices is None or not is_numeric(indices) or not isinstance(size, int):
        return None
    if outside := [index for index in indices.flat if not -size <= index < size]:
        call.conflicts.append(f"index {outside[0]} is outside axis {axis} of {call.names[0]!r}, which has size {size}")
        return None
    if data is None:
        return None
    taken = make_content(data.take(indices.astype(int), axis))
    return None if small_shape(taken.shape) is None else taken


@dataclass(frozen=True)
class GatherElements:
    """The rule of a gather with one index along `axis` for each element of the result."""

    axis: int

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0, least=1))
        sizes = dict(zip(axes, call.shape(1, len(axes)), strict=True))
        roles = {"along": (axes[call.axis(self.axis, len(axes))],)}
        return Signature("gather.elements", [axes, axes], [Output(axes, call.dtype(), sizes)], roles, unrelated=axes)


@dataclass(frozen=True)
class ScatterElements:
    """The rule of an op that writes single elements at indices along one axis."""

    axis: int

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0, least=1))
        roles = {"along": (axes[call.axis(self.axis, len(axes))],)}
        return Signature("scatter.elements", [axes] * 3, [Output(axes, call.dtype())], roles, unrelated=axes)


@dataclass(frozen=True)
class GatherND:
    """The rule of a gather by coordinates.

    The indices' last axis holds coordinates into the data's axes after the first `batch_axes`.
    """

    batch_axes: int = 0

    def __call__(self, call: Call) -> Signature:
        data, indices, picked = _coordinates(call, self.batch_axes)
        return Signature("gather.nd", [data, indices], [Output(picked, call.dtype())], broadcast=data)


def scatter_nd(call: Call) -> Signature:
    data, indices, picked = _coordinates(call, 0)
    return Signature("scatter.nd", [data, indices, picked], [Output(data, call.dtype())])


def _coordinates(call: Call, batch_axes: int) -> tuple[Labels, Labels, Labels]:
    """The labels of the data, of the indices, and of what they pick."""
    data = labels(call.rank(0, least=1))
    lookups = labels(call.rank(1, least=batch_axes + 1) - batch_axes - 1, "i")
    depth = call.shape(1)[-1]
    if not isinstance(depth, int):
        raise UndecidedError
    if batch_axes < 0 or batch_axes + depth > len(data):
        raise InvalidNodeError(f"its indices have {depth} coordinates, too many for {call.names[0]!r}")
    batch = data[:batch_axes]
    return data, (*batch, *lookups, "coordinate"), (*batch, *lookups, *data[batch_axes + depth :])


@dataclass(frozen=True)
class OneHot:
    """The rule of an op that turns each index into a new axis."""

    axis: int

    def __call__(self, call: Call) -> Signature:
        indices = labels(call.rank(0))
        axis, depth = call.axis(self.axis, len(indices) + 1), call.size(Operand(1))
        depth = None if depth is None else call.at_least(depth, 0, "its depth")
        output = Output((*indices[:axis], "hot", *indices[axis:]), call.dtype(Operand(2)), {"hot": depth})
        return Signature("expand", [indices], [output])


def nonzero(call: Call) -> Signature:
    """The coordinates of the non-zero elements, a row for each axis. Their number depends on the data."""
    axes, content = labels(call.rank(0)), call.content(0)
    found = None
    if content is not None and content.ndim and is_numeric(content):
        found = make_content([coordinates.tolist() for coordinates in content.astype(bool).nonzero()])
    sizes = {"axis": len(axes) or None, "found": None if found is None else found.shape[1]}
    found = found if found is not None and small_shape(found.shape) is not None else None
    return Signature("gather.nd", [axes], [Output(("axis", "found"), "int64", sizes, found)])


def non_max_suppression(call: Call) -> Signature:
    """The batch, class and number of each box that is kept."""
    output = Output(("kept", "triple"), "int64", {"kept": None, "triple": 3})
    return Signature("gather.nd", [("n", "box", "corner"), ("n", "class", "box")], [output])


@dataclass(frozen=True)
class Index:
    """NumPy's indexing by integer tensors. `operands` has, for each leading axis, its index's number or None."""

    operands: tuple[int | None, ...]

    def __call__(self, call: Call) -> Signature:
        data = labels(call.rank(0, least=len(self.operands)))
        indexed = {axis: operand for axis, operand in enumerate(self.operands) if operand is not None}
        if not indexed or any(call.type(operand).dtype in ("bool", "uint8") for operand in indexed.values()):
            raise UndecidedError
        picks = labels(max(call.rank(operand) for operand in indexed.values()), "i")
        kept = [label for axis, label in enumerate(data) if axis not in indexed]
        place = min(indexed) if max(indexed) - min(indexed) < len(indexed) else 0
        operands = [data, *(trailing(picks, call.rank(index)) for index in call.present[1:])]
        result = Output((*kept[:place], *picks, *kept[place:]), call.dtype())
        return Signature("gather.nd", operands, [result], broadcast=picks)


def overwritten(call: Call) -> Signature:
    """The first operand with some elements replaced. The others are read as the file has them."""
    operands = [labels(call.rank(index), f"t{index}_") for index in call.present]
    return Signature("scatter.nd", operands, [Output(operands[0], call.dtype())])
