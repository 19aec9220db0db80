"""What `tune` finds and `rewrite` writes, beside the model as written and the one-liners: tuning.py [NAME ...]

The race here shares no code with the one in `tune`. All four are loaded from `.pt2` files and run on one thread, in
turn, and each pays for converting its input.
"""

import sys
import tempfile
from collections.abc import Callable
from itertools import combinations
from math import log
from pathlib import Path
from random import Random
from statistics import geometric_mean, median
from time import perf_counter
from typing import NamedTuple

import torch
from measuring import in_fresh_process, seconds
from zoo import example

import layoutlab as ll

MODELS = """
    torchvision/resnet50 torchvision/squeezenet1_1 torchvision/mobilenet_v2 torchvision/shufflenet_v2_x1_0
    torchvision/densenet121 torchvision/convnext_tiny torchvision/r2plus1d_18 timm/efficientnet_b0 timm/ghostnet_100
    timm/mobilevit_xs timm/poolformer_s12 transformers/segformer transformers/distilbert
    keras/ResNet50 keras/MobileNetV2
""".split()
WRITTEN, BOTH, INPUT, TUNED = "as written", "weights and input channels-last", "input channels-last", "tuned"
LEAST_ROUNDS, RACE_SECONDS = 61, 40
FORMATS = {4: torch.channels_last, 5: torch.channels_last_3d}


class Row(NamedTuple):
    name: str
    times: dict[str, list[float]]
    predicted: dict[str, float]  # speeds over the model as written
    tuning_seconds: float
    advice: str

    def speed(self, own: str, over: str = WRITTEN) -> float:
        return median(base / each for base, each in zip(self.times[over], self.times[own], strict=True))

    @property
    def lead(self) -> float:
        """Over the best of the baselines."""
        return self.speed(TUNED, over=max((name for name in self.times if name != TUNED), key=self.speed))


def contestants(program: torch.export.ExportedProgram, x: torch.Tensor, best: ll.Plan) -> dict[str, Callable]:
    with tempfile.TemporaryDirectory() as scratch:
        written = ll.rewrite(best, Path(scratch) / "tuned.pt2")
        assert written.verified, written
        torch.export.save(program, original := Path(scratch) / "original.pt2")
        files = (written.path, original, original, original)
        tuned, plain, stored, fed = (torch.export.load(file).module(check_guards=False) for file in files)
    order = best.changes.get(best.graph.inputs[0])

    def as_planned() -> torch.Tensor:
        return x if order is None else torch.empty_permuted(x.shape, order, dtype=x.dtype).copy_(x)

    runs = {WRITTEN: lambda: plain(x), TUNED: lambda: tuned(as_planned())}
    if (last := FORMATS.get(x.dim())) is not None:
        for weight in (each for each in stored.parameters() if each.dim() == x.dim()):
            weight.data = weight.data.to(memory_format=last)
        runs |= {BOTH: lambda: stored(x.to(memory_format=last)), INPUT: lambda: fed(x.to(memory_format=last))}
    return runs


@torch.no_grad()
def raced(runs: dict[str, Callable]) -> dict[str, list[float]]:
    times, shuffler = {}, Random(1)
    for name, run in runs.items():
        try:
            run(), run()
        except RuntimeError:  # a view that channels-last breaks
            continue
        times[name] = []
    end = perf_counter() + RACE_SECONDS
    while len(times[WRITTEN]) < LEAST_ROUNDS or perf_counter() < end:
        for name in shuffler.sample(list(times), len(times)):
            times[name].append(seconds(runs[name]))
    return times


def row_for(name: str) -> Row:
    torch.set_num_threads(1)
    model, x = example(name)
    program = torch.export.export(model, (x,))
    graph, start = ll.load(program), perf_counter()
    best = ll.tune(graph, threads=1)
    took, trials = perf_counter() - start, best.trials.set_index("candidate")
    chosen = trials[trials["chosen"]].iloc[0]
    predicted = trials["predicted_speedup"].dropna().to_dict() | {TUNED: chosen["predicted_speedup"]}
    return Row(name, raced(contestants(program, x, best)), predicted, took, chosen["change"] or "nothing")


def line(row: Row) -> str:
    run = median(row.times[WRITTEN])
    speeds = [f"{row.speed(name):.2f}" if name in row.times else "raises" for name in (BOTH, INPUT, TUNED)]
    effort = f"{row.tuning_seconds:.0f} s, {row.tuning_seconds / run:.0f} runs"
    return f"| {' | '.join([row.name, f'{run * 1e3:.1f}', *speeds, f'{row.lead:.2f}', effort, row.advice])} |"


def summary(rows: list[Row]) -> list[str]:
    pairs = [
        (row.predicted[own] / row.predicted[over], row.speed(own, over))
        for row in rows
        for over, own in combinations([name for name in row.times if name in row.predicted], 2)
    ]
    differing = [(predicted, measured) for predicted, measured in pairs if abs(log(measured)) >= log(1.1)]
    right = sum((predicted > 1) == (measured > 1) for predicted, measured in differing)
    error = median(abs(predicted / measured - 1) for predicted, measured in pairs)
    leads = [row.lead for row in rows]
    return [
        f"Beside the best baseline: {min(leads):.2f} at worst, {geometric_mean(leads):.2f} in the geometric mean.",
        f"Predicted ratios of {len(pairs)} pairs of plans are off by {error:.1%} at the median.",
        f"Their sign is right for {right} of the {len(differing)} that differ by 10% or more.",
    ]


if __name__ == "__main__":
    print(
        "| model | as written, ms | weights and input | input | tuned | over the best | tuning took | what to change |"
    )
    print("|---" * 8 + "|")
    found = []
    for model_name in sys.argv[1:] or MODELS:
        found.append(in_fresh_process(row_for, model_name))
        print(line(found[-1]), flush=True)
    print("", *summary(found), sep="\n")
