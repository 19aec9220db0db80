"""Six small models, each of a kind whose layouts trouble a delegate."""

from collections import OrderedDict
from collections.abc import Callable

import torch
from torch import nn
from torch.nn import functional


def _to_last(x):
    return x.permute(0, 2, 3, 1)


def _to_first(x):
    return x.permute(0, 3, 1, 2)


class Wrapped(nn.Module):
    """A layer that takes NHWC, as a model converted from TensorFlow has it."""

    def __init__(self, layer):
        super().__init__()
        self.layer = layer

    def forward(self, x):
        return _to_last(self.layer(_to_first(x)))


class Residual(nn.Sequential):
    def forward(self, x):
        return x + super().forward(x)


class Apply(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def _normed(inputs, outputs, size, stride=1):
    return nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()


def resnet():
    blocks = [Residual(*_normed(16, 16, 3), *_normed(16, 16, 3)) for _ in range(2)]
    head = nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(16, 10)
    return nn.Sequential(*_normed(3, 16, 3, 2), nn.MaxPool2d(3, 2, 1), *blocks, *head), (1, 3, 64, 64)


def wrapped_mobilenet():
    def block():
        return Residual(
            Wrapped(nn.Conv2d(16, 48, 1)),
            nn.ReLU6(),
            Wrapped(nn.Conv2d(48, 48, 3, padding=1, groups=48)),
            nn.ReLU6(),
            Wrapped(nn.Conv2d(48, 16, 1)),
        )

    return nn.Sequential(Wrapped(nn.Conv2d(3, 16, 3, 2, 1)), nn.ReLU6(), block(), block()), (1, 64, 64, 3)


def convnext():
    def block(width):
        mixer = nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        return Residual(nn.Conv2d(width, width, 7, padding=3, groups=width), Apply(_to_last), *mixer, Apply(_to_first))

    def norm(width):
        return Apply(_to_last), nn.LayerNorm(width), Apply(_to_first)

    first = nn.Conv2d(3, 16, 4, 4), *norm(16), block(16), block(16)
    return nn.Sequential(*first, *norm(16), nn.Conv2d(16, 32, 2, 2), block(32), block(32)), (1, 3, 64, 64)


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.down, self.middle = nn.Conv2d(3, 8, 3, padding=1), nn.Conv2d(8, 16, 3)
        self.up, self.head = nn.Conv2d(24, 8, 3, padding=1), nn.Conv2d(8, 4, 1)

    def forward(self, x):
        skip = self.down(x).relu()
        low = self.middle(functional.pad(functional.max_pool2d(skip, 2, 2), (1, 1, 1, 1))).relu()
        joined = torch.cat([functional.interpolate(low, scale_factor=2.0, mode="bilinear"), skip], 1)
        return self.head(self.up(joined).relu()).sigmoid()


def unet():
    return UNet(), (1, 3, 32, 32)


class Attention(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads, self.norm = heads, nn.LayerNorm(width)
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))

    def forward(self, x):
        normed = self.norm(x)
        query, key, value = (
            layer(normed).unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        mixed = (query @ key.transpose(2, 3) * 0.25).softmax(-1) @ value
        return x + self.out(mixed.transpose(1, 2).flatten(2))


def vit():
    patches = nn.Conv2d(3, 48, 8, 8), Apply(lambda x: x.flatten(2).transpose(1, 2))
    return nn.Sequential(*patches, Attention(48, 4), Attention(48, 4), nn.LayerNorm(48)), (1, 3, 48, 48)


def speech():
    def block():
        turn = Apply(lambda x: x.transpose(1, 2))
        return Residual(nn.LayerNorm(24), turn, nn.Conv1d(24, 24, 3, padding=1), nn.ReLU(), turn, nn.Linear(24, 24))

    return nn.Sequential(nn.Linear(40, 24), block(), block()), (1, 50, 40)


MODELS: dict[str, Callable] = {each.__name__: each for each in (resnet, wrapped_mobilenet, convnext, unet, vit, speech)}


def exported_model(name):
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        module, shape = MODELS[name]()
        return torch.export.export(nn.Sequential(OrderedDict(body=module)).eval(), (torch.randn(shape),))
