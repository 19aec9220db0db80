"""Branches, loops and calls.

A node reads its operands and then its regions' results, and writes its results and then its regions' parameters.
Tensors that are one value at run time share labels, and so share a layout.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from layoutlab.graph.call import Call, InvalidNodeError, Operand
from layoutlab.graph.rules.carrying import after_trips, common_type, fixed_point
from layoutlab.graph.signature import CONTROL, Labels, Output, Signature, labels
from layoutlab.tensor.content import make_content
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import UNNAMED, TensorType


class _Links:
    """Hands out labels, and remembers those that must stay outermost and in logical order."""

    def __init__(self) -> None:
        self._count = 0
        self._outermost: list[str] = []

    def shared(self, *types: TensorType) -> list[Labels | None]:
        """One set of labels for tensors of one rank. If ranks differ or are unknown, each stays as in the file."""
        ranks = {None if type_.shape is None else len(type_.shape) for type_ in types}
        if len(ranks) == 1:
            return [self.new(types[0])] * len(types)
        return [self.outermost(self.new(type_)) for type_ in types]

    def new(self, type_: TensorType) -> Labels | None:
        self._count += 1
        return None if type_.shape is None else labels(len(type_.shape), f"v{self._count}_")

    def outermost(self, axes: Labels | None) -> Labels | None:
        self._outermost += axes or ()
        return axes

    def signature(
        self, reads: Sequence[Labels | None], results: Sequence[Output], parameters: Sequence[Labels | None]
    ) -> Signature:
        outputs = [*results, *(Output(axes, exactly=TensorType()) for axes in parameters)]
        every_label = {label for axes in reads for label in axes or ()}
        return Signature(CONTROL, reads, outputs, {"outermost": tuple(self._outermost)}, unrelated=every_label)


def call_function(call: Call) -> Signature:
    """The rule of a call.

    The region is this call's own copy of the function, and takes the operands that are present.
    """
    links, arguments = _Links(), [call.types[index] for index in call.present]
    returned = call.context.infer_region(0, arguments, always_runs=True)
    call.context.count_runs(0, 1)
    operands = [links.new(type_) for type_ in call.types]
    results = [Output(links.new(type_), exactly=type_) for type_ in _expect(call, returned)]
    reads = operands + [result.labels for result in results]
    return links.signature(reads, results, [operands[index] for index in call.present])


@dataclass(frozen=True)
class Branch:
    """The rule of a conditional.

    Region 0 runs if operand 0 is true, and else region 1; or `by_index`, the region of that number.

    `arguments` has, for each region, the operands that it is handed. Unless `mixes_dtypes`, the format has all regions
    return the same ones.
    """

    arguments: tuple[tuple[int, ...], ...] = ((), ())
    by_index: bool = False
    mixes_dtypes: bool = False

    def __call__(self, call: Call) -> Signature:
        choice = call.size(Operand(0))  # None too if a symbolic size decides, and there is no operand
        count, links = len(self.arguments), _Links()
        chosen = self._chosen(choice) if isinstance(choice, int) else None
        taken = [chosen in (None, index) for index in range(count)]
        branches = []
        for index, (runs, handed) in enumerate(zip(taken, self.arguments, strict=True)):
            returned = call.context.infer_region(index, [*map(call.type, handed)], always_runs=chosen == index)
            branches.append(_expect(call, returned))
            call.context.count_runs(index, int(runs))
        operands: list[Labels | None] = [None] * len(call.names)
        for number in (number for runs, handed in zip(taken, self.arguments, strict=True) if runs for number in handed):
            operands[number] = operands[number] or links.new(call.type(number))
        results, reads = [], [list[Labels | None]() for _ in taken]
        for types in zip(*branches, strict=True):
            live = [type_ for type_, runs in zip(types, taken, strict=True) if runs]
            merged = reduce(common_type, live)
            if self.mixes_dtypes and len({type_.dtype for type_ in live}) > 1:
                merged = replace(merged, dtype=None)
            axes, *theirs = links.shared(merged, *live)
            results.append(Output(axes, exactly=merged))
            for read, runs in zip(reads, taken, strict=True):
                read.append(theirs.pop(0) if runs else None)
        parameters = [
            operands[n] if runs else None for runs, handed in zip(taken, self.arguments, strict=True) for n in handed
        ]
        return links.signature([*operands, *(axes for read in reads for axes in read)], results, parameters)

    def _chosen(self, choice: int) -> int:
        if not self.by_index:
            return 0 if choice else 1
        return choice if 0 <= choice < len(self.arguments) else len(self.arguments) - 1


@dataclass(frozen=True)
class While:
    """The rule of a while loop.

    The operands are carried. Region 0 is the body, and region 1 the condition, which is asked before each trip.
    """

    trips: int | None = None

    def __call__(self, call: Call) -> Signature:
        carried, returned = fixed_point(call, [], call.types, [], skip=0)
        verdict = call.context.infer_region(1, carried, always_runs=False)
        call.context.count_runs(0, self.trips)
        call.context.count_runs(1, None if self.trips is None else self.trips + 1)
        links = _Links()
        operands, parameters, handed_back, results = _carried(links, call.types, carried, _expect(call, returned))
        if len(returned) != len(carried):
            raise InvalidNodeError(f"it carries {len(carried)} values, but its body returns {len(returned)}")
        return links.signature([*operands, *handed_back, *[None] * len(verdict)], results, parameters * 2)


def repeat(call: Call) -> Signature:
    """The rule of a counted loop.

    Operand 0 is the number of trips, and the others are carried. The body takes the trip's number before those.
    """
    carried, returned = fixed_point(call, [TensorType((), "int64")], call.types[1:], [], skip=0)
    trips, links = call.size(Operand(0)), _Links()
    call.context.count_runs(0, None if trips is None else call.known.maximum(trips, 0))
    operands, parameters, handed_back, results = _carried(links, call.types[1:], carried, _expect(call, returned))
    return links.signature([None, *operands, *handed_back], results, [None, *parameters])


def loop(call: Call) -> Signature:
    """The rule of ONNX's Loop.

    Operands: most trips, first condition, carried values. The body takes the trip's number before those, and
    returns the next condition, the carried values, and values to stack.
    """
    first = call.types[2:]
    keeps_going = TensorType((), "bool", make_content(True))
    lead = [TensorType((), "int64"), keeps_going]
    if call.has(1) and call.type(1).shape is not None:
        lead[1] = TensorType(call.type(1).shape, "bool", make_content(True, [1] * len(call.type(1).shape or ())))
    carried, returned = fixed_point(call, lead, first, [], skip=1)
    never_stops = not call.has(1) or (call.size(Operand(1)) == 1 and _is_true(returned[0]))
    runs = call.size(Operand(0)) if never_stops else 0 if call.size(Operand(1)) == 0 else None
    runs = None if runs is None else call.known.maximum(runs, 0)
    call.context.count_runs(0, runs)

    links = _Links()
    operands, parameters, handed_back, results = _carried(links, first, carried, returned[1:])
    last = after_trips(call, first, carried, returned[1:], runs)
    results = [replace(result, exactly=type_) for result, type_ in zip(results, last, strict=True)]
    for index, type_ in enumerate(returned[1 + len(first) :]):
        axes = links.new(type_)
        handed_back.append(axes)
        stacked = None if axes is None else (*(links.outermost((f"trip{index}",)) or ()), *axes)
        results.append(Output(stacked, exactly=_stacked(type_, 0, runs)))
    _expect(call, [result.exactly or TensorType() for result in results])
    reads = [*[None, None][: len(call.names)], *operands, None, *handed_back]
    return links.signature(reads, results, [None, None, *parameters])


@dataclass(frozen=True)
class Scan:
    """A loop over the slices of its last `scanned` operands. The others are carried."""

    scanned: int
    input_axes: tuple[int, ...] = ()
    output_axes: tuple[int, ...] = ()

    def __call__(self, call: Call) -> Signature:
        count, links = len(call.names) - self.scanned, _Links()
        if count < 0 or self.scanned < 1 or len(self.input_axes) not in (0, self.scanned):
            raise InvalidNodeError(f"it cannot scan {self.scanned} of its {len(call.names)} operands")
        wholes, pieces, slices = [], [], []
        lengths: list[Size] = []
        for index, given in enumerate(self.input_axes or (0,) * self.scanned, count):
            shape, axes = call.shape(index), links.new(call.type(index)) or ()
            axis = call.axis(given, len(shape))
            wholes.append(axes)
            pieces.append(axes[:axis] + axes[axis + 1 :])
            slices.append(TensorType(shape[:axis] + shape[axis + 1 :], call.type(index).dtype))
            lengths.append(call.same(shape[axis], (*lengths, shape[axis])[0], "the lengths that it scans"))
        carried, returned = fixed_point(call, [], call.types[:count], slices, skip=0)
        call.context.count_runs(0, lengths[-1])

        operands, parameters, handed_back, results = _carried(links, call.types[:count], carried, returned)
        for index, type_ in enumerate(returned[count:]):
            inner = links.new(type_)
            given = self.output_axes[index] if index < len(self.output_axes) else 0
            axis = call.axis(given, len(inner or ()) + 1) if inner is not None else 0
            handed_back.append(inner)
            stacked = None if inner is None else (*inner[:axis], f"trip{index}", *inner[axis:])
            results.append(Output(stacked, exactly=_stacked(type_, axis, lengths[-1])))
        _expect(call, [result.exactly or TensorType() for result in results])
        return links.signature([*operands, *wholes, *handed_back], results, [*parameters, *pieces])


def _carried(
    links: _Links, first: Sequence[TensorType], carried: Sequence[TensorType], returned: Sequence[TensorType]
) -> tuple[list[Labels | None], list[Labels | None], list[Labels | None], list[Output]]:
    """Labels for the carried values as operands, as parameters and as the body's results; and the node's results."""
    groups = [links.shared(*types) for types in zip(first, carried, returned, strict=False)]
    results = [Output(group[1], exactly=type_) for group, type_ in zip(groups, carried, strict=True)]
    return [group[0] for group in groups], [group[1] for group in groups], [group[2] for group in groups], results


def _stacked(type_: TensorType, axis: int, count: Size | None) -> TensorType:
    if type_.shape is None:
        return TensorType(None, type_.dtype)
    return TensorType((*type_.shape[:axis], UNNAMED if count is None else count, *type_.shape[axis:]), type_.dtype)


def _is_true(type_: TensorType) -> bool:
    return type_.content is not None and list(type_.content.flat) == [True]


def _expect(call: Call, returned: list[TensorType]) -> list[TensorType]:
    if len(returned) != len(call.result_names):
        raise InvalidNodeError(f"it has {len(call.result_names)} results, but its subgraph gives {len(returned)}")
    return returned
