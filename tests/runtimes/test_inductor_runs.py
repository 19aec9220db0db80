"""Running and tuning compiled models. To save time, most use one process and a model whose C++ is one small loop."""

import time

import pytest
import torch
from torch import nn

import layoutlab as ll
from layoutlab.runtimes import sessions
from layoutlab.runtimes.budget import NO_TIME
from layoutlab.runtimes.inductor import candidates, preparing
from layoutlab.support import benchmark
from layoutlab.timing import selection

pytestmark = pytest.mark.slow

X = torch.randn(2, 4, 6, 6, generator=torch.Generator().manual_seed(0))
SCRIPT = """
@torch.library.custom_op("of_a_script::double", mutates_args=())
def double(x: torch.Tensor) -> torch.Tensor:
    return 2 * x

double.register_fake(lambda x: torch.empty_like(x))

SEEN = []

def activation(x):
    SEEN.append(1)
    return torch.relu(x)

class Model(torch.nn.Conv2d):
    def forward(self, x):
        return torch.ops.of_a_script.double(double(activation(super().forward(x))))
"""


@pytest.fixture
def in_this_process(monkeypatch):
    for module in (sessions, preparing, candidates):
        monkeypatch.setattr(module, "in_child", lambda _, function, *given: function(*given))
    monkeypatch.setattr(selection, "_ROUNDS", (1,))
    yield
    torch._dynamo.reset()


def test_listing_needs_no_cpp_compiler_and_touches_nothing_of_the_users(monkeypatch, tmp_path):
    monkeypatch.setenv("CXX", str(tmp_path / "absent"))
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path))
    script = {"__name__": "__main__", "torch": torch}
    exec(SCRIPT, script)
    compiled, configs = (
        torch.compile(nn.Sequential(script["Model"](4, 4, 3))),
        (torch._inductor.config, torch._dynamo.config),
    )
    frames = dict(torch._dynamo.utils.counters["frames"])
    with torch._inductor.config.patch(layout_optimization=False):
        settings = [each.save_config() for each in configs]
        plan = ll.assign(ll.load(compiled, args=(X,)))
        assert [each.save_config() for each in configs] == settings
    assert (plan.to_dict()["cost"], "Inductor" in plan.to_dict()["observed_in"]) == (0, True)
    assert (plan.to_dict()["notes"], script["SEEN"]) == ([], [])
    assert torch._dynamo.utils.counters["frames"] == frames


def test_timing_says_that_it_needs_a_cpp_compiler(in_this_process, monkeypatch):
    monkeypatch.setattr("torch._inductor.codecache.pick_vec_isa", torch._inductor.cpp_builder.get_cpp_compiler)
    with torch._inductor.config.patch({"cpp.cxx": ("absent-compiler",)}):
        graph = ll.load(torch.compile(nn.ReLU()), args=(X,))
        with pytest.raises(ll.LayoutLabError, match=r"needs a C\+\+ compiler"):
            ll.measure(graph)


def test_freezing_is_timed_and_never_chosen(in_this_process, monkeypatch):
    def frozen_is_fastest(self, name, over):
        return benchmark.Speedup(*[{candidates.FROZEN: 3, candidates.LAYOUT_OFF: 2}.get(name, 1)] * 3)

    monkeypatch.setattr(benchmark.Benchmark, "speedup", frozen_is_fastest)
    compiled = torch.compile(nn.Conv2d(4, 4, 1, bias=False), fullgraph=True)
    best = ll.tune(ll.load(compiled, args=(X,)), threads=1, seconds=600)
    trials = best.trials.set_index("candidate")
    assert (trials["chosen"].idxmax(), trials["speedup"].idxmax()) == (candidates.LAYOUT_OFF, candidates.FROZEN)
    assert "ignores later changes" in trials["reason"][candidates.FROZEN]
    assert "torch.compile(model, fullgraph=True, options={'layout_optimization': False})" in str(best)
    assert (trials["bytes"]["as written"], best.to_dict()["cost"]) == (2 * X.nbytes, 0)


def test_a_candidate_that_compiles_too_long_is_given_up_and_the_others_are_timed(in_this_process, monkeypatch):
    def slow_for_channels_last_inputs(graph, inputs):
        is_slow = any(each.shape == X.shape and not each.is_contiguous() for each in inputs)
        while is_slow:
            time.sleep(0.01)
        return graph

    monkeypatch.setattr(candidates, "_share", lambda budget, share: type(budget)(3))
    compiled = torch.compile(nn.Conv2d(4, 4, 3), backend=slow_for_channels_last_inputs)
    best = ll.tune(ll.load(compiled, args=(X,), backward=True), threads=1, seconds=600)
    trials = best.trials.set_index("candidate")
    assert list(trials["reason"].dropna().items()) == [
        (name, NO_TIME) for name in ("weights and input channels-last", "input channels-last")
    ]
    assert trials["seconds"].count() == 2
    assert "the back end 'slow_for_channels_last_inputs'" in str(best)
