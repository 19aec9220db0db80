"""The values of small tensors, which is how a shape computed inside a model gets resolved.

A content is a NumPy array of objects. Each element is a number, a formula, a ratio of formulas, or None if unknown.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import isfinite, prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from layoutlab.tensor.sizes import Formula, Size

MOST_ELEMENTS = 128
_MOST_AXES = 32  # NumPy iterates over no more

Content: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Ratio:
    """A symbolic size that a model has cast to a float and divided or scaled. The denominator is positive."""

    numerator: Size
    denominator: Size


Element: TypeAlias = int | float | Formula | Ratio | None


def as_ratio(element: Element) -> Ratio | None:
    if isinstance(element, float):
        if not isfinite(element):
            return None
        fraction = Fraction(element)
        simple = fraction.limit_denominator(1000)  # float32(0.1) stands for 1/10
        fraction = simple if np.float32(float(simple)) == np.float32(element) else fraction
        return Ratio(fraction.numerator, fraction.denominator)
    return element if element is None or isinstance(element, Ratio) else Ratio(element, 1)


def as_size(element: Element) -> Size | None:
    """The element if it is a whole number or a formula."""
    if isinstance(element, float):
        return int(element) if element.is_integer() else None
    return int(element) if isinstance(element, int) else element if isinstance(element, Formula) else None


def make_content(elements: Any, shape: Sequence[int] | None = None) -> Content:
    array = np.array(elements, dtype=object)
    return array if shape is None else array.reshape(shape)


def small_shape(shape: Sequence[Size | None] | None) -> tuple[int, ...] | None:
    """The shape, if it is static and small enough for its values to be carried."""
    if shape is None or len(shape) > _MOST_AXES:
        return None
    static = tuple(size for size in shape if isinstance(size, int) and 0 <= size <= MOST_ELEMENTS)
    return static if len(static) == len(shape) and prod(static) <= MOST_ELEMENTS else None


def is_numeric(content: Content | None) -> bool:
    """Whether every element is a known number."""
    return content is not None and all(isinstance(element, int | float) for element in content.flat)
