"""How many channels the runtime puts in a block on this machine, which neither its graph nor its profile states."""

from functools import cache

import onnx
import onnx.parser

from layoutlab.runtimes.onnxruntime.sessions import RUNTIME, OnnxExecutable, save_optimised
from layoutlab.support.child import in_child
from layoutlab.support.files import scratch_folder

_PROBE = """<ir_version: 8, opset_import: ["": 13]>
    probe (float[1, 1, 1, 1] x) => (float[1, 1, 1, 1] y) <float[1, 1, 1, 1] w = {1}> { y = Conv(x, w) }"""


@cache
def block_size() -> int:
    """Find the block from how the runtime pads a convolution's single filter. It is 1 without blocked kernels."""
    probe = OnnxExecutable("a probe", onnx.parser.parse_model(_PROBE).SerializeToString(), threads=1)
    with scratch_folder() as scratch:
        in_child(RUNTIME, save_optimised, probe, scratch / "probe.onnx")
        return int(onnx.load(scratch / "probe.onnx").graph.initializer[0].dims[0])
