"""Fourier transforms, whose complex numbers are a last axis of 2, and the constants that go with them."""

from dataclasses import dataclass

from layoutlab.graph.call import Call, InvalidNodeError, Operand, Parameter
from layoutlab.graph.signature import Output, Signature, labels


@dataclass(frozen=True)
class Fourier:
    """The rule of a Fourier transform.

    Along one axis, which operand 1 may give another length. One side of a spectrum stands for a real signal.
    """

    axis: Parameter
    one_sided: bool
    inverse: bool

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0, least=2))
        chosen = call.axes(self.axis if call.given(self.axis) else (-2,), len(axes))
        if len(chosen) != 1 or chosen[0] == len(axes) - 1:
            raise InvalidNodeError("it needs one axis, and not the last, which holds the parts of a complex number")
        size, is_real_result = call.shape(0)[chosen[0]], self.one_sided and self.inverse
        length = call.size(Operand(1)) if call.has(1) else 2 * (size - 1) if is_real_result else size
        if length is not None:
            length = call.at_least(length, 0, "the length of its signal")
        if length is not None and self.one_sided and not self.inverse:
            length = length // 2 + 1
        output = Output(axes, call.dtype(), {axes[chosen[0]]: length, axes[-1]: 1 if is_real_result else 2})
        return Signature("fourier", [axes], [output])


@dataclass(frozen=True)
class WindowFunction:
    """A window as long as operand 0 says."""

    dtype: str

    def __call__(self, call: Call) -> Signature:
        length = call.size(Operand(0))
        length = None if length is None else call.at_least(length, 0, "its length")
        return Signature("fill", [], [Output(("a0",), self.dtype, {"a0": length})])


@dataclass(frozen=True)
class MelWeights:
    """The matrix from a one-sided spectrum to mel bins. Operands: the number of those, and the signal's length."""

    dtype: str

    def __call__(self, call: Call) -> Signature:
        length = call.size(Operand(1))
        sizes = {"bin": None if length is None else length // 2 + 1, "mel": call.size(Operand(0))}
        return Signature("library", [], [Output(("bin", "mel"), self.dtype, sizes)])
