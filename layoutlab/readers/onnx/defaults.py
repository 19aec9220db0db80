"""Inputs with a default: ONNX lets a caller override an initializer that is listed as an input too."""

from layoutlab.graph.ir import Program
from layoutlab.readers.onnx.source import OnnxSource
from layoutlab.tensor.types import TensorType

_FIRST_WITH_DEFAULTS = 4  # before this IR version every initializer had to be listed, and was a constant all the same


def optional_inputs(program: Program) -> dict[str, TensorType]:
    """The weights that a caller may feed, with the types that the model declares for that."""
    source = program.source
    if not isinstance(source, OnnxSource) or source.model.ir_version < _FIRST_WITH_DEFAULTS:
        return {}
    graph, own_names = source.graphs[""]
    names = (own_names.get(value.name) for value in graph.input)
    return {name: program.declared[name] for name in names if name is not None and name in program.weights}
