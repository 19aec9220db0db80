"""Real models that ship with layoutlab, as graphs without their large weights."""

from pathlib import Path

from layoutlab.support.errors import LayoutLabError, suggestion

__all__ = ["names", "path"]
_SUFFIXES = (".onnx", ".pt2", ".pte", ".hlo", ".mlir")


def names() -> list[str]:
    """The examples' names."""
    return sorted(_files())


def path(name: str) -> Path:
    """The file of an example, to hand to `load` or `explore`."""
    files = _files()
    if name not in files:
        raise LayoutLabError(f"There is no example called {name!r}.{suggestion(name, files)} Use {', '.join(names())}.")
    return files[name]


def _files() -> dict[str, Path]:
    return {file.stem: file for file in Path(__file__).parent.iterdir() if file.suffix in _SUFFIXES}
