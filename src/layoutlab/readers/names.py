"""Giving each node and tensor a name of its own, and stopping a file that would grow without end."""

from layoutlab.errors import ModelError

DEEPEST_NESTING = 64
MOST_NODES = 1_000_000


def unique(wanted: str, taken: set[str]) -> str:
    name = wanted if wanted not in taken else f"{wanted}#{len(taken)}"
    while name in taken:
        name += "#"
    taken.add(name)
    return name


def check_growth(depth: int, node_count: int) -> None:
    if depth > DEEPEST_NESTING:
        raise ModelError(f"subgraphs and functions nest more than {DEEPEST_NESTING} deep.")
    if node_count >= MOST_NODES:
        raise ModelError(f"with its functions written out it has more than {MOST_NODES:,} nodes.")
