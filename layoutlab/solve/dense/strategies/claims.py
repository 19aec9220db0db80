"""Propagation for a target that ranks claims: of all the orders on their way, the first in its ranking moves next."""

from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.orders import storage_of
from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import End, Network
from layoutlab.solve.dense.problem.sites import Site
from layoutlab.solve.dense.strategies.decisions import Decision, Propagated, offered_order
from layoutlab.support.progress import tracked
from layoutlab.targets.target import Target
from layoutlab.targets.tiling import Claim, ClaimOrigin, Precedence
from layoutlab.tensor.orders import DimOrder


class _Pending(NamedTuple):
    """A claim in the queue. Among equals the earlier seed's comes first, and then the latest, which is depth first."""

    rank: tuple[float, ...]
    seed: int
    age: int
    claim: Claim
    option: Option
    step: Decision


class ClaimQueue:
    """A run of propagation. `sites` are the network's, or those with other orders configured."""

    def __init__(self, network: Network, sites: Sequence[Site] | Mapping[int, Site], precedence: Precedence) -> None:
        self._network, self._sites, self._precedence = network, sites, precedence
        self._paddings = _paddings(network.graph, network.target)
        self._queue: list[_Pending] = []
        self._ages = count(0, -1)
        self._outcome = Propagated({}, [])

    def run(self, numbers: Sequence[int]) -> Propagated:
        decided, steps = self._outcome
        for number in numbers:
            site = self._sites[number]
            origin, option = self._origin(site), site.choices.default
            padding = 1.0 if origin == "none" else self._padding(site, option)
            self._push(Claim(origin, padding, int(_regroups(site)), False), number, option, Decision("seed", number))
        for _ in tracked(numbers, "Propagating"):
            while self._queue[0].step.site in decided:
                self._turn_down(heappop(self._queue))
            granted = heappop(self._queue)
            decided[granted.step.site] = granted.option
            steps.append(granted.step)
            self._offer(granted)
        while self._queue:
            self._turn_down(heappop(self._queue))
        return self._outcome

    def _push(self, claim: Claim, seed: int, option: Option, step: Decision) -> None:
        heappush(self._queue, _Pending(self._precedence(claim), seed, next(self._ages), claim, option, step))

    def _offer(self, granted: _Pending) -> None:
        """A site with only one option decides nothing by taking it, so it waits for its own turn."""
        decided, steps = self._outcome
        for offer in reversed(self._network.offers[granted.step.site]):
            (other, port), order = offer.other, offered_order(offer, granted.option)
            site = self._sites[other]
            option = decided.get(other) or site.choices.fit((port, order))
            if option is None or option[port] != order:
                if offer.axes is None:
                    steps.append(Decision("stop", other, offer.end, port))
            elif other not in decided and not site.choices.is_fixed:
                claim = Claim(
                    granted.claim.origin,
                    self._padding(site, option),
                    granted.claim.reshapes + 1 if _regroups(site) else granted.claim.reshapes,
                    is_partial=len(site.choices.ports[port]) < site.choices.label_count,
                )
                self._push(claim, granted.seed, option, Decision("spread", other, offer.end, port))

    def _turn_down(self, late: _Pending) -> None:
        _, site, origin, port = late.step
        if origin is None or port is None or self._outcome.decided[site][port] == late.option[port]:
            return
        if self._network.wire_at(origin) is self._network.wire_at(End(site, port)):
            self._outcome.steps.append(Decision("stop", site, origin, port))

    def _origin(self, site: Site) -> ClaimOrigin:
        if site.node is None:
            return "pin" if site.kind == "pin" else "boundary" if site.choices.is_fixed else "none"
        if not site.is_configured and has_pinned_operand(self._network, site):
            return "pin"
        is_demanding = site.is_configured or site.choices.is_fixed or (site.is_configurable and site.kind == "kernel")
        return "kernel" if is_demanding else "none"

    def _padding(self, site: Site, option: Option) -> float:
        orders = zip(site.ports, option, site.choices.costly, strict=True)
        return max((self._paddings[port.tensor, order] for port, order, costly in orders if costly), default=1.0)


class _Paddings(dict[tuple[str, DimOrder], float]):
    """How many times its own size a tensor takes in an order."""

    def __init__(self, graph: TypedGraph, target: Target) -> None:
        self._graph, self._target = graph, target

    def __missing__(self, key: tuple[str, DimOrder]) -> float:
        tensor, order = key
        own, padded = self._graph.bytes[tensor], storage_of(self._graph, self._target, {}, tensor).padded_bytes(order)
        self[key] = padded / own if own and padded else 1.0
        return self[key]


@per_graph
def _paddings(graph: TypedGraph, target: Target) -> _Paddings:
    return _Paddings(graph, target)


def _regroups(site: Site) -> bool:
    """Whether it is a view that merges or splits axes."""
    groups: Iterable[DimOrder] = (axes for port in site.choices.ports for axes in port.values())
    return site.kind == "view" and any(len(axes) > 1 for axes in groups)


def has_pinned_operand(network: Network, site: Site) -> bool:
    name = site.node.name if site.node else ""
    return any(slot is not None and (name, slot) in network.pins for _, slot in site.ports)
