"""`optimal` under pins: only the puzzles that they touch are solved again, a large one from where its search ended."""

from collections.abc import Iterable, Iterator, Sequence

from layoutlab.solve.dense.amend.network import PinnedNetwork
from layoutlab.solve.dense.strategies.components import Amendment, Candidate, Excerpt, cell_of, has_a_choice, link_of
from layoutlab.solve.dense.strategies.current import solve_current
from layoutlab.solve.dense.strategies.optimal import (
    Optimum,
    SolvedPart,
    Tally,
    picked,
    solve_encoded,
    solve_optimal,
    solved_afresh,
)
from layoutlab.support.patched import PatchedList


def amended_optimum(network: PinnedNetwork, base: Optimum, deadline: float) -> Optimum:
    solution = PatchedList(base.solution, len(network.sites))

    def take(sites: Iterable[int], options: Iterable[Candidate]) -> None:
        for site, option in zip(sites, options, strict=True):
            solution[site] = option

    if network.priced_kernels or network.has_blocks != network.base.has_blocks:
        whole = solve_optimal(network, deadline)  # a pin can change the prices of sites that it does not touch
        take(range(len(solution)), whole.solution)
        return Optimum(solution, whole.bound)
    take(network.touched, map(solve_current(network).__getitem__, network.touched))
    touched, parts = [base.parts[place] for place in sorted({base.part_of[t] for t in _touched_tensors(network)})], []
    for part, picks in picked(network, _solved_again(network, touched, deadline)):
        take(part.cut.places, picks)
        parts.append(part)
    tally = (whole - old + new for whole, old, new in zip(base.tally, Tally.of(touched), Tally.of(parts), strict=True))
    return Optimum(solution, Tally(*tally).bound(network))


def _touched_tensors(network: PinnedNetwork) -> set[str]:
    """A tensor, at least, of each puzzle that the pins bear on."""
    sites = (network.sites[number] for number in network.touched if has_a_choice(network, number))
    return {*network.rewired, *(tensor for site in sites for tensor, _ in site.ports)} & network.graph.copyable


def _solved_again(network: PinnedNetwork, touched: Sequence[SolvedPart], deadline: float) -> Iterator[SolvedPart]:
    can_amend, afresh = not _opens_a_site(network), list[str]()
    for cut, solved in touched:
        if can_amend and solved.encoding is not None:
            amendment = _amendment(cut, network)
            if (candidates := solved.encoding.candidates.amended(amendment)) is not None:
                encoding = solved.encoding.amended(amendment, candidates)
                yield SolvedPart(cut._replace(puzzle=amendment.puzzle), solve_encoded(encoding, deadline))
                continue
        afresh += cut.links
    yield from solved_afresh(network, afresh, deadline)


def _opens_a_site(network: PinnedNetwork) -> bool:
    """Whether the pins give a site a choice that it lacked, which may join two puzzles."""
    base, open_now = network.base, (number for number in network.touched if has_a_choice(network, number))
    return any(number >= len(base.sites) or not has_a_choice(base, number) for number in open_now)


def _amendment(cut: Excerpt, network: PinnedNetwork) -> Amendment:
    """`cut` is of the network's base."""
    cells, links = list(cut.puzzle.cells), list(cut.puzzle.links)
    sites = [site for site in network.touched if site in cut.places]
    for site in sites:
        cells[cut.places[site]] = cell_of(network, site)
    tensors = [tensor for tensor in network.rewired if tensor in cut.links]
    for tensor in tensors:
        links[cut.links[tensor]], *rest = (link_of(network, wire, cut.places) for wire in network.wires_of[tensor])
        links += rest
    new_links = [*map(cut.links.__getitem__, tensors), *range(len(cut.puzzle.links), len(links))]
    puzzle = cut.puzzle._replace(cells=tuple(cells), links=tuple(links))
    return Amendment(puzzle, [cut.places[site] for site in sites], new_links)
