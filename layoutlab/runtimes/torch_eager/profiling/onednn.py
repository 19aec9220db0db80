"""The reorders inside oneDNN's kernels, which no profiler shows, read from its own log."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import pairwise
from typing import IO, Any, NamedTuple

import torch

from layoutlab.trace.events import Call

_PREFIX = b"onednn_verbose"


class LoggedCall(NamedTuple):
    """What oneDNN ran between two Python events: the seconds of each reorder, and whether a forward convolution."""

    reorders: list[float]
    convolves: bool


def logged_reorders(run: Callable[[], object]) -> list[LoggedCall]:
    """Make one run with oneDNN's log on."""
    if not (torch.backends.mkldnn.is_available() and torch.backends.mkldnn.enabled):
        return []
    is_on = any(name in os.environ for name in ("ONEDNN_VERBOSE", "DNNL_VERBOSE"))  # ending the block would turn it off
    logging = nullcontext() if is_on else torch.backends.mkldnn.verbose(torch.backends.mkldnn.VERBOSE_ON)
    with tempfile.TemporaryFile() as log:
        lengths, earlier = {0}, sys.getprofile()

        def note_length(*_: Any) -> None:
            lengths.add(os.fstat(log.fileno()).st_size)

        with _printing_to(log), logging:
            sys.setprofile(note_length)
            try:
                run()
            finally:
                sys.setprofile(earlier)
        log.seek(0)
        text = log.read()
    return [_logged_call(text[start:end]) for start, end in pairwise(sorted(lengths)) if b",exec," in text[start:end]]


def reorders_by_call(calls: Sequence[Call], logged: Sequence[LoggedCall]) -> dict[int | None, list[float]]:
    """Give the forward convolutions their reorders. The backward pass is one Python call, so its own go to None."""
    forward = ((index, call) for index, call in enumerate(calls) if not call.is_backward)
    owners = [index for index, call in forward if any(op.name == "aten::mkldnn_convolution" for op in call.op.walk())]
    convolutions = [each for each in logged if each.convolves]
    if len(owners) != len(convolutions):
        return {None: [seconds for each in logged for seconds in each.reorders]}
    others = [seconds for each in logged if not each.convolves for seconds in each.reorders]
    return {None: others, **{index: each.reorders for index, each in zip(owners, convolutions, strict=True)}}


def _logged_call(text: bytes) -> LoggedCall:
    lines = [line.split(b",") for line in text.splitlines() if line.startswith(_PREFIX) and b",exec," in line]
    reorders = [float(fields[-1]) / 1e3 for fields in lines if b"reorder" in fields]
    return LoggedCall(reorders, any(b"convolution" in fields for fields in lines) and b"backward" not in text)


@contextmanager
def _printing_to(log: IO[bytes]) -> Iterator[None]:
    """Catch what C++ prints, past `sys.stdout`. Whatever is not oneDNN's, such as another thread's, is passed on."""
    original = os.dup(1)
    try:
        os.dup2(log.fileno(), 1)
        yield
    finally:
        os.dup2(original, 1)
        os.close(original)
        log.seek(0)
        if others := b"".join(line for line in log if not line.startswith(_PREFIX)):
            os.write(1, others)
