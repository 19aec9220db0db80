"""Tracing a live module: its inputs, its sizes, and what export alone would drop."""

import inspect
import pickle
import zipfile

import pytest
import torch
from helpers.portable import Calling
from torch import nn
from torch.export import Dim

import layoutlab as ll


class Cache:
    """As a language model's: a plain object, which a call changes."""

    def __init__(self, *keys):
        self.keys = list(keys)


class Decoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.seen = []

    def forward(self, tokens, *, mask, **others):
        cache = others["cache"]
        cache.keys[0] = torch.cat([cache.keys[0], tokens * mask[..., None]], 1)
        self.seen.append(len(tokens))
        return cache.keys[0].mT.contiguous(), cache


def decoder_inputs():
    return {"cache": Cache(torch.rand(2, 7, 8)), "mask": torch.ones(2, 3), "tokens": torch.rand(2, 3, 8)}


def test_keywords_and_a_cache_load_under_the_users_size_names():
    new, half = Dim("new", max=99), Dim("half", max=99)
    inputs = decoder_inputs() | {"cache": Cache(torch.rand(2, 9, 8))}
    shapes = {"tokens": {1: new}, "mask": [None, new], "cache": {1: 2 * half + 1}}
    graph = ll.load(Decoder(), kwargs=inputs, dynamic_shapes=shapes)
    assert (graph.inputs, graph.sizes) == (("cache_keys_0", "mask", "tokens"), {"new": 3, "half": 4})
    real = Decoder()(torch.rand(2, 5, 8), mask=torch.ones(2, 5), cache=Cache(torch.rand(2, 21, 8)))[0]
    assert ll.assign(ll.load(graph, dims={"new": 5, "half": 10})).copy_bytes == real.nbytes


def test_the_module_its_inputs_and_pytorch_are_left_as_they_were():
    model, inputs = Decoder(), decoder_inputs()
    seen, key, attributes = model.seen, inputs["cache"].keys[0], set(vars(model))
    ll.load(model, kwargs=inputs, dynamic_shapes={"cache": {1: Dim.AUTO}})
    assert model.seen is seen
    assert (seen, set(vars(model)), model._forward_hooks, model._forward_pre_hooks) == ([], attributes, {}, {})
    assert inputs["cache"].keys[0] is key
    assert "contiguous" not in vars(torch.Tensor)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"args": {"input": torch.rand(2)}}, "kwargs=inputs"),
        ({"args": 3}, "tuple of example inputs"),
        ({"kwargs": [torch.rand(2)]}, "dict of example inputs"),
        ({"args": (torch.rand(2),), "dynamic_shapes": {"inputs": {0: Dim.AUTO}}}, "Did you mean 'input'"),
        ({"args": (torch.rand(2),), "dynamic_shapes": ({0: Dim("n")},)}, r"specialized it to be a constant \(2\)"),
    ],
)
def test_wrong_inputs_say_what_to_give(options, message):
    with pytest.raises(ll.LayoutLabError, match=message):
        ll.load(nn.Linear(2, 2), **options)


@pytest.mark.parametrize("option", [{"kwargs": {}}, {"dynamic_shapes": {}}, {"backward": True}])
def test_a_file_cannot_be_traced(option):
    with pytest.raises(ll.LayoutLabError, match=f"`{next(iter(option))}`"):
        ll.load(ll.examples.path("layout_traps"), **option)


def test_a_contiguous_that_did_nothing_is_kept_and_renames_nothing():
    def function(x):
        flat = x.contiguous().view(2, -1)
        with torch.autocast("cpu"):
            inside = (x * 2).contiguous()
        return flat, x + 1, x.mT.contiguous(), inside.view(-1), x.sin().contiguous()

    model, image = nn.Sequential(Calling(function)), torch.rand(2, 3, 4, 5)
    graph = ll.load(model, (image,))
    with torch.no_grad():
        plain = ll.load(torch.export.export(model, (image,)))
    added = set(graph._typed.types) ^ set(plain._typed.types)
    assert added == {"kept_contiguous", "kept_contiguous_1", "kept_contiguous_2"}
    assert {graph._typed.nodes[name].module for name in added} == {"0"}
    record = ll.assign(graph, pins={graph.inputs[0]: "channels_last"}).to_dict()
    real = model(image.contiguous(memory_format=torch.channels_last))
    assert [tuple(record["tensors"][name]["strides"]) for name in graph.outputs] == [each.stride() for each in real]
    assert (record["problems"], record["copy_bytes"]) == ([], 4 * image.nbytes)


def turned(x):
    return x.mT.contiguous()


def test_a_helper_functions_own_line_is_the_source():
    node = ll.load(Calling(lambda x: turned(x) + 1), (torch.rand(2, 3),))._typed.nodes["contiguous"]
    line = inspect.getsourcelines(turned)[1] + 1
    assert (node.source, node.source_text) == (f"test_tracing.py:{line}", "return x.mT.contiguous()")


def test_a_kernel_under_autocast_copies_in_the_lower_precision():
    def function(x, weight):
        with torch.autocast("cpu", torch.bfloat16):
            return nn.functional.conv2d(x.mT, weight)

    inputs = torch.rand(2, 3, 4, 6), torch.rand(5, 3, 1, 1)
    with torch.profiler.profile(record_shapes=True) as profile:
        function(*inputs)
    copy = next(each for each in profile.events() if each.name == "aten::clone")  # some CPUs copy the result too
    assert (copy.input_shapes[0], copy.input_dtypes[0]) == ([2, 3, 6, 4], "c10::BFloat16")
    assert list(ll.assign(ll.load(Calling(function), inputs)).copies["bytes"]) == [2 * 3 * 6 * 4 * 2]


def test_a_file_made_for_another_device_says_so(tmp_path):
    example = ll.examples.path("layout_traps")
    with zipfile.ZipFile(example) as old, zipfile.ZipFile(tmp_path / "gpu.pt2", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"cpu"', b'"cuda"'))
    assert "made for cuda, but is replayed as on the CPU" in str(ll.assign(ll.load(tmp_path / "gpu.pt2")))
    assert "made for" not in str(ll.assign(ll.load(example)))


def test_a_loop_hands_on_the_strides_that_its_body_leaves(tmp_path):
    def function(x, scale):
        def body(count, carried):
            return count + 1, (carried * scale).contiguous().sin()

        return torch.while_loop(lambda count, _: count < 2, body, (torch.tensor(0), x))[1]

    inputs = torch.rand(2, 3, 4, 5), torch.rand(5)
    graph = ll.load(Calling(function), inputs)
    torch.export.save(graph._typed.program.source.exported, tmp_path / "loop.pt2")
    for each in (graph, ll.load(tmp_path / "loop.pt2")):
        plain, turned = (ll.assign(each, pins=pins).to_dict() for pins in ({}, {"inputs_0": "channels_last"}))
        assert (plain["copy_bytes"], plain["unmodelled"], plain["unsure"]) == (0, {}, [])
        assert [(copy["bytes"], copy["trips"]) for copy in turned["copies"]] == [(inputs[0].nbytes, None)]
        assert [doubt["at"] for doubt in turned["unsure"]] == ["while_loop"]
        assert tuple(turned["tensors"][each.outputs[0]]["strides"]) == function(*inputs).stride()


@pytest.mark.parametrize("is_local", [False, True])
def test_a_live_program_keeps_its_call_and_pickles(is_local, tmp_path):
    layers = nn.Conv2d(3, 4, 1), nn.Flatten()
    model = Calling(lambda conv, flat, x: flat(conv(x)), *layers) if is_local else nn.Sequential(*layers)
    image = torch.rand(2, 3, 4, 4).contiguous(memory_format=torch.channels_last)
    graph = ll.load(model, image)
    source = graph._typed.program.source
    assert (source.module, source.args[0].data_ptr(), source.kwargs) == (model, image.data_ptr(), {})
    again = pickle.loads(pickle.dumps(graph))
    assert ll.assign(again).to_dict() == ll.assign(graph).to_dict()
    assert (again._typed.program.source.module is None) == is_local
    assert ll.rewrite(ll.assign(again, strategy="optimal"), tmp_path / "better.pt2").verified
