"""What a run of propagation leaves behind."""

from typing import Literal, NamedTuple

from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import End, Offer
from layoutlab.tensor.orders import DimOrder


class Decision(NamedTuple):
    """One step of the record.

    `seed`: the site decides by itself. `spread`: it takes an order from `origin`. `stop`: it refuses that order.
    """

    action: Literal["seed", "spread", "stop"]
    site: int
    origin: End | None = None
    port: int | None = None


class Propagated(NamedTuple):
    """The option that each site took, and the steps that led there."""

    decided: dict[int, Option]
    steps: list[Decision]


def offered_order(offer: Offer, own: Option) -> DimOrder:
    """What a site that took this option proposes to the other end."""
    order, axes = own[offer.end.port], offer.axes
    return order if axes is None else tuple(axes[axis] for axis in order if axis in axes)
