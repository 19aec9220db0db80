"""One reader per format. A reader knows spelling only: what an op means is its rule's business."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from layoutlab.errors import ModelError
from layoutlab.graph.ir import Program
from layoutlab.readers.torch.pt2 import read_pt2
from layoutlab.readers.torch.pte import read_pte

_NOT_A_GRAPH = {
    b"version https://git-lfs": "is a Git LFS pointer, not the model itself. Fetch it with `git lfs pull`.",
    b"\x80\x02": "is a pickled checkpoint, which holds no graph. Export one with torch.export.",
    b"\x1f\x8b": "is gzipped. Unpack it first.",
}


def read_program(source: object, args: Sequence[Any] | None = None) -> Program:
    """The program in a file or in a live model. A format's library is imported only when it is needed."""
    if any(cls.__module__.partition(".")[0] in ("torch", "executorch") for cls in type(source).__mro__):
        from layoutlab.readers.torch.live import read_live

        return read_live(source, args)
    if args is not None:
        raise ModelError(
            "Only a torch.nn.Module is traced; any other source takes no `args`. To fix sizes, use `shapes`."
        )
    if isinstance(source, str | os.PathLike):
        return _read_file(Path(source).expanduser())
    if type(source).__name__ == "ModelProto":
        from layoutlab.readers.onnx import read_onnx_model

        return read_onnx_model(source)
    raise ModelError(
        f"A {type(source).__name__} cannot be loaded. Give the path of an .onnx, .pt2 or .pte file, or a live model."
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
    if start.startswith(b"PK\x03\x04"):
        return read_pt2(path)
    if start[4:6] == b"ET" and start[6:8].isdigit():
        if start[6:8] != b"12":
            raise ModelError(f"{path} has ExecuTorch's format {start[4:8].decode()}, and only ET12 can be read.")
        return read_pte(path)

    from layoutlab.readers.onnx import read_onnx_file

    return read_onnx_file(path)
