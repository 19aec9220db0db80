"""The record of `propagate` in sentences: the node chosen, the rule that fired, where it stopped, where a copy went."""

from collections.abc import Iterator
from dataclasses import dataclass

from layoutlab.plan.reasons import Told
from layoutlab.solve.dense.problem.network import End
from layoutlab.solve.dense.problem.sites import Site
from layoutlab.solve.dense.result import DenseResult
from layoutlab.solve.dense.strategies.decisions import Decision
from layoutlab.support.wording import format_bytes, listed
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe

_UNREACHED = "nothing has spread this far, so it keeps the file's order"


def narrate(result: DenseResult) -> Iterator[Told]:
    """A copy goes in at the step that settles the second of its two sides."""
    if not result.steps:
        return
    network, narrator = result.network, _Narrator(result)
    settled = {step.site: index for index, step in enumerate(result.steps) if step.action != "stop"}
    due: dict[int, list[int]] = {}
    for number, copy in enumerate(result.copies):
        wires = network.wires_of.get(copy.tensor, [])
        reader = network.read_end(copy.at, copy.slot) if copy.slot is not None else None
        ends = [wire.writer for wire in wires] + ([reader] if reader else wires[0].readers if wires else [])
        due.setdefault(max((settled[end.site] for end in ends), default=len(result.steps) - 1), []).append(number)
    said: set[frozenset[int]] = set()
    for index, step in enumerate(result.steps):
        pair = frozenset((step.site, step.origin.site if step.origin else -1))
        if step.action != "stop" or pair not in said:
            yield from narrator.tell(step)
        said.add(pair)
        yield from map(narrator.tell_copy, due.get(index, ()))


@dataclass(frozen=True)
class _Narrator:
    result: DenseResult

    def tell(self, step: Decision) -> Iterator[Told]:
        """Nothing is said of a decision that touches weights alone, nor of a pinned output a second time."""
        network = self.result.network
        site, option = network.sites[step.site], self.result.solution[step.site]
        at = site.node.name if site.node else site.ports[0].tensor
        who = (
            str(site.node)
            if site.node
            else f"the {site.kind} on {at!r}"
            if site.kind == "pin"
            else f"the {site.kind} {at!r}"
        )
        orders = [
            (port, order)
            for port, order in zip(site.ports, option, strict=True)
            if order is not None and port.tensor in network.graph.copyable
        ]
        if not orders or (step.action == "seed" and site.kind == "pin" and site.ports[-1].slot is not None):
            return
        decided = tuple((port.tensor, order) for port, order in orders if port.slot is None)
        if step.origin is None:
            shown = [pair for pair in orders if pair[0].slot is None] or orders
            acts = listed([f"{'writes' if p.slot is None else 'reads'} {self._spell(p.tensor, o)}" for p, o in shown])
            rule = self._why_chosen(site)
            yield Told("seed", at, rule, f"Start at {who}, which {acts}: {rule}.", decided)
            return
        offer, rule = self._offer(step.origin), self._rule(site)
        if step.action == "stop":
            has_chosen = site.choices.fit((step.port or 0, self._order(step.origin))) is not None
            rule = "it has been decided already" if has_chosen else rule
            yield Told("stop", at, rule, f"{offer} stops at {who}: {rule}.")
            return
        way = (
            "back"
            if site.ports[step.port or 0].slot is None or network.sites[step.origin.site].node is site.node
            else "on"
        )
        others = [self._spell(p.tensor, o) for p, o in orders if p != site.ports[step.port or 0]]
        outcome = f", and gives {listed(others)}" if others else ""
        yield Told("spread", at, rule, f"{offer} spreads {way} to {who}{outcome}: {rule}.", decided)

    def tell_copy(self, number: int) -> Told:
        copy = self.result.copies[number]
        change = f"{self._spell(copy.tensor, copy.source)} to {self._spell(copy.goal_tensor, copy.goal)}"
        rule = "the two sides differ"
        return Told(
            "copy",
            copy.at,
            rule,
            f"A copy of {format_bytes(copy.bytes)} goes {copy.where} {copy.at!r}: {change}.",
            copy=number,
        )

    def _why_chosen(self, site: Site) -> str:
        pins = self.result.pins
        if site.kind == "pin" or any(
            site.key(port) in pins and (port.slot is not None or site.is_configured) for port in site.ports
        ):
            return f"{self.result.request.pinned_by} it"
        if site.node is None:
            return "the graph's boundary comes next"
        if site.choices.is_fixed:
            return site.why
        if self.result.target.tiler.precedence:
            return site.why if site.is_configurable and site.kind == "kernel" else _UNREACHED
        return (
            "it is the heaviest of those still undecided"
            if site.kind == "view" or not site.choices.is_transparent
            else _UNREACHED
        )

    def _rule(self, site: Site) -> str:
        if site.node is None:
            return "a pin holds" if site.kind == "pin" else "the graph's boundary is fixed"
        return site.why

    def _order(self, end: End) -> DimOrder:
        return self.result.solution[end.site][end.port] or ()

    def _offer(self, origin: End) -> str:
        return self._spell(self.result.network.port(origin).tensor, self._order(origin))

    def _spell(self, tensor: str, order: DimOrder) -> str:
        return f"{tensor!r} as {describe(self.result.full_order(tensor, order), self.result.graph.axis_names[tensor])}"
