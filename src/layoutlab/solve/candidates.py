"""The options that the solver considers for each site.

An optimal plan falls into regions without a copy. A transparent site maps orders one to one, so a region's orders
all follow from those of any one member. It is therefore enough to give every other site all of its options, give each
transparent site the file's, and close that set under spreading: some optimal plan lies inside. Where that would be too
many, each site starts from its default alone, and the proof covers only the candidates that spread from there.
"""

from itertools import product
from typing import TypeAlias

from layoutlab.solve.components import Fixed, Link, Piece, Puzzle
from layoutlab.solve.network import End
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.tiles import tiling_of

Candidate: TypeAlias = tuple[DimOrder | None, ...]

MOST_FOR_FULL_PROOF = 12_000
_MOST_PER_SITE = 24


def candidate_options(puzzle: Puzzle) -> tuple[list[list[Candidate]], bool]:
    """Each piece's candidates, its default first, and whether an optimum over all orders is among them."""
    is_padded = any(link.price for link in puzzle.links)  # then an order can gain where nothing demands it
    everything = [
        (piece.choices.default,) if piece.choices.is_transparent and not is_padded else piece.choices.options
        for piece in puzzle.pieces
    ]
    listed = [list[Candidate](options) for options in everything if options is not None]
    if len(listed) == len(everything) and (closed := _closure(puzzle, listed, complete=True)) is not None:
        return closed, not any(map(_leaves_blocks_open, puzzle.pieces, closed))
    defaults: list[list[Candidate]] = [[piece.choices.default] for piece in puzzle.pieces]
    for link in puzzle.links:
        if link.price is not None and isinstance(link.writer, End):
            choices, price, port = puzzle.pieces[link.writer.site].choices, link.price, link.writer.port
            defaults[link.writer.site].append(
                min(choices.options or [choices.default], key=lambda o: price.copy(o[port]))
            )
    return _closure(puzzle, defaults, complete=False) or defaults, False


def _leaves_blocks_open(piece: Piece, options: list[Candidate]) -> bool:
    """A blocked order is only ever taken from a neighbour, which misses some options unless one port decides all."""
    ports = [port for port, costly in zip(piece.choices.ports, piece.choices.costly, strict=True) if costly]
    is_blocked = any(tiling_of(order) for option in options for order in option)
    return is_blocked and any(len(port) < piece.choices.label_count for port in ports)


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
            if puzzle.pieces[site].can_move:
                add(site, (None, puzzle.pieces[site].preferred[-1] or seed[-1]))
    for index, order in queue:
        if complete and count > MOST_FOR_FULL_PROOF:
            return None
        for end in _ends(puzzle.links[index]):
            if isinstance(end, End):
                piece = puzzle.pieces[end.site]
                is_open = piece.choices.is_transparent if complete else len(found[end.site]) < _MOST_PER_SITE
                if (is_open or tiling_of(order)) and (option := piece.choices.fit((end.port, order))) is not None:
                    add(end.site, option)
                if piece.can_move and end == puzzle.links[index].writer:
                    add(end.site, (None, order))
    for (site, port), index in links_at.items():
        piece = puzzle.pieces[site]
        if piece.price and piece.can_move and port == 0:  # tiles can make a pair free that no choice of labels gives
            pairs = product(offered[index], dict.fromkeys(option[-1] for option in found[site]))
            found[site].update(dict.fromkeys(pair for pair in pairs if piece.cost(pair) == 0))
    return [list(options) for options in found]


def _ends(link: Link) -> tuple[End | Fixed, ...]:
    return link.writer, *link.readers
