"""The conditions that the ops' records name, for when a portable kernel misreads or its operand is made contiguous."""

from collections.abc import Callable

from layoutlab.solve.replay.step import Step


def _changes_images(step: Step) -> bool:
    """Whether a cat or a pad works within images. Joining or padding whole ones is the same in either format."""
    return step.first.shape[1:] != step.shape[1:] or any(step.get("pad", ())[: 2 * len(step.shape) - 2])


def _flips_images(step: Step) -> bool:
    return any(axis % len(step.shape) and step.shape[axis] > 1 for axis in step.get("dims"))


def _overwrites_within_images(step: Step) -> bool:
    whole, part = step.operands[:2]
    return whole.shape[1:] != part.shape[1:] or whole.is_contiguous() != part.is_contiguous()


CONDITIONS: dict[str, Callable[[Step], bool]] = {
    "always": lambda step: True,
    "has_axes": lambda step: step.get("dim") is not None,
    "changes_images": _changes_images,
    "flips_images": _flips_images,
    "overwrites_within_images": _overwrites_within_images,
    "scales_within_images": lambda step: bool(step.get("axis") % len(step.shape)),
}


def holds(condition: str | None, step: Step) -> bool:
    """Whether a record names a condition, and the step meets it."""
    return condition is not None and CONDITIONS[condition](step)
