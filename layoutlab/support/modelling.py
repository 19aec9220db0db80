"""Calling the model of one op, so that its failure costs only that node and is reported."""

import warnings
from collections.abc import Callable
from typing import TypeVar

from layoutlab.support.errors import LayoutLabError, ModelError

_Question = TypeVar("_Question")
_Answer = TypeVar("_Answer")


class UnmodelledError(Exception):
    """Raised by an op's model that does not cover this overload, or these arguments."""


class BrokenCallWarning(ModelError, UserWarning):  # noqa: N818
    """A call that its op's model failed on: the file is damaged, or the model has a bug. The tests raise it."""


def ask(model: Callable[[_Question], _Answer | None], question: _Question, subject: object) -> _Answer | None:
    """Call an op's model; None if it does not cover the call, or fails, which is then reported as a warning."""
    try:
        return model(question)
    except UnmodelledError:
        return None
    except (
        ArithmeticError,
        AssertionError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
        LayoutLabError,
    ) as error:
        warnings.warn(
            f"{subject} is left unmodelled, because its arguments do not fit its op ({type(error).__name__}: {error}). "
            "If PyTorch can run this model, that is a bug in layoutlab; otherwise the file is damaged.",
            BrokenCallWarning,
            stacklevel=2,
        )
        return None
