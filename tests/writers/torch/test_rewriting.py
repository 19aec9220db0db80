"""Rewritten programs, on ExecuTorch's real runtime and in eager PyTorch."""

import json
import zipfile
from random import Random

import pytest
import torch
from click.testing import CliRunner
from helpers.portable import Calling, lower_and_run
from torch import nn

import layoutlab as ll
from layoutlab.cli import main

pytestmark = pytest.mark.slow

LAST = torch.channels_last


def block(inputs, outputs, activation=nn.ReLU, size=3, **options):
    norm = nn.BatchNorm2d(outputs)
    norm.running_mean.normal_(std=0.1)
    return nn.Sequential(nn.Conv2d(inputs, outputs, size, padding=size // 2, **options), norm, activation())


def unet():
    def forward(down, middle, up, out, x):
        skip = down(x)
        return out(torch.cat([up(middle(nn.functional.max_pool2d(skip, 2))), skip], 1))

    return Calling(forward, block(3, 8), block(8, 16), nn.ConvTranspose2d(16, 8, 2, 2), block(16, 2))


def mobilenet():
    def forward(stem, inverted, head, x):
        x = stem(x)
        return head(nn.functional.adaptive_avg_pool2d(x + inverted(x), 1).flatten(1))

    inverted = nn.Sequential(
        block(16, 32, nn.ReLU6, 1), block(32, 32, nn.ReLU6, groups=32), block(32, 16, nn.Identity, 1)
    )
    return Calling(forward, block(3, 16, nn.ReLU6, stride=2), inverted, nn.Linear(16, 5))


def yolo():
    def forward(stem, half, deep, head, x):
        a, b = stem(x).chunk(2, 1)
        x = torch.cat([a, b, half(b)], 1)
        x = torch.cat([x, nn.functional.interpolate(deep(x), scale_factor=2)], 1)
        return head(x).flatten(2).transpose(1, 2).sigmoid()

    return Calling(
        forward,
        block(3, 16, nn.SiLU, stride=2),
        block(8, 8, nn.SiLU),
        block(24, 8, nn.SiLU, stride=2),
        nn.Conv2d(32, 6, 1),
    )


@pytest.fixture
def x():
    torch.manual_seed(0)
    return torch.randn(2, 3, 16, 16).contiguous(memory_format=LAST)


def optimized(exported, folder, *options):
    torch.export.save(exported, folder / "in.pt2")
    arguments = ["optimize", str(folder / "in.pt2"), "-o", str(folder / "out.pt2"), *options]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    return torch.export.load(folder / "out.pt2"), result.output


def converted_bytes(model, exported, x):
    """Checks the real runtime against the model itself, and counts the conversions in what was lowered."""
    outcome, edge, _ = lower_and_run(exported, (x,))
    assert outcome == "ok"
    torch.testing.assert_close(exported.module()(x), model(x))
    values = [node.meta["val"] for node in edge.exported_program().graph.nodes if "dim_order" in str(node.target)]
    return sum(value.numel() * 4 for value in values)


@pytest.mark.parametrize("make", [unet, mobilenet, yolo])
def test_a_channels_last_input_is_fixed_with_one_conversion(make, x, tmp_path):
    model = make()
    exported = torch.export.export(model, (x,))
    assert lower_and_run(exported, (x,))[0] != "ok"
    fixed, output = optimized(exported, tmp_path, "--target", "executorch", "--no-verify")
    assert converted_bytes(model, fixed, x) == x.nbytes  # the smallest tensor before the first batch norm
    assert "test_rewriting.py:" in output


def test_a_smaller_tensor_than_the_input_is_converted_where_there_is_one(x, tmp_path):
    model = Calling(lambda stem, rest, x: rest(stem(x)), block(3, 4, stride=4), block(4, 4))
    fixed, output = optimized(torch.export.export(model, (x,)), tmp_path, "--target", "executorch")
    assert converted_bytes(model, fixed, x) == 2 * 4 * 4 * 4 * 4 < x.nbytes
    assert "in ExecuTorch, the lowered program agrees with the original" in output


def test_inner_convolutions_stay_channels_last_where_they_are_pinned(x, tmp_path):
    model, x = unet(), x.contiguous()
    pins = ["--pin-operand", "conv2d_1", "0", "NHWC", "--pin-operand", "conv2d_2", "0", "NHWC"]
    fixed, _ = optimized(torch.export.export(model, (x,)), tmp_path, "--target", "executorch", "--no-verify", *pins)
    operands = {node.name: node.args[0].meta["val"] for node in fixed.graph.nodes if node.name.startswith("conv2d")}
    assert [operands[name].is_contiguous(memory_format=LAST) for name in sorted(operands)] == [False, True, True]
    assert converted_bytes(model, fixed, x) == 4 * 2 * (8 * 64 + 16 * 64 + 16 * 256 + 2 * 256)  # into and out of each


def test_channels_last_depthwise_weights_are_stored_anew(x, tmp_path):
    model = mobilenet().to(memory_format=LAST)
    exported = torch.export.export(model, (x,))
    assert lower_and_run(exported, (x,))[0] == "error"
    fixed, _ = optimized(exported, tmp_path, "--target", "executorch", "--no-verify")
    assert converted_bytes(model, fixed, x) == x.nbytes
    assert fixed.state_dict["layers.1.1.0.weight"].stride() == (9, 9, 3, 1)


def test_the_cat_that_is_silently_wrong(x, tmp_path):
    model = Calling(lambda a, b, x: torch.cat([a(x), b(x).relu()], 1), nn.Conv2d(3, 2, 3, 2), nn.Conv2d(3, 4, 3, 2))
    exported = torch.export.export(model, (x,))
    assert lower_and_run(exported, (x,))[0] == "wrong-result"
    fixed, _ = optimized(exported, tmp_path, "--target", "executorch", "--no-verify")
    assert converted_bytes(model, fixed, x) == 4 * 2 * 6 * 7 * 7 < x.nbytes


def test_a_view_that_raises_is_fixed_with_dynamic_sizes_kept(x, tmp_path):
    model = Calling(lambda conv, x: conv(x).view(x.shape[0], -1), nn.Conv2d(3, 2, 3))
    exported = torch.export.export(model, (x.contiguous(),), dynamic_shapes=(({0: torch.export.Dim("n")},),))
    (name,) = exported.graph_signature.user_inputs
    with pytest.raises(RuntimeError, match="view size is not compatible"):
        exported.module()(x)
    before = str(exported.graph)
    done = ll.rewrite(ll.assign(ll.load(exported), strategy="optimal", pins={name: "NHWC"}), tmp_path / "out.pt2")
    larger = torch.randn(5, 3, 16, 16).contiguous(memory_format=LAST)
    torch.testing.assert_close(torch.export.load(done.path).module()(larger), model(larger.contiguous()))
    assert (done.verified, done.seconds_before, str(exported.graph)) == (True, None, before)
    assert any("portable.py:" in edit and "torch.contiguous_format" in edit for edit in done.edits)


@pytest.mark.parametrize("seed", range(4))
def test_any_pins_give_the_predicted_strides_in_eager_pytorch(seed, x, tmp_path):
    random, graph = Random(seed), ll.load(yolo(), args=(x,))
    tensors = ll.assign(graph).tensors
    images = [name for name, shape in tensors["shape"].items() if len(shape) == 4]
    pins = {name: random.sample(range(4), 4) for name in random.sample(images, 3)}
    plan = ll.assign(graph, strategy="propagate", pins=pins)
    done = ll.rewrite(plan, tmp_path / "out.pt2")
    assert done.verified
    fixed = torch.export.load(done.path)
    assert fixed.module()(*fixed.example_inputs[0]).stride() == plan.tensors.loc[graph.outputs[0], "strides"]


def test_an_eager_user_is_told_to_convert_the_whole_model_at_once(x, tmp_path):
    graph = ll.load(unet(), args=(x,))
    done = ll.rewrite(ll.assign(graph, strategy="propagate"), tmp_path / "out.pt2")
    assert done.edits == ("after building the model: `model.to(memory_format=torch.channels_last)`",)
    assert (len(done.before.weight_copies), len(done.after.weight_copies)) == (4, 0)


def test_a_plan_that_fails_is_not_written(x, tmp_path):
    with pytest.raises(ll.LayoutLabError, match=r"Nothing was written, because under this plan .* error 0x12"):
        ll.rewrite(ll.assign(ll.load(unet(), args=(x,)), "executorch", "current"), tmp_path / "out.pt2")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("model_weights_config.json", lambda r: r["config"]["first.bias"].update(use_pickle=True), "pickled object"),
        ("model.json", lambda r: r["range_constraints"].update({"print(1)": {}}), "no plain formula"),
    ],
)
def test_pytorch_is_handed_nothing_to_unpickle_or_evaluate(member, change, message, tmp_path):
    with zipfile.ZipFile(ll.examples.path("layout_traps")) as old, zipfile.ZipFile(tmp_path / "in.pt2", "w") as new:
        for name in old.namelist():
            data = old.read(name)
            if name.endswith(f"/{member}"):
                change(record := json.loads(data))
                data = json.dumps(record)
            new.writestr(name, data)
    with pytest.raises(ll.LayoutLabError, match=message):
        ll.rewrite(ll.assign(ll.load(tmp_path / "in.pt2")), tmp_path / "out.pt2")
