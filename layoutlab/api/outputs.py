"""The one check of where an output goes: it never replaces an input."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from layoutlab.plan.result import Result
from layoutlab.support.errors import WriteError
from layoutlab.support.inputs import InputFile, Role
from layoutlab.support.paths import user_path

_WHAT_IT_IS: dict[Role, str] = {
    "model": "is the model itself",
    "weights": "holds the model's weights",
    "plan": "is the saved plan in use",
    "target": "is the target in use",
    "feeds": "holds the feeds in use",
}


def checked_output(
    path: object, *results: Result, also: Iterable[Path | None] = (), replaces: Role | None = None, advice: str = ""
) -> Path:
    """The file to write about these results. `also` are the files that feeds were read from.

    Only an input in the role `replaces` may be written over. `advice` is for a user who names the model's own file.
    """
    file = user_path(path, WriteError)
    if file.is_dir():
        raise WriteError(f"Cannot write {file}: it is a folder.")
    if not file.resolve().parent.is_dir():
        raise WriteError(f"Cannot write {file}: No such file or directory: {file.resolve().parent}")
    inputs = [each for result in results for each in _inputs_of(result)]
    for each in (*inputs, *(InputFile(feeds, "feeds") for feeds in also if feeds)):
        if each.role != replaces and each.is_at(file):
            otherwise = f", or {advice}" if advice and each.role == "model" else ""
            raise WriteError(f"{file} {_WHAT_IT_IS[each.role]}. Choose another name{otherwise}.")
    return file


def _inputs_of(result: Result) -> Iterator[InputFile]:
    yield from result.graph.given.program.files
    if result.target.path is not None:
        yield InputFile(result.target.path, "target")
