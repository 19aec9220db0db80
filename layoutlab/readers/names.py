"""Giving each node and tensor a name of its own."""


def unique(wanted: str, taken: set[str]) -> str:
    name = wanted if wanted not in taken else f"{wanted}#{len(taken)}"
    while name in taken:
        name += "#"
    taken.add(name)
    return name
