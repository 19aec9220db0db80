"""Starting JupyterLab on the user's own copy of the notebooks."""

import json
import os
import re
from pathlib import Path

from layoutlab import examples
from layoutlab.readers.model_paths import spelled_path
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.files import write_whole

_PACKAGE = Path(__file__).parent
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
    """Copy the notebooks that are missing, and return the one to open. One that exists is never replaced."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in bundled_notebooks():
            if not os.path.lexists(folder / notebook.name):
                write_whole(folder / notebook.name, notebook.read_bytes())
        return folder / bundled_notebooks()[0].name if model is None else _notebook_for(model, folder)
    except OSError as error:
        raise LayoutLabError(f"Cannot put the notebooks in {folder}: {error.strerror}.") from error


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


def start_jupyter(notebook: Path, arguments: list[str]) -> None:
    """Run JupyterLab until the user stops it: offline, with a token, and on loopback only."""
    from jupyterlab.labapp import LabApp

    argv = [str(notebook), f"--ServerApp.root_dir={notebook.parent}", *_OFFLINE, *arguments]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        argv.append("--allow-root")
    LabApp.launch_instance(argv=argv)  # type: ignore[no-untyped-call]
