"""Asking the model of one op. It says on purpose what it does not know, and any other failure is reported."""

import warnings
from collections.abc import Callable
from typing import TypeVar

from layoutlab.support.errors import LayoutLabError, ModelError

_Question = TypeVar("_Question")
_Answer = TypeVar("_Answer")


class UnmodelledError(Exception):
    """The op's model does not cover this overload, or these arguments."""


class BrokenCallWarning(ModelError, UserWarning):  # noqa: N818
    """A call that its op's model failed on: the file is damaged, or the model has a bug. The tests raise it."""


def ask(model: Callable[[_Question], _Answer | None], question: _Question, subject: object) -> _Answer | None:
    """None if the model cannot tell. One failing node does not cost the user the rest of the graph."""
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
