"""Naming the arguments of a kernel call in a `.pte`."""

from collections.abc import Iterator
from itertools import chain, count

from layoutlab.readers.torch.pte_signatures import SIGNATURES

_ENTRIES = (entry.partition(":") for entry in SIGNATURES.split(";"))
_NAMES = {op: names.split() for names, _, ops in _ENTRIES for op in ops.split()}


def argument_names(op: str) -> Iterator[str]:
    """The names of the arguments of an op such as `aten.add.out`. A user's own is taken to begin as ATen's do."""
    names = _NAMES.get(op.removeprefix("aten.") + ("default" if op.endswith(".") else ""), ["self", "other"])
    return chain(names, map(str, count(len(names))))
