"""Every built-in target, and the one way in to solving."""

from layoutlab.backends.registry import (
    BACKENDS,
    VOCABULARY,
    backend_of,
    find_target,
    is_built_in,
    offered_targets,
    solve,
)

__all__ = ["BACKENDS", "VOCABULARY", "backend_of", "find_target", "is_built_in", "offered_targets", "solve"]
