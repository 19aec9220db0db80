"""What a check says, and the wrapper that makes a check of a function."""

import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from math import isfinite
from numbers import Integral, Real
from typing import Literal, ParamSpec

import numpy as np

from layoutlab.support.errors import LayoutLabError
from layoutlab.view.palette import LIGHT

_Arguments = ParamSpec("_Arguments")
_HEADINGS = {
    "right": ("✓ Right.", LIGHT.good),
    "not yet": ("✗ Not yet.", LIGHT.copy),
    "unanswered": ("Your turn.", LIGHT.accent),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """A check's answer to the student. The `reason` is Markdown. It is true only if the answer was right."""

    state: Literal["right", "not yet", "unanswered"]
    reason: str

    def __bool__(self) -> bool:
        return self.state == "right"

    def __repr__(self) -> str:
        return f"{_HEADINGS[self.state][0]} {self.reason}"

    def _repr_markdown_(self) -> str:
        heading, colour = _HEADINGS[self.state]
        badge = f"background-color: {colour}; color: {LIGHT.paper}; padding: 2px 8px; border-radius: 4px"
        return f'<b style="{badge}">{heading}</b> {self.reason}'


class NotYetError(Exception):
    """Raised inside a check, with the reason why the answer is wrong."""


def check(judge: Callable[_Arguments, str]) -> Callable[_Arguments, Verdict]:
    """Make a check of a function that returns why its answer is right, or raises `NotYetError`."""

    @wraps(judge)
    def checked(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Verdict:
        if any(map(_is_blank, [*args, *kwargs.values()])):
            return Verdict("unanswered", "Put your answer in place of the `...`, and run this cell again.")
        try:
            return Verdict("right", judge(*args, **kwargs))
        except NotYetError as error:
            return Verdict("not yet", str(error))
        except LayoutLabError as error:
            return Verdict("not yet", f"layoutlab refuses that: {code(str(error))}")

    return checked


def _is_blank(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(map(_is_blank, [*value, *value.values()]))
    return any(map(_is_blank, value)) if isinstance(value, list | tuple) else value is ...


def code(text: str) -> str:
    """Text as Markdown code, in which nothing is markup."""
    return f"`{' '.join(text.replace('`', '').splitlines())}`"


def misshapen(answer: object, wanted: str) -> NotYetError:
    """The error for an answer of the wrong kind."""
    return NotYetError(f"The answer is {wanted}, but yours is {code(reprlib.repr(answer))}.")


def number(answer: object) -> float:
    if isinstance(answer, bool) or not isinstance(answer, Real) or not _is_finite(answer):
        raise misshapen(answer, "a number")
    return float(answer)


def whole_number(answer: object) -> int:
    if not _is_whole(answer):
        raise misshapen(answer, "a whole number")
    return int(number(answer))


def whole_numbers(answer: object, count: int | None = None) -> tuple[int, ...]:
    values = answer.tolist() if isinstance(answer, np.ndarray) else answer
    if not isinstance(values, list | tuple) or count not in (None, len(values)) or not all(map(_is_whole, values)):
        raise misshapen(answer, f"a tuple of {'' if count is None else f'{count} '}whole numbers")
    return tuple(map(whole_number, values))


def truth_value(answer: object) -> bool:
    if not isinstance(answer, bool | np.bool_):
        raise misshapen(answer, "`True` or `False`")
    return bool(answer)


def _is_whole(value: object) -> bool:
    return not isinstance(value, bool) and (
        isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    )


def _is_finite(value: Real) -> bool:
    try:
        return isfinite(value)
    except OverflowError:  # an integer that no float holds
        return False
