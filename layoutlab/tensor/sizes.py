"""Sizes: plain ints where known, and otherwise formulas of named symbols.

A formula is a polynomial with integer coefficients over atoms: symbols, and the quotients, remainders, minima and
maxima that do not simplify. It is kept in one normal form, so most equal sizes compare equal with `==`.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache
from math import gcd, inf
from typing import TypeAlias

from layoutlab.tensor.terms import Atom as Atom
from layoutlab.tensor.terms import Interval, Terms, bounds_of, text_of

_PROOF_DEPTH = 6
_LONGEST_PROVED = 600  # characters; proofs branch, so longer formulas get interval bounds only
_MOST_COMPARED = 16  # arguments of a minimum or maximum, each of which is compared with every other


class Formula:
    """A size that depends on at least one symbol. It prints as Python."""

    def __init__(self, terms: Terms) -> None:
        self.terms = dict(sorted(terms.items(), key=lambda term: (-len(term[0]), term[0])))
        self._hash = hash(tuple(self.terms.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self._hash == other._hash and self.terms == other.terms

    def __reduce__(self) -> tuple[type[Formula], tuple[Terms]]:
        return Formula, (self.terms,)  # without the hash, which is another in each process

    def __repr__(self) -> str:
        return self.text

    def __add__(self, other: Size) -> Size:
        return total((self, other))

    def __mul__(self, other: Size) -> Size:
        terms: Terms = {}
        for left, left_factor in self.terms.items():
            for right, right_factor in _terms(other).items():
                monomial = tuple(sorted(left + right))
                terms[monomial] = terms.get(monomial, 0) + left_factor * right_factor
        return _from_terms(terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Size:
        return self * -1

    def __sub__(self, other: Size) -> Size:
        return self + -other

    def __rsub__(self, other: Size) -> Size:
        return -self + other

    def __floordiv__(self, other: Size) -> Size:
        return _floor_divide(self, other)

    def __rfloordiv__(self, other: Size) -> Size:
        return _floor_divide(other, self)

    def __mod__(self, other: Size) -> Size:
        return _modulo(self, other)

    def __rmod__(self, other: Size) -> Size:
        return _modulo(other, self)

    @cached_property
    def atom(self) -> Atom | None:
        """The atom, if the formula is nothing else."""
        (monomial, factor), *others = self.terms.items()
        return monomial[0] if not others and factor == 1 and len(monomial) == 1 else None

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(dict.fromkeys(atom for monomial in self.terms for atom in monomial))

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(name for atom in self.atoms for name in _symbols_in(atom))

    @cached_property
    def bounds(self) -> Interval:
        return bounds_of(self.terms)

    @cached_property
    def text(self) -> str:
        return text_of(self.terms)


Size: TypeAlias = int | Formula


def symbol(name: str, least: float = 1) -> Formula:
    return Formula({(Atom(name, (least, inf)),): 1})


def symbols(size: Size) -> frozenset[str]:
    return frozenset() if isinstance(size, int) else size.symbols


def bounds(size: Size) -> Interval:
    return (size, size) if isinstance(size, int) else size.bounds


def constant_part(size: Size) -> int:
    return _terms(size).get((), 0)


def product(sizes: Iterable[Size]) -> Size:
    result: Size = 1
    for size in sizes:
        result = result * size
    return result


def total(sizes: Iterable[Size]) -> Size:
    terms: Terms = {}
    for size in sizes:
        for monomial, factor in _terms(size).items():
            terms[monomial] = terms.get(monomial, 0) + factor
    return _from_terms(terms)


def ceil_divide(size: Size, divisor: Size) -> Size:
    return (size + divisor - 1) // divisor


def minimum(*sizes: Size) -> Size:
    return _extreme("min", sizes)


def maximum(*sizes: Size) -> Size:
    return _extreme("max", sizes)


_OPERATIONS: dict[str, Callable[..., Size]] = {
    "//": operator.floordiv,
    "%": operator.mod,
    "min": minimum,
    "max": maximum,
}


def substitute(size: Size, values: Mapping[str, Size]) -> Size:
    """Replace the atoms whose text is a key of `values`; a symbol's text is its name."""
    if isinstance(size, int) or not values:
        return size
    replaced = {atom: _substitute_atom(atom, values) for atom in size.atoms}
    if all(isinstance(new, Formula) and new.atom == atom for atom, new in replaced.items()):
        return size
    return total(factor * product(replaced[atom] for atom in monomial) for monomial, factor in size.terms.items())


def evaluate(size: Size, values: Mapping[str, int]) -> int | None:
    """The size at these values; None if a symbol has none, or the formula divides by zero."""
    if isinstance(size, int):
        return size
    if not size.symbols <= values.keys():
        return None
    try:
        result = substitute(size, values)
    except ZeroDivisionError:
        return None
    return result if isinstance(result, int) else None


def divide_exactly(size: Size, divisor: Size) -> Size | None:
    """The quotient, if polynomial long division leaves nothing over."""
    if divisor == 0:
        return None
    if isinstance(divisor, int):
        if any(factor % divisor for factor in _terms(size).values()):
            return None
        return _from_terms({monomial: factor // divisor for monomial, factor in _terms(size).items()})
    quotient: Size = 0
    lead, lead_factor = next(iter(_terms(divisor).items()))
    while size != 0:
        monomial, factor = next(iter(_terms(size).items()))
        if factor % lead_factor or Counter(lead) - Counter(monomial):
            return None
        step = _from_terms({tuple(sorted((Counter(monomial) - Counter(lead)).elements())): factor // lead_factor})
        quotient, size = quotient + step, size - step * divisor
    return quotient


def least_symbol_value(size: Size) -> tuple[Formula, int] | None:
    """The symbol and value for which `size >= 0` means exactly `symbol >= value`, if it is that simple."""
    constant = constant_part(size)
    match list(_terms(size - constant).items()):
        case [((atom,), factor)] if factor > 0:
            least = -(constant // factor)
            if atom.op == "symbol":
                return Formula({(atom,): 1}), least
            if atom.op == "//" and isinstance(atom.arguments[1], int):
                return least_symbol_value(atom.arguments[0] - least * atom.arguments[1])
    return None


@lru_cache(maxsize=1 << 14)
def is_nonnegative(size: Size, depth: int = _PROOF_DEPTH) -> bool:
    """Whether the size is provably at least 0 for every value of its symbols. False means "not proved"."""
    low, high = bounds(size)
    if isinstance(size, int) or low >= 0 or high < 0 or depth == 0 or len(size.text) > _LONGEST_PROVED:
        return low >= 0
    linear = [(monomial[0], factor) for monomial, factor in size.terms.items() if len(monomial) == 1]
    uses = Counter(name for monomial in size.terms for atom in monomial for name in _symbols_in(atom))
    if any(factor < 0 and atom.op == "symbol" and uses[atom.text] == 1 for atom, factor in linear):
        return False  # that symbol may be as large as it likes
    for atom, factor in sorted(linear, key=lambda term: -len(term[0].text)):
        rest = size - factor * _from_atom(atom)
        if atom.op in ("min", "max"):
            cases = (is_nonnegative(rest + factor * argument, depth - 1) for argument in atom.arguments)
            return all(cases) if (atom.op == "min") == (factor > 0) else any(cases)
        if atom.op == "//" and isinstance(divisor := atom.arguments[1], int):
            # d*(x//d) lies in [x - d + 1, x]; and an integer above -1 is at least 0.
            worst = atom.arguments[0] - (divisor - 1 if factor > 0 else 0)
            return is_nonnegative(divisor * rest + factor * worst + divisor - 1, depth - 1)
    return _grows_from_nonnegative(size)


def _grows_from_nonnegative(size: Formula) -> bool:
    """Whether no negative coefficient remains once each atom is written as its least value plus an excess."""
    if any(atom.bounds[0] == -inf for atom in size.atoms):
        return False
    shifted = total(
        factor * product(_from_atom(atom) + int(atom.bounds[0]) for atom in monomial)
        for monomial, factor in size.terms.items()
    )
    return all(factor >= 0 for factor in _terms(shifted).values())


def _symbols_in(atom: Atom) -> Iterable[str]:
    return [atom.text] if atom.op == "symbol" else frozenset[str]().union(*map(symbols, atom.arguments))


def _terms(size: Size) -> Terms:
    return size.terms if isinstance(size, Formula) else {(): size}


def _from_terms(terms: Terms) -> Size:
    terms = {monomial: factor for monomial, factor in terms.items() if factor}
    return Formula(terms) if any(terms) else terms.get((), 0)


def _from_atom(atom: Atom) -> Size:
    low, high = atom.bounds
    return int(low) if low == high else Formula({(atom,): 1})


def _substitute_atom(atom: Atom, values: Mapping[str, Size]) -> Size:
    if atom.text in values:
        return values[atom.text]
    arguments = tuple(substitute(argument, values) for argument in atom.arguments)
    return _from_atom(atom) if arguments == atom.arguments else _OPERATIONS[atom.op](*arguments)


def _infix(op: str, left: Size, right: Size, interval: Interval) -> Size:
    def operand(size: Size) -> str:
        simple = size >= 0 if isinstance(size, int) else size.atom is not None and size.atom.op not in ("//", "%")
        return str(size) if simple else f"({size})"

    return _from_atom(Atom(f"{operand(left)}{op}{operand(right)}", interval, op, (left, right)))


@lru_cache(maxsize=1 << 14)
def _floor_divide(size: Size, divisor: Size) -> Size:
    if (exact := divide_exactly(size, divisor)) is not None:
        return exact
    if isinstance(divisor, int):
        return _divide_by_int(-size, -divisor) if divisor < 0 else _divide_by_int(size, divisor)
    common = _common_factor(size, divisor)
    if common != 1:
        return (size // common) // (divisor // common)
    positive = bounds(size)[0] >= 0 and divisor.bounds[0] >= 0
    return _infix("//", size, divisor, (0, bounds(size)[1]) if positive else (-inf, inf))


def _common_factor(left: Size, right: Size) -> Size:
    """The greatest monomial that divides every term of both."""
    terms = [*_terms(left).items(), *_terms(right).items()]
    shared = Counter(terms[0][0])
    for monomial, _ in terms:
        shared &= Counter(monomial)
    return _from_terms({tuple(sorted(shared.elements())): gcd(*(factor for _, factor in terms))})


def _divide_by_int(size: Size, divisor: int) -> Size:
    if isinstance(size, int):
        return size // divisor
    whole = _from_terms({m: f // divisor for m, f in size.terms.items() if not m or f % divisor == 0})
    rest = size - whole * divisor
    if isinstance(rest, int):
        return whole
    if all(factor < 0 for monomial, factor in rest.terms.items() if monomial):
        return whole - ceil_divide(-rest, divisor)
    # (g*x + c) // (g*d) == (x + c//g) // d
    common = gcd(divisor, *(factor for monomial, factor in rest.terms.items() if monomial))
    if common > 1:
        return whole + _from_terms({m: f // common for m, f in rest.terms.items()}) // (divisor // common)
    # (x//a + c) // d == (x + c*a) // (a*d)
    constant = constant_part(rest)
    inner = rest - constant
    if isinstance(inner, Formula) and inner.atom and inner.atom.op == "//":
        arguments: tuple[Size, ...] = inner.atom.arguments
        dividend, first = arguments
        if isinstance(first, int):
            return whole + (dividend + constant * first) // (first * divisor)
    low, high = (bound if abs(bound) == inf else bound // divisor for bound in rest.bounds)
    return whole + _infix("//", rest, divisor, (low, high))


def _modulo(size: Size, divisor: Size) -> Size:
    if divide_exactly(size, divisor) is not None:
        return 0
    if isinstance(divisor, int):  # as a quotient, so that `x + -x % 4` becomes a plain multiple of 4
        return size - size // divisor * divisor
    return _infix("%", size, divisor, (0, inf) if divisor.bounds[0] >= 0 else (-inf, inf))


def _extreme(op: str, sizes: Iterable[Size]) -> Size:
    pick, sign = (min, 1) if op == "min" else (max, -1)
    flat: list[Size] = []
    for size in sizes:
        flat += size.atom.arguments if isinstance(size, Formula) and size.atom and size.atom.op == op else [size]
    kept = sorted(set(flat), key=lambda size: (len(str(size)), str(size)))
    if len(kept) <= _MOST_COMPARED:
        candidates, kept = kept, []
        for size in candidates:
            if not any(_is_beyond(size, other, sign) for other in kept):
                kept = [other for other in kept if not _is_beyond(other, size, sign)] + [size]
    if len(kept) == 1:
        return kept[0]
    interval = pick(bounds(size)[0] for size in kept), pick(bounds(size)[1] for size in kept)
    return _from_atom(Atom(f"{op}({', '.join(map(str, kept))})", interval, op, tuple(kept)))


@lru_cache(maxsize=1 << 14)
def _is_beyond(size: Size, other: Size, sign: int) -> bool:
    return is_nonnegative(size - other if sign > 0 else other - size)
