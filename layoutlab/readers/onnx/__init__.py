"""The ONNX reader, for opset 9 onward."""

from dataclasses import replace
from pathlib import Path

import onnx

from layoutlab.graph.ir import Program
from layoutlab.readers.onnx.program import build_program
from layoutlab.readers.onnx.skim import read_without_weights
from layoutlab.support.errors import ModelError
from layoutlab.support.gc import collector_paused


def read_onnx_file(path: Path) -> Program:
    model = read_without_weights(path)
    try:
        return replace(build_program(model, path.name, path.parent), path=path.absolute())
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from None


@collector_paused()
def read_onnx_model(model: object) -> Program:
    if not isinstance(model, onnx.ModelProto):
        raise ModelError(f"A {type(model).__module__}.{type(model).__name__} is not an ONNX model.")
    return build_program(model, model.graph.name or "model", None)
