"""The kinds of file that layoutlab writes, and how each is known by its content and by its name."""

import re
import zipfile
from enum import Enum
from pathlib import Path

from layoutlab.graph.ir import Program
from layoutlab.readers.xla.npz import CONFIGS
from layoutlab.support.errors import ModelError
from layoutlab.support.text_files import looks_like_text, read_text

_MOST_READ = 1 << 22  # bytes of text
_OTHER_SUFFIXES = ".py .ipynb .toml .yaml .yml .md .csv .png .jpg .svg .pdf .hlo .npy .safetensors .ckpt .gguf .h5 "
_OTHER_SUFFIXES += ".keras .tflite .ort .pkl .data .onnx_data"


class FileKind(Enum):
    """A kind of file: what it is called in a sentence, and its suffixes, the usual one first."""

    REPORT = "a report", ".html .htm"  # a comparison's page too
    SAVED_PLAN = "a saved plan", ".json"
    SAVED_RUN = "a saved run", ".json .gz"
    ONNX = "an ONNX model", ".onnx"
    EXPORTED = "an exported PyTorch program", ".pt2 .pt .pth"
    EXECUTORCH = "an ExecuTorch program", ".pte"
    TOSA = "a TOSA program", ".mlir"
    TPUGRAPHS = "a TpuGraphs file", ".npz"

    def __init__(self, phrase: str, suffixes: str) -> None:
        self.phrase, self.suffixes = phrase, suffixes.split()


_BY_START = {
    rb"(?s).{4}ET[0-9]{2}": FileKind.EXECUTORCH,
    rb"(?s)\x08.[\x12\x1a\x22\x28\x32\x3a\x42\x72]": FileKind.ONNX,  # `ir_version`, then a field of a ModelProto
}
_BY_MEMBER = {
    r"(^|/)(models/[^/]+|serialized_exported_program)\.json$": FileKind.EXPORTED,
    rf"^{CONFIGS}\.npy$": FileKind.TPUGRAPHS,
}
_BY_TEXT = {
    r"(?is)\A\s*<!doctype html>.{0,4096}<title>[^<]*· layoutlab</title>": FileKind.REPORT,
    r'\A\s*\{(?s:.*?)"kind"\s*:\s*"layoutlab plan"': FileKind.SAVED_PLAN,
    r'\A\s*\{(?s:.*?)"kind"\s*:\s*"layoutlab (run|trace|timing)"': FileKind.SAVED_RUN,
    r'(?m)^[ \t]*%[\w.$:, %-]+ = "?tosa\.\w': FileKind.TOSA,
}


def model_kind(program: Program, path: Path) -> FileKind | None:
    """The kind of file that a rewrite of this program to `path` is; None if it cannot be rewritten."""
    if program.dialect:
        return FileKind.EXECUTORCH if path.suffix.lower() == ".pte" else FileKind.EXPORTED
    if program.configs is not None:
        return FileKind.TPUGRAPHS
    return {"ONNX": FileKind.ONNX, "TOSA": FileKind.TOSA}.get(program.format)


def kind_of(file: Path) -> FileKind | None:
    """The kind of an existing file, by its content; None if it is none of ours, or cannot be read."""
    try:
        with file.open("rb") as opened:
            start = opened.read(512)
        if start.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(file) as archive:
                names = "\n".join(archive.namelist())
            return next((kind for name, kind in _BY_MEMBER.items() if re.search(name, names, re.MULTILINE)), None)
        if found := next((kind for pattern, kind in _BY_START.items() if re.match(pattern, start)), None):
            return found
        text = read_text(file, _MOST_READ) if looks_like_text(start) else ""
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile, ModelError):
        return None
    return next((kind for pattern, kind in _BY_TEXT.items() if re.search(pattern, text)), None)


def suffix_says_otherwise(file: Path, kind: FileKind) -> bool:
    """Whether the name ends as those of another kind of file do. A suffix that nobody knows says nothing."""
    known = {*_OTHER_SUFFIXES.split(), *(suffix for each in FileKind for suffix in each.suffixes)}
    return file.suffix.lower() in known - {*kind.suffixes}
