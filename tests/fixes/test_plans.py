"""A fix from end to end: named, counted, timed, written, saved and applied."""

import copy
import json
import pickle
from pathlib import Path

import pytest
import torch
from helpers.chains import copied_bytes
from helpers.fixable import REPEATS, Function, cases, sdpa
from torch import nn

import layoutlab as ll

FIXTURE = Path(__file__).parents[1] / "fixtures" / "plan_format_3.json"


def grouped(q, k, v):
    return sdpa(q, REPEATS["expand"](k, 8), REPEATS["expand"](v, 8))


@pytest.fixture(scope="module")
def decode():
    torch.manual_seed(0)
    args = torch.randn(1, 16, 1, 32), torch.randn(1, 2, 1024, 32), torch.randn(1, 2, 1024, 32)
    model = Function(grouped).eval()
    return model, args, ll.load(model, args=args)


def test_optimal_makes_the_fix_that_the_plan_as_written_names(decode):
    today, best = ll.assign(decode[2]), ll.assign(decode[2], strategy="optimal")
    assert (today.copy_bytes, today.fixes) == (2 * 16 * 1024 * 32 * 4, ())
    assert (best.copy_bytes, best.fixes) == (0, (("shared_heads", "scaled_dot_product_attention"),))
    assert all("test_plans.py:" in str(plan) and "enable_gqa=True" in str(plan) for plan in (today, best))
    assert pickle.loads(pickle.dumps(best)).fixes == best.fixes


def test_optimal_makes_a_fix_that_saves_only_traffic():
    model = Function(lambda q, k: q @ REPEATS["interleave"](k, 2).mT)
    plan = ll.assign(ll.load(model, args=(torch.randn(1, 4, 1, 8), torch.randn(1, 2, 64, 8))), strategy="optimal")
    assert [name for name, _ in plan.fixes] == ["folded_heads"]
    assert plan.traffic.empty


def test_a_pin_inside_a_pattern_and_another_target_rule_its_fix_out(decode):
    graph, fixes = decode[2], [("shared_heads", "scaled_dot_product_attention")]
    assert not ll.assign(graph, strategy="optimal", pins={"flatten": "contiguous"}).fixes
    assert not ll.assign(graph, "executorch", "optimal").fixes
    for options, why in (
        ({"pins": {"flatten": "contiguous"}}, "is pinned"),
        ({"target": "executorch"}, "for the target"),
    ):
        with pytest.raises(ll.LayoutLabError, match=why):
            ll.assign(graph, fixes=fixes, **options)
    for wrong, why in (([("shared_heads", "flatten")], "no such pattern"), ("shared_heads", "list of pairs")):
        with pytest.raises(ll.LayoutLabError, match=why):
            ll.assign(graph, fixes=wrong)


def test_tune_times_a_fix_and_rewrite_and_a_saved_plan_keep_it(decode, tmp_path):
    _, args, graph = decode
    trials = ll.tune(graph, threads=1).trials.set_index("candidate")
    row = trials.loc["the fix shared_heads"]
    assert row["runs"] > 0
    assert row["bytes"] == 0

    plan = ll.assign(graph, fixes=ll.assign(graph, strategy="optimal").fixes)
    written = ll.rewrite(plan, tmp_path / "fixed.pt2")
    assert written.verified
    assert ll.assign(ll.load(written.path)).copy_bytes == 0
    torch.testing.assert_close(torch.export.load(written.path).module()(*args), grouped(*args))
    assert json.loads(plan.save(tmp_path / "plan.json").read_text()) == json.loads(FIXTURE.read_text())
    assert ll.load_plan(FIXTURE, graph) == plan


def test_apply_refuses_a_fix_in_the_code_and_names_its_line(decode):
    with pytest.raises(ll.LayoutLabError, match=r"(?s)Nothing was changed.*test_plans.py:\d+.*enable_gqa"):
        ll.apply(ll.assign(decode[2], strategy="optimal"), decode[0])


@pytest.mark.parametrize("name", ["signal", "reflected"])
def test_apply_runs_a_conv1d_as_a_conv2d_until_another_plan_is_applied(name):
    model, args, _ = cases(0)[name]
    graph, want = ll.load(model, args=args), model(*args)
    plan = ll.assign(graph, fixes=[("conv1d_as_conv2d", "conv1d")], changes={"p_layers_0_weight": (0, 2, 1)})
    assert ll.apply(plan, model) is model
    assert type(model.layers[0]) is nn.Conv1d
    with torch.no_grad(), torch.autograd.profiler.profile(record_shapes=True) as profile:
        got = copy.deepcopy(model.layers[0])(args[0].mT).mT if name == "reflected" else model(*args)
    torch.testing.assert_close(got, want)
    assert got.is_contiguous()
    assert name == "reflected" or copied_bytes(profile).total() == plan._result.moved_bytes
    assert "_conv_forward" not in vars(ll.apply(ll.assign(graph), model).layers[0])


@pytest.mark.parametrize("rank", [4, 5])
@pytest.mark.parametrize("small", ["computed", "made", "stored"])
def test_the_small_operand_of_a_cat_is_converted(rank, small):
    last, sizes = {4: torch.channels_last, 5: torch.channels_last_3d}[rank], (6,) * (rank - 3)
    conv = {4: nn.Conv2d, 5: nn.Conv3d}[rank](16, 16, 3).to(memory_format=last)
    conv.register_buffer("start", torch.randn(2, 16, 2, *sizes))
    first = {
        "computed": lambda x, conv: x[:, :, :1].repeat(1, 1, 2, *(1,) * len(sizes)),
        "made": lambda x, conv: torch.zeros(2, 16, 2, *sizes),
        "stored": lambda x, conv: conv.start,
    }[small]
    x = torch.randn(2, 16, 30, *sizes).contiguous(memory_format=last)
    graph = ll.load(Function(lambda x, conv: conv(torch.cat([first(x, conv), x], 2)), conv), args=(x,))
    plan = ll.assign(
        graph, strategy="optimal", pins=dict.fromkeys([graph.inputs[0], "p_layers_0_weight"], x.dim_order())
    )
    assert plan._result.moved_bytes <= (0 if small == "stored" else conv.start.nbytes)


def test_a_cache_that_grows_by_cat_gets_advice_and_no_fix():
    model = Function(lambda cache, k: torch.cat([cache, k], 2))
    plan = ll.assign(ll.load(model, args=(torch.randn(1, 2, 64, 8), torch.randn(1, 2, 1, 8))), strategy="optimal")
    assert "Allocate the whole cache once" in str(plan)
    assert not plan.fixes


def test_a_copy_that_only_sets_a_result_s_strides_is_offered_and_left_to_the_user(tmp_path):
    def graph_of(function):
        return ll.load(Function(function), args=(torch.randn(2, 8, 4),))

    graph = graph_of(lambda x: x.relu().mT.contiguous())
    kept = ll.assign(graph, strategy="optimal", pins={graph.inputs[0]: "contiguous"})
    assert not kept.removed
    assert "Delete the call that only sets the strides" in str(kept)
    assert "result's strides change" in str(kept)
    removed = ll.assign(graph, removed=["contiguous"])
    assert "strides of the model's result change" in str(removed)
    assert "strides of the model's result change" in ll.rewrite(removed, tmp_path / "m.pt2", verify=False).edits[-1]
    assert "strides" not in str(ll.assign(graph_of(lambda x: x.relu().mT.clone()), removed=["clone"]))
    for aliasing in (lambda x: x.mT.contiguous(), lambda x: ((y := x.relu()).mT.contiguous(), y)):
        assert "delete" not in str(ll.assign(graph_of(aliasing)))


def test_a_recording_gets_the_fix_too(decode):
    with torch.no_grad(), ll.record() as timing:
        grouped(*decode[1])
    best = ll.assign(timing.plan.graph, strategy="optimal")
    assert ([name for name, _ in best.fixes], best.copy_bytes) == (["shared_heads"], 0)


def test_a_fix_in_a_no_grad_block_is_written_and_measured(decode, tmp_path):
    model = Function(lambda q, k, v: torch.no_grad()(grouped)(q, k, v) + q)
    best = ll.assign(ll.load(torch.export.export(model, decode[1])), strategy="optimal")
    assert best.fixes
    assert ll.rewrite(best, tmp_path / "m.pt2").after.copy_bytes == 0
    assert ll.measure(best).seconds > 0


def test_apply_refuses_to_fix_one_of_a_module_s_two_calls():
    model = Function(lambda x, conv: conv(conv(x.mT)).mT, nn.Conv1d(4, 4, 3))
    plan = ll.assign(ll.load(model, args=(torch.randn(2, 9, 4),)), fixes=[("conv1d_as_conv2d", "conv1d")])
    with pytest.raises(ll.LayoutLabError, match="Nothing was changed"):
        ll.apply(plan, model)


def test_of_two_fixes_that_overlap_optimal_makes_the_one_that_saves_more():
    def attend(x, k):
        q = x.view(2, 16, 8, 4).transpose(1, 2)
        return ((q @ REPEATS["expand"](k, 4).mT).softmax(-1) @ REPEATS["expand"](k, 4)).transpose(1, 2).flatten(2)

    graph = ll.load(Function(attend), args=(torch.randn(2, 16, 32), torch.randn(2, 2, 64, 4)))
    plan = ll.assign(graph, strategy="optimal", pins=dict.fromkeys(graph.inputs, "contiguous"))
    assert ([name for name, _ in plan.fixes], plan.copy_bytes) == (["fused_attention"], 0)


def test_in_a_recorded_training_step_a_fix_is_only_named():
    model, (logits, labels), _ = cases(0)["loss, mean"]
    with ll.record() as timing:
        model(logits.requires_grad_(), labels).backward()
    assert "flatten the logits and the labels" in str(ll.assign(timing.plan.graph)).lower()
    assert not ll.assign(timing.plan.graph, strategy="optimal").fixes
