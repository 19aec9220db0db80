"""Split, against what PyTorch, NumPy and ONNX Runtime did."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers.models import plan_of

import layoutlab as ll

CASES = json.loads((Path(__file__).parents[1] / "fixtures" / "split_cases.json").read_text())


def split(b, x, case, argument):
    if "opset 13" in case["op"]:
        return b.split(x, case["axis"], num_splits=argument)
    return b.split_like(case["op"].partition("(")[0].replace("np.", "numpy."), x, argument, case["axis"])


def sizes_in(plan, case, feeds):
    try:
        outputs = plan.run(feeds).outputs
    except ll.LayoutLabError:
        return None
    return [piece.shape[case["axis"]] for piece in (outputs[0] if isinstance(outputs[0], list) else outputs)]


@pytest.mark.parametrize("op", sorted({case["op"] for case in CASES["sizes"]}))
def test_sizes_agree_when_known_ahead_and_when_known_only_at_run_time(op):
    for case in (case for case in CASES["sizes"] if case["op"] == op):
        b, feeds = ll.Builder(), {"x": np.zeros(case["shape"], "f")}
        plan = ll.assign(b.graph(split(b, b.input("x", case["shape"]), case, case["arg"])))
        inferred = None if plan.to_dict()["problems"] else plan.pieces["size"].tolist()
        assert inferred == sizes_in(plan, case, feeds) == case.get("sizes"), case

        b, amounts = ll.Builder(), np.atleast_1d(case["arg"]).tolist()
        fed = [b.input(f"k{index}", (), "int64") for index in range(len(amounts))]
        graph = b.graph(split(b, b.input("x"), case, fed if isinstance(case["arg"], list) else fed[0]))
        feeds |= {each.name: amount for each, amount in zip(fed, amounts, strict=True)}
        assert sizes_in(ll.assign(graph), case, feeds) == case.get("sizes"), case


def test_pieces_lie_where_pytorchs_do():
    for case in CASES["views"]:
        b = ll.Builder()
        graph = b.graph(split(b, b.input("x", case["shape"]), case, case["arg"]))
        plan = ll.assign(graph, "onednn", pins=dict.fromkeys(["x", *graph.outputs], case["input"]))
        run = plan.run()
        for true, (_, row) in zip(case["pieces"], plan.pieces.iterrows(), strict=True):
            assert (row["kind"], row["offset"]) == (
                "dense view" if true["dense"] else "strided view",
                true["storage_offset"],
            ), case
            fields, record = ll.inspect(run.tensors[row["tensor"]]), plan.tensors.loc[row["tensor"]]
            assert fields.strides == record["strides"] == tuple(true["strides"]), case
            assert fields.elem_offset == record["offset"] == true["storage_offset"], case
            assert np.shares_memory(run.tensors["x"], run.tensors[row["tensor"]]) == (0 not in fields.shape)


def test_a_target_says_which_views_its_kernels_take():
    b = ll.Builder()
    x = b.input("x", (1, 6, 4, 5))
    graph = b.graph(*map(b.relu, [*b.split(x, 1, num_splits=2), *b.split(x, 2, num_splits=2)]))
    kinds = {target: ll.assign(graph, target).pieces["kind"].tolist()[::2] for target in ("onnx", "nhwc", "onednn")}
    assert kinds == {"onnx": ["copy", "copy"], "nhwc": ["dense view", "copy"], "onednn": ["dense view", "strided view"]}
    tensors = ll.assign(graph, "nhwc").run().tensors
    assert [np.shares_memory(tensors["x"], tensors[name]) for name in ("split1[1]", "split2[1]")] == [True, False]


def test_a_piece_is_dense_only_if_it_is_so_at_every_size():
    b = ll.Builder()
    graph = b.graph(b.split(b.input("x", ("n", 6, 4)), 1, num_splits=2))
    assert set(ll.assign(graph).pieces["kind"]) == {"copy"}
    assert set(ll.assign(ll.load(graph, dims={"n": 1})).pieces["kind"]) == {"dense view"}


def test_a_dynamic_axis_gives_formulas_and_checks():
    b = ll.Builder()
    x, k = b.input("x", ("n", 8)), b.size("k")
    graph = b.graph(b.split(x, num_splits=3), b.split(x, size_splits=[k, x.shape[0] - k]))
    plan = ll.assign(graph)
    assert plan.pieces["size"].tolist() == ["n//3"] * 3 + ["k", "n - k"]
    assert plan.pieces["offset"].tolist()[3:] == [0, "8*k"]
    assert [check["condition"] for check in plan.to_dict()["checks"]] == ["n == 3*(n//3)", "n - k >= 0"]
    assert [len(piece) for piece in plan.run({"x": np.ones((6, 8), "f"), "k": 5}).outputs] == [2, 2, 2, 5, 1]
    assert ll.assign(ll.load(graph, dims={"n": 9, "k": 4})).pieces["size"].tolist() == [3, 3, 3, 4, 5]


def test_an_unknown_number_of_pieces_is_said_and_then_resolved():
    b = ll.Builder()
    pieces = b.split(b.input("x", ("n", 2)), split_size=4)
    with pytest.raises(ll.LayoutLabError, match=r"number of pieces is \(n \+ 3\)//4"):
        list(pieces)
    graph = b.graph(pieces, b.relu(pieces[-1]))
    assert "len(split1)" in graph.open_sizes
    every, last = ll.assign(graph).run({"x": np.ones((10, 2), "f")}).outputs
    assert ([len(piece) for piece in every], len(last)) == ([4, 4, 2], 2)
    static = ll.load(graph, dims={"n": 10})
    assert (static.outputs, static.open_sizes) == (("split1[0]", "split1[1]", "split1[2]", "relu1"), {})
    assert ll.assign(static).tensors.loc["relu1", "shape"] == (2, 2)


@pytest.mark.parametrize("ways", [{}, {"num_splits": 2, "split_size": 3}, {"size_splits": [3, 3], "num_splits": 2}])
def test_a_split_takes_exactly_one_way(ways):
    b = ll.Builder()
    with pytest.raises(ll.LayoutLabError, match="exactly one of num_splits, size_splits, split_size"):
        b.split(b.input("x", (6,)), **ways)


def test_exported_splits_share_the_op():
    class Splits(torch.nn.Module):
        def forward(self, x):
            return *x.tensor_split([7, 3], 1), *x.tensor_split(4, 1), *x.chunk(3, 1), *x.split(6, 1)

    x = torch.zeros(1, 10, 3)
    pieces, true = ll.assign(ll.load(torch.export.export(Splits(), (x,)))).pieces, Splits()(x)
    assert pieces[["size", "offset"]].values.tolist() == [[each.shape[1], each.storage_offset()] for each in true]
    assert set(pieces["kind"]) == {"dense view"}
    onnx = plan_of("g (float[2,10] x) => (float[] c) { a, b, c = Split<axis=1, num_outputs=3>(x) }").pieces
    assert onnx[["start", "size", "kind"]].values.tolist() == [[0, 4, "copy"], [4, 4, "copy"], [8, 2, "copy"]]
