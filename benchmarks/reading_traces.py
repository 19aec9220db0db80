"""From a profiler's file to its table, beside the standard library's `json.load` of the same file.

python benchmarks/reading_traces.py TRACE...

The largest file is also read with its events repeated ten times.
"""

import gc
import gzip
import json
import sys
import tempfile
import tracemalloc
from pathlib import Path
from time import process_time

import layoutlab as ll

ROUNDS = 5
_NUMBERS = ("correlation", "External id", "Sequence number")


def load(path: Path):
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        return json.load(file)


def table(path: Path) -> object:
    timing = ll.measure(path)
    return repr(timing), timing.copies


def seconds(function, path: Path) -> float:
    gc.collect()
    start = process_time()
    function(path)
    return process_time() - start


def peak_memory(function, path: Path) -> int:
    tracemalloc.start()
    function(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def repeated(path: Path, times: int, out: Path) -> Path:
    """The same trace, run again and again."""
    data = load(path)
    events = [event for event in data["traceEvents"] if "ts" in event]
    length = max(event["ts"] + event.get("dur", 0) for event in events) - min(event["ts"] for event in events) + 1000

    def moved(event, turn):
        args = event.get("args", {})
        numbers = {key: args[key] + (turn << 32) for key in _NUMBERS if key in args}
        return event | {"ts": event["ts"] + turn * length, "args": args | numbers}

    data["traceEvents"] = [moved(event, turn) for turn in range(times) for event in events]
    out.write_text(json.dumps(data))
    return out


def main(paths: list[Path]) -> int:
    print("| file | json.load | to the table | time | memory |\n|---|--:|--:|--:|--:|")
    is_met = True
    for path in paths:
        rounds = [(seconds(load, path), seconds(table, path)) for _ in range(ROUNDS)]
        theirs, ours = map(min, zip(*rounds, strict=True))
        memory = peak_memory(table, path) / peak_memory(load, path)
        print(f"| {path.name} | {theirs * 1e3:.1f} ms | {ours * 1e3:.1f} ms | {ours / theirs:.2f} | {memory:.2f} |")
        is_met &= ours <= 1.5 * theirs and memory <= 1
    with tempfile.TemporaryDirectory() as folder:
        largest = max(paths, key=lambda path: path.stat().st_size)
        files = [repeated(largest, times, Path(folder) / f"{times}.json") for times in (1, 10)]
        small, large = (min(seconds(table, file) for _ in range(3)) for file in files)
    print(f"Ten times the events: {large / small:.1f} times the time")
    return not (is_met and large <= 13 * small)


if __name__ == "__main__":
    sys.exit(main([Path(each) for each in sys.argv[1:]]) if sys.argv[1:] else __doc__)
