"""What may be said of comparing a candidate's results with those of the model as written."""

from collections.abc import Iterable

import numpy as np

from layoutlab.support.errors import MeasureError
from layoutlab.writers.outcome import HOW_TO_FEED


def refuse_blank(results: Iterable[object], model: str) -> None:
    """Results that are all NaN would agree with nearly anything."""
    floats = [each for each in results if isinstance(each, np.ndarray) and each.dtype.kind == "f" and each.size]
    if any(np.isnan(each).all() for each in floats):
        raise MeasureError(
            f"On these inputs a result of {model} holds no numbers, so no candidate could be verified. {HOW_TO_FEED}"
        )


def mismatch(how: str, *, is_random: bool) -> str:
    if is_random:
        return "it cannot be verified, because the model's results are random, as they are in training mode"
    return f"it is wrong: {how}"
