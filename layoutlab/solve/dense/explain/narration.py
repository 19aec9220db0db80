"""The record of `propagate` in sentences: the node chosen, the rule that fired, where it stopped, where a copy went."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Explanation, Reason, copy_explanation, mention
from layoutlab.solve.dense.problem.network import End
from layoutlab.solve.dense.problem.sites import Port, Site
from layoutlab.solve.dense.result import DenseResult
from layoutlab.solve.dense.strategies.decisions import Decision
from layoutlab.support.spans import Inline, Name, Text, listed_spans
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe

_UNREACHED = "nothing has spread this far, so it keeps the file's order"


def narrate(result: DenseResult, reason_of: Callable[[Copy], Reason]) -> Iterator[Explanation]:
    """A copy goes in at the step that settles the last of its sides."""
    if not result.record.steps:
        return
    narrator, due = _Narrator(result), _due_copies(result)
    refusals: set[frozenset[End | None]] = set()  # two ends that differ each refuse the other, which is told once
    for index, step in enumerate(result.record.steps):
        if step.action != "stop":
            yield from narrator.tell(step)
        elif (ends := frozenset((End(step.site, step.port or 0), step.origin))) not in refusals:
            refusals.add(ends)
            yield from narrator.tell(step)
        for number in due.get(index, ()):
            copy = result.copies[number]
            yield copy_explanation(copy.at, number, reason_of(copy), narrator.left_by(copy))


def _due_copies(result: DenseResult) -> dict[int, list[int]]:
    """By step, the places of the copies that follow it."""
    network, due = result.network, dict[int, list[int]]()
    settled = {step.site: index for index, step in enumerate(result.record.steps) if step.action != "stop"}
    for number, copy in enumerate(result.copies):
        wires = network.wires_of.get(copy.tensor, ())
        reader = network.read_end(copy.at, copy.slot) if copy.slot is not None else None
        ends = [wire.writer for wire in wires] + ([reader] if reader else wires[0].readers if wires else [])
        if (name := _rewritten_result(result, copy)) is not None:
            ends += [network.wires_of[name][0].writer, *network.wires_of[name][0].readers]
        due.setdefault(max((settled[end.site] for end in ends), default=len(result.record.steps) - 1), []).append(
            number
        )
    return due


def _rewritten_result(result: DenseResult, copy: Copy) -> str | None:
    """The result of a view that copies so as to give another order than the one that spread through it."""
    name = result.graph.nodes[copy.at].writes[0] if copy.where == "in" else None
    if name is None or name not in result.network.wires_of:
        return None
    site, port = result.network.wires_of[name][0].writer
    return name if result.solution[site][port] != result.assignment.written[name] else None


def _role(site: Site) -> str:
    """A pinned output has a second pin, in the place of the boundary."""
    return "output" if site.kind == "pin" and site.ports[-1].slot is not None else site.kind


@dataclass(frozen=True)
class _Narrator:
    result: DenseResult

    def tell(self, step: Decision) -> Iterator[Explanation]:
        """Nothing is said of a decision that touches weights alone, which are laid out ahead of time."""
        network = self.result.network
        site, option = network.sites[step.site], self.result.solution[step.site]
        at = site.node.name if site.node else site.ports[0].tensor
        role = "the pin on " if _role(site) == "pin" else f"the {_role(site)} "
        who = mention(site.node) if site.node else Text(role, Name(at))
        orders = [
            (port, self.result.full_order(port.tensor, order))
            for port, order in zip(site.ports, option, strict=True)
            if order is not None and port.tensor in network.graph.copyable
        ]
        if not orders:
            return
        decided = tuple((port.tensor, order) for port, order in orders if port.slot is None)
        wanted = tuple((port.tensor, order) for port, order in orders if port.slot is not None)
        if step.origin is None:
            rule = self._why_chosen(site)
            text = Text("Decide ", who, ", which ", self._acts(site, orders), f": {rule}.")
            yield Explanation("seed", at, rule, text, decided, wanted=wanted)
            return
        rule, is_back = self._rule(site), site.ports[step.port or 0].slot is None
        offer = self._offer(step.origin)
        if step.action == "stop":
            if site.choices.fit((step.port or 0, self._order(step.origin))) is not None:
                rule = "it has been decided already"
            yield Explanation("stop", at, rule, Text(offer, " stops at ", who, f": {rule}."))
            return
        way = "back" if is_back or network.sites[step.origin.site].node is site.node else "on"
        text = Text(offer, f" spreads {way} to ", who, ", which ", self._acts(site, orders), f": {rule}.")
        yield Explanation("spread", at, rule, text, decided, wanted=wanted)

    def left_by(self, copy: Copy) -> tuple[tuple[str, DimOrder], ...]:
        """The tensor that lies otherwise once this copy is in."""
        name = copy.tensor if copy.where == "after" else _rewritten_result(self.result, copy)
        if name is None:
            return ()
        orders = self.result.layouts if copy.where == "after" else self.result.assignment.written
        return ((name, self.result.full_order(name, orders[name])),)

    def _acts(self, site: Site, orders: Sequence[tuple[Port, DimOrder]]) -> Inline:
        if site.node is None:
            verb = {"input": "arrives as", "output": "must leave as"}.get(_role(site), "holds it to")
            return f"{verb} {self._spell(orders[0][0].tensor, orders[0][1])}"
        parts: list[Inline] = []
        for verb, is_write in (("reads", False), ("writes", True)):
            own = [(port.tensor, order) for port, order in orders if (port.slot is None) == is_write]
            if phrases := [Text(Name(name), f" as {self._spell(name, order)}") for name, order in dict.fromkeys(own)]:
                parts.append(Text(f"{verb} ", listed_spans(phrases, most=len(phrases))))
        return listed_spans(parts)

    def _why_chosen(self, site: Site) -> str:
        pins = self.result.pins
        if site.kind == "pin" or any(
            site.key(port) in pins and (port.slot is not None or site.is_configured) for port in site.ports
        ):
            return f"{self.result.request.pinned_by} it"
        if site.node is None:
            return self._rule(site) if site.choices.is_fixed else _UNREACHED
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
        if site.node is not None:
            return site.why
        if site.kind == "pin":
            return "a pin holds"
        return f"the order of a graph's {site.kind} is {'fixed' if site.choices.is_fixed else 'free on this target'}"

    def _order(self, end: End) -> DimOrder:
        return self.result.solution[end.site][end.port] or ()

    def _offer(self, origin: End) -> Text:
        """What a reader asks for is not yet how the tensor lies."""
        tensor, slot = self.result.network.port(origin)
        order = self._spell(tensor, self.result.full_order(tensor, self._order(origin)))
        if slot is None:
            return Text(f"{order} from ", Name(tensor))
        return Text("The demand for ", Name(tensor), f" as {order}")

    def _spell(self, tensor: str, order: DimOrder) -> str:
        return describe(order, self.result.graph.axis_names[tensor])
