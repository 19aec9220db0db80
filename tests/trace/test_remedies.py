"""Each remedy is checked by making its change: the results stay, and the moves that it was named for are gone."""

import pytest
import torch
import torch.distributed as distributed
import torch.nn.functional as functional
from torch import nn

import layoutlab as ll
from layoutlab.view.findings.traces import trace_findings

LAST = torch.channels_last


def weight_in_another_format(is_fixed):
    conv, x = nn.Conv2d(8, 8, 3), torch.rand(2, 8, 6, 6).to(memory_format=LAST)
    model = conv.to(memory_format=LAST) if is_fixed else conv
    return lambda: model(x)


def input_in_another_format(is_fixed):
    conv, x = nn.Conv2d(8, 8, 3).to(memory_format=LAST), torch.rand(2, 8, 6, 6)
    x = x.to(memory_format=LAST) if is_fixed else x
    return lambda: conv(x)


class Table(nn.Module):
    def __init__(self, is_stored_turned):
        super().__init__()
        values = torch.rand(4, 6)
        self.weight = nn.Parameter(values.t().contiguous().t() if is_stored_turned else values)

    def forward(self):
        return self.weight.t().reshape(-1) * 2


def weight_turned_in_each_call(is_fixed):
    return Table(is_fixed)


def gradient_in_another_order(is_fixed):
    weight, x = Table(is_fixed).weight, torch.rand(6, 4)

    def run():
        weight.grad = None
        (weight.t() * 2).backward(x)
        return weight.grad

    return run


def repeated_heads(is_fixed):
    query, key = torch.rand(1, 4, 5, 8), torch.rand(1, 2, 5, 8)

    def run():
        keys = key if is_fixed else key[:, :, None].expand(1, 2, 2, 5, 8).reshape(1, 4, 5, 8)
        return functional.scaled_dot_product_attention(query, keys, keys, enable_gqa=is_fixed)

    return run


def attention_by_hand(is_fixed):
    x = torch.rand(2, 5, 3, 8)

    def run():
        heads = x.transpose(1, 2)
        if is_fixed:
            return functional.scaled_dot_product_attention(heads, heads, heads, scale=1)
        return (heads @ heads.mT).softmax(-1) @ heads

    return run


def copied_by_several(is_fixed):
    x = torch.rand(2, 5, 8)

    def run():
        turned = x.transpose(1, 2).contiguous() if is_fixed else x.transpose(1, 2)
        return sum(functional.layer_norm(turned, (5,), eps=eps) for eps in (0.1, 0.2, 0.3))

    return run


def needless_clone(is_fixed):
    x = torch.rand(3, 4)
    return lambda: (x if is_fixed else x.clone()) + 1


def pad_of_nothing(is_fixed):
    x = torch.rand(3, 4)
    return lambda: (x if is_fixed else functional.pad(x, (0, 0))) + 1


def growing_cache(is_fixed):
    cache, token = torch.rand(1, 2, 64, 4), torch.rand(1, 2, 1, 4)

    def run():
        if not is_fixed:
            return torch.cat([cache[:, :, :63], token], 2)
        cache[:, :, 63:] = token
        return cache

    return run


def weight_cast_in_each_call(is_fixed):
    linear, x = nn.Linear(8, 8, bias=False), torch.rand(2, 8).bfloat16()
    model = linear.bfloat16() if is_fixed else linear
    return torch.autocast("cpu")(lambda: model(x))


@pytest.mark.parametrize(
    ("build", "words", "share_left"),
    [
        (weight_in_another_format, "and the weight is not", 0),
        (input_in_another_format, "and the input is not", 0),
        (weight_turned_in_each_call, "Store 'weight' in that layout once", 0),
        (gradient_in_another_order, "Store the parameter in the order", 0),
        (repeated_heads, "enable_gqa=True", 0),
        (attention_by_hand, "F.scaled_dot_product_attention", 0),
        (copied_by_several, "3 calls each copy this tensor", 1 / 3),
        (needless_clone, "Remove the `clone`", 0),
        (pad_of_nothing, "Skip the `pad`", 0),
        (growing_cache, "Allocate the whole cache once", 1 / 64),
        (weight_cast_in_each_call, "keep 'weight' in that dtype", 0),
    ],
)
def test_the_named_change_removes_the_moves(build, words, share_left):
    found, results = [], []
    for is_fixed in (False, True):
        torch.manual_seed(0)
        run = build(is_fixed)
        with ll.record() as recording:
            results.append(run())
        found.append(recording.folded)
    before, after = found
    assert all(words in fix for fix in before["fix"])
    assert after["bytes"].sum() == pytest.approx(share_left * before["bytes"].sum())
    assert before["bytes"].sum() > 0
    torch.testing.assert_close(*results)


def test_gradients_that_are_views_of_their_buckets_are_not_copied_back():
    distributed.init_process_group("gloo", store=distributed.HashStore(), rank=0, world_size=1)
    try:
        fixes = []
        for is_fixed in (False, True):
            model = nn.parallel.DistributedDataParallel(nn.Linear(3, 4), gradient_as_bucket_view=is_fixed)
            with ll.record() as run:
                model(torch.rand(2, 3)).sum().backward()
            fixes.append(list(run.folded.query("op.str.contains('bucket_to_grad')")["fix"]))
    finally:
        distributed.destroy_process_group()
    assert ({*fixes[0]}, fixes[1]) == ({"Give DistributedDataParallel `gradient_as_bucket_view=True`."}, [])


def first_code(run):
    with ll.record() as recording:
        run()
    return recording, trace_findings(recording._run.report)[0].code


def test_the_line_that_stores_a_weight_removes_its_copy():
    model = Table(False)
    _, code = first_code(model)
    exec(code, {"model": model})
    with ll.record() as after:
        model()
    assert after.copies.empty


def test_a_convolution_outside_any_module_is_told_of_its_weight_and_of_a_needless_contiguous():
    names = {"weight": torch.rand(16, 3, 1, 1), "torch": torch}

    def run():
        x = torch.ones(2, 8, 8, 3).permute(0, 3, 1, 2)
        x = x.contiguous()
        return functional.conv2d(x, names["weight"]).permute(0, 2, 3, 1).reshape(-1, 16)

    recording, _ = first_code(run)
    remove, convert = sorted(each.code for each in trace_findings(recording._run.report))
    assert remove == "# x = x.contiguous()"
    exec(convert, names)
    with ll.record() as after:
        run()
    assert "aten::reshape" in set(recording.folded["op"]) - set(after.folded["op"])
