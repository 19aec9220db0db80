"""The ranked findings: what comes first, and that the code which they end in does what they say."""

import json
import re
import runpy
import shutil
import subprocess
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import tpugraphs
from helpers.models import example
from helpers.portable import lower_and_run

import layoutlab as ll
from layoutlab.api.tuning import TunedPlan
from layoutlab.runtimes.runtime import Candidate, Settings
from layoutlab.support.benchmark import Speedup
from layoutlab.support.wording import format_bytes, format_seconds, percent
from layoutlab.timing.selection import Selection, Standing
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.findings import Known, finding_of_copy, ranked
from layoutlab.writers.advice import advice_for

STATIC = Path(ll.__file__).parent / "view" / "static"


def findings(plan, **known):
    best = ll.assign(plan.graph, plan.target, "optimal", plan.pins)._result
    return [each.shown for each in ranked(Known(plan._result, best, **known))]


def small_cnn():
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 16, 3), torch.nn.ReLU(), torch.nn.MaxPool2d(3, 2)).eval()
    return model, torch.rand(1, 3, 12, 12)


def tuning_won_by(plan, written, ratio):
    """A tuning with given times, since a test may not rest on the clock."""
    winner = Candidate("other", plan._result, advice_for(plan._result).text)
    standings = {
        "as written": Standing(2e-3, 0.0, 9, Speedup(1.0, 1.0, 1.0), "as written"),
        "other": Standing(2e-3 / ratio, 0.0, 9, Speedup(ratio, ratio - 0.1, ratio + 0.1), "as written"),
    }
    selection = Selection("other" if ratio > 1 else "as written", "as written", standings)
    return Tuning([Candidate("as written", written._result), winner], selection, "PyTorch", 1, True, Settings(), 1.0)


def test_a_tuned_plan_is_never_sent_back_to_the_fewest_bytes(tmp_path):
    model, x = small_cnn()
    graph = ll.load(model, (x,))
    fast = ll.assign(graph, changes={"p_0_weight": "channels_last"})
    assert fast.copy_bytes > ll.assign(graph, strategy="optimal").copy_bytes
    best = TunedPlan(tuning_won_by(fast, ll.assign(graph), 2.07))
    widget = ll.explore(best)
    page = unescape(best.to_html(tmp_path / "best.html").read_text().partition("<script")[0])
    for said in (repr(best), best._repr_html_(), page, json.dumps(widget._carry_out({"action": "totals"})["findings"])):
        assert "2.07 times as fast" in said
        assert "torch.channels_last" in said
        assert not re.search("Save |strategy optimal|nothing was run", said, re.IGNORECASE)
    assert widget._carry_out({"action": "fix", "copy": 0})["action"] is None

    exec(ranked(best._known)[0].shown.code, {"model": model, "torch": torch})
    assert ll.assign(ll.load(model, (x,))).copy_bytes == fast.copy_bytes
    assert model(x).is_contiguous(memory_format=torch.channels_last)

    (kept,) = findings(ll.assign(graph), tuning=tuning_won_by(fast, ll.assign(graph), 0.5))
    assert (kept.ending, kept.step) == (None, "keep the model as it is.")


TWO_LINES = """\
import torch


def step(x, y):
    a = x.t().contiguous().sum(0)
    b = y.t().contiguous().sum(0)
    return a, b
"""


def test_each_line_has_its_own_diff_which_saves_what_it_says(tmp_path):
    file, args = tmp_path / "two_lines.py", (torch.rand(16, 16), torch.rand(32, 32))

    def plan_of(source):
        (folder := tmp_path / str(hash(source))).mkdir()
        (folder / file.name).write_text(source)
        return ll.assign(ll.load(runpy.run_path(str(folder / file.name))["step"], args))

    plan = plan_of(TWO_LINES)
    larger, smaller, speed = findings(plan)
    assert (larger.figure, smaller.figure, speed.ending.request) == ("Save 4.0 KiB", "Save 1.0 KiB", {"action": "tune"})
    assert (
        str(larger.cause) == "At two_lines.py:6, 't' leaves the data as (1,0), but 'contiguous' rewrites it as (0,1)."
    )
    old, new = (line[1:] for line in larger.code.splitlines()[2:] if line[0] in "-+")
    assert plan_of(TWO_LINES.replace(old, new)).copy_bytes == plan.copy_bytes - 4096


def test_measured_time_outranks_bytes():
    def step(x, y):
        a = x.t().contiguous().sum(0)
        return a, y.t().contiguous().sum(0)

    timing = ll.measure(ll.load(step, (torch.rand(16, 16), torch.rand(32, 32))), threads=1)
    measured = timing._measurement
    copies = [replace(copy, seconds=1.0 if copy.bytes == 1024 else 0.5) for copy in measured.profile.copies]
    measured = replace(measured, profile=replace(measured.profile, copies=tuple(copies)))
    first, second, _ = findings(timing.plan, measurement=measured)
    assert (dict(first.more)["saves"], dict(second.more)["saves"]) == ("1.0 KiB", "4.0 KiB")
    assert first.figure.startswith("Save up to 1.00 s")

    slower = replace(measured, over_written=Speedup(0.5, 0.4, 0.6))
    assert not any(str(each.figure).startswith("Save") for each in findings(timing.plan, best_measurement=slower))


def test_a_reshape_has_its_cause_in_one_sentence():
    cause = findings(example("layout_traps"))[0].cause
    assert str(cause).startswith("At models_public.py:104, 'reshape' merges N, H and W, but 'permute' left C between")


def test_a_copy_that_the_optimum_moves_is_not_said_to_stay():
    plan = example("convnext_tiny")
    known = Known(plan._result, example("convnext_tiny", strategy="optimal")._result)
    moved = next(copy for copy in plan._result.copies if copy.at == "node_permute_1")
    assert finding_of_copy(known, moved).ending.request == {"action": "strategy", "name": "optimal"}


def test_a_failure_outranks_all_and_its_button_leads_to_a_plan_that_runs():
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 3), torch.nn.BatchNorm2d(4)).eval()
    plan = ll.assign(ll.load(model, (torch.rand(1, 3, 6, 6),)), "executorch", "current", {"input": "NHWC"})
    widget, failure = ll.explore(plan), findings(plan)[0]
    assert (failure.figure, str(failure.cause).count(". ")) == ("Fails", 0)
    widget._carry_out(failure.ending.request)
    assert not widget.plan.to_dict()["problems"]


def test_a_weight_is_called_as_in_the_state_dict():
    said = " ".join(str(each.cause) for each in findings(example("resnet50", pins={"x": "channels_last"})))
    assert re.search(r"the weight 'model\.resnet\.\S+\.convolution\.weight'", said)
    assert "p_model" not in said


def test_padding_is_a_finding_and_a_proof_names_what_it_holds():
    entry, padding, *_ = findings(example("resnet_train_tpu"))
    assert "Layout.AUTO" in entry.code
    assert (padding.figure, padding.ending) == ("283 MiB of padding", None)
    assert "axis C from 32 to 128" in str(padding.cause)
    assert "the inputs, the output and the convolution held fixed" in repr(example("chain_tpu", target="xla-tpu"))


def test_the_lines_for_jax_remove_the_copy_at_the_result(tmp_path):
    import jax

    def f(x):
        return jax.numpy.tanh(x).transpose(0, 2, 3, 1)

    def plan_of(compiled):
        (tmp_path / "m.hlo").write_text(compiled.as_text())
        return ll.assign(ll.load(tmp_path / "m.hlo"))

    args = (jax.numpy.ones((2, 3, 8, 8)),)
    advice = findings(plan_of(jax.jit(f).lower(*args).compile()))[0]
    assert advice.figure == "Save up to 1.5 KiB"
    exec(advice.code, names := {"jax": jax, "f": f, "args": args})
    assert plan_of(names["compiled"]).copy_bytes == 0
    assert jax.numpy.allclose(names["compiled"](*names["args"]), f(*args))


def test_a_lowered_file_that_fails_names_its_input_and_runs_once_it_is_exported_as_told():
    from executorch.exir import to_edge
    from executorch.runtime import Runtime

    (failure,) = findings(example("unet_narrow_cl_input"))
    assert str(failure.cause).startswith("The input '92' was exported channels-last, and 17 kernels")
    assert "contiguous first" not in repr(example("unet_narrow_cl_input"))

    model = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 3), torch.nn.BatchNorm2d(4)).eval()
    args = (torch.rand(1, 3, 6, 6).to(memory_format=torch.channels_last),)
    outcome, _, failing = lower_and_run(torch.export.export(model, args), args)
    (failure,) = findings(ll.assign(ll.load(failing)))
    exec(failure.code, names := {"model": model, "args": args, "torch": torch, "to_edge": to_edge})
    method = Runtime.get().load_program(names["program"].buffer).load_method("forward")
    assert outcome == "error"
    torch.testing.assert_close(method.execute(names["args"])[0], model(*args))


def test_a_tpugraphs_file_leads_to_the_configuration_that_ran_fastest(tmp_path):
    graph = ll.load(tpugraphs.saved(tmp_path, config_runtime=np.array([4, 0, 3, 2, *[8] * 36]) * 10**6))
    first = findings(ll.assign(graph, config=0))[0]
    assert (first.figure, first.ending.request) == ("2.00 times as fast", {"action": "config", "number": 3})
    assert all(each.ending is None for each in findings(ll.assign(graph, config=3)))


class Residual(torch.nn.Conv2d):
    def __init__(self):
        super().__init__(4, 4, 3, padding=1)

    def forward(self, x):
        return (super().forward(x) + x).relu()


def test_a_delegate_is_promised_what_the_rewritten_program_saves_and_not_the_optimum(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = torch.nn.Sequential(Residual(), Residual()).eval()
    graph = ll.load(model, (torch.rand(1, 4, 8, 8),))
    first = findings(ll.assign(graph, "arm-tosa", "current"))[0]
    written = eval(first.code, {"ll": ll, "graph": graph})
    assert first.figure == f"Save {format_bytes(written.before.copy_bytes - written.after.copy_bytes)}"


@pytest.mark.skipif(shutil.which("node") is None, reason="needs Node")
def test_python_and_the_script_round_alike():
    sizes = [unit * quarters // 4 for unit in (1 << 10, 1 << 20) for quarters in range(3, 4200)]
    times = [unit * eighths / 8 for unit in (1e-6, 1e-3, 1.0) for eighths in (*range(1, 900), 7996, 9602)]
    shares = [each / 1600 for each in range(1600)]
    script = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ formatBytes }} from "{(STATIC / "shared/format.js").as_uri()}";
        import {{ formatSeconds, formatShare }} from "{(STATIC / "time/durations.js").as_uri()}";
        const [sizes, times, shares] = JSON.parse(readFileSync(0, "utf8"));
        const said = [...sizes.map(formatBytes), ...times.map(formatSeconds), ...shares.map(formatShare)];
        console.log(JSON.stringify(said));
    """
    command, given = ["node", "--input-type=module", "-e", script], json.dumps([sizes, times, shares])
    said = json.loads(subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout)
    assert said == [*map(format_bytes, sizes), *map(format_seconds, times), *map(percent, shares)]
