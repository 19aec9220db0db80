"""Predictions for ExecuTorch's portable kernels, against recorded runs and against the real runtime."""

import json
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F  # noqa: N812
from executorch.exir import to_edge
from helpers.portable import Calling, in_order, lower_and_run, outcome_of
from helpers.sweeps import sampled
from torch import nn

import layoutlab as ll

RECORDED = json.loads((Path(__file__).parents[2] / "fixtures/portable_ops.json").read_text())
CL = torch.channels_last
PROGRAMS = {
    "relu": nn.ReLU(),
    "sigmoid": nn.Sigmoid(),
    "gelu": nn.GELU(),
    "hardtanh": nn.Hardtanh(),
    "conv2d": nn.Conv2d(4, 5, 3),
    "conv2d_depthwise": nn.Conv2d(4, 4, 3, groups=4),
    "conv_transpose2d": nn.ConvTranspose2d(4, 5, 2, 2),
    "batch_norm": nn.BatchNorm2d(4).eval(),
    "group_norm": nn.GroupNorm(2, 4),
    "layer_norm": nn.LayerNorm(8),
    "linear": nn.Linear(8, 5),
    "max_pool2d": nn.MaxPool2d(2),
    "avg_pool2d": nn.AvgPool2d(2),
    "mean": lambda x: x.mean((2, 3), keepdim=True),
    "sum": lambda x: x.sum(1),
    "amax": lambda x: x.amax(1, keepdim=True),
    "softmax": nn.Softmax(1),
    "upsample_nearest": nn.Upsample(scale_factor=2),
    "upsample_bilinear": nn.Upsample(scale_factor=2, mode="bilinear"),
    "pad": nn.ZeroPad2d(1),
    "permute": lambda x: x.permute(0, 2, 3, 1),
    "transpose": lambda x: x.transpose(2, 3),
    "flatten_hw": nn.Flatten(2),
    "flatten_chw": nn.Flatten(1),
    "slice": lambda x: x[:, 1:3],
    "split": lambda x: x.split(2, 1)[0],
    "unsqueeze": lambda x: x.unsqueeze(1),
    "pixel_shuffle": nn.PixelShuffle(2),
    "clone": torch.clone,
    "to_contiguous": lambda x: x.to(memory_format=torch.contiguous_format, copy=not x.is_contiguous()),
    "to_channels_last": lambda x: x.to(memory_format=CL),
    "add": torch.add,
    "mul": torch.mul,
    "cat": lambda x, y: torch.cat([x, y], 1),
}
OUTCOMES = {"ok": "ok", "wrong_values": "wrong-result", "runtime_error": "error", "export_error": "error"}
INDEX = torch.tensor([1, 0, 1])
MORE_PROGRAMS = {
    "silu": F.silu,
    "hardswish": F.hardswish,
    "scalar_operand": lambda x: x - 1,
    "scalar_argument": lambda x: x**2,
    "broadcast": lambda x: x.mean((2, 3), keepdim=True) * x,
    "inner_view": lambda x: x.flatten(2).relu(),
    "select": lambda x: x[:, 1],
    "expand": lambda x: x.expand(3, 2, 4, 6, 8),
    "flip": lambda x: x.flip(1),
    "roll": lambda x: x.roll(1, 1),
    "index": lambda x: x[:, INDEX],
    "var": lambda x: x.var(1),
    "whole_mean": torch.mean,
    "log_softmax": lambda x: x.log_softmax(1),
    "topk": lambda x: x.topk(2, 1)[0],
    "cat_of_batches": lambda x: torch.cat([x, x]),
    "pad_of_nothing": lambda x: F.pad(x, (0, 0)),
    "reflect": nn.ReflectionPad2d(1),
    "global_pool": nn.AdaptiveAvgPool2d(1),
    "instance_norm": F.instance_norm,
    "pixel_unshuffle": nn.PixelUnshuffle(2),
    "dropout": nn.Dropout().eval(),
    "one_channel_out": nn.Conv2d(4, 1, 1),
    "one_pixel": lambda x: F.max_pool2d(x, (6, 8)).relu(),
    "cast": lambda x: x.double(),
    "diagonal": lambda x: x.diagonal(0, 2, 3),
    "as_strided": lambda x: x.as_strided((2, 3), (3, 1)),
    "index_put": lambda x: x.index_put((INDEX[:2],), x.relu()),
    "antialiased": lambda x: F.interpolate(x, size=(3, 4), mode="bilinear", antialias=True),
    "overwritten_columns": lambda x: x.slice_scatter(F.max_pool2d(x, (1, 4)), 3, 1, 3),
    "overwritten_images": lambda x: torch.cat([x, x]).slice_scatter(x.relu(), 0, 1, 3),
    "overwritten_from_another_format": lambda x: torch.ones(3, 4, 6, 8).slice_scatter(x, 0, 1, 3),
    "channels_last_weight": nn.Conv2d(4, 5, 3).to(memory_format=CL),
    "channels_last_depthwise_weight": nn.Conv2d(4, 4, 3, groups=4).to(memory_format=CL),
}


def exported_with(program, layouts):
    torch.manual_seed(0)
    inputs = tuple(in_order(torch.randn(RECORDED["input_shape"]), RECORDED["layouts"][name]) for name in layouts)
    return torch.export.export(program if isinstance(program, nn.Module) else Calling(program), inputs), inputs


def test_all_recorded_runs_are_predicted():
    assert len(RECORDED["cases"]) == 78
    for case in RECORDED["cases"]:
        plan = ll.assign(ll.load(exported_with(PROGRAMS[case["name"]], case["inputs"])[0]), "executorch", "current")
        assert outcome_of(plan) == OUTCOMES[case["status"]], case
        assert (plan.to_dict()["unsure"], plan.to_dict()["unmodelled"]) == ([], {}), case
        if case["status"] == "ok":
            assert list(plan.tensors.loc[plan.graph.outputs[0], "dim_order"]) == case["output_dim_order"], case


@pytest.mark.parametrize(
    ("name", "layout"),
    sampled(
        [(name, "channels_last") for name in [*MORE_PROGRAMS, "cat", "layer_norm", "batch_norm", "linear"]]
        + [
            ("pixel_shuffle", "channels_last"),
            ("channels_last_weight", "contiguous"),
            ("to_channels_last", "contiguous"),
        ]
    ),
)
def test_the_exported_edge_and_lowered_programs_all_predict_the_real_run(name, layout):
    exported, inputs = exported_with((PROGRAMS | MORE_PROGRAMS)[name], [layout] * (1 + (name == "cat")))
    outcome, edge, lowered = lower_and_run(exported, inputs)
    predicted = [
        outcome_of(ll.assign(ll.load(source), "executorch", "current")) for source in (exported, edge, lowered)
    ]
    assert predicted == [outcome] * 3


@pytest.mark.parametrize(
    ("way", "dtype", "axis", "outcome"),
    [
        ("quantize", torch.float32, None, "ok"),
        ("quantize", torch.float32, 0, "ok"),
        ("quantize", torch.float32, 1, "wrong-result"),
        ("dequantize", torch.int8, None, "ok"),
        ("dequantize", torch.int8, 1, "wrong-result"),
    ],
)
def test_a_scale_for_each_channel_is_misread_in_channels_last(way, dtype, axis, outcome):
    import executorch.kernels.quantized  # noqa: F401
    from torch.ao.quantization.fx import _decomposed  # noqa: F401

    image = (torch.randn(4, 4, 3, 5) * 9).to(dtype, memory_format=CL)
    scales = (0.5, 0) if axis is None else (torch.linspace(0.2, 2, 4).double(), torch.arange(4), axis)
    op = getattr(torch.ops.quantized_decomposed, f"{way}_per_{'tensor' if axis is None else 'channel'}")
    exported = torch.export.export(Calling(lambda x: op(x, *scales, -128, 127, torch.int8)), (image,))
    plan = ll.assign(ll.load(exported), "executorch", "current")
    assert (outcome_of(plan), plan.to_dict()["unsure"]) == (outcome, [])
    if (way, axis) != ("dequantize", 1):  # that kernel also writes past its result, and would crash the tests
        assert lower_and_run(exported, (image,))[0] == outcome


@pytest.mark.parametrize(
    ("name", "layout"),
    [(name, "channels_last") for name in ("relu", "clone", "mean", "avg_pool2d", "to_contiguous", "cast")]
    + [("to_channels_last", "contiguous")],
)
def test_without_dim_order_ops(name, layout):
    exported, inputs = exported_with((PROGRAMS | MORE_PROGRAMS)[name], [layout])
    outcome = lower_and_run(exported, inputs, _skip_dim_order=True)[0]
    for source in (exported, to_edge(exported)):  # for the second, the pass is reverted
        assert outcome_of(ll.assign(ll.load(source), "executorch-skip-dim-order", "current")) == outcome


def test_the_verifier_refuses_a_mix_of_both_kinds_of_op():
    from executorch.exir.dialects._ops import ops
    from executorch.exir.verification.verifier import EXIREdgeDialectVerifier

    edge = to_edge(exported_with(lambda x: x.double().relu().float(), ["contiguous"])[0]).exported_program()
    assert outcome_of(ll.assign(ll.load(edge))) == "ok"
    node = next(node for node in edge.graph.nodes if "dim_order" in node.name)
    node.target, node.kwargs = ops.edge.aten._to_copy.default, {"dtype": torch.float64}
    with pytest.raises(Exception, match="_to_copy"):
        EXIREdgeDialectVerifier()(edge.graph_module)
    (problem,) = ll.assign(ll.load(edge)).to_dict()["problems"]
    assert (problem["at"], "SpecViolationError" in problem["message"]) == (node.name, True)


def test_a_problem_names_the_node_the_cause_and_the_fix():
    model = nn.Sequential(nn.Conv2d(4, 4, 1), nn.ReLU(), nn.ZeroPad2d(1))
    plan = ll.assign(ll.load(exported_with(model, ["contiguous"])[0]), "executorch", "current", {"input": "NHWC"})
    (problem,) = plan.to_dict()["problems"]
    assert (problem["at"], problem["kind"]) == ("pad", "wrong-result")
    assert "make 'relu' contiguous first" in problem["message"]
    assert "you pinned 'input' to NHWC; that carries through 'conv2d' and 'relu'" in problem["message"]


def test_optimal_fixes_a_failing_model_where_the_tensor_is_smallest():
    conv, pool, norm = nn.Conv2d(4, 8, 1), nn.MaxPool2d(2), nn.BatchNorm2d(8)
    exported, inputs = exported_with(nn.Sequential(conv, pool, norm).eval(), ["channels_last"])
    assert lower_and_run(exported, inputs)[0] == "error"
    plan = ll.assign(ll.load(exported), "executorch", "optimal", {"input": "NHWC"})
    assert (outcome_of(plan), list(plan.copies["tensor"]), plan.copy_bytes) == ("ok", ["max_pool2d"], 768)
    fixed = Calling(lambda conv, pool, norm, x: norm(pool(conv(x)).contiguous()), conv, pool, norm)
    assert lower_and_run(torch.export.export(fixed, inputs), inputs)[0] == "ok"


def test_a_lowered_program_fed_in_another_order_is_silently_wrong():
    graph = ll.load(to_edge(exported_with(nn.Conv2d(4, 5, 3), ["contiguous"])[0]).to_executorch())
    assert outcome_of(ll.assign(graph, pins={graph.inputs[0]: "NHWC"})) == "wrong-result"
    with pytest.raises(ll.LayoutLabError, match="is lowered already"):
        ll.assign(graph, pins={graph.outputs[0]: "NHWC"})
