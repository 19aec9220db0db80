"""Each fix gives PyTorch's own results, gradients and copies, and no near miss is offered one."""

import pytest
import torch
import torch.nn.functional as F  # noqa: N812
from helpers.chains import copied_bytes
from helpers.fixable import REPEATS, Function, cases
from torch.utils._pytree import tree_leaves

import layoutlab as ll
from layoutlab.fixes.catalogue import PATTERNS, fixes_beside, fixes_in, without_overlaps
from layoutlab.writers.torch.archive import copy_of
from layoutlab.writers.torch.conversions import apply_plan

TOLERANCES = {torch.float32: 1e-4, torch.float64: 1e-10, torch.bfloat16: 0.06}
SAMPLES = [(0, torch.float32, name) for name in cases(0)]
SAMPLES += [(1, torch.float64, name) for name, case in cases(1).items() if case.patterns]
SAMPLES += [(2, torch.bfloat16, name) for name in ("causal", "masked attention", "broadcast", "signal", "norm")]


def rewritten(program, plan):
    apply_plan(plan._result, made := copy_of(program))
    return made.module()


def behaviour(module, args):
    """The results, and the gradients of the inputs and the parameters."""
    args = [each.detach().requires_grad_(each.is_floating_point()) for each in args]
    (result,) = tree_leaves(module(*args))
    weights = [each for _, each in sorted(module.named_parameters())]
    upstream = torch.randn(result.shape, generator=torch.Generator().manual_seed(0)).to(result.dtype)
    return [result, *torch.autograd.grad(result, [each for each in (*args, *weights) if each.requires_grad], upstream)]


@pytest.mark.parametrize(("seed", "dtype", "name"), SAMPLES)
def test_a_fix_is_exact_or_is_not_offered(seed, dtype, name):
    model, args, patterns = cases(seed, dtype)[name]
    graph = ll.load(program := torch.export.export(model, args))
    offered = fixes_beside(graph._typed, {})
    assert {fix.pattern.name for fix in offered} == patterns
    for pattern in patterns:
        plan = ll.assign(graph, fixes=[fix.key for fix in offered if fix.pattern.name == pattern])
        fixed = rewritten(program, plan)
        for want, got in zip(behaviour(model, args), behaviour(fixed, args), strict=True):
            tolerance = TOLERANCES[dtype]
            torch.testing.assert_close(got, want, rtol=tolerance, atol=tolerance * max(want.abs().max().item(), 1))
        if dtype == torch.float32:
            with torch.no_grad(), torch.autograd.profiler.profile(record_shapes=True) as profile:
                result = fixed(*args)
            assert copied_bytes(profile).total() == plan._result.moved_bytes
            assert plan._result.strided(graph.outputs[0]).strides == result.stride()


def test_a_fix_holds_at_every_dynamic_size():
    def attend(q, k, v):
        return (q @ REPEATS["expand"](k, 2).mT).tanh() @ REPEATS["repeat"](v, 2)

    def inputs(batch, length):
        return torch.randn(batch, 4, 1, 8), torch.randn(batch, 2, length, 8), torch.randn(batch, 2, length, 8)

    batch, length = torch.export.Dim("batch"), torch.export.Dim("length")
    sizes = (({0: batch}, {0: batch, 2: length}, {0: batch, 2: length}),)
    program = torch.export.export(Function(attend), inputs(2, 9), dynamic_shapes=sizes)
    plan = ll.assign(ll.load(program), strategy="optimal")
    assert [name for name, _ in plan.fixes] == ["folded_heads"] * 2
    for args in (inputs(1, 1), inputs(3, 20)):
        torch.testing.assert_close(rewritten(program, plan)(*args), attend(*args))


def test_an_added_mask_is_only_advice_since_a_row_that_is_masked_whole_gets_other_gradients():
    model, (*operands, mask), _ = cases(0)["an added mask"]
    mask[:, :, 0] = torch.finfo(mask.dtype).min
    fused = Function(lambda q, k, v: F.scaled_dot_product_attention(q, k, v, mask, scale=1 / 3))
    want, got = behaviour(Function(lambda *each: model(*each, mask)), operands), behaviour(fused, operands)
    torch.testing.assert_close(got[0], want[0])
    assert not torch.allclose(got[-1], want[-1], atol=0.1)
    assert "only if no row is masked whole" in str(ll.assign(ll.load(model, args=(*operands, mask))))


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.name)
def test_the_example_of_each_pattern_gives_equal_results_before_and_after(pattern):
    torch.manual_seed(0)
    names = {"torch": torch, "F": F, "length": 5, "mask": torch.randn(3, 3), "labels": torch.randint(4, (2, 6))}
    names |= {"q": torch.randn(2, 8, 3, 4), "x": torch.randn(2, 6, 4), "cache": torch.randn(2, 8, 9, 4)}
    heads, weight = 2 if "heads" in pattern.name else 8, (1, 4, 3) if "einsum" in pattern.name else (5, 4, 2)
    names |= {"k": torch.randn(2, heads, 3, 4), "v": torch.randn(2, heads, 3, 4), "w": torch.randn(weight)}
    torch.testing.assert_close(eval(pattern.after, names), eval(pattern.before, names))


def test_overlapping_fixes_are_alternatives():
    model, args, _ = cases(0)["grouped"]
    graph = ll.load(model, args=args)
    found = list(fixes_in(graph._typed).values())
    assert [fix.pattern.name for fix in without_overlaps(found)] == ["fused_attention"]
    with pytest.raises(ll.LayoutLabError, match="another of the fixes replaces the same calls"):
        ll.assign(graph, fixes=[fix.key for fix in found])
