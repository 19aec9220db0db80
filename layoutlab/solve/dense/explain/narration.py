"""The steps of `propagate` in sentences: the node chosen, the rule that fired, where it stopped, where a copy went."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Explanation, Reason, copy_explanation, mention
from layoutlab.solve.dense.problem.network import Endpoint
from layoutlab.solve.dense.problem.variables import Port, Variable
from layoutlab.solve.dense.result import DenseResult
from layoutlab.solve.dense.strategies.decisions import Decision
from layoutlab.support.spans import Inline, Name, Text, listed_spans
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe

_UNREACHED = "nothing has spread this far, so it keeps the file's order"


def narrate(result: DenseResult, reason_of: Callable[[Copy], Reason]) -> Iterator[Explanation]:
    """The steps of a result in words. A copy follows the step that decides the last of its sides."""
    if not result.record.steps:
        return
    narrator, due = _Narrator(result), _copies_by_step(result)
    refusals: set[frozenset[Endpoint | None]] = set()  # two ends that differ each refuse the other, which is said once
    for index, step in enumerate(result.record.steps):
        if step.action != "stop":
            yield from narrator.describe_step(step)
        elif (ends := frozenset((Endpoint(step.variable, step.port or 0), step.origin))) not in refusals:
            refusals.add(ends)
            yield from narrator.describe_step(step)
        for number in due.get(index, ()):
            copy = result.copies[number]
            yield copy_explanation(copy.at, number, reason_of(copy), narrator.left_by(copy))


def _copies_by_step(result: DenseResult) -> dict[int, list[int]]:
    """For each step, the indices of the copies that follow it."""
    network, due = result.network, dict[int, list[int]]()
    settled = {step.variable: index for index, step in enumerate(result.record.steps) if step.action != "stop"}
    for number, copy in enumerate(result.copies):
        edges = network.edges_of.get(copy.tensor, ())
        reader = network.read_end(copy.at, copy.slot) if copy.slot is not None else None
        ends = [edge.writer for edge in edges] + ([reader] if reader else edges[0].readers if edges else [])
        if (name := _rewritten_result(result, copy)) is not None:
            ends += [network.edges_of[name][0].writer, *network.edges_of[name][0].readers]
        due.setdefault(max((settled[end.variable] for end in ends), default=len(result.record.steps) - 1), []).append(
            number
        )
    return due


def _rewritten_result(result: DenseResult, copy: Copy) -> str | None:
    """The result of a view that copies so as to give another order than the one that spread through it."""
    name = result.graph.nodes[copy.at].writes[0] if copy.where == "in" else None
    if name is None or name not in result.network.edges_of:
        return None
    variable, port = result.network.edges_of[name][0].writer
    return name if result.solution[variable][port] != result.assignment.written[name] else None


def _role(variable: Variable) -> str:
    """The kind of a variable, except that the second pin of a pinned output stands for that output."""
    return "output" if variable.kind == "pin" and variable.ports[-1].slot is not None else variable.kind


@dataclass(frozen=True)
class _Narrator:
    result: DenseResult

    def describe_step(self, step: Decision) -> Iterator[Explanation]:
        """One decision in words; nothing for one that touches only weights, which are laid out ahead of time."""
        network = self.result.network
        variable, option = network.variables[step.variable], self.result.solution[step.variable]
        at = variable.node.name if variable.node else variable.ports[0].tensor
        role = "the pin on " if _role(variable) == "pin" else f"the {_role(variable)} "
        who = mention(variable.node) if variable.node else Text(role, Name(at))
        orders = [
            (port, self.result.full_order(port.tensor, order))
            for port, order in zip(variable.ports, option, strict=True)
            if order is not None and port.tensor in network.graph.copyable
        ]
        if not orders:
            return
        decided = tuple((port.tensor, order) for port, order in orders if port.slot is None)
        wanted = tuple((port.tensor, order) for port, order in orders if port.slot is not None)
        if step.origin is None:
            rule = self._why_chosen(variable)
            text = Text("Decide ", who, ", which ", self._acts(variable, orders), f": {rule}.")
            yield Explanation("seed", at, rule, text, decided, wanted=wanted)
            return
        rule, is_back = self._rule(variable), variable.ports[step.port or 0].slot is None
        source = self._describe_source(step.origin)
        if step.action == "stop":
            if variable.choices.fit((step.port or 0, self._order(step.origin))) is not None:
                rule = "it has been decided already"
            yield Explanation("stop", at, rule, Text(source, " stops at ", who, f": {rule}."))
            return
        way = "back" if is_back or network.variables[step.origin.variable].node is variable.node else "on"
        text = Text(source, f" spreads {way} to ", who, ", which ", self._acts(variable, orders), f": {rule}.")
        yield Explanation("spread", at, rule, text, decided, wanted=wanted)

    def left_by(self, copy: Copy) -> tuple[tuple[str, DimOrder], ...]:
        """The tensor whose layout this copy changes, if there is one, with its new order."""
        name = copy.tensor if copy.where == "after" else _rewritten_result(self.result, copy)
        if name is None:
            return ()
        orders = self.result.layouts if copy.where == "after" else self.result.assignment.written
        return ((name, self.result.full_order(name, orders[name])),)

    def _acts(self, variable: Variable, orders: Sequence[tuple[Port, DimOrder]]) -> Inline:
        if variable.node is None:
            verb = {"input": "arrives as", "output": "must leave as"}.get(_role(variable), "holds it to")
            return f"{verb} {self._spell(orders[0][0].tensor, orders[0][1])}"
        parts: list[Inline] = []
        for verb, is_write in (("reads", False), ("writes", True)):
            own = [(port.tensor, order) for port, order in orders if (port.slot is None) == is_write]
            if phrases := [Text(Name(name), f" as {self._spell(name, order)}") for name, order in dict.fromkeys(own)]:
                parts.append(Text(f"{verb} ", listed_spans(phrases, most=len(phrases))))
        return listed_spans(parts)

    def _why_chosen(self, variable: Variable) -> str:
        pins = self.result.pins
        if variable.kind == "pin" or any(
            variable.key(port) in pins and (port.slot is not None or variable.is_configured) for port in variable.ports
        ):
            return f"{self.result.request.pinned_by} it"
        if variable.node is None:
            return self._rule(variable) if variable.choices.is_fixed else _UNREACHED
        if variable.choices.is_fixed:
            return variable.why
        if self.result.target.tiler.precedence:
            return variable.why if variable.is_configurable and variable.kind == "kernel" else _UNREACHED
        return (
            "it is the heaviest of those still undecided"
            if variable.kind == "view" or not variable.choices.is_transparent
            else _UNREACHED
        )

    def _rule(self, variable: Variable) -> str:
        if variable.node is not None:
            return variable.why
        if variable.kind == "pin":
            return "a pin holds"
        freedom = "fixed" if variable.choices.is_fixed else "free on this target"
        return f"the order of a graph's {variable.kind} is {freedom}"

    def _order(self, end: Endpoint) -> DimOrder:
        return self.result.solution[end.variable][end.port] or ()

    def _describe_source(self, origin: Endpoint) -> Text:
        """The order that spreads from an endpoint, in words. From a reader it is a demand, and not yet a layout."""
        tensor, slot = self.result.network.port(origin)
        order = self._spell(tensor, self.result.full_order(tensor, self._order(origin)))
        if slot is None:
            return Text(f"{order} from ", Name(tensor))
        return Text("The demand for ", Name(tensor), f" as {order}")

    def _spell(self, tensor: str, order: DimOrder) -> str:
        return describe(order, self.result.graph.axis_names[tensor])
