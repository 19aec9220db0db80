"""No op that names axes is written in another order without an adapter."""

import pytest
from helpers.models import model
from onnxruntime.capi._pybind_state import get_all_operator_schema

import layoutlab as ll
from layoutlab.backends.registry import find_target
from layoutlab.readers.onnx.runtime_operators import RUNTIME_DOMAINS
from layoutlab.readers.onnx.standard_operators import STANDARD
from layoutlab.writers.onnx.kernels import ADAPTERS

ABOUT_AXES = {"axis", "axes", "dim", "perm", "pads", "repeats", "shape", "scales", "sizes", "equation", "transA"}
# Each is written by other means, or is of a family that the target holds in place.
NEED_NONE = {
    "views": "ExpandDims Flatten Reshape Squeeze Transpose Unsqueeze",
    "windows": "AveragePool Conv ConvInteger ConvTranspose FusedConv LpPool MaxPool QLinearConv",
    "from the axis on, which stays innermost": "LayerNormalization RMSNormalization SimplifiedLayerNormalization",
    "its scales belong to its packed weight": "MatMulNBits",
}


def test_every_op_whose_schema_names_axes_has_an_adapter_or_is_held_in_place():
    read = {("", op) for op in STANDARD} | {(domain, op) for domain, rows in RUNTIME_DOMAINS.items() for op in rows}
    naming = {
        (schema.domain, schema.name)
        for schema in get_all_operator_schema()
        if ABOUT_AXES & {*schema.attributes, *(each.name for each in schema.inputs)}
        and "broadcast" not in schema.attributes  # a form from before opset 7, which has no rule
    }
    held, excused = find_target("onnx").by_op, " ".join(NEED_NONE.values()).split()
    assert len(read & naming) > 80
    assert [
        (domain, op)
        for domain, op in sorted(read & naming)
        if op not in ADAPTERS and op not in excused and f"{domain}.{op}".lstrip(".") not in held
    ] == []


@pytest.mark.parametrize("body", ["Softmax(a)", "Concat<axis=0>(a, a)", "Pad(a, pads)"])
def test_one_without_is_refused(body, tmp_path, monkeypatch):
    monkeypatch.delitem(ADAPTERS, body.partition("(")[0].partition("<")[0])
    text = f"g (float[3,3] x) => (y) <int64[4] pads = {{1,0,0,0}}> {{ a = Transpose(x) b = {body} y = Transpose(b) }}"
    with pytest.raises(ll.LayoutLabError, match=r"cannot write 'b' .* with its axes in another order"):
        ll.rewrite(ll.assign(ll.load(model(text)), strategy="optimal"), tmp_path / "m.onnx", verify=False)
