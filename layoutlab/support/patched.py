"""A large mapping or list with a few entries changed, at a cost that depends on the changes alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from enum import Enum
from typing import Any, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class _Mark(Enum):
    GONE = 0


class PatchedDict(MutableMapping[_Key, _Value]):
    """A mapping stored as changes to another, which it never modifies.

    `patch` has just what differs from the first original.
    """

    def __init__(self, start: Mapping[_Key, _Value]) -> None:
        self.original: Mapping[_Key, _Value] = start.original if isinstance(start, PatchedDict) else start
        self.patch: dict[_Key, Any] = dict(_patch_of(start))

    def __getitem__(self, key: _Key) -> _Value:
        if key not in self.patch:
            return self.original[key]
        value: _Value = self.patch[key]
        if value is _GONE:
            raise KeyError(key)
        return value

    def get(self, key: _Key, default: Any = None) -> Any:
        if key not in self.patch:
            return self.original.get(key, default)
        return default if self.patch[key] is _GONE else self.patch[key]

    def __contains__(self, key: Any) -> bool:
        return self.patch[key] is not _GONE if key in self.patch else key in self.original

    def __setitem__(self, key: _Key, value: Any) -> None:
        if self.original.get(key, _GONE) == value:
            self.patch.pop(key, None)
        else:
            self.patch[key] = value

    def __delitem__(self, key: _Key) -> None:
        self[key] = _GONE

    def __iter__(self) -> Iterator[_Key]:
        return (key for key, value in {**self.original, **self.patch}.items() if value is not _GONE)

    def __len__(self) -> int:
        changes = ((value is not _GONE) - (key in self.original) for key, value in self.patch.items())
        return len(self.original) + sum(changes)


class PatchedList(Sequence[_Value]):
    """A list stored as changes to another, which it never modifies.

    It can grow, but has no slices or negative indices.
    """

    def __init__(self, original: Sequence[_Value], length: int = 0) -> None:
        self.original, self._length = original, max(length, len(original))
        self.patch: dict[int, _Value] = {}

    def __getitem__(self, place: Any) -> Any:
        return self.patch[place] if place in self.patch else self.original[place]

    def __setitem__(self, place: int, value: _Value) -> None:
        if place < len(self.original) and self.original[place] == value:
            self.patch.pop(place, None)
        else:
            self.patch[place] = value

    def copy(self) -> PatchedList[_Value]:
        other = PatchedList(self.original, self._length)
        other.patch = dict(self.patch)
        return other

    def append(self, value: _Value) -> None:
        self.patch[self._length] = value
        self._length += 1

    def __len__(self) -> int:
        return self._length


_GONE = _Mark.GONE


def differing(first: Mapping[_Key, Any] | Sequence[Any], second: Mapping[_Key, Any] | Sequence[Any]) -> set[Any]:
    """The keys or places at which two patches of one original differ. Either may be that original itself."""
    return {key for key, _ in _patch_of(first).items() ^ _patch_of(second).items()}


def _patch_of(collection: object) -> Mapping[Any, Any]:
    return collection.patch if isinstance(collection, PatchedDict | PatchedList) else {}
