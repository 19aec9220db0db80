"""Reading a recording as a program. This needs no PyTorch, so it serves a saved run too."""

from layoutlab.readers.torch.recorded.program import Recorded, Roles, read_recording

__all__ = ["Recorded", "Roles", "read_recording"]
