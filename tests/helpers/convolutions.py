"""Random convolutions of every kind, forwards and backwards, run for real."""

import torch

from helpers.real_calls import run_for_real
from layoutlab.graph.aten.defects import overruns_channels_last

aten = torch.ops.aten


def _arguments(rng):
    count, groups = rng.choice((1, 2, 2, 2, 2, 3)), rng.choice((1, 1, 1, 2, 8))
    inputs, outputs = (rng.choice((1, 3, 8, 16)) for _ in range(2))
    window, is_transposed = rng.choice((1, 3, 4)), rng.random() < 0.2
    dtype = rng.choice((torch.float32,) * 4 + (torch.float64, torch.bfloat16))
    channels = (groups * inputs, outputs) if is_transposed else (groups * outputs, inputs)
    return {
        "input": torch.rand(rng.choice((1, 2, 2, 16 if count < 3 else 3)), groups * inputs, *[7] * count, dtype=dtype),
        "weight": torch.rand(*channels, *[window] * count, dtype=dtype),
        "bias": None,
        "stride": [rng.choice((1, 1, 2))] * count,
        "padding": [rng.choice((0, window // 2))] * count,
        "dilation": [rng.choice((1, 1, 1, 2))] * count,
        "transposed": is_transposed,
        "output_padding": [0] * count,
        "groups": groups,
    }


def real_convolutions(rng, count):
    """The calls of `count` convolutions and of their gradients, each in several layouts."""
    calls = []
    for _ in range(count):
        given = _arguments(rng)
        if overruns_channels_last(given["weight"].shape, given["stride"], given["groups"]):
            given["stride"] = [1] * len(given["stride"])  # it would corrupt this process's heap
        gradient = aten.convolution(*given.values())
        backward = {"grad_output": gradient} | {"bias_sizes" if k == "bias" else k: v for k, v in given.items()}
        backward["output_mask"] = rng.choice(([True, True, False], [False, True, False], [True, False, False]))
        calls += [(aten.convolution.default, given), (aten.convolution_backward.default, backward)]
    return run_for_real(calls, rng, feeds=("plain", "last", "mixed"))
