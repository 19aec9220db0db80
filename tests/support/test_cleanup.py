"""A terminated process leaves no draft and no scratch folder."""

import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

from layoutlab.support.files import draft_of, scratch_folder

SCRIPT = """
import os, signal, sys, threading, time, types
from pathlib import Path
package = sys.modules["layoutlab"] = types.ModuleType("layoutlab")  # without its slow public front
package.__path__ = [sys.argv[1]]
from layoutlab.support.files import draft_of, scratch_folder

def work(meanwhile=lambda: None):
    with scratch_folder() as folder, draft_of(Path("out.onnx")) as draft:
        (folder / "model.onnx").write_text("whole")
        draft.write_text("half")
        meanwhile()
        print("ready", flush=True)
        time.sleep(100)

def end_a_forked_child():
    if not os.fork():
        signal.raise_signal(signal.SIGTERM)
    os.wait()
"""


def left_after(code, number, folder, *, at_once):
    (folder / "out.onnx").write_text("old")
    package = Path(find_spec("layoutlab").origin).parent
    with subprocess.Popen(
        [sys.executable, "-c", SCRIPT + code, package],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder)},
        stdout=subprocess.PIPE,
    ) as process:
        assert process.stdout.readline() == b"ready\n"
        count = len(list(folder.rglob("*")))
        process.send_signal(number)
    assert count == 4
    for _ in range(0 if at_once else 600):
        if len(list(folder.iterdir())) > 1:
            time.sleep(0.05)
    return process.returncode, {file.name: file.is_file() and file.read_text() for file in folder.iterdir()}


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_removes_them_and_still_ends_the_process(number, tmp_path):
    code = "signal.signal(signal.SIGHUP, signal.SIG_DFL); work(end_a_forked_child)"
    assert left_after(code, number, tmp_path, at_once=True) == (-number, {"out.onnx": "old"})


@pytest.mark.parametrize(
    ("code", "number", "status"),
    [
        ("threading.Thread(target=work).start()", signal.SIGTERM, -signal.SIGTERM),
        ("signal.signal(signal.SIGTERM, lambda *_: os._exit(7)); work()", signal.SIGTERM, 7),
        ("work()", signal.SIGKILL, -signal.SIGKILL),
    ],
    ids=["on a thread", "under the user's handler", "killed"],
)
def test_they_are_removed_where_no_handler_of_ours_runs(code, number, status, tmp_path):
    assert left_after(code, number, tmp_path, at_once=False) == (status, {"out.onnx": "old"})


def test_handlers_are_as_before_once_the_work_is_done(tmp_path):
    before = signal.getsignal(signal.SIGTERM)
    with scratch_folder() as folder, draft_of(tmp_path / "out") as draft:
        draft.write_text("new")
        assert folder.stat().st_mode & 0o077 == 0
    assert (signal.getsignal(signal.SIGTERM), folder.exists()) == (before, False)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["new"]


def test_a_rewrite_that_is_terminated_while_it_is_verified_leaves_nothing(tmp_path):
    import onnx
    from helpers.models import model

    for folder in ("out", "tmp"):
        (tmp_path / folder).mkdir()
    proto = model("g (float[2,64] x) => (y) { t = Transpose(x) u = Transpose(t) y = MatMul(u, w) }", w=(64, 64))
    onnx.save(proto, tmp_path / "m.onnx", save_as_external_data=True, location="m.data")
    code = """
import os, signal, layoutlab as ll
from layoutlab.support import child
def terminate(*_, **__):
    if os.listdir("out"):
        print(len(os.listdir("out")), flush=True)
        signal.raise_signal(signal.SIGTERM)
    return call(*_, **__)
call, child.Child.call = child.Child.call, terminate
ll.rewrite(ll.assign(ll.load("m.onnx"), strategy="optimal"), "out/new.onnx")
"""
    environment = {**os.environ, "TMPDIR": str(tmp_path / "tmp")}
    ended = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True)
    assert (ended.returncode, ended.stdout.strip()) == (-signal.SIGTERM, b"2")  # the draft, and the copied weights
    assert [*(tmp_path / "out").iterdir(), *(tmp_path / "tmp").iterdir()] == []
