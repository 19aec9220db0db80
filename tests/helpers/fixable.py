"""Small models with the patterns of the catalogue, at seeded sizes, and near misses of those patterns."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

import torch
import torch.nn.functional as F  # noqa: N812
from torch import nn


class Case(NamedTuple):
    """A model, its inputs, and the patterns whose fixes it must be offered: no more, and no fewer."""

    model: nn.Module
    args: tuple[torch.Tensor, ...]
    patterns: set[str]


class Function(nn.Module):
    def __init__(self, function: Callable, *layers: nn.Module) -> None:
        super().__init__()
        self.function, self.layers = function, nn.ModuleList(layers)

    def forward(self, *args):
        return self.function(*args, *self.layers)


REPEATS = {
    "expand": lambda t, n: t[:, :, None].expand(-1, -1, n, -1, -1).flatten(1, 2),
    "interleave": lambda t, n: t.repeat_interleave(n, dim=1),
    "repeat": lambda t, n: t.repeat(1, n, 1, 1),
    "tiled expand": lambda t, n: t.unsqueeze(1).expand(-1, n, -1, -1, -1).flatten(1, 2),
    "before a transpose": lambda t, n: t.transpose(1, 2).repeat_interleave(n, 2).transpose(1, 2),
}
TILED = ("repeat", "tiled expand")
sdpa = F.scaled_dot_product_attention


def cases(seed: int, dtype: torch.dtype = torch.float32) -> dict[str, Case]:
    torch.manual_seed(seed)
    size = Random(seed).randint
    batch, heads, n, rows, keys, width = size(2, 3), size(2, 3), size(2, 4), size(2, 6), size(7, 12), 4 * size(2, 4)

    def rand(*shape):
        return torch.randn(shape).to(dtype)

    found: dict[str, Case] = {}

    def add(name, patterns, function, args, *layers):
        found[name] = Case(Function(function, *layers).to(dtype).eval(), tuple(args), set(patterns.split()))

    q, (k, v) = rand(batch, heads * n, rows, width), (rand(batch, heads, keys, width) for _ in "kv")
    seen = (torch.rand(batch, 1, rows, keys) < 0.7).index_fill(3, torch.tensor([0]), True)
    bias = rand(batch, heads * n, rows, keys)
    for way, r in REPEATS.items():
        shared = "shared_tiled_heads" if way in TILED else "shared_heads"
        add(f"shared, {way}", shared, lambda q, k, v, m, r=r: sdpa(q, r(k, n), r(v, n), m), (q, k, v, seen))
        add(f"folded, {way}", "folded_heads", lambda q, k, r=r: q @ r(k, n).mT, (q, k))
    each, tiled = REPEATS["expand"], REPEATS["repeat"]
    add("causal", "shared_heads", lambda q, k, v: sdpa(q, each(k, n), each(v, n), is_causal=True, scale=0.3), (q, k, v))
    add("a bias", "shared_heads", lambda q, k, v, m: sdpa(q, each(k, n), each(v, n), m), (q, k, v, bias))
    add("a bias for tiled heads", "", lambda q, k, v, m: sdpa(q, tiled(k, n), tiled(v, n), m), (q, k, v, bias))
    add("keys and values in other orders", "", lambda q, k, v: sdpa(q, each(k, n), tiled(v, n)), (q, k, v))
    add("with dropout", "", lambda q, k, v: sdpa(q, each(k, n), each(v, n), dropout_p=0.5), (q, k, v))
    add("repeated keys that are returned", "", lambda q, k: (q @ (r := each(k, n)).mT, r), (q, k))
    add("keys that are overwritten", "", lambda q, k: (r := each(k, n), k.mul_(2), q @ r.mT)[2], (q, k.clone()))
    add("repeated rows", "", lambda q, k: q @ k.repeat_interleave(n, 2).mT, (q[:, :heads].clone(), k))

    split = [rand(batch, length, heads, width).transpose(1, 2) for length in (rows, keys, keys)]

    def attend(q, k, v, masked=lambda scores: scores, axis=-1):
        return masked(q @ k.mT / 3).softmax(axis, dtype=torch.promote_types(dtype, torch.float32)).to(dtype) @ v

    def hiding(value):
        return lambda q, k, v, m: attend(q, k, v, lambda scores: scores.masked_fill_(m, value))

    add("attention", "fused_attention", attend, split)
    add("masked attention", "fused_attention", hiding(-torch.inf), (*split, ~seen))
    add("a mask of three axes", "fused_attention", hiding(-torch.inf), (*split, ~seen[0]))
    add("grouped", "fused_attention folded_heads", lambda q, k, v: attend(q, each(k, n), each(v, n)), (q, k, v))
    add("a finite mask", "", hiding(-5.0), (*split, ~seen))
    add("an added mask", "", lambda q, k, v, m: attend(q, k, v, m.add), (*split, bias[:, :1].clone()))
    add("a softmax over the queries", "", lambda q, k, v: attend(q, k, v, axis=2), split)
    add("capped scores", "", lambda q, k, v: attend(q, k, v, torch.tanh), split)
    add("weights that are returned", "", lambda q, k, v: ((w := (q @ k.mT).softmax(-1)) @ v, w), split)

    add("broadcast", "einsum_for_broadcast", torch.matmul, (rand(batch, heads, 1, width), rand(heads, width, keys)))
    add("both broadcast", "einsum_for_broadcast", torch.matmul, (rand(batch, 1, rows, 5), rand(1, heads, 5, keys)))
    add("equal batches", "", torch.matmul, (rand(batch, rows, 5), rand(batch, 5, keys)))

    signal, image = rand(batch, 4 * keys, width), rand(batch, rows, keys, width)
    options = {"stride": size(1, 3), "padding": size(0, 2), "dilation": size(1, 2), "groups": size(1, 2)}
    convs = {"signal": nn.Conv1d(width, 8, 3, **options), "same": nn.Conv1d(width, 8, 3, padding="same", bias=False)}
    convs["reflected"] = nn.Conv1d(width, 8, 3, padding=1, padding_mode="reflect")
    for name, conv in convs.items():
        add(name, "conv1d_as_conv2d", lambda x, conv: conv(x.mT).mT, (signal,), conv)
    add("a view", "conv1d_as_conv2d", lambda x, conv: conv(x.mT).view(batch, -1), (signal,), nn.Conv1d(width, 8, 3))
    add("one that oneDNN overruns", "", lambda x, conv: conv(x.mT).mT, (signal,), nn.Conv1d(width, 8, 1, stride=2))
    add("no transpose", "", lambda x, conv: conv(x), (signal,), nn.Conv1d(4 * keys, 8, 3))

    def around(there, back):
        return lambda x, layer: layer(x.permute(there).contiguous()).permute(back)

    first, last = (0, 3, 1, 2), (0, 2, 3, 1)
    add("pointwise", "pointwise_as_linear", around(first, last), (image,), nn.Conv2d(width, 8, 1))
    add("padded pointwise", "", around(first, last), (image,), nn.Conv2d(width, 8, 1, padding=1))
    add("grouped pointwise", "", around(first, last), (image,), nn.Conv2d(width, 8, 1, groups=2))
    add("not permuted back", "", around(first, (0, 3, 2, 1)), (image,), nn.Conv2d(width, 8, 1))
    norm = nn.LayerNorm(rows, eps=1e-3)
    nn.init.normal_(norm.weight), nn.init.normal_(norm.bias)
    add("norm", "" if dtype == torch.bfloat16 else "norm_in_place_of_permutes", around(last, first), (image,), norm)
    add("a norm of two axes", "", around(last, first), (image,), nn.LayerNorm((width, rows)))

    labels, weights = torch.randint(width, (batch, 4 * keys)), rand(width).abs()
    for reduction in ("mean", "none"):
        loss = nn.CrossEntropyLoss(weights, ignore_index=1, reduction=reduction, label_smoothing=0.1)
        add(f"loss, {reduction}", "flat_logits", lambda x, y, loss: loss(x.mT, y), (signal, labels), loss)
    add("probabilities", "", lambda x, y: F.cross_entropy(x.mT, y), (signal, signal.mT.softmax(1)))
    swapped = torch.randint(width, (batch, keys, rows))
    add("rows swapped too", "", lambda x, y: F.cross_entropy(x.transpose(1, 3), y), (image, swapped))
    return found
