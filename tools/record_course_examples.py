"""Remake the course's bundled runs, by running the PyTorch code that its lesson on recording prints.

python tools/record_course_examples.py [FOLDER]
"""

import contextlib
import gzip
import json
import linecache
import re
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LESSON = ROOT / "notebooks/09_recording.ipynb"
# The rest of a trace's header names the host, and the file's place on it.
KEPT = ("schemaVersion", "deviceProperties", "with_stack", "record_shapes", "displayTimeUnit", "traceEvents")


def printed_code() -> list[str]:
    """The lesson's blocks that need PyTorch: the recording, the trace, and the recording after the fix."""
    cells = json.loads(LESSON.read_text(encoding="utf-8"))["cells"]
    texts = ["".join(cell["source"]) for cell in cells if "needs-torch" in cell["metadata"].get("tags", ())]
    return [block for text in texts for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL)]


def run_as_file(source: str, names: dict[str, object]) -> None:
    """Run it as `classify.py`, so that its lines are numbered as they are in a cell, and all blocks share one name."""
    file = Path("classify.py").absolute()
    file.write_text(source, encoding="utf-8")
    linecache.clearcache()
    exec(compile(source, str(file), "exec"), names)


def without_host(trace: dict) -> dict:
    """The trace with only the last part of each Python file's path, unless that file is PyTorch's."""
    for event in trace["traceEvents"]:
        if event.get("cat") == "python_function" and not event["name"].startswith("<"):
            event["name"] = re.sub(r"^.*/(?=torch/)|^(?!torch/).*/", "", event["name"])
    return {key: trace[key] for key in KEPT}


def record(folder: Path) -> None:
    """Write `before`, `trace` and `after` into the folder."""
    folder, names = folder.absolute(), {"__name__": "classify"}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for source in printed_code():
            run_as_file(source, names)
        names["run"].save(folder / "before.json.gz")
        names["after"].save(folder / "after.json.gz")
        trace = without_host(json.loads(gzip.decompress(Path("trace.json.gz").read_bytes())))
    (folder / "trace.json.gz").write_bytes(gzip.compress(json.dumps(trace).encode(), mtime=0))


if __name__ == "__main__":
    record(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "layoutlab/course/recordings")
