"""Ops of a training step: losses, and the gradient of any op that has a rule."""

from dataclasses import dataclass, replace

from layoutlab.graph.call import Call, Rule
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.signature import Labels, Output, Signature, labels


@dataclass(frozen=True)
class Backward:
    """The rule of a gradient op.

    A gradient has the axes of the tensor that it belongs to, so the forward rule's labels serve its backward op too.

    All three tuples hold this node's operand numbers. `inputs` are the forward op's operands. `outputs` have the axes
    of its result: the incoming gradient, and what it saved. `results` says whose gradient each result is; None stands
    for a vector of parameters, whose length the file gives.
    """

    forward: Rule
    inputs: tuple[int, ...]
    outputs: tuple[int, ...]
    results: tuple[int | None, ...]

    def __call__(self, call: Call) -> Signature:
        types = [call.type(index) for index in self.inputs]
        forward = self.forward(replace(call, names=[call.names[index] for index in self.inputs], types=types))
        known = dict(zip(self.inputs, forward.operands, strict=False))
        known |= dict.fromkeys(self.outputs, forward.results[0].labels)
        operands = [known.get(index) for index in range(len(call.names))]
        results = [Output(None) if index is None else _gradient(call, index, operands[index]) for index in self.results]
        every = {label for axes in operands for label in axes or ()}
        return Signature(forward.family, operands, results, forward.roles, unrelated=every)


def _gradient(call: Call, index: int, axes: Labels | None) -> Output:
    return Output(axes, call.dtype(), dict(zip(axes or (), call.shape(index), strict=False)))


def summed_loss(call: Call) -> Signature:
    """One number from a comparison of the operands, element by element."""
    compared = Elementwise()(call)
    roles = {"along": compared.results[0].labels or ()}
    return replace(compared, family="reduction", results=[Output((), call.dtype())], roles=roles)


@dataclass(frozen=True)
class ClassLoss:
    """Scores with the classes on axis 1, against a class or a distribution for each place. Then a total weight."""

    family: str
    is_summed: bool

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0, least=1))
        classes = axes[1:2] or axes
        places = tuple(label for label in axes if label not in classes)
        target = {len(places): places, len(axes): axes}.get(call.rank(1))
        results = [Output(() if self.is_summed else places, call.dtype()), Output((), call.dtype())]
        return Signature(self.family, [axes, target], results, {"along": classes}, broadcast=axes)
