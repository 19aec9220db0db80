"""Training steps after `tune` and `apply`, beside the model as written and the one-liners: training.py [NAME ...]

The timing here shares no code with that of `tune`. A step is the forward and the backward pass on one thread, and each
pays for converting its input.
"""

import copy
import sys
from collections.abc import Callable
from random import Random
from statistics import median
from time import perf_counter

import torch
from measuring import in_fresh_process, seconds
from torch import nn

import layoutlab as ll

MODELS = """
    torchvision/resnet18 torchvision/squeezenet1_1 torchvision/mobilenet_v2 torchvision/shufflenet_v2_x1_0
    torchvision/regnet_y_400mf timm/efficientnet_b0 timm/convnext_atto timm/mobilevit_xxs
""".split()
SHAPE = 4, 3, 64, 64
LEAST_ROUNDS, SECONDS = 31, 8
WRITTEN, BOTH, INPUT, WEIGHTS, APPLIED = "as written", "both", "input", "weights", "applied"
LAST = torch.channels_last


class WithLoss(nn.Module):
    def __init__(self, name: str) -> None:
        import timm
        import torchvision

        super().__init__()
        library, model = name.split("/")
        self.model = timm.create_model(model) if library == "timm" else torchvision.models.get_model(model)

    def forward(self, images: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        return nn.functional.cross_entropy(self.model(images), labels)


def times_in_turn(steps: dict[str, tuple[nn.Module, Callable]], labels: torch.Tensor) -> dict[str, list[float]]:
    times, shuffler, end = {name: [] for name in steps}, Random(1), perf_counter() + SECONDS
    while len(times[WRITTEN]) < LEAST_ROUNDS or perf_counter() < end:
        for name in shuffler.sample(list(steps), len(steps)):
            model, images = steps[name]
            model.zero_grad()
            times[name].append(seconds(lambda: model(images(), labels).backward()))  # noqa: B023
    return {name: each[2:] for name, each in times.items()}


def row_for(name: str) -> str:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model, images, labels = WithLoss(name).train(), torch.randn(SHAPE), torch.randint(1000, SHAPE[:1])
    best = ll.tune(ll.load(model, args=(images, labels), backward=True), threads=1, seconds=40)
    chosen = best.trials.query("chosen").iloc[0]
    plain, converted = (lambda: images), (lambda: images.to(memory_format=LAST))
    steps = {
        WRITTEN: (model, plain),
        BOTH: (copy.deepcopy(model).to(memory_format=LAST), converted),
        INPUT: (copy.deepcopy(model), converted),
        WEIGHTS: (copy.deepcopy(model).to(memory_format=LAST), plain),
        APPLIED: (ll.apply(best, copy.deepcopy(model)), plain),
    }
    times = times_in_turn(steps, labels)

    def speed(own: str, over: str = WRITTEN) -> float:
        return median(base / each for base, each in zip(times[over], times[own], strict=True))

    best_baseline = max((WRITTEN, BOTH, INPUT, WEIGHTS), key=speed)
    figures = [*map(speed, (BOTH, INPUT, WEIGHTS, APPLIED)), chosen["speedup"], speed(APPLIED, best_baseline)]
    cells = [name, f"{median(times[WRITTEN]) * 1e3:.0f}", *(f"{each:.2f}" for each in figures), chosen["candidate"]]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    print("| model | as written, ms | both | input | weights | applied | as `tune` stated | over the best | chosen |")
    print("|---" * 9 + "|")
    for model_name in sys.argv[1:] or MODELS:
        print(in_fresh_process(row_for, model_name), flush=True)
