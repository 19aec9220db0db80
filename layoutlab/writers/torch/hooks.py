"""The hooks by which an applied plan converts tensors. A pickled module refers to these classes by name."""

from dataclasses import dataclass
from typing import Any

import torch

from layoutlab.tensor.orders import DimOrder, channels_last


class Conversion:
    """A hook of ours, which the next plan that is applied replaces."""


@dataclass(frozen=True)
class ConvertInput(Conversion):
    """Converts one argument, which may be given at `position` or by `name`. `path` leads into its lists and dicts."""

    order: DimOrder
    position: int | None
    name: str | None
    path: tuple[int | str, ...] = ()

    def __call__(self, module: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, Any]:
        if self.name is not None and self.name in kwargs:
            return args, _converted_at(kwargs, (self.name, *self.path), self.order)
        if self.position is not None:
            return _converted_at(args, (self.position, *self.path), self.order), kwargs
        return args, kwargs


@dataclass(frozen=True)
class ConvertResult(Conversion):
    """Converts a module's result."""

    order: DimOrder

    def __call__(self, module: Any, args: Any, result: Any) -> Any:
        return _converted(result, self.order)


@dataclass(frozen=True)
class ConvolveAsImage(Conversion):
    """Takes the place of a Conv1d's `_conv_forward`, and runs a Conv2d of height 1, which may be channels-last."""

    stride: int
    padding: int | str
    dilation: int
    groups: int
    padding_mode: str
    margins: tuple[int, ...]

    @classmethod
    def of(cls, conv: Any) -> "ConvolveAsImage":
        padding = conv.padding if isinstance(conv.padding, str) else conv.padding[0]
        margins = tuple(conv._reversed_padding_repeated_twice)
        return cls(conv.stride[0], padding, conv.dilation[0], conv.groups, conv.padding_mode, margins)

    def __call__(self, signal: Any, weight: Any, bias: Any) -> Any:
        padding = self.padding if isinstance(self.padding, str) else (0, self.padding)
        if self.padding_mode != "zeros":
            signal, padding = torch.nn.functional.pad(signal, self.margins, self.padding_mode), (0, 0)
        image, kernel = signal.unsqueeze(-2), weight.unsqueeze(-2)
        return torch.conv2d(image, kernel, bias, (1, self.stride), padding, (1, self.dilation), self.groups).squeeze(-2)


def _converted_at(value: Any, path: tuple[Any, ...], order: DimOrder) -> Any:
    """Convert what `path` leads to. A call that lacks it, as one with other arguments may, is left as it is."""
    if not path:
        return _converted(value, order)
    if isinstance(value, dict) and path[0] in value:
        return type(value)({**value, path[0]: _converted_at(value[path[0]], path[1:], order)})
    if type(value) in (tuple, list) and isinstance(path[0], int) and path[0] < len(value):
        return type(value)([*value[: path[0]], _converted_at(value[path[0]], path[1:], order), *value[path[0] + 1 :]])
    return value


def _converted(value: Any, order: DimOrder) -> Any:
    """Lay a tensor out in this order, unless it lies so, or has another rank."""
    if not isinstance(value, torch.Tensor) or value.dim() != len(order):
        return value
    if len(order) in (4, 5) and order == channels_last(len(order)):
        wanted = torch.channels_last if len(order) == 4 else torch.channels_last_3d
        return value.to(memory_format=wanted).contiguous(memory_format=wanted)  # the first sets axes of size 1 too
    return value.permute(order).contiguous().permute([order.index(axis) for axis in range(len(order))])
