"""Single ops between two convolutions, where a delegate's choice to take each shows in the conversions around it."""

from collections import OrderedDict

import torch
from torch import nn
from torch.nn import functional

from helpers.portable import Calling


def quantised(module, example):
    from executorch.backends.xnnpack.quantizer import xnnpack_quantizer as xnnpack
    from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e

    quantiser = xnnpack.XNNPACKQuantizer().set_global(xnnpack.get_symmetric_quantization_config(is_per_channel=True))
    prepared = prepare_pt2e(module, quantiser)
    prepared(example)
    return torch.export.export(convert_pt2e(prepared), (example,))


class Scaled(nn.Module):
    def __init__(self, *shape):
        super().__init__()
        self.scale = nn.Parameter(torch.rand(shape))

    def forward(self, x):
        return x * self.scale


class ComputedKernel(nn.Module):
    def __init__(self):
        super().__init__()
        self.kernel = nn.Parameter(torch.rand(8, 8, 1, 1))

    def forward(self, x):
        return functional.conv2d(x, self.kernel * 2)


def _on_signals(layers):
    return Calling(lambda inner, x: inner(x.flatten(2)).unflatten(2, (6, 6)), nn.Sequential(*layers))


def _in_a_row(x):
    """Apply many pointwise ops. If the delegate left any out, there would be two more conversions."""
    for name in "abs ceil cos exp floor log neg relu rsqrt sigmoid sin sqrt square tanh clone".split():
        x = getattr(torch, name)(x)
    for name in "add sub subtract mul div maximum minimum".split():
        x = getattr(torch, name)(x, x.relu())
    return x


CASES = {
    "pointwise ops": _in_a_row,
    "activations": nn.Sequential(
        *(getattr(nn, name)() for name in "GELU Hardswish LeakyReLU PReLU ReLU6 SiLU Dropout".split())
    ),
    **{name: getattr(torch, name) for name in ("erf", "reciprocal")},
    **{name: getattr(nn, name)() for name in ("ELU", "Hardsigmoid", "Softplus")},
    "add of a number": lambda x: x + 1,
    "add with alpha": lambda x: x.add(x.relu(), alpha=2),
    "clamp": lambda x: x.clamp(0, 1),
    "cube": lambda x: x**3,
    "scale with four axes": Scaled(1, 8, 1, 1),
    "scale with three axes": Scaled(8, 1, 1),
    "average pool": nn.AvgPool2d(2),
    "average pool without padding": nn.AvgPool2d(2, count_include_pad=False),
    "max pool": nn.MaxPool2d(3, 2, ceil_mode=True),
    "max pool with gaps": nn.MaxPool2d(2, 3),
    "global pool": nn.AdaptiveAvgPool2d(1),
    "adaptive pool": nn.AdaptiveAvgPool2d(2),
    "mean": lambda x: x.mean((2, 3), keepdim=True),
    "mean of rows": lambda x: x.mean(2, keepdim=True),
    "max": lambda x: x.max(2, keepdim=True)[0],
    "bilinear": nn.Upsample(scale_factor=2, mode="bilinear"),
    "nearest": nn.Upsample(scale_factor=2),
    "fused norm": nn.BatchNorm2d(8),
    "lone norm": nn.Sequential(nn.ELU(), nn.BatchNorm2d(8), nn.ELU()),
    "layer norm": nn.LayerNorm(6),
    "linear": nn.Linear(6, 6),
    "softmax": nn.Softmax(-1),
    "softmax of channels": nn.Softmax(1),
    "wide cat": lambda x: torch.cat([x.relu(), x.abs(), x.neg(), x.exp(), x.sin(), x.cos()], 2),
    "cat with itself": lambda x: torch.cat([x, x], 2),
    "pad": nn.ZeroPad2d(1),
    "crop": nn.ZeroPad2d(-1),
    "slice": lambda x: x[:, :, 1:4],
    "stepped slice": lambda x: x[:, :, ::2],
    "split": lambda x: torch.add(*x.chunk(2, 2)),
    "transpose": lambda x: x.transpose(2, 3),
    "view": lambda x: x.reshape(1, 8, 4, 9),
    "select": lambda x: x[0].unsqueeze(0),
    "transposed convolution": nn.ConvTranspose2d(8, 8, 2, 2),
    "computed kernel": ComputedKernel(),
    "signals": _on_signals([nn.Conv1d(8, 8, 1), nn.ReLU(), nn.Conv1d(8, 8, 1), nn.BatchNorm1d(8)]),
    "batched product": lambda x: x @ x.relu(),
    "attention": lambda x: functional.scaled_dot_product_attention(x, x[:, :, :4].relu(), x[:, :, :4].abs()),
    "cast": lambda x: x.half().relu().float(),
    "norm without statistics": nn.BatchNorm2d(8, track_running_stats=False),
    "max with its indices": lambda x: torch.add(*x.max(2, keepdim=True)),
    "max of two": lambda x: x.max(x.relu()),
    "dropout in training": lambda x: functional.dropout(x, 0.5, training=True),
    "unbatched convolution": Calling(lambda conv, x: conv(x[0])[None], nn.Conv2d(8, 8, 1)),
    "float16 GELU": nn.GELU(),
    "int8": nn.Sequential(nn.ReLU(), nn.Conv2d(8, 8, 3), nn.MaxPool2d(2, 2)),
    "int8 with an average pool": nn.AvgPool2d(2),
    "int8 signals": _on_signals([nn.Conv1d(8, 8, 1), nn.ReLU()]),
}


# The lowering for XNNPACK raises on these.
FAILING = {
    "max pool without a stride": lambda x: functional.max_pool2d(x, 2),
    "average pool without a stride": lambda x: functional.avg_pool2d(x, 2, count_include_pad=False),
    "window of one number": lambda x: functional.avg_pool2d(x, [2], [2]),
    "unbatched pool": lambda x: functional.max_pool2d(x[0], 2, 2)[None],
    "PReLU of a matrix": Calling(lambda prelu, x: prelu(x.view(36, 8)).view(1, 8, 6, 6), nn.PReLU(8)),
    "max of channels": lambda x: x + x.max(1)[0],
}


def exported_case(name):
    middle = (CASES | FAILING)[name]
    middle = middle if isinstance(middle, nn.Module) else Calling(middle)
    layers = OrderedDict(first=nn.Conv2d(3, 8, 3), middle=middle, last=nn.Conv2d(8, 5, 1))  # fusing needs real names
    dtype = torch.float16 if name.startswith("float16") else torch.float32
    image = torch.rand(1, 3, 8, 8, dtype=dtype)
    exported = torch.export.export(nn.Sequential(layers).eval().to(dtype), (image,))
    return quantised(exported.module(), image) if name.startswith("int8") else exported
