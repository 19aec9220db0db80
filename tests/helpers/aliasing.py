"""Random PyTorch programs in which views, copies and writes in place meet, over inputs, buffers and parameters."""

import copy
import random

import torch
import torch.nn.functional as F  # noqa: N812

_SIDE = 4  # of every axis but the first, so that most tensors fit each other
_CALLS = 3


class Aliasing(torch.nn.Module):
    """Each step reads any earlier values, and most make a new one. A step that PyTorch refuses is drawn again."""

    def __init__(self, seed, length=12):
        super().__init__()
        torch.manual_seed(seed)
        rng, shape = random.Random(seed), (2, _SIDE, _SIDE, _SIDE)
        self.register_buffer("state", torch.rand(shape))
        self.scale = torch.nn.Parameter(torch.rand(shape), requires_grad=False)
        self.kernel = torch.nn.Parameter(torch.rand(_SIDE, _SIDE, 3, 3) / 20)
        self.calls = [(torch.rand(shape), torch.rand(shape)) for _ in range(_CALLS)]
        self.steps, self.returned = [], []
        while len(self.steps) < length:
            count = 4 + len(self.steps)
            first, second = (rng.choice([count - 1, rng.randrange(count)]) for _ in range(2))
            self.steps.append((_drawn(rng), first, second))
            if not self._runs():
                self.steps.pop()
        self.returned = [3 + length, *rng.sample(range(4, 3 + length), 2)]

    def _runs(self):
        try:
            with torch.no_grad():
                self.twin()(*(each.clone() for each in self.calls[0]))
        except (RuntimeError, IndexError):
            return False
        return True

    def twin(self):
        return copy.deepcopy(self)

    def forward(self, x, y):
        values = [self.scale, self.state, x, y]
        for step, first, second in self.steps:
            values.append(step(values[first], values[second], self.kernel))
        return tuple(values[index] for index in self.returned)


def _drawn(rng):
    order, axis = [0, *rng.sample(range(1, 4), 3)], rng.randrange(1, 4)
    views = [
        lambda a, b, kernel: a.permute(order),
        lambda a, b, kernel: a.transpose(axis, -1),
        lambda a, b, kernel: a.narrow(axis, 1, 2),
        lambda a, b, kernel: a[:1].expand(a.shape),
        lambda a, b, kernel: a.flatten(1).unflatten(1, a.shape[1:]),
        lambda a, b, kernel: a.reshape(-1).view(a.shape),
        lambda a, b, kernel: a.view(2, -1).view(a.shape),
        lambda a, b, kernel: a.chunk(2, axis)[1],
    ]
    copies = [
        lambda a, b, kernel: a.contiguous(),
        lambda a, b, kernel: a.permute(order).contiguous(),
        lambda a, b, kernel: a.contiguous(memory_format=torch.channels_last),
        lambda a, b, kernel: a.to(memory_format=torch.channels_last),
        lambda a, b, kernel: a.clone(),
    ]
    computations = [
        lambda a, b, kernel: a + b,
        lambda a, b, kernel: a.tanh(),
        lambda a, b, kernel: a.softmax(axis),
        lambda a, b, kernel: F.conv2d(a, kernel, padding=1),
        lambda a, b, kernel: F.layer_norm(a, a.shape[-1:]),
    ]
    writes = [
        lambda a, b, kernel: _writable(a).add_(1),
        lambda a, b, kernel: _writable(a).mul_(-0.5),
        lambda a, b, kernel: _writable(a).add_(b.clone()),
        lambda a, b, kernel: _writable(a).copy_(b.sin()),
        lambda a, b, kernel: _assigned(_writable(a), b),
    ]
    return rng.choice(rng.choice([views, copies, copies, computations, writes]))


def _writable(tensor):
    """What a write to a broadcast does is undefined."""
    if 0 in tensor.stride():
        raise RuntimeError
    return tensor


def _assigned(tensor, other):
    tensor[:, 1:] = other[:, :-1].clone()
    return tensor


def seen_by_a_caller(module, calls, lay_out=lambda place, tensor: tensor.clone()):
    """After each call: its results, its inputs, and the weights."""
    seen = []
    for call in calls:
        inputs = [lay_out(place, tensor) for place, tensor in enumerate(call)]
        with torch.no_grad():
            results = module(*inputs)
        seen.append(copy.deepcopy([*results, *inputs, module.state, module.scale.detach()]))
    return seen
