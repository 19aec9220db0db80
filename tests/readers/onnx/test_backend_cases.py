"""ONNX's own test models, with everything that they declare about their outputs cleared."""

import warnings
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx.backend.test.case.node import collect_testcases

import layoutlab as ll

LIGHT_MODELS = sorted((Path(onnx.__file__).parent / "backend/test/data/light").glob("light_*.onnx"))


def as_array(value):
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else np.asarray(value)


def cleared(case, inputs_as_constants=False):
    proto = onnx.ModelProto()
    proto.CopyFrom(case.model)
    del proto.graph.value_info[:]
    for output in proto.graph.output:
        output.ClearField("type")
    if inputs_as_constants:
        for value, data in zip(proto.graph.input, case.data_sets[0][0], strict=True):
            proto.graph.initializer.append(onnx.numpy_helper.from_array(as_array(data), value.name))
    return proto


def resolved_by_onnx(proto):
    tensors = [
        output.type.tensor_type for output in onnx.shape_inference.infer_shapes(proto, data_prop=True).graph.output
    ]
    return all(
        t.elem_type and t.HasField("shape") and all(d.HasField("dim_value") for d in t.shape.dim) for t in tensors
    )


def judge(case, proto):
    """Whether layoutlab resolves every output, and what it says that the expected outputs contradict."""
    plan = ll.assign(ll.load(proto), strategy="optimal").to_dict()
    resolved, wrong = True, [problem["message"] for problem in plan["problems"]]
    for output, value in zip(proto.graph.output, case.data_sets[0][1], strict=True):
        expected, tensor = as_array(value), plan["tensors"][output.name]
        shape, dtype = tensor["shape"], tensor["dtype"]
        resolved &= dtype is not None and shape is not None and all(isinstance(size, int) for size in shape)
        shape_fits = shape is None or (
            len(shape) == expected.ndim
            and all(isinstance(a, str) or a == b for a, b in zip(shape, expected.shape, strict=True))
        )
        if not shape_fits or dtype not in (None, "object" if expected.dtype.kind == "U" else expected.dtype.name):
            wrong.append(f"{output.name}: {dtype}{shape}, expected {expected.dtype}{list(expected.shape)}")
    return resolved, [f"{case.name}: {text}" for text in wrong]


@pytest.fixture(scope="module")
def cases():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        every = collect_testcases(None)

    def has_only_tensors(case):
        return all(value.type.HasField("tensor_type") for value in [*case.model.graph.input, *case.model.graph.output])

    return [case for case in every if has_only_tensors(case)]


@pytest.mark.sweep
@pytest.mark.parametrize("inputs_as_constants", [False, True], ids=["as-shipped", "inputs-as-constants"])
def test_single_nodes_are_never_wrong_and_nearly_all_resolved(cases, inputs_as_constants):
    theirs, both, ours, wrong = 0, 0, 0, []
    single = [case for case in cases if len(case.model.graph.node) == 1]
    for case in single:
        proto = cleared(case, inputs_as_constants)
        resolved, faults = judge(case, proto)
        by_onnx = resolved_by_onnx(proto)
        theirs, both, ours, wrong = theirs + by_onnx, both + (by_onnx and resolved), ours + resolved, wrong + faults
    print(f"{len(single)} cases: onnx resolves {theirs}, layoutlab {both} of those and {ours} in all")
    assert wrong == []
    assert theirs > 1000
    assert both >= 0.95 * theirs


@pytest.mark.sweep
def test_expanded_functions_are_never_wrong(cases):
    expanded = [case for case in cases if len(case.model.graph.node) > 1]
    assert len(expanded) > 400
    assert [fault for case in expanded for fault in judge(case, cleared(case))[1]] == []


def test_all_nine_light_models_are_found():
    assert len(LIGHT_MODELS) == 9


@pytest.mark.parametrize("path", LIGHT_MODELS, ids=lambda path: path.stem)
def test_light_models_are_fully_modelled(path):
    plan = ll.assign(ll.load(path), target="nhwc").to_dict()
    expected = onnx.load_tensor(path.with_name(f"{path.stem}_output_0.pb"))
    assert (plan["unmodelled"], plan["problems"], plan["optimal"]) == ({}, [], True)
    assert plan["tensors"][onnx.load(path).graph.output[0].name]["shape"] == list(expected.dims)
    assert all(tensor["bytes"] is not None for tensor in plan["tensors"].values())
