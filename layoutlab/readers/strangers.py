"""Files that people take for a model, but that hold no graph that can be read here: what each is, and what to do."""

import re

from layoutlab.support.text_files import decode

HOW_TO_EXPORT = (
    "Load it into its model, and export that: torch.export.save(torch.export.export(model, args), 'model.pt2')."
)
_CONVERT = "which layoutlab does not read. Convert it to ONNX, for example with tf2onnx."
_BINARY = {
    rb"\x80[\x02-\x05]": f"is a pickled checkpoint, which holds no graph. {HOW_TO_EXPORT}",
    rb'.{4}\0{4}\{\s*["}]': f"is a safetensors file, which holds weights but no graph. {HOW_TO_EXPORT}",
    rb"GGUF": f"is a GGUF file, which holds weights but no graph. {HOW_TO_EXPORT}",
    rb"\x93NUMPY": "is one NumPy array, and no graph. To see its layout, give the array to `memory` or `inspect`.",
    rb"\x89HDF": f"is an HDF5 file, perhaps of Keras, {_CONVERT}",
    rb".{4}TFL3": f"is a TensorFlow Lite model, {_CONVERT}",
    rb".{4}ORTM": "is in ONNX Runtime's own format. Give the .onnx file that it was made from.",
    rb"ML\xefR": "is MLIR bytecode. Print it as text with mlir-opt.",
    rb"\0{64}": "starts with zeros. It may be a model's weights, or a download that did not finish.",
}
_TEXT = {
    r"version https://git-lfs": "is a Git LFS pointer, not the model itself. Fetch it with `git lfs pull`.",
    r"(?i)\s*<(!doctype html|html)": "is a web page, not a model. Download the file itself, by its raw link.",
    r"\s*<?\s*ir_version:": "is ONNX as text. Load it with the onnx package, and save it in binary form.",
}


def what_it_is(start: bytes) -> str | None:
    """The end of a sentence about a file that starts with these bytes; None if it may be a model."""
    text = decode(start)
    binary = (what for pattern, what in _BINARY.items() if re.match(pattern, start, re.DOTALL))
    return next(binary, None) or next((what for pattern, what in _TEXT.items() if re.match(pattern, text)), None)
