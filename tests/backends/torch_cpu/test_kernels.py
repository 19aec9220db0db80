"""The replay of eager PyTorch, against real runs under PyTorch's profiler."""

from dataclasses import replace

import pytest
import torch
from helpers.chains import Chain, disagreements, observe
from helpers.portable import Calling, in_order
from torch import nn

import layoutlab as ll
from layoutlab.backends.registry import solve
from layoutlab.graph import aten
from layoutlab.plan.edits import Edits
from layoutlab.readers.torch.program import invocation_of

CL = torch.channels_last


def exported(model, *inputs):
    with torch.no_grad():
        return torch.export.export(model if isinstance(model, nn.Module) else Calling(model), inputs)


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_random_chains_have_the_real_strides_aliases_copies_and_errors(first):
    for seed in range(first, first + 30):
        chain = Chain(seed, 8)
        program = exported(chain, *chain.inputs)
        graph = ll.load(program)
        assert list(disagreements(ll.assign(graph), observe(program, chain.inputs))) == [], seed
        # Fed in another order than it was traced with, nothing that the file says of strides holds.
        order = chain.rng.sample(range(chain.inputs[0].dim()), chain.inputs[0].dim())
        inputs = [torch.empty_permuted(chain.inputs[0].shape, order).copy_(chain.inputs[0]), *chain.inputs[1:]]
        plan = ll.assign(graph, pins={graph.inputs[0]: order})
        assert list(disagreements(plan, observe(program, inputs))) == [], seed


@pytest.mark.parametrize("decomposed", [False, True])
def test_a_transformer_layer(decomposed):
    inputs = [torch.rand(2, 5, 16)]
    program = exported(nn.TransformerEncoderLayer(16, 2, 32, batch_first=True).eval(), *inputs)
    program = program.run_decompositions() if decomposed else program
    plan = ll.assign(ll.load(program))
    assert plan.copy_bytes > 0
    assert list(disagreements(plan, observe(program, inputs), heeds_doubts=False)) == []


@pytest.mark.parametrize(
    ("options", "is_self_attention"),
    [({}, True), ({}, False), ({"num_heads": 3}, True), ({"batch_first": False}, True), ({"bias": False}, True)],
)
def test_attention_is_unsure_exactly_where_the_module_takes_its_fused_path(options, is_self_attention):
    def attend(layer, x, memory):
        other = x if is_self_attention else memory
        return layer(x, other, other, key_padding_mask=torch.zeros(4, 4, dtype=torch.bool))[0]

    model = Calling(attend, nn.MultiheadAttention(12, **{"num_heads": 2, "batch_first": True} | options))
    inputs = torch.rand(4, 4, 12), torch.rand(4, 4, 12)
    with torch.no_grad(), torch.autograd.profiler.profile() as profile:
        model(*inputs)
    is_fused = any(event.name == "aten::_native_multi_head_attention" for event in profile.function_events)
    assert is_fused == (is_self_attention and not options)
    unsure = ll.assign(ll.load(model, inputs)).to_dict()["unsure"]
    assert [entry["at"] for entry in unsure] == (["transpose"] if is_fused else [])


def test_a_view_that_would_raise_is_named_and_fixed():
    model = Calling(lambda conv, x: conv(x).view(2, -1), nn.Conv2d(4, 4, 1))
    graph = ll.load(model, (torch.rand(2, 4, 3, 5),))
    with pytest.raises(RuntimeError, match="view size is not compatible"):
        model(torch.rand(2, 4, 3, 5).to(memory_format=CL))
    pins = {graph.inputs[0]: "channels_last"}
    assert [problem["at"] for problem in ll.assign(graph, pins=pins).to_dict()["problems"]] == ["view"]
    fixed = ll.assign(graph, strategy="optimal", pins=pins).to_dict()
    assert (fixed["problems"], fixed["copy_bytes"], fixed["optimal"]) == ([], 480, False)


def test_weights_copied_on_every_call_are_listed_apart_and_optimal_stores_them_better():
    model, image = nn.Sequential(nn.Conv2d(4, 6, 3), nn.Conv2d(6, 6, 3)), torch.rand(2, 4, 9, 9).to(memory_format=CL)
    program = exported(model, image)
    plan = ll.assign(ll.load(program))
    assert (plan.copy_bytes, plan.to_dict()["cost"]) == (0, sum(observe(program, [image]).copied.values()))
    assert list(plan.weight_copies["bytes"]) == [864, 1296]
    best = ll.assign(plan.graph, strategy="optimal", pins={"input": "NHWC"})
    assert best.changes == dict.fromkeys(["p_0_weight", "p_1_weight"], (0, 2, 3, 1))
    assert best.to_dict()["cost"] == 0
    assert observe(exported(model.to(memory_format=CL), image), [image]).copied == {}


@pytest.mark.parametrize("target", ["torch", "executorch"])
def test_optimal_is_a_replay_of_its_own_changes(target):
    graph = ll.load(ll.examples.path("layout_traps"))
    pins = {graph.inputs[0]: "NHWC"}
    best = ll.assign(graph, target, "optimal", pins)
    request = ll.assign(graph, target, "current", pins | best.changes)._result.request
    again = ll.Plan(solve(graph._typed, replace(request, edits=Edits(removed=best._result.edits.removed)))).to_dict()
    assert (again["cost"], again["problems"], again["tensors"]) == (
        best.to_dict()["cost"],
        [],
        best.to_dict()["tensors"],
    )
    assert again["cost"] < ll.assign(graph, target, "propagate", pins).to_dict()["cost"]


def test_a_pin_inside_the_graph_is_a_conversion():
    graph = ll.load(exported(lambda x: x.relu().tanh(), torch.rand(2, 3, 4, 5)))
    plan = ll.assign(graph, pins={"relu": "NHWC"})
    assert list(plan.copies[["at", "kind", "bytes"]].itertuples(index=False, name=None)) == [("relu", "inserted", 480)]
    assert plan.tensors.loc["tanh", "strides"] == in_order(torch.rand(2, 3, 4, 5), (0, 2, 3, 1)).tanh().stride()


def test_a_kernel_chosen_by_the_machine_is_unsure():
    plan = ll.assign(ll.load(nn.Conv2d(4, 4, 1, groups=4), (torch.rand(2, 4, 3, 3),)))
    assert [entry["at"] for entry in plan.to_dict()["unsure"]] == ["conv2d"]


def test_dense_targets_take_exported_programs():
    plan = ll.assign(ll.load(ll.examples.path("resnet50")), "nhwc")
    assert (plan.copy_bytes, plan.to_dict()["optimal"]) == (3 * 224 * 224 * 4, True)


def test_every_forward_core_op_has_a_rule_and_a_kernel():
    overloads = (name[6:].partition(".") for name in torch._C._dispatch_get_all_op_names() if name.startswith("aten::"))
    ops = [getattr(getattr(torch.ops.aten, name), overload or "default") for name, _, overload in overloads]
    core = {invocation_of(str(op), {}).kernel for op in ops if torch.Tag.core in op.tags}
    without_tensors = {"_local_scalar_dense", *(name for name in core if name.startswith("sym_"))}
    modelled = {name for name, op in aten.OPS.items() if op.eager}
    missing = {name for name in core - modelled if not name.endswith("_backward")}
    assert missing - without_tensors == {"resize"}
