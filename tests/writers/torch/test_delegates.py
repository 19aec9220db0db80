"""Programs with their permutes moved, against the originals in eager PyTorch and on ExecuTorch's runtime."""

from random import Random

import pytest
import torch
from helpers.aliasing import Aliasing, seen_by_a_caller
from helpers.delegate_models import MODELS, Wrapped, exported_model
from helpers.portable import Calling
from helpers.sweeps import sampled
from torch import nn
from torch.nn import functional

import layoutlab as ll
from layoutlab.runtimes.executorch.delegated import rewrites_of
from layoutlab.writers.torch.archive import copy_of

STEPS = [
    lambda x, rng: x.permute(rng.sample(range(x.dim()), x.dim())),
    lambda x, rng: x.permute(rng.sample(range(x.dim()), x.dim())).contiguous(),
    lambda x, rng: x.transpose(0, -1).exp().add_(1).log(),
    lambda x, rng: x * x.mean(rng.randrange(x.dim()), keepdim=True),
    lambda x, rng: x + x.amax(0),
    lambda x, rng: x.sum(rng.randrange(x.dim())).unsqueeze(rng.randrange(x.dim())),
    lambda x, rng: torch.cat([x, x.cos()], rng.randrange(-x.dim(), x.dim())),
    lambda x, rng: functional.pad(x, [rng.randrange(3) for _ in range(2 * rng.randint(1, x.dim()))], value=0.5),
    lambda x, rng: x.narrow(rng.randrange(x.dim()), 0, 1),
    lambda x, rng: x.softmax(rng.randrange(x.dim())),
    lambda x, rng: x.max(rng.randrange(x.dim()), keepdim=True)[0] - x.flip(-1),
    lambda x, rng: x.flatten(1, 2).sin().unflatten(1, x.shape[1:3]),
    lambda x, rng: x.reshape(x.shape[1], x.shape[0], *x.shape[2:]),
    lambda x, rng: torch.stack(x.unbind(-1), 1),
    lambda x, rng: functional.layer_norm(x, x.shape[-1:]),
    lambda x, rng: functional.linear(x, torch.ones(3, x.shape[-1]).cumsum(1).sin()),
    lambda x, rng: functional.conv2d(x, torch.ones(3, x.shape[1], 1, 1).cumsum(1).cos()),
    lambda x, rng: functional.interpolate(x, scale_factor=2.0, mode="bilinear"),
    lambda x, rng: x @ x.mT,
    lambda x, rng: functional.scaled_dot_product_attention(x, x.sin(), x),
]


def rewrites(exported, target, strategy="optimal", pins=None):
    plan = ll.assign(ll.load(exported), target, strategy, pins)
    return [copy_of(program) for program, _ in rewrites_of(plan._result, exported, [])]


@pytest.mark.parametrize("seed", range(40))
def test_a_random_program_gives_the_same_results(seed):
    def forward(x):
        rng = Random(seed)
        for step in (each for _ in range(4) for each in (STEPS[0], rng.choice(STEPS))):
            x = step(x, rng)
        return x

    image = torch.rand(2, 3, 4, 5, generator=torch.Generator().manual_seed(seed))
    exported = torch.export.export(Calling(forward), (image,))
    programs = rewrites(exported, ("xnnpack", "arm-tosa")[seed % 2], ("optimal", "optimal", "propagate")[seed % 3])
    assert programs
    for program in programs:
        torch.testing.assert_close(program.module()(image), forward(image), atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("name", sampled([(name,) for name in MODELS]))
def test_a_model_gives_the_same_results(name):
    exported = exported_model(name)
    (image,), _ = exported.example_inputs
    for program in (*rewrites(exported, "xnnpack"), *rewrites(exported, "arm-tosa")):
        torch.testing.assert_close(program.module()(image), exported.module()(image), atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_writes_in_place_and_state_survive(seed):
    model = Aliasing(seed)
    exported = torch.export.export(model.twin(), tuple(each.clone() for each in model.calls[0]))
    (program,) = rewrites(exported, "xnnpack")
    module, twin = program.module(check_guards=False), model.twin()
    for name, weight in model.twin().named_parameters():  # one that is only read may now be stored under another name
        setattr(module, name, getattr(module, name, weight))
    got, wanted = (seen_by_a_caller(each, model.calls) for each in (module, twin))
    torch.testing.assert_close(got, wanted, rtol=1e-3, atol=1e-3)


def test_dynamic_sizes_stay_dynamic_though_the_plan_fixes_them(tmp_path):
    layers = (Wrapped(nn.Conv2d(3, 4, 1)) for _ in range(2))
    module = Calling(lambda a, b, x: (a(x).relu() + b(x)).flatten(1, 2), *layers)
    sizes = {0: torch.export.Dim("batch"), 1: torch.export.Dim("height")}
    graph = ll.load(module, (torch.rand(2, 5, 6, 3),), dynamic_shapes=((sizes,),))
    written = ll.rewrite(ll.assign(ll.load(graph, dims={"batch": 1}), "mediatek"), tmp_path / "m.pt2")
    assert (written.verified, len(written.before.copies), len(written.after.copies)) == (True, 4, 2)
    torch.testing.assert_close(torch.export.load(written.path).module()(x := torch.rand(3, 7, 6, 3)), module(x))


@pytest.mark.sweep
def test_a_model_from_keras_fails_as_predicted_and_is_fixed(tmp_path):
    class KernelLast(nn.Module):
        def __init__(self):
            super().__init__()
            self.kernel = nn.Parameter(torch.randn(3, 3, 8, 8))

        def forward(self, x):
            weight = self.kernel.permute(3, 2, 0, 1).contiguous(memory_format=torch.channels_last)
            return functional.conv2d(x.permute(0, 3, 1, 2), weight, padding=1).permute(0, 2, 3, 1)

    graph = ll.load(nn.Sequential(KernelLast(), nn.ReLU(), KernelLast()).eval(), (torch.rand(1, 6, 6, 8),))
    written = ll.rewrite(ll.assign(graph, "xnnpack"), tmp_path / "m.pte")
    assert written.before.to_dict()["problems"][0]["at"] == "conv2d"
    assert (written.seconds_before, written.seconds_after > 0) == (None, True)  # the original fails on the runtime
    assert (written.verified, written.permutes_after, len(written.after.copies)) == (True, 4, 4)
    assert ll.load(written.path).inputs


@pytest.mark.sweep
def test_a_rewrite_that_would_add_permutes_is_not_written(tmp_path):
    written = ll.rewrite(ll.assign(ll.load(exported_model("convnext")), "coreml"), tmp_path / "m.pt2")
    assert written.permutes_after <= written.permutes_before == 10
    assert "observed in ExecuTorch" in repr(written)


def test_only_a_target_with_a_runtime_is_written_lowered(tmp_path):
    with pytest.raises(ll.LayoutLabError, match=r"A \.pte is written for executorch or xnnpack"):
        ll.rewrite(ll.assign(ll.load(exported_model("unet")), "vulkan"), tmp_path / "m.pte")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.sweep
def test_tuning_compares_the_rewrite_and_the_opt_in_passes(tmp_path):
    graph = ll.load(exported_model("wrapped_mobilenet"))
    best = ll.tune(graph, "xnnpack", threads=1)
    timed = best.trials.dropna(subset="seconds")["candidate"]
    assert {"as written", "rewritten", "as written, with the passes for permutes"} < set(timed)
    plan = ll.assign(graph, "xnnpack", "current", passes=["RemoveNoopExpandCopyPass"])
    assert ll.load_plan(plan.save(tmp_path / "p.json"), graph).passes == plan.passes
    assert (
        "transform_passes=[RemoveNoopExpandCopyPass()]" in ll.rewrite(plan, tmp_path / "m.pt2", verify=False).edits[-1]
    )
