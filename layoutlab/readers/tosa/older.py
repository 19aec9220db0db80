"""TOSA 0.80, as LLVM 19 and before write it. Sizes that later became operands are attributes there."""

from dataclasses import dataclass, replace

from layoutlab.graph.call import Call, Operand, Rule
from layoutlab.graph.rules import general, views
from layoutlab.graph.signature import Signature
from layoutlab.readers.tosa.syntax import Operation
from layoutlab.tensor.content import make_content
from layoutlab.tensor.types import TensorType

# In the order of the operands that took their place.
SIZE_ATTRIBUTES = {
    "tosa.reshape": ("new_shape",),
    "tosa.slice": ("start", "size"),
    "tosa.tile": ("multiples",),
    "tosa.resize": ("scale", "offset", "border"),
}
# Version 1.0 has another number of operands for each of these.
_OPERAND_COUNTS = {
    **dict.fromkeys((*SIZE_ATTRIBUTES, "tosa.avg_pool2d", "tosa.negate", "tosa.rescale"), 1),
    **dict.fromkeys(("tosa.matmul", "tosa.mul", "tosa.pad", "tosa.transpose"), 2),
    **dict.fromkeys(("tosa.conv2d", "tosa.conv3d", "tosa.depthwise_conv2d", "tosa.transpose_conv2d"), 3),
}
_DROPPED = ("tosa.fully_connected", "tosa.div", "tosa.int_div")

fully_connected = general.Labelled(
    "matmul",
    (("m", "k"), ("n", "k")),
    (("m", "n"),),
    {"rows": ("m", "n"), "contracted": ("k",), "last": ("n",)},
)


def mark_version(module: Operation) -> None:
    """Mark every op as TOSA 0.80 if the file is.

    A file does not state its version, so one op that only 0.80 has tells it for all.
    """
    operations = [module]
    for op in operations:
        operations += [inner for block in op.regions for inner in block.operations]
    if any(map(_is_older, operations)):
        for op in operations:
            op.is_older = True


def _is_older(op: Operation) -> bool:
    is_older_constant = op.name == "tosa.const" and "value" in op.attributes
    return is_older_constant or op.name in _DROPPED or _OPERAND_COUNTS.get(op.name) == len(op.operands)


@dataclass(frozen=True)
class WithSizes:
    """A rule of version 1.0, for an op that has one operand and states the values of the others."""

    rule: Rule
    sizes: tuple[tuple[int, ...], ...]

    def __call__(self, call: Call) -> Signature:
        stated = [TensorType((len(each),), "int64", make_content(list(each), (len(each),))) for each in self.sizes]
        whole = replace(call, names=[*call.names, *["its sizes"] * len(stated)], types=[*call.types, *stated])
        signature = self.rule(whole)
        call.types[0] = whole.types[0]  # the rule may have learnt its rank
        return signature


def transpose_by_operand(call: Call) -> Signature:
    return views.Transpose(call.axes(Operand(1), len(call.sizes(Operand(1)))))(call)
