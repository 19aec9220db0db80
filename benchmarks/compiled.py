"""Tuned compiled models beside the one-liners: compiled.py [--copies] [--seconds=120] [NAME ...]

The timing here shares no code with that in `tune`. All run on one thread, in turn, and each pays for converting its
input. With `--copies` nothing is timed: the pure copies that are listed are set beside those in the generated C++.
"""

import copy
import sys
from collections.abc import Callable
from random import Random
from statistics import geometric_mean, median
from time import perf_counter
from typing import NamedTuple

import torch
from generated_copies import generated_copies
from measuring import in_fresh_process, seconds
from zoo import Example, calibrated

import layoutlab as ll

IMAGE, CLIP = (1, 3, 128, 128), (1, 3, 4, 32, 32)
MODELS = """
    torchvision/resnet18 torchvision/squeezenet1_1 torchvision/mc3_18 timm/darknet17
    timm/convnext_atto timm/lcnet_050 timm/regnetx_002 timm/vit_tiny_patch16_224
""".split()
WRITTEN, APPLIED = "as written", "applied"
ONE_LINERS = WEIGHTS, BOTH, LAYOUT_OFF = "weights", "weights and input", "layout off"
LEAST_ROUNDS, TIMING_SECONDS = 41, 8


class Row(NamedTuple):
    name: str
    times: dict[str, list[float]]
    stated: float
    tuning_seconds: float
    chosen: str

    def speed(self, own: str, over: str = WRITTEN) -> float:
        return median(base / each for base, each in zip(self.times[over], self.times[own], strict=True))

    @property
    def lead(self) -> float:
        """The applied module's speed over the best of the others."""
        return self.speed(APPLIED, over=max((WRITTEN, *ONE_LINERS), key=self.speed))

    @property
    def error(self) -> float:
        return self.stated / self.speed(APPLIED) - 1


def example(name: str) -> Example:
    library, model = name.split("/")
    torch.manual_seed(0)
    if library == "timm":
        from timm import create_model

        return calibrated(
            create_model(model, **({"img_size": IMAGE[-1]} if "vit" in model else {})), torch.randn(IMAGE)
        )
    from torchvision.models import get_model

    return calibrated(get_model(model), torch.randn(CLIP if model.startswith(("mc3", "r3d", "r2plus1d")) else IMAGE))


def baselines(model: torch.nn.Module, x: torch.Tensor) -> dict[str, Callable]:
    last, stored = torch.channels_last_3d if x.dim() == 5 else torch.channels_last, copy.deepcopy(model)
    for weight in (each for each in stored.parameters() if each.dim() == x.dim()):
        weight.data = weight.data.to(memory_format=last)
    plain, weights, both = (torch.compile(copy.deepcopy(each), dynamic=False) for each in (model, stored, stored))
    off = torch.compile(copy.deepcopy(model), dynamic=False, options={"layout_optimization": False})
    return {
        WRITTEN: lambda: plain(x),
        WEIGHTS: lambda: weights(x),
        BOTH: lambda: both(x.to(memory_format=last)),
        LAYOUT_OFF: lambda: off(x),
    }


@torch.no_grad()
def timed(runs: dict[str, Callable]) -> dict[str, list[float]]:
    wanted = runs[WRITTEN]()
    for run in runs.values():
        torch.testing.assert_close(run(), wanted, rtol=1e-2, atol=1e-2 * wanted.abs().max().item())
    times, shuffler, end = {name: [] for name in runs}, Random(1), perf_counter() + TIMING_SECONDS
    while len(times[WRITTEN]) < LEAST_ROUNDS or perf_counter() < end:
        for name in shuffler.sample(list(runs), len(runs)):
            times[name].append(seconds(runs[name]))
    return times


def row_for(name: str, budget: float) -> Row:
    torch.set_num_threads(1)
    model, x = example(name)
    runs, compiled, start = baselines(model, x), torch.compile(model, dynamic=False), perf_counter()
    best = ll.tune(ll.load(compiled, args=(x,)), threads=1, seconds=budget)
    took, chosen = perf_counter() - start, best.trials.query("chosen").iloc[0]
    ll.apply(best, compiled)
    return Row(name, timed(runs | {APPLIED: lambda: compiled(x)}), chosen["speedup"], took, chosen["candidate"])


def line(row: Row) -> str:
    speeds = [f"{each:.2f}" for each in (*map(row.speed, (*ONE_LINERS, APPLIED)), row.lead)]
    cells = [row.name, f"{median(row.times[WRITTEN]) * 1e3:.1f}", *speeds, f"{row.stated:.2f} ({row.error:+.0%})"]
    return f"| {' | '.join(cells)} | {row.tuning_seconds:.0f} s | {row.chosen} |"


def copies_line(name: str) -> str:
    torch.set_num_threads(1)
    model, x = example(name)
    plan = ll.assign(ll.load(torch.compile(model), args=(x,))).to_dict()
    listed = sorted(each["bytes"] for each in plan["copies"] + plan["weight_copies"] if not each["fusion"])
    generated = generated_copies(model, x)
    cells = [f"{len(each)}, {sum(each):,} bytes" for each in (listed, generated)]
    return f"| {name} | {' | '.join(cells)} | {'equal' if listed == generated else 'NOT EQUAL'} |"


def main(arguments: list[str]) -> None:
    names = [each for each in arguments if not each.startswith("--")] or MODELS
    if "--copies" in arguments:
        print("| model | listed | in the generated code | each copy's bytes |\n|---|---|---|---|")
        for name in names:
            print(in_fresh_process(copies_line, name), flush=True)
        return
    budget = next((float(each.partition("=")[2]) for each in arguments if each.startswith("--seconds=")), 120)
    print(f"| model | as written, ms | {' | '.join(ONE_LINERS)} | applied | over the best | stated | tuning | chosen |")
    print("|---" * 10 + "|")
    rows = []
    for name in names:
        rows.append(in_fresh_process(row_for, name, budget))
        print(line(rows[-1]), flush=True)
    leads, errors = [row.lead for row in rows], [abs(row.error) for row in rows]
    print(f"\nBeside the best baseline: {min(leads):.2f} at worst, {geometric_mean(leads):.2f} in the geometric mean.")
    print(f"The stated speed-up is off by {max(errors):.0%} at most.")


if __name__ == "__main__":
    main(sys.argv[1:])
