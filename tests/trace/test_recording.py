"""The recorder against real runs of PyTorch: it changes nothing, and knows where each op came from."""

import gc
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest
import torch
from torch import nn

from layoutlab.runtimes.torch_eager.recording import recorder as recorder_module
from layoutlab.runtimes.torch_eager.recording.recorder import Recorder
from layoutlab.support.errors import MeasureError
from layoutlab.trace.analysis.report import Report


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.project, self.drop = nn.Linear(8, 8), nn.Dropout()

    def forward(self, x):
        heads = self.drop(self.project(x)).view(2, 6, 2, 4).transpose(1, 2)
        scores = heads @ heads.mT
        return x + scores.mean()


def model():
    torch.manual_seed(0)
    return nn.Sequential(Block(), Block())


def texts(trace, name):
    return [call.place.line.text for call in trace.calls if call.op.name == name]


def clone_bytes(run):
    with torch.profiler.profile(record_shapes=True) as profile:
        run()
    copies = [each for each in profile.events() if each.name == "aten::copy_" and each.cpu_parent]
    widths = {"float": 4, "c10::BFloat16": 2}
    cloned = [each for each in copies if each.cpu_parent.name == "aten::clone"]
    return sorted(torch.Size(each.input_shapes[0]).numel() * widths[each.input_dtypes[0]] for each in cloned)


def test_results_gradients_and_draws_are_those_of_a_plain_run():
    def step(context):
        net = model()
        with context:
            result = net(torch.rand(2, 6, 8))
            result.sum().backward()
        return [result, *(each.grad for each in net.parameters()), torch.get_rng_state()]

    assert all(map(torch.equal, step(nullcontext()), step(Recorder())))


@pytest.mark.parametrize("mode", [nullcontext, torch.no_grad, torch.inference_mode, lambda: torch.autocast("cpu")])
def test_copies_are_the_profilers_own_in_every_mode(mode):
    net, x = model(), torch.rand(2, 6, 8)
    with mode(), Recorder() as recorder:
        net(x)
    with mode():
        expected = clone_bytes(lambda: net(x))
    copies = [move for move in Report(recorder.trace).moves if move.category == "copy"]
    assert sorted(move.bytes for move in copies) == expected != []
    assert {(move.place.module, move.place.line.text) for move in copies} == {
        (module, "scores = heads @ heads.mT") for module in "01"
    }


def test_every_op_of_a_long_run_is_on_its_own_line():
    x = torch.rand(2, 2)
    with Recorder() as recorder:
        for _ in range(2000):
            x.detach()
            x.t()
    assert set(texts(recorder.trace, "aten::t")) == {"x.t()"}
    assert texts(recorder.trace, "aten::detach") == ["x.detach()"] * 2000


def test_a_backward_op_has_the_line_and_module_of_its_forward_op():
    net = model()
    with Recorder() as recorder:
        net(torch.rand(2, 6, 8)).sum().backward()
    places = [call.place for call in recorder.trace.calls if call.backward == "BmmBackward0"]
    assert {(place.module, place.line.text) for place in places} == {
        (each, "scores = heads @ heads.mT") for each in "01"
    }


def test_a_custom_backward_pass_has_its_own_lines():
    class Twice(torch.autograd.Function):
        @staticmethod
        def forward(_, x):
            return x * 2

        @staticmethod
        def backward(_, gradient):
            return gradient.neg()

    with Recorder() as recorder:
        Twice.apply(torch.rand(2, requires_grad=True)).sum().backward()
    assert texts(recorder.trace, "aten::neg") == ["return gradient.neg()"]


def test_threads_are_recorded_with_their_lines():
    def work(x):
        return x.t().contiguous()

    with Recorder() as recorder, ThreadPoolExecutor(2) as pool:
        list(pool.map(work, torch.rand(4, 3, 5)))
    (finding,) = Report(recorder.trace).findings_of("copy")
    assert (finding.total.count, finding.line.text) == (4, "return x.t().contiguous()")
    assert threading.gettrace() is None


def test_a_thread_from_before_is_recorded_and_said_to_have_no_lines():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        with Recorder() as recorder:
            pool.submit(lambda: torch.ones(3, 5).t().contiguous()).result()
    report = Report(recorder.trace)
    assert report.copies.bytes == 60
    assert "have no line" in str(report.notes[0])


def test_compiling_is_left_out_and_happens_as_without_us():
    graphs = []

    def backend(graph, _):
        graphs.append(graph)
        return graph

    compiled, x = torch.compile(lambda x: x.t().contiguous() + 1, backend=backend, fullgraph=True), torch.rand(3, 5)
    with Recorder() as recorder:
        compiled(x)
        result = compiled(x)
    assert torch.equal(result, x.t() + 1)
    assert len(graphs) == 1
    assert Report(recorder.trace).copies.count == 2


@pytest.mark.parametrize("all_threads", [True, False])
def test_each_tensor_leads_to_its_maker(all_threads):
    net, x = nn.Linear(4, 4), torch.rand(3, 4)
    with torch.no_grad(), Recorder(all_threads=all_threads) as recorder:
        first, second = net(x).chunk(2, 1)
        torch.cat([first.sin() - second.cos(), first]).sum()
    calls = recorder.trace.calls
    makers = {each.id: (call.op.short_name, at) for call in calls for at, each in enumerate(call.results)}
    names = makers | recorder.trace.weights
    assert {call.op.short_name: [names.get(each.id) for each in call.op.tensors] for call in calls} == {
        "linear": [None, "weight", "bias"],
        "chunk": [("linear", 0)],
        "sin": [("chunk", 0)],
        "cos": [("chunk", 1)],
        "sub": [("sin", 0), ("cos", 0)],
        "cat": [("sub", 0), ("chunk", 0)],
        "sum": [("cat", 0)],
    }


def test_nothing_is_kept_alive():
    gc.disable()
    try:
        with Recorder() as recorder:
            net = nn.Linear(4, 4)
            x = torch.rand(2, 4)
            result = net(x)
            held = [weakref.ref(each) for each in (net, x, result, net.weight, x.untyped_storage())]
            del net, x, result
            assert [each() for each in held] == [None] * 5
    finally:
        gc.enable()
    assert set(recorder.trace.weights.values()) == {"weight", "bias"}


def test_the_limit_is_lower_where_memory_is_short(monkeypatch):
    monkeypatch.setattr(recorder_module, "memory_bytes", lambda: 1 << 20)
    with Recorder() as recorder:
        for _ in range(2000):
            torch.ones(1)
    assert recorder.trace.cut_by == "limit"


def test_past_the_limit_the_code_finishes_and_the_trace_says_so():
    x = torch.zeros(1)
    with Recorder(limit=50) as recorder, torch.profiler.record_function("label"):
        for _ in range(500):
            x += 1
    assert x.item() == 500
    assert 5 < len(recorder.trace.calls) <= 200
    assert "past the limit" in str(Report(recorder.trace).notes[0])


@pytest.mark.parametrize("error", [KeyboardInterrupt(), SystemExit(3), ValueError("mine")])
def test_an_exception_goes_on_and_what_ran_is_kept(error):
    def run():
        with recorder:
            torch.ones(2, 3).t().contiguous()
            raise error

    recorder = Recorder()
    with pytest.raises(type(error)) as caught:
        run()
    assert caught.value is error
    assert not hasattr(error, "__notes__")
    assert (recorder.trace.ending, Report(recorder.trace).copies.bytes) == (type(error).__name__, 24)


def test_an_empty_block_is_quiet_and_says_so(capfd):
    def debugger(*_):
        return None

    earlier = sys.gettrace()
    sys.settrace(debugger)
    with Recorder() as recorder, pytest.raises(MeasureError, match="not finished"):
        _ = recorder.trace
    restored = sys.gettrace()
    sys.settrace(earlier)
    assert restored is debugger
    assert capfd.readouterr() == ("", "")
    assert list(map(str, Report(recorder.trace).notes)) == ["No op of PyTorch ran while it was recorded."]


def test_a_recording_inside_another_or_inside_a_profiler_is_refused_and_harms_neither():
    with Recorder() as outer:
        with pytest.raises(MeasureError, match="inside another"), Recorder():
            pass
        torch.ones(1)
    assert [call.op.name for call in outer.trace.calls] == ["aten::ones"]
    with torch.profiler.profile() as profile:
        with pytest.raises(MeasureError, match="profiler is already running"), Recorder():
            pass
        torch.ones(1)
    assert "aten::ones" in [event.name for event in profile.events()]


def test_a_profiler_inside_a_recording_works_and_ends_it():
    with Recorder() as recorder:
        torch.ones(1)
        with torch.profiler.profile() as profile:
            torch.zeros(1)
    assert "aten::zeros" in [event.name for event in profile.events()]
    assert [call.op.name for call in recorder.trace.calls] == ["aten::ones"]
    assert "profiler of its own" in str(Report(recorder.trace).notes[0])


def test_a_cell_of_ipython_is_named_by_its_number():
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    main, shell = sys.modules["__main__"], InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    try:
        shell.user_ns.update(torch=torch, Recorder=Recorder)
        shell.run_cell("def turn(x):\n    return x.t().contiguous()", store_history=True)
        shell.run_cell("with Recorder() as recorder:\n    turn(torch.ones(2, 3))", store_history=True)
        frames = shell.user_ns["recorder"].trace.calls[-1].place.frames[-2:]
    finally:
        InteractiveShell.clear_instance()
        sys.modules["__main__"] = main
    assert [(str(frame), frame.text) for frame in frames] == [
        ("Cell [2], line 2", "turn(torch.ones(2, 3))"),
        ("Cell [1], line 2", "return x.t().contiguous()"),
    ]


def test_an_op_takes_no_longer_than_its_step_or_that_than_the_recording():
    with Recorder() as recorder, torch.profiler.record_function("ProfilerStep#0"):
        torch.rand(64, 64).t().contiguous()
    trace = recorder.trace
    (step,) = trace.regions
    assert 0 < sum(call.op.seconds for call in trace.calls) <= step.seconds <= trace.seconds
