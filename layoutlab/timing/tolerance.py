"""When two values count as the same, though their sums were taken in another order."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from layoutlab.runtimes.sessions import Gradient

_Gradients: TypeAlias = Mapping[str, Gradient | None]
_LEAST_MASK = 1e4
_MOST_ERROR_GROWTH = 2  # over the original's own error against float64
_MOST_OWN_ERROR = 0.2  # past this the original's result is mostly noise, and would excuse anything
_GRADIENT_TOLERANCE, _NARROW_GRADIENT_TOLERANCE = 0.1, 0.3  # rounding alone moves ResNet-18's first by 4%
_STATE_FLOOR = 1e-6  # of the largest value in the state
_GRADIENT_FLOOR = 0.01  # of the largest gradient: one that is zero in theory is all rounding


def difference(wanted: Any, got: Any) -> str | None:
    """Say how a value differs from the wanted one, as a predicate. None if they agree as far as rounding allows."""
    if isinstance(wanted, dict) and isinstance(got, dict) and wanted.keys() == got.keys():
        return difference(list(wanted.values()), [got[key] for key in wanted])
    if isinstance(wanted, list) and isinstance(got, list):
        if len(wanted) != len(got):
            return f"has {len(got)} parts, not {len(wanted)}"
        return next(filter(None, map(difference, wanted, got)), None)
    if isinstance(wanted, float) and isinstance(got, float):
        return difference(np.array(wanted), np.array(got))
    if isinstance(wanted, np.ndarray) and isinstance(got, np.ndarray):
        return _array_difference(wanted, got)
    is_comparable = not isinstance(wanted, np.ndarray) and not isinstance(got, np.ndarray)
    return None if is_comparable and wanted == got else "has other values"


def _array_difference(wanted: NDArray[Any], got: NDArray[Any]) -> str | None:
    if wanted.shape != got.shape:
        return f"has shape {got.shape}, not {wanted.shape}"
    if wanted.dtype != got.dtype:
        return f"is {got.dtype}, not {wanted.dtype}"
    if wanted.dtype.kind not in "fc":
        return None if np.array_equal(wanted, got) else f"differs in {np.count_nonzero(wanted != got)} elements"
    tolerance, scale = 1e-2 if wanted.dtype.itemsize <= 2 else 1e-3, _scale(wanted)
    with np.errstate(all="ignore"):
        is_wrong = ~np.isclose(got, wanted, rtol=tolerance, atol=tolerance / 10 * scale, equal_nan=True)
        if not is_wrong.any():
            return None
        return f"differs by up to {np.abs(got - wanted)[is_wrong].max():.3g}, among values of up to {scale:.3g}"


def _scale(values: NDArray[Any]) -> float:
    """Find the largest magnitude, but for the huge number that a mask fills in, beside which any error passes."""
    sizes = np.abs(values[np.isfinite(values)])
    largest = sizes.max(initial=0)
    if largest >= _LEAST_MASK and np.count_nonzero(sizes == largest) > 1:
        largest = sizes[sizes < largest].max(initial=0)
    return float(largest)


def is_as_accurate(wanted: Any, got: Any, exact: Any) -> bool:
    """Tell whether a value is about as near to the float64 result as the wanted one, on average and at worst.

    In 16 bits, rounding adds up from layer to layer, so two equally good results can be far from each other.
    """
    arrays = (wanted, got, exact)
    if not all(isinstance(each, np.ndarray) and each.dtype.kind == "f" for each in arrays):
        return False
    if len({each.shape for each in arrays}) > 1:
        return False
    is_ordinary = np.abs(exact) <= _scale(exact)
    if wanted.dtype != got.dtype or not is_ordinary.any() or difference(wanted[~is_ordinary], got[~is_ordinary]):
        return False
    true = exact[is_ordinary].astype(np.float64)
    own, other = (each[is_ordinary].astype(np.float64) - true for each in (wanted, got))
    is_meaningful = np.linalg.norm(own) <= _MOST_OWN_ERROR * np.linalg.norm(true)
    norms = ((np.linalg.norm(other, order), np.linalg.norm(own, order)) for order in (2, np.inf))
    return bool(is_meaningful and all(theirs <= _MOST_ERROR_GROWTH * ours for theirs, ours in norms))


def is_state_rounding(name: str, wanted: Mapping[str, Any], got: Any, exact: Mapping[str, Any]) -> bool:
    """Tell whether one value of a model's state is off by no more than rounding, judged by the state as a whole.

    A running mean may be zero in theory, and is then all rounding by itself.
    """
    floats = {key: each for key, each in wanted.items() if each.dtype.kind == "f" and each.size}
    if name not in floats or (got.shape, got.dtype) != (floats[name].shape, floats[name].dtype):
        return False
    own_errors = [np.abs(each - exact[key]).max() for key, each in floats.items() if key in exact]
    allowed = max(
        [_STATE_FLOOR * max(map(_scale, floats.values())), *(_MOST_ERROR_GROWTH * each for each in own_errors)]
    )
    return bool(np.abs(got - exact.get(name, floats[name])).max() <= allowed)


def gradient_difference(wanted: _Gradients, got: _Gradients, exact: _Gradients) -> str | None:
    """Say which gradient differs, as a clause. One may differ if it is as near to the `exact` one.

    They are compared by their norms, since rounding may flip a ReLU or a maximum, which changes single elements wholly.
    """
    sizes = {name: _root_mean_square(each.sample) for name, each in wanted.items() if each}
    floor = _GRADIENT_FLOOR * max(sizes.values(), default=0)
    for name in filter(got.__contains__, wanted):  # a weight that was folded with its permute has another name
        ours, theirs, true = wanted[name], got[name], exact.get(name)
        if ours is None or theirs is None:
            if ours is not theirs:
                return f"{name!r} gets {'no gradient' if theirs is None else 'a gradient, though it is frozen'}"
            continue
        tolerance = _NARROW_GRADIENT_TOLERANCE if ours.is_narrow else _GRADIENT_TOLERANCE
        is_near = _distance(theirs, ours) <= tolerance * max(sizes[name], floor)
        if not is_near and not (true and _distance(theirs, true) <= _MOST_ERROR_GROWTH * _distance(ours, true)):
            return f"the gradient of {name!r} differs"
    return None


def _distance(one: Gradient, other: Gradient) -> float:
    if not np.array_equal(np.isfinite(one.sample), np.isfinite(other.sample)):
        return np.inf
    with np.errstate(all="ignore"):
        return _root_mean_square(one.sample - other.sample)


def _root_mean_square(values: NDArray[Any]) -> float:
    finite = np.abs(values[np.isfinite(values)]).astype(np.float64)
    return float(np.linalg.norm(finite) / np.sqrt(max(finite.size, 1)))
