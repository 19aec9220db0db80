"""Recordings, traces and saved timings, as a user gets them: from Python, a cell and the command line."""

import gzip
import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
import torch
from click.testing import CliRunner
from helpers.traces import device_trace, event, written
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import layoutlab as ll
from layoutlab.cli import main
from layoutlab.trace.analysis import excerpts

SAVED_TIMING = Path(__file__).parents[1] / "fixtures/timing_version_1.json"
TABLES = ("nodes", "copies", "traffic", "lines")
X = torch.rand(4, 6)


def step(x):
    turned = x.t()
    flat = turned.reshape(-1)
    return torch.cat([flat, flat])


def line_of(function, offset):
    return f"test_runs.py:{function.__code__.co_firstlineno + offset}"


def recorded(function, times=1, **options):
    with ll.record(**options) as run:
        for _ in range(times):
            function(X)
    return run


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def assert_same_tables(one, other):
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name), atol=1e-8, rtol=1e-2)


def test_a_recording_is_a_timing_with_a_row_for_each_copy_and_one_finding():
    run = recorded(step, 3)
    copies = run.copies
    assert isinstance(run, ll.Timing)
    assert copies[["bytes", "kind", "source"]].to_numpy().tolist() == [[96, "explicit", line_of(step, 2)]] * 3
    assert copies[["at", "tensor"]].to_numpy().tolist() == run.plan.copies[["at", "tensor"]].to_numpy().tolist()
    assert run.copy_seconds == pytest.approx(copies["seconds"].sum())
    assert run.nodes.loc[copies["at"], "copy_seconds"].sum() == pytest.approx(run.copy_seconds)
    assert run.traffic[["kind", "bytes", "source"]].to_numpy().tolist() == [["cat", 192, line_of(step, 3)]] * 3
    assert run.lines.set_index("code")[["copy_bytes", "traffic_bytes"]].T.to_dict("list") == {
        "flat = turned.reshape(-1)": [288, 0],
        "return torch.cat([flat, flat])": [0, 576],
    }
    assert run.folded.query("category == 'copy'")[["count", "bytes"]].to_numpy().tolist() == [[3, 288]]
    assert "went to layout: 3 copies (288 B)" in repr(run).splitlines()[0]
    assert repr(run).count(f"because `t` at {line_of(step, 1)} left") == 1
    assert json.loads(json.dumps(run.to_dict()))["copies"][0]["bytes"] == 96


def test_a_finding_ends_in_the_line_to_change_or_says_that_there_is_none():
    def summed(x):
        return x.t().contiguous().sum()

    assert repr(recorded(summed)).splitlines()[-2:] == [
        "  Remove `.contiguous()`: `sum` takes those strides.",
        "    return x.t().sum()",
    ]
    assert "Nothing to do here. No change is known" in repr(recorded(step))


def test_a_line_that_calls_a_library_has_a_row_for_each_line_there():
    names = {"torch": torch}
    exec(compile("def run(x):\n    y = x.t().flatten()\n    torch.cat([y, y])", "/site-packages/lib.py", "exec"), names)
    run = recorded(names["run"])
    for lines in (run.lines, run.plan.lines):
        assert sorted(lines[["library_line", "copies", "traffic"]].to_numpy().tolist()) == [
            ["lib.py:2", 1, 0],
            ["lib.py:3", 0, 1],
        ]
        assert set(lines["code"]) == {"function(X)"}


def test_traffic_has_the_same_kinds_in_a_recording_and_in_its_plan():
    run = recorded(lambda x: torch.empty(4, 6).copy_(x).double())
    assert list(run.traffic["kind"]) == list(run.plan.traffic["kind"]) == ["write-back", "cast"]


def test_a_recording_is_usable_after_its_block_whatever_happened_there(tmp_path):
    with ll.record() as empty:
        assert "not finished" in repr(empty)
        with pytest.raises(ll.LayoutLabError, match="not finished"):
            _ = empty.copies
    assert "Nothing ran" in empty.to_html(tmp_path / "empty.html").read_text() + repr(ll.explore(empty))
    assert [len(getattr(empty, name)) for name in TABLES] == [0] * 4
    with pytest.raises(ll.LayoutLabError, match="is finished"), empty:
        pass
    with pytest.raises(RuntimeError, match="view size"), ll.record() as failed:
        step(X).view(8, 6).t().view(-1)
    assert (len(failed.copies), failed.plan.to_dict()["problems"][0]["kind"]) == (1, "error")
    assert "ended in `RuntimeError`" in repr(failed)


def test_the_explorer_draws_a_recording_and_predicts_a_pin():
    run = recorded(step)
    explorer = ll.explore(run)
    assert explorer.timing is run
    assert json.loads(explorer._state)["extras"]["time"]["measured"]["copies"][0]["isPredicted"]
    explorer._carry_out({"action": "pin", "key": run.plan.graph.inputs[0], "layout": [1, 0]})
    assert (run.plan.copy_bytes, explorer.plan.copy_bytes, explorer.timing) == (96, 0, None)


def test_a_long_recording_is_drawn_without_its_repeated_steps(monkeypatch):
    class Step(torch.nn.Module):
        def forward(self, x):
            return step(x)

    monkeypatch.setattr(excerpts, "_DRAWN_WHOLE", 10)
    run = recorded(Step(), 5)
    explorer = ll.explore(run)
    assert (len(explorer.plan.copies), len(run.plan.copies)) == (1, 5)
    assert "leave out 4 steps" in explorer._state


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    model = onnx.parser.parse_model("""<ir_version: 10, opset_import: ["": 18]> g (float[2,3] x) => (float[6,2] y) {
        [turn] t = Transpose(x)  [join] y = Concat <axis = 0> (t, t) }""")
    onnx.save(model, file := tmp_path_factory.mktemp("model") / "model.onnx")
    return file


def test_every_timing_is_the_same_after_saving(tmp_path, model_file):
    folder = tmp_path / "ranks"
    folder.mkdir()
    for rank in (0, 1):
        trace = written(folder / f"{rank}.json", device_trace(steps=1 + rank, rank=rank))
    measured = ll.measure(model_file)
    assert measured.traffic[["op", "bytes"]].to_numpy().tolist() == [["Concat", 48]]
    assert measured.lines[["copy_bytes", "traffic_bytes"]].to_numpy().tolist() == [[24, 48]]
    for timing in (recorded(step), ll.measure(trace), ll.measure(folder), measured):
        file = timing.save(tmp_path / "run.json.gz")
        opened = ll.measure(file)
        assert_same_tables(opened, timing)
        assert len(opened.to_dict().get("ranks", ())) == len(timing.to_dict().get("ranks", ()))
        assert f'"{tmp_path.parent}' not in gzip.decompress(file.read_bytes()).decode()
        assert "layout" in opened.to_html(tmp_path / "run.html").read_text()
    assert (repr(opened), opened.plan) == (repr(measured).split("\n\n")[0], measured.plan)
    with pytest.raises(ll.LayoutLabError, match="another kind"):
        measured.save(trace)


def test_version_1_of_a_saved_timing_opens_and_a_newer_or_damaged_one_is_refused(tmp_path):
    assert ll.measure(SAVED_TIMING).copies["bytes"].tolist() == [24]
    for old, new, message in (('"version":1', '"version":2', "newer"), ('"lines":', '"other":', "damaged")):
        with pytest.raises(ll.LayoutLabError, match=message):
            ll.measure(written(tmp_path / "run.json", SAVED_TIMING.read_text().replace(old, new).encode()))


def test_a_trace_is_a_timing_whose_names_stay_text(tmp_path):
    data = json.dumps(device_trace()).replace("forward", "<img src=x>\\u001b").encode()
    timing = ll.measure(file := written(tmp_path / "t.json", data))
    assert repr(timing).startswith("t.json: On GPU 9, at least 44% of the kernels' time went to layout: 3 copies")
    assert (timing.copy_seconds, timing.copies["bandwidth"].max()) == pytest.approx((44e-6, 24 / 4e-6))
    pages = timing.to_html(tmp_path / "t.html").read_text() + timing._repr_html_() + ll.explore(file).value
    assert pages.count("&lt;img src=x&gt;") >= 3 <= pages.count('<rect class="copies"')
    assert ("<img" in pages, "alice" in pages, "\x1b" in repr(timing)) == (False, False, False)
    with pytest.raises(ll.LayoutLabError, match="no graph"):
        _ = timing.plan
    with pytest.raises(ll.LayoutLabError, match="no trace of PyTorch's profiler"):
        ll.measure(written(tmp_path / "other.json", {"name": "a package"}))


def test_a_folder_is_a_table_of_ranks(tmp_path):
    for name, rank in (("a.json", 1), ("b.json", 0)):
        written(tmp_path / name, device_trace(steps=1 + rank, rank=rank))
    ranks = ll.measure(tmp_path).ranks
    assert ranks[["rank", "file", "copies"]].to_numpy().tolist() == [[0, "b.json", 3], [1, "a.json", 6]]
    assert "took longest in a.json" in command("show", tmp_path).output


def test_onnx_runtimes_profile_is_drawn_on_its_model(tmp_path, model_file):
    options = onnxruntime.SessionOptions()
    options.enable_profiling, options.profile_file_prefix = True, str(tmp_path / "profile")
    session = onnxruntime.InferenceSession(model_file, options)
    for _ in range(2):
        session.run(None, {"x": np.zeros((2, 3), np.float32)})
    profile = session.end_profiling()
    copies = ll.measure(profile, model=model_file).copies
    assert copies[["at", "tensor", "bytes"]].to_numpy().tolist() == [["turn", "x", 24]] * 2
    (drawn,) = json.loads(ll.explore(profile, model=model_file)._state)["extras"]["time"]["measured"]["copies"]
    assert (drawn["isPredicted"], drawn["seconds"]) == (True, pytest.approx(copies["seconds"].mean()))
    assert "no node in common" in command("show", profile, "--model", "example:yolo_like").output


def test_a_fused_kernel_and_its_conversions_go_to_the_node_that_does_the_work(tmp_path):
    model = onnx.parser.parse_model("""<ir_version: 10, opset_import: ["": 18]>
        g (float[1,1,4,4] x, float[1,1,1,1] w) => (y) { [conv] c = Conv(x, w)  [relu] y = Relu(c) }""")
    kernels = [("ReorderInput", "ReorderInput"), ("y_nchwc", "Conv"), ("ReorderOutput", "ReorderOutput")]
    events = [event("Node", f"{name}_kernel_time", at, 1, op_name=op) for at, (name, op) in enumerate(kernels)]
    timing = ll.measure(written(tmp_path / "profile.json", events), model=model)
    assert timing.copies[["at", "tensor", "kind"]].to_numpy().tolist() == [
        ["conv", "x", "inserted"],
        ["conv", "c", "inserted"],
    ]


def test_diff_goes_by_line_and_holds_a_run_to_a_budget(tmp_path):
    def fixed(x):
        return x.reshape(-1)

    before, after = recorded(fixed), recorded(step)
    added = ll.compare(before, after).copies
    assert added[["change", "bytes", "source"]].to_numpy().tolist() == [["added", 96, line_of(step, 2)]]
    old, new = before.save(tmp_path / "old.json"), after.save(tmp_path / "new.json")
    cut = recorded(fixed, 500, limit=50).save(tmp_path / "cut.json")
    cases = (old, new, 95), (old, new, 96), (new, old, 0), (old, cut, 0)
    assert [command("diff", a, b, "--max-added-bytes", most).exit_code for a, b, most in cases] == [1, 0, 0, 1]
    assert json.loads(command("show", new, "--json", "--pin", "input=1,0").output)["copy_bytes"] == 0


def test_diff_of_traces_is_for_one_step_and_refuses_new_copies_of_unknown_size(tmp_path):
    one, three = (written(tmp_path / f"{steps}.json", device_trace(steps)) for steps in (1, 3))
    fewer = written(tmp_path / "fewer.json", one.read_bytes().replace(b"batched_transpose", b"gemm"))
    same = command("diff", one, three, "--max-added-bytes", 0)
    assert (same.exit_code, same.output.startswith("The copies are the same")) == (0, True)
    assert ll.compare(three, fewer).copies[["change", "seconds"]].to_numpy().tolist() == [
        ["removed", pytest.approx(-30e-6)]
    ]
    assert command("diff", fewer, three, "--max-added-bytes", "1GiB").exit_code == 1


def test_the_magic_runs_a_cell_as_usual_and_keeps_what_ran(tmp_path):
    shell = InteractiveShell.instance(ipython_dir=str(tmp_path))
    try:
        shell.run_cell("%load_ext layoutlab\nimport torch", store_history=True)
        with capture_output() as shown:
            shell.run_cell("%%layoutlab run\n\nx = torch.ones(2, 3).t()\nx.flatten().sum()", store_history=True)
        assert list(shell.user_ns["run"].lines[["source", "code"]].iloc[0]) == ["Cell [2], line 4", "x.flatten().sum()"]
        assert shown.outputs[0].data["text/plain"] == "tensor(6.)"
        assert any("application/vnd.jupyter.widget-view+json" in each.data for each in shown.outputs)
        with capture_output():
            error = shell.run_cell("%%layoutlab\nx.clone()\nx.view(-1)", store_history=True).error_in_exec
        assert ("x.reshape(-1)" in error.__notes__[0], len(shell.user_ns["_run"].copies)) == (True, 1)
    finally:
        shell.restore_sys_module_state()
        shell.cleanup()
        InteractiveShell.clear_instance()


SCRIPT = "import os, signal, sys, torch\nos.chdir('..')\ntorch.ones(2, int(sys.argv[2])).t().flatten()\n"


@pytest.mark.parametrize(
    ("ending", "code", "is_complete"),
    [
        ("sys.exit()", 0, True),
        ("sys.exit(3)", 3, False),
        ("1 / 0", 1, False),
        ("os.kill(os.getpid(), signal.SIGTERM)", 128 + signal.SIGTERM, False),
        ("raise KeyboardInterrupt", 128 + signal.SIGINT, False),
    ],
)
def test_a_script_ends_as_it_would_and_its_recording_is_kept(tmp_path, monkeypatch, ending, code, is_complete):
    monkeypatch.chdir(tmp_path)
    Path("train.py").write_text(SCRIPT + ending)
    assert command("record", "-o", "run.json.gz", "train.py", "-o", "5").exit_code == code
    data = ll.measure(tmp_path / "run.json.gz").to_dict()
    assert [(each["bytes"], each["source"]) for each in data["copies"]] == [(40, "train.py:3")]
    assert data["is_complete"] == is_complete


def test_a_script_imports_pytorch_itself_after_setting_its_variables(tmp_path):
    (tmp_path / "helper.py").write_text("import torch\ndef run():\n    return torch.ones(2, 3).t().flatten()")
    (tmp_path / "train.py").write_text("import sys\nassert 'torch' not in sys.modules\nimport helper\nhelper.run()")
    arguments = [sys.executable, "-m", "layoutlab", "record", "-o", tmp_path / "run.html", tmp_path / "train.py"]
    assert "1 copy by `flatten` at helper.py:3" in subprocess.check_output(arguments, text=True)
    assert command("record", "-o", tmp_path / "helper.py", tmp_path / "train.py").exit_code == 2
