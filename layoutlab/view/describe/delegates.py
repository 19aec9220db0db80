"""A model's copies across ExecuTorch's delegates."""

from layoutlab.backends.delegates.observed import LoweredProgram
from layoutlab.support.wording import counted, format_bytes


def lowered_phrase(lowered: LoweredProgram) -> str:
    others = len(lowered.copies) - lowered.permutes
    rest = f" and {counted(others, 'other copy', 'other copies')}" if others else ""
    return f"{counted(lowered.permutes, 'permute')}{rest} of {format_bytes(lowered.copy_bytes)}"
