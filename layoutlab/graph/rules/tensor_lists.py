"""Ops on lists of tensors. A list has no layout of its own: what goes in and comes out is in the file's order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from layoutlab.graph.call import Call, InvalidNodeError, Operand, UndecidedError
from layoutlab.graph.rules.fused import with_own_labels
from layoutlab.graph.signature import CONTROL, Output, Signature, labels
from layoutlab.tensor.content import Content, make_content, small_shape
from layoutlab.tensor.lists import MOST_ITEMS, Cut, TensorList, common_element
from layoutlab.tensor.orders import Shape
from layoutlab.tensor.sizes import Size, ceil_divide, substitute, symbols, total
from layoutlab.tensor.types import UNNAMED, TensorType


def _held(call: Call) -> TensorList:
    type_ = call.type(0)
    if type_.shape is not None:
        raise InvalidNodeError(f"{call.names[0]!r} is a tensor, where a sequence is needed")
    return type_.foreign if isinstance(type_.foreign, TensorList) else TensorList(TensorType())


def _giving_list(call: Call, held: TensorList) -> Signature:
    return Signature("library", with_own_labels(call, []), [Output(None, exactly=TensorType(foreign=held))])


def _giving_tensor(call: Call, type_: TensorType) -> Signature:
    if type_.shape is None:
        return Signature("library", [], [Output(None, exactly=type_)])
    shape = tuple(call.context.bind(size) for size in type_.shape)  # an input's list has the file's own symbols
    return Signature("library", [], [Output(labels(len(shape)), exactly=replace(type_, shape=shape))])


def _position(call: Call, operand: int, count: Size | None, spare: int = 0) -> Size | None:
    """An item's position from the front; None if unknown. `spare` is 1 where the place after the last counts too."""
    position = call.size(Operand(operand))
    if not isinstance(position, int):
        return None
    if count is not None:
        needed = -position if position < 0 else position + 1 - spare
        if call.at_least(count, needed, f"the length of {call.names[0]!r}") is None:
            raise InvalidNodeError(call.conflicts.pop())
    return position if position >= 0 else None if count is None else count + position


def _with_size(shape: Shape, axis: int, size: Size | None) -> Shape:
    return (*shape[:axis], UNNAMED if size is None else size, *shape[axis + 1 :])


def empty(call: Call) -> Signature:
    return _giving_list(call, TensorList.of([]))


def construct(call: Call) -> Signature:
    return _giving_list(call, TensorList.of(call.types))


def insert(call: Call) -> Signature:
    """The rule of adding an item to a list. Operands: the list, the new item, and its position, by default the end."""
    held, new = _held(call), call.type(1)
    position = _position(call, 2, held.count, spare=1) if call.has(2) else held.count
    if held.items is not None and isinstance(position, int):
        return _giving_list(call, TensorList.of([*held.items[:position], new, *held.items[position:]]))
    longer = held.longer_by(1, new.shape or None)
    return _giving_list(call, replace(longer, element=common_element(held.element, new)))


def erase(call: Call) -> Signature:
    """The rule of dropping an item from a list.

    Operands: the list, and the position of the item to drop, by default the last.
    """
    held = _held(call)
    if held.count == 0:
        raise InvalidNodeError(f"{call.names[0]!r} is empty")
    position = _position(call, 1, held.count) if call.has(1) else None if held.count is None else held.count - 1
    if held.items is not None and isinstance(position, int):
        return _giving_list(call, TensorList.of([*held.items[:position], *held.items[position + 1 :]]))
    return _giving_list(call, held.longer_by(-1))


def length(call: Call) -> Signature:
    count = _held(call).count
    return Signature("fill", [], [Output((), "int64", content=None if count is None else make_content(count))])


def item(call: Call) -> Signature:
    """The rule of taking an item from a list. Operands: the list and a position."""
    held = _held(call)
    position, type_ = _position(call, 1, held.count), held.element or TensorType()
    if held.items is not None and isinstance(position, int):
        type_ = held.items[position]
    elif held.cut is not None and held.cut.step is not None and position is not None and type_.shape is not None:
        axis, whole, step = held.cut.axis, held.cut.whole, held.cut.step
        type_ = replace(type_, shape=_with_size(type_.shape, axis, call.known.minimum(step, whole - position * step)))
    return _giving_tensor(call, type_)


@dataclass(frozen=True)
class SplitToList:
    """The rule of a split into a list.

    Operand 1 has each piece's length, or one for all. Without it they are 1 long, and may drop the axis.

    If `is_seen_through`, all that read the list take their pieces from the operand, and so decide its order.
    """

    axis: int
    keeps_axis: bool
    is_seen_through: bool = False

    def __call__(self, call: Call) -> Signature:
        held = TensorList(TensorType(None, call.dtype())) if call.type(0).shape is None else self._pieces(call)
        signature = _giving_list(call, held)
        return replace(signature, operands=[]) if self.is_seen_through else signature

    def _pieces(self, call: Call) -> TensorList:
        shape, dtype = call.shape(0), call.dtype()
        axis = call.axis(self.axis, len(shape))
        if not call.has(1) and not self.keeps_axis:
            return TensorList(TensorType((*shape[:axis], *shape[axis + 1 :]), dtype), shape[axis])
        whole = shape[axis]

        def piece(size: Size | None) -> TensorType:
            return TensorType(_with_size(shape, axis, size), dtype)

        if call.has(1) and call.type(1).shape != ():
            try:
                lengths = call.sizes(Operand(1))
            except UndecidedError:
                return TensorList(piece(None), cut=Cut(axis, whole, None))
            if None not in lengths:
                call.same(total(size or 0 for size in lengths), whole, "the pieces' sum and the split axis")
            lengths = [None if size is None else call.at_least(size, 0, "a piece") for size in lengths]
            return replace(TensorList.of([piece(size) for size in lengths]), cut=Cut(axis, whole, None))
        step = call.size(Operand(1)) if call.has(1) else 1
        if step is None or call.at_least(step, 1, "the size of a piece") is None:
            return TensorList(piece(None), cut=Cut(axis, whole, None))
        count, cut = ceil_divide(whole, step), Cut(axis, whole, step)
        if isinstance(count, int) and 0 < count <= MOST_ITEMS:
            return replace(TensorList.of([*[piece(step)] * (count - 1), piece(whole - (count - 1) * step)]), cut=cut)
        return TensorList(piece(step if count * step == whole else None), count, cut=cut)


@dataclass(frozen=True)
class PieceOfSplit:
    """An item of a list that a split made. Operand 2 is the tensor that was split, whose order it keeps."""

    axis: int
    keeps_axis: bool

    def __call__(self, call: Call) -> Signature:
        signature = item(call)
        if call.type(2).shape is None or signature.results[0].labels is None:
            return signature
        axes = labels(call.rank(2))
        along = axes[call.axis(self.axis, len(axes))]
        kept = axes if self.keeps_axis or call.has(3) else tuple(label for label in axes if label != along)
        return Signature("slice", [None, None, axes], [replace(signature.results[0], labels=kept)], {"along": (along,)})


@dataclass(frozen=True)
class JoinList:
    """Concatenate the items, or stack them along a `new_axis`."""

    axis: int
    new_axis: bool

    def __call__(self, call: Call) -> Signature:
        held = _held(call)
        element = held.element or TensorType()
        shapes = list(dict.fromkeys(each.shape for each in (*(held.items or ()), element) if each.shape is not None))
        if not shapes:
            return _giving_tensor(call, element)
        if len({len(shape) for shape in shapes}) > 1:
            raise InvalidNodeError(f"the items of {call.names[0]!r} differ in rank")
        axis = call.axis(self.axis, len(shapes[0]) + self.new_axis)
        if self.new_axis:
            shapes = [(*shape[:axis], 1, *shape[axis:]) for shape in shapes]
        shape = tuple(
            self._length(held, axis, sizes[-1]) if index == axis else _agreed(call, index, sizes)
            for index, sizes in enumerate(zip(*shapes, strict=True))
        )
        return _giving_tensor(call, TensorType(shape, element.dtype, self._values(held, axis, shape)))

    def _length(self, held: TensorList, axis: int, each: Size) -> Size:
        """The size of the joined axis. `each` is what all items have there, or UNNAMED."""
        sizes: list[Size | None] = [held.count]
        if not self.new_axis:
            is_ranked = held.element is not None and held.element.shape is not None
            sizes = [
                held.cut.whole if held.cut is not None and held.cut.axis == axis else None,
                held.totals[axis] if held.totals else None,
                held.count * each if held.count is not None and is_ranked else None,
            ]
        return next((size for size in sizes if size is not None and _is_known(size)), UNNAMED)

    def _values(self, held: TensorList, axis: int, shape: Shape) -> Content | None:
        parts = [each.content for each in held.items or () if each.content is not None]
        if not parts or len(parts) != held.count or small_shape(shape) is None:
            return None
        try:
            return np.stack(parts, axis) if self.new_axis else np.concatenate(parts, axis)
        except ValueError:  # the sizes conflict, which is reported
            return None


def _is_known(size: Size) -> bool:
    return not symbols(size) & UNNAMED.symbols


def _agreed(call: Call, axis: int, sizes: Sequence[Size]) -> Size:
    """The size that all items must have on an axis along which they are not joined."""
    known = [call.context.bind(size) for size in sizes if _is_known(size)]
    return reduce(partial(call.same, what=f"the items' sizes on axis {axis}"), known) if known else UNNAMED


def map_over(call: Call) -> Signature:
    """The rule of a map over lists.

    Region 0 runs on each item of operand 0, with the same item of each other list and the whole of each tensor.
    """
    count = _held(call).count
    handed = [
        type_.foreign.element or TensorType() if isinstance(type_.foreign, TensorList) else type_
        for type_ in call.types
    ]
    named = [_with_names(call, index, type_) for index, type_ in enumerate(handed)]
    returned = call.context.infer_region(0, named, always_runs=False)
    call.context.count_runs(0, count)
    steady = {*call.known.input_symbols, *(name for type_ in handed for name in type_.symbols)}
    results = []
    for type_ in returned:
        shape = type_.shape and tuple(size if symbols(size) <= steady else UNNAMED for size in type_.shape)
        common = TensorList(TensorType(shape, type_.dtype), count)
        held = common if shape == type_.shape else _mapped(call, named[0], type_, common, steady)
        results.append(Output(None, exactly=TensorType(foreign=held)))
    if len(results) != len(call.result_names):
        raise InvalidNodeError(f"it has {len(call.result_names)} results, but its subgraph gives {len(results)}")

    def own(types: list[TensorType], prefix: str) -> list[tuple[str, ...] | None]:
        return [None if t.shape is None else labels(len(t.shape), f"{prefix}{i}_") for i, t in enumerate(types)]

    reads, parameters = own(call.types, "in") + own(returned, "out"), own(handed, "item")
    in_file_order = tuple(label for axes in reads + parameters for label in axes or ())
    results += [Output(axes, exactly=TensorType()) for axes in parameters]
    return Signature(CONTROL, reads, results, {"outermost": in_file_order})


def _with_names(call: Call, index: int, type_: TensorType) -> TensorType:
    """A parameter of the mapped region, with a symbol for each size in which the items differ."""
    name = "".join(call.context.region_parameters(0)[index : index + 1])
    sizes = enumerate(type_.shape or ())
    shape = tuple(call.context.new_size(name, axis) if size == UNNAMED else size for axis, size in sizes)
    return replace(type_, shape=type_.shape and shape, constant=False)


def _mapped(call: Call, item: TensorType, returned: TensorType, common: TensorList, steady: set[str]) -> TensorList:
    """The list of what the region returns for each item of operand 0, where that follows from the item's own sizes."""
    held, own, shape = _held(call), item.shape or (), returned.shape or ()
    if shape == own:
        return replace(common, items=held.items and _like(held.items, returned), cut=held.cut, totals=held.totals)
    if not held.items or not all(each.shape is not None and len(each.shape) == len(own) for each in held.items):
        return common
    items = []
    for each in held.items:
        pairs = zip(own, each.shape or (), strict=True)
        values = {str(name): size for name, size in pairs if not symbols(name) <= steady}
        try:
            sizes = [substitute(size, values) if symbols(size) <= {*steady, *values} else UNNAMED for size in shape]
        except ZeroDivisionError:
            return common
        items.append(TensorType(tuple(size if _is_known(size) else UNNAMED for size in sizes), returned.dtype))
    return TensorList.of(items)


def _like(items: Sequence[TensorType], returned: TensorType) -> tuple[TensorType, ...]:
    return tuple(TensorType(each.shape, returned.dtype) for each in items)
