"""The target `inductor`, against the real compiler. Listing compiles no C++, and here it mostly starts no process."""

import inspect
import pickle
import threading

import pytest
import torch
from torch import nn

import layoutlab as ll
from layoutlab.runtimes.inductor import hook, preparing

X = torch.randn(2, 3, 8, 8, generator=torch.Generator().manual_seed(0))
FIRST_WEIGHT, SECOND_WEIGHT, HIDDEN, RESULT = 4 * 4 * 3 * 9, 4 * 6 * 4 * 9, 4 * 2 * 4 * 36, 4 * 2 * 6 * 16
NCHW, NHWC = [0, 1, 2, 3], [0, 2, 3, 1]


class Convolutions(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Conv2d(3, 4, 3, bias=False), nn.Conv2d(4, 6, 3, bias=False)

    def forward(self, x):
        x = self.first(x)
        x = self.between(x.relu())
        x = self.second(x)
        return x.tanh()

    def between(self, x):
        return x


class Broken(Convolutions):
    def between(self, x):
        torch._dynamo.graph_break()
        return x


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.query, self.key = nn.Linear(8, 8), nn.Linear(8, 8)

    def forward(self, x):
        query, key = (each(x).view(2, 5, 2, 4).transpose(1, 2) for each in (self.query, self.key))
        scores = query @ key.mT
        return scores.transpose(1, 2).reshape(2, 5, 10)


def line_with(function, code):
    lines, first = inspect.getsourcelines(function)
    return f"test_inductor.py:{first + next(number for number, line in enumerate(lines) if code in line)}"


def at(code):
    return line_with(Convolutions.forward, code)


@pytest.fixture(autouse=True)
def questions(monkeypatch):
    """Ask Inductor in this process, and note each question."""
    asked = []
    monkeypatch.setattr(preparing, "in_child", lambda _, function, *given: asked.append(given) or function(*given))
    yield asked
    torch._dynamo.reset()


def plan_of(model, x=X, **options):
    return ll.assign(ll.load(model, args=(x,)), **options)


def pure(plan, kind="copies"):
    return [(each["bytes"], each["source"]) for each in plan.to_dict()[kind] if not each["fusion"]]


def test_the_private_hook_is_as_it_was():
    """If this fails, PyTorch has changed what `runtimes/inductor/hook.py` reads. Adapt that file alone."""
    plan = plan_of(torch.compile(Convolutions()))
    record = plan.to_dict()
    assert (record["target"], torch.__version__ in record["observed_in"]) == ("inductor", True)
    assert pure(plan) == [(X.nbytes, at("self.first(x)"))]
    assert pure(plan, "weight_copies") == [(FIRST_WEIGHT, at("self.first(x)")), (SECOND_WEIGHT, at("self.second(x)"))]
    weight, (fused,) = record["weight_copies"][1], [each for each in record["copies"] if each["fusion"]]
    assert (weight["tensor"], weight["from"], weight["to"]) == ("p_second_weight", NCHW, NHWC)
    assert "layout optimisation" in weight["why"]
    assert (fused["bytes"], fused["source"], fused["from"], fused["to"]) == (RESULT, at("tanh"), NHWC, NCHW)
    assert (record["tensors"]["conv2d"]["dim_order"], record["cost"]) == (NHWC, X.nbytes + RESULT + 432 + 864)


@pytest.mark.parametrize("change", ["renamed", "not called", "other nodes"])
def test_a_changed_hook_is_told_to_the_user(change, monkeypatch):
    if change == "other nodes":
        monkeypatch.setattr(hook, "_schedule", lambda nests: nests[0].gone)
    elif change == "renamed":
        monkeypatch.setattr(hook, "HOOK", "_gone")
    else:
        monkeypatch.setattr("torch._inductor.compile_fx.compile_fx_inner", lambda graph, *_, **__: graph)
    with pytest.raises(ll.LayoutLabError, match=r"has changed the private hook .* 2\.13\.0 .* 'torch'"):
        plan_of(torch.compile(nn.ReLU()))


def test_copies_for_a_library_call_and_for_a_reshape():
    plan = plan_of(Attention(), torch.randn(2, 5, 8), target="inductor")
    product, merge = (line_with(Attention.forward, code) for code in ("@", "reshape"))
    assert pure(plan) == [(320, product), (320, product), (400, merge)]
    assert list(plan.copies["kind"]) == ["inserted", "inserted", "explicit"]


def test_a_flatten_of_a_convolution_copies_and_a_join_does_not():
    flat = plan_of(nn.Sequential(nn.Conv2d(3, 4, 1), nn.Flatten()), torch.randn(2, 3, 12, 12), target="inductor")
    last = flat.to_dict()["copies"][-1]
    assert (last["at"], last["bytes"], last["from"], last["to"]) == ("flatten", 4 * 2 * 4 * 144, NHWC, NCHW)
    assert plan_of(torch.compile(lambda x: torch.cat([x, x[:, :, ::2].repeat(1, 1, 2, 1)]))).to_dict()["copies"] == []


def test_a_graph_break_converts_there_and_back():
    copies = plan_of(torch.compile(Broken())).to_dict()["copies"]
    out, back = (each for each in copies if each["bytes"] == HIDDEN)
    assert (out["to"], out["source"], "graph break" in out["why"]) == (NCHW, at("relu"), True)
    assert (back["to"], back["source"], "graph break" in back["why"]) == (NHWC, at("self.second(x)"), True)


def test_a_training_step_has_the_copies_of_its_backward_pass():
    graph = ll.load(torch.compile(Convolutions()), args=(X,), backward=True)
    copies = [each for each in ll.assign(graph).to_dict()["copies"] if graph._typed.nodes[each["at"]].is_backward]
    assert sorted(each["bytes"] for each in copies if "autograd keeps" in each["why"]) == [FIRST_WEIGHT, SECOND_WEIGHT]
    assert [(each["bytes"], each["to"]) for each in copies if each["fusion"]] == [(RESULT, NHWC)]


def test_under_autocast_a_weight_is_converted_as_it_is_cast():
    with torch.autocast("cpu", torch.bfloat16):
        graph = ll.load(torch.compile(Convolutions()), args=(X,))
    weights = ll.assign(graph).to_dict()["weight_copies"]
    assert [(each["bytes"], bool(each["fusion"])) for each in weights] == [(216, True), (432, True)]


def test_results_have_the_strides_that_compiled_code_gives():
    def divided(x):
        return torch.floor_divide(x, torch.full((4, 7), 0.25))

    x = torch.rand(7, 4).t()
    graph = ll.load(torch.compile(divided), args=(x,))
    strides = [tuple(ll.assign(graph, target).tensors["strides"][graph.outputs[0]]) for target in (None, "torch")]
    assert strides[1] == divided(x).stride() != strides[0]


def in_place(model, **options):
    model.compile(**options)
    return model


def as_function(model, **options):
    return torch.compile(lambda x: model(x), **options)


def as_method(model, **options):
    model.forward = torch.compile(model.forward, **options)
    return model


def inside_a_function(model, **options):
    compiled = torch.compile(model, **options)
    return lambda x: compiled(x) + 1


@pytest.mark.parametrize("compile_", [torch.compile, in_place, as_function, as_method, inside_a_function])
def test_a_model_is_compiled_with_its_own_options(compile_):
    graph = ll.load(compile_(Convolutions(), options={"layout_optimization": False}), args=(X,))
    plan = ll.assign(graph)
    assert (plan.to_dict()["target"], plan.to_dict()["cost"]) == ("inductor", 0)
    assert [size for size, _ in pure(ll.assign(graph, layout_optimization=True), "weight_copies")] == [432, 864]


def test_what_is_not_compiled_is_modelled_as_eager():
    class Partly(Convolutions):
        def between(self, x):
            return x.mT.contiguous()

    model = Partly()
    model.second = torch.compile(model.second)
    plan = plan_of(model)
    assert [size for size, _ in pure(plan, "weight_copies")] == [SECOND_WEIGHT]
    assert (HIDDEN, line_with(Partly.between, "contiguous")) in pure(plan)
    assert "Code that is not compiled makes" in str(plan)


def test_no_copy_is_modelled_in_one_of_pytorchs_own_layers():
    layer = nn.TransformerEncoderLayer(4, 2, 4).eval()
    assert pure(plan_of(layer, torch.randn(5, 2, 4), target="torch"))
    assert "modelled" not in str(plan_of(torch.compile(layer), torch.randn(5, 2, 4)))


def test_another_back_end_is_run_and_named():
    graphs = []

    def own_compiler(graph, inputs):
        graphs.append(graph)
        return graph

    record = plan_of(torch.compile(Convolutions(), backend=own_compiler)).to_dict()
    assert (len(graphs), record["observed_in"]) == (1, None)
    assert "the back end 'own_compiler'" in " ".join(record["notes"])


def test_pins_are_applied_and_then_observed():
    graph = ll.load(torch.compile(Convolutions()), args=(X,))
    plan = ll.assign(graph, pins={"x": "NHWC", "p_first_weight": NHWC})
    assert (pure(plan), pure(plan, "weight_copies")) == ([], [(SECOND_WEIGHT, at("self.second(x)"))])
    converted = ll.assign(graph, pins={"relu": "NCHW", "x": "NHWC"})
    assert "exported program was compiled" in str(converted)
    assert [source for _, source in pure(converted, "weight_copies")] == [at("self.first(x)"), at("self.second(x)")]


def test_a_file_can_be_compiled_and_its_plan_is_saved_with_the_options(tmp_path):
    torch.export.save(torch.export.export(Convolutions(), (X,)), tmp_path / "model.pt2")
    plan = ll.assign(ll.load(tmp_path / "model.pt2"), "inductor", freezing=True)
    assert (pure(plan), pure(plan, "weight_copies")) == ([(X.nbytes, at("self.first(x)")), (RESULT, at("tanh"))], [])
    plan.save(tmp_path / "plan.json")
    assert ll.load_plan(tmp_path / "plan.json").to_dict() == plan.to_dict()


def test_no_view_compiles_unasked(questions, tmp_path):
    graph = ll.load(torch.compile(Convolutions()), args=(X,))
    ll.assign(graph, "torch").to_html(tmp_path / "eager.html")
    assert not questions
    plan = ll.assign(graph, pins={"x": "NHWC"})
    plan.to_html(tmp_path / "compiled.html")
    assert "p_first_weight" in plan._repr_html_()
    assert pickle.loads(pickle.dumps(plan)).to_dict()["cost"] == plan.to_dict()["cost"]
    assert len(questions) == 1


def test_a_module_that_cannot_be_sent_is_compiled_as_its_export():
    model = Convolutions()
    model.lock = threading.Lock()
    plan = plan_of(torch.compile(model))
    assert (len(pure(plan, "weight_copies")), "exported program was compiled" in str(plan)) == (2, True)


def test_a_model_that_does_not_compile_is_refused_with_the_cause():
    with pytest.raises(ll.LayoutLabError, match=r"cannot compile or run .*graph_break"):
        plan_of(torch.compile(Broken(), fullgraph=True))


def test_applying_sets_the_options_and_converts_outside_the_compiled_code():
    compiled = torch.compile(model := Convolutions(), dynamic=False, options={"max_fusion_size": 32})
    graph = ll.load(compiled, args=(X,))
    plan = ll.assign(graph, changes={"x": "NHWC", "p_first_weight": NHWC}, layout_optimization=False)
    with pytest.raises(ll.LayoutLabError, match="not compiled"):
        ll.apply(plan, model)
    assert model.first.weight.is_contiguous()
    assert ll.apply(plan, ll.apply(plan, compiled)) is compiled
    assert (len(compiled._forward_pre_hooks), len(model._forward_pre_hooks)) == (1, 0)
    assert not model.first.weight.is_contiguous()
    again = ll.load(compiled, args=(X,))
    assert ll.apply(ll.assign(again), compiled) is compiled
    (own,) = again._typed.program.source.compiled_parts
    assert (own.options, own.dynamic) == ({"max_fusion_size": 32, "layout_optimization": False}, False)
