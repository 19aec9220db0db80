"""The options that the solver considers for each site.

An optimal plan falls into regions without a copy. A transparent site maps orders one to one, so a region's orders
all follow from those of any one member. It is therefore enough to give every other site all of its options, give each
transparent site the file's, and close that set under spreading: some optimal plan lies inside. Where that would be too
many, each site starts from its default alone, and the proof covers only the candidates that spread from there.
"""

from typing import TypeAlias

from layoutlab.solve.components import Fixed, Link, Puzzle
from layoutlab.solve.network import End
from layoutlab.tensor.orders import DimOrder

Candidate: TypeAlias = tuple[DimOrder | None, ...]

MOST_FOR_FULL_PROOF = 12_000
_MOST_PER_SITE = 24


def candidate_options(puzzle: Puzzle) -> tuple[list[list[Candidate]], bool]:
    """Each piece's candidates, its default first, and whether an optimum over all orders is among them."""
    everything = [(p.choices.default,) if p.choices.is_transparent else p.choices.options for p in puzzle.pieces]
    listed = [list[Candidate](options) for options in everything if options is not None]
    if len(listed) == len(everything) and (closed := _closure(puzzle, listed, complete=True)) is not None:
        return closed, True
    defaults: list[list[Candidate]] = [[piece.choices.default] for piece in puzzle.pieces]
    return _closure(puzzle, defaults, complete=False) or defaults, False


def _closure(puzzle: Puzzle, seeds: list[list[Candidate]], complete: bool) -> list[list[Candidate]] | None:
    links_at: dict[End, int] = {}
    offered: list[dict[DimOrder, None]] = [{} for _ in puzzle.links]
    queue: list[tuple[int, DimOrder]] = []
    found: list[dict[Candidate, None]] = [{} for _ in seeds]
    count = 0

    def offer(link: int, order: DimOrder) -> None:
        if order not in offered[link]:
            offered[link][order] = None
            queue.append((link, order))

    def add(site: int, option: Candidate) -> None:
        nonlocal count
        if option not in found[site]:
            found[site][option] = None
            count += 1
            for port, order in enumerate(option):
                if order is not None and (site, port) in links_at:
                    offer(links_at[End(site, port)], order)

    for index, link in enumerate(puzzle.links):
        for end in _ends(link):
            if isinstance(end, Fixed):
                offer(index, end.order)
            else:
                links_at[end] = index
    for site, options in enumerate(seeds):
        for seed in options:
            add(site, seed)
    for index, order in queue:
        if complete and count > MOST_FOR_FULL_PROOF:
            return None
        for end in _ends(puzzle.links[index]):
            if isinstance(end, End):
                piece = puzzle.pieces[end.site]
                is_open = piece.choices.is_transparent if complete else len(found[end.site]) < _MOST_PER_SITE
                if is_open and (option := piece.choices.fit((end.port, order))) is not None:
                    add(end.site, option)
                if piece.can_move and end == puzzle.links[index].writer:
                    add(end.site, (None, order))
    return [list(options) for options in found]


def _ends(link: Link) -> tuple[End | Fixed, ...]:
    return link.writer, *link.readers
