"""What becomes of a transpose or a reshape under a plan, in any format."""

from collections.abc import Sequence
from functools import cmp_to_key
from itertools import accumulate, pairwise
from operator import mul
from typing import NamedTuple

from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.views import view_groups
from layoutlab.tensor.orders import DimOrder, completed
from layoutlab.tensor.reshaping import AxisGroup, reshaped
from layoutlab.tensor.sizes import Size, divide_exactly
from layoutlab.writers.permuted import PermutedValue


class Reshaping(NamedTuple):
    """One step from a value of the shape `before` to one of `after`: by the transpose `perm`, or else by a reshape."""

    before: Sequence[Size]
    after: Sequence[Size]
    perm: DimOrder | None = None


class _Refinement(NamedTuple):
    """A shape that splits into both sides of a reshape. Each side's axis is a run of its axes."""

    sizes: list[Size]
    before: dict[int, range]
    after: dict[int, range]


def transposed_value(graph: TypedGraph, transpose: Node, source: PermutedValue) -> PermutedValue:
    """A transpose's result, as a permutation of its operand's value. No data moves."""
    axes = graph.axes[transpose.name]
    read, written = axes.reads[0] or (), axes.writes[0] or ()
    return PermutedValue(source.name, tuple(written.index(read[axis]) for axis in source.order))


def reshaping_steps(graph: TypedGraph, reshape: Node, source: DimOrder, goal: DimOrder) -> list[Reshaping]:
    """The steps from a reshape's operand in one order to its result in another, with one transpose at most."""
    old, new = (graph.types[name or ""].shape or () for name in (reshape.operands[0], reshape.results[0]))
    groups = view_groups(graph, reshape)
    before, after = [old[axis] for axis in source], [new[axis] for axis in goal]
    read = tuple(axis for axis in source if any(axis in group.before for group in groups))
    written = tuple(axis for axis in goal if any(axis in group.after for group in groups))
    free, needed = reshaped(read, groups), reshaped(written, [AxisGroup(group.after, group.before) for group in groups])
    if free == written:
        return [] if before == after else [Reshaping(before, after)]
    if needed is not None:
        whole = completed(needed, len(source))
        reordered = [old[axis] for axis in whole]
        return [Reshaping(before, reordered, tuple(map(source.index, whole))), Reshaping(reordered, after)]
    if free is not None:
        whole = completed(free, len(goal))
        unturned = [new[axis] for axis in whole]
        return [Reshaping(before, unturned), Reshaping(unturned, after, tuple(map(whole.index, goal)))]
    fine = _refined(old, new, groups)
    ordered = [each for axis in read for each in fine.before[axis]]
    wanted = [each for axis in written for each in fine.after[axis]]
    split, reordered = ([fine.sizes[each] for each in side] for side in (ordered, wanted))
    return [
        Reshaping(before, split),
        Reshaping(split, reordered, tuple(map(ordered.index, wanted))),
        Reshaping(reordered, after),
    ]


def moves_data(shape: Sequence[Size], perm: Sequence[int]) -> bool:
    long = [axis for axis in perm if shape[axis] != 1]
    return long != sorted(long)


def _by_division(left: Size, right: Size) -> int:
    return 1 if divide_exactly(right, left) is None else -1


def _refined(before: Sequence[Size], after: Sequence[Size], groups: Sequence[AxisGroup]) -> _Refinement:
    """Cut each group wherever either side does. The plan has made sure that those cuts divide each other."""
    fine = _Refinement([], {}, {})
    for group in groups:
        sides = [(before, group.before, fine.before), (after, group.after, fine.after)]
        ends = [[1, *accumulate((shape[axis] for axis in axes), mul)] for shape, axes, _ in sides]
        ends[1][-1] = ends[0][-1]
        cuts = sorted({*ends[0], *ends[1]}, key=cmp_to_key(_by_division))
        for (_, axes, runs), own in zip(sides, ends, strict=True):
            for axis, (start, end) in zip(axes, pairwise(own), strict=True):
                runs[axis] = range(len(fine.sizes) + cuts.index(start), len(fine.sizes) + cuts.index(end))
        fine.sizes.extend(end // start for start, end in pairwise(cuts))
    return fine
