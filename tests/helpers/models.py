"""Small ONNX models written as text, and ONNX Runtime as the judge of what they do."""

import numpy as np
import onnx
import onnxruntime

import layoutlab as ll

onnxruntime.set_default_logger_severity(4)


def model(text, opset=21, **weights):
    """`text` is ONNX's own syntax. Each keyword adds a float weight of that shape."""
    proto = onnx.parser.parse_model(
        f'<ir_version: 10, opset_import: ["" : {opset}, "local" : 1, "custom" : 1, "com.microsoft" : 1]> {text}'
    )
    for name, shape in weights.items():
        proto.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(shape, np.float32), name))
    return proto


def plan_of(text, target=None, strategy=None, pins=None, dims=None, opset=21, **weights):
    return ll.assign(ll.load(model(text, opset, **weights), dims=dims), target, strategy, pins)


def copies_of(plan):
    return [(copy["at"], copy["kind"], copy["bytes"]) for copy in plan.to_dict()["copies"]]


def session_of(proto):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(proto.SerializeToString(), options)


def run_all(proto, sizes):
    """Every node's results in a real run, with inputs of ones at these sizes."""
    exposed = onnx.ModelProto()
    exposed.CopyFrom(proto)
    names = [name for node in proto.graph.node for name in node.output if name]
    del exposed.graph.output[:]
    exposed.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    feeds = {}
    for value in proto.graph.input:
        tensor = value.type.tensor_type
        shape = [sizes[dim.dim_param] if dim.dim_param else dim.dim_value for dim in tensor.shape.dim]
        feeds[value.name] = np.ones(shape, onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type))
    return dict(zip(names, session_of(exposed).run(None, feeds), strict=True))


def evaluated(formula, sizes):
    """Python's own reading of a size or a condition that layoutlab printed."""
    return eval(str(formula), {"__builtins__": {}, "min": min, "max": max}, dict(sizes))


def assert_shapes_match_runs(proto, *runs):
    """Both the symbolic shapes, and those of the graph specialised to each run."""
    symbolic = ll.assign(ll.load(proto)).to_dict()
    assert (symbolic["problems"], symbolic["unmodelled"]) == ([], {})
    for sizes in runs or [{}]:
        special = ll.assign(ll.load(proto, dims=sizes)).to_dict()
        assert special["problems"] == []
        assert all(evaluated(check["condition"], sizes) for check in symbolic["checks"])
        for name, array in run_all(proto, sizes).items():
            if isinstance(array, list):
                continue
            tensor = symbolic["tensors"][name]
            assert [evaluated(size, sizes) for size in tensor["shape"]] == list(array.shape), (name, tensor, sizes)
            assert special["tensors"][name]["shape"] == list(array.shape), name
            assert tensor["dtype"] == array.dtype.name, name


def example(name, **choices):
    return ll.assign(ll.load(ll.examples.path(name)), **choices)
