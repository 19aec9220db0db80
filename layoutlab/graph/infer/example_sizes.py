"""Values for the symbols that the user left open, so that bytes can be counted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from layoutlab.graph.conditions import Condition
from layoutlab.tensor.sizes import evaluate, symbols
from layoutlab.tensor.types import TensorType

_BY_NAME = (("batch", 1), ("sample|audio", 16000), ("seq|len|token|time|frame", 128))
_ROUND_NUMBERS = (256, 128, 224, 64, 32, 512, 384, 192, 320, 640, 1024, 2048, 4096, 16000, 16, 8, 4, 2, 1)
_MOST_ROUNDS = 32
_USUAL_VALUE = 2  # for a size that is fed as a number


def choose_example_sizes(
    inputs: Iterable[TensorType], conditions: Sequence[Condition], hints: Mapping[str, int]
) -> dict[str, int]:
    """The file's hints or else usual sizes, changed as little as a greedy search needs to meet the conditions."""
    values: dict[str, int] = {}
    for type_ in inputs:
        for axis, size in enumerate(type_.shape or ()):
            for name in sorted(symbols(size)):
                values.setdefault(name, hints.get(name) or _usual(name, axis, len(type_.shape or ())))
        values |= {name: _USUAL_VALUE for name in type_.symbols if name not in values}
    conditions = [condition for condition in dict.fromkeys(conditions) if condition.symbols <= values.keys()]

    about = defaultdict[str, list[Condition]](list)
    for condition in conditions:
        for name in condition.symbols:
            about[name].append(condition)
    failed = {condition for condition in conditions if not condition.holds_at(values)}

    def helps(change: dict[str, int]) -> bool:
        """Whether fewer conditions fail with it. Most changes are ruled out after a look at those that fail now."""
        touched, trial = dict.fromkeys(each for name in change for each in about[name]), values | change
        gain = sum(1 for each in touched if each in failed and each.holds_at(trial))
        broken = (each for each in touched if each not in failed and not each.holds_at(trial))
        return len(list(islice(broken, gain))) < gain

    for _ in range(_MOST_ROUNDS):
        first = islice((condition for condition in conditions if condition in failed), 4)
        better = next(filter(helps, (change for condition in first for change in _changes(condition, values))), None)
        if better is None:
            break
        values |= better
        touched = {each for name in better for each in about[name]}
        failed = (failed - touched) | {each for each in touched if not each.holds_at(values)}
    return values


def _usual(name: str, axis: int, rank: int) -> int:
    for pattern, value in _BY_NAME:
        if re.search(pattern, name, re.IGNORECASE):
            return value
    return 1 if axis == 0 and rank > 1 else 224 if rank == 4 else 32 if rank > 4 else 128


def _changes(condition: Condition, values: dict[str, int]) -> Iterator[dict[str, int]]:
    names = [name for name in reversed(values) if name in condition.symbols]
    gap = evaluate(condition.left - condition.right, values) or 0
    if condition.relation != ">=":
        for step in (abs(gap), -abs(gap)):
            for name in names:
                if values[name] + step > 0 and _is_linear(condition, name):
                    yield {name: values[name] + step}
    for number in (*_ROUND_NUMBERS, *range(3, 257)):
        yield from ({name: number} for name in names)
        if len(names) > 1:
            yield dict.fromkeys(names, number)


def _is_linear(condition: Condition, name: str) -> bool:
    difference = condition.left - condition.right
    return not isinstance(difference, int) and any(atom.text == name for atom in difference.atoms)
