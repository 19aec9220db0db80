"""What every runtime must do, on two small models that differ in one weight."""

import pickle
from contextlib import ExitStack, nullcontext
from functools import partial

import numpy as np
import pytest
import torch
from helpers.models import model
from torch import nn

import layoutlab as ll
from layoutlab.readers.feeds import read_feeds
from layoutlab.runtimes.budget import Budget
from layoutlab.runtimes.registry import RUNTIMES, runtime_for
from layoutlab.runtimes.runtime import Prepared, Settings
from layoutlab.runtimes.sessions import AS_WRITTEN, Entry, Executable, InputSet, Session, hosted
from layoutlab.support.benchmark import interleave
from layoutlab.timing import measuring, runs
from layoutlab.timing.trials import run_trials

pytestmark = pytest.mark.slow

IMAGE = np.random.default_rng(0).random((1, 6, 6, 4), np.float32)


def onnx_graph(scale):
    text = f"""g (float[1,6,6,4] x) => (y) <float s = {{{scale}}}> {{
        a = Transpose<perm=[0,3,1,2]>(x) b = Mul(a, s) y = MaxPool<kernel_shape=[2,2]>(b) }}"""
    return ll.load(model(text))


def torch_graph(scale):
    class Scaled(nn.Module):
        def forward(self, x):
            return x.permute(0, 3, 1, 2).contiguous(), x * scale

    return ll.load(Scaled(), (torch.from_numpy(IMAGE),))


GRAPHS = {"ONNX": onnx_graph, "aten": torch_graph}


@pytest.fixture(scope="module", params=RUNTIMES, ids=lambda runtime: runtime.package)
def prepared(request):
    """A runtime, and both models as it prepares them."""
    runtime = request.param
    with ExitStack() as stack:
        plans = [ll.assign(GRAPHS[runtime.formats[0]](scale), runtime.targets[0].name, "current") for scale in (2, 3)]
        settings = Settings(read_feeds(plans[0]._result.graph, {"x": IMAGE}), threads=1)
        yield runtime, *(stack.enter_context(runtime.prepare(plan._result, settings)) for plan in plans)


def test_it_alone_serves_its_targets_and_is_installed(prepared):
    runtime, own, _ = prepared
    assert all(runtime_for(own.result.graph.program, target) is runtime for target in runtime.targets)
    assert (runtime.why_missing(), runtime.why_not(own.result), runtime.can_time(own.result)) == (None, None, True)
    assert own.random_inputs == ()


def test_it_times_whole_runs_and_shows_the_copy(prepared):
    _, own, _ = prepared
    found = hosted([own.executable], runs.time_and_trace, own.executable)
    assert (len(found.times) >= 5, found.threads, own.executable.runtime in found.runtime) == (True, 1, True)
    if own.profile is not None:
        profile, _ = own.profile(pickle.loads(pickle.dumps(found.trace)))
        assert [(copy.bytes, copy.predicted is not None) for copy in profile.copies] == [(IMAGE.nbytes, True)]
    else:
        assert IMAGE.nbytes in [copy.bytes for copy in own.copies]


def test_a_candidate_with_other_results_is_never_timed(prepared):
    runtime, own, other = prepared
    entries = [Entry(AS_WRITTEN, own.executable), Entry("wrong", other.executable), Entry("twin", own.executable)]
    inputs = [InputSet("its inputs", [{"x": IMAGE if runtime.formats[0] == "ONNX" else torch.from_numpy(IMAGE)}])]
    selection = hosted([own.executable], run_trials, entries, [own.executable], inputs, Budget(120)).selection
    assert set(selection.standings) == {AS_WRITTEN, "twin"}
    assert selection.failures["wrong"].startswith("it is wrong: in it ")


class Ticking(Executable, Session):
    """A run that only moves a clock."""

    runtime, needs_child, now = "a clock", False, 0.0

    def __init__(self, name, seconds):
        self.name, self.seconds = name, seconds

    def start(self, *, is_alone=False):
        return nullcontext(self)

    def __call__(self):
        Ticking.now += self.seconds

    def observe(self, inputs, seed=0):
        return iter(())


def test_a_plan_that_takes_half_the_time_is_twice_as_fast(monkeypatch):
    graph, runtime = torch_graph(2), next(each for each in RUNTIMES if each.package == "torch")
    fast, slow = (ll.assign(graph, pins=pins)._result for pins in ({"x": (0, 3, 1, 2)}, None))

    def prepare(result, settings, form=""):
        return nullcontext(Prepared(result, Ticking("it", 0.25 if result.pins else 0.5)))

    monkeypatch.setattr(runtime, "prepare", prepare)
    monkeypatch.setattr(runs, "interleave", partial(interleave, clock=lambda: Ticking.now))
    assert measuring.speedup(fast, slow, Settings()).ratio == 2
    assert measuring.measure(fast, Settings()).over_written.ratio == 2
