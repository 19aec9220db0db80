"""Interval arithmetic on sizes: the least and the most that a formula is while its symbols stay in given ranges."""

from collections.abc import Mapping
from math import inf

from layoutlab.tensor.sizes import Size
from layoutlab.tensor.terms import Atom, Interval


def range_of(size: Size, ranges: Mapping[str, Interval]) -> Interval:
    """An interval that holds every value of the size. A symbol that is not in `ranges` may take any of its own."""
    if isinstance(size, int):
        return size, size
    low: float = 0
    high: float = 0
    for monomial, factor in size.terms.items():
        term: Interval = (factor, factor)
        for atom in monomial:
            other = _atom_range(atom, ranges)
            corners = [a * b if a and b else 0 for a in term for b in other]
            term = min(corners), max(corners)
        low, high = low + term[0], high + term[1]
    return low, high


def _atom_range(atom: Atom, ranges: Mapping[str, Interval]) -> Interval:
    if atom.op == "symbol":
        return ranges.get(atom.text, atom.bounds)
    lows, highs = zip(*(range_of(argument, ranges) for argument in atom.arguments), strict=True)
    if atom.op in ("min", "max"):
        pick = min if atom.op == "min" else max
        return pick(lows), pick(highs)
    if lows[1] < 1 or -inf in lows or inf in highs:
        return atom.bounds
    if atom.op == "%":
        return (lows[0] % lows[1],) * 2 if lows == highs else (0, highs[1] - 1)
    corners = [a // b for a in (lows[0], highs[0]) for b in (lows[1], highs[1])]
    return min(corners), max(corners)
