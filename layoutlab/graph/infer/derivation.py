"""From a rule's signature to its results' shapes: the one place where labelled axes get their sizes."""

from collections.abc import Sequence

from layoutlab.graph.call import Call, InvalidNodeError
from layoutlab.graph.signature import Output, Signature
from layoutlab.tensor.sizes import Size, maximum

_MOST_ALTERNATIVES = 8


def is_unwieldy(size: Size) -> bool:
    """Whether it is the largest or least of so many sizes that each further proof about it would be slow."""
    return not isinstance(size, int) and any(len(atom.arguments) > _MOST_ALTERNATIVES for atom in size.atoms)


def result_shapes(signature: Signature, call: Call) -> list[Sequence[Size | None] | None]:
    """Each result's sizes, None where unknown. Operands that disagree are reported to the call."""
    sizes = _label_sizes(signature, call)
    return [_shape(output, sizes) for output in signature.results]


def _label_sizes(signature: Signature, call: Call) -> dict[str, Size]:
    sizes: dict[str, Size] = {}
    first: dict[str, tuple[int, int]] = {}
    put_off: dict[str, list[Size]] = {}  # broadcast sizes that join the result all at once
    for index, labels in enumerate(signature.operands[: len(call.names)]):
        if labels is None or not call.has(index):
            continue
        for axis, (label, size) in enumerate(zip(labels, call.shape(index, len(labels)), strict=True)):
            if label not in sizes:
                sizes[label], first[label] = size, (index, axis)
            elif size != sizes[label] and label not in signature.unrelated:
                other, other_axis = first[label]
                what = f"axis {other_axis} of {call.names[other]!r} and axis {axis} of {call.names[index]!r}"
                combine = call.broadcast if label in signature.broadcast else call.same
                combined = combine(sizes[label], size, what)
                if label in signature.broadcast and is_unwieldy(combined):
                    put_off.setdefault(label, []).append(size)
                else:
                    sizes[label] = combined
    for label, others in put_off.items():
        if not isinstance(sizes[label], int):
            sizes[label] = maximum(sizes[label], *others)
    return sizes


def _shape(output: Output, sizes: dict[str, Size]) -> Sequence[Size | None] | None:
    if output.exactly is not None:
        return output.exactly.shape
    if output.labels is None:
        return None
    if not all(label in output.sizes or label in sizes for label in output.labels):
        raise InvalidNodeError("an operand is missing")
    return [output.sizes[label] if label in output.sizes else sizes[label] for label in output.labels]
