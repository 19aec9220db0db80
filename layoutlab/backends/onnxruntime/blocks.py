"""How many channels the runtime puts in a block on this machine, which neither its graph nor its profile states."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import onnx
from onnx import helper

from layoutlab.backends.onnxruntime.session import OnnxCase


@cache
def block_size() -> int:
    """It pads a convolution with one filter to a whole block. The answer is 1 where it has no blocked kernels."""
    ones = np.ones((1, 1, 1, 1), np.float32)
    image, result = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ones.shape) for name in "xy")
    nodes, weights = [helper.make_node("Conv", ["x", "w"], ["y"])], [onnx.numpy_helper.from_array(ones, "w")]
    graph = helper.make_graph(nodes, "probe", [image], [result], weights)
    with tempfile.TemporaryDirectory(prefix="layoutlab-") as scratch:
        file = Path(scratch) / "probe.onnx"
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), file)
        saved = OnnxCase("a probe", file, None, {"x": ones}, threads=1).record(1).graph_file
        return int(onnx.load(saved, load_external_data=False).graph.initializer[0].dims[0])
