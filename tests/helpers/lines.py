"""A model in which one line copies three times."""

import torch
from torch import nn

import layoutlab as ll


class Turning(nn.Module):
    def forward(self, x):
        return x.permute(0, 2, 3, 1).contiguous()

    @classmethod
    def stack(cls):
        return nn.Sequential(cls(), cls(), cls())


def turning_plan(**options):
    return ll.assign(ll.load(Turning.stack(), (torch.rand(2, 4, 4, 4, requires_grad=True),), **options))
