"""Transposes and reshapes: the same elements under other axes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from layoutlab.graph.call import Call, InvalidNodeError, Parameter, UndecidedError
from layoutlab.graph.conditions import Condition
from layoutlab.graph.signature import OPAQUE, Labels, Output, Signature, labels
from layoutlab.tensor.content import small_shape
from layoutlab.tensor.orders import Shape
from layoutlab.tensor.reshaping import reshape_groups
from layoutlab.tensor.sizes import Size, divide_exactly, product
from layoutlab.tensor.types import UNNAMED, TensorType


@dataclass(frozen=True)
class Transpose:
    """The rule of a transpose. Result axis `i` is operand axis `permutation[i]`. Without one, the axes are reversed."""

    permutation: tuple[int, ...] | None = None

    def __call__(self, call: Call) -> Signature:
        rank = call.rank(0) if self.permutation is None else len(call.shape(0, len(self.permutation)))
        permutation = tuple(reversed(range(rank))) if self.permutation is None else call.axes(self.permutation, rank)
        if len(set(permutation)) != rank:
            raise InvalidNodeError(f"{list(permutation)} is no permutation")
        axes, content = labels(rank), call.content(0)
        content = None if content is None else content.transpose(permutation)
        output = Output(tuple(axes[axis] for axis in permutation), call.dtype(), content=content)
        return Signature("transpose", [axes], [output])


def identity(call: Call) -> Signature:
    """The operand itself, which need not be a tensor."""
    type_ = call.type(0)
    axes = None if type_.shape is None else labels(len(type_.shape))
    return Signature("elementwise", [axes], [Output(axes, exactly=type_)])


@dataclass(frozen=True)
class Reshape:
    """The rule of a reshape.

    A size of -1 takes up the rest. A size of 0 keeps the operand's, unless `zero_is_empty`.
    """

    shape: Parameter
    zero_is_empty: bool = False

    def __call__(self, call: Call) -> Signature:
        before, wanted = call.type(0).shape, call.sizes(self.shape)
        if wanted.count(-1) > 1 or any(isinstance(size, int) and size < -1 for size in wanted):
            raise InvalidNodeError(f"{wanted} is no shape to reshape to")
        for axis, size in enumerate(wanted):
            if size == 0 and not self.zero_is_empty:
                if before is not None and axis >= len(before):
                    raise InvalidNodeError(f"it keeps the size of axis {axis}, which {call.names[0]!r} does not have")
                wanted[axis] = None if before is None else before[axis]
        if before is None:
            shape = tuple(UNNAMED if size is None or size == -1 else size for size in wanted)
            return Signature(OPAQUE, [], [Output(None, exactly=TensorType(shape, call.dtype()))])
        return regroup(call, _solve(call, before, wanted))


def _solve(call: Call, before: Shape, wanted: list[Size | None]) -> list[Size]:
    """The new shape, with its one open size worked out and the element counts required to agree."""
    open_axes = [axis for axis, size in enumerate(wanted) if size is None or size == -1]
    name = call.result_names[0] or ""
    shape = [
        call.context.new_size(name, axis) if size is None or size == -1 else size for axis, size in enumerate(wanted)
    ]
    if len(open_axes) > 1:
        return shape
    if not open_axes and _are_equally_many(before, shape):
        return shape
    # Sizes on both sides cancel first, which keeps products of long formulas from being multiplied out.
    old, new = Counter(before), Counter(size for axis, size in enumerate(shape) if axis not in open_axes)
    shared = Counter({size: count for size, count in (old & new).items() if size != 0})
    have, taken = product((old - shared).elements()), product((new - shared).elements())
    failure = f"{call.names[0]!r} is {call.type(0)}, whose elements do not fill the shape {wanted}"
    if not open_axes:
        call.require(Condition(have, "==", taken), failure)
    elif taken == 0:
        raise InvalidNodeError(failure)
    else:
        rest = divide_exactly(have, taken)
        if rest is None:
            rest = divide_exactly(call.known.normal(have), call.known.normal(taken))
        if rest is None:
            rest = have // taken
            call.require(Condition(have, "==", rest * taken), failure)
        shape[open_axes[0]] = rest
    return shape


def _are_equally_many(before: Sequence[Size], after: Sequence[Size]) -> bool:
    return all(isinstance(size, int) for size in (*before, *after)) and product(before) == product(after)


@dataclass(frozen=True)
class Flatten:
    """The rule of a reshape to a matrix, whose rows are the axes before `axis`."""

    axis: int

    def __call__(self, call: Call) -> Signature:
        shape = call.shape(0)
        axis = self.axis if self.axis == len(shape) else call.axis(self.axis, len(shape))
        return regroup(call, [product(shape[:axis]), product(shape[axis:])])


@dataclass(frozen=True)
class Regroup:
    """Replace the axes from `first` to `last` by these sizes; by default, merge them."""

    first: int
    last: int
    sizes: Parameter = None

    def __call__(self, call: Call) -> Signature:
        shape = call.shape(0) or (1,)
        first, last = call.axis(self.first, len(shape)), call.axis(self.last, len(shape))
        middle = call.sizes(self.sizes) or [product(shape[first : last + 1])]
        return regroup(call, _solve(call, shape, [*shape[:first], *middle, *shape[last + 1 :]]))


def reshape_like(call: Call) -> Signature:
    """The rule of a reshape to the shape of the second operand."""
    return replace(regroup(call, _solve(call, call.shape(0), list(call.shape(1)))), types_only=(1,))


@dataclass(frozen=True)
class Squeeze:
    """Drop these axes, or else all of size 1."""

    axes: Parameter

    def __call__(self, call: Call) -> Signature:
        shape = call.shape(0)
        dropped = call.axes(self.axes, len(shape))
        if not dropped:
            ones = [call.known.equal(size, 1) for size in shape]
            if None in ones:
                raise UndecidedError
            dropped = tuple(axis for axis, is_one in enumerate(ones) if is_one)
        for axis in dropped:
            call.require(Condition(shape[axis], "==", 1), f"axis {axis} of {call.names[0]!r} is {shape[axis]}, not 1")
        axes = labels(len(shape))
        kept = [axis for axis in range(len(shape)) if axis not in dropped]
        return _view(call, axes, tuple(axes[axis] for axis in kept), [shape[axis] for axis in kept])


@dataclass(frozen=True)
class Unsqueeze:
    """The rule of an op that adds axes of size 1."""

    axes: Parameter

    def __call__(self, call: Call) -> Signature:
        shape = call.shape(0)
        rank = len(shape) + len(call.sizes(self.axes))
        added = call.axes(self.axes, rank)
        if len(set(added)) < len(added):
            raise InvalidNodeError("it names one new axis twice")
        axes, sizes = labels(rank), iter(shape)
        before = tuple(label for axis, label in enumerate(axes) if axis not in added)
        return _view(call, before, axes, [1 if axis in added else next(sizes) for axis in range(rank)])


def regroup(call: Call, after: Sequence[Size]) -> Signature:
    """A reshape of the first operand: axes that hold the same elements share a label."""
    before = call.shape(0)
    if tuple(after) == before:
        return _view(call, labels(len(before)), labels(len(before)), after)
    old, new = list(labels(len(before), "in")), list(labels(len(after), "out"))
    if before and after and before[0] == after[0] == 1:
        old[0] = new[0] = "lead"  # so that a batch of 1 keeps its name
    groups = reshape_groups(_assumed(call, before), _assumed(call, after))
    for index, group in enumerate(groups):
        for side, members in ((old, group.before), (new, group.after)):
            for axis in members:
                side[axis] = f"g{index}"
    return _view(call, tuple(old), tuple(new), after)


def _assumed(call: Call, shape: Sequence[Size]) -> list[Size]:
    return [size if isinstance(size, int) else call.known.normal(size) for size in shape]


def _view(call: Call, before: Labels, after: Labels, shape: Sequence[Size]) -> Signature:
    content, small = call.content(0), small_shape(shape)
    fits = content is not None and small is not None and content.size == product(small)
    content = content.reshape(small) if content is not None and small is not None and fits else None
    type_ = TensorType(tuple(shape), call.dtype(), content)
    family = OPAQUE if call.conflicts else "reshape"  # a reshape that cannot run is no view of anything
    return Signature(family, [before], [Output(after, exactly=type_)], unrelated=before)
