"""The names of a recording's tensors, and finding the one that an unknown tensor is a view of."""

from collections import Counter, deque
from typing import Any, NamedTuple

from layoutlab.tensor.orders import row_major, strides_of
from layoutlab.tensor.strided import Strided
from layoutlab.tensor.types import TensorType
from layoutlab.trace.events import Tensor

_VIEWS_KEPT = 16  # for each storage, so that a search takes constant time


class View(NamedTuple):
    """How to get a tensor from the one called `base`: by this op, or as it is if `kernel` is empty."""

    base: str
    tensor: Tensor
    kernel: str = ""
    arguments: dict[str, Any] = {}  # noqa: RUF012


class Tensors:
    """Every tensor that has been declared so far. A write in place gives a tensor's id a new name."""

    def __init__(self) -> None:
        self.declared: dict[str, TensorType] = {}
        self.strides: dict[str, tuple[int, ...]] = {}
        self.by_id: dict[int, tuple[str, Tensor]] = {}
        self._by_storage: dict[int | None, deque[tuple[str, Tensor]]] = {}
        self._types: dict[tuple[tuple[int, ...], str | None], TensorType] = {}
        self._taken: set[str] = set()
        self._counts = Counter[str]()

    def claim(self, stem: str) -> str:
        """A name that nothing has yet, numbered as export does it: `add`, `add_1`."""
        name = stem
        while name in self._taken:
            self._counts[stem] += 1
            name = f"{stem}_{self._counts[stem]}"
        self._taken.add(name)
        return name

    def declare(self, name: str, tensor: Tensor, *, is_new_memory: bool) -> None:
        key = tensor.shape, tensor.dtype
        self.declared[name] = self._types.get(key) or self._types.setdefault(key, TensorType(*key))
        self.strides[name] = strides_or_plain(tensor)
        if tensor.id is not None:
            self.by_id[tensor.id] = name, tensor
        if tensor.storage is not None:
            if is_new_memory or tensor.storage not in self._by_storage:  # freed memory is used again
                self._by_storage[tensor.storage] = deque(maxlen=_VIEWS_KEPT)
            self._by_storage[tensor.storage].appendleft((name, tensor))

    def name_of(self, tensor: Tensor) -> str | None:
        """A tensor's name; None if it is new, or if its sizes or strides have changed since it got one."""
        known = self.by_id.get(tensor.id) if tensor.id is not None else None
        return known[0] if known and _has_same_form(known[1], tensor) else None

    def view_for(self, tensor: Tensor) -> View | None:
        """How a tensor follows from a known one in its memory. Autograd hands back what it saved as a new object."""
        others = [pair for pair in self._by_storage.get(tensor.storage, ()) if pair[1].dtype == tensor.dtype]
        for name, other in others:
            if _has_same_form(other, tensor):
                return View(name, other)
        axes = list(zip(tensor.shape, strides_or_plain(tensor), strict=True))
        for name, other in others:
            own = list(zip(other.shape, strides_or_plain(other), strict=True))
            if sorted(own) == sorted(axes) and len(set(own)) == len(own):
                return View(name, other, "permute", {"dims": tuple(map(own.index, axes))})
            if other.bytes == tensor.bytes:
                viewed = Strided(other.shape, strides_or_plain(other)).view(tensor.shape)
                if viewed is not None and viewed.strides == tensor.strides:
                    return View(name, other, "reshape", {"shape": tensor.shape})
        return None


def strides_or_plain(tensor: Tensor) -> tuple[int, ...]:
    """A tensor's strides, or contiguous ones where it has none, as a sparse tensor or an unread result."""
    return tensor.strides if tensor.strides is not None else strides_of(row_major(len(tensor.shape)), tensor.shape)


def _has_same_form(one: Tensor, other: Tensor) -> bool:
    return one.shape == other.shape and one.strides == other.strides and one.dtype == other.dtype
