import os
import subprocess
import sys

import pytest
from helpers import children

from layoutlab.support import progress
from layoutlab.support.child import in_child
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
