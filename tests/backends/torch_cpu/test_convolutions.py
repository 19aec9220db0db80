"""Convolutions and their gradients, beside PyTorch's profiler: with and without oneDNN, on one thread and on two."""

from collections import Counter
from contextlib import ExitStack
from random import Random

import pytest
import torch
from helpers.chains import copied_bytes
from helpers.convolutions import real_convolutions
from helpers.portable import Calling
from helpers.real_calls import verdict
from torch import nn

import layoutlab as ll

CL = torch.channels_last


@pytest.fixture
def threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


@pytest.fixture
def set_onednn():
    """Importing PyTorch's own test helpers forbids setting the flag, except through its context manager."""
    with ExitStack() as stack:
        yield lambda is_on: stack.enter_context(torch.backends.mkldnn.flags(is_on, allow_tf32=None))


@pytest.mark.parametrize(("has_onednn", "count"), [(True, 1), (True, 2), (False, 1)])
def test_random_convolutions_are_right_or_unsure(has_onednn, count, threads, set_onednn):
    threads(count)
    set_onednn(has_onednn)
    found = [(*verdict(real), str(real)) for real in real_convolutions(Random(count), 12)]
    assert [call for call in found if call[0] == "wrong"] == []
    assert Counter(call[0] for call in found)["right"] > len(found) / 2


def test_a_channels_last_step_copies_each_weights_gradient():
    model = Calling(
        lambda a, b, x: b(a(x).relu()).square().mean(), nn.Conv2d(8, 16, 3), nn.Conv2d(16, 16, 3, groups=16)
    )
    model, x = model.to(memory_format=CL), torch.rand(4, 8, 9, 9).to(memory_format=CL)
    plan = ll.assign(ll.load(model, (x,), backward=True), "torch", "current")
    with torch.autograd.profiler.profile(record_shapes=True) as profile:
        model(x).backward()
    real = sum(size for name, size in copied_bytes(profile).items() if "Convolution" in name)
    predicted = plan.copies[plan.copies["at"].str.startswith("conv2d")]
    assert predicted["bytes"].sum() == real
    assert {4 * 16 * 8 * 9, 4 * 16 * 9} <= set(predicted["bytes"])
    assert plan.to_dict()["unsure"] == []


@pytest.mark.parametrize(("has_onednn", "copied"), [(True, 0), (False, 4 * 4 * 8 * 8)])
def test_a_module_is_predicted_for_the_pytorch_that_loads_it(has_onednn, copied, set_onednn):
    set_onednn(has_onednn)
    model, x = nn.Conv2d(4, 4, 7, groups=4), torch.rand(1, 4, 8, 8).to(memory_format=CL)
    with torch.autograd.profiler.profile(record_shapes=True) as profile:
        model(x)
    record = ll.assign(ll.load(model, (x,)), "torch", "current").to_dict()
    assert (record["copy_bytes"], record["unsure"]) == (copied, [])
    assert sum(copied_bytes(profile).values()) == copied


@pytest.mark.parametrize("memory_format", [torch.contiguous_format, CL])
@pytest.mark.parametrize("options", [{"kernel_size": 3, "groups": 16}, {"kernel_size": 3}, {"kernel_size": 1}])
def test_a_gradient_with_other_strides_than_its_parameter_is_named(options, memory_format, threads):
    threads(1)
    layer = nn.Conv2d(16, 16, **options).to(memory_format=memory_format)
    model, x = Calling(lambda conv, x: conv(x.permute(0, 3, 1, 2)).square().mean(), layer), torch.rand(2, 8, 8, 16)
    plan = ll.assign(ll.load(model, (x,), backward=True), "torch", "current")
    model(x).backward()
    (name,) = (name for name in plan.tensors.index if name.startswith("grad_p") and name.endswith("weight"))
    assert plan.tensors.loc[name, "strides"] == layer.weight.grad.stride()
    assert ("DistributedDataParallel" in str(plan)) == (layer.weight.grad.stride() != layer.weight.stride())


@pytest.mark.parametrize(("size", "window", "stride", "padding"), [(2, 3, 1, 1), (16, 16, 16, 0)])
def test_a_window_that_suits_no_fast_kernel_is_unsure_and_has_two_copies(size, window, stride, padding):
    layer = nn.Conv2d(8, 8, window, stride, padding).to(memory_format=CL)
    model, x = Calling(lambda conv, x: conv(x).sum(), layer), torch.rand(2, 8, size, size).to(memory_format=CL)
    plan = ll.assign(ll.load(model, (x,), backward=True), "torch", "current")
    assert list(plan.copies["bytes"]).count(layer.weight.nbytes) == 2
    assert [entry["at"] for entry in plan.to_dict()["unsure"]] == ["conv2d_backward"]


@pytest.mark.parametrize(
    ("channels", "stride", "overruns"), [(4, 2, True), (15, 2, True), (16, 2, False), (4, 1, False)]
)
def test_a_gradient_for_which_onednn_overruns_its_buffer_is_a_problem(channels, stride, overruns):
    step = ll.load(nn.Conv2d(channels, 8, 1, stride), args=(torch.rand(2, channels, 56, 56),), backward=True)
    assert ll.assign(step).to_dict()["problems"] == []
    problems = ll.assign(step, pins={"input": "channels_last"}).to_dict()["problems"]
    assert [each["kind"] for each in problems] == ["wrong-result"] * overruns
