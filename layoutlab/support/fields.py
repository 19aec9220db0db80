"""Taking values out of parsed JSON or TOML, with an error that names the one that is wrong."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from layoutlab.support.errors import ModelError, suggestion

_Value = TypeVar("_Value")
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}


def checked(value: object, kind: type[_Value], what: str) -> _Value:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise ModelError(f"{what} must be {_KINDS[kind]}, not {str(value)[:40]!r}.")
    return value


def one(record: Mapping[str, Any], key: str, kind: type[_Value]) -> _Value:
    if key not in record:
        raise ModelError(f"`{key}` is missing.")
    return checked(record[key], kind, f"`{key}`")


def optional(record: Mapping[str, Any], key: str, kind: type[_Value]) -> _Value | None:
    return None if record.get(key) is None else one(record, key, kind)


def many(record: Mapping[str, Any], key: str, kind: type[_Value]) -> list[_Value]:
    """The list under this key, each item checked to be of this kind. One that is absent is empty."""
    return [checked(item, kind, f"each of `{key}`") for item in optional(record, key, list) or ()]


def names(record: Mapping[str, Any], key: str) -> list[str]:
    """One name or a list of them, without the spaces around each."""
    value = record.get(key)
    return [name.strip() for name in ([value] if isinstance(value, str) else many(record, key, str))]


def refuse_unknown(given: Iterable[str], known: Collection[str], what: str) -> None:
    for name in given:
        if name not in known:
            raise ModelError(f"{name!r} is no {what}.{suggestion(name.lower(), known)} Use {', '.join(known)}.")
