"""What each of the builder's ops computes. A kernel reads its operands through their strides, wherever they lie."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Kernel: TypeAlias = Callable[[Sequence[Array], Mapping[str, Any]], Any]

_UFUNCS = {
    **{name: name for name in "add subtract multiply divide floor_divide maximum exp tanh matmul".split()},
    **{name: name for name in "equal not_equal less less_equal greater greater_equal".split()},
    **{name: f"logical_{name}" for name in ("and", "or", "not")},
    "modulo": "mod",
    "negate": "negative",
}


def _windows(image: Array, kernel: Sequence[int], stride: int) -> Array:
    """An image's sliding windows, as a view with the axes batch, channels, positions, and then the window's own."""
    every = sliding_window_view(image, tuple(kernel), tuple(range(2, image.ndim)))
    return np.asarray(every[(slice(None), slice(None), *[slice(None, None, stride)] * len(kernel))])


def _conv(operands: Sequence[Array], settings: Mapping[str, Any]) -> Array:
    image, weight = operands
    padded = np.pad(image, [(0, 0), (0, 0), *[(settings["pad"],) * 2] * (image.ndim - 2)])
    windows = _windows(padded, weight.shape[2:], settings["stride"])
    summed = [1, *range(image.ndim, windows.ndim)], list(range(1, weight.ndim))
    return np.moveaxis(np.tensordot(windows, weight, summed), -1, 1)


def _max_pool(operands: Sequence[Array], settings: Mapping[str, Any]) -> Any:
    (image,) = operands
    windows = _windows(image, [settings["size"]] * (image.ndim - 2), settings["stride"])
    return windows.max(tuple(range(image.ndim, windows.ndim)))


def _softmax(operands: Sequence[Array], settings: Mapping[str, Any]) -> Any:
    if not operands[0].size:
        return operands[0]
    grown = np.exp(operands[0] - operands[0].max(settings["axis"], keepdims=True).astype(np.float64))
    result = grown / grown.sum(settings["axis"], keepdims=True)
    return result if operands[0].dtype.kind in "biu" else result.astype(operands[0].dtype)


def _ufunc(name: str) -> Kernel:
    return lambda operands, settings: getattr(np, name)(*operands)


def _reduction(name: str) -> Kernel:
    return lambda x, settings: getattr(np, name)(x[0], tuple(settings["axes"]) or None, keepdims=settings["keepdims"])


KERNELS: dict[str, Kernel] = {
    **{op: _ufunc(name) for op, name in _UFUNCS.items()},
    **{name: _reduction(name) for name in ("sum", "mean", "max")},
    "relu": lambda operands, settings: np.maximum(operands[0], 0),
    "sigmoid": lambda operands, settings: (1 + np.tanh(operands[0] / 2)) / 2,
    "cast": lambda operands, settings: np.asarray(operands[0]).astype(settings["dtype"]),
    "concat": lambda operands, settings: np.concatenate(operands, settings["axis"]),
    "conv": _conv,
    "max_pool": _max_pool,
    "softmax": _softmax,
}
