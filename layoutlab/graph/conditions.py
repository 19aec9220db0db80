"""Conditions on sizes, and what may be concluded once they are assumed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import gcd
from typing import Literal

from layoutlab.tensor import sizes
from layoutlab.tensor.sizes import Formula, Size

# Limits on what one equation may change, so that a long run of them takes linear time.
_MOST_REWRITTEN = 64
_LONGEST_REWRITE = 600  # characters


@dataclass(frozen=True)
class Condition:
    """A claim that two sizes are equal, ordered, or fit for broadcasting."""

    left: Size
    relation: Literal["==", ">=", "broadcasts"]
    right: Size

    def __str__(self) -> str:
        if self.relation != "broadcasts":
            return f"{self.left} {self.relation} {self.right}"
        ones = (f"{size} == 1" for size in (self.left, self.right) if isinstance(size, Formula))
        return " or ".join([f"{self.left} == {self.right}", *ones])

    @property
    def symbols(self) -> frozenset[str]:
        return sizes.symbols(self.left) | sizes.symbols(self.right)

    def plainly(self) -> Condition:
        """Simplify the condition: `min(512, n) == n` becomes `512 >= n`, and `n//5 - 1 >= 1` becomes `n >= 10`."""
        if self.relation == ">=" and (least := sizes.least_symbol_value(self.left - self.right)):
            return Condition(least[0], ">=", least[1])
        for capped, size in ((self.left, self.right), (self.right, self.left)):
            if self.relation == "==" and (cap := cap_of(capped, size)) is not None:
                return Condition(cap, ">=", size)
        return self

    def holds_at(self, values: Mapping[str, int]) -> bool | None:
        left, right = sizes.evaluate(self.left, values), sizes.evaluate(self.right, values)
        if left is None or right is None:
            return None
        if self.relation == ">=":
            return left >= right
        return left == right or (self.relation == "broadcasts" and 1 in (left, right))


def cap_of(capped: Size, size: Size) -> Size | None:
    """Return `cap` if `capped` is `min(cap, size)`, as after slicing a table to a length."""
    atom = None if isinstance(capped, int) else capped.atom
    if atom is None or atom.op != "min" or size not in atom.arguments:
        return None
    return sizes.minimum(*(other for other in atom.arguments if other != size))


@dataclass
class Assumptions:
    """What holds in every run that gets this far. A question is answered yes, no, or None for unknown."""

    input_symbols: frozenset[str]
    rewrites: dict[str, Size] = field(default_factory=dict)  # an atom's text -> what it is known to equal
    _floors: dict[Size, int] = field(default_factory=dict)  # a formula without its constant -> its least value
    _shifts: dict[str, Size] = field(default_factory=dict)  # maps a symbol's whole range onto what is left of it
    _normal: dict[Size, Size] = field(default_factory=dict)
    _users: dict[str, set[str]] = field(default_factory=dict)  # an atom's text -> the rewrites that may have it

    def branch(self) -> Assumptions:
        """A copy for code that may not run, whose checks must teach the rest nothing."""
        return Assumptions(
            self.input_symbols, dict(self.rewrites), dict(self._floors), dict(self._shifts), {}, self._users
        )

    def normal(self, size: Size) -> Size:
        if isinstance(size, int) or not self.rewrites:
            return size
        if size not in self._normal:
            try:
                self._normal[size] = sizes.substitute(size, self.rewrites)
            except ZeroDivisionError:
                self._normal[size] = size
        return self._normal[size]

    def at_least(self, left: Size, right: Size) -> bool | None:
        if self._is_nonnegative(left - right):
            return True
        return False if self._is_nonnegative(right - left - 1) else None

    def equal(self, left: Size, right: Size) -> bool | None:
        if left == right or self.normal(left) == self.normal(right):
            return True
        above, below = self.at_least(left, right), self.at_least(right, left)
        return False if above is False or below is False else above and below

    def minimum(self, left: Size, right: Size) -> Size:
        if self._is_nonnegative(left - right):
            return right
        return left if self._is_nonnegative(right - left) else sizes.minimum(left, right)

    def maximum(self, left: Size, right: Size) -> Size:
        if self._is_nonnegative(left - right):
            return left
        return right if self._is_nonnegative(right - left) else sizes.maximum(left, right)

    def simpler(self, left: Size, right: Size) -> Size:
        """Of two equal sizes, the one to show: best an int, then a short formula of the inputs' symbols."""
        return min(left, right, key=self._complexity)

    def assume(self, condition: Condition) -> None:
        difference = condition.left - condition.right
        if isinstance(difference, int) or condition.relation == "broadcasts":
            return
        if condition.relation == "==":
            self._learn_zero(self.normal(difference))
        elif least := sizes.least_symbol_value(difference):
            symbol, value = least
            shift = max(value - int(symbol.bounds[0]), sizes.constant_part(self._shifts.get(symbol.text, 0)))
            self._shifts[symbol.text] = symbol + shift
        else:
            constant = sizes.constant_part(difference)
            self._floors[difference - constant] = max(-constant, self._floors.get(difference - constant, -constant))

    def _complexity(self, size: Size) -> tuple[bool, bool, int]:
        return isinstance(size, Formula), not sizes.symbols(size) <= self.input_symbols, len(str(size))

    def _is_nonnegative(self, size: Size) -> bool:
        if isinstance(size, int):
            return size >= 0
        constant = sizes.constant_part(size)
        if self._floors.get(size - constant, -constant - 1) + constant >= 0:
            return True
        if sizes.is_nonnegative(size):
            return True
        try:
            return any(sizes.is_nonnegative(sizes.substitute(s, self._shifts)) for s in {size, self.normal(size)})
        except ZeroDivisionError:
            return False

    def _learn_zero(self, difference: Size) -> None:
        """Solve for the most awkward atom that appears once, on its own."""
        if isinstance(difference, Formula):
            difference //= gcd(*difference.terms.values())
        if isinstance(difference, int):
            return
        alone = [monomial for monomial, factor in difference.terms.items() if len(monomial) == 1 and abs(factor) == 1]
        for monomial in sorted(alone, key=lambda monomial: self._complexity(Formula({monomial: 1})), reverse=True):
            atom = Formula({monomial: 1})
            value = atom - difference.terms[monomial] * difference
            if atom.text not in _atom_texts(value):
                if isinstance(value, Formula) or value > 0:  # 0 could turn up as a divisor
                    self._rewrite(atom, value)
                return

    def _rewrite(self, atom: Formula, value: Size) -> None:
        stale = self._users.get(atom.text, set())
        if len(stale) > _MOST_REWRITTEN:
            return  # it is always safe to learn nothing
        try:
            changed = {
                text: sizes.substitute(self.rewrites[text], {atom.text: value})
                for text in stale
                if text in self.rewrites
            }
        except ZeroDivisionError:
            return
        changed[atom.text] = value
        if any(len(str(size)) > _LONGEST_REWRITE for size in changed.values()):
            return
        self.rewrites.update(changed)
        for text, size in changed.items():
            for inner in _atom_texts(size):
                self._users.setdefault(inner, set()).add(text)
        self._normal = {}


def _atom_texts(size: Size) -> set[str]:
    atoms = () if isinstance(size, int) else size.atoms
    return {atom.text for atom in atoms}.union(*(_atom_texts(inner) for atom in atoms for inner in atom.arguments))
