"""The code that the source view may show, and the code that it may not."""

import json
import runpy
import sys
import zipfile

import pytest
import torch

import layoutlab as ll
from layoutlab.graph.origins import line_in
from layoutlab.trace.analysis import excerpts
from layoutlab.view.drawing.scene import build_scene

NET = """import torch
TOKEN = "top secret"


def unused():
    return "never run"


class Net(torch.nn.Module):
    def forward(self, x):
        # as in /home/some_user/notes.txt
        turned = x.t().contiguous()
        return torch.cat([turned, turned])


def main(ll, x):
    key = "of the caller"
    with ll.record() as run:
        Net()(x)
    return run
"""
FORWARD = [10, 11, 12, 13]
X = torch.rand(4, 3)


@pytest.fixture
def net(tmp_path):
    (tmp_path / "net.py").write_text(NET)
    return runpy.run_path(str(tmp_path / "net.py"))


def shown(plan):
    """The source view's lines, by file and function."""
    functions = build_scene(plan._result.graph).data()["code"]["functions"]
    return {(each["file"], each["name"]): {line: text for line, text, _ in each["lines"]} for each in functions}


@pytest.mark.parametrize("way", ["load", "record"])
def test_only_the_function_that_made_the_ops_is_quoted(net, way):
    plan = ll.assign(ll.load(net["Net"](), (X,))) if way == "load" else net["main"](ll, X).plan
    ((where, lines),) = shown(plan).items()
    assert (where, list(lines)) == (("net.py", "Net.forward"), FORWARD)
    assert (lines[11].strip(), lines[12]) == ("# as in ~/notes.txt", NET.splitlines()[11])


def test_of_a_scripts_top_level_only_the_statements_that_made_ops_are_quoted(tmp_path):
    script = [
        "TOKEN = 'secret'",
        "with ll.record() as run:",
        "    key = 'hidden'",
        "    y = x.t(",
        "    ).contiguous()",
    ]
    (tmp_path / "script.py").write_text("\n".join(script))
    run = runpy.run_path(str(tmp_path / "script.py"), {"ll": ll, "x": X})["run"]
    assert shown(run.plan) == {("script.py", ""): {2: script[1], 4: script[3], 5: script[4]}}


def test_a_saved_run_shows_its_own_lines_and_reads_no_file(net, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where the file that it names is at hand
    net["main"](ll, X).save("run.json")
    assert "notes.txt" not in (tmp_path / "run.json").read_text()
    held = {12: "turned = x.t().contiguous()", 13: "return torch.cat([turned, turned])"}
    assert shown(ll.measure("run.json").plan) == {("net.py", "forward"): held}


@pytest.mark.parametrize("is_live", [False, True])
def test_a_path_that_a_model_file_names_is_never_read(net, tmp_path, is_live):
    torch.export.save(torch.export.export(net["Net"](), (X,)), file := tmp_path / "net.pt2")
    with zipfile.ZipFile(file) as archive:
        assert any(str(tmp_path / "net.py").encode() in archive.read(name) for name in archive.namelist())
    lines = shown(ll.assign(ll.load(torch.export.load(file) if is_live else file)))
    assert {number for own in lines.values() for number in own} == {12, 13}


def test_a_function_that_is_no_longer_in_its_file_is_not_quoted(net, tmp_path):
    (tmp_path / "net.py").write_text("password = 1\n" * 30)
    (lines,) = shown(net["main"](ll, X).plan).values()
    assert 10 not in lines


def test_a_loaded_module_names_its_cell_as_it_was_last_run():
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    main, shell = sys.modules["__main__"], InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    try:
        shell.user_ns.update(ll=ll, x=X)
        for number in (1, 3):
            shell.run_cell("def turn(x):\n    return x.t().contiguous()", store_history=True)
            plan = shell.run_cell("ll.assign(ll.load(turn, (x,)))", store_history=True).result
            assert list(plan.copies["source"]) == [f"Cell [{number}], line 2"]
            assert list(shown(plan)[f"Cell [{number}]", "turn"]) == [1, 2]
    finally:
        InteractiveShell.clear_instance()
        sys.modules["__main__"] = main


def test_a_cell_of_another_process_is_still_called_a_cell():
    assert line_in('File "/tmp/ipykernel_7/1854182585.py", line 25, in f\n    x.t()').source == "Cell #1854, line 25"


def test_a_very_long_loop_is_drawn_once_and_counted_whole(monkeypatch):
    for name, calls in {"_DRAWN_WHOLE": 10, "_LONG": 20, "_DRAWN_OF_LONG": 9}.items():
        monkeypatch.setattr(excerpts, name, calls)
    with ll.record() as run:
        for _ in range(30):
            X.t().contiguous()
        torch.cat([X, X])
    explorer = ll.explore(run)
    assert len(explorer.plan.copies) == 4
    assert len(explorer.plan.traffic) == 1  # what follows the loop is drawn too
    lines = json.loads(explorer._state)["extras"]["time"]["measured"]["lines"]["places"]
    assert [(line["copies"], line["copy_bytes"], line["traffic"]) for line in lines.values()] == [
        (30, 30 * 48, 0),
        (0, 0, 1),
    ]
