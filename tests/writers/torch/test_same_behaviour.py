"""A written program keeps all that the original does: guards, files, gradients and present weights."""

import json
import zipfile
from pathlib import Path

import pytest
import torch
from helpers.portable import Calling
from torch import nn

import layoutlab as ll

UNLOWERED = "mediatek"  # a delegate with no lowering to wait for


def nhwc(conv, x):
    return conv(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


def rewritten(source, folder, target="torch", pins=None, **options):
    graph = source if isinstance(source, ll.Graph) else ll.load(source, **options)
    ll.rewrite(ll.assign(graph, target, "optimal", pins), folder / "out.pt2", verify=False)
    return torch.export.load(folder / "out.pt2")


def saved(forward, folder, x, **options):
    exported = torch.export.export(Calling(forward), (x,), dynamic_shapes={"inputs": ({0: torch.export.Dim.AUTO},)})
    exported.graph_module.meta["custom"] = {"trained on": "cats"}
    torch.export.save(exported, folder / "in.pt2", **options)
    return folder / "in.pt2"


@pytest.mark.parametrize("target", ["torch", UNLOWERED])
def test_a_file_keeps_its_guards_extra_files_examples_and_metadata(target, tmp_path):
    def forward(x):
        y = x.permute(0, 2, 1).contiguous().exp().permute(0, 2, 1) + 1
        y[:, 0].add_(1)
        return y * (2 if x.shape[0] % 2 == 0 else 3)

    x, extra = torch.rand(8, 3, 5), {"labels.txt": "cat,dog", "deep/er.json": "{"}
    program = rewritten(saved(forward, tmp_path, x, extra_files=extra), tmp_path, target)
    torch.testing.assert_close(program.module()(x[:6]), forward(x[:6]))
    with pytest.raises(AssertionError, match="Guard failed"):
        program.module()(x[:7])
    assert torch.equal(program.example_inputs[0][0], x)
    assert program.graph_module.meta["custom"] == {"trained on": "cats"}
    torch.export.load(tmp_path / "out.pt2", extra_files=(found := dict.fromkeys(extra, "")))
    assert found == extra


def test_an_archive_with_more_than_its_program_is_refused(tmp_path):
    path = saved(torch.relu, tmp_path, torch.rand(4))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("in/data/aotinductor/model/kernel.so", b"")
    with pytest.raises(ll.LayoutLabError, match=r"also holds 'in/data/aotinductor/model/kernel\.so'"):
        rewritten(path, tmp_path)
    assert not (tmp_path / "out.pt2").exists()


def test_a_guard_that_is_no_condition_on_sizes_is_refused(tmp_path):
    with (
        zipfile.ZipFile(saved(torch.relu, tmp_path, torch.rand(4))) as old,
        zipfile.ZipFile(tmp_path / "b.pt2", "w") as new,
    ):
        for name in old.namelist():
            is_graph = name.endswith("models/model.json")
            data = old.read(name)
            new.writestr(name, json.dumps(json.loads(data) | {"guards_code": ["print(1)"]}) if is_graph else data)
    with pytest.raises(ll.LayoutLabError, match="no plain condition"):
        rewritten(tmp_path / "b.pt2", tmp_path)


def in_no_grad(conv, x):
    with torch.no_grad():
        return nhwc(conv, x).contiguous()


def written_in_no_grad(conv, x):
    y = x * 2
    with torch.no_grad():
        y.add_(nhwc(conv, x))
    return y


FREEZERS = {
    "detach": lambda conv, x: nhwc(conv, x).detach(),
    "detach_": lambda conv, x: (nhwc(conv, x) + 1).detach_(),
    "no_grad": in_no_grad,
    "a write in no_grad": written_in_no_grad,
    "requires_grad": nhwc,
}


@pytest.mark.parametrize("freezer", FREEZERS)
@pytest.mark.parametrize(("target", "is_exported"), [("torch", False), (UNLOWERED, False), (UNLOWERED, True)])
def test_a_frozen_layer_stays_frozen(freezer, target, is_exported, tmp_path):
    convs = nn.Conv2d(3, 3, 1).requires_grad_(freezer != "requires_grad"), nn.Conv2d(3, 4, 3)
    net, x = Calling(lambda a, b, x: nhwc(b, FREEZERS[freezer](a, x)), *convs), torch.rand(1, 8, 8, 3)
    graph = ll.load(torch.export.export(net, (x,))) if is_exported else ll.load(net, args=(x,))
    gradients = []
    for each in (net, rewritten(graph, tmp_path, target).module()):
        each(x).sum().backward()
        gradients.append({name: weight.grad for name, weight in each.named_parameters() if weight.grad is not None})
    assert len(gradients[0]) == 2
    torch.testing.assert_close(*gradients)


class Scaled(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.shift, self.scale = nn.Conv2d(3, 4, 3), torch.rand(1), 2

    def forward(self, x):
        return self.conv(x - torch.tensor([0.4, 0.5, 0.6]).view(1, 3, 1, 1)) * self.scale + self.shift


@pytest.mark.parametrize(
    "change",
    [
        lambda net: net.load_state_dict(Scaled().state_dict(), assign=True),
        lambda net: net.load_state_dict(Scaled().state_dict()),
        lambda net: setattr(net.conv, "weight", Scaled().conv.weight),
        lambda net: setattr(net, "shift", torch.rand(1)),
        lambda net: net.to(memory_format=torch.channels_last).load_state_dict(Scaled().state_dict()),
    ],
)
def test_the_file_has_the_weights_that_the_module_has_now(change, tmp_path):
    net, x = Scaled(), torch.rand(1, 3, 8, 8)
    graph = ll.load(net, args=(x,))
    change(net)
    torch.testing.assert_close(rewritten(graph, tmp_path).module()(x), net(x))


def test_a_module_whose_calls_have_changed_is_refused(tmp_path):
    net = Scaled()
    graph = ll.load(net, args=(torch.rand(1, 3, 8, 8),))
    net.scale = 3
    with pytest.raises(ll.LayoutLabError, match="Scaled has changed since it was loaded, first at 'mul'"):
        rewritten(graph, tmp_path)


def test_a_written_module_holds_no_absolute_path_and_none_of_the_users_inputs(tmp_path):
    x = torch.rand(1, 3, 8, 8)
    program = rewritten(Scaled(), tmp_path, args=(x,))
    assert not torch.equal(program.example_inputs[0][0], x)
    data = (tmp_path / "out.pt2").read_bytes()
    assert not any(str(folder).encode() in data for folder in (Path(__file__).parent, Path(torch.__file__).parent))
    sources = [node.source for node in ll.load(tmp_path / "out.pt2")._typed.nodes.values()]
    assert {source.partition(":")[0] for source in sources} == {Path(__file__).name}


def test_a_write_through_a_view_survives_with_a_pin_on_a_call_that_is_renamed(tmp_path):
    def forward(conv, x):
        y = nhwc(conv, x).relu()
        y[:, 0].add_(1)
        return nhwc(conv, y.relu_())

    net, x = Calling(forward, nn.Conv2d(3, 3, 3)), torch.rand(1, 8, 8, 3)
    for pins in ({}, {"relu_": (0, 3, 1, 2)}):
        program = rewritten(net, tmp_path, UNLOWERED, pins, args=(x,))
        torch.testing.assert_close(program.module()(x), net(x))
        (tmp_path / "out.pt2").unlink()
