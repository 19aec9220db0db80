"""The models on which rewrites for ExecuTorch's delegates are measured. Their weights are random, and seeded.

Those from torchvision, timm and Keras need that library. Keras needs `KERAS_BACKEND=torch`.
"""

from collections import OrderedDict
from collections.abc import Callable

import torch
import torch.nn.functional as F  # noqa: N812
from torch import nn
from zoo import calibrated, example

Example = tuple[nn.Module, torch.Tensor]


class OnNhwc(nn.Module):
    """A channels-first layer between two permutes, as ports from TensorFlow have it."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.layer(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


def _wrap_convolutions(module: nn.Module) -> nn.Module:
    """Each convolution goes between permutes, with the norm after it."""
    for name, child in list(module.named_children()):
        if isinstance(child, nn.Conv2d):
            norm = str(int(name) + 1)
            setattr(module, name, OnNhwc(nn.Sequential(child, getattr(module, norm))))
            setattr(module, norm, nn.Identity())
        elif not isinstance(child, nn.BatchNorm2d):
            _wrap_convolutions(child)
    return module


def wrapped_mobilenet(layers: int = 19, size: int = 224) -> Example:
    from torchvision.models import mobilenet_v2

    return calibrated(_wrap_convolutions(mobilenet_v2().features[:layers]), torch.randn(1, size, size, 3))


class Pyramid(nn.Module):
    """Convolutions with concat, pad, slice, mean and resize between them, written for NHWC or for NCHW."""

    def __init__(self, is_nhwc: bool, width: int = 32) -> None:
        super().__init__()
        self.is_nhwc = is_nhwc
        wrapped = OnNhwc if is_nhwc else nn.Sequential
        self.stem = wrapped(nn.Conv2d(3, width, 3, stride=2))
        self.left, self.right = (wrapped(nn.Conv2d(width, width, size, padding=size // 2)) for size in (1, 3))
        self.down = wrapped(nn.Conv2d(2 * width, 2 * width, 3, stride=2, groups=2 * width))
        self.gate = wrapped(nn.Conv2d(2 * width, 2 * width, 1))
        self.up = wrapped(nn.Upsample(scale_factor=2, mode="bilinear"))
        self.head = wrapped(nn.Conv2d(3 * width, 8, 1))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        channel, image, pads = (3, (1, 2), (0, 0, 0, 1, 0, 1)) if self.is_nhwc else (1, (2, 3), (0, 1, 0, 1))
        stem = self.stem(F.pad(x, pads)).relu()
        wide = torch.cat([self.left(stem), self.right(stem)], channel).relu()
        low = self.down(F.pad(wide, pads)).relu()
        low = low * self.gate(low.mean(image, keepdim=True)).sigmoid()
        return self.head(torch.cat([self.up(low), wide.narrow(channel, 0, stem.shape[channel])], channel))


def pyramid(is_nhwc: bool) -> Example:
    return Pyramid(is_nhwc).eval(), torch.randn((1, 160, 160, 3) if is_nhwc else (1, 3, 160, 160))


def small_convnext() -> Example:
    from torchvision.models.convnext import CNBlockConfig, ConvNeXt

    stages = [CNBlockConfig(96, 192, 2), CNBlockConfig(192, None, 2)]
    return ConvNeXt(stages, layer_scale=0.5).eval(), torch.randn(1, 3, 64, 64)


def mobilevit() -> Example:
    from timm import create_model

    return calibrated(create_model("mobilevit_xxs"), torch.randn(1, 3, 256, 256))


MODELS: dict[str, Callable[[], Example]] = {
    "wrapped": wrapped_mobilenet,
    "pyramid-nhwc": lambda: pyramid(is_nhwc=True),
    "pyramid-nchw": lambda: pyramid(is_nhwc=False),
    "mobilevit": mobilevit,
    "convnext-small": small_convnext,
    "keras-mobilenet": lambda: example("keras/MobileNetV2"),
    "keras-resnet": lambda: example("keras/ResNet50"),
    "mobilenet": lambda: example("torchvision/mobilenet_v2"),
    "resnet": lambda: example("torchvision/resnet50"),
}


def exported(name: str) -> torch.export.ExportedProgram:
    torch.manual_seed(0)
    model, x = MODELS[name]()
    named = nn.Sequential(OrderedDict(body=model))  # XNNPACK cannot fuse a norm whose name begins with a digit
    return torch.export.export(named, (x,))
