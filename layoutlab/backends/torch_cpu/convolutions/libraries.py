"""Which of its libraries PyTorch runs a convolution in, and what to say where the machine decides that."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from math import prod
from typing import NamedTuple

from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step

_LARGE_IMAGE, _LARGE_BATCH = 20_480, 16  # the elements and images from which PyTorch prefers a library
_LARGEST_NNPACK_WINDOW = 16


class Library(Enum):
    """The code that runs a convolution."""

    ONEDNN = auto()
    NNPACK = auto()
    NATIVE = auto()


class Choice(NamedTuple):
    """The library that is predicted. If another may run instead, `otherwise` names it and `when` says where."""

    library: Library
    otherwise: Library | None = None
    when: str = ""


def is_transposed(step: Step) -> bool:
    return bool(step.get("transposed")) or "transpose" in step.call.kernel


def is_dilated(step: Step) -> bool:
    return bool(max(step.get("dilation", ()), default=1) > 1)


def is_strided(step: Step) -> bool:
    return bool(max(step.get("stride", ()), default=1) > 1)


def choose(step: Step, image: StridedTensor, weight: StridedTensor) -> Choice:
    """PyTorch's choice for a batch of images or volumes."""
    strides, extras = step.get("stride", (1,)), step.get("output_padding", ())
    pads_a_whole_stride = any(extra >= stride for extra, stride in zip(extras, strides * 3, strict=False))
    if step.call.has_onednn and not (is_transposed(step) and pads_a_whole_stride):
        if image.dtype in ("bfloat16", "float16"):
            return Choice(
                Library.NATIVE, Library.ONEDNN, f"on a CPU with instructions for {image.dtype}, oneDNN runs it"
            )
        window, batch = weight.shape[-2:], image.shape[0]
        is_large = batch > 1 or prod(image.shape[:4]) > _LARGE_IMAGE or min(window) > 3 or step.get("groups", 1) > 1
        if image.dtype == "float32" and is_large:
            if max(window) > 1 or is_strided(step) or is_dilated(step) or batch >= _LARGE_BATCH:
                return Choice(Library.ONEDNN)
            return Choice(Library.NATIVE, Library.ONEDNN, "on more than one thread, oneDNN runs it")
    if _suits_nnpack(step, image, weight):
        return Choice(Library.NNPACK, Library.NATIVE, "where NNPACK is missing, PyTorch's own kernel runs it")
    return Choice(Library.NATIVE)


def _suits_nnpack(step: Step, image: StridedTensor, weight: StridedTensor) -> bool:
    window, padding = weight.shape[2:], step.get("padding", ())
    pads = () if isinstance(padding, str) else padding[::-1] * (2 if len(padding) == 1 < window[0] else 1)
    is_plain = image.dtype == "float32" and len(window) == 2 and not (is_dilated(step) or is_transposed(step))
    fits = max(window) <= _LARGEST_NNPACK_WINDOW and all(a < b for a, b in zip(pads, window[::-1], strict=False))
    return is_plain and fits and image.shape[0] >= _LARGE_BATCH


def predict(
    step: Step, choice: Choice, run: Callable[[Step, Library], Sequence[StridedTensor]]
) -> Sequence[StridedTensor]:
    """Model the predicted library. The step is unsure only if the other one would give other copies or strides."""
    other = replace(step, moved=list(step.moved))
    results = run(step, choice.library)
    if choice.otherwise is not None:
        alternatives = run(other, choice.otherwise)
        if _outcome(step, results) != _outcome(other, alternatives):
            step.doubt = f"{choice.when}, with other copies or strides"
        elif step.doubt is None and other.doubt is not None:
            step.doubt = f"{choice.when}, and then {other.doubt}"
    return results


def _outcome(step: Step, results: Sequence[StridedTensor]) -> object:
    return [result.strides for result in results], sorted(prod(moved.source.shape) for moved in step.moved)
