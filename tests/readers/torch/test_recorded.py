"""Graphs of recorded runs, and `load` on what export refuses or gets wrong. The judge is PyTorch's own profiler."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import torch
from helpers.portable import Calling
from torch import nn
from torch.nn import functional

import layoutlab as ll
from layoutlab.graph.infer.analysis import analyse
from layoutlab.readers.torch.recorded import read_recording
from layoutlab.runtimes.torch_eager.recording.recorder import Recorder
from layoutlab.trace.analysis.moves import find_moves

LAST = torch.channels_last


def cloned_bytes(call):
    with torch.autograd.profiler.profile(record_shapes=True) as profile:
        call()
    copies = (each for each in profile.function_events if each.name == "aten::copy_" and each.cpu_parent)
    return sum(4 * math.prod(each.input_shapes[0]) for each in copies if each.cpu_parent.name == "aten::clone")


def all_bytes(plan):
    return plan.copy_bytes + int(plan.weight_copies["bytes"].sum())


def notes(graph):
    return " ".join(ll.assign(graph).to_dict()["notes"])


class Branching(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.norm, self.head = nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.Linear(8, 5)

    def forward(self, image):
        x = functional.max_pool2d(functional.pad(self.norm(self.conv(image)).relu_(), (1, 1), "constant"), 2)
        if np.isfinite(x.detach().numpy()).all():
            x = x * 2
        tokens = x.permute(0, 2, 3, 1).reshape(-1, 8)
        return self.head(tokens).topk(2).values.t().contiguous()


def test_what_export_refuses_is_recorded_and_pins_predict_the_real_run():
    net, image = Branching().eval(), torch.rand(2, 3, 10, 10)
    graph = ll.load(net, args=(image,))
    assert "recording of one run" in notes(graph)
    assert (graph.inputs, graph.outputs) == (("image",), ("contiguous",))
    told = ll.assign(graph).to_dict()
    assert (told["unsure"], told["unmodelled"], told["problems"]) == ([], {}, [])
    with torch.no_grad():
        assert all_bytes(ll.assign(graph)) == cloned_bytes(lambda: net(image)) > 0
        last = ll.assign(graph, pins={"image": "channels_last", "p_conv_weight": "channels_last"})
        net, image = net.to(memory_format=LAST), image.to(memory_format=LAST)
        assert all_bytes(last) == cloned_bytes(lambda: net(image)) < all_bytes(ll.assign(graph))


def test_recording_for_load_changes_neither_the_model_nor_a_generator():
    net, image = nn.Sequential(nn.Dropout(), Branching()), torch.rand(2, 3, 10, 10)
    before, state = copy.deepcopy(net.state_dict()), torch.get_rng_state()
    step = ll.load(net, args=(image,), backward=True)
    torch.testing.assert_close(net.state_dict(), before)
    assert torch.equal(torch.get_rng_state(), state)
    assert all(each.grad is None for each in net.parameters())
    assert step.inputs == ("input", "grad_contiguous")
    assert {"grad_p_1_conv_weight", "grad_p_1_norm_bias", "grad_p_1_head_weight"} < set(step.outputs)


def test_another_thread_records_only_what_draws_nothing():
    net, image = Branching().eval(), torch.rand(2, 3, 10, 10)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(ll.load, net, (image,)).result().outputs == ("contiguous",)
        with pytest.raises(ll.LayoutLabError, match="Load it on the main thread"):
            pool.submit(ll.load, nn.Sequential(nn.Dropout(), net), (image,)).result()


def test_a_step_with_its_own_backward_pass_and_optimiser_trains_only_a_copy():
    net = nn.Linear(3, 2)
    optimiser, before = torch.optim.Adam(net.parameters()), copy.deepcopy(net.state_dict())

    def step(x):
        net(x).t().flatten().sum().backward()
        optimiser.step()

    plan = ll.assign(ll.load(step, args=(torch.rand(4, 3),)))
    assert plan.copy_bytes >= 32
    assert "grad_p_weight" in plan.graph.outputs
    torch.testing.assert_close(net.state_dict(), before)
    assert (net.weight.grad, len(optimiser.state)) == (None, 0)


def test_a_branch_on_data_is_recorded_without_a_word_from_pytorch(capfd):
    graph = ll.load(lambda x: x.t().contiguous() if x.sum() > 0 else x, args=(torch.rand(4, 3),))
    assert (ll.assign(graph).copy_bytes, capfd.readouterr().err) == (48, "")


def test_a_recording_cannot_be_rewritten_but_pickles(tmp_path):
    graph = ll.load(Branching().eval(), args=(torch.rand(2, 3, 10, 10),))
    assert ll.assign(pickle.loads(pickle.dumps(graph))).copy_bytes == ll.assign(graph).copy_bytes
    with pytest.raises(ll.LayoutLabError, match="was recorded, so it has no exported program"):
        ll.rewrite(ll.assign(graph, strategy="optimal"), tmp_path / "out.pt2")


def test_a_view_that_raises_is_a_problem_with_the_line_that_made_the_strides():
    def hits(scores):
        ranked = scores.topk(3, dim=1).indices.t()
        flat = (ranked == torch.arange(8)).view(-1)
        return flat.view(3, 8).t().contiguous()

    graph = ll.load(hits, args=(torch.rand(8, 10),))
    (problem,) = ll.assign(graph).to_dict()["problems"]
    assert (problem["kind"], problem["at"]) == ("error", "view")
    assert f"test_recorded.py:{hits.__code__.co_firstlineno + 1}" in problem["message"]
    assert graph.outputs == ("contiguous",)
    assert ll.assign(graph, strategy="propagate").to_dict()["problems"] == []


def test_a_view_whose_error_the_model_catches_is_no_problem():
    def flat(x):
        try:
            return x.t().view(-1)
        except RuntimeError:
            return x.t().reshape(-1) * x.numpy().sum()

    plan = ll.assign(ll.load(flat, args=(torch.rand(4, 3),)))
    assert (plan.copy_bytes, plan.to_dict()["problems"]) == (48, [])


def test_inputs_that_the_model_refuses_are_an_error():
    with pytest.raises(ll.LayoutLabError, match=r"Linear raises with these inputs\. RuntimeError: mat1 and mat2"):
        ll.load(nn.Linear(3, 3), args=(torch.rand(2, 4),))


@pytest.mark.parametrize("flatten", ["view", "reshape"])
def test_a_custom_backward_pass_is_followed(flatten):
    class Project(torch.autograd.Function):
        @staticmethod
        def forward(context, x, weight):
            context.save_for_backward(x)
            return x @ weight

        @staticmethod
        def backward(context, gradient):
            return None, context.saved_tensors[0].flatten(0, 1).t() @ getattr(gradient, flatten)(-1, 6)

    def loss(weights, head, x):
        return head(Project.apply(x, weights[0]).transpose(0, 1)).square().sum()

    net, x = Calling(loss, nn.ParameterList([torch.rand(8, 6)]), nn.Linear(6, 4)), torch.rand(5, 3, 8)
    plan = ll.assign(ll.load(net, args=(x,), backward=True))
    assert len(plan.to_dict()["problems"]) == (flatten == "view")
    if flatten == "reshape":
        assert all_bytes(plan) == cloned_bytes(lambda: net(x).backward())


@pytest.mark.parametrize("copies_more", [True, False])
def test_the_plan_follows_the_eager_path_where_export_copies_otherwise(copies_more):
    from torch.compiler import is_compiling

    def forward(x):
        return (x.t().contiguous() if is_compiling() and copies_more else x.t()) + 1

    graph = ll.load(forward, args=(torch.rand(4, 3),))
    assert ll.assign(graph).copy_bytes == 0
    assert ("takes another path under torch.export" in notes(graph)) == copies_more
    assert ("contiguous" in ll.assign(graph, "executorch", "current").tensors.index) == copies_more


def test_functions_methods_and_partials_load_with_their_weights():
    class Coder(nn.Module):
        def __init__(self):
            super().__init__()
            self.conv = nn.Conv2d(3, 4, 1)

        def encode(self, image, scale=2):
            return self.conv(image).permute(0, 2, 3, 1).contiguous() * scale

    net, x = Coder(), torch.rand(2, 3, 5, 5)
    for function in (net.encode, lambda image: net.encode(image), partial(net.encode, scale=3)):
        graph = ll.load(function, args=(x,))
        assert (graph.inputs, ll.assign(graph).copy_bytes, "recording" in notes(graph)) == (("image",), 800, False)
        assert ll.assign(graph, pins={"image": "channels_last", "p_conv_weight": "channels_last"}).copy_bytes == 0


@pytest.mark.parametrize("is_refused", [False, True])
def test_other_input_sizes_trace_the_module_again(is_refused):
    def forward(x):
        x = x * float(x.numpy().sum()) if is_refused else x
        return x.view(x.shape[0], 3, 4).transpose(1, 2).contiguous()

    graph = ll.load(forward, args=(torch.rand(2, 12),))
    larger = ll.load(graph, shapes={"x": (4, 12)})
    for each, size in ((larger, 192), (ll.load(larger, shapes={"x": (2, 12)}), 96)):
        assert (ll.assign(each).copy_bytes, ll.assign(each).to_dict()["problems"]) == (size, [])
    assert ll.assign(ll.load(graph, shapes={"x": (2, 13)})).to_dict()["problems"]


def recorded_plan(run, edit=lambda trace: None, **options):
    with Recorder(**options) as recorder:
        run()
    edit(recorder.trace)
    program, nodes = read_recording(recorder.trace, "run")
    return ll.assign(ll.Graph(analyse(program))), recorder.trace, nodes


@pytest.mark.parametrize("all_threads", [True, False])
def test_a_training_loop_has_the_copies_that_were_seen_each_at_its_call(all_threads):
    net, image = Branching().to(memory_format=LAST), torch.rand(2, 3, 10, 10)
    optimiser = torch.optim.Adam(net.parameters())

    def run():
        for _ in range(2):
            torch.einsum("ab,cb->ca", net(image), net(image)).flatten().sum().backward()
            optimiser.step()

    plan, trace, nodes = recorded_plan(run, all_threads=all_threads)
    seen = [(nodes[move.call], move.bytes) for move in find_moves(trace) if move.category == "copy"]
    assert seen
    assert sorted((each.at, each.bytes) for each in plan._result.all_copies) == sorted(seen)
    assert plan.to_dict()["problems"] == []
    assert "aten.einsum.default" not in plan.to_dict()["unmodelled"]


def test_where_the_rules_disagree_the_recording_wins_and_says_so():
    x = torch.rand(4, 3)

    def without_the_copy(trace):
        trace.calls[1].op.children = ()

    plan, _, _ = recorded_plan(lambda: x.t().contiguous().sum(), without_the_copy)
    (unsure,) = plan.to_dict()["unsure"]
    assert (plan.copy_bytes, unsure["at"]) == (0, "contiguous")
    assert "the rules predict 1 copy (48 B), where it made no copy" in str(unsure)
