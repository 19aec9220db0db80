"""Finding the dynamic sizes at which a model runs at one value only, as after tracing with constant shapes.

Each symbol has a range, which the run-time checks narrow by interval arithmetic. No value that could pass is ever ruled
out, so a range of one value is a proof.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from layoutlab.graph.conditions import Condition
from layoutlab.graph.ranges import range_of
from layoutlab.tensor.terms import Interval

_LARGEST_SIZE = 1 << 40
_MOST_SPLITS = 400  # of a range, in search of one end
_MOST_VISITS = 8  # of each symbol
_LONGEST_CHECK = 600  # characters; leaving a longer one out can only hide a frozen size


class FrozenSize(NamedTuple):
    """A symbol that must be `value`, from the check of `condition` on. None means that no value passes."""

    name: str
    value: int | None
    condition: Condition


def frozen_sizes(
    names: Collection[str], conditions: Sequence[Condition], examples: Mapping[str, int]
) -> Iterator[FrozenSize]:
    """Find the symbols that at most one value gets past these checks, which every run makes in this order."""
    about = defaultdict[str, list[Condition]](list)
    for condition in conditions:
        for name in condition.symbols if len(str(condition)) <= _LONGEST_CHECK else ():
            if name in names:
                about[name].append(condition)
    ranges: dict[str, Interval] = dict.fromkeys(about, (1, _LARGEST_SIZE))
    suspects = dict.fromkeys(name for name in about if not _takes_two_values(name, about[name], examples))
    culprits: dict[str, Condition] = {}
    waiting = deque(suspects)
    for _ in range(_MOST_VISITS * len(suspects)):
        if not waiting:
            break
        name = waiting.popleft()
        narrowed = _narrowed(name, about[name], ranges)
        if narrowed is None:
            yield FrozenSize(name, None, _first_to_leave(0, name, about[name], ranges))
            return
        if narrowed != ranges[name]:
            if narrowed[0] == narrowed[1]:
                culprits[name] = _first_to_leave(1, name, about[name], ranges)
            ranges[name] = narrowed
            others = {other for condition in about[name] for other in condition.symbols} - {name, *waiting}
            waiting.extend(sorted(others & suspects.keys()))
    yield from (FrozenSize(name, int(ranges[name][0]), culprits[name]) for name in names if name in culprits)


def _takes_two_values(name: str, conditions: Sequence[Condition], examples: Mapping[str, int]) -> bool:
    """A quick test that clears most symbols: whether its checks pass at its example value, and at twice that."""
    involved = {other for condition in conditions for other in condition.symbols}
    if not involved <= examples.keys():
        return False
    usual = {other: (examples[other],) * 2 for other in involved}
    trials = (usual, usual | {name: (2 * examples[name],) * 2})
    return all(_may_hold(condition, trial) for trial in trials for condition in conditions)


def _first_to_leave(most: int, name: str, conditions: Sequence[Condition], ranges: Mapping[str, Interval]) -> Condition:
    """The first check after which the symbol has `most` values left, or fewer."""
    low, high = 1, len(conditions)
    while low < high:
        middle = (low + high) // 2
        narrowed = _narrowed(name, conditions[:middle], {**ranges, name: (1, _LARGEST_SIZE)})
        low, high = (low, middle) if not narrowed or narrowed[1] - narrowed[0] < most else (middle + 1, high)
    return conditions[low - 1]


def _narrowed(name: str, conditions: Sequence[Condition], ranges: Mapping[str, Interval]) -> Interval | None:
    """The symbol's range without the ends at which a check must fail; None if nothing is left."""
    trial = {other: ranges[other] for each in conditions for other in each.symbols if other in ranges}

    def end(side: int) -> float | None:
        parts = [ranges[name]]
        for _ in range(_MOST_SPLITS):
            if not parts:
                return None
            low, high = trial[name] = parts.pop()
            if all(_may_hold(condition, trial) for condition in conditions):
                if low == high:
                    return low
                halves = [(low, (low + high) // 2), ((low + high) // 2 + 1, high)]
                parts += halves if side else reversed(halves)
        return parts[-1][side] if parts else None

    least, most = end(0), end(1)
    return None if least is None or most is None else (least, most)


def _may_hold(condition: Condition, ranges: Mapping[str, Interval]) -> bool:
    left, right = range_of(condition.left, ranges), range_of(condition.right, ranges)
    if condition.relation == ">=":
        return left[1] >= right[0]
    if condition.relation == "broadcasts" and any(low <= 1 <= high for low, high in (left, right)):
        return True
    return left[0] <= right[1] and right[0] <= left[1]
