"""The terms of a size's polynomial: their factors, their range, and how they print."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

Interval: TypeAlias = tuple[float, float]


@dataclass(frozen=True, order=True)
class Atom:
    """A factor that polynomial arithmetic treats as a variable. Its text is its identity."""

    text: str
    bounds: Interval
    op: str = field(default="symbol", compare=False)
    arguments: tuple[Any, ...] = field(default=(), compare=False)  # each a `Size`, which is defined from atoms


Terms: TypeAlias = dict[tuple[Atom, ...], int]  # each product of atoms, with its coefficient


def bounds_of(terms: Terms) -> Interval:
    low = high = 0.0
    for monomial, factor in terms.items():
        term: Interval = (factor, factor)
        for atom in monomial:
            corners = [a * b if a and b else 0 for a in term for b in atom.bounds]
            term = min(corners), max(corners)
        low, high = low + term[0], high + term[1]
    return low, high


def text_of(terms: Terms) -> str:
    text = ""
    for monomial, factor in sorted(terms.items(), key=lambda term: term[1] < 0):
        parts = [str(abs(factor))] if abs(factor) != 1 or not monomial else []
        alone = not parts and len(monomial) == 1 and (factor > 0 or bool(text))
        parts += [f"({atom.text})" if atom.op in ("//", "%") and not alone else atom.text for atom in monomial]
        plus, minus = (" + ", " - ") if text else ("", "-")
        text += (minus if factor < 0 else plus) + "*".join(parts)
    return text
