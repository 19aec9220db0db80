"""The steps and the outcome of a run of propagation."""

from typing import Literal, NamedTuple

from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import Arc, Endpoint
from layoutlab.tensor.orders import DimOrder


class Decision(NamedTuple):
    """One step of a run of propagation.

    `seed`: the variable decides by itself. `spread`: it takes an order from `origin`. `stop`: it refuses that order.
    """

    action: Literal["seed", "spread", "stop"]
    variable: int
    origin: Endpoint | None = None
    port: int | None = None


class Propagated(NamedTuple):
    """The option that each variable took, and the steps that led there."""

    decided: dict[int, Option]
    steps: list[Decision]


def order_along(arc: Arc, own: Option) -> DimOrder:
    """The order that a variable with the option `own` proposes along an arc."""
    order, axes = own[arc.end.port], arc.axes
    return order if axes is None else tuple(axes[axis] for axis in order if axis in axes)
