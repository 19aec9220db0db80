"""Reading `.pt2` and `.pte` files, and live programs."""

import json
import re
import subprocess
import sys
import zipfile

import pytest
import torch
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.exir import ExecutorchBackendConfig, to_edge, to_edge_transform_and_lower
from helpers.portable import Calling
from torch import nn

import layoutlab as ll


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 4, 3, 2), nn.ReLU())

    def forward(self, x):
        return self.stem(x).flatten(2).transpose(1, 2).contiguous()


def saved(tmp_path, model, *inputs, **options):
    program = torch.export.export(model, inputs, **options)
    torch.export.save(program, tmp_path / "model.pt2")
    return program, tmp_path / "model.pt2"


def changed(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: change(name, archive.read(name)) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def record_of(source, **options):
    return ll.assign(ll.load(source, **options)).to_dict() | {"model": None}


def test_a_file_a_program_and_a_module_read_alike(tmp_path):
    model, image = Net(), torch.rand(2, 3, 9, 9)
    program, path = saved(tmp_path, model, image)
    assert record_of(path) == record_of(program) == record_of(model, args=(image,))
    for source in (path, program):
        node = ll.load(source)._typed.nodes["relu"]
        assert (node.scope, node.source.rpartition("/")[2].partition(":")[0]) == (("stem", "1"), "test_reading.py")


def test_files_are_read_without_pytorch():
    code = (
        "import sys, layoutlab as ll\n"
        "for name in ('resnet50', 'unet_narrow_cl_input'): ll.assign(ll.load(ll.examples.path(name))).to_dict()\n"
        "assert not {'torch', 'executorch'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_nothing_but_the_graph_is_read(tmp_path):
    path = saved(tmp_path, Net(), torch.rand(2, 3, 9, 9))[1]
    whole = record_of(path)
    changed(path, lambda name, data: data if name.endswith("model.json") else b"no pickle, and no weight")
    assert record_of(path) == whole


def test_dynamic_sizes_are_formulas_and_are_never_evaluated(tmp_path):
    auto = torch.export.Dim.AUTO
    program, path = saved(tmp_path, Net(), torch.rand(2, 3, 9, 11), dynamic_shapes=({0: auto, 2: auto},))
    assert sorted(ll.load(path).sizes.values()) == [2, 9]
    real = Net()(torch.rand(5, 3, 20, 11))
    for source in (path, program):
        tensor = record_of(source, shapes={"x": (5, 3, 20, 11)})["tensors"]["contiguous"]
        assert (tensor["shape"], tensor["strides"]) == (list(real.shape), list(real.stride()))
    attack = json.dumps(f"open({str(tmp_path / 'ran')!r}, 'w') or Symbol(")[1:-1].encode()
    changed(path, lambda name, data: data.replace(b"Symbol(", attack) if name.endswith("model.json") else data)
    assert record_of(path)["tensors"]["x"]["shape"][1::2] == [3, 11]
    assert not (tmp_path / "ran").exists()


def test_branches_and_wrapped_regions(tmp_path):
    def function(x):
        with torch.no_grad():
            x = x.t().contiguous()
        return torch.cond(x.sum() > 0, lambda y: y.t().reshape(-1), lambda y: y.reshape(-1) * 2, [x])

    for source in saved(tmp_path, Calling(function), torch.rand(3, 4, requires_grad=True)):
        record = record_of(source)
        assert (record["copy_bytes"], record["unmodelled"], record["problems"]) == (96, {}, [])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:200], "malformed"),
        (lambda text: text.replace(b'"major": 8', b'"major": 9'), "export schema 9"),
        (lambda text: text.replace(b'"as_tensor": {"name": "relu"}', b'"as_tensor": {"name": "gone"}', 1), "'gone'"),
    ],
)
def test_a_bad_graph_is_refused(tmp_path, change, message):
    path = saved(tmp_path, Net(), torch.rand(2, 3, 9, 9))[1]
    changed(path, lambda name, data: change(data) if name.endswith("model.json") else data)
    with pytest.raises(ll.LayoutLabError, match=message):
        ll.load(path)


def test_a_checkpoint_and_an_untraced_module_say_what_to_do(tmp_path):
    torch.save(Net().state_dict(), tmp_path / "weights.pt")
    with pytest.raises(ll.LayoutLabError, match=r"torch\.export\.save"):
        ll.load(tmp_path / "weights.pt")
    with pytest.raises(ll.LayoutLabError, match="give example inputs"):
        ll.load(Net())


@pytest.mark.parametrize("name", ["layout_traps", "unet_narrow_cl_input"])
def test_a_cut_off_file_is_refused(tmp_path, name):
    (tmp_path / "cut").write_bytes(ll.examples.path(name).read_bytes()[:3000])
    with pytest.raises(ll.LayoutLabError, match=r"cut.off"):
        ll.load(tmp_path / "cut")


def test_a_lowered_view_is_linked_to_its_source():
    program = torch.export.export(Calling(lambda x: x.relu().view(6, 4).tanh()), (torch.rand(2, 3, 4),))
    tensors = ll.assign(ll.load(to_edge(program).to_executorch())).tensors
    assert list(tensors["op"]) == ["input", "aten.relu.out", "executorch_prim.et_view.default", "aten.tanh.out"]
    assert tensors["storage"].iloc[2] == tensors.index[1]


def test_a_lowered_view_by_a_run_time_size_stands_at_its_upper_bound():
    shapes = {"inputs": ({0: torch.export.Dim("batch", max=6)},)}
    model = Calling(lambda x: x.relu().view(x.shape[0], -1).sin())
    graph = ll.load(to_edge(torch.export.export(model, (torch.rand(2, 3, 4),), dynamic_shapes=shapes)).to_executorch())
    assert ll.assign(graph).tensors["shape"][graph.outputs[0]] == (6, 12)


def test_a_lowered_program_has_the_lines_that_it_was_asked_to_keep():
    program = torch.export.export(Calling(torch.relu), (torch.rand(2, 3),))
    lowered = to_edge(program).to_executorch(ExecutorchBackendConfig(emit_stacktrace=True))
    (node,), (traced,) = (ll.load(source)._typed.nodes.values() for source in (lowered, program))
    assert (node.source, node.source_text) == (traced.source, "return self.function(*self.layers, *inputs)")


def test_the_xnnpack_replay_has_the_real_partitions_and_copies(monkeypatch):
    from executorch.backends.xnnpack._passes.channels_last_tagged_reshape_pass import ChannelsLastTaggedReshapePass

    real, original = [], ChannelsLastTaggedReshapePass.call

    def counting(self, module):
        result = original(self, module)
        added = [node.meta["val"] for node in result.graph_module.graph.nodes if "_to_copy" in str(node.target)]
        real.extend(4 * value.numel() for value in added)
        return result

    monkeypatch.setattr(ChannelsLastTaggedReshapePass, "call", counting)
    model = nn.Sequential(
        nn.Conv2d(3, 4, 3), nn.ReLU(), nn.Upsample(scale_factor=2), nn.Conv2d(4, 5, 3), nn.MaxPool2d(2)
    )
    program = torch.export.export(model.eval(), (torch.rand(1, 3, 8, 8),))
    predicted = ll.assign(ll.load(program), "xnnpack", "current").copies["bytes"]
    lowered = to_edge_transform_and_lower(program, partitioner=[XnnpackPartitioner()]).to_executorch()
    assert (len(real), sorted(predicted)) == (4, sorted(real))
    ops = list(ll.assign(ll.load(lowered)).tensors["op"])
    assert ops == ["input", "delegate.XnnpackBackend", "aten.upsample_nearest2d.vec_out", "delegate.XnnpackBackend"]


@pytest.mark.parametrize("number", [10**30, 2**62, 1.5, float("inf")])
@pytest.mark.parametrize("place", [rb'(?<="sizes": \[\{"as_int": )2', rb'(?<="as_ints": \[)7'])
def test_a_damaged_number_is_refused_or_told(tmp_path, place, number):
    path = saved(tmp_path, Calling(lambda x: x.repeat(7, 1).t().contiguous()), torch.rand(2, 3))[1]
    changed(path, lambda name, data: re.sub(place, json.dumps(number).encode(), data, count=1))
    if (number, place[-1:]) == (2**62, b"7"):
        plan = ll.assign(ll.load(path))
        assert list(plan.copies["bytes"]) == [plan.tensors["bytes"]["repeat"]] == [2**62 * 24]
    else:
        with pytest.raises(ll.LayoutLabError, match=r"64-bit integer|cannot be"):
            ll.load(path)


def test_a_call_that_only_writes_in_place_is_a_node(tmp_path):
    def function(x):
        y = x.t().contiguous()
        torch._foreach_add_([y], 1)
        return y

    for source in saved(tmp_path, Calling(function), torch.rand(2, 3)):
        graph = ll.load(source)
        assert list(graph._typed.nodes.values())[-1].operands == ("contiguous",)
        assert [ll.assign(graph, target).copy_bytes > 0 for target in ("torch", "executorch", "xnnpack")] == [True] * 3
