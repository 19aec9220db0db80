"""What `tune` finds, beside the model as written and the one-liners.

The timing here shares no code with that in `tune`. All variants run on one thread, in turn, and each pays for
converting its input. The tuned one is what `apply` gives; or else what `rewrite` writes, and then the export of the
model as written is one more baseline.
"""

import argparse
import copy
import os
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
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
    transformers/wav2vec2 transformers/llama_decode transformers/wav2vec2-bert transformers/qwen2
    transformers/timesformer
    torchvision/resnet50 torchvision/squeezenet1_1 torchvision/mobilenet_v2 torchvision/shufflenet_v2_x1_0
    torchvision/densenet121 torchvision/convnext_tiny torchvision/r2plus1d_18 timm/efficientnet_b0 timm/ghostnet_100
    timm/mobilevit_xs timm/poolformer_s12 transformers/segformer transformers/distilbert
    keras/ResNet50 keras/MobileNetV2
""".split()
GOALS = {"transformers/wav2vec2": 1.2, "transformers/llama_decode": 2.0}
MEAN_GOAL, WORST_GOAL = 1.10, 0.97
WRITTEN, BOTH, INPUT, TUNED = "as written", "weights and input channels-last", "input channels-last", "tuned"
LEAST_ROUNDS = 11
FORMATS = {4: torch.channels_last, 5: torch.channels_last_3d}
MOVES = ("aten::copy_", "aten::cat")


class Row(NamedTuple):
    name: str
    times: dict[str, list[float]]
    moving: float  # the share of the tuned model's time
    tuning_seconds: float
    advice: str

    def speed(self, own: str, over: str = WRITTEN) -> float:
        return median(base / each for base, each in zip(self.times[over], self.times[own], strict=True))

    @property
    def lead(self) -> float:
        """The tuned model's speed over the best of the baselines."""
        return self.speed(TUNED, over=max((name for name in self.times if name != TUNED), key=self.speed))


def variants(model: torch.nn.Module, x: torch.Tensor, best: ll.Plan) -> dict[str, Callable]:
    fed, stored = copy.deepcopy(model), copy.deepcopy(model)
    runs = {WRITTEN: lambda: model(x)}
    if (last := FORMATS.get(x.dim())) is not None:
        for weight in (each for each in stored.parameters() if each.dim() == x.dim()):
            weight.data = weight.data.to(memory_format=last)
        runs |= {BOTH: lambda: stored(x.to(memory_format=last)), INPUT: lambda: fed(x.to(memory_format=last))}
    try:
        applied = ll.apply(best, copy.deepcopy(model))
        return runs | {TUNED: lambda: applied(x)}
    except ll.LayoutLabError:  # the plan edits the model's code
        with tempfile.TemporaryDirectory() as scratch:
            plans = {"tuned.pt2": best, "plain.pt2": ll.assign(best.graph)}
            files = [ll.rewrite(plan, Path(scratch) / name, verify=False).path for name, plan in plans.items()]
            tuned, plain = (torch.export.load(file).module(check_guards=False) for file in files)
    order = best.changes.get(best.graph.inputs[0])

    def as_planned() -> torch.Tensor:
        return x if order is None else torch.empty_permuted(x.shape, order, dtype=x.dtype).copy_(x)

    return runs | {"exported": lambda: plain(x), TUNED: lambda: tuned(as_planned())}


def interleaved(runs: dict[str, Callable], duration: float) -> dict[str, list[float]]:
    times, shuffler = {}, Random(1)
    for name, run in runs.items():
        try:
            run(), run()
        except RuntimeError:  # a view that channels-last breaks
            continue
        times[name] = []
    end = perf_counter() + duration
    while len(times[WRITTEN]) < LEAST_ROUNDS or perf_counter() < end:
        for name in shuffler.sample(list(times), len(times)):
            times[name].append(seconds(runs[name]))
    return times


def share_of_moves(run: Callable) -> float:
    with torch.autograd.profiler.profile() as profile:
        whole = seconds(run)
    return sum(each.self_cpu_time_total for each in profile.function_events if each.name in MOVES) / 1e6 / whole


def row_for(name: str, budget: float, duration: float) -> Row | str:
    """Tune and time one model, or say why `tune` had no answer."""
    torch.set_num_threads(1)
    model, x = example(name)
    graph, start = ll.load(model, args=(x,)), perf_counter()
    try:
        best = ll.tune(graph, threads=1, seconds=budget)
    except ll.LayoutLabError as error:
        return str(error)
    took, trials = perf_counter() - start, best.trials
    advice = trials[trials["chosen"]].iloc[0]["change"] or "nothing"
    runs = variants(model, x, best)
    with torch.no_grad():
        torch.testing.assert_close(runs[TUNED](), runs[WRITTEN](), rtol=1e-2, atol=1e-2, check_stride=False)
        return Row(name, interleaved(runs, duration), share_of_moves(runs[TUNED]), took, advice)


def line(row: Row) -> str:
    speeds = [f"{row.speed(name):.2f}" if name in row.times else "-" for name in (BOTH, INPUT, TUNED)]
    lead = f"{row.lead:.2f}" + (f" (goal {GOALS[row.name]})" if row.name in GOALS else "")
    cells = [row.name, f"{median(row.times[WRITTEN]) * 1e3:.1f}", *speeds, lead, f"{row.moving:.0%}"]
    return f"| {' | '.join([*cells, f'{row.tuning_seconds:.0f} s', row.advice])} |"


def summary(rows: list[Row]) -> str:
    leads, ceilings = [row.lead for row in rows], [row.lead / (1 - row.moving) for row in rows]
    return (
        f"Beside the best baseline, on {len(rows)} of {len(MODELS)} models: {geometric_mean(leads):.2f} in the "
        f"geometric mean (goal {MEAN_GOAL:.2f}), and {min(leads):.2f} at worst (goal {WORST_GOAL}). If the copies and "
        f"cats that are left took no time, the mean would be {geometric_mean(ceilings):.2f}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=MODELS, help="models, such as timm/ghostnet_100")
    parser.add_argument("--seconds", type=float, default=120, help="the budget of each `tune`")
    parser.add_argument("--timing", type=float, default=40, help="the seconds of timing each model afterwards")
    options, rows = parser.parse_args(), []
    os.environ.setdefault("KERAS_BACKEND", "torch")
    columns = [
        "model",
        "as written, ms",
        "weights and input",
        "input",
        "tuned",
        "over the best",
        "copies and cats left",
    ]
    print(f"| {' | '.join(columns)} | tuning took | what to change |\n{'|---' * 9}|", flush=True)
    for name in options.names:
        library = name.partition("/")[0]
        row = in_fresh_process(row_for, name, options.seconds, options.timing) if find_spec(library) else None
        rows += [row] if isinstance(row, Row) else []
        print(line(row) if isinstance(row, Row) else f"| {name} | {row or f'skipped: no {library}'} |", flush=True)
    print("", summary(rows) if rows else "Nothing was measured.", sep="\n")


if __name__ == "__main__":
    main()
