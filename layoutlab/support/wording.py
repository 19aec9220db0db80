"""Small pieces of the sentences that reasons and summaries are made of."""

from collections.abc import Sequence
from functools import lru_cache

_UNITS = ("KiB", "MiB", "GiB", "TiB")
_LARGEST_SHOWN = 1 << 80  # only a damaged file gets there, and a float may not hold what it comes to


@lru_cache(maxsize=1024, typed=True)
def format_bytes(count: int | None) -> str:
    if count is None:
        return "unknown size"
    if count < 1024:
        return f"{count} B"
    if count > _LARGEST_SHOWN:
        return f"more than {format_bytes(_LARGEST_SHOWN)}"
    value = float(count)
    for unit in _UNITS:
        value /= 1024
        if value < 1023.5 or unit == _UNITS[-1]:
            break
    return f"{value:.0f} {unit}" if value >= 99.95 else f"{value:.1f} {unit}"


def format_seconds(seconds: float) -> str:
    """A time to three figures, and to a microsecond at best."""
    if seconds < 0.9995e-3:
        return f"{seconds * 1e6:.0f} µs"
    if seconds < 0.9995:
        milliseconds = seconds * 1e3
        return f"{milliseconds:.{2 if milliseconds < 9.995 else 1 if milliseconds < 99.95 else 0}f} ms"
    return f"{seconds:.2f} s" if seconds < 9.995 else f"{seconds:,.1f} s"


def percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.095 else f"{share:.0%}"


def printable(text: str) -> str:
    """Text from a model file, without the control characters that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(items: Sequence[str], most: int = 4) -> str:
    """A list in words: `a`, `a and b`, `a, b, c and 5 more`."""
    shown = [*items[: most - 1], f"{len(items) - most + 1} more"] if len(items) > most else list(items)
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)
