import os
import select
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import children

from layoutlab.support import progress
from layoutlab.support.child import Child, in_child
from layoutlab.support.errors import CrashError, WriteError


def test_the_result_and_the_progress_come_back():
    stages = []
    with progress.listening(stages.append):
        pid, total = in_child("Runtime", children.noisy_sum, 1, 2)
    assert total == 3
    assert pid != os.getpid()
    assert "adding" in stages


def test_a_crash_names_the_runtime_and_an_error_keeps_its_class():
    with pytest.raises(CrashError, match=r"Runtime crashed while running the model \(Terminated\). It said: bad k"):
        in_child("Runtime", children.crash, "running the model")
    with pytest.raises(WriteError, match=r"^no$"):
        in_child("Runtime", children.refuse)


def test_a_silent_child_is_killed_when_the_listener_stops_the_work():
    pids = []

    def listen(stage):
        if stage.isdigit():
            pids.append(int(stage))
        if len(pids) == 2:
            raise KeyboardInterrupt

    with progress.listening(listen), pytest.raises(KeyboardInterrupt):
        in_child("Runtime", children.hang)
    with pytest.raises(ProcessLookupError):
        os.kill(pids[0], 0)


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from layoutlab.support.child import in_child\nprint(in_child('Runtime', max, 1, 2))")
    assert subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout == "2\n"


def test_a_call_that_takes_too_long_is_stopped():
    with Child("Runtime") as child, pytest.raises(TimeoutError):
        child.call(children.hang, seconds=0.3)


def test_a_child_never_lets_onnx_runtime_report(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    assert in_child("Runtime", os.getenv, "ORT_DISABLE_TELEMETRY") == "1"
    assert "ORT_DISABLE_TELEMETRY" not in os.environ


def test_a_child_ends_when_its_parent_is_killed(tmp_path):
    os.mkfifo(fifo := tmp_path / "open while the child lives")
    program = f"""
from helpers import children
from layoutlab.support.child import Child, in_child
in_child("Runtime", children.hang_holding, {str(fifo)!r})"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=Path(__file__).parents[1]) as parent, fifo.open() as end:
        parent.kill()
        assert select.select([end], [], [], 60)[0]
