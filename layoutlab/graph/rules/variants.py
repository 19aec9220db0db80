"""Rules that adapt another to the way PyTorch calls it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor

from layoutlab.graph.call import Call, Rule
from layoutlab.graph.rules.resampling import Resize
from layoutlab.graph.signature import Signature
from layoutlab.tensor.sizes import Size

_FINEST_EXACT_SCALE = 1 << 16  # a size times such a fraction is not rounded in float64


@dataclass(frozen=True)
class IntoLast:
    """Another rule, for a call whose last operand only receives the result."""

    rule: Rule

    def __call__(self, call: Call) -> Signature:
        signature = self.rule(replace(call, names=call.names[:-1], types=call.types[:-1]))
        return replace(signature, operands=signature.operands[: len(call.names) - 1])


@dataclass(frozen=True)
class ScaleInFloat64:
    """Resize the spatial axes by these factors, rounding down. `Resize` multiplies in float32, which can differ."""

    factors: tuple[float, ...]
    mode: str

    def __call__(self, call: Call) -> Signature:
        shape = call.shape(0, len(self.factors) + 2)
        sizes = [_scaled(size, factor) for size, factor in zip(shape[2:], self.factors, strict=True)]
        return Resize(None, sizes, tuple(range(2, len(shape))), self.mode)(call)


def _scaled(size: Size, factor: float) -> Size | None:
    if isinstance(size, int):
        return floor(size * factor)
    ratio = Fraction(factor)
    return size * ratio.numerator // ratio.denominator if ratio.denominator <= _FINEST_EXACT_SCALE else None
