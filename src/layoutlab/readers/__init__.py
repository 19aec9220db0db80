"""One reader per format. A reader knows spelling only: what an op means is its rule's business."""

import os
from pathlib import Path

from layoutlab.errors import ModelError
from layoutlab.graph.ir import Program

_NOT_A_GRAPH = {
    b"version https://git-lfs": "is a Git LFS pointer, not the model itself. Fetch it with `git lfs pull`.",
    b"PK\x03\x04": "is a zip archive, not an ONNX model.",
    b"\x1f\x8b": "is gzipped. Unpack it first.",
}


def read_program(source: object) -> Program:
    """The program in a file or in a live model. A format's library is imported only when it is needed."""
    if isinstance(source, str | os.PathLike):
        return _read_file(Path(source).expanduser())
    if type(source).__name__ == "ModelProto":
        from layoutlab.readers.onnx import read_onnx_model

        return read_onnx_model(source)
    raise ModelError(
        f"A {type(source).__name__} cannot be loaded. Give the path of an ONNX file, or an onnx.ModelProto."
    )


def _read_file(path: Path) -> Program:
    try:
        with path.open("rb") as file:
            start = file.read(64)
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.") from error
    if not start:
        raise ModelError(f"{path} is empty.")
    for signature, what in _NOT_A_GRAPH.items():
        if start.startswith(signature):
            raise ModelError(f"{path} {what}")

    from layoutlab.readers.onnx import read_onnx_file

    return read_onnx_file(path)
