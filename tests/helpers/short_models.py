"""ONNX models in one line each."""

import re

from helpers.models import model

_RUNS = [{"n": 1, "t": 5, "p": 3}, {"n": 3, "t": 8, "p": 6}]


def built(inputs, constants, nodes, opset=21):
    """A name such as `w32x96` is a weight of ones with that shape, and `ms.` is ONNX Runtime's domain."""
    weights = {name: tuple(map(int, name[1:].split("x"))) for name in re.findall(r"\bw\d[\dx]*", nodes)}
    text = f"g ({inputs}) => (y) {f'<{constants}>' if constants else ''} {{ {nodes} }}"
    return model(re.sub(r"(?<![\w.])ms\.", "com.microsoft.", text), opset, **weights)


def runs_of(proto):
    names = {dim.dim_param for value in proto.graph.input for dim in value.type.tensor_type.shape.dim}
    return [{name: size for name, size in run.items() if name in names} for run in _RUNS]
