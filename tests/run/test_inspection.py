"""Run-time reads against what TVM's Relax gave, and `inspect` against the frameworks."""

import ctypes
import json
from operator import attrgetter
from pathlib import Path

import jax.numpy as jnp
import ml_dtypes
import numpy as np
import pytest
import torch

import layoutlab as ll
from layoutlab.tensor.arrays import DLTensor
from layoutlab.tensor.dlpack import data_type

CASES = json.loads((Path(__file__).parents[1] / "fixtures" / "inspect_cases.json").read_text())
new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class Producer:
    """A DLPack producer of any DLTensor, even one that no framework would export."""

    name = b"dltensor"

    def __init__(self, dtype, shape, strides, byte_offset):
        self.data = ctypes.create_string_buffer(4096)
        self.lists = [(ctypes.c_int64 * len(shape))(*values) for values in (shape, strides)]
        self.tensor = DLTensor(
            ctypes.addressof(self.data), 1, 0, len(shape), *data_type(dtype), *self.lists, byte_offset
        )

    def __dlpack__(self):
        return new_capsule(ctypes.addressof(self.tensor), self.name, None)


def shape_in(record):
    return record.get("shape", [None] * record["ndim"] if "ndim" in record else None)


def outcome(case, build):
    """The plan and the outputs, or the stage at which it fails."""
    b = ll.Builder()
    try:
        x = b.input("x", shape_in(case["declared"]), case["declared"].get("dtype"))
        plan = ll.assign(b.graph(*build(b, x)))
    except ll.LayoutLabError:
        return None, "compile"
    if plan.to_dict()["problems"]:
        return plan, "compile"
    try:
        return plan, plan.run({"x": Producer(**case["tensor"])}).outputs
    except ll.LayoutLabError:
        return plan, "run"


def test_every_read_gives_the_true_value_and_folds_only_to_that():
    for case in CASES["inspect"]:
        field, _, axis = case["read"].rstrip("]").partition("[")
        pick = (lambda value, axis=axis: value[int(axis)]) if axis else (lambda value: value)
        plan, got = outcome(case, lambda b, x, field=field, pick=pick: [pick(attrgetter(field)(x))])
        true, folding = case["results"]["0.27"], case["results"]["0.25"]
        assert (got if isinstance(got, str) else got[0].item()) == true.get("value", true.get("stage")), case
        if "value" in true:
            (value,) = plan.reads["value"]
            assert (value is not None) == (folding["folded"] and "stride" not in field and "offset" not in field) or (
                field == "shape" and "ndim" in case["declared"]
            ), case
            assert value is None or isinstance(value, str) or value == true["value"], case


def test_every_match_cast_binds_or_fails_as_in_relax():
    for case in CASES["match_cast"]:
        true, target = case["results"]["0.27"], case["target"]

        def build(b, x, true=true, target=target):
            cast = b.match_cast(x, shape_in(target), target.get("dtype"))
            return [cast, *(cast.shape[target["shape"].index(name)] for name in true.get("bound", ()))]

        plan, got = outcome(case, build)
        assert (got if isinstance(got, str) else [size.item() for size in got[1:]]) == true.get(
            "stage", list(true.get("bound", {}).values())
        ), case
        if true.get("bound"):
            assert set(true["bound"]) <= set(plan.tensors.loc["match_cast1", "shape"])


def either_half(dtype=None):
    b = ll.Builder()
    w = b.input("w", None, dtype)
    return b.graph(
        b.cond(
            w.dtype.type_code == 4,
            lambda: b.cast(b.match_cast(w, ["n"], "bfloat16"), "float32"),
            lambda: b.cast(b.match_cast(w, ["n"], "float16"), "float32"),
        )
    )


@pytest.mark.parametrize("case", CASES["normalise_f16_or_bf16"], ids=lambda case: case["dtype"])
def test_one_graph_takes_float16_or_bfloat16(case):
    plan, true = ll.assign(either_half()), case["results"]["0.27"]
    assert plan.tensors.loc["cond1", ["shape", "dtype"]].tolist() == [("n",), "float32"]
    for feed in (
        np.array(case["values"], case["dtype"]),
        torch.tensor(case["values"], dtype=getattr(torch, case["dtype"])),
    ):
        if "error" in true:
            with pytest.raises(ll.LayoutLabError, match="'w' is float32, not float16"):
                plan.run({"w": feed})
        else:
            assert plan.run({"w": feed}).outputs[0].tolist() == true["float32"]


def test_a_branch_on_a_folded_dtype_is_pruned():
    record = ll.assign(either_half("bfloat16")).to_dict()
    assert record["problems"] == []
    assert [check["at"] for check in record["checks"]] == ["match_cast1"]


def test_strides_and_offsets_fold_to_what_a_run_finds():
    b = ll.Builder()
    x = b.input("x", ("n", 4, 5, 6))
    y = b.relu(x).named("y")
    piece = b.split(y, 0, size_splits=[1, "n - 1"])[1]
    graph = b.graph(x.strides[1], x.byte_offset, y.strides[0], y.strides[1], piece.byte_offset, piece.elem_offset)
    feed = {"x": np.ones((4, 4, 5, 6), "f")[1:]}
    for pins, folded in (
        ({}, [None, None, 120, 30, 480, 120]),
        ({"x": "NHWC", "y": "NHWC"}, [1, None, 120, 1, 480, 120]),
    ):
        plan = ll.assign(graph, strategy="optimal", pins=pins)
        assert plan.reads["value"].tolist() == folded
        assert [value.item() for value in plan.run(feed).outputs] == [folded[0] or 30, 0 if pins else 480, *folded[2:]]


def test_a_branch_on_a_stride_is_pruned_by_the_plan():
    b = ll.Builder()
    y = b.relu(b.input("x", (4, 4))).named("y")
    graph = b.graph(b.cond(y.strides[1] == 1, lambda: y, lambda: b.transpose(b.transpose(y) @ y)))
    rows, columns = (ll.assign(graph, pins={"y": order}) for order in ((0, 1), (1, 0)))
    assert rows.copy_bytes == 0 < columns.copy_bytes
    assert columns.pin("y", (0, 1)) == rows
    assert all(plan.run().copy_bytes == plan.copy_bytes for plan in (rows, columns))


def test_a_stride_that_its_own_branch_would_change_is_left_to_run_time():
    b = ll.Builder()
    y = b.relu(b.transpose(b.input("x", (4, 4)) @ b.weight("w", (4, 4)))).named("y")
    z = b.concat([y, y]).named("z")
    by_rows, by_columns = (lambda: b.sum(z @ y)), (lambda: b.sum(b.transpose(z) @ z))
    graph = b.graph(b.cond(z.strides[1] == 1, by_columns, by_rows))
    for strategy in ("current", "propagate", "optimal"):
        plan = ll.assign(graph, strategy=strategy)
        (folded,) = plan.reads["value"]
        assert folded in (None, plan.run().tensors["strides1"].item())
        assert (folded is None) == any("left to run time" in note for note in plan.to_dict()["notes"])


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "bool", "int8", "complex64", "float8_e4m3fn", "float8_e5m2"])
def test_inspect_agrees_with_torch_and_with_its_dlpack_export(dtype):
    whole = torch.zeros(2, 6, 4, 5, dtype=getattr(torch, dtype)).permute(0, 2, 3, 1)
    for tensor in (whole, whole[:, 1:], whole[1, :, :1], whole[0, 0, 0].expand(3, 6)):
        fields = ll.inspect(tensor)
        assert (fields.shape, fields.strides, fields.elem_offset) == (
            tensor.shape,
            tensor.stride(),
            tensor.storage_offset(),
        )
        assert (str(fields.dtype), fields.dim_order) == (dtype, tensor.dim_order())
        assert fields.is_ambiguous == (1 in tensor.shape or 0 in tensor.stride())
    exported = type("Exported", (), {"__dlpack__": lambda self, **options: whole.__dlpack__(**options)})()
    assert ll.inspect(exported) == ll.inspect(whole)


def test_inspect_reads_numpy_and_jax():
    whole = np.zeros((4, 6), ml_dtypes.bfloat16)
    fields = ll.inspect(whole[1:, ::-2].T)
    assert (tuple(fields.dtype), fields.strides, fields.byte_offset) == ((4, 16, 1), (-2, 6), 22)
    assert (fields.dim_order, fields.is_dense, fields.ndim) == ((1, 0), False, 2)
    fields = ll.inspect(jnp.zeros((2, 3), jnp.float16))
    assert (str(fields.dtype), fields.strides, fields.is_dense) == ("float16", (3, 1), True)
    for bad in ([1, 2], np.array(["a"]), torch.eye(2).to_sparse()):
        with pytest.raises(ll.LayoutLabError):
            ll.inspect(bad)
