"""Telling which reader a file or a live model needs."""

import os
import zipfile
from dataclasses import replace
from pathlib import Path

from layoutlab.graph.ir import Program
from layoutlab.readers.built.program import read_recipe
from layoutlab.readers.model_paths import located
from layoutlab.readers.saved import is_saved_plan, read_saved
from layoutlab.readers.strangers import what_it_is
from layoutlab.readers.torch.pt2 import read_pt2
from layoutlab.readers.torch.pte import read_pte
from layoutlab.readers.torch.source import Example
from layoutlab.readers.tosa import syntax as tosa_syntax
from layoutlab.readers.tosa.program import read_tosa
from layoutlab.readers.xla import syntax as hlo_syntax
from layoutlab.readers.xla.live import read_jax
from layoutlab.readers.xla.program import read_hlo
from layoutlab.readers.xla.stablehlo import is_stablehlo, read_stablehlo
from layoutlab.readers.xla.tpugraphs import read_tpugraphs
from layoutlab.support.errors import ModelError, suggestion
from layoutlab.support.gc import collector_paused
from layoutlab.support.inputs import stamped
from layoutlab.support.paths import user_path
from layoutlab.support.text_files import looks_like_text, read_text, unfenced

_FORMATS = "ONNX, .pt2, .pte, HLO, StableHLO or TOSA text, a TpuGraphs .npz, or a saved plan"
_UNTRACED = Example()


def read_program(source: object, example: Example = _UNTRACED) -> Program:
    """The program in a file or in a live model. A format's library is imported only when it is needed."""
    packages = {cls.__module__.partition(".")[0] for cls in type(source).__mro__}
    if packages & {"torch", "executorch"}:
        from layoutlab.readers.torch.live import read_live

        return read_live(source, example)
    if example.given:
        raise ModelError(
            f"Only a PyTorch module or function is traced; any other source takes no `{example.given[0]}`. "
            "To fix sizes, use `shapes`."
        )
    if isinstance(source, str) and _is_model_text(source):
        raise ModelError(
            f"{source.strip()[:40]!r}... is a model's text, where its path is needed. Write it to a file and load "
            "that. What jax.jit(f).lower(x) returns can also be loaded as it is, without as_text()."
        )
    if example.backward:
        raise ModelError(
            "`backward` needs a live PyTorch module or function with example inputs, or its ExportedProgram."
        )
    if isinstance(source, str | os.PathLike):
        return _read_file(user_path(source, ModelError))
    if packages & {"jax", "jaxlib"}:
        return read_jax(source)
    if type(source).__name__ == "ModelProto":
        from layoutlab.readers.onnx import read_onnx_model

        return read_onnx_model(source)
    raise ModelError(f"A {type(source).__name__} cannot be loaded. Give a live model, or the path of {_FORMATS}.")


def _is_model_text(source: str) -> bool:
    looks_like_it = "\n" in source.strip() or hlo_syntax.START.match(source) or tosa_syntax.START.match(source)
    return bool(looks_like_it) and not os.path.lexists(source)


@collector_paused()
def _read_file(path: Path) -> Program:
    if is_saved_plan(path):
        file = stamped(path, "plan")
        program = _read_saved_model(path)
    else:
        file = stamped(path, "model")
        program = _read_model(path)
    return replace(program, files=(file, *program.files))


def _read_model(path: Path) -> Program:
    """Read a model file in the format that its content shows, whatever its name."""
    if path.is_dir():
        raise ModelError(f"{path} is a folder. Give one file: {_FORMATS}.")
    try:
        with path.open("rb") as file:
            start = file.read(512)
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.{_nearest_file(path)}") from error
    if not start:
        raise ModelError(f"{path} is empty.")
    if what := what_it_is(start):
        raise ModelError(f"{path} {what}")
    if start.startswith(b"PK\x03\x04"):
        return read_tpugraphs(path) if _holds_arrays(path, start) else read_pt2(path)
    if start[4:6] == b"ET" and start[6:8].isdigit():
        if start[6:8] != b"12":
            raise ModelError(f"{path} has ExecuTorch's format {start[4:8].decode()}, and only ET12 can be read.")
        return read_pte(path)
    if looks_like_text(start):
        text = unfenced(read_text(path))
        try:
            return replace(_read_text(text, path.name), path=path.absolute())
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from None

    from layoutlab.readers.onnx import read_onnx_file
    from layoutlab.readers.onnx.external import data_files

    program = read_onnx_file(path)
    return replace(program, files=data_files(program, path))


def _nearest_file(path: Path) -> str:
    try:
        return "" if path.exists() else suggestion(path.name, (file.name for file in path.parent.iterdir()))
    except OSError:
        return ""


def _read_saved_model(path: Path) -> Program:
    """The graph that a saved plan holds, or the model that it names."""
    saved = read_saved(path)
    if saved.recipe is not None:
        try:
            return replace(read_recipe(saved.recipe), path=path.absolute())
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from None
    model = located(saved.model_path or "", path.parent)
    if not saved.model_path or not os.path.isfile(model) or is_saved_plan(model):  # noqa: PTH113  (never raises)
        where = f"is not at {model}" if saved.model_path else "was not loaded from a file"
        raise ModelError(f"{path} is a plan for {saved.model}, which {where}. Load it, and give it to `load_plan`.")
    return _read_file(model)


def _holds_arrays(path: Path, start: bytes) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return all(name.endswith(".npy") for name in archive.namelist())
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return b".npy" in start


def _read_text(text: str, name: str) -> Program:
    if hlo_syntax.START.search(text):
        return read_hlo(text, name)
    if is_stablehlo(text):
        return read_stablehlo(text, name)
    if tosa_syntax.START.search(text):
        return read_tosa(text, name)
    if "\0" in text[:512]:
        raise ModelError("only text can be read gzipped. Unpack it first.")
    raise ModelError(f"this text holds no graph. layoutlab reads {_FORMATS}.")
