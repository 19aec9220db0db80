"""Profilers' files: real ones from the CPU, and a device's, which is built here event by event."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from helpers.traces import device_trace, launched, written

from layoutlab.runtimes.torch_eager.recording import recorder as recorder_module
from layoutlab.runtimes.torch_eager.recording.recorder import Recorder
from layoutlab.support.errors import ModelError
from layoutlab.trace.analysis.diff import diff
from layoutlab.trace.analysis.report import Report
from layoutlab.trace.files import opening
from layoutlab.trace.files.opening import is_trace, read_ranks, read_trace
from layoutlab.trace.files.saved import save_trace

SAVED = Path(__file__).with_name("saved_version_1.json")


def summary(trace):
    found = Report(trace).findings
    return sorted((each.kind, each.total.count, each.total.bytes, str(each.reason), each.modules) for each in found)


def attend(x):
    heads = x.view(2, 6, 2, 4).transpose(1, 2)
    return heads.contiguous().float().half()


def test_kernels_are_joined_to_ops_modules_and_functions(tmp_path):
    report = Report(read_trace(written(tmp_path / "t.json", device_trace())))
    rows = [(f.kind, f.op, round(f.total.seconds * 1e6), str(f.line), f.modules) for f in report.findings]
    assert rows == [
        ("library", "aten::convolution_backward", 30, "~/model.py:10", ["Conv2d_0"]),
        ("library", "aten::conv2d", 10, "~/model.py:10", ["Conv2d_0"]),
        ("fused", "triton_poi_fused_clone_0", 6, "~/model.py:10", []),
        ("explicit", "aten::contiguous", 4, "~/model.py:10", []),
    ]
    assert (report.trace.machine, report.missing) == ("GPU 9", None)
    assert (report.kernel_seconds, report.copy_share) == pytest.approx((107e-6, 0.44))
    assert report.findings[-1].total.bandwidth == pytest.approx(24 / 4e-6)
    assert [(each.why, round(each.seconds * 1e6)) for each in report.unattributed] == [
        ("launched before the trace began", 7),
        ("in a CUDA graph", 20),
    ]
    assert report.advice[0].total.seconds == pytest.approx(40e-6)
    line = report.timeline
    assert sum(line.copies) / len(line.copies) * line.seconds == pytest.approx(44e-6)


def test_a_diff_is_for_one_step(tmp_path):
    fixed = device_trace(steps=2)
    fixed["traceEvents"] = [each for each in fixed["traceEvents"] if "nchwToNhwc" not in each["name"]]
    found = diff(*(Report(read_trace(written(tmp_path / "t.json", each))) for each in (device_trace(steps=3), fixed)))
    assert (found.unit, found.counts, found.by) == ("step", (3, 2), "function")
    changed = {each.op: round(each.added_seconds * 1e6) for each in found.changes if abs(each.added_seconds) > 1e-9}
    assert changed == {"aten::conv2d": -10}


def test_a_trace_of_kernels_alone_gives_what_is_there(tmp_path):
    events = [each for each in device_trace()["traceEvents"] if each["cat"] in ("kernel", "cuda_runtime")]
    report = Report(read_trace(written(tmp_path / "t.json", {"traceEvents": events})))
    assert (report.copies.seconds, report.maybe.seconds) == pytest.approx((40e-6, 10e-6))
    assert report.missing.parts == ["ops", "shapes", "stacks"]


@pytest.mark.parametrize(
    "change",
    [
        gzip.compress,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.replace(b'"gemm"', b'"ge\xffmm"'),
        lambda data: (
            data.replace(b"cpu_op", b"Operator").replace(b"cuda_runtime", b"Runtime").replace(b'"ker', b'"Ker')
        ),
    ],
)
def test_other_spellings_open_the_same(tmp_path, change):
    plain = written(tmp_path / "plain.json", device_trace())
    other = written(tmp_path / "other.json", change(plain.read_bytes()))
    assert is_trace(other)
    assert summary(read_trace(other)) == summary(read_trace(plain))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:900], "is cut short"),
        (lambda data: gzip.compress(data)[:200], "is cut short"),
        (lambda data: data.replace(b'"ts": 0', b'"ts": []'), "is damaged"),
        (lambda _: b'{"name": "a package"}', "is no trace"),
        (lambda _: b"", "is no trace"),
        (lambda _: b'{"traceEvents": [{"ph": "X", "cat": "v8", "ts": 1, "dur": 2}]}', "another tool's"),
        (lambda data: gzip.compress(data + b" " * 100_000), "more than 97.7 KiB unpacked"),
        (lambda _: SAVED.read_bytes().replace(b'"version":1', b'"version":2'), "newer layoutlab"),
        (lambda _: SAVED.read_bytes().replace(b'"place":0', b'"place":99'), "is damaged"),
        (lambda _: SAVED.read_bytes().replace(b'"strides":[48,8,1]', b'"strides":[48]'), "is damaged"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, monkeypatch, change, message):
    monkeypatch.setattr(opening, "LARGEST_TRACE", 100_000)
    with pytest.raises(ModelError, match=message):
        read_trace(written(tmp_path / "t.json", change(json.dumps(device_trace()).encode())))


def test_a_folder_opens_in_the_order_of_its_ranks(tmp_path):
    written(tmp_path / "a.json", device_trace(rank=10))
    written(tmp_path / "b.json", device_trace(rank=2))
    assert not is_trace(written(tmp_path / "config.json", {"layers": 2}))
    assert [(name, trace.rank) for name, trace in read_ranks(tmp_path).items()] == [("b.json", 2), ("a.json", 10)]


def test_a_real_cpu_trace_agrees_with_a_recording(tmp_path):
    x = torch.rand(2, 6, 8)
    with torch.profiler.profile(record_shapes=True, with_stack=True) as profile:
        attend(x)
    profile.export_chrome_trace(str(tmp_path / "t.json"))
    with Recorder() as recorder:
        attend(x)
    from_file, recorded = Report(read_trace(tmp_path / "t.json")), Report(recorder.trace)
    assert [(m.kind, m.bytes) for m in from_file.moves] == [(m.kind, m.bytes) for m in recorded.moves] != []
    place = f"in function attend (test_files.py:{attend.__code__.co_firstlineno})"
    assert str(from_file.findings_of("copy")[0].reason).startswith(f"`transpose(1, 2)` {place} gave f32[2,2,6,4]")


def test_a_recording_takes_its_kernels_from_the_profilers_file(monkeypatch):
    """There is no device here, so each `copy_` in the real file is given a kernel."""

    def with_kernels(result, real=recorder_module.exported):
        data = json.loads(real(result))
        for copy in [each for each in data["traceEvents"] if each.get("name") == "aten::copy_"]:
            launch, kernel = launched("direct_copy_kernel", len(data["traceEvents"]), 5)
            data["traceEvents"] += [launch | {key: copy[key] for key in ("pid", "tid", "ts")} | {"dur": 0}, kernel]
        return json.dumps(data).encode()

    monkeypatch.setattr(recorder_module, "exported", with_kernels)
    x = torch.rand(2, 6, 8)
    with Recorder() as recorder:
        attend(x)
        recorder._profiler.device = "cuda"
    report = Report(recorder.trace)
    assert (report.copies.seconds, report.kernel_seconds) == pytest.approx((5e-6, 10e-6))
    assert report.findings_of("copy")[0].line.text == "return heads.contiguous().float().half()"


def test_onnx_runtimes_profile_names_its_nodes(tmp_path):
    model = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["": 18]> g (float[2,3] x) => (float[3,2] y) { [turn] y = Transpose(x) }'
    )
    options = onnxruntime.SessionOptions()
    options.enable_profiling, options.profile_file_prefix = True, str(tmp_path / "profile")
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    for _ in range(2):
        session.run(None, {"x": np.zeros((2, 3), np.float32)})
    report = Report(read_trace(Path(session.end_profiling())))
    assert (report.step_count, report.copies.count, report.copies.bytes) == (2, 2, 48)
    assert str(report.findings[0].reason) == "the `Transpose` node 'turn' reorders the axes of f32[2,3]"


def test_a_saved_run_is_the_same_and_has_no_values_or_paths(tmp_path):
    value = 1234 + 0.5
    with Recorder() as recorder:
        attend(torch.full((2, 6, 8), value)), "/home/alice/data.pt"
    save_trace(recorder.trace, tmp_path / "run.json.gz")
    text = gzip.decompress((tmp_path / "run.json.gz").read_bytes()).decode()
    assert summary(read_trace(tmp_path / "run.json.gz")) == summary(recorder.trace)
    assert [secret for secret in ("1234.5", "alice", str(Path(__file__).parent), sys.prefix) if secret in text] == []


def test_version_1_opens_without_pytorch():
    code = (
        "import sys, pathlib; sys.modules['torch'] = None\n"
        "from layoutlab.trace.analysis.report import Report\n"
        "from layoutlab.trace.files.opening import read_trace\n"
        "print(Report(read_trace(pathlib.Path(sys.argv[1]))).findings_of('copy')[0].reason)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, SAVED], text=True).strip() == (
        "`transpose(1, 2)` at model.py:7 gave f32[2,2,6,4] the strides (48, 4, 8, 1), "
        "and `contiguous` at model.py:8 puts it into row-major order"
    )
