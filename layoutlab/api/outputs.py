"""The one check of where an output goes: it replaces no input, and no file of another kind."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, Protocol, TypeAlias

from layoutlab.graph.typed import TypedGraph
from layoutlab.support.errors import WriteError
from layoutlab.support.inputs import InputFile, Role
from layoutlab.support.paths import user_path
from layoutlab.targets.target import Target
from layoutlab.writers.file_kinds import FileKind, kind_of, model_kind, suffix_says_otherwise

OutputKind: TypeAlias = Literal["report", "saved plan", "saved run", "model"]
_KINDS = {"report": FileKind.REPORT, "saved plan": FileKind.SAVED_PLAN, "saved run": FileKind.SAVED_RUN}
_WHAT_IT_IS: dict[Role, str] = {
    "model": "is the model itself",
    "weights": "holds the model's weights",
    "plan": "is the saved plan in use",
    "target": "is the target in use",
    "feeds": "holds the feeds in use",
}


class Subject(Protocol):
    """What an output is about, such as a plan's result."""

    @property
    def graph(self) -> TypedGraph: ...

    @property
    def target(self) -> Target: ...


def checked_output(
    path: object,
    *results: Subject,
    kind: OutputKind,
    also: Iterable[Path | None] = (),
    replaces: Role | None = None,
    advice: str = "",
) -> Path:
    """Return the file to write about these results, or raise if an output of this kind must not go there.

    A "model" is a rewrite of the first result's. `also` are the files that feeds were read from.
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
    if not (file.is_file() and any(each.is_at(file) for each in inputs)):
        _refuse_other_kinds(file, model_kind(results[0].graph.program, file) if kind == "model" else _KINDS[kind])
    return file


def _refuse_other_kinds(file: Path, kind: FileKind | None) -> None:
    if kind is None:  # no writer takes this model, and says so itself
        return
    if file.is_file() and file.stat().st_size:
        found = kind_of(file)
        if found is not kind:
            what = f"is {found.phrase}, not {kind.phrase}" if found else "is a file of another kind"
            raise WriteError(f"{file} {what}. Choose another name, or delete it first.")
    elif suffix_says_otherwise(file, kind):
        name = file.with_suffix(kind.suffixes[0]).name
        raise WriteError(f"{file} is no name for {kind.phrase}, because of its suffix. Choose another, such as {name}.")


def _inputs_of(result: Subject) -> Iterator[InputFile]:
    yield from result.graph.given.program.files
    if result.target.path is not None:
        yield InputFile(result.target.path, "target")
