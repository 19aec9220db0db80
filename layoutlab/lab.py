"""Starting JupyterLab on the user's own copy of the notebooks."""

import hashlib
import itertools
import json
import os
import re
from pathlib import Path

from layoutlab import examples
from layoutlab.readers.model_paths import spelled_path
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.files import write_whole

_PACKAGE = Path(__file__).parent
_EDITION = ".course-edition"  # a file that says which notebooks a folder was given, however they were edited since
# Left alone, JupyterLab may fetch news, look for its own updates, and list extensions from the package index.
_OFFLINE = (
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)


def bundled_notebooks() -> list[Path]:
    """The course's notebooks: inside the package once installed, and beside it in a checkout."""
    folder = _PACKAGE / "notebooks" if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent / "notebooks"
    return sorted(folder.glob("*.ipynb"))


def prepare_folder(folder: Path, model: Path | None) -> Path:
    """Copy the notebooks that are missing, and return the one to open. No file is ever replaced or moved.

    If the folder has another edition of the course, this one goes into `course-2` in it, or `course-3`, and so on.
    """
    notebooks = {file.name: file.read_bytes() for file in bundled_notebooks()}
    edition = hashlib.sha256(repr(notebooks).encode()).hexdigest().encode()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        places = itertools.chain([folder], (folder / f"course-{number}" for number in itertools.count(2)))
        place = next(each for each in places if _suits(each, edition, notebooks))
        place.mkdir(exist_ok=True)
        for name, content in {_EDITION: edition, **notebooks}.items():
            if not os.path.lexists(place / name):
                write_whole(place / name, content)
        return place / next(iter(notebooks)) if model is None else _notebook_for(model, folder)
    except OSError as error:
        raise LayoutLabError(f"Cannot put the notebooks in {folder}: {error.strerror}.") from error


def _suits(place: Path, edition: bytes, notebooks: dict[str, bytes]) -> bool:
    """Whether this edition was put there before, or else nothing there is in its way."""
    if not place.is_dir():
        return not os.path.lexists(place)
    if (place / _EDITION).is_file():
        return (place / _EDITION).read_bytes() == edition
    there = [place / name for name in notebooks if os.path.lexists(place / name)]
    return all(file.is_file() and file.read_bytes() == notebooks[file.name] for file in there)


def _notebook_for(model: Path, folder: Path) -> Path:
    """A notebook that explores the model. It is reused only if it was made for this very file."""
    stem, spelled = re.sub(r"[^\w-]+", "_", model.stem), spelled_path(model, folder) or str(model.absolute())
    is_example = model.stem in examples.names() and model.samefile(examples.path(model.stem))
    literal = f"ll.examples.path({model.stem!r})" if is_example else repr(spelled)
    file, number = folder / f"{stem}.ipynb", 1
    while file.exists():
        if json.dumps(literal, ensure_ascii=False)[1:-1] in file.read_text(encoding="utf-8", errors="replace"):
            return file
        number += 1
        file = folder / f"{stem}-{number}.ipynb"
    sources = [f"import layoutlab as ll\n\nexplorer = ll.explore({literal})\nexplorer", "explorer.plan.copies"]
    notebook = {
        "cells": [
            {
                "cell_type": "code",
                "id": f"cell-{i}",
                "metadata": {},
                "execution_count": None,
                "outputs": [],
                "source": s,
            }
            for i, s in enumerate(sources)
        ],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    write_whole(file, json.dumps(notebook, indent=1, ensure_ascii=False).encode())
    return file


def start_jupyter(notebook: Path, arguments: list[str], root: Path | None = None) -> None:
    """Run JupyterLab until the user stops it: offline, with a token, and on loopback only.

    It shows the files under `root`, which by default is the notebook's folder.
    """
    from jupyterlab.labapp import LabApp

    argv = [str(notebook), f"--ServerApp.root_dir={root or notebook.parent}", *_OFFLINE, *arguments]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        argv.append("--allow-root")
    LabApp.launch_instance(argv=argv)  # type: ignore[no-untyped-call]
