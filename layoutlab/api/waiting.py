"""Showing how far long work has got."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from layoutlab.support.progress import is_listened_to, listening
from layoutlab.support.wording import printable

_QUIET_SECONDS = 2


@contextmanager
def progress_shown() -> Iterator[None]:
    """One line with the stage and the time so far, in a terminal or a notebook, unless someone is listening already."""
    in_notebook = type(sys.stdout).__module__.startswith("ipykernel.")
    stream = sys.stdout if in_notebook else sys.stderr  # a notebook shows stderr as an error
    if is_listened_to() or stream is None or not (in_notebook or stream.isatty()):
        yield
        return
    from tqdm import tqdm

    with tqdm(bar_format="{elapsed}  {desc}", delay=_QUIET_SECONDS, leave=False, miniters=0, file=stream) as line:

        def show(stage: str) -> None:
            line.set_description_str(printable(stage), refresh=False)
            line.update(0)

        with listening(show):
            yield
