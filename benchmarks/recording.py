"""Recording real code, beside PyTorch's own profiler. It needs transformers, diffusers, timm and torchvision.

python benchmarks/recording.py [agreement] [speed] [scaling]
"""

import argparse
import gc
import subprocess
import sys
from collections import Counter
from math import prod
from time import perf_counter

import torch
from measuring import resident_bytes
from recorded_workloads import WORKLOADS, generate

import layoutlab as ll
from layoutlab.runtimes.torch_eager.recording.recorder import Recorder
from layoutlab.trace.analysis.report import Report

WIDTHS = {"float": 4, "double": 8, "long int": 8, "int": 4, "bool": 1, "unsigned char": 1, "c10::BFloat16": 2}
ROUNDS = 3


def recorded_table(run) -> ll.Timing:
    with ll.record() as timing:
        run()
    repr(timing), timing.copies
    return timing


def profiled_table(run) -> str:
    with torch.profiler.profile(record_shapes=True, with_stack=True) as profile:
        run()
    return profile.key_averages(group_by_input_shape=True).table()


def profilers_copies(run) -> tuple[Counter, Counter]:
    """The sizes of the profiler's `copy_` events under a clone, and of all its `copy_` events."""
    with torch.profiler.profile(record_shapes=True) as profile:
        run()
    clones, every = Counter(), Counter()
    for event in profile.events():
        if event.name == "aten::copy_":
            size = prod(event.input_shapes[0]) * WIDTHS[event.input_dtypes[0]]
            every[size] += 1
            clones[size] += bool(event.cpu_parent and event.cpu_parent.name == "aten::clone")
    return +clones, every


def agreement() -> bool:
    """Clones must be the same ones. Other copies, as inside `to`, must each be one of the profiler's `copy_` events."""
    print("| workload | clones | bytes | equal | other copies | with a line and a cause | guessed | events / ops |")
    print("|---|--:|--:|---|--:|--:|--:|--:|")
    is_met = True
    for name, build in WORKLOADS.items():
        runs = []
        for _ in range(2):
            torch.manual_seed(0)
            runs.append(build())
        torch.manual_seed(1)
        clones, every = profilers_copies(runs[0])
        torch.manual_seed(1)
        with Recorder() as recorder:
            runs[1]()
        report = Report(recorder.trace)
        findings = report.findings_of("copy")
        copies = [move for finding in findings for move in finding.moves]
        own = Counter(move.bytes for move in copies if len(move.path) > 1 and move.path[-2].name == "aten::clone")
        is_equal = own == clones and Counter(move.bytes for move in copies) <= every
        causes = [
            (move.bytes, cause) for f in findings if f.line for move, cause in zip(f.moves, f.causes, strict=True)
        ]
        named = sum(size for size, cause in causes if cause.kind not in ("unknown", "outside")) / report.copies.bytes
        guessed = sum(size for size, cause in causes if cause.is_guess) / report.copies.bytes
        ops = sum(1 for call in report.trace.calls for _ in call.op.walk())
        print(
            f"| {name} | {own.total()} | {sum(own.elements()):,} | {is_equal} | {len(copies) - own.total()} "
            f"| {named:.1%} | {guessed:.1%} | {recorder.estimated_events / ops:.2f} |"
        )
        is_met &= is_equal and named >= 0.95
    return is_met


def timed(function, *args):
    gc.collect()
    start = perf_counter()
    result = function(*args)
    return perf_counter() - start, result


def speed() -> bool:
    print("| workload | plain | recorded, to the table | torch.profiler | ratio | slowdown, estimated | measured |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    is_met = True
    for name, build in WORKLOADS.items():
        run = build()
        recorded_table(run)
        rounds = [(timed(run), timed(recorded_table, run), timed(profiled_table, run)) for _ in range(ROUNDS)]
        (plain, _), (ours, timing), (theirs, _) = (min(each, key=lambda x: x[0]) for each in zip(*rounds, strict=True))
        print(
            f"| {name} | {plain:.3f} s | {ours:.3f} s | {theirs:.3f} s | {ours / theirs:.2f} "
            f"| {timing.to_dict()['slowdown']:.2f} | {timing.seconds / plain:.2f} |"
        )
        is_met &= ours <= theirs
    return is_met


def one_size(tokens: int) -> None:
    """Print the ops, the seconds and the growth of the peak memory, which needs a process of its own."""
    recorded_table(generate(2))
    run = generate(tokens)
    before = resident_bytes("VmRSS")
    seconds, timing = timed(recorded_table, run)
    growth = resident_bytes("VmHWM") - before
    print(len(timing.nodes), seconds, growth)


def scaling() -> bool:
    outputs = (
        subprocess.check_output([sys.executable, __file__, "--tokens", each], text=True) for each in ("25", "250")
    )
    small, large = ([float(each) for each in output.split()[-3:]] for output in outputs)
    ops, time, memory = (new / old for old, new in zip(small, large, strict=True))
    print(f"{ops:.1f} times the ops: {time:.1f} times the time, and {memory:.1f} times the memory")
    return max(time, memory) <= 1.3 * ops


def main() -> int:
    parts = {each.__name__: each for each in (agreement, speed, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--tokens", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.tokens:
        one_size(options.tokens)
        return 0
    missed = [name for name in options.parts or parts if not parts[name]()]
    print(f"Missed: {', '.join(missed)}" if missed else "All goals are met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
